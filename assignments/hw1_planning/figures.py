"""The figures of homework 1."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw1_planning import checks
from autograder.authoring import Curve, Line, Proxy, figure
from shared import Table
from shared.envs import Tiger

ROUNDS = range(13)


def errors(improve: Proxy, solve: Proxy, rng: Generator, n_sweeps: int) -> list[float]:
    P, R = rng.dirichlet(np.full(10, 0.1), (10, 3)), rng.normal(size=(10, 3))
    best = solve(P, R, gamma=0.95)[1]
    values = [improve(P, R, gamma=0.95, n_rounds=n, n_sweeps=n_sweeps) for n in ROUNDS[1:]]
    return [np.abs(v - best).max() for v in [0, *values]]


@figure(
    "Between value iteration and policy iteration",
    *(
        Curve(label, errors, checks.generalized, checks.policy_iteration, n_sweeps=n)
        for label, n in [
            ("1 sweep a round: value iteration", 1),
            ("3 sweeps", 3),
            ("10 sweeps", 10),
        ]
    ),
    runs=20,
)
def sweeps(lines: list[Line], axes: Axes) -> None:
    """Generalised policy iteration (Sutton & Barto, section 4.6) on random worlds of 10 states,
    with γ = 0.95. Each sweep shrinks the error by about γ."""
    axes.set(xlabel="round", ylabel="largest gap to policy iteration's values", yscale="log")
    for line in lines:
        line.plot(axes, ROUNDS, marker="o")


HEARD = [0, 0, 1, 1, 1, 0, 0, 0, 0]


def beliefs(update: Proxy, rng: Generator, first: float) -> list[float]:
    P, O = Tiger().pomdp()
    held: list[Table] = [np.array([first, 1 - first])]
    for side in HEARD:
        held.append(update(held[-1], P, O, action=Tiger.LISTEN, observation=side))
    return [belief[0] for belief in held]


@figure(
    "Listening for the tiger",
    Curve("from an open mind", beliefs, checks.belief_update, first=0.5),
    Curve("from 95% sure that it is on the right", beliefs, checks.belief_update, first=0.05),
)
def tiger(lines: list[Line], axes: Axes) -> None:
    """Listening is right 85% of the time, so two growls that disagree cancel out."""
    times = range(len(HEARD) + 1)
    for line in lines:
        line.plot(axes, times, marker="o")
    axes.set_xticks(times, ["(start)", *(["left", "right"][side] for side in HEARD)])
    axes.set(xlabel="growl heard", ylabel="belief that the tiger is on the left")
