"""Sample submission for homework 3: one loop for each method, ties to the first action."""

import numpy as np


def epsilon_greedy(values, *, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(values)))
    return int(np.argmax(values))


def mc_exploring_starts(env, q, *, n_episodes, gamma, rng):
    n_states, n_actions = q.shape
    counts = np.zeros(q.shape)
    for _ in range(n_episodes):
        start = int(rng.integers(n_states))
        action = int(rng.integers(n_actions))
        state, _ = env.reset(options={"state": start})
        history = []
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            history.append((state, action, reward))
            done = terminated or truncated
            state = next_state
            action = int(np.argmax(q[state]))
        G = 0.0
        for s, a, r in reversed(history):
            G = r + gamma * G
            counts[s, a] += 1
            q[s, a] += (G - q[s, a]) / counts[s, a]
    return q


def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    totals = np.zeros(q.shape)
    counts = np.zeros(q.shape)
    for _ in range(n_episodes):
        state, _ = env.reset()
        history = []
        done = False
        while not done:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            history.append((state, action, reward))
            done = terminated or truncated
            state = next_state
        G = 0.0
        for s, a, r in reversed(history):
            G = r + gamma * G
            totals[s, a] += G
            counts[s, a] += 1
            q[s, a] = totals[s, a] / counts[s, a]
    return q


def sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
        while True:
            next_state, reward, terminated, truncated, _ = env.step(action)
            if terminated:
                q[state, action] += alpha * (reward - q[state, action])
                break
            next_action = epsilon_greedy(q[next_state], epsilon=epsilon, rng=rng)
            target = reward + gamma * q[next_state, next_action]
            q[state, action] += alpha * (target - q[state, action])
            if truncated:
                break
            state = next_state
            action = next_action
    return q


def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward
            if not terminated:
                target += gamma * np.max(q[next_state])
            q[state, action] += alpha * (target - q[state, action])
            state = next_state
    return q


def expected_sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    n_actions = q.shape[1]
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward
            if not terminated:
                probs = np.full(n_actions, epsilon / n_actions)
                probs[np.argmax(q[next_state])] += 1 - epsilon
                target += gamma * np.dot(probs, q[next_state])
            q[state, action] += alpha * (target - q[state, action])
            state = next_state
    return q


def double_q_learning(env, q1, q2, *, n_episodes, gamma, alpha, epsilon, rng):
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(q1[state] + q2[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward
            if rng.random() < 0.5:
                if not terminated:
                    target += gamma * q2[next_state, np.argmax(q1[next_state])]
                q1[state, action] += alpha * (target - q1[state, action])
            else:
                if not terminated:
                    target += gamma * q1[next_state, np.argmax(q2[next_state])]
                q2[state, action] += alpha * (target - q2[state, action])
            state = next_state
    return q1, q2


def afterstate_learning(env, v, *, n_episodes, gamma, alpha, epsilon, rng):
    for _ in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            moves = env.afterstates(state)
            legal = list(moves)
            values = np.array([v[moves[a]] for a in legal])
            action = legal[epsilon_greedy(values, epsilon=epsilon, rng=rng)]
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            target = reward
            if not terminated:
                best = -np.inf
                for after in env.afterstates(next_state).values():
                    best = max(best, v[after])
                target += gamma * best
            v[moves[action]] += alpha * (target - v[moves[action]])
            state = next_state
    return v
