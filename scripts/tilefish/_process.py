"""One engine process: started, asked for answers, and ended whole."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO

from . import _pipes
from ._errors import EngineError, EngineTimeoutError

_STDERR_TAIL_BYTES = 4096
_MOST_BYTES_AN_ANSWER = 64 << 20
_EXIT_SECONDS = 2.0
_FLOOD = "printed 64 MiB without an answer"
_ANSWER = re.compile(r"\nbestmove[ \t]*(\S*).*")


class Process:
    def __init__(self, words: list[str], cwd: str) -> None:
        self.owner = os.getpid()
        self._title = shlex.join(words)
        pipe = subprocess.PIPE
        try:
            # Its own session keeps Ctrl-C from it, and lets its children be ended too.
            self._child = child = subprocess.Popen(
                words,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=cwd,
                start_new_session=True,
            )
        except OSError as error:
            raise EngineError(f"cannot start {self._title}: {error}") from None
        assert child.stdin and child.stdout and child.stderr
        self._pipes: _pipes.Pipes = _pipes.SystemPipes(child.stdin, child.stdout)
        self._stderr = b""
        self._drainer = threading.Thread(
            target=self._drain, args=[child.stderr], daemon=True
        )
        self._drainer.start()
        self.has_ended = False

    def _drain(self, stderr: IO[bytes]) -> None:
        with stderr:
            while chunk := stderr.read(_pipes.CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-_STDERR_TAIL_BYTES:]

    def ask(self, commands: str, seconds: float) -> tuple[str, str]:
        """Sends commands with one `go`. Returns its move, and the lines before it.

        Any failure ends the process, so a late answer is never taken for the next.
        """
        request = os.fsencode(commands)
        heard = bytearray(b"\n")
        try:
            deadline = time.monotonic() + seconds
            self._pipes.write(request, deadline)
            unsearched = 0
            while len(heard) < _MOST_BYTES_AN_ANSWER:
                heard += self._pipes.read(deadline)
                start = heard.find(b"\nbestmove", unsearched)
                if start >= 0 and (end := heard.find(b"\n", start + 1)) >= 0:
                    words = heard[start:end].decode(errors="replace").lower().split()
                    move = words[1] if len(words) > 1 else ""
                    return move, heard[:start].decode(errors="replace")
                unsearched = start if start >= 0 else max(0, len(heard) - 9)
        except (EOFError, OSError) as error:
            raise self._explained(error, seconds, heard) from None
        except BaseException:
            self.kill()
            raise
        raise EngineError(self.failure(_FLOOD, heard))

    def post(self, commands: str) -> None:
        """Queues commands, which are sent while `answers` waits."""
        self._pipes.post(os.fsencode(commands))

    def answers(self, seconds: float) -> Iterator[tuple[str, str]]:
        """Like `ask`, for each `go` that has been posted. Take no more than those."""
        heard = bytearray(b"\n")
        deadline = time.monotonic() + seconds
        while len(heard) < _MOST_BYTES_AN_ANSWER:
            try:
                chunk = self._pipes.read(deadline)
            except (EOFError, OSError) as error:
                raise self._explained(error, seconds, heard) from None
            heard += chunk
            start = heard.rfind(b"\nbestmove", 0, max(heard.rfind(b"\n"), 0))
            if start >= 0:
                end = heard.find(b"\n", start + 1)
                parts = _ANSWER.split(heard[:end].decode(errors="replace"))
                del heard[:end]
                yield from zip(map(str.lower, parts[1::2]), parts[::2])
                deadline = time.monotonic() + seconds
        raise EngineError(self.failure(_FLOOD, heard))

    def _explained(
        self, error: Exception, seconds: float, heard: bytearray
    ) -> EngineError:
        if isinstance(error, TimeoutError):
            cause = f"gave no answer within {seconds:g} s"
            return EngineTimeoutError(self.failure(cause, heard))
        return EngineError(self.failure(self._how_it_ended(), heard))

    def _how_it_ended(self) -> str:
        try:
            status = self._child.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed a pipe"
        if status < 0:
            return f"was ended by signal {-status}"
        return f"exited with status {status}"

    def failure(self, cause: str, heard: bytes | bytearray = b"") -> str:
        """Ends the process, and words the cause with the last that it said."""
        self.kill()
        self._drainer.join(_EXIT_SECONDS)
        message = f"{self._title} {cause}"
        for name, tail in (("stdout", heard[-300:]), ("stderr", self._stderr)):
            if text := tail.decode(errors="replace").strip():
                message += f"\nits {name} ended with:\n{text}"
        return message

    def quit(self) -> None:
        """Lets the engine end by itself, and then ends all that is left of it."""
        if self.has_ended or self.owner != os.getpid():
            return
        deadline = time.monotonic() + _EXIT_SECONDS
        try:
            with contextlib.suppress(OSError):
                self._pipes.write(b"quit\n", deadline)
            self._pipes.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(deadline - time.monotonic())
        finally:
            self.kill()

    def kill(self) -> None:
        if self.has_ended:
            return
        self.has_ended = True
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._child.pid, signal.SIGKILL)
            elif self._child.poll() is None:
                tree = ["taskkill", "/F", "/T", "/PID", str(self._child.pid)]
                subprocess.run(tree, capture_output=True, check=False)
        self._child.kill()
        self._child.wait()
        self._pipes.close()
