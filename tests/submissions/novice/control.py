"""A sample submission in a beginner's style: `np.random.choice`, step caps and prints."""

import copy
import random
from collections import defaultdict

import numpy as np

MAX_STEPS = 100000


def epsilon_greedy(values, *, epsilon, rng):
    n = len(values)
    best = 0
    for a in range(n):
        if values[a] > values[best]:
            best = a
    probs = [epsilon / n] * n
    probs[best] += 1 - epsilon
    return np.random.choice(n, p=probs)


def get_return(rewards, t, gamma=1.0):
    G = 0
    for k in range(len(rewards) - t):
        G += gamma**k * rewards[t + k]
    return G


def mc_exploring_starts(env, q, *, n_episodes, gamma, rng):
    Q = copy.deepcopy(q)
    returns = defaultdict(list)
    for _ in range(n_episodes):
        state = random.randint(0, len(Q) - 1)
        action = random.randint(0, len(Q[0]) - 1)
        env.reset(options={"state": state})
        pairs, rewards = [], []
        for _t in range(MAX_STEPS):
            next_state, reward, terminated, truncated, _info = env.step(action)
            pairs.append((state, action))
            rewards.append(reward)
            if terminated or truncated:
                break
            state = next_state
            action = np.argmax(Q[state])
        for t in range(len(pairs)):
            s, a = pairs[t]
            returns[s, a].append(get_return(rewards, t, gamma))
            Q[s][a] = np.mean(returns[s, a])
    return Q


def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    Q = np.array(q, dtype=np.float32)
    totals = defaultdict(float)
    N = defaultdict(int)
    for i in range(n_episodes):
        state = env.reset()[0]
        pairs, rewards = [], []
        done = False
        while not done:
            action = epsilon_greedy(Q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            pairs.append((state, action))
            rewards.append(reward)
            done = terminated or truncated
            state = next_state
        print("episode", i, "length", len(pairs))
        for t in range(len(pairs)):
            s, a = pairs[t]
            totals[s, a] += get_return(rewards, t, gamma)
            N[s, a] += 1
            Q[s][a] = totals[s, a] / N[s, a]
    return Q


def sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    Q = copy.deepcopy(q)
    for _ in range(n_episodes):
        state, _info = env.reset()
        action = epsilon_greedy(Q[state], epsilon=epsilon, rng=rng)
        for _t in range(MAX_STEPS):
            next_state, reward, terminated, truncated, _info = env.step(action)
            next_action = epsilon_greedy(Q[next_state], epsilon=epsilon, rng=rng)
            target = reward
            if not terminated:
                target = reward + gamma * Q[next_state][next_action]
            Q[state][action] = Q[state][action] + alpha * (target - Q[state][action])
            if terminated or truncated:
                break
            state = next_state
            action = next_action
    return Q


def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    Q = np.array(q, dtype=np.float32)
    for i in range(n_episodes):
        state, _info = env.reset(seed=i)
        done = False
        while not done:
            action = epsilon_greedy(Q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            done = terminated or truncated
            best = -float("inf")
            for a in range(env.action_space.n):
                if Q[next_state][a] > best:
                    best = Q[next_state][a]
            if terminated:
                best = 0
            Q[state][action] = (1 - alpha) * Q[state][action] + alpha * (reward + gamma * best)
            state = next_state
        print("finished episode", i)
    return Q


def expected_sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    Q = copy.deepcopy(q)
    n = len(Q[0])
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            action = epsilon_greedy(Q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            expected = 0
            if not terminated:
                for a in range(n):
                    prob = epsilon / n
                    if a == np.argmax(Q[next_state]):
                        prob += 1 - epsilon
                    expected += prob * Q[next_state][a]
            Q[state][action] += alpha * (reward + gamma * expected - Q[state][action])
            state = next_state
            if terminated or truncated:
                break
    return Q


def double_q_learning(env, q1, q2, *, n_episodes, gamma, alpha, epsilon, rng):
    Q1 = copy.deepcopy(q1)
    Q2 = copy.deepcopy(q2)
    for _ in range(n_episodes):
        state, _info = env.reset()
        done = False
        while not done:
            Q = Q1 + Q2
            action = epsilon_greedy(Q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            done = terminated or truncated
            if random.choice(["heads", "tails"]) == "heads":
                best = np.argmax(Q1[next_state])
                future = 0 if terminated else Q2[next_state][best]
                Q1[state][action] += alpha * (reward + gamma * future - Q1[state][action])
            else:
                best = np.argmax(Q2[next_state])
                future = 0 if terminated else Q1[next_state][best]
                Q2[state][action] += alpha * (reward + gamma * future - Q2[state][action])
            state = next_state
    return Q1, Q2


def afterstate_learning(env, v, *, n_episodes, gamma, alpha, epsilon, rng):
    V = copy.deepcopy(v)
    for _ in range(n_episodes):
        state, _info = env.reset()
        for _t in range(MAX_STEPS):
            moves = env.afterstates(state)
            legal = list(moves.keys())
            values = [V[moves[a]] for a in legal]
            action = legal[epsilon_greedy(values, epsilon=epsilon, rng=rng)]
            next_state, reward, terminated, truncated, _info = env.step(action)
            target = reward
            if not terminated:
                best = -float("inf")
                for x in env.afterstates(next_state).values():
                    if V[x] > best:
                        best = V[x]
                target = reward + gamma * best
            V[moves[action]] += alpha * (target - V[moves[action]])
            if terminated or truncated:
                break
            state = next_state
    return V
