"""Reads the games of a results file, as `docs/results-format.md` specifies it."""

import json
import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ._rules import SLIDES, Board, Cells, Slide, cells_of, rows_of, slid, with_tile

_VERSIONS = (1, 2)
_LONGEST_LINE = (16 << 20) + 200_000_000
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
_LINE_START = '{"type":"'
_FILE_START = '{"type":"tilefish-results"'
_SLIDES: dict[str, Slide] = {move[0]: move for move in SLIDES}
_MOVES = re.compile("(?:[udlrUDLR][0-9a-zA-Z_-])*+")


@dataclass(frozen=True)
class StoredGame:
    """One game of `tilefish arena --out` or `tilefish play --record`."""

    engine: str
    seed: int
    score: int
    largest_tile: int
    end: str
    """`game_over`, `target`, another end, or the fault that forfeited it."""
    _start: Cells = field(repr=False)
    _moves: str = field(repr=False)

    def turns(self) -> Iterator[tuple[Board, Slide]]:
        """Each board, with the slide that was played on it."""
        cells = self._start
        for number, (letter, digit) in enumerate(
            zip(self._moves[::2], self._moves[1::2])
        ):
            move, at = _SLIDES[letter.lower()], _DIGITS.index(digit)
            after = slid(cells, move)[0]
            if after == cells or after[at : at + 1] != (0,):
                game = f"the game of {self.engine!r} on seed {self.seed}"
                raise ValueError(f"{game} is damaged: move {number + 1} is illegal")
            yield rows_of(cells), move
            cells = with_tile(after, at, 4 if letter.isupper() else 2)


def _entries(path: str | os.PathLike[str]) -> Iterator[tuple[str, Any]]:
    """Each line's place, and its JSON or None."""
    with open(path, "rb") as raw:
        encoding = json.detect_encoding(raw.read(4))
    with open(path, encoding=encoding, errors="replace") as file:
        for number, line in enumerate(
            iter(lambda: file.readline(_LONGEST_LINE), ""), 1
        ):
            place = f"{os.fspath(path)}, line {number}"
            # A file may have been joined on after a line that was cut short.
            cut, start, rest = line.rpartition(_FILE_START)
            for text in filter(None, (cut, start + rest)):
                try:
                    if text := text.strip("\ufeff \t"):
                        yield place, None if text == "\n" else json.loads(text)
                except (ValueError, RecursionError):
                    is_ours = _LINE_START.startswith(text[: len(_LINE_START)])
                    if text.endswith("\n") or not is_ours:
                        yield place, {}
                    warnings.warn(f"{place} is unfinished, and left out", stacklevel=3)


def _game(entry: Any) -> StoredGame:
    if not _MOVES.fullmatch(entry["moves"]):
        raise ValueError("its moves are not pairs of a slide and a cell")
    seed, score, tile = (int(entry[key]) for key in ("seed", "score", "largest_tile"))
    start = cells_of(entry["start"])
    return StoredGame(
        entry["engine"], seed, score, tile, entry["end"], start, entry["moves"]
    )


def read_games(path: str | os.PathLike[str]) -> Iterator[StoredGame]:
    """The games of a results file, one at a time. A damaged file raises ValueError."""
    seen, has_setup = set[object](), False
    for place, entry in _entries(path):
        match entry:
            case None:
                pass
            case {"type": "tilefish-results", "version": version}:
                has_setup = True
                if version not in _VERSIONS:
                    cause = f"its format version is {version}; install a newer Tilefish"
                    raise ValueError(f"{place}: {cause}")
            case _ if not has_setup:
                raise ValueError(f"{place}: this is not a Tilefish results file")
            case {"type": "game"}:
                try:
                    game = _game(entry)
                    key = (
                        game.engine,
                        game.seed,
                        (entry.get("placer") or {}).get("engine"),
                    )
                    is_new = key not in seen
                except (AttributeError, KeyError, TypeError, ValueError) as error:
                    raise ValueError(f"{place}: the game is damaged: {error}") from None
                if is_new:
                    seen.add(key)
                    yield game
            case {"type": "engine"}:
                pass
            case _:
                raise ValueError(f"{place}: the line is damaged")
    if not has_setup:
        raise ValueError(f"{os.fspath(path)} is empty")
