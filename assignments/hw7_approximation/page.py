"""The pictures and numbers on the page of homework 7."""

from functools import partial

import gymnasium
import numpy as np
from gymnasium.envs.classic_control import MountainCarEnv
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.random import Generator

from assignments.drawing import BLUE, GREY, ORANGE, PALE, arrow, canvas, state, write
from assignments.hw7_approximation import checks
from assignments.hw7_approximation.checks import four_tilings
from assignments.hw7_approximation.figures import TILES, TILINGS, looked_up, tabulated
from autograder.authoring import Proxy, Runs, picture
from shared.envs import Baird, LongWalk, Recorder
from shared.envs.approximate import aggregated

CAR, GROUPS = MountainCarEnv(), len(aggregated(0))


def first_and_last(coder: Proxy, learn: Proxy, rng: Generator) -> list[float]:
    """As in the page's code: the steps of the first episode, and the mean of the last ten."""
    env = Recorder(gymnasium.make("MountainCar-v0", max_episode_steps=5000))
    features, w = partial(looked_up, *tabulated(coder)), np.zeros((3, TILINGS * (TILES + 1) ** 2))
    learn(env, w, features, n_episodes=100, gamma=1.0, alpha=0.5 / 8, epsilon=0.0, rng=rng)
    return [env.lengths[0], float(np.mean(env.lengths[-10:]))]


td = Runs(checks.walk_by_steps, checks.td)
solved = Runs(checks.walk_at_once, checks.lstd)
foot = Runs(checks.mountain_car, checks.sarsa)
climb = Runs(first_and_last, checks.tile_coder, checks.sarsa, runs=20)
dqn = Runs(checks.too_high, checks.dqn)
double = Runs(checks.unbiased, checks.double_dqn)


@picture(6.8, height=1.4)
def long_walk(axes: Axes) -> None:
    n, start, reach = LongWalk.n_states, LongWalk.start, LongWalk.reach
    groups = np.array([aggregated(one).argmax() for one in range(n)])
    for group in range(GROUPS):
        members = np.flatnonzero(groups == group)
        axes.barh(0, len(members), 1, members[0], color=PALE if group % 2 else "0.95")
        write(axes, members.mean(), 0, f"$w_{group}$")
    both_ways = {"arrowstyle": "<|-|>", "color": BLUE, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (start - reach, 0.85), (start + reach, 0.85), arrowprops=both_ways)
    axes.plot(start, 0.85, "o", color=BLUE)
    write(axes, start, 1.35, "one jump from the start", color=BLUE, size=9)
    for x, words in ((-0.04 * n, "−1"), (1.04 * n, "+1")):
        write(axes, x, 0, words, color="white", bbox={"fc": GREY, "ec": GREY})
    axes.set(xlim=(-0.08 * n, 1.08 * n), ylim=(-0.5, 1.6), xlabel="state")
    axes.set(xticks=[0, start, n - 1], yticks=[])
    axes.spines[:].set_visible(False)


@picture(6.8, height=2.7)
def baird(axes: Axes) -> None:
    world = Baird()
    places = [(1.2 * one, 1.5) for one in range(Baird.LOWER)] + [(3.0, 0.0)]
    for at, (x, y) in enumerate(places):
        state(axes, (x, y), str(at))
        terms = [
            f"{f'{k:g}' * int(k != 1)}w_{i + 1}" for i, k in enumerate(Baird.FEATURES[at]) if k
        ]
        write(axes, x, y + (0.45 if y else -0.45), f"${' + '.join(terms)}$")
        if (to := places[world.outcomes(at, Baird.SOLID)[0].next_state]) != (x, y):
            arrow(axes, (x, y), to, colour=BLUE, bend=0.06)
    for outcome in world.outcomes(Baird.LOWER, Baird.DASHED):
        arrow(axes, places[-1], places[outcome.next_state], colour=ORANGE, bend=0.06, ls="--")
    write(axes, 0.8, 0, "dashed: from any state,\nto a random upper one", color=ORANGE, size=9)
    write(axes, 5.2, 0, "solid: from any state,\nto the lower one", color=BLUE, size=9)
    canvas(axes, (-0.6, 6.6), (-0.65, 2.15))


@picture(4.6, height=2.1)
def mountain_car(axes: Axes) -> None:
    x = np.linspace(CAR.min_position, CAR.max_position, 200)
    height = CAR._height(x)  # type: ignore[no-untyped-call]
    axes.fill_between(x, height, color="0.93")
    axes.plot(x, height, color=GREY)
    foot, top = x[height.argmin()], float(np.interp(CAR.goal_position, x, height))
    axes.plot(foot, height.min() + 0.08, "s", color=BLUE, markersize=12)
    write(axes, foot, height.min() + 0.3, "start", color=BLUE)
    axes.plot([CAR.goal_position] * 2, [top, top + 0.22], color=ORANGE, marker=">", markevery=[1])
    write(axes, CAR.goal_position - 0.04, top + 0.2, "goal", color=ORANGE, ha="right")
    axes.set(xlabel="position", xlim=(x[0], x[-1]), ylim=(0, 1.35), yticks=[])
    axes.spines[["left", "top", "right"]].set_visible(False)


@picture(1.8, 1.8, 1.8, 1.8, height=2)
def tilings(*panels: Axes) -> None:
    """The worked case, measured in tiles. The shaded tiles are the answer that its check wants."""
    case = four_tilings()
    (low, high), m = case.call.args, case.call.kwargs["tiles"]
    point = m * (case.call.methods[-1][1].args[0] - low) / (high - low)
    for tiling, (axes, active) in enumerate(zip(panels, case.written[1][1], strict=True)):
        offset = tiling * np.array([1, 3]) % len(panels) / len(panels)
        for number, cell in enumerate(np.ndindex(m + 1, m + 1), tiling * (m + 1) ** 2):
            x, y = cell - offset
            axes.add_patch(Rectangle((x, y), 1, 1, fc=PALE if number == active else "w", ec="0.7"))
            write(axes, x + 0.05, y + 0.87, str(number), size=7, color=GREY, ha="left")
        axes.add_patch(Rectangle((0, 0), m, m, fill=False, ec=BLUE, lw=1.5))
        axes.plot(*point, "o", color=ORANGE, markersize=4)
        canvas(axes, (-0.8, m + 1.05), (-0.8, m + 1.05), f"tiling {tiling}")
