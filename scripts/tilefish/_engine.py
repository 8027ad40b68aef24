"""The client: boards and limits in, checked moves out."""

import math
import operator
import os
import re
import threading
import weakref
from collections.abc import Mapping
from typing import Any, Self, TypeAlias, TypedDict, Unpack, cast

from ._analysis import Analysis, read_analysis
from ._errors import EngineError
from ._process import Command, Process, words_of
from ._rules import BoardLike, Cells, Slide, cells_of, is_legal, legal_slides, text_of

OptionValue: TypeAlias = str | float | bool | os.PathLike[str]

# `isready` is optional, but every engine answers a finished game, and at once.
_FENCE = "setboard 2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2\ngo depth 1\n"
_ERROR = "\ninfo string error:"
_LEAST_STARTUP_SECONDS = 10.0


class Limits(TypedDict, total=False):
    """The first limit reached ends a search. Times are in milliseconds."""

    movetime: float | None
    time: float | None
    inc: float | None
    depth: int | None
    nodes: int | None


def go_of(limits: Limits) -> tuple[str, float]:
    """The `go` line, and the most seconds that its time limits allow."""
    line, milliseconds = "go", []
    for name, value in cast("dict[str, Any]", limits).items():
        if name not in Limits.__optional_keys__:
            known = ", ".join(Limits.__annotations__)
            raise TypeError(f"{name} is not a limit; the limits are {known}")
        if value is None:
            continue
        try:
            if name in ("depth", "nodes"):
                whole = isinstance(value, float) and value.is_integer()
                line += f" {name} {int(value) if whole else operator.index(value)}"
                continue
            if not math.isfinite(value):
                raise TypeError
        except TypeError:
            kind = "a whole" if name in ("depth", "nodes") else "a finite"
            raise ValueError(f"{name} needs {kind} number, not {value!r}") from None
        line += f" {name} " + f"{float(value):f}".rstrip("0").rstrip(".")
        if name != "inc":
            milliseconds.append(max(float(value), 0))
    return line, min(milliseconds, default=200 if line == "go" else 0) / 1000


def _setoption(name: str, value: OptionValue) -> str:
    if isinstance(value, bool):
        value = str(value).lower()
    elif isinstance(value, os.PathLike):
        value = os.path.abspath(value)
    line = f"setoption name {name} value {value}"
    if "\n" in line or "\r" in line:
        raise ValueError(f"an option must fit on one line: {name!r} = {value!r}")
    return line + "\n"


def _raise_refusal(heard: str) -> None:
    if _ERROR in heard:
        raise EngineError(heard.partition(_ERROR)[2].partition("\n")[0].strip())


class Engine:
    """A running U2I engine. Use it in a `with` block, or call `close`.

    `command` is Tilefish by default, found through TILEFISH or on PATH. `timeout` is
    how many seconds an answer may take beyond its time limit, or None for any number.
    After a crash, a timeout or an interrupt, the next call starts a new process.
    """

    def __init__(
        self,
        command: Command | None = None,
        *,
        options: Mapping[str, OptionValue] | None = None,
        timeout: float | None = 20.0,
        cwd: str | os.PathLike[str] | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise ValueError(f"timeout needs seconds above 0, or None, not {timeout}")
        self._words = words_of(command)
        self._cwd = os.path.abspath(cwd or ".")
        self._timeout = math.inf if timeout is None else timeout
        self._options = [_setoption(*option) for option in (options or {}).items()]
        self._lock = threading.Lock()
        self._limits = Limits()
        self._go = go_of(self._limits)
        self._is_closed = False
        self._start()

    def _start(self) -> None:
        self._process = Process(self._words, self._cwd)
        self._quit = weakref.finalize(self, self._process.quit)
        try:
            # An engine may object to these two, since both are optional.
            heard = self._settle("u2i\nisready\n")
            name = re.search(r"^id name (.*\S)", heard, re.MULTILINE)
            self._name = name[1] if name else None
            self._isready = "isready\n" if "\nreadyok" in heard else ""
            self._read_multipv(heard)
            for line in self._options:
                self._apply(line)
        except BaseException:
            self._process.kill()
            raise

    def _read_multipv(self, handshake: str) -> None:
        option = r"(?im)^option name MultiPV type spin default (\d+) .*max (\d+)"
        self._widen = self._narrow = ""
        if found := re.search(option, handshake):
            self._widen = _setoption("MultiPV", min(int(found[2]), 4))
            self._narrow = _setoption("MultiPV", found[1])

    def _settle(self, commands: str) -> str:
        seconds = max(self._timeout, _LEAST_STARTUP_SECONDS)
        return self._process.ask(commands + _FENCE, seconds)[1]

    def _apply(self, setoption: str) -> None:
        _raise_refusal(self._settle(setoption + self._isready))
        if setoption.lower().startswith("setoption name multipv value"):
            self._narrow = setoption

    def _revive(self) -> None:
        if self._is_closed:
            raise EngineError("the engine has been closed")
        # After a fork, the pipes still belong to the parent's engine.
        if self._process.has_ended or self._process.owner != os.getpid():
            self._quit.detach()
            self._start()

    def _search(
        self, cells: Cells, limits: Limits, *, all_moves: bool
    ) -> tuple[Slide | None, str]:
        with self._lock:
            self._revive()
            # A game asks with the same limits thousands of times.
            if limits != self._limits:
                self._go, self._limits = go_of(limits), limits
            go, seconds = self._go
            commands = f"setboard {text_of(cells)}\n{go}\n"
            if all_moves:
                commands = self._widen + commands + self._narrow
            move, heard = self._process.ask(commands, seconds + self._timeout)
            _raise_refusal(heard)
            if is_legal(cells, move):
                return cast(Slide, move), heard
            if move == "none" and not legal_slides(cells):
                return None, heard
            cause = f"answered {move!r}, which is illegal on {text_of(cells)}"
            raise EngineError(self._process.failure(cause))

    @property
    def name(self) -> str | None:
        """The name that the engine gave, if any."""
        return self._name

    def best_move(self, board: BoardLike, **limits: Unpack[Limits]) -> Slide | None:
        """A legal slide, or None in a finished game. No limit means 200 ms."""
        return self._search(cells_of(board), limits, all_moves=False)[0]

    def analyse(self, board: BoardLike, **limits: Unpack[Limits]) -> Analysis:
        """Like `best_move`, with a score for every slide that the engine can rank."""
        move, heard = self._search(cells_of(board), limits, all_moves=True)
        return read_analysis(move, heard.split("\n"))

    def set_option(self, name: str, value: OptionValue) -> None:
        """Sets an option, or raises EngineError with the engine's reason."""
        line = _setoption(name, value)
        with self._lock:
            self._revive()
            self._apply(line)
            self._options.append(line)

    def new_game(self) -> None:
        """Makes the engine forget its earlier searches."""
        with self._lock:
            self._revive()
            self._settle("newgame\n" + self._isready)

    def close(self) -> None:
        """Ends the engine and its children. Closing twice is fine."""
        with self._lock:
            self._is_closed = True
            self._quit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
