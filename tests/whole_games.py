"""Plays whole games through the protocol, with its own copy of the rules.

It fails on an illegal move, on an error line, and on `bestmove none` in a live game.

    python3 tests/whole_games.py target/release/tilefish --games 3 --go movetime=1
"""

import argparse
import functools
import random
import subprocess
import sys

LINES = {
    "left": [range(row, row + 4) for row in (0, 4, 8, 12)],
    "right": [range(row + 3, row - 1, -1) for row in (0, 4, 8, 12)],
    "up": [range(column, 16, 4) for column in range(4)],
    "down": [range(column + 12, -1, -4) for column in range(4)],
}


@functools.cache
def merged(line):
    tiles, result, points = [tile for tile in line if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile and tile < 131072:
            tile += tiles.pop(0)
            points += tile
        result.append(tile)
    return result + [0] * (4 - len(result)), points


def slide(board, direction):
    after, points = [0] * 16, 0
    for cells in LINES[direction]:
        tiles, gained = merged(tuple(board[cell] for cell in cells))
        points += gained
        for cell, tile in zip(cells, tiles):
            after[cell] = tile
    return after, points


def place(board, dice):
    cell = dice.choice([cell for cell in range(16) if not board[cell]])
    board[cell] = 4 if dice.random() < 0.1 else 2


def ask(engine, commands):
    engine.stdin.write(commands)
    engine.stdin.flush()
    for line in engine.stdout:
        if line.startswith("bestmove "):
            return line.split()[1]
        if line.startswith("info string error") or not line.startswith("info "):
            sys.exit(f"{commands!r} got {line!r}")
    sys.exit("the engine ended in the middle of a game")


def play(engine, go, seed):
    dice, board, score, moves = random.Random(seed), [0] * 16, 0, 0
    place(board, dice)
    place(board, dice)
    engine.stdin.write("newgame\n")
    while True:
        text = "/".join(" ".join(map(str, board[at : at + 4])) for at in (0, 4, 8, 12))
        answer = ask(engine, f"setboard {text}\ngo {go}\n")
        if answer == "none":
            if any(slide(board, direction)[0] != board for direction in LINES):
                sys.exit(f"bestmove none, but {text} has a move")
            return f"{moves} moves, score {score}, largest tile {max(board)}"
        after, points = slide(board, answer) if answer in LINES else (board, 0)
        if after == board:
            sys.exit(f"{answer} is illegal on {text}")
        board, score, moves = after, score + points, moves + 1
        place(board, dice)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--go", default="movetime=1", metavar="LIMIT=N")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    flags = parser.parse_args()
    pipe = subprocess.PIPE
    with subprocess.Popen([flags.engine], stdin=pipe, stdout=pipe, text=True) as engine:
        for setting in flags.set:
            name, value = setting.split("=", 1)
            engine.stdin.write(f"setoption name {name} value {value}\n")
        for game in range(flags.games):
            result = play(engine, flags.go.replace("=", " "), flags.seed + game)
            print(f"game {game + 1}: {result}", flush=True)
    sys.exit(engine.returncode)


if __name__ == "__main__":
    main()
