"""The options that an engine has been given, for the day that it must start again."""

import os
from dataclasses import dataclass, field
from typing import TypeAlias

OptionValue: TypeAlias = str | float | bool | os.PathLike[str]


def setoption(name: str, value: OptionValue) -> str:
    if isinstance(value, bool):
        value = str(value).lower()
    elif isinstance(value, os.PathLike):
        value = os.path.abspath(value)
    line = f"setoption name {name} value {value}"
    if "\n" in line or "\r" in line:
        raise ValueError(f"an option must fit on one line: {name!r} = {value!r}")
    return line + "\n"


@dataclass(frozen=True)
class Options:
    """Each option's last line. Tilefish keeps an `EvalFile` for each evaluator."""

    lines: dict[tuple[str, str], str] = field(default_factory=dict)
    """By the option's name, and the evaluator that it belongs to, if any."""
    evaluator: str = "default"

    def after(self, name: str, value: OptionValue, is_tilefish: bool) -> "Options":
        line, name = setoption(name, value), name.strip().lower()
        key = name, self.evaluator if is_tilefish and name == "evalfile" else ""
        lines = {known: text for known, text in self.lines.items() if known != key}
        chooses = is_tilefish and name == "evaluator"
        evaluator = str(value).strip().lower() if chooses else self.evaluator
        return Options(lines | {key: line}, evaluator)

    def in_force(self) -> dict[tuple[str, str], str]:
        """The lines to send, in their order. Weights come after their evaluator."""
        keys = sorted(self.lines, key=lambda key: bool(key[1]))
        return {key: self.lines[key] for key in keys if key[1] in ("", self.evaluator)}
