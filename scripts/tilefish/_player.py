"""What the adapters share: an engine, its limits, and a harness's direction numbers."""

from collections.abc import Sequence

from ._engine import Engine, Limits, go_of
from ._rules import BoardLike, Slide

CLOCKWISE: tuple[Slide, ...] = ("up", "right", "down", "left")


class Player:
    """Without an engine it starts Tilefish, which ends when the player is collected."""

    def __init__(
        self,
        engine: Engine | None,
        limits: Limits,
        directions: Sequence[Slide],
        default_movetime: float,
    ) -> None:
        has_limits = go_of(limits)[0] != "go"
        self._limits = limits if has_limits else Limits(movetime=default_movetime)
        self._directions = directions
        self.engine = engine or Engine()

    def action(self, board: BoardLike) -> int:
        move = self.engine.best_move(board, **self._limits)
        if move is None:
            raise ValueError("the game is over, so there is no action to take")
        return self._directions.index(move)
