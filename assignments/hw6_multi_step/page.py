"""The pictures and numbers on the page of homework 6."""

import numpy as np
from matplotlib.axes import Axes

from assignments.drawing import chain, episode, grid, mars_rover, write
from assignments.hw6_multi_step import checks
from assignments.hw6_multi_step.checks import THREE, VALUES
from assignments.hw6_multi_step.examples import WALK_VALUES, rms
from autograder.authoring import Runs, picture
from shared.envs import NineteenWalk, WindyGridworld

WALK = NineteenWalk()
LOWEST, HIGHEST = WALK_VALUES[[0, -1]]
ZERO_ERROR = rms(np.zeros(WALK.n_states))
# The visits to all states that a random walk is expected to make.
MEAN_STEPS = np.linalg.inv(np.eye(WALK.n_states) - WALK.model()[0].mean(axis=1))[WALK.start].sum()

windows = Runs(checks.walk_by_windows, checks.n_step_td)
one_step = Runs(checks.walk_by_windows, checks.n_step_td, n=1)
steering = Runs(checks.steering, checks.n_step_sarsa)
tree = Runs(checks.rover_off_policy, checks.tree_backup)
off_line = Runs(checks.walk_by_returns, checks.lambda_returns)
traces = Runs(checks.walk_by_traces, checks.td_lambda)
wind = Runs(checks.windy, checks.sarsa_lambda)
no_traces = Runs(checks.windy, checks.sarsa_lambda, lam=0.0)


@picture(7.4, height=1.3)
def walk(axes: Axes) -> None:
    shown = 0, 1, WALK.start, WALK.n_states - 2, WALK.n_states - 1
    chain(axes, WALK, {at: str(at) for at in shown})


@picture(6.8, height=1.4)
def rover(axes: Axes) -> None:
    mars_rover(axes)


@picture(4, 1.1, height=2.8)
def windy(axes: Axes, compass: Axes) -> None:
    grid(axes, compass, WindyGridworld())


@picture(3.6, height=1)
def short_episode(axes: Axes) -> None:
    episode(axes, THREE, "012")
    for time, step in enumerate(THREE):
        write(axes, time, -0.42, f"v = {VALUES[step.state]:g}", size=9)
