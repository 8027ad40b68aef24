"""Measures what `Engine.best_move` adds to a bare round trip through the pipes.

Both ask the same engine for the same boards at depth 1, in alternating batches. The
bare trip writes ready-made bytes and reads up to the answer, with no deadline.
Last, it counts the answers to `movetime` 1 that reach the caller within that time.
"""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tilefish import Board, Engine, slide
from tilefish._program import words_of
from tilefish._rules import cells_of, text_of

TARGET_MICROSECONDS = 50
BATCH = 250


def boards_of_games(engine: Engine, count: int) -> list[Board]:
    dice = np.random.default_rng(1)
    boards: list[Board] = []
    board = [[0] * 4 for _ in range(4)]
    while len(boards) < count:
        row, column = dice.choice(np.argwhere(np.array(board) == 0))
        board[row][column] = 4 if dice.random() < 0.1 else 2
        if move := engine.best_move(board, depth=1):
            boards.append(board)
            board = slide(board, move)[0]
        else:
            board = [[0] * 4 for _ in range(4)]
    return boards


def microseconds_each(ask: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    start = time.perf_counter()
    for item in inputs:
        ask(item)
    return (time.perf_counter() - start) * 1e6 / len(inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=20000, help="(default: 20000)")
    count = max(1, parser.parse_args().moves)
    pipe = subprocess.PIPE
    with (
        Engine() as engine,
        subprocess.Popen(words_of(None), stdin=pipe, stdout=pipe, bufsize=0) as child,
    ):
        assert child.stdin and child.stdout
        stdin, stdout = child.stdin.fileno(), child.stdout.fileno()

        def bare(request: bytes) -> None:
            os.write(stdin, request)
            heard = b""
            while b"bestmove" not in heard or not heard.endswith(b"\n"):
                if not (chunk := os.read(stdout, 65536)):
                    raise EOFError("the engine ended")
                heard += chunk

        def client(board: Any) -> None:
            engine.best_move(board, depth=1)

        boards = boards_of_games(engine, count)
        lines = [f"setboard {text_of(cells_of(b))}\ngo depth 1\n" for b in boards]
        ways: dict[str, tuple[Callable[[Any], None], Sequence[Any]]] = {
            "bare": (bare, [line.encode() for line in lines]),
            "lists": (client, boards),
            "NumPy arrays": (client, [np.array(board) for board in boards]),
        }
        times: dict[str, list[float]] = {name: [] for name in ways}
        for start in range(0, count, BATCH):
            for name, (ask, inputs) in ways.items():
                times[name].append(
                    microseconds_each(ask, inputs[start : start + BATCH])
                )
        trips = [
            microseconds_each(lambda one: engine.best_move(one, movetime=1), [board])
            for board in boards[:5000]
        ]
    base = times.pop("bare")
    print(f"bare round trip: {statistics.median(base):.1f} µs")
    for name, batches in times.items():
        added = statistics.median(ours - bare for ours, bare in zip(batches, base))
        print(
            f"added with {name}: {added:.1f} µs (target: under {TARGET_MICROSECONDS})"
        )
    in_time = statistics.mean(trip <= 1000 for trip in trips)
    print(f"in time at movetime 1: {in_time:.1%} of {len(trips)} (target: 99%)")


if __name__ == "__main__":
    main()
