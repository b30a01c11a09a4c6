"""A sample submission in an unusual style: wrappers, generators and roundabout random draws."""

import collections
import functools
import itertools
import math
import random

import gymnasium as gym
import numpy as np


class Continuing(gym.Wrapper):
    """Reports each step as `(next_state, reward, discount, over)`."""

    def __init__(self, env, gamma=1.0):
        super().__init__(env)
        self.gamma = gamma

    def advance(self, action):
        state, reward, terminated, truncated, _ = self.step(action)
        return state, reward, self.gamma * (not terminated), terminated or truncated


def chances(values, epsilon):
    """The epsilon-greedy policy, with the greedy share split evenly among ties."""
    best = np.equal(values, np.max(values))
    return epsilon / len(best) + (1 - epsilon) * best / best.sum()


def epsilon_greedy(values, *, epsilon, rng):
    # A race of exponential clocks: each action rings first with its own chance.
    return int(np.argmax(chances(values, epsilon) / rng.exponential(size=len(values))))


def play(world, state, choose):
    """Yield the steps of one episode. Each action is chosen only when it is needed."""
    over = False
    while not over:
        action = choose(state)
        following, reward, discount, over = world.advance(action)
        yield state, action, reward, discount, following
        state = following


def averaging(episodes):
    """Turn a generator of episodes into Monte Carlo control."""

    @functools.wraps(episodes)
    def learn(env, q, **settings):
        # The real part sums the returns and the imaginary part counts them.
        tally = np.zeros(np.shape(q), dtype=complex)
        for episode in episodes(env, q, **settings):
            G = 0.0
            for state, action, reward, discount, _ in reversed(list(episode)):
                G = reward + discount * G
                tally[state, action] += G + 1j
            np.divide(tally.real, tally.imag, out=q, where=tally.imag > 0)
        return q

    return learn


@averaging
def mc_exploring_starts(env, q, *, n_episodes, gamma, rng):
    world = Continuing(env, gamma)
    for pair in rng.integers(q.size, size=n_episodes):
        start, first = divmod(pair, q.shape[1])
        forced = [first]

        def choose(state, forced=forced):
            return forced.pop() if forced else np.lexsort((rng.random(q.shape[1]), q[state]))[-1]

        yield play(world, world.reset(options={"state": start})[0], choose)


@averaging
def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    world = Continuing(env, gamma)
    for _ in range(n_episodes):
        # `q` stands still during an episode, so each state's chances are worked out once.
        edges = functools.cache(lambda state: np.cumsum(chances(q[state], epsilon)).tolist())

        def choose(state, edges=edges):
            return random.choices(range(q.shape[1]), cum_weights=edges(state))[0]

        yield play(world, world.reset()[0], choose)


def sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    world = Continuing(env, gamma)
    draw = functools.partial(epsilon_greedy, epsilon=epsilon, rng=rng)
    for _ in range(n_episodes):
        promised = {}

        def choose(state, promised=promised):
            return promised.pop(state) if promised else draw(q[state])

        for s, a, reward, discount, s2 in play(world, world.reset()[0], choose):
            promised[s2] = draw(q[s2])
            q[s, a] += alpha * (reward + discount * q[s2, promised[s2]] - q[s, a])
    return q


def explorations(epsilon, rng):
    """Whether to explore at each step. The waits between explorations are geometric."""
    while epsilon > 0:
        yield from itertools.repeat(False, rng.geometric(epsilon) - 1)
        yield True
    yield from itertools.repeat(False)


def steps(world, n_episodes, choose):
    for _ in range(n_episodes):
        yield from play(world, world.reset()[0], choose)


def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    world, exploring = Continuing(env, gamma), explorations(epsilon, rng)
    clock = itertools.count()

    def choose(state):
        # Tied actions take turns.
        ties = np.flatnonzero(q[state] == q[state].max())
        return world.action_space.sample() if next(exploring) else ties[next(clock) % len(ties)]

    for s, a, reward, discount, s2 in steps(world, n_episodes, choose):
        q[s, a] -= alpha * (q[s, a] - np.max(reward + discount * q[s2]))
    return q


def expected_sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    world = Continuing(gym.wrappers.RecordEpisodeStatistics(env), gamma)
    private = np.random.Generator(np.random.Philox(rng.integers(2**63)))

    def choose(state):
        return private.multinomial(1, chances(q[state], epsilon)).argmax()

    for s, a, reward, discount, s2 in steps(world, n_episodes, choose):
        ahead = np.interp(epsilon, [0, 1], [q[s2].max(), q[s2].mean()])
        q[s, a] += alpha * (reward + discount * ahead - q[s, a])
    return q


def double_q_learning(env, q1, q2, *, n_episodes, gamma, alpha, epsilon, rng):
    world, tables = Continuing(env, gamma), collections.deque([q1, q2])

    def choose(state):
        return epsilon_greedy((q1[state] + q2[state]) / 2, epsilon=epsilon, rng=rng)

    for s, a, reward, discount, s2 in steps(world, n_episodes, choose):
        # Swapping on a fair coin makes the front table a fair coin too.
        tables.rotate(int(rng.standard_normal() > 0))
        mine, other = tables
        selected = max(reversed(range(len(mine[s2]))), key=mine[s2].__getitem__)
        mine[s, a] += alpha * (reward + discount * other[s2, selected] - mine[s, a])
    return np.stack([q1, q2])


def afterstate_learning(env, v, *, n_episodes, gamma, alpha, epsilon, rng):
    world, moves = Continuing(env, gamma), functools.cache(env.afterstates)

    def choose(state):
        # The first of a shuffle is uniform, and the first best of it breaks ties evenly.
        legal = random.sample(sorted(moves(state)), len(moves(state)))
        greedy = rng.binomial(1, 1 - epsilon)
        return max(legal, key=lambda action: greedy * v[moves(state)[action]])

    for s, a, reward, discount, s2 in steps(world, n_episodes, choose):
        ahead = discount and discount * max(v[x] for x in moves(s2).values())
        played = moves(s)[a]
        v[played] += alpha * math.fsum([reward, ahead, -v[played]])
    return v
