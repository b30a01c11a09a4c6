"""How often something happened, as a counts check reports it."""

from __future__ import annotations

from math import lgamma, log
from typing import NamedTuple

import numpy as np

from autograder.model.calls import Table

RISK = 5e-8  # the chance that one whole counts check fails correct code is at most this
FOR_COUNTS, FOR_CONVERGENCE = 8e-7, 1.5e-7  # the same, for all such checks of one homework


class Count(NamedTuple):
    """Something happened `hits` times in `tries`, where each try has the given `chance`."""

    what: str
    hits: int
    tries: int
    chance: float
    risk: float = RISK  # of its whole check

    def evidence(self) -> float:
        """The log likelihood ratio of "some other chance" (uniform prior) to the stated one.

        By Ville's inequality it exceeds log(1/a) with probability at most a, even where the
        earlier draws decide which of the later ones are counted.
        """
        misses = self.tries - self.hits
        mixed = lgamma(self.hits + 1) + lgamma(misses + 1) - lgamma(self.tries + 2)
        return mixed - self.hits * log(self.chance) - misses * log(1 - self.chance)

    def describe(self) -> str:
        if self.tries == 1:
            return f"{self.what}. Independent draws would not do that."
        return (
            f"{self.what}: {self.hits:,} times in {self.tries:,} ({self.hits / self.tries:.1%}).\n"
            f"It should be about {self.chance:.1%}."
        )


def count(what: str, happened: Table, chance: float) -> Count:
    """`happened` has a boolean for each try."""
    return Count(what, int(np.count_nonzero(happened)), len(happened), chance)


def repeats(what: str, draws: Table, likeliest: float) -> Count:
    """Whether a long stretch of `draws` comes twice. No draw has a chance above `likeliest`."""
    bound = RISK * 1e-6
    pairs = len(draws) ** 2
    length = int(log(bound / pairs) / log(likeliest)) + 1  # so pairs * likeliest**length < bound
    text = np.asarray(draws, dtype=np.uint8).tobytes()
    stretches = [text[start : start + length] for start in range(len(text) - length + 1)]
    return Count(what, int(len(set(stretches)) < len(stretches)), 1, bound)
