"""The figures of homework 4."""

from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw4_off_policy import checks
from assignments.hw4_off_policy.examples import BLACKJACK_VALUE, SOFT_13, blackjack
from autograder.authoring import Curve, Line, Proxy, figure

HANDS = [1, 3, 10, 30, 100, 300, 1000]


def squared_errors(estimate: Proxy, rng: Generator) -> list[float]:
    data, target, behavior = blackjack(rng, HANDS[-1])
    values = [estimate(data[:count], target, behavior, gamma=1.0)[SOFT_13] for count in HANDS]
    return [(value - BLACKJACK_VALUE) ** 2 for value in values]


@figure(
    "Importance sampling in Blackjack",
    Curve("ordinary", squared_errors, checks.ordinary),
    Curve("weighted", squared_errors, checks.weighted),
    runs=400,
)
def importance_sampling(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 5.3: the value of a soft 13 against a 2 when sticking only on 20 or
    21, from random play. Weighted sampling has far less error at first."""
    axes.set(xlabel="episodes", ylabel="mean squared error", xscale="log", yscale="log")
    for line in lines:
        line.plot(axes, HANDS, marker="o")
    axes.set_xticks(HANDS, map(str, HANDS))
    axes.minorticks_off()
