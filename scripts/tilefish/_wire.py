"""Takes stdin and stdout for the protocol, out of reach of the code that plays."""

import os
import sys
from collections.abc import Iterator

LONGEST_LINE_BYTES = 1 << 20


class Wire:
    """From its making on, all other output goes to stderr, and `input` finds nothing."""

    def __init__(self) -> None:
        # By descriptor, so that C libraries and child processes are caught too.
        self._input, self._output = os.dup(0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr

    def commands(self) -> Iterator[list[str] | None]:
        """Each command's words in lower case, or None for a line that is too long."""
        with open(self._input, "rb") as stream:
            while line := stream.readline(LONGEST_LINE_BYTES + 1):
                if len(line) > LONGEST_LINE_BYTES and not line.endswith(b"\n"):
                    while line and not line.endswith(b"\n"):
                        line = stream.readline(LONGEST_LINE_BYTES)
                    yield None
                    continue
                text = " ".join(line.decode("utf-8-sig", "replace").lower().split())
                if words := f" {text}".partition(" #")[0].split():
                    yield words

    def say(self, *lines: str) -> None:
        """Ends the program quietly if nobody listens any more."""
        data = "".join(" ".join(line.split()) + "\n" for line in lines)
        unsent = data.encode(errors="replace")
        try:
            while unsent:
                unsent = unsent[os.write(self._output, unsent) :]
        except OSError:
            sys.exit(0)
