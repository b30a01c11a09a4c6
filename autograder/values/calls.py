"""Whole calls, through the adapters of their arguments: smaller ones, and as text to paste."""

from __future__ import annotations

from collections.abc import Iterator, Sized

from autograder.model.calls import Call, Events
from autograder.values.adapter import Shown, adapter_for, literal, spans
from autograder.values.layout import WIDTH, indent, sequence
from autograder.values.plain import List

SHORT = 300  # the size of a call that takes no time to make or to run
# Counts that describe other arguments. Any other `n_...` says how often to repeat something.
DESCRIBING: set[str] = set()


def smaller_calls(call: Call) -> Iterator[Call]:
    """With less in the first argument, or with fewer repetitions or methods."""
    methods = call.methods
    yield from (call._replace(methods=methods[span]) for span in spans(len(methods)))
    if len(methods) < 20:
        for index in range(1, len(methods) - 1):
            yield call._replace(methods=methods[:index] + methods[index + 1 :])
    if call.arguments and not methods:
        first = call.arguments[0]
        adapter = adapter_for(first)
        # Lists of one length probably belong together, item by item.
        paired = type(adapter) is List and any(
            isinstance(other, Sized) and len(other) == len(first) for other in call.arguments[1:]
        )
        if not paired:
            yield from (replacing(call, first, less) for less in adapter.smaller(first))
    for key, value in call.kwargs.items():
        if key.startswith("n_") and key not in DESCRIBING and type(value) is int and value > 1:
            for count in sorted({1, value // 2, value - 1}):
                yield call._replace(kwargs=call.kwargs | {key: count})


def replacing(call: Call, old: object, new: object) -> Call:
    """The call with another value for one argument, and with the others made to agree."""
    changed = call.map(lambda value: new if value is old else value)
    agreeing = adapter_for(new).keywords(new)
    return changed._replace(kwargs={k: agreeing.get(k, v) for k, v in changed.kwargs.items()})


def steps_of(call: Call, events: Events) -> list[Shown]:
    """Every step behind a result, in time order: logged, or played by the code under test."""
    return [
        step
        for value in call.arguments
        for step in adapter_for(value).steps(value, call.seed, events)
    ]


def pasteable(name: str, call: Call) -> str:
    """Python that a student can paste under their own code and run."""
    imports = dict.fromkeys(adapter_for(value).imports(value) for value in call.arguments)
    lines = [one for one in imports if one]
    if not call.methods:
        return "\n".join([*lines, written(name, call)])
    steps = [written(f"it.{method}", one) for method, one in call.methods]
    return "\n".join([*lines, written(f"it = {name}", call), *steps])


def written(name: str, call: Call) -> str:
    arguments = [literal(arg) for arg in call.args]
    keywords = [f"{key}={literal(arg)}" for key, arg in call.kwargs.items()]
    line = f"{name}({', '.join(arguments + keywords)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    lines = arguments + ([sequence("", keywords, "", room=WIDTH - 8)] if keywords else [])
    return f"{name}(\n" + "".join(f"    {indent(text, 4)},\n" for text in lines) + ")"
