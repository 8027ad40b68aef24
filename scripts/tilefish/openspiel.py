"""Players for OpenSpiel's `2048`, one for each of its two interfaces."""

from typing import Any, Unpack

from ._engine import Engine, Limits
from ._player import CLOCKWISE, Player

try:
    import pyspiel
    from open_spiel.python import rl_agent
except ModuleNotFoundError as error:
    error.add_note("tilefish.openspiel needs OpenSpiel: pip install open_spiel")
    raise

__all__ = ["Agent", "Bot"]


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays from game states, at 1 ms a move unless given a limit."""

    def __init__(self, engine: Engine | None = None, **limits: Unpack[Limits]) -> None:
        super().__init__()
        self._player = Player(engine, limits, CLOCKWISE, default_movetime=1)

    def step(self, state: Any) -> int:
        """0, 1, 2 or 3 for up, right, down or left."""
        if state.is_chance_node() or state.is_terminal():
            raise ValueError("it is not the player's turn in this state")
        return self._player.action(state.observation_tensor(0))

    def restart(self) -> None:
        self._player.engine.new_game()

    def restart_at(self, state: Any) -> None:
        self.restart()


class Agent(rl_agent.AbstractAgent):  # type: ignore[misc]
    """Plays from the time steps of `rl_environment`, like `Bot`."""

    def __init__(
        self,
        engine: Engine | None = None,
        *,
        player_id: int = 0,
        observation_spec: Any = None,
        num_actions: int = len(CLOCKWISE),
        name: str = "tilefish",
        **limits: Unpack[Limits],
    ) -> None:
        """Takes the keywords that OpenSpiel's own agents take."""
        if (player_id, num_actions) != (0, len(CLOCKWISE)):
            raise ValueError("2048 has one player, whose player_id is 0, and 4 actions")
        self.player_id, self.name = player_id, name
        self._player = Player(engine, limits, CLOCKWISE, default_movetime=1)

    def step(self, time_step: Any, is_evaluation: bool = False) -> Any:
        """A `StepOutput`, or None at the last step of a game."""
        if time_step.first():
            self._player.engine.new_game()
        if time_step.last():
            return None
        action = self._player.action(time_step.observations["info_state"][0])
        odds = [float(other == action) for other in range(len(CLOCKWISE))]
        return rl_agent.StepOutput(action=action, probs=odds)
