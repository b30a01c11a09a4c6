"""The pictures and numbers on the page of homework 4."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from assignments.drawing import ORANGE, PALE, episode, mars_rover, write
from assignments.hw4_off_policy import checks
from assignments.hw4_off_policy.checks import BEHAVIOR, BOTH, TARGET
from assignments.hw4_off_policy.examples import BLACKJACK_VALUE, SOFT_13, blackjack
from autograder.authoring import Runs, picture
from shared.envs import Blackjack

TOTAL, DEALER, _ = Blackjack.decode(SOFT_13)
EXACT = BLACKJACK_VALUE
POLICIES = blackjack(np.random.default_rng(0), 0)[1:]
TOTALS, CARDS = range(12, 22), range(1, 11)
STICKS = next(n for n in TOTALS if POLICIES[0][Blackjack.encode(n, DEALER, True), Blackjack.STICK])

hands = Runs(checks.blackjack_value, checks.ordinary)
weighted = Runs(checks.blackjack_value, checks.weighted)
few_weighted = Runs(checks.low_variance, checks.weighted, runs=400)
few_ordinary = Runs(checks.low_variance, checks.ordinary, runs=400)
hit = Runs(checks.blackjack_action_value, checks.prediction)
control = Runs(checks.rover_control, checks.control)
greedy = Runs(checks.rover_greedy_target, checks.expected_sarsa)


@picture(3.4, height=1.5)
def two_steps(axes: Axes) -> None:
    episode(axes, BOTH, "0", actions=True)
    for time, step in enumerate(BOTH):
        chances = (policy[step.state, step.action] for policy in (TARGET, BEHAVIOR))
        write(axes, time + 0.5, -0.58, "π = {:g}\nb = {:g}".format(*chances), size=9)


@picture(3.1, 3.1, height=2.9)
def blackjack_policies(*panels: Axes) -> None:
    states = [[Blackjack.encode(total, card, True) for card in CARDS] for total in TOTALS]
    colours = ListedColormap(["white", PALE, "#8fbbe3"])
    for axes, title, policy in zip(panels, ("Target", "Behaviour"), POLICIES, strict=True):
        hits = policy[states, Blackjack.HIT]
        axes.pcolormesh(CARDS, TOTALS, hits, cmap=colours, vmin=0, vmax=1)
        for chance in np.unique(hits):
            rows = np.compress(hits[:, 0] == chance, TOTALS)
            write(axes, 6, rows.mean(), f"hit with chance {chance:g}")
        axes.plot(DEALER, TOTAL, "o", color=ORANGE)
        write(axes, DEALER + 0.5, TOTAL, "start", color=ORANGE, ha="left")
        axes.set(xlabel="dealer's card", ylabel="your total, with a usable ace", yticks=TOTALS)
        axes.set_xticks(CARDS, ["A", *map(str, CARDS[1:])])
        axes.set_title(f"{title} policy", size=10)


@picture(6.8, height=1.4)
def rover(axes: Axes) -> None:
    mars_rover(axes)
