"""A protocol engine around a function that chooses slides."""

import collections
import inspect
import reprlib
import sys
from collections.abc import Callable
from typing import Concatenate, TypeAlias

from ._requests import Go, Position
from ._rules import (
    SLIDES,
    Board,
    legal_slides,
    lists_size,
    rows_of,
    shape_of,
    size_of,
    size_text,
    text_of,
)
from ._wire import Wire

Chooser: TypeAlias = Callable[[Board, Go], str]
"""From a live board and the limits for the move, to the word to answer."""

_MOST_WAITING_COMMANDS = 1024
_HELP = "u2i, isready, newgame, setboard, move, go, stop, show, help, quit"


class Server:
    def __init__(
        self,
        wire: Wire,
        name: str,
        choose: Chooser,
        new_game: Callable[[], object],
        sizes: str = "4x4",
    ) -> None:
        self._wire, self._name, self._sizes = wire, name, sizes
        self._choose, self._new_game = choose, new_game
        self._position: Position | None = None
        # The answer to a `go infinite`, and the commands that wait behind it.
        self._held: str | None = None
        self._waiting: collections.deque[list[str] | None] = collections.deque()

    def run(self) -> None:
        for words in self._wire.commands():
            if words == ["quit"]:
                break
            if words == ["stop"]:
                self._stop()
            elif self._held is None or words == ["isready"]:
                self._obey(words)
            else:
                self._waiting.append(words)
                if len(self._waiting) > _MOST_WAITING_COMMANDS:
                    self._stop()
        self._stop()

    def _stop(self) -> None:
        while self._held or self._waiting:
            if self._held:
                self._wire.say(self._held)
                self._held = None
            else:
                self._obey(self._waiting.popleft())

    def _refuse(self, cause: object) -> None:
        self._wire.say(f"info string error: {cause}")

    def _obey(self, words: list[str] | None) -> None:
        match words:
            case None:
                self._refuse("the line is longer than 1 MiB")
            case ["u2i" | "uci" as dialect]:
                ids = [f"id name {self._name}", "id author unknown", "id protocol 1"]
                self._wire.say(*ids, f"id sizes {self._sizes}", f"{dialect}ok")
            case ["isready"]:
                self._wire.say("readyok")
            case ["newgame" | "ucinewgame"]:
                self._position = None
                self._new_game()
            case ["setboard" | "move" as command, *rest]:
                self._set_position(command, rest)
            case ["go", *limits]:
                self._go(limits)
            case ["setoption", *_]:
                self._refuse("this engine has no options")
            case ["show"] if self._position:
                self._wire.say(f"info string board {text_of(self._position.cells)}")
            case ["show"]:
                self._refuse("there is no position; send setboard first")
            case ["help"]:
                self._wire.say(f"info string the commands are {_HELP}")
            case _:
                self._refuse(f"unknown command {' '.join(words)[:40]!r}; try help")

    def _set_position(self, command: str, words: list[str]) -> None:
        earlier, self._position = self._position, None
        try:
            if command == "setboard":
                position = Position.read(words)
                if not lists_size(self._sizes, size := shape_of(position.cells).size):
                    raise ValueError(
                        f"this engine plays {self._sizes}, and not {size_text(size)}"
                    )
                self._position = position
            elif earlier:
                self._position = earlier.after(words)
            else:
                self._refuse("there is no position; send setboard first")
        except ValueError as error:
            self._refuse(error)

    def _go(self, limits: list[str]) -> None:
        position, legal = self._position, list[str]()
        if position and position.is_placers_turn:
            self._refuse("this engine only slides, and cannot place tiles")
        elif position:
            legal += legal_slides(position.cells)
        try:
            go = Go.read(limits, legal)
        except ValueError as error:
            self._refuse(error)
            go = Go(moves=tuple(legal))
        move = go.moves[0] if go.moves else "none"
        if position and legal and go.milliseconds > 0:
            chosen = self._choose(rows_of(position.cells), go)
            # An illegal choice is passed on, for the harness to see.
            if chosen in go.moves or chosen not in legal:
                move = chosen
        if go.waits_for_stop:
            self._held = f"bestmove {move}"
        else:
            self._wire.say(f"bestmove {move}")


def no_move(wire: Wire, returned: object, expected: str) -> str:
    """Reports a value that is no slide, and gives the word to answer in its place."""
    cause = f"the player returned {reprlib.repr(returned)}, but a move is {expected}"
    print(f"error: {cause}", file=sys.stderr)
    wire.say(f"info string error: {cause}")
    return "invalid"


def serve(
    choose_move: Callable[Concatenate[Board, ...], str],
    *,
    name: str | None = None,
    new_game: Callable[[], object] | None = None,
    sizes: str = "4x4",
) -> None:
    """Speaks U2I on stdin and stdout, until `quit` or the end of input.

    `choose_move(board)` gets the rows of tile values that have a legal slide, and
    returns "up", "down", "left" or "right". Parameters named `movetime`, `depth` or
    `nodes` get those limits, and `allowed` the slides that are not excluded.
    `new_game()` is called before each game.
    `sizes` are those that it plays, such as "3x3 4x4", or "2x2-8x8" for all.
    From this call on, all that the program prints goes to stderr.
    """
    for size in sizes.replace("-", " ").replace(",", " ").split() or [""]:
        size_of(size)
    function: Callable[..., object] = choose_move
    try:
        parameters = dict(inspect.signature(function).parameters)
    except ValueError:  # Compiled functions may have no signature.
        parameters = {}
    wire = Wire()

    def choose(board: Board, go: Go) -> str:
        given = {
            "movetime": go.milliseconds,
            "depth": go.depth,
            "nodes": go.nodes,
            "allowed": go.allowed,
        }
        # A limit that was not given leaves a parameter's own default as it is.
        limits = {
            name: value
            for name, value in given.items()
            if name in parameters
            and (
                value is not None or parameters[name].default is inspect.Parameter.empty
            )
        }
        move = function(board, **limits)
        if isinstance(move, str) and move.lower() in SLIDES:
            return move.lower()
        return no_move(wire, move, '"up", "down", "left" or "right"')

    title = name or str(getattr(function, "__name__", type(function).__name__))
    Server(wire, title, choose, new_game or (lambda: None), sizes).run()
