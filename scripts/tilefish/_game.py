"""Seeded games. `docs/results-format.md` specifies the placements, which never change."""

import operator
from collections.abc import Iterator

from ._rules import (
    USUAL,
    Board,
    BoardLike,
    SizeLike,
    Slide,
    cells_of,
    empty_cells,
    is_legal,
    legal_slides,
    rows_of,
    size_of,
    slid,
    text_of,
    with_tile,
)

_MASK = 2**64 - 1


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> (64 - bits)) & _MASK


def _split_mix(seed: int) -> Iterator[int]:
    for _ in range(4):
        seed = (seed + 0x9E3779B97F4A7C15) & _MASK
        word = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _MASK
        yield word ^ word >> 31


class Game:
    """A game with the tiles that `tilefish arena` places for the same seed and slides.

    It starts from two placed tiles, or from `start`. `four_chance` is in percent, and
    `size` is such as "3x4" or (3, 4).
    """

    def __init__(
        self,
        seed: int,
        *,
        start: BoardLike | None = None,
        four_chance: float = 10,
        size: SizeLike | None = None,
    ) -> None:
        seed = operator.index(seed)
        if not 0 <= seed <= _MASK:
            raise ValueError(f"a seed is from 0 to 2**64 - 1, not {seed}")
        if not 0 <= four_chance <= 100:
            raise ValueError(f"four_chance is from 0 to 100 percent, not {four_chance}")
        self._state = tuple(_split_mix(seed))
        self._four_below = int(four_chance / 100 * 2**32)
        wanted = None if size is None else size_of(size)
        self._cells = (
            empty_cells(wanted or USUAL) if start is None else cells_of(start, wanted)
        )
        self._score = 0
        if start is None:
            self._place()
            self._place()

    def _draw(self) -> int:
        """The next number of xoshiro256++."""
        a, b, c, d = self._state
        self._state = (
            a ^ b ^ d,
            a ^ b ^ c,
            a ^ c ^ (b << 17 & _MASK),
            _rotated(b ^ d, 45),
        )
        return (_rotated((a + d) & _MASK, 23) + a) & _MASK

    def _place(self) -> None:
        high, low = divmod(self._draw(), 2**32)
        empty = [at for at, tile in enumerate(self._cells) if not tile]
        at, tile = empty[high * len(empty) >> 32], 4 if low < self._four_below else 2
        self._cells = with_tile(self._cells, at, tile)

    @property
    def board(self) -> Board:
        """A copy of the rows of tile values."""
        return rows_of(self._cells)

    @property
    def score(self) -> int:
        return self._score

    @property
    def is_over(self) -> bool:
        return not legal_slides(self._cells)

    def slide(self, move: Slide) -> int:
        """Plays a slide and its placement, and returns the points that it scores."""
        if not is_legal(self._cells, move):
            raise ValueError(f"{move!r} is not a legal slide on {text_of(self._cells)}")
        self._cells, points = slid(self._cells, move)
        self._score += points
        self._place()
        return points
