"""Write a call as Python that a student can paste under their own code and run."""

from typing import Any

import numpy as np

from autograder.model.calls import Call, Rng, is_env
from shared import Step

WIDTH = 72


def pasteable(name: str, call: Call) -> str:
    arguments = [_literal(arg) for arg in call.args]
    keywords = [f"{key}={_literal(arg)}" for key, arg in call.kwargs.items()]
    line = f"{name}({', '.join(arguments + keywords)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    lines = arguments + ([_sequence("", keywords, "", room=WIDTH - 8)] if keywords else [])
    return f"{name}(\n" + "".join(f"    {_indent(text, 4)},\n" for text in lines) + ")"


def _indent(text: str, by: int) -> str:
    return text.replace("\n", "\n" + " " * by)


def _sequence(opening: str, items: list[str], closing: str, room: int = WIDTH - 16) -> str:
    """As many items to a line as fit."""
    lines = [""]
    for item in items:
        if lines[-1] and (len(lines[-1]) + len(item) > room or "\n" in lines[-1] + item):
            lines.append("")
        lines[-1] += f"{item}, "
    body = "\n".join(line.rstrip() for line in lines).removesuffix(",")
    return opening + _indent(body, len(opening)) + closing


def _literal(value: Any) -> str:
    if isinstance(value, Rng):
        return f"np.random.default_rng({value.seed})"
    if isinstance(value, Step):
        return f"Step{tuple(value)}"
    if isinstance(value, np.ndarray):
        return _sequence("np.array(", [_literal(value.tolist())], ")")
    if type(value) is tuple and len(value) > 1:
        return _sequence("(", [_literal(item) for item in value], ")")
    if type(value) in (list, tuple):
        return _sequence("[", [_literal(item) for item in value], "]")
    if is_env(value):
        args, kwargs = value.unwrapped.arguments
        items = [*map(_literal, args), *(f"{key}={_literal(arg)}" for key, arg in kwargs.items())]
        return _sequence(f"{type(value.unwrapped).__name__}(", items, ")")
    return repr(value)
