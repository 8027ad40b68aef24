"""Maturin as the build backend, except that a wheel for Linux runs on old systems too.

Linked as usual, the program would need the glibc of the machine that built it. Zig's
linker can aim at an older one.
"""

import platform
from typing import Any

import maturin
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

_HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    linker = ["ziglang>=0.14,<0.18"] if _HAS_GLIBC else []
    return maturin.get_requires_for_build_wheel(config_settings) + linker


def build_wheel(
    wheel_directory: str,
    config_settings: Any = None,
    metadata_directory: str | None = None,
) -> str:
    words = maturin.get_maturin_pep517_args(config_settings)
    if _HAS_GLIBC:
        words += ["--zig", "--compatibility", "manylinux2014"]
    settings = {**(config_settings or {}), "maturin.build-args": words}
    return maturin.build_wheel(wheel_directory, settings, metadata_directory)
