"""The pictures and numbers on the page of homework 8."""

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import CartPoleEnv
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.random import Generator

from assignments.drawing import BLUE, GREY, ORANGE, arrow, canvas, chain, write
from assignments.hw8_policy_gradient import checks
from autograder.authoring import Runs, picture
from shared.envs import ShortCorridor

POLE = CartPoleEnv()
TIME_LIMIT = gymnasium.spec("CartPole-v1").max_episode_steps
DEGREES = np.degrees(POLE.theta_threshold_radians)


def worth(right: float) -> float:
    """The corridor's start, for a policy that goes right with this chance."""
    (P, R), policy = ShortCorridor().model(), np.array([1 - right, right])
    return float(np.linalg.solve(np.eye(len(R)) - policy @ P, R @ policy)[ShortCorridor.start])


BEST = max(np.arange(1, 1000) / 1000, key=worth)


def random_pushes(rng: Generator) -> int:
    env, steps = CartPoleEnv(), 1
    env.reset(seed=int(rng.integers(2**32)))
    while not env.step(int(rng.integers(2)))[2]:  # type: ignore[no-untyped-call]
        steps += 1
    return steps


pushes = Runs(random_pushes, runs=2000)
plain = Runs(checks.mixed_policy, checks.reinforce)
baseline = Runs(checks.larger_steps, checks.with_baseline)
pole = Runs(checks.pole_by_returns, checks.with_baseline)
critic = Runs(checks.pole_by_td_errors, checks.actor_critic)


@picture(3.7, 3.1, height=2.1)
def corridor(cells: Axes, curve: Axes) -> None:
    chain(cells, ShortCorridor(), dict(enumerate("012")))
    chances = np.linspace(0.04, 0.97, 100)
    curve.plot(chances, list(map(worth, chances)), color=BLUE)
    curve.plot(BEST, worth(BEST), "o", color=BLUE)
    write(curve, BEST, worth(BEST) - 12, "best", color=BLUE)
    curve.set(xlabel="chance of action 1", ylabel="value of the start", xlim=(0, 1), ylim=(-90, 0))


@picture(5.6, height=2.1)
def cart_pole(axes: Axes) -> None:
    edge, length, limit = POLE.x_threshold, 2 * POLE.length, POLE.theta_threshold_radians
    axes.plot([-edge, edge], [0, 0], color=GREY, marker="|", markersize=12)
    for x in (-edge, edge):
        write(axes, x, -0.25, f"{x:g}".replace("-", "−"), size=9)
    axes.add_patch(Rectangle((-0.25, 0), 0.5, 0.25, color=GREY))
    for angle, width, style in ((-limit, 1, "--"), (limit, 1, "--"), (limit / 3, 4, "-")):
        tip = length * np.sin(angle), 0.25 + length * np.cos(angle)
        axes.plot([0, tip[0]], [0.25, tip[1]], style, color=GREY, lw=width)
    write(axes, 0.3, 0.2 + length, f"falls at {DEGREES:.0f}°", ha="left", size=9)
    for action, (side, colour) in enumerate(((-1, ORANGE), (1, BLUE))):
        arrow(axes, (0.1 * side, 0.14), (1.3 * side, 0.14), colour=colour)
        write(axes, 0.75 * side, 0.32, f"action {action}", color=colour, size=9)
    canvas(axes, (-edge - 0.2, edge + 0.2), (-0.4, length + 0.4))
