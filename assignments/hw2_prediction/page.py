"""The pictures and numbers on the page of homework 2."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes

from assignments.drawing import SITES, canvas, chain, episode, mars_rover, write
from assignments.hw2_prediction import checks
from assignments.hw2_prediction.examples import AB, DRIVE, FIRST_GUESSES, ROVER, WALK_VALUES
from autograder.authoring import Runs, picture
from shared.envs import RandomWalk

first = Runs(checks.averages_converge, checks.first_visit_mc)
every = Runs(checks.averages_converge, checks.every_visit_mc)
first_loop = Runs(checks.unbiased, checks.first_visit_mc)
every_loop = Runs(checks.biased, checks.every_visit_mc)
running = Runs(checks.steps_converge, checks.incremental_mc)
td = Runs(checks.steps_converge, checks.td0)
td_ab = Runs(checks.resampled_ab, checks.td0)
model = Runs(checks.model_converges, checks.certainty_equivalence)
drives = Runs(checks.other_policy, checks.certainty_equivalence)


@picture(6.8, height=1.4)
def rover(axes: Axes) -> None:
    mars_rover(axes)


@picture(4, height=0.8)
def rover_episode(axes: Axes) -> None:
    episode(axes, ROVER, SITES)


@picture(5.6, height=1.6)
def random_walk(axes: Axes) -> None:
    chain(axes, RandomWalk(), dict(enumerate("ABCDE")))
    for at, value in enumerate(WALK_VALUES):
        write(axes, at, 0.6, f"{value:.2f}", size=9)
    write(axes, -1, 0.6, "true value", size=9)


@picture(6, height=1.3)
def driving_home(axes: Axes) -> None:
    episode(axes, DRIVE, [f"{guess:g}" for guess in FIRST_GUESSES])
    for at, place in enumerate(["office", "car", "highway exit", "side road", "home street"]):
        write(axes, at, -0.42, place, size=9)


@picture(3.8, height=2)
def ab_data(axes: Axes) -> None:
    kinds = Counter(map(tuple, AB))
    heights = -0.7 * np.arange(len(kinds))
    for y, (steps, count) in zip(heights, kinds.items(), strict=True):
        episode(axes, list(steps), "AB", y)
        write(axes, -0.5, y, f"{count} episode{'s' * (count > 1)}", ha="right")
    canvas(axes, (-1.6, 2.4), (heights[-1] - 0.35, 0.35))
