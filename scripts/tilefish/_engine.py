"""The client: boards and limits in, checked moves out."""

import itertools
import math
import operator
import os
import re
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypedDict, Unpack, cast

from ._analysis import Analysis, read_analysis
from ._batch import MoveValues, add_answer, runs_of
from ._errors import EngineError
from ._options import Options, OptionValue, setoption
from ._process import Process
from ._program import Command, words_of
from ._rules import (
    SLIDES,
    BoardLike,
    Cells,
    Size,
    SizeLike,
    Slide,
    cells_of,
    is_legal,
    legal_slides,
    lists_size,
    may_be_damaged,
    shape_of,
    size_of,
    size_text,
    text_of,
)

# `isready` is optional, but every engine answers a finished game, and at once.
_FENCE = "setboard 2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2\ngo depth 1\n"
_ERROR = "\ninfo string error:"
_LEAST_STARTUP_SECONDS = 10.0
# A million answers share these four strings.
_SLIDES: dict[str, Slide] = {move: move for move in SLIDES}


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


def _raise_refusal(heard: str) -> None:
    if _ERROR in heard:
        raise EngineError(heard.partition(_ERROR)[2].partition("\n")[0].strip())


class Engine:
    """A running U2I engine. Use it in a `with` block, or call `close`.

    `command` is by default the Tilefish of this package, or of TILEFISH. `timeout` is
    how many seconds an answer may take beyond its time limit, or None for any number.
    After a crash, a timeout or an interrupt, the next call starts a new process.
    With a `size` such as "3x4", every board must have it, and may be a flat list.
    """

    def __init__(
        self,
        command: Command | None = None,
        *,
        options: Mapping[str, OptionValue] | None = None,
        timeout: float | None = 20.0,
        cwd: str | os.PathLike[str] | None = None,
        size: SizeLike | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise ValueError(f"timeout needs seconds above 0, or None, not {timeout}")
        self._size = None if size is None else size_of(size)
        self._words = words_of(command)
        self._cwd = os.path.abspath(cwd or ".")
        self._timeout = math.inf if timeout is None else timeout
        self._options = Options()
        self._lock = threading.Lock()
        self._limits = Limits()
        self._go = go_of(self._limits)
        self._is_closed = False
        self._start(self._options)
        try:
            for name, value in (options or {}).items():
                self.set_option(name, value)
        except BaseException:
            self._process.kill()
            raise

    def _start(self, options: Options) -> None:
        self._process = Process(self._words, self._cwd)
        self._quit = weakref.finalize(self, self._process.quit)
        self._sent: set[tuple[str, str]] = set()
        try:
            # An engine may object to these two, since both are optional.
            self._read_handshake(self._settle("u2i\nisready\n"))
            self._send(options)
        except BaseException:
            self._process.kill()
            raise

    def _read_handshake(self, heard: str) -> None:
        name = re.search(r"^id name (.*\S)", heard, re.MULTILINE)
        self._name = name[1] if name else None
        self._is_tilefish = (self._name or "").startswith("Tilefish ")
        sizes = re.search(r"^id sizes (.*\S)", heard, re.MULTILINE)
        self._sizes, self._admitted = sizes[1] if sizes else "4x4", set[Size]()
        self._isready = "isready\n" if "\nreadyok" in heard else ""
        # The options that an analysis sets, and their defaults.
        self._widen, self._defaults = "", dict[str, str]()
        option = r"(?im)^option name MultiPV type spin default (\d+) .*max (\d+)"
        if found := re.search(option, heard):
            self._widen += setoption("MultiPV", min(int(found[2]), 4))
            self._defaults["multipv"] = setoption("MultiPV", found[1])
        if "\noption name ShowRisk type check" in heard:
            self._widen += setoption("ShowRisk", True)
            self._defaults["showrisk"] = setoption("ShowRisk", False)

    def _setboard(self, cells: Cells) -> str:
        if (size := shape_of(cells).size) not in self._admitted:
            if not lists_size(self._sizes, size):
                raise EngineError(
                    f"the engine plays {self._sizes}, and not {size_text(size)}"
                )
            if may_be_damaged(size) and not self._size:
                text = size_text(size)
                warnings.warn(
                    f"the board is read as {text}; Engine(size={text!r}) says that this is meant",
                    stacklevel=4,
                )
            self._admitted.add(size)
        return f"setboard {text_of(cells)}\n"

    def _narrow(self) -> str:
        chosen, defaults = self._options.lines, self._defaults.items()
        return "".join(chosen.get((name, ""), line) for name, line in defaults)

    def _settle(self, commands: str) -> str:
        seconds = max(self._timeout, _LEAST_STARTUP_SECONDS)
        return self._process.ask(commands + _FENCE, seconds)[1]

    def _send(self, options: Options) -> None:
        for key, line in options.in_force().items():
            if key not in self._sent or self._options.lines.get(key) is not line:
                _raise_refusal(self._settle(line + self._isready))
                self._sent.add(key)

    def _revive(self, options: Options | None = None) -> bool:
        """Starts the engine again if it has ended, and returns whether it did."""
        if self._is_closed:
            raise EngineError("the engine has been closed")
        # After a fork, the pipes still belong to the parent's engine.
        has_ended = self._process.has_ended or self._process.owner != os.getpid()
        if has_ended:
            self._quit.detach()
            self._start(options or self._options)
        return has_ended

    def _search(
        self, cells: Cells, limits: Limits, *, all_moves: bool
    ) -> tuple[Slide | None, str]:
        with self._lock:
            self._revive()
            # A game asks with the same limits thousands of times.
            if limits != self._limits:
                self._go, self._limits = go_of(limits), limits
            go, seconds = self._go
            commands = f"{self._setboard(cells)}{go}\n"
            if all_moves:
                commands = self._widen + commands + self._narrow()
            move, heard = self._process.ask(commands, seconds + self._timeout)
            return self._checked(cells, move, heard), heard

    def _checked(self, cells: Cells, move: str, heard: str) -> Slide | None:
        _raise_refusal(heard)
        if is_legal(cells, move):
            return _SLIDES[move]
        if move == "none" and not legal_slides(cells):
            return None
        cause = f"answered {move!r}, which is illegal on {text_of(cells)}"
        raise EngineError(self._process.failure(cause))

    def _search_all(
        self,
        blocks: Iterable[list[Cells]],
        limits: Limits,
        take: Callable[[Slide | None, str], None],
        *,
        all_moves: bool,
    ) -> None:
        go, seconds = go_of(limits)
        with self._lock:
            self._revive()
            process, asked = self._process, list[Cells]()
            answers = process.answers(seconds + self._timeout)
            before = self._widen if all_moves else ""
            try:
                # The engine works on one block while the next is made ready.
                for block in itertools.chain(blocks, [[]]):
                    if block:
                        lines = [f"{self._setboard(cells)}{go}\n" for cells in block]
                        process.post(before + "".join(lines))
                        before = ""
                    for cells, (move, heard) in zip(asked, answers):
                        take(self._checked(cells, move, heard), heard)
                    asked = block
                if all_moves:
                    self._settle(self._narrow())
            except BaseException:
                # Answers are still on their way, and must not be taken for the next call's.
                process.kill()
                raise

    @property
    def name(self) -> str | None:
        """The name that the engine gave, if any."""
        return self._name

    def best_move(self, board: BoardLike, **limits: Unpack[Limits]) -> Slide | None:
        """A legal slide, or None in a finished game. No limit means 200 ms."""
        return self._search(cells_of(board, self._size), limits, all_moves=False)[0]

    def analyse(self, board: BoardLike, **limits: Unpack[Limits]) -> Analysis:
        """Like `best_move`, with a score for every slide that the engine can rank."""
        move, heard = self._search(cells_of(board, self._size), limits, all_moves=True)
        return read_analysis(move, heard.split("\n"))

    def best_moves(
        self,
        boards: Iterable[BoardLike],
        *,
        exponents: bool = False,
        **limits: Unpack[Limits],
    ) -> list[Slide | None]:
        """`best_move` for each of a list or an array of boards, without waiting between them.

        With `exponents`, a cell holds 0 for empty, 1 for a 2, 2 for a 4, and so on.
        """
        moves: list[Slide | None] = []
        for run in runs_of(boards, exponents, self._size):
            self._search_all(
                run, limits, lambda move, _: moves.append(move), all_moves=False
            )
        return moves

    def move_values(
        self,
        boards: Iterable[BoardLike],
        *,
        exponents: bool = False,
        **limits: Unpack[Limits],
    ) -> MoveValues:
        """Like `best_moves`, with the value and the risk of every slide."""
        found = MoveValues()

        def take(move: Slide | None, heard: str) -> None:
            add_answer(found, move, heard, self._is_tilefish)

        for run in runs_of(boards, exponents, self._size):
            self._search_all(run, limits, take, all_moves=True)
        return found

    def set_option(self, name: str, value: OptionValue) -> None:
        """Sets an option, or raises EngineError with the engine's reason."""
        with self._lock:
            options = self._options.after(name, value, self._is_tilefish)
            # A new process never gets the old value, which may be what keeps it from starting.
            if not self._revive(options):
                self._send(options)
            self._options = options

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
