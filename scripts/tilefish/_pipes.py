"""Writes to and reads from a child process, each with a deadline.

Deadlines are on `time.monotonic`. Passing one raises TimeoutError, and a closed pipe
raises EOFError or OSError.
"""

import contextlib
import os
import queue
import select
import sys
import threading
import time
from typing import IO, Protocol

CHUNK_BYTES = 1 << 16
# Waits are cut up, since the system's are bounded and Windows holds Ctrl-C back in them.
_LONGEST_WAIT_SECONDS = 0.25


class Pipes(Protocol):
    def write(self, data: bytes, deadline: float) -> None: ...

    def post(self, data: bytes) -> None:
        """Writes without waiting: what does not fit is sent during later reads."""

    def read(self, deadline: float) -> bytes: ...

    def close(self) -> None: ...


def _next_wait(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return min(left, _LONGEST_WAIT_SECONDS)


class ThreadedPipes:
    """For Windows, which cannot poll a pipe: a thread waits on each."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._is_closed = False
        threading.Thread(target=self._send, args=[stdin], daemon=True).start()
        threading.Thread(target=self._receive, args=[stdout], daemon=True).start()

    def _send(self, stdin: IO[bytes]) -> None:
        with stdin:
            try:
                while data := self._unsent.get():
                    while data:
                        data = data[stdin.write(data) :]
            except OSError:
                return  # The reader finds out why.

    def _receive(self, stdout: IO[bytes]) -> None:
        with stdout:
            while not self._is_closed:
                chunk = stdout.read(CHUNK_BYTES)
                self._unread.put(chunk)
                if not chunk:
                    return

    def write(self, data: bytes, deadline: float) -> None:
        self.post(data)

    def post(self, data: bytes) -> None:
        self._unsent.put(data)

    def read(self, deadline: float) -> bytes:
        while True:
            try:
                chunk = self._unread.get(timeout=_next_wait(deadline))
            except queue.Empty:
                continue
            if not chunk:
                raise EOFError
            return chunk

    def close(self) -> None:
        self._is_closed = True
        self._unsent.put(b"")
        while not self._unread.empty():
            self._unread.get()


if sys.platform == "win32":
    SystemPipes = ThreadedPipes
else:

    class SystemPipes:
        """Waits on the caller's own thread: waking another costs more than a move."""

        def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
            self._stdin, self._stdout = stdin, stdout
            os.set_blocking(stdin.fileno(), False)
            self._writable, self._readable = select.poll(), select.poll()
            self._writable.register(stdin, select.POLLOUT)
            self._readable.register(stdout, select.POLLIN)
            self._either = select.poll()
            self._either.register(stdin, select.POLLOUT)
            self._either.register(stdout, select.POLLIN)
            self._posted = b""

        def write(self, data: bytes, deadline: float) -> None:
            while data := data[self._stdin.write(data) or 0 :]:
                self._writable.poll(1000 * _next_wait(deadline))

        def post(self, data: bytes) -> None:
            self._posted += data
            with contextlib.suppress(OSError):  # The reader finds out why.
                self._send_some()

        def _send_some(self) -> None:
            self._posted = self._posted[self._stdin.write(self._posted) or 0 :]

        def read(self, deadline: float) -> bytes:
            while self._posted:
                self._send_some()
                if not self._posted or self._readable.poll(0):
                    break
                self._either.poll(1000 * _next_wait(deadline))
            while not self._readable.poll(1000 * _next_wait(deadline)):
                pass
            if chunk := self._stdout.read(CHUNK_BYTES):
                return chunk
            raise EOFError

        def close(self) -> None:
            self._stdin.close()
            self._stdout.close()
