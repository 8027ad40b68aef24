"""Boards as callers hold them, and the rules of a slide."""

import contextlib
import functools
import operator
import reprlib
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

Slide: TypeAlias = Literal["up", "down", "left", "right"]
Board: TypeAlias = list[list[int]]
"""Rows of tile values from the top left, with 0 for empty."""
BoardLike: TypeAlias = str | Iterable[Any]
"""Rows or 16 cells, in lists or a NumPy array, or text in the canonical form."""
SizeLike: TypeAlias = str | tuple[int, int]
"""Rows and columns, as "3x4" or (3, 4)."""

Cells: TypeAlias = tuple[int, ...]
"""Tile values in reading order. A plain tuple is 4x4, and any other size is a `_Sized`."""
Size: TypeAlias = tuple[int, int]

USUAL: Size = (4, 4)
SLIDES: tuple[Slide, ...] = ("up", "down", "left", "right")

_SIDES = range(2, 9)
_WORDS = {str(n): n for n in [*range(66), *(2**n for n in range(66))]}


class _Shape:
    """What follows from a size."""

    def __init__(self, size: Size) -> None:
        rows, columns = self.size = size
        area = rows * columns
        self.names = [f"{c}{r + 1}" for r in range(rows) for c in "abcdefgh"[:columns]]
        self.most = max(area, 16) + 1
        self.largest_tile: int = 2**self.most
        exponents = range(1, self.most + 1)
        # Equal numbers hash alike, so these also find floats and NumPy's scalars.
        self.tiles: dict[object, int] = {None: 0, 0: 0}
        self.powers = self.tiles | {n: 2**n for n in exponents}
        self.tiles |= {2**n: 2**n for n in exponents}
        self.canonical = "/".join([" ".join(["%d"] * columns)] * rows)
        starts = range(0, area, columns)
        # Each line starts from the side that its tiles move toward.
        self.lines: dict[str, list[slice]] = {
            "up": [slice(at, None, columns) for at in range(columns)],
            "down": [slice(starts[-1] + at, None, -columns) for at in range(columns)],
            "left": [slice(at, at + columns) for at in starts],
            "right": [
                slice(at + columns - 1, at - 1 if at else None, -1) for at in starts
            ],
        }

    def holding(self, tiles: Iterable[int]) -> Cells:
        if self.size == USUAL:
            return tuple(tiles)
        cells = _Sized(tiles)
        cells.size = self.size
        return cells


class _Sized(tuple[int, ...]):
    size: Size


_shape = functools.cache(_Shape)
_USUAL = _shape(USUAL)


def shape_of(cells: Cells) -> _Shape:
    return _shape(cells.size) if type(cells) is _Sized else _USUAL


def size_of(size: SizeLike) -> Size:
    try:
        sides: Iterable[Any] = (
            size.lower().split("x") if isinstance(size, str) else size
        )
        rows, columns = (_SIDES[_SIDES.index(_WORDS.get(side, side))] for side in sides)
    except (TypeError, ValueError):
        raise ValueError(
            f"a size is from '2x2' to '8x8', not {reprlib.repr(size)}"
        ) from None
    return rows, columns


def size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def lists_size(sizes: str, size: Size) -> bool:
    """Whether the value of an `id sizes` line holds a size."""
    for word in sizes.replace(",", " ").split():
        least, _, most = word.partition("-")
        with contextlib.suppress(ValueError):
            if all(
                a <= b <= c
                for a, b, c in zip(size_of(least), size, size_of(most or least))
            ):
                return True
    return False


def may_be_damaged(size: Size) -> bool:
    """Whether it is 4x4 with rows or columns missing."""
    return max(size) == 4 and size != USUAL


def empty_cells(size: Size) -> Cells:
    return _shape(size).holding([0] * (size[0] * size[1]))


def with_tile(cells: Cells, at: int, tile: int) -> Cells:
    return shape_of(cells).holding((*cells[:at], tile, *cells[at + 1 :]))


