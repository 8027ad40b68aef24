"""The positions and limits that a harness sends. Bad ones raise ValueError."""

import itertools
import math
from dataclasses import dataclass

from ._rules import SLIDES, Cells, cells_of, is_legal, shape_of, slid, with_tile

_LIMITS = ("movetime", "time", "inc", "depth", "nodes")
_KEYWORDS = (*_LIMITS, "infinite", "searchmoves")
_DEFAULT_MILLISECONDS = 200.0
# A game has thousands of moves, so one move gets a small part of the clock.
_CLOCK_SHARE = 0.001


@dataclass(frozen=True)
class Position:
    cells: Cells
    is_placers_turn: bool

    @classmethod
    def read(cls, words: list[str]) -> "Position":
        """From the words after `setboard`."""
        board, _, moves = " ".join([*words, ""]).partition(" moves ")
        tiles = board.strip().removesuffix(" placer")
        return cls(cells_of(tiles), tiles != board.strip()).after(moves.split())

    def after(self, moves: list[str]) -> "Position":
        cells, is_placers_turn = self.cells, self.is_placers_turn
        names = shape_of(cells).names
        for move in moves:
            tile, _, name = move.partition("@")
            at = names.index(name) if name in names else None
            if not is_placers_turn and is_legal(cells, move):
                cells = slid(cells, move)[0]
            elif (
                is_placers_turn
                and tile in ("2", "4")
                and at is not None
                and not cells[at]
            ):
                cells = with_tile(cells, at, int(tile))
            else:
                side = "placer" if is_placers_turn else "slider"
                raise ValueError(f"{move[:40]!r} is not a legal move for the {side}")
            is_placers_turn = not is_placers_turn
        return Position(cells, is_placers_turn)


@dataclass(frozen=True)
class Go:
    milliseconds: float = 0
    """For this move. Zero asks for any legal move at once."""
    waits_for_stop: bool = False
    moves: tuple[str, ...] = SLIDES
    depth: int | None = None
    nodes: int | None = None
    allowed: tuple[str, ...] = SLIDES
    """The slides that the harness has not excluded, legal or not."""

    @classmethod
    def read(cls, words: list[str], legal: list[str]) -> "Go":
        """From the words after `go`."""
        limits: dict[str, float] = {}
        moves, allowed, rest = legal, SLIDES, words
        while rest:
            word, *rest = rest
            if word == "searchmoves":
                moves = list(itertools.takewhile(lambda w: w not in _KEYWORDS, rest))
                rest = rest[len(moves) :]
                if not set(moves) & set(legal) or not set(moves) <= set(SLIDES):
                    raise ValueError("searchmoves needs legal slides")
                allowed = tuple(move for move in SLIDES if move in moves)
                moves = [move for move in moves if move in legal]
            elif word in _LIMITS:
                limits[word] = _number(word, rest.pop(0) if rest else "")
            elif word != "infinite":
                raise ValueError(f"{word[:40]!r} is not a limit")
        increment = max(limits.pop("inc", 0), 0)
        times = [limits["movetime"]] if "movetime" in limits else []
        if (clock := limits.get("time")) is not None:
            times += [clock * _CLOCK_SHARE + increment, clock / 2]
        if any(limit <= 0 for limit in limits.values()):
            times = [0]
        waits = "infinite" in words and not limits and bool(legal)
        depth, nodes = (
            math.ceil(limits[n]) if n in limits else None for n in ("depth", "nodes")
        )
        time = min(times, default=_DEFAULT_MILLISECONDS)
        return cls(time, waits, tuple(moves), depth, nodes, allowed)


def _number(limit: str, word: str) -> float:
    try:
        if math.isfinite(number := float(word)):
            return number
    except ValueError:
        pass
    raise ValueError(f"{limit} needs a number, but found {word[:40]!r}")
