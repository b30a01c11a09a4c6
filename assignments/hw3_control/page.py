"""The pictures and numbers on the page of homework 3."""

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments import drawing
from assignments.drawing import BLUE, ORANGE, PALE, arrow, canvas, end, signed, state, write
from assignments.hw3_control import checks, tasks
from autograder.authoring import Proxy, Runs, picture
from shared.envs import (
    CliffWalking,
    MaximizationBias,
    Recorder,
    TicTacToe,
    WindyGridworld,
)
from shared.envs.tic_tac_toe import positions

WINDY, CLIFF, BIAS, GAME = WindyGridworld(), CliffWalking(), MaximizationBias(), TicTacToe()
WINDY_STEPS, CLIFF_STEPS = (len(drawing.shortest_path(world)) - 1 for world in (WINDY, CLIFF))
STEP, FALL = (CLIFF.outcomes(CLIFF.start, action)[0].reward for action in (0, 1))
GAMBLE = BIAS.outcomes(BIAS.B, 0)[0]
LATE = 100  # episodes
PAIRS = sum(len(GAME.afterstates(board)) for board in range(GAME.n_states))


def late_returns(learn: Proxy, rng: Generator) -> float:
    """As in the page's code for a learning curve."""
    env = Recorder(CliffWalking())
    learn(env, np.zeros((48, 4)), n_episodes=500, gamma=1.0, alpha=0.5, epsilon=0.1, rng=rng)
    return float(np.mean(env.returns[-LATE:]))


starts = Runs(checks.rover_from_anywhere, checks.mc_exploring_starts)
soft = Runs(checks.rover_by_exploring, checks.mc_control)
safe = Runs(checks.safe_path, checks.sarsa)
wind = Runs(checks.windy, checks.sarsa)
edge = Runs(checks.optimal_path, checks.q_learning)
lured = Runs(checks.maximization_bias, checks.q_learning)
full = Runs(checks.full_steps, checks.expected_sarsa)
double = Runs(checks.no_bias, checks.double_q_learning)
games = Runs(checks.tic_tac_toe, checks.afterstate_learning)
late_sarsa = Runs(late_returns, checks.sarsa)
late_q = Runs(late_returns, checks.q_learning)


@picture(6.8, height=1.4)
def rover(axes: Axes) -> None:
    drawing.mars_rover(axes)


@picture(4, 1.1, height=2.8)
def windy(axes: Axes, compass: Axes) -> None:
    drawing.grid(axes, compass, WINDY)


@picture(4.8, 1.1, height=1.7)
def cliff(axes: Axes, compass: Axes) -> None:
    drawing.grid(axes, compass, CLIFF)


@picture(6.4, height=1.2)
def maximization_bias(axes: Axes) -> None:
    places = {BIAS.A: (4.2, 0.0), BIAS.B: (2.4, 0.0)}
    ends = {BIAS.A: (6.0, 0.0), BIAS.B: (0.0, 0.0)}
    for at, name in ((BIAS.A, "A"), (BIAS.B, "B")):
        state(axes, places[at], name, at == BIAS.start)
        end(axes, ends[at])
        results = [BIAS.outcomes(at, action)[0] for action in range(BIAS.n_actions)]
        for result in dict.fromkeys(results):
            actions = [action for action, one in enumerate(results) if one == result]
            to = ends[at] if result.terminated else places[result.next_state]
            middle, colour = (places[at][0] + to[0]) / 2, ORANGE if to < places[at] else BLUE
            paid = signed(result.reward) + f" on average, ±{result.noise:g}" * bool(result.noise)
            arrow(axes, places[at], to, colour=colour)
            write(axes, middle, 0.18, paid, color=colour, size=9)
            write(axes, middle, -0.2, f"actions {actions[0]} to {actions[-1]}", size=9)
    write(axes, places[BIAS.start][0], -0.45, "start", size=9)
    canvas(axes, (-0.3, 6.3), (-0.55, 0.4))


@picture(5.6, height=2.2)
def afterstates(axes: Axes) -> None:
    _, numbers, afterstate_numbers = positions()
    after = "X...O...X"
    for y, cell in ((0.6, 8), (-0.6, 0)):
        before = f"{after[:cell]}.{after[cell + 1 :]}"
        drawing.board(axes, (0, y), before, {cell: PALE})
        write(axes, -0.6, y, f"state {numbers[before]}", ha="right")
        arrow(axes, (0.3, y), (2.1, y / 4), colour=BLUE)
        write(axes, 1.25, y * 1.05, f"action {cell}", color=BLUE, size=9)
    drawing.board(axes, (2.4, 0), after, {})
    write(axes, 2.4, -0.65, f"afterstate {afterstate_numbers[after]}")
    arrow(axes, (2.7, 0), (4.4, 0), "O's random reply")
    canvas(axes, (-1.4, 4.4), (-1.1, 1.1))


@picture(7, height=1.3)
def cave(axes: Axes) -> None:
    doors, room = tasks.cave(np.random.default_rng(0)), 0
    for depth in range(tasks.N_ROOMS):
        state(axes, (1.3 * depth, 0), str(room), start=not depth)
        steps = [doors[room, door] for door in range(tasks.N_DOORS)]
        coins = "\n".join(signed(step.reward) for step in steps if step.terminated)
        write(axes, 1.3 * depth, -0.35, coins, va="top", size=9, color=ORANGE)
        for step in (one for one in steps if not one.terminated):
            arrow(axes, (1.3 * depth, 0), (1.3 * depth + 1.3, 0), f"door {step.action}", BLUE)
            room = step.next_state
    canvas(axes, (-0.4, 1.3 * tasks.N_ROOMS - 0.9), (-1, 0.35))
