"""What goes wrong with an engine."""


class EngineError(Exception):
    """The engine could not start, refused a command, ended, or answered wrongly."""


class EngineTimeoutError(EngineError, TimeoutError):
    """The engine did not answer in time, and was ended."""
