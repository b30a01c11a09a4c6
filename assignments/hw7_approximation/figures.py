"""The figures of homework 7."""

from functools import partial

import gymnasium
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter
from numpy.random import Generator

from assignments.hw7_approximation import checks
from assignments.hw7_approximation.inputs import CAR_HIGH, CAR_LOW, asked, rows, walks
from autograder.authoring import Curve, Line, Proxy, call, figure
from shared import Step, Table, rollout
from shared.envs import Recorder
from shared.envs.approximate import Baird, aggregated

# The long walk's true values in these states. Between them they are all but straight.
TRUE_VALUES = {0: -0.922, 50: -0.849, 100: -0.752, 899: 0.752, 949: 0.849, 999: 0.922}


def by_steps(learn: Proxy, rng: Generator) -> Table:
    data, w = walks(rng, 300), np.zeros(10)
    for start, alpha in ((0, 0.1), (100, 0.03), (200, 0.01)):
        w = learn(data[start : start + 100], w, aggregated, gamma=1.0, alpha=alpha)
    return w


def at_once(learn: Proxy, rng: Generator) -> Table:
    return np.asarray(learn(walks(rng, 300), aggregated, size=10, gamma=1.0, ridge=0.01))


@figure(
    "The 1,000-state walk",
    Curve("Semi-gradient TD", by_steps, checks.td),
    Curve("LSTD", at_once, checks.lstd),
    runs=4,
)
def long_walk(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 9.2 (left), with ten groups of states, but after only 300 episodes.
    TD's α falls from 0.1 to 0.01. Both methods near the TD fixed point, which is flatter than the
    true values (dashed)."""
    axes.plot(list(TRUE_VALUES), list(TRUE_VALUES.values()), color="0.4", linestyle="--", lw=1)
    both_ends = np.arange(20) // 2
    for line in lines:
        line.plot(axes, 100 * (both_ends + np.arange(20) % 2), both_ends)
    axes.set(xlabel="state", ylabel="value", xlim=(0, 1000), ylim=(-1, 1))


TILINGS = TILES = 8
STRIPS = TILINGS * TILES  # no tile's edge falls inside one of this many strips of a dimension
EPISODES, TOGETHER = 200, 10


def looked_up(by_position: Table, by_velocity: Table, state: Table) -> Table:
    position, velocity = (STRIPS * (state - CAR_LOW) / (CAR_HIGH - CAR_LOW)).tolist()
    x = np.zeros(TILINGS * (TILES + 1) ** 2)
    x[by_position[int(position)] + by_velocity[int(velocity)]] = 1
    return x


def tabulated(coder: Proxy) -> tuple[Table, Table]:
    """A coder cannot be passed on to another exercise, so its answers along each axis are.

    A feature's number is one part that the position sets plus one that the velocity sets.
    """
    middles = (np.arange(STRIPS + 1) + 0.5) / STRIPS
    points = [CAR_LOW + one * axis for axis in np.diag(CAR_HIGH - CAR_LOW) for one in middles]
    made = asked("active", call(CAR_LOW, CAR_HIGH, tilings=TILINGS, tiles=TILES), points)
    by_position, by_velocity = np.array(coder.make(made), dtype=int).reshape(2, -1, TILINGS)
    return by_position, by_velocity - by_velocity[0]


def driving(coder: Proxy, learn: Proxy, rng: Generator, alpha: float) -> Table:
    features = partial(looked_up, *tabulated(coder))
    # A hair below 0, at random, so that no rule for breaking ties can matter.
    w, lengths = rng.uniform(-1e-6, 0, (3, TILINGS * (TILES + 1) ** 2)), []
    settings = {"gamma": 1.0, "alpha": alpha / TILINGS, "epsilon": 0.0}
    for _ in range(EPISODES // TOGETHER):
        env = Recorder(gymnasium.make("MountainCar-v0", max_episode_steps=5000))
        w = learn(env, w, features, n_episodes=TOGETHER, **settings, rng=rng)
        lengths.append(np.mean(env.lengths))
    return np.array(lengths)


@figure(
    "Mountain car",
    *(
        Curve(f"α = {alpha}/8", driving, checks.tile_coder, checks.sarsa, alpha=alpha)
        for alpha in (0.1, 0.2, 0.5)
    ),
    runs=3,
)
def mountain_car(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 10.2, from your tile coder and your Sarsa, with 8 tilings and ε = 0.
    The book has 100 runs of 500 episodes, and this has only 3 runs of 200."""
    axes.set_yscale("log")
    for line in lines:
        line.plot(axes, np.arange(0, EPISODES, TOGETHER) + (TOGETHER + 1) / 2)
    axes.set(xlabel="episode", ylabel="steps per episode, over 10 episodes", xlim=(0, EPISODES))
    axes.set_yticks([100, 200, 400, 1000], ["100", "200", "400", "1000"])
    axes.yaxis.set_minor_formatter(NullFormatter())


def weights_over_time(learn: Proxy, stretches: list[list[Step]], alpha: float) -> Table:
    history = [np.array([1.0, 1, 1, 1, 1, 1, 10, 1])]
    for steps in stretches:
        cut_short = [[step] for step in steps]
        history.append(learn(cut_short, history[-1], rows(Baird.FEATURES), gamma=0.99, alpha=alpha))
    return np.transpose(history)


def off_policy(learn: Proxy, rng: Generator) -> Table:
    """A dashed step has the importance ratio 0, and a solid one 7: so skip, or take 7 times α."""
    env = Baird(max_steps=1000)
    steps = rollout(env, env.behavior(), rng)
    solid = [
        [step for step in steps[start : start + 50] if step.action == Baird.SOLID]
        for start in range(0, 1000, 50)
    ]
    return weights_over_time(learn, solid, 7 * 0.01)


def in_sweeps(learn: Proxy, rng: Generator) -> Table:
    sweep = [Step(state, Baird.SOLID, 0.0, Baird.LOWER, False) for state in range(7)]
    return weights_over_time(learn, [sweep * 50] * 20, 0.01 / 7)


@figure(
    "Baird's counterexample",
    Curve("Off-policy TD", off_policy, checks.td),
    Curve("Sweeps of all seven states", in_sweeps, checks.td),
    runs=5,
    widths=(5, 5),
)
def baird(lines: list[Line], *panels: Axes) -> None:
    """Sutton & Barto, Figure 11.2, with α = 0.01 and γ = 0.99. The weights diverge, even with no
    randomness left (right). The book's sweeps update all states at once, and these one by one."""
    for line, axes, unit in zip(lines, panels, ("steps", "sweeps"), strict=True):
        for weight in range(8):
            line.plot(axes, range(0, 1001, 50), weight)
        for weight, name in ((2, "$w_1$ to $w_6$"), (6, "$w_7$"), (7, "$w_8$")):
            axes.text(1030, line.centre[weight, -1], name, va="center")
        axes.set(xlabel=unit, ylabel="weight", xlim=(0, 1200), xticks=range(0, 1001, 250))
