"""Python's containers and numpy's values as arguments."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.model.calls import Call, Rng, Table
from autograder.values.adapter import (
    SCALARS,
    Adapter,
    copy,
    literal,
    register,
    round_numbers,
    rounded,
    size,
    spans,
)
from autograder.values.codec import class_named, encode, name_of
from autograder.values.layout import sequence


@register
class List(Adapter):
    container: Any = list
    brackets = "[", "]"

    def accepts(self, value: Any) -> bool:
        return type(value) is self.container

    def encode(self, value: Any) -> Any:
        return list(value) if _is_flat(value) else list(map(encode, value))

    def decode(self, data: Any) -> Any:
        return self.container(data)

    def copy(self, value: Any, seed: int) -> Any:
        return self.container(value if _is_flat(value) else (copy(one, seed) for one in value))

    def size(self, value: Any) -> int:
        return len(value) if _is_flat(value) else sum(size(item) or 1 for item in value)

    def smaller(self, value: Any) -> Iterable[Any]:
        return [value[span] for span in spans(len(value))] if type(value) is list else ()

    def rounded(self, value: Any) -> Any:
        if type(value) is not list or _are_chances(value):
            return value
        floats = {float} == set(map(type, value))
        return round_numbers(value) if floats else list(map(rounded, value))

    def literal(self, value: Any) -> str:
        return sequence(self.brackets[0], list(map(literal, value)), self.brackets[1])


def _are_chances(numbers: list[Any]) -> bool:
    """Might they be probabilities? Rounding would then spoil their sum."""
    return all(type(one) is float and 0 <= one <= 1 for one in numbers)


def _is_flat(items: Iterable[Any]) -> bool:
    return SCALARS.issuperset(map(type, items))


@register
class Tuple(List):
    container, brackets = tuple, ("(", ")")

    def literal(self, value: Any) -> str:
        return f"({literal(value[0])},)" if len(value) == 1 else super().literal(value)


@register
class Set(List):
    container, brackets = set, ("set([", "])")


@register
class NamedTuple(Tuple):
    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and hasattr(value, "_fields")

    def encode(self, value: Any) -> Any:
        return [name_of(type(value)), *super().encode(value)]

    def decode(self, data: Any) -> Any:
        return class_named(data[0])(*data[1:])

    def copy(self, value: Any, seed: int) -> Any:
        return value._make(super().copy(value, seed))

    def literal(self, value: Any) -> str:
        if not repr(value).startswith(f"{type(value).__name__}("):
            return repr(value)  # the class has its own way
        return sequence(f"{type(value).__name__}(", list(map(literal, value)), ")")


@register
class Dict(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value) is dict

    def encode(self, value: dict[Any, Any]) -> Any:
        return [[encode(key), encode(item)] for key, item in value.items()]

    def decode(self, data: Any) -> Any:
        return dict(data)

    def copy(self, value: dict[Any, Any], seed: int) -> Any:
        return {key: copy(item, seed) for key, item in value.items()}

    def size(self, value: dict[Any, Any]) -> int:
        return sum(1 + size(item) for item in value.values())

    def literal(self, value: dict[Any, Any]) -> str:
        return sequence("{", [f"{literal(k)}: {literal(v)}" for k, v in value.items()], "}")


@register
class NumpyScalar(Adapter):
    def accepts(self, value: Any) -> bool:
        return isinstance(value, np.generic)

    def encode(self, value: np.generic) -> Any:
        return [value.dtype.str, value.item()]

    def decode(self, data: Any) -> Any:
        return np.dtype(data[0]).type(data[1])


@register
class Array(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value) is np.ndarray and value.dtype.kind in "biufU"

    def encode(self, value: Table) -> Any:
        return [value.dtype.str, value.shape, value.ravel().tolist()]

    def decode(self, data: Any) -> Any:
        dtype, shape, numbers = data
        return np.array(numbers, dtype).reshape(shape)

    def copy(self, value: Table, seed: int) -> Any:
        return value.copy()

    def size(self, value: Table) -> int:
        return value.size

    def rounded(self, value: Table) -> Any:
        return np.array(rounded(value.ravel().tolist()), value.dtype).reshape(value.shape)

    def literal(self, value: Table) -> str:
        usual = value.dtype == np.array(value.tolist()).dtype
        ending = ")" if usual else f", {value.dtype.name!r})"
        numbers = re.sub(r"\b(inf|nan)\b", r"np.\1", literal(value.tolist()))
        return sequence("np.array(", [numbers], ending)


@register
class Generator(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value) is Rng

    def encode(self, value: Rng) -> Any:
        return value.seed

    def decode(self, data: Any) -> Any:
        return Rng(data)

    def copy(self, value: Rng, seed: int) -> Any:
        np.random.seed((value.seed + 3) % 2**32)
        random.seed(value.seed + 4)
        return np.random.default_rng(value.seed)

    def literal(self, value: Rng) -> str:
        return f"np.random.default_rng({value.seed})"


@register
class WholeCall(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value) is Call

    def encode(self, value: Call) -> Any:
        args = list(map(encode, value.args))
        return [args, encode(value.kwargs), value.repeat, encode(value.methods)]

    def decode(self, data: Any) -> Any:
        return Call(tuple(data[0]), *data[1:])

    def size(self, value: Call) -> int:
        return sum(map(size, value.arguments)) + len(value.methods)
