"""Sample submission for homework 3: lists, `random`, spare draws and resets, and some noise."""

import random
import warnings
from collections import defaultdict
from statistics import fmean


def last_best(row):
    return max(reversed(range(len(row))), key=row.__getitem__)


def choose(env, row, epsilon):
    return last_best(row) if random.random() > epsilon else env.action_space.sample()


def blend(old, target, a):
    return (1 - a) * old + a * target


def epsilon_greedy(values, *, epsilon, rng):
    row = list(values)
    return last_best(row) if random.random() < 1 - epsilon else random.randrange(len(row))


def average_in(table, returns, pairs, rewards, gamma=1.0):
    gain = 0
    for pair in pairs[::-1]:
        gain = rewards.pop() + gamma * gain
        returns[pair].append(gain)
    for s, a in set(pairs):
        table[s][a] = sum(returns[s, a]) / len(returns[s, a])


def mc_exploring_starts(env, q, *, n_episodes, gamma, rng):
    table, returns = q.tolist(), defaultdict(list)
    starts = [(s, a) for s, row in enumerate(table) for a in range(len(row))]
    for _ in range(n_episodes):
        env.reset()
        pairs, rewards, flags = [random.choice(starts)], [], []
        env.reset(options={"state": pairs[0][0]})
        while not any(flags):
            s, r, *flags, _ = env.step(pairs[-1][1])
            rewards.append(r)
            pairs.append((s, last_best(table[s])))
        average_in(table, returns, pairs[:-1], rewards, gamma)
    return table


def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    table, returns = q.tolist(), defaultdict(list)
    s = env.reset()[0]
    for number in range(n_episodes):
        pairs, rewards, flags = [(s, choose(env, table[s], epsilon))], [], []
        while not any(flags):
            s, r, *flags, _ = env.step(pairs[-1][1])
            rewards.append(r)
            pairs.append((s, choose(env, table[s], epsilon)))
        if number % 100 == 0:
            print(f"episode {number}: total reward {sum(rewards):.2f}")
        average_in(table, returns, pairs[:-1], rewards, gamma)
        s = env.reset()[0]
    return table


def sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    table = dict(enumerate(q.tolist()))
    env.reset(seed=random.getrandbits(32))
    for _ in range(n_episodes):
        s, ended, cut = env.reset()[0], False, False
        a = choose(env, table[s], epsilon)
        while not ended and not cut:
            s2, r, ended, cut, _ = env.step(a)
            a2 = choose(env, table[s2], epsilon)
            ahead = 0 if ended else table[s2][a2]
            table[s][a] = blend(table[s][a], r + gamma * ahead, alpha)
            s, a = s2, a2
        env.render()
    return list(table.values())


def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    if not epsilon:
        warnings.warn("epsilon is 0, so nothing will be explored", stacklevel=2)
    table = dict(enumerate(q.tolist()))
    for _ in range(n_episodes):
        s, ended, cut = env.reset()[0], False, False
        a = choose(env, table[s], epsilon)
        while not ended and not cut:
            env.render()
            s2, r, ended, cut, _ = env.step(a)
            a2 = choose(env, table[s2], epsilon)
            ahead = 0 if ended else max(table[s2])
            table[s][a] = blend(table[s][a], r + gamma * ahead, alpha)
            s, a = s2, a2
    env.reset()
    return list(table.values())


def expected_sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    table = dict(enumerate(q.tolist()))
    for _ in range(n_episodes):
        s, ended, cut = env.reset()[0], False, False
        a = choose(env, table[s], epsilon)
        while not ended and not cut:
            s2, r, ended, cut, _ = env.step(a)
            a2 = choose(env, table[s2], epsilon)
            ahead = 0 if ended else blend(max(table[s2]), fmean(table[s2]), epsilon)
            table[s][a] = blend(table[s][a], r + gamma * ahead, alpha)
            s, a = s2, a2
    print("done after", n_episodes, "episodes")
    return list(table.values())


def double_q_learning(env, q1, q2, *, n_episodes, gamma, alpha, epsilon, rng):
    tables = [q1.tolist(), q2.tolist()]

    def act(s):
        return choose(
            env, [x + y for x, y in zip(tables[0][s], tables[1][s], strict=True)], epsilon
        )

    for _ in range(n_episodes):
        s, ended, cut = env.reset()[0], False, False
        a = act(s)
        while not ended and not cut:
            s2, r, ended, cut, _ = env.step(a)
            a2 = act(s2)
            mine, other = random.sample(tables, 2)
            ahead = 0 if ended else other[s2][last_best(mine[s2])]
            mine[s][a] = blend(mine[s][a], r + gamma * ahead, alpha)
            s, a = s2, a2
    return tables


def afterstate_learning(env, v, *, n_episodes, gamma, alpha, epsilon, rng):
    values = v.tolist()

    def move(s):
        options = list(env.afterstates(s).items())
        if random.random() >= epsilon:
            return max(reversed(options), key=lambda option: values[option[1]])
        return random.choice(options)

    env.reset()
    for _ in range(n_episodes):
        upcoming, cut = move(env.reset()[0]), False
        while upcoming and not cut:
            a, after = upcoming
            s2, r, ended, cut, _ = env.step(a)
            upcoming = None if ended else move(s2)
            ahead = 0 if ended else max(values[i] for i in env.afterstates(s2).values())
            values[after] = blend(values[after], r + gamma * ahead, alpha)
    return values
