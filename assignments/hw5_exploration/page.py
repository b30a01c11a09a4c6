"""The pictures and numbers on the page of homework 5."""

import numpy as np
from matplotlib.axes import Axes

from assignments.drawing import BLUE, PALE, grid, shortest_path
from assignments.hw5_exploration import checks
from assignments.hw5_exploration.checks import TYPICAL
from autograder.authoring import Runs, picture
from shared.envs import BernoulliBandit, DynaMaze, GaussianBandit

MAZE, ARMS = DynaMaze(), GaussianBandit(TYPICAL.tolist(), 1)
MAZE_STEPS = len(shortest_path(MAZE)) - 1

optimist = Runs(checks.optimism_explores, checks.epsilon_greedy_bandit)
ucb = Runs(checks.bounds_explore, checks.ucb_bandit)
gradient = Runs(checks.shift_is_harmless, checks.gradient_bandit)
thompson = Runs(checks.beliefs_explore, checks.thompson_sampling)
dyna = Runs(checks.maze, checks.dyna_q)
no_planning = Runs(checks.maze, checks.dyna_q, n_planning=0)


def random_regret(world: GaussianBandit | BernoulliBandit) -> float:
    return float((world.max_steps or 0) * (np.max(world.means) - np.mean(world.means)))


@picture(4.2, 2.3, height=2.4)
def bandits(normal: Axes, coins: Axes) -> None:
    for arm in range(ARMS.n_actions):
        pull = ARMS.outcomes(0, arm)[0]
        z = np.linspace(-3, 3, 60)
        width = 0.42 * np.exp(-(z**2) / 2)
        normal.fill_betweenx(pull.reward + pull.noise * z, arm - width, arm + width, color=PALE)
        normal.hlines(pull.reward, arm - 0.42, arm + 0.42, color=BLUE)
    normal.set(xlabel="arm", ylabel="reward", xticks=range(ARMS.n_actions))
    normal.set_title("GaussianBandit", size=10)
    example = BernoulliBandit([0.2, 0.4, 0.6, 0.8], 1)
    arms = range(example.n_actions)
    coins.bar(arms, example.model()[1][0], color=PALE, ec=BLUE)
    coins.set(xlabel="arm", ylabel="chance of paying 1", xticks=arms, ylim=(0, 1))
    coins.set_title("BernoulliBandit", size=10)


@picture(3.8, 1.1, height=2.5)
def maze(axes: Axes, compass: Axes) -> None:
    grid(axes, compass, MAZE)
