"""Random numbers for draws that leave no trace in the actions, such as a planner's choices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Sampler:
    """Each `key` has a stream of its own, so the order in which keys are drawn does not matter.

    With arrays, entry i uses the stream of key i.

    >>> one, other = Sampler(0), Sampler(0)
    >>> second, first = one.beta(3, 1, key=1), one.beta(1, 2, key=0)
    >>> other.beta([1, 3], [2, 1]).tolist() == [first, second]
    True
    """

    def __init__(self, seed: int) -> None:
        self.seed = int(seed)
        self._streams: dict[int | None, np.random.Generator] = {}

    def __repr__(self) -> str:
        return f"Sampler({self.seed})"

    def _stream(self, key: int | None) -> np.random.Generator:
        if key not in self._streams:
            self._streams[key] = np.random.default_rng([self.seed, 0 if key is None else key + 1])
        return self._streams[key]

    def choice(self, items: Iterable[T]) -> T:
        """One of the items, each as likely. Their order does not matter."""
        ordered = sorted(items)  # type: ignore[type-var]
        return ordered[int(self._stream(None).random() * len(ordered))]

    def beta(self, a: Any, b: Any, *, key: int = 0) -> Any:
        return self._draw("beta", a, b, key)

    def normal(self, mean: Any = 0.0, sd: Any = 1.0, *, key: int = 0) -> Any:
        return self._draw("normal", mean, sd, key)

    def _draw(self, kind: str, first: Any, second: Any, key: int) -> Any:
        if not (np.ndim(first) or np.ndim(second)):
            return getattr(self._stream(int(key)), kind)(first, second)
        pairs = enumerate(np.broadcast(first, second))
        return np.array([getattr(self._stream(i), kind)(*pair) for i, pair in pairs])
