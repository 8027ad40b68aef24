"""Which program an `Engine` runs."""

import importlib.metadata
import os
import shlex
import shutil
from collections.abc import Sequence
from typing import TypeAlias

from ._errors import EngineError

Command: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def _installed() -> str | None:
    """The program that came with this package, wherever pip has put it."""
    try:
        files = importlib.metadata.files("tilefish") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    programs = (file for file in files if file.name in ("tilefish", "tilefish.exe"))
    paths = [str(program.locate()) for program in programs]
    # After `pip install --target`, the list of files points above the target.
    paths += [os.path.join(os.path.dirname(__file__), "..", "bin", "tilefish")]
    return next(filter(None, map(shutil.which, paths)), None)


def _tilefish() -> str:
    if named := os.environ.get("TILEFISH"):
        if found := shutil.which(named):
            return found
        raise EngineError(f"TILEFISH names {named!r}, which is not a program")
    if found := _installed() or shutil.which("tilefish"):
        return found
    raise EngineError(
        "the tilefish program is neither in this package nor on PATH: install the "
        "package with pip, run `cargo install --path .` in a checkout of Tilefish, or "
        "set TILEFISH to the program's path"
    )


def words_of(command: Command | None) -> list[str]:
    """The program and its arguments. No command means Tilefish."""
    if command is None or (command == "tilefish" and not shutil.which("tilefish")):
        return [os.path.abspath(_tilefish())]
    if isinstance(command, str) and not shutil.which(command):
        # A backslash is part of a path on Windows, not an escape.
        escaped = command.replace("\\", "\\\\") if os.name == "nt" else command
        command = shlex.split(escaped)
    elif isinstance(command, str | os.PathLike):
        command = [command]
    if not command:
        raise ValueError("the engine's command is empty")
    return [os.fspath(word) for word in command]
