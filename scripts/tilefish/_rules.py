"""Boards as callers hold them, and the rules of a slide."""

import functools
import operator
import reprlib
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, cast

Slide: TypeAlias = Literal["up", "down", "left", "right"]
Board: TypeAlias = list[list[int]]
"""Four rows of tile values from the top left, with 0 for empty."""
BoardLike: TypeAlias = str | Iterable[Any]
"""Four rows or 16 cells, in lists or a NumPy array, or text in the canonical form."""

Cells: TypeAlias = tuple[int, ...]

LARGEST_TILE = 131072
SLIDES: tuple[Slide, ...] = ("up", "down", "left", "right")
CELL_NAMES = [column + row for row in "1234" for column in "abcd"]

# Equal numbers hash alike, so this also finds floats and NumPy's scalars.
_TILES: dict[object, int] = {None: 0, 0: 0} | {2**n: 2**n for n in range(1, 18)}
_POWERS: dict[object, int] = {None: 0, 0: 0} | {n: 2**n for n in range(1, 18)}
_WORDS = {str(number): number for number in [*_TILES.values(), *range(18)]}
_CANONICAL = "/".join(["%d %d %d %d"] * 4)

# Each line starts from the side that its tiles move toward.
_LINES: dict[str, list[slice]] = {
    "up": [slice(column, None, 4) for column in range(4)],
    "down": [slice(column + 12, None, -4) for column in range(4)],
    "left": [slice(row, row + 4) for row in (0, 4, 8, 12)],
    "right": [slice(row + 3, row - 1 if row else None, -1) for row in (0, 4, 8, 12)],
}


def _flat(board: BoardLike) -> list[Any]:
    if isinstance(board, str):
        rows = [[_WORDS.get(w, w) for w in row.split()] for row in board.split("/")]
        board = rows if len(rows) > 1 else rows[0]
    elif hasattr(board, "tolist"):
        board = board.tolist()
    try:
        cells: list[Any] = list(board)
        if len(cells) != 16:
            first, second, third, fourth = cells
            if not len(first) == len(second) == len(third) == len(fourth) == 4:
                raise ValueError
            cells = [*first, *second, *third, *fourth]
    except (TypeError, ValueError):
        shapes = "4 rows of 4 tiles, or 16 tiles"
        raise ValueError(f"a board is {shapes}, not {reprlib.repr(board)}") from None
    return cells


def cells_of(board: BoardLike) -> Cells:
    """The 16 tile values of a board. Raises ValueError for anything else."""
    cells = _flat(board)
    try:
        return cast(Cells, operator.itemgetter(*cells)(_TILES))
    except (KeyError, TypeError):
        return tuple(map(_tile, CELL_NAMES, cells))


def cells_of_exponents(board: BoardLike) -> Cells:
    """Like `cells_of`, for a board that holds 0 for empty, 1 for a 2, and so on."""
    cells = _flat(board)
    try:
        return cast(Cells, operator.itemgetter(*cells)(_POWERS))
    except (KeyError, TypeError):
        pairs = zip(CELL_NAMES, cells)
        name, cell = next(pair for pair in pairs if pair[1] not in list(_POWERS))
        cause = f"cell {name} holds {reprlib.repr(cell)}, but exponents are 0 to 17"
        raise ValueError(cause) from None


def _tile(name: str, cell: object) -> int:
    try:
        return _TILES[cell]
    except (KeyError, TypeError):
        raise ValueError(
            f"cell {name} holds {reprlib.repr(cell)}, which is not a tile; "
            f"give 0 or a value from 2 to {LARGEST_TILE}, not an exponent"
        ) from None


def rows_of(cells: Cells) -> Board:
    return [list(cells[line]) for line in _LINES["left"]]


def text_of(cells: Cells) -> str:
    return _CANONICAL % cells


@functools.lru_cache(maxsize=1 << 14)
def _merged(line: Cells) -> tuple[Cells, int]:
    tiles, points = [tile for tile in line if tile], 0
    for at in range(3):
        if at + 1 < len(tiles) and tiles[at] == tiles[at + 1] < LARGEST_TILE:
            tiles[at] += tiles.pop(at + 1)
            points += tiles[at]
    return (*tiles, 0, 0, 0, 0)[:4], points


def slid(cells: Cells, move: str) -> tuple[Cells, int]:
    after, points = [0] * 16, 0
    for line in _LINES[move]:
        after[line], gained = _merged(cells[line])
        points += gained
    return tuple(after), points


def is_legal(cells: Cells, move: str) -> bool:
    # Checked on every answer of an engine, where a generator would cost too much.
    for line in _LINES.get(move, ()):
        tiles = cells[line]
        if _merged(tiles)[0] != tiles:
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
