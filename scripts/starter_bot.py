"""A 2048 bot to copy: change `choose`, then run `tilefish check 'python3 starter_bot.py'`."""

import sys

Board = list[list[int]]  # Rows of tile values from the top left, 0 for empty.


def slide(board: Board, direction: str) -> Board:
    """The board after a slide. The slide is illegal if that is the same board."""
    if direction in ("up", "down"):
        columns = [list(column) for column in zip(*board)]
        slid = slide(columns, "left" if direction == "up" else "right")
        return [list(row) for row in zip(*slid)]
    if direction == "right":
        return [row[::-1] for row in slide([row[::-1] for row in board], "left")]
    width, largest = len(board[0]), 2 << max(len(board) * len(board[0]), 16)
    rows = [[tile for tile in row if tile] for row in board]
    for row in rows:
        for i in range(width):
            if i + 1 < len(row) and row[i] == row[i + 1] < largest:
                row[i] += row.pop(i + 1)
    return [row + [0] * (width - len(row)) for row in rows]


def choose(board: Board) -> str:
    """The legal slide that leaves the most empty cells."""
    legal = [d for d in ("left", "up", "right", "down") if slide(board, d) != board]
    empty = {d: sum(row.count(0) for row in slide(board, d)) for d in legal}
    return max(legal, key=lambda direction: empty[direction], default="none")


if __name__ == "__main__":
    board: Board = []
    for line in sys.stdin:  # Stdout is for replies: print anything else to sys.stderr.
        command, _, rest = line.strip().partition(" ")
        if command == "u2i":
            print("id name Starter\nid author you\nid protocol 1")
            print("id sizes 2x2-8x8\nu2iok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "setboard":
            board = [[int(tile) for tile in row.split()] for row in rest.split("/")]
        elif command == "go":
            print("bestmove", choose(board), flush=True)
        elif command == "quit":
            break