def _flat(board: BoardLike, wanted: Size | None) -> tuple[list[Any], _Shape]:
    if isinstance(board, str):
        rows = [[_WORDS.get(w, w) for w in row.split()] for row in board.split("/")]
        board = rows if len(rows) > 1 else rows[0]
    elif hasattr(board, "tolist"):
        board = board.tolist()
    size = wanted or USUAL
    try:
        cells: list[Any] = list(board)
        if len(cells) != size[0] * size[1] or (
            len(cells) < 9 and hasattr(cells[0], "__len__")
        ):
            (columns,) = set(map(len, cells))
            size = len(cells), columns
            if (size != USUAL and size != size_of(size)) or wanted not in (None, size):
                raise ValueError
            cells = [cell for row in cells for cell in row]
    except (TypeError, ValueError):
        shapes = "2 to 8 rows of 2 to 8 tiles each, or 16 tiles"
        if wanted:
            shapes = f"{wanted[0]} rows of {wanted[1]} tiles, or {wanted[0] * wanted[1]} tiles"
        raise ValueError(f"a board is {shapes}, not {reprlib.repr(board)}") from None
    return cells, _shape(size)


def cells_of(board: BoardLike, size: Size | None = None) -> Cells:
    """The tile values of a board, of this size if one is given. Raises ValueError for anything else."""
    cells, shape = _flat(board, size)
    try:
        return shape.holding(operator.itemgetter(*cells)(shape.tiles))
    except (KeyError, TypeError):
        return shape.holding(_tile(shape, *pair) for pair in zip(shape.names, cells))


def cells_of_exponents(board: BoardLike, size: Size | None = None) -> Cells:
    """Like `cells_of`, for a board that holds 0 for empty, 1 for a 2, and so on."""
    cells, shape = _flat(board, size)
    try:
        return shape.holding(operator.itemgetter(*cells)(shape.powers))
    except (KeyError, TypeError):
        pairs = zip(shape.names, cells)
        name, cell = next(pair for pair in pairs if pair[1] not in list(shape.powers))
        cause = f"holds {reprlib.repr(cell)}, but exponents are 0 to {shape.most}"
        raise ValueError(f"cell {name} {cause}") from None


def _tile(shape: _Shape, name: str, cell: object) -> int:
    try:
        return shape.tiles[cell]
    except (KeyError, TypeError):
        raise ValueError(
            f"cell {name} holds {reprlib.repr(cell)}, which is not a tile; "
            f"give 0 or a value from 2 to {shape.largest_tile}, not an exponent"
        ) from None


def rows_of(cells: Cells) -> Board:
    return [list(cells[line]) for line in shape_of(cells).lines["left"]]


def text_of(cells: Cells) -> str:
    return shape_of(cells).canonical % cells


@functools.lru_cache(maxsize=1 << 14)
def _merged(line: Cells, largest_tile: int) -> tuple[Cells, int]:
    tiles, points = [tile for tile in line if tile], 0
    for at in range(len(line)):
        if at + 1 < len(tiles) and tiles[at] == tiles[at + 1] < largest_tile:
            tiles[at] += tiles.pop(at + 1)
            points += tiles[at]
    return (*tiles, *[0] * (len(line) - len(tiles))), points


def slid(cells: Cells, move: str) -> tuple[Cells, int]:
    shape, after, points = shape_of(cells), list(cells), 0
    for line in shape.lines[move]:
        after[line], gained = _merged(cells[line], shape.largest_tile)
        points += gained
    return shape.holding(after), points


def is_legal(cells: Cells, move: str) -> bool:
    # Checked on every answer of an engine, where a generator would cost too much.
    shape = shape_of(cells)
    for line in shape.lines.get(move, ()):
        tiles = cells[line]
        if _merged(tiles, shape.largest_tile)[0] != tiles:
            return True
    return False


def legal_slides(cells: Cells) -> list[Slide]:
    return [move for move in SLIDES if is_legal(cells, move)]


def follows(before: Cells, move: str, after: Cells) -> bool:
    """Whether a legal slide and one placement lead from one board to the other."""
    changes = [pair for pair in zip(slid(before, move)[0], after) if pair[0] != pair[1]]
    return is_legal(before, move) and changes in ([(0, 2)], [(0, 4)])


def legal_moves(board: BoardLike) -> list[Slide]:
    """The slides that change the board. There are none in a finished game."""
    return legal_slides(cells_of(board))


def slide(board: BoardLike, move: Slide) -> tuple[Board, int]:
    """The board after a slide, before any placement, and the points that it scores."""
    if move not in SLIDES:
        raise ValueError(f"a slide is up, down, left or right, not {move!r}")
    after, points = slid(cells_of(board), move)
    return rows_of(after), points
