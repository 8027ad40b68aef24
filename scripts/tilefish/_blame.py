"""Tells of an error in a submission with the submission's own frames only."""

import contextlib
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parent
# What Python 3 says to the usual marks of Python 2.
_PYTHON_2 = re.compile(
    r"Missing parentheses in call to '(print|exec)'"
    r"|multiple exception types must be parenthesized"
    r"|(Function|Lambda expression) parameters cannot be parenthesized"
    r"|leading zeros in decimal integer"
    r"|inconsistent use of tabs and spaces"
    r"|name '(xrange|raw_input|unicode|basestring|long|reduce|cmp)' is not defined"
    r"|has no attribute '(maxint|has_key|iteritems|iterkeys|itervalues)'"
    r"|No module named '(Queue|cPickle|Tkinter|sets|StringIO|__builtin__)'"
)


def _is_theirs(frame: traceback.FrameSummary) -> bool:
    name = frame.filename
    is_ours = name.startswith("<frozen ") or Path(name).parent == _PACKAGE
    return not is_ours and not name.endswith(("contextlib.py", "importlib/__init__.py"))


@contextlib.contextmanager
def their_tracebacks() -> Iterator[None]:
    """Ends the program on an exception. The last line on stderr names the cause."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = filter(_is_theirs, report.stack)
        text = "".join(report.format()).rstrip()
        if _PYTHON_2.search(str(error)):
            text += " (this looks like Python 2, and must be converted to Python 3)"
        sys.exit(text)
