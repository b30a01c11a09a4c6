"""What the grader needs to know about a kind of argument, and the list of known kinds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from autograder.model.calls import Events
from autograder.model.errors import Problem


class Adapter:
    """A kind of value. The defaults suit one that is small and cannot be changed."""

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def encode(self, value: Any) -> Any:
        """What JSON can hold. Values inside go through `codec.encode`."""
        raise NotImplementedError

    def decode(self, data: Any) -> Any:
        """The inverse of `encode`. Values inside have been decoded already."""
        raise NotImplementedError

    def copy(self, value: Any, seed: int) -> Any:
        """What the code under test is given. It shares nothing changeable with `value`."""
        return value

    def size(self, value: Any) -> int:
        """Roughly how many numbers there are to read."""
        return 0

    def smaller(self, value: Any) -> Iterable[Any]:
        """Valid values with less in them, the smallest first."""
        return ()

    def rounded(self, value: Any) -> Any:
        """A valid value like it, with numbers that are easy to work with on paper."""
        if type(value) is not float:
            return value
        # A fraction, such as a discount, stays one.
        return min(one_digit(value), 0.9) if 0 < value < 1 else round_numbers([value])[0]

    def keywords(self, value: Any) -> dict[str, Any]:
        """Other arguments that must agree with this one, such as a count of its items."""
        return {}

    def literal(self, value: Any) -> str:
        """Python that makes the value."""
        return repr(value)

    def imports(self, value: Any) -> str:
        """The line that its literal needs, if the stub may lack it."""
        return ""

    def as_result(self, value: Any) -> Any:
        """An array or a plain value to compare in its place, when code returns one of these."""
        return value

    def steps(self, value: Any, seed: int, events: Events) -> list[Shown]:
        """The steps that the value holds, or that `events` played in it."""
        return []


Shown = tuple[str, tuple[int, ...]]  # a step in words, and the entry of a table that it updates


class WorldAdapter(Adapter):
    """An environment. Its `copy` records what is played, and has that in `events()`."""

    def unplayed(self, value: Any, seed: int) -> Any:
        """The world without a recorder, seeded as its `copy` is."""
        raise NotImplementedError

    def has_luck(self, value: Any) -> bool:
        """Might what happens in it depend on the seed?"""
        raise NotImplementedError

    def used_luck(self, world: Any, seed: int) -> bool:
        """Has this `unplayed` world drawn a random number since?"""
        raise NotImplementedError

    def play_again(self, value: Any, seed: int, events: Events) -> int | None:
        """Play `events` into the check's own recorder, if it has one, and count the episodes."""
        raise NotImplementedError


A = TypeVar("A", bound=Adapter)
ADAPTERS: dict[str, Adapter] = {}
_NEWEST_FIRST: list[Adapter] = []


def register(kind: type[A]) -> type[A]:
    """A class decorator. A later kind is asked first, so it can refine an earlier one."""
    ADAPTERS[kind.__name__] = kind()
    _NEWEST_FIRST[:] = reversed(ADAPTERS.values())
    return kind


SCALARS = frozenset([int, float, bool, str, type(None)])
_SCALAR = Adapter()


def adapter_for(value: Any) -> Adapter:
    if type(value) in SCALARS:
        return _SCALAR
    for adapter in _NEWEST_FIRST:
        if adapter.accepts(value):
            return adapter
    raise Problem(
        f"A check passes a {type(value).__name__}, which cannot be sent to a student's code. "
        "docs/shapes.md lists the kinds of argument, and says how to add one."
    )


def as_result(value: Any) -> Any:
    """Only an author's own kinds are asked, since no other changes a result."""
    for adapter in _NEWEST_FIRST:
        if type(adapter).as_result is not Adapter.as_result and adapter.accepts(value):
            return adapter.as_result(value)
    return value


def world_adapter(value: Any) -> WorldAdapter:
    adapter = adapter_for(value)
    assert isinstance(adapter, WorldAdapter)
    return adapter


def copy(value: Any, seed: int = 0) -> Any:
    return adapter_for(value).copy(value, seed)


def size(value: Any) -> int:
    return adapter_for(value).size(value)


def literal(value: Any) -> str:
    return adapter_for(value).literal(value)


def rounded(value: Any) -> Any:
    return adapter_for(value).rounded(value)


def one_digit(number: float) -> float:
    return float(f"{number:.1g}")


def round_numbers(numbers: list[float]) -> list[float]:
    """Whole numbers, unless all are too small or too large for that to help."""
    whole = 0.5 <= max(map(abs, numbers), default=1) < 100
    return [(round(one, 0) if whole else one_digit(one)) + 0.0 for one in numbers]


def spans(length: int) -> Iterator[slice]:
    """Parts of a sequence to keep: big cuts first, and the end cut before the beginning."""
    cut = length // 2
    while cut:
        yield slice(0, length - cut)
        yield slice(cut, length)
        cut //= 2
