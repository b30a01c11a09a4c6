"""A function as an argument. It is sent by name, with its source if it is a homework's own."""

from __future__ import annotations

import inspect
import sys
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.model.errors import Problem
from autograder.source.dependencies import statements_behind
from autograder.values.adapter import Adapter, copy, literal, register
from autograder.values.codec import class_named, encode
from autograder.values.layout import sequence


@register
class Function(Adapter):
    def accepts(self, value: Any) -> bool:
        is_numpys = type(value).__module__.startswith("numpy") and callable(value)
        return inspect.isfunction(value) or inspect.isbuiltin(value) or is_numpys

    def encode(self, value: Any) -> Any:
        return list(_described(value))

    def decode(self, data: Any) -> Any:
        name, sources = data
        with suppress(ImportError, AttributeError):
            return class_named(name)
        # A worker cannot read the homework's files. What a statement imports comes before it.
        for module, statements in sources:
            names = vars(sys.modules.setdefault(module, ModuleType(module)))
            names["__package__"] = module.rpartition(".")[0]
            for statement in statements:
                with suppress(ImportError):  # of a name that the function does not use
                    exec(statement, names)
        return class_named(name)

    def literal(self, value: Any) -> str:
        return str(value.__name__)

    def imports(self, value: Any) -> str:
        module = _described(value)[0].split(":")[0]
        return "" if module == "builtins" else f"from {module} import {value.__name__}"


@cache
def _described(function: Any) -> tuple[str, list[list[Any]]]:
    module, name = getattr(function, "__module__", None) or "numpy", function.__name__
    if module.startswith("solutions.") or getattr(sys.modules[module], name, None) is not function:
        raise Problem(
            f"The function {getattr(function, '__qualname__', name)} cannot be sent to a student's "
            "code. Define it with `def` at the top level of a file in assignments/ or shared/, and "
            "give it further arguments with functools.partial."
        )
    found = {}
    if module.startswith("assignments.") and (file := getattr(sys.modules[module], "__file__", "")):
        root = Path(file).parents[module.count(".")]
        found = statements_behind(root, [(module, name)], within="assignments.")
    sources = [[one, [statement.text for statement in found[one]]] for one in found]
    return f"{module}:{name}", sorted(sources, key=lambda source: source[0] == module)


@register
class Partial(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value) is partial

    def encode(self, value: Any) -> Any:
        return [encode(value.func), encode(value.args), encode(value.keywords)]

    def decode(self, data: Any) -> Any:
        return partial(data[0], *data[1], **data[2])

    def copy(self, value: Any, seed: int) -> Any:
        return partial(value.func, *copy(value.args, seed), **copy(value.keywords, seed))

    def literal(self, value: Any) -> str:
        keywords = [f"{key}={literal(one)}" for key, one in value.keywords.items()]
        return sequence("partial(", [*map(literal, (value.func, *value.args)), *keywords], ")")

    def imports(self, value: Any) -> str:
        return f"from functools import partial\n{Function().imports(value.func)}".strip()
