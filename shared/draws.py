"""The two ways to make a choice.

Students may choose however they like. Reference solutions use only these two, so that the
grader can swap them for versions that follow every possible outcome.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from shared.episodes import Table


def draw(
    chances: Sequence[float], rng: np.random.Generator, among: Sequence[int] | None = None
) -> int:
    """Draw `i` (or `among[i]`) with probability `chances[i]`."""
    left = rng.random()
    for index, chance in enumerate(chances):
        if chance > 0:
            drawn = index
            left -= chance
            if left < 0:
                break
    return drawn if among is None else among[drawn]


def argmax(values: Table, rng: np.random.Generator | None = None) -> int:
    """The index of a largest value: a random one of them given `rng`, else the first."""
    row: list[float] = np.asarray(values).tolist()
    best = max(row)
    if rng is None or row.count(best) == 1:
        return row.index(best)
    ties = [index for index, value in enumerate(row) if value == best]
    return ties[int(rng.random() * len(ties))]
