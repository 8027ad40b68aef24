"""Measures `best_moves` and `move_values` at depth 1, on boards in a NumPy array."""

import argparse
import resource
import time

import numpy as np

from tilefish import Board, Engine, Game


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=10**6, help="(default: 1000000)")
    count = max(1, parser.parse_args().boards)
    with Engine() as engine:
        played, seed = list[Board](), 0
        while len(played) < min(count, 50_000):
            game, seed = Game(seed), seed + 1
            while len(played) < count and (
                move := engine.best_move(game.board, depth=1)
            ):
                played.append(game.board)
                game.slide(move)
        tiles = np.resize(np.array(played, dtype=np.int32), (count, 4, 4))
        exponents = np.log2(np.maximum(played, 1)).astype(np.uint8)
        exponents = np.resize(exponents, (count, 4, 4))

        start = time.perf_counter()
        for board in tiles[:20_000]:
            engine.best_move(board, depth=1)
        single = (time.perf_counter() - start) / min(count, 20_000) * count
        before = peak_megabytes()
        for name, call, boards in [
            ("best_moves, tiles", engine.best_moves, tiles),
            ("best_moves, exponents", engine.best_moves, exponents),
            ("move_values, tiles", engine.move_values, tiles),
        ]:
            start = time.perf_counter()
            call(boards, exponents=boards is exponents, depth=1)
            seconds = time.perf_counter() - start
            print(
                f"{name}: {seconds:.1f} s, {single / seconds:.1f} times the speed of "
                f"best_move, peak memory up by {peak_megabytes() - before:.0f} MB"
            )


if __name__ == "__main__":
    main()
