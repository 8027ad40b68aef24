"""The command-line flags that choose an engine and its limits."""

import argparse

from ._engine import Engine, Limits


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, but found {text!r}")
    return name, value


def add_engine_flags(parser: argparse.ArgumentParser, default_limit: str) -> None:
    group = parser.add_argument_group("engine", f"With no limit: {default_limit}.")
    group.add_argument("--engine", metavar="CMD", help="any engine (default: tilefish)")
    group.add_argument("--movetime", type=float, metavar="MS", help="time a move")
    group.add_argument("--depth", type=int, metavar="N", help="slides to look ahead")
    group.add_argument("--nodes", type=int, metavar="N", help="positions to search")
    group.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an engine option; may be repeated",
    )


def engine_of(flags: argparse.Namespace) -> Engine:
    return Engine(flags.engine, options=dict(flags.set))


def limits_of(flags: argparse.Namespace) -> Limits:
    return Limits(movetime=flags.movetime, depth=flags.depth, nodes=flags.nodes)
