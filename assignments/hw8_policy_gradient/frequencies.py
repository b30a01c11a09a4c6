"""Checks that actions follow the softmax policy. Replay allows any action that has a chance."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from assignments.hw8_policy_gradient.scripts import Learner
from autograder.authoring import Count, Exercise, Proxy, count, repeats
from shared import Table
from shared.envs import Recorder, Scripted
from shared.envs.corridor import Features, listed_features, unit_features
from shared.envs.scripted import Script

# The policy in each of three states. The last is so sure that any added exploring stands out.
CHANCES = np.array([[0.3, 0.6, 0.1], [0.5, 0.15, 0.35], [0.001, 0.001, 0.998]])
ROWS = [[1.0, 0.0, 1.0], [0.0, -2.0, 1.0], [0.5, -1.0, 0.0]]
THETA = np.linalg.solve(ROWS, np.log(CHANCES) + np.array([[3.0], [1.0], [8.0]])).T
N_STATES = 150


def actions_played(
    learn: Proxy,
    learner: Learner,
    rng: Generator,
    scripts: list[Script],
    features: Features,
    theta: Table,
) -> Table:
    """With `w` at 0, and a step size of 1 for `theta`. There is a feature for each state."""
    n_actions, n_states = theta.shape
    env = Recorder(Scripted(n_states, n_actions, scripts))
    sizes = {"gamma": 1.0, "alpha": 1.0, "alpha_w": 0.001}
    w = np.zeros(n_states)
    made = learner.call(env, features, theta, w, n_episodes=len(scripts), **sizes, rng=rng)
    learn(*made.args, **made.kwargs)
    return np.array([step.action for episode in env.episodes for step in episode])


def counts_checks(exercise: Exercise, learner: Learner) -> None:
    @exercise.counts(2)
    def follows_policy(learn: Proxy, rng: Generator) -> Iterator[Count]:
        """Draws each action with its softmax chance, independently, from start to finish."""

        def laps(n_episodes: int, each: int) -> Table:
            """A row for each lap of the three states. With no reward, nothing is learned."""
            script: Script = ([0, 1, 2] * each + [0], [0.0] * 3 * each, "terminated")
            features = partial(listed_features, rows=ROWS)
            played = actions_played(learn, learner, rng, [script] * n_episodes, features, THETA)
            return played.reshape(-1, 3)

        short, long = laps(400, 1), laps(1, 400)
        chosen = np.concatenate([short, long])
        for (state, action), chance in np.ndenumerate(CHANCES):
            at = f"Where the chances were {CHANCES[state].tolist()}, it chose action {action}"
            yield count(at, chosen[:, state] == action, float(chance))
        likeliest = "it chose an action whose chance was 0.6"
        for actions, when in (
            (short[:, 0], "At the start of an episode"),
            (short[200:, 0], "After many episodes"),
            (long[200:, 0], "Late in a long episode"),
            (chosen[1:, 0][chosen[:-1, 0] == 1], "Having chosen it on the last visit too"),
        ):
            yield count(f"{when}, {likeliest}", actions == 1, 0.6)
        for action in range(3):
            after = chosen[chosen[:, 0] == action, 1]
            yield count(
                f"After action {action}, it chose one whose chance was 0.5", after == 0, 0.5
            )
        twice = np.concatenate([chosen, laps(60, 1)])[:, :2].ravel()
        yield repeats("The same long series of actions came twice", twice, 0.6)

    @exercise.counts(1)
    def follows_updates(learn: Proxy, rng: Generator) -> Iterator[Count]:
        """Draws from the policy as the latest update left it."""
        # Each state is met three times, and starts with two even actions. Only the first visit
        # pays. That moves the preferences to 1 for the action played and -1 for the other.
        scripts: list[Script] = []
        for state in range(N_STATES):
            if learner.bootstraps:
                scripts.append(([state] * 4, [2.0, 0.0, 0.0], "terminated"))
            else:
                scripts += [([state] * 2, [reward], "terminated") for reward in (2.0, 0.0, 0.0)]
        features, theta = partial(unit_features, n_states=N_STATES), np.zeros((2, N_STATES))
        played = actions_played(learn, learner, rng, scripts, features, theta)
        first, second, third = played.reshape(-1, 3).T
        yield count("Of two actions with equal preferences, it chose the first", first == 0, 0.5)
        for later, when in ((second, "Right after"), (third, "On the second visit after")):
            what = f"{when} an update that should put an action's preference 2 ahead, it chose it"
            yield count(what, later == first, float(1 / (1 + np.exp(-2))))
