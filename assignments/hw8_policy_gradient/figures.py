"""The figures of homework 8."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw8_policy_gradient import checks
from assignments.hw8_policy_gradient.scripts import BASELINE, CRITIC, REINFORCE, Learner
from autograder.authoring import Curve, Line, Proxy, figure
from shared import Table
from shared.envs import Recorder
from shared.envs.corridor import ShortCorridor, corridor_features

BEST = -(6 + 4 * 2**0.5)  # the corridor's value when going right with chance 2 - sqrt(2)
EDGES = np.array([0, 5, 15, 30, 50, 75, *range(100, 1001, 50)])  # narrow where learning is fast


def in_the_corridor(learn: Proxy, rng: Generator, learner: Learner, alpha: float) -> Table:
    """From a policy that goes right 5% of the time."""
    env, theta = Recorder(ShortCorridor(max_steps=500)), np.log([[0.95], [0.05]])
    sizes = {"gamma": 1.0, "alpha": alpha, "alpha_w": 2**-6}
    made = learner.call(
        env, corridor_features, theta, np.zeros(1), n_episodes=1000, **sizes, rng=rng
    )
    learn(*made.args, **made.kwargs)
    return np.asarray(np.add.reduceat(env.returns, EDGES[:-1]) / np.diff(EDGES))


def draw_returns(lines: list[Line], axes: Axes) -> None:
    axes.axhline(BEST, color="0.4", linestyle="--", linewidth=1)
    for line in lines:
        line.plot(axes, (EDGES[:-1] + 1 + EDGES[1:]) / 2)
    axes.set(xlabel="episode", ylabel="return, averaged over nearby episodes")
    axes.set(xlim=(0, 1000), ylim=(-90, -5))


@figure(
    "REINFORCE in the short corridor",
    *(
        Curve(f"α = $2^{{{n}}}$", in_the_corridor, checks.reinforce, learner=REINFORCE, alpha=2**n)
        for n in (-12, -13, -14)
    ),
    runs=6,
)
def short_corridor(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 13.1, with far fewer than its 100 runs, and at most 500 steps an
    episode. The policy starts by going right 5% of the time. The best one earns -11.66 (dashed).
    In these few runs the largest step size does best, where the book prefers the middle one."""
    draw_returns(lines, axes)


@figure(
    "A baseline speeds REINFORCE up",
    Curve("REINFORCE", in_the_corridor, checks.reinforce, learner=REINFORCE, alpha=2**-13),
    Curve("with a baseline", in_the_corridor, checks.with_baseline, learner=BASELINE, alpha=2**-9),
    runs=6,
)
def corridor_baseline(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 13.2, with far fewer than its 100 runs. REINFORCE has α = 1/8192. With
    a baseline, learned at 1/64, the updates are quiet enough for α = 1/512."""
    draw_returns(lines, axes)


def balancing(learn: Proxy, rng: Generator, learner: Learner, alpha: float) -> Table:
    lengths = checks.on_the_cart(learn, learner, rng, 50, 200, alpha)
    return np.asarray(np.reshape(lengths, (-1, 5)).mean(axis=1))


@figure(
    "Balancing a pole",
    Curve("REINFORCE", balancing, checks.reinforce, learner=REINFORCE, alpha=0.03),
    Curve("with a baseline", balancing, checks.with_baseline, learner=BASELINE, alpha=0.1),
    Curve("actor-critic", balancing, checks.actor_critic, learner=CRITIC, alpha=0.2),
    runs=12,
)
def cart_pole(lines: list[Line], axes: Axes) -> None:
    """Gymnasium's CartPole-v1, cut off at 200 steps, with γ = 0.9. The policy's step sizes are
    0.03, 0.1 and 0.2. Values start at 10, and move with a step size of 0.1. Random pushes last
    about 22 steps (dashed)."""
    axes.axhline(22, color="0.4", linestyle="--", linewidth=1)
    for line in lines:
        line.plot(axes, range(3, 50, 5))
    axes.set(xlabel="episode", ylabel="steps, averaged over 5 episodes", ylim=(0, 200))
