"""The PlayerAI course harness, in both directions.

`PlayerAI` plays in that harness, and `IntelligentAgent` in its later edition.
`python -m tilefish.playerai FOLDER` turns the class in a folder into a protocol engine.
"""

import argparse
import importlib
import importlib.util
import os
import sys
import time
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, Unpack

from ._blame import their_tracebacks
from ._engine import Engine, Limits
from ._player import Player
from ._rules import Board, Slide
from ._serve import Server, no_move
from ._wire import Wire

__all__ = ["IntelligentAgent", "PlayerAI"]

_DIRECTIONS: tuple[Slide, ...] = ("up", "down", "left", "right")
# Half of the harness's limit, which leaves room for its display and a busy machine.
_MOVETIME = 100
_PLAYER_FILES = ("PlayerAI_3.py", "PlayerAI.py", "IntelligentAgent.py")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_CLASSES = ("PlayerAI", "IntelligentAgent")
_EXAMPLE = """example:
  tilefish arena --engine 'python3 -m tilefish.playerai team-01' \\
      --movetime 200 --margin 50 --games 5"""


def _restore_clock() -> None:
    # Wall time, since CPU time would leave out an engine's own process.
    vars(time).setdefault("clock", time.perf_counter)


class PlayerAI:
    """Takes the place of the harness's class, at 100 ms a move unless given a limit.

    Making one also puts back `time.clock`, which the harness calls.
    """

    def __init__(self, engine: Engine | None = None, **limits: Unpack[Limits]) -> None:
        _restore_clock()
        self._player = Player(engine, limits, _DIRECTIONS, _MOVETIME)

    def getMove(self, grid: Any) -> int:
        """0, 1, 2 or 3 for up, down, left or right, from `grid.map[row][column]`."""
        return self._player.action(grid.map)


class IntelligentAgent(PlayerAI):
    """The same, under the name that the harness's later edition imports."""


def _player_file(path: Path) -> Path:
    if path.is_file() and path.suffix.lower() == ".py":
        return path
    if path.is_file() and path.suffix.lower() in _ARCHIVES:
        sys.exit(f"error: {path} is an archive; unpack it into a folder")
    if path.suffix.lower() == ".ipynb":
        sys.exit(f"error: {path} is a notebook; export it as a Python file")
    if not path.is_dir():
        sys.exit(f"error: {path} is neither a folder nor a Python file")
    # An unpacked archive often has one more folder around its files.
    for pattern in ("", "*/", "*/*/"):
        files = [file for name in _PLAYER_FILES for file in path.glob(pattern + name)]
        if len(files) == 1:
            return files[0]
        if files:
            both = " and ".join(str(file.relative_to(path)) for file in files[:2])
            sys.exit(f"error: {path} has both {both}; name the file to use")
    sys.exit(f"error: {path} has no {' or '.join(_PLAYER_FILES)}")


def _player_class(file: Path) -> Any:
    # Python itself knows no file that ends in ".PY".
    loader = SourceFileLoader(file.stem, str(file))
    spec = importlib.util.spec_from_file_location(file.stem, file, loader=loader)
    if not spec or not spec.loader:
        sys.exit(f"error: {file} cannot be imported")
    module = sys.modules[file.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for name in sorted(_CLASSES, key=lambda name: name not in file.stem):
        if hasattr(module, name):
            return getattr(module, name)
    sys.exit(f"error: {file} has no class {' or '.join(_CLASSES)}")


def _grid_class(player_file: Path) -> Any:
    names = (
        ["Grid_3", "Grid"] if player_file.stem.endswith("_3") else ["Grid", "Grid_3"]
    )
    for name in names:
        if importlib.util.find_spec(name):
            return importlib.import_module(name).Grid
    sys.exit(
        f"error: {player_file.parent} has no Grid_3.py or Grid.py; copy the harness's "
        "files there, or name their folder in PYTHONPATH"
    )


def _main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tilefish.playerai",
        description="Runs a PlayerAI class as a protocol engine, in its own folder.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        help=f"holds {' or '.join(_PLAYER_FILES)}; or the class's own file",
    )
    named = parser.parse_args().folder.absolute()
    with their_tracebacks():
        _play(_player_file(named), named.parent)


def _play(file: Path, class_folder: Path) -> None:
    wire = Wire()
    _restore_clock()
    os.chdir(file.parent)
    sys.path.insert(0, str(file.parent))
    # One copy of the harness's files may lie beside all the submissions.
    sys.path.append(str(class_folder))
    sys.argv = [str(file)]
    new_grid = _grid_class(file)
    new_player = _player_class(file)
    # Made now and at `newgame`, so that a slow constructor costs no move its time.
    player, has_played = new_player(), False

    def new_game() -> None:
        nonlocal player, has_played
        if has_played:
            player, has_played = new_player(), False

    def choose(board: Board, _: object) -> str:
        nonlocal has_played
        grid, has_played = new_grid(), True
        grid.map = board
        answer = player.getMove(grid)
        for number, move in enumerate(_DIRECTIONS):
            if answer == number:
                return move
        return no_move(wire, answer, "0, 1, 2 or 3")

    Server(wire, "PlayerAI", choose, new_game).run()


if __name__ == "__main__":
    _main()
