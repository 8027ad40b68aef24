"""Plays whole games in another program's harness, and checks every step of them.

The board, the points and the end of each game must be what our rules say. It fails on
an illegal move or a timeout. `python -m tilefish.web` checks the web game likewise.

    python3 benches/harnesses.py openspiel --games 3 --movetime 1
"""

import argparse
import contextlib
import importlib
import io
import random
import sys
import time
import types
from typing import Any

import numpy as np

from tilefish import BoardLike, Engine, EngineError, Limits, Slide, legal_moves, slide
from tilefish._flags import add_engine_flags, engine_of, limits_of
from tilefish._rules import Cells, cells_of, follows, text_of


class Referee(Engine):
    """Stands between an adapter and its engine, and follows the game by our rules.

    It hears each slide by name and reads each board by another route than the adapter,
    so the adapter's tables have no part in the check.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine, self.moves, self.score = engine, 0, 0
        self.cells: Cells | None = None

    def best_move(self, board: BoardLike, **limits: Any) -> Slide | None:
        if (shown := cells_of(board)) != self.cells:
            sys.exit(f"error: the engine was shown {shown} in place of {self.cells}")
        self.move = self.engine.best_move(board, **limits)
        return self.move

    def see(self, board: BoardLike, points: float | None = None) -> None:
        """Takes the harness's board, at the start and after each placement."""
        before, self.cells = self.cells, cells_of(board)
        if before is None:
            return
        step = f"{self.move} from {text_of(before)} to {text_of(self.cells)}"
        if not self.move or not follows(before, self.move, self.cells):
            sys.exit(f"error: our rules do not allow {step}")
        gain = slide(before, self.move)[1]
        if points not in (None, gain):
            sys.exit(f"error: {step} scores {gain}, not {points}")
        self.moves, self.score = self.moves + 1, self.score + gain

    def result(self) -> str:
        if not self.cells or legal_moves(self.cells):
            sys.exit(f"error: the harness ended a live game: {self.cells}")
        return f"{self.moves} moves, score {self.score}, largest tile {max(self.cells)}"


def play_openspiel(referee: Referee, limits: Limits, seed: int) -> str:
    import pyspiel

    from tilefish.openspiel import Bot

    bot, dice = Bot(referee, **limits), random.Random(seed)
    state = pyspiel.load_game("2048(max_tile=131072)").new_initial_state()

    def place() -> list[int]:
        while state.is_chance_node():
            state.apply_action(dice.choices(*zip(*state.chance_outcomes()))[0])
        # Five characters a cell, with no space between wide ones.
        rows = str(state).splitlines()
        return [int(row[at : at + 5]) for row in rows for at in (0, 5, 10, 15)]

    referee.see(place())
    while not state.is_terminal():
        action = bot.step(state)
        if state.action_to_string(action).lower() != referee.move:
            sys.exit(f"error: {referee.move} became {state.action_to_string(action)}")
        state.apply_action(action)
        points = state.rewards()[0]
        referee.see(place(), points)
    return referee.result()


def play_gymnasium(referee: Referee, limits: Limits, seed: int) -> str:
    import gymnasium

    from tilefish.gymnasium import Agent

    def tiles(info: dict[str, Any]) -> Any:
        return np.where(info["board"], 2 ** info["board"].astype(int), 0)

    agent = Agent(referee, **limits)
    name = "gymnasium_2048:gymnasium_2048/TwentyFortyEight-v0"
    with gymnasium.make(name, max_pow=18) as env:
        observation, info = env.reset(seed=seed)
        referee.see(tiles(info))
        is_over = False
        while not is_over:
            observation, points, is_over, _, info = env.step(agent.act(observation))
            referee.see(tiles(info), float(points))
    return referee.result()


def play_course(referee: Referee, limits: Limits, seed: int) -> str:
    """The harness as it is, but with a clock that skips its idling after each turn."""
    from tilefish.playerai import PlayerAI

    harness = importlib.import_module("GameManager_3")
    manager, skipped = harness.GameManager(), 0.0
    player, slowest = PlayerAI(referee, **limits), 0.0

    def clock() -> float:
        nonlocal skipped
        if sys._getframe(1).f_code.co_name == "updateAlarm":
            skipped += harness.timeLimit + harness.allowance
        return time.perf_counter() + skipped

    def get_move(grid: Any) -> int:
        nonlocal slowest
        referee.see(manager.grid.map)
        start = time.perf_counter()
        move = player.getMove(grid)
        slowest = max(slowest, time.perf_counter() - start)
        return move

    vars(time)["clock"] = clock
    random.seed(seed)
    manager.setPlayerAI(types.SimpleNamespace(getMove=get_move))
    manager.setComputerAI(harness.ComputerAI())
    manager.setDisplayer(types.SimpleNamespace(display=lambda grid: None))
    with contextlib.redirect_stdout(io.StringIO()):
        manager.start()
    took = f"slowest move {slowest * 1000:.1f} ms"
    if manager.over or slowest > harness.timeLimit:
        sys.exit(f"error: the harness saw an illegal move or a timeout; {took}")
    referee.see(manager.grid.map)
    return f"{referee.result()}, {took}"


HARNESSES = {
    "course": play_course,
    "gymnasium": play_gymnasium,
    "openspiel": play_openspiel,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("harness", choices=HARNESSES)
    parser.add_argument("--folder", help="holds the course's GameManager_3.py")
    parser.add_argument("--games", type=int, default=1, help="(default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    add_engine_flags(parser, "the adapter's own")
    flags = parser.parse_args()
    if flags.harness == "course":
        if not flags.folder:
            parser.error("the course harness needs --folder")
        sys.path.insert(0, flags.folder)
    try:
        with engine_of(flags) as engine:
            for seed in range(flags.seed, flags.seed + flags.games):
                engine.new_game()
                result = HARNESSES[flags.harness](
                    Referee(engine), limits_of(flags), seed
                )
                print(f"seed {seed}: {result}", flush=True)
    except (EngineError, ImportError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
