"""Drive any 2048 engine that speaks U2I, or turn a Python function into one.

>>> with Engine() as engine:
...     engine.best_move([[2, 4, 8, 16], [0] * 4, [0] * 4, [0] * 4], movetime=10)
'down'
"""

from ._analysis import Analysis, ScoredMove
from ._batch import MoveValues
from ._engine import Engine, Limits
from ._errors import EngineError, EngineTimeoutError
from ._game import Game
from ._results import StoredGame, read_games
from ._rules import Board, BoardLike, Slide, legal_moves, slide
from ._serve import serve

__all__ = [
    "Analysis",
    "Board",
    "BoardLike",
    "Engine",
    "EngineError",
    "EngineTimeoutError",
    "Game",
    "Limits",
    "MoveValues",
    "ScoredMove",
    "Slide",
    "StoredGame",
    "legal_moves",
    "read_games",
    "serve",
    "slide",
]
