# ruff: noqa: E501
"""Model-written faults for the sample submissions beside this file.

`text.replace(old, new)` on `<style>/<file>`, where `old` occurs exactly once, makes `exercise`
wrong by its docstring. Exercises that share code with it may go wrong too. Kinds that start with
"other: " were invented to be hard to see; the rest are common mistakes.
"""

from typing import NamedTuple


class Fault(NamedTuple):
    style: str
    exercise: str
    kind: str
    file: str
    old: str
    new: str


FAULTS = [
    Fault(
        "plain",
        "action_values",
        "discount dropped",
        "planning.py",
        "q[s, a] = backup(P, R, v, s, a, gamma)",
        "q[s, a] = backup(P, R, v, s, a, 1.0)",
    ),
    Fault(
        "plain",
        "action_values",
        "discount applied to the immediate reward",
        "planning.py",
        "q[s, a] = backup(P, R, v, s, a, gamma)",
        "q[s, a] = gamma * backup(P, R, v, s, a, 1.0)",
    ),
    Fault(
        "pythonic",
        "action_values",
        "other: next-state values cut to integers",
        "planning.py",
        "values = list(map(float, v))",
        "values = list(map(int, v))",
    ),
    Fault(
        "vectorised",
        "action_values",
        "state and next state mixed up",
        "planning.py",
        'return (R + gamma * np.einsum("san,n->sa", P, v)).astype(np.float32)',
        'return (R + gamma * np.einsum("san,s->sa", P, v)).astype(np.float32)',
    ),
    Fault(
        "vectorised",
        "action_values",
        "other: rows of P rescaled to sum to 1",
        "planning.py",
        'return (R + gamma * np.einsum("san,n->sa", P, v)).astype(np.float32)',
        'return (R + gamma * np.einsum("san,n->sa", P / P.sum(axis=2, keepdims=True).clip(1e-300), v)).astype(np.float32)',
    ),
    Fault(
        "objects",
        "action_values",
        "discount not passed on",
        "planning.py",
        "return self.model.look_ahead(self.given)",
        "return Model(self.model.P, self.model.R).look_ahead(self.given)",
    ),
    Fault(
        "plain",
        "policy_evaluation",
        "no absolute value",
        "planning.py",
        "delta = max(delta, abs(total - v[s]))",
        "delta = max(delta, total - v[s])",
    ),
    Fault(
        "plain",
        "policy_evaluation",
        "tol ignored",
        "planning.py",
        "v[s] = total\n        if delta < tol:",
        "v[s] = total\n        if delta < 1e-3:",
    ),
    Fault(
        "plain",
        "policy_evaluation",
        "other: only the last state's change decides when to stop",
        "planning.py",
        "delta = max(delta, abs(total - v[s]))",
        "delta = abs(total - v[s])",
    ),
    Fault(
        "plain",
        "policy_evaluation",
        "other: gives up after 1000 sweeps",
        "planning.py",
        "while True:\n"
        "        delta = 0.0\n"
        "        for s in range(n_states):\n"
        "            total = 0.0\n"
        "            for a in range(n_actions):\n"
        "                total += policy[s, a] * backup(P, R, v, s, a, gamma)\n"
        "            delta = max(delta, abs(total - v[s]))\n"
        "            v[s] = total\n"
        "        if delta < tol:\n"
        "            return v",
        "for _ in range(1000):\n"
        "        delta = 0.0\n"
        "        for s in range(n_states):\n"
        "            total = 0.0\n"
        "            for a in range(n_actions):\n"
        "                total += policy[s, a] * backup(P, R, v, s, a, gamma)\n"
        "            delta = max(delta, abs(total - v[s]))\n"
        "            v[s] = total\n"
        "        if delta < tol:\n"
        "            break\n"
        "    return v",
    ),
    Fault(
        "pythonic",
        "policy_evaluation",
        "old and new table are one array",
        "planning.py",
        "later = [worth(choice, earlier, gamma) for choice in chain]",
        "later = earlier\n        later[:] = [worth(choice, earlier, gamma) for choice in chain]",
    ),
    Fault(
        "pythonic",
        "policy_evaluation",
        "other: stops when any one state has settled",
        "planning.py",
        "later = [worth(choice, earlier, gamma) for choice in chain]\n"
        "        if all(abs(x - y) < tol for x, y in zip(later, earlier, strict=True)):",
        "later = [worth(choice, earlier, gamma) for choice in chain]\n"
        "        if any(abs(x - y) < tol for x, y in zip(later, earlier, strict=True)):",
    ),
    Fault(
        "vectorised",
        "policy_evaluation",
        "no absolute value",
        "planning.py",
        "gap, v = np.abs(new - v).max(), new",
        "gap, v = np.abs((new - v).max()), new",
    ),
    Fault(
        "vectorised",
        "policy_evaluation",
        "discount applied to the immediate reward",
        "planning.py",
        'M, r = gamma * np.einsum("sa,san->sn", policy, P), (policy * R).sum(axis=1)',
        'M, r = gamma * np.einsum("sa,san->sn", policy, P), gamma * (policy * R).sum(axis=1)',
    ),
    Fault(
        "vectorised",
        "policy_evaluation",
        "other: stops on the mean change",
        "planning.py",
        "gap, v = np.abs(new - v).max(), new",
        "gap, v = np.abs(new - v).mean(), new",
    ),
    Fault(
        "vectorised",
        "policy_evaluation",
        "other: tolerance is relative to the values",
        "planning.py",
        "gap, v = np.abs(new - v).max(), new",
        "gap, v = np.abs(new - v).max() / (1 + np.abs(new).max()), new",
    ),
    Fault(
        "objects",
        "policy_evaluation",
        "tol ignored",
        "planning.py",
        "return settle(sweeps(self.model.under(self.given)), self.tol)",
        "return settle(sweeps(self.model.under(self.given)))",
    ),
    Fault(
        "objects",
        "policy_evaluation",
        "runs value iteration instead",
        "planning.py",
        "return settle(sweeps(self.model.under(self.given)), self.tol)",
        "return settle(sweeps(self.model), self.tol)",
    ),
    Fault(
        "plain",
        "policy_evaluation_exact",
        "discount dropped",
        "planning.py",
        "A[s] -= gamma * policy[s, a] * P[s, a]",
        "A[s] -= policy[s, a] * P[s, a]",
    ),
    Fault(
        "plain",
        "policy_evaluation_exact",
        "discount applied to the immediate reward",
        "planning.py",
        "b[s] += policy[s, a] * R[s, a]",
        "b[s] += gamma * policy[s, a] * R[s, a]",
    ),
    Fault(
        "pythonic",
        "policy_evaluation_exact",
        "other: gamma capped just below 1",
        "planning.py",
        "return eliminate(list(map(follow, as_dicts(P, R), policy.tolist())), gamma)",
        "return eliminate(list(map(follow, as_dicts(P, R), policy.tolist())), min(gamma, 0.9999))",
    ),
    Fault(
        "vectorised",
        "policy_evaluation_exact",
        "state and next state mixed up",
        "planning.py",
        "M = gamma * (policy[:, :, None] * P).sum(axis=1)",
        "M = gamma * (policy[:, :, None] * P).sum(axis=1).T",
    ),
    Fault(
        "vectorised",
        "policy_evaluation_exact",
        "other: a fixed 4096 terms instead of a solve",
        "planning.py",
        'return _series(M, np.einsum("sa,sa->s", policy, R)).astype(np.float32)',
        'r = np.einsum("sa,sa->s", policy, R)\n'
        "    for _ in range(12):\n"
        "        r, M = r + M @ r, M @ M\n"
        "    return r.astype(np.float32)",
    ),
    Fault(
        "objects",
        "policy_evaluation_exact",
        "discount not passed on",
        "planning.py",
        "return self.model.under(self.given).solve()",
        "return Model(self.model.P, self.model.R).under(self.given).solve()",
    ),
    Fault(
        "plain",
        "policy_iteration",
        "never stops when actions tie",
        "planning.py",
        "if q[best] > q[actions[s]] + 1e-12 * (1 + abs(q[best])):",
        "best = max(range(n_actions), key=lambda a: (q[a], a != actions[s]))\n"
        "            if best != actions[s]:",
    ),
    Fault(
        "plain",
        "policy_iteration",
        "discount dropped",
        "planning.py",
        "q = [backup(P, R, v, s, a, gamma) for a in range(n_actions)]",
        "q = [backup(P, R, v, s, a, 1.0) for a in range(n_actions)]",
    ),
    Fault(
        "plain",
        "policy_iteration",
        "maximum starts at 0",
        "planning.py",
        "best = np.argmax(q)",
        "best, top = 0, 0.0\n"
        "            for a in range(n_actions):\n"
        "                if q[a] > top:\n"
        "                    best, top = a, q[a]",
    ),
    Fault(
        "plain",
        "policy_iteration",
        "other: ignores gains below 0.001",
        "planning.py",
        "if q[best] > q[actions[s]] + 1e-12 * (1 + abs(q[best])):",
        "if q[best] > q[actions[s]] + 1e-3:",
    ),
    Fault(
        "pythonic",
        "policy_iteration",
        "never stops when actions tie",
        "planning.py",
        "if fsum(better) <= fsum(values):",
        "if fsum(better) <= fsum(values) and all(\n"
        "            [worth(c, better, gamma) for c in cs].count(worth(cs[a], better, gamma)) == 1\n"
        "            for cs, a in zip(model, plan)\n"
        "        ):",
    ),
    Fault(
        "pythonic",
        "policy_iteration",
        "old and new table are one array",
        "planning.py",
        'print("plan:", plan)',
        "values = better",
    ),
    Fault(
        "vectorised",
        "policy_iteration",
        "discount dropped",
        "planning.py",
        "q = R + gamma * P @ v",
        "q = R + P @ v",
    ),
    Fault(
        "vectorised",
        "policy_iteration",
        "other: stops after 20 improvements",
        "planning.py",
        "while True:\n"
        "        v = _series(gamma * P[rows, pi], R[rows, pi])\n"
        "        q = R + gamma * P @ v\n"
        "        settled = np.isclose(q[rows, pi], q.max(axis=1), rtol=1e-12, atol=1e-12)\n"
        "        if settled.all():",
        "for turn in range(21):\n"
        "        v = _series(gamma * P[rows, pi], R[rows, pi])\n"
        "        q = R + gamma * P @ v\n"
        "        settled = np.isclose(q[rows, pi], q.max(axis=1), rtol=1e-12, atol=1e-12)\n"
        "        if settled.all() or turn == 20:",
    ),
    Fault(
        "objects",
        "policy_iteration",
        "no absolute value",
        "planning.py",
        "if (new - old <= 1e-10 * (1 + abs(old))).all():",
        "if (old - new <= 1e-10 * (1 + abs(old))).all():",
    ),
    Fault(
        "objects",
        "policy_iteration",
        "other: stops when any one state has settled",
        "planning.py",
        "if (new - old <= 1e-10 * (1 + abs(old))).all():",
        "if (new - old <= 1e-10 * (1 + abs(old))).any():",
    ),
    Fault(
        "plain",
        "value_iteration",
        "maximum starts at 0",
        "planning.py",
        "best = -np.inf",
        "best = 0.0",
    ),
    Fault(
        "plain",
        "value_iteration",
        "each action compared with 0",
        "planning.py",
        "if value > best:",
        "if value > 0 or a == 0:",
    ),
    Fault(
        "plain",
        "value_iteration",
        "no absolute value",
        "planning.py",
        "delta = max(delta, abs(best - v[s]))",
        "delta = max(delta, best - v[s])",
    ),
    Fault(
        "plain",
        "value_iteration",
        "other: gives up after 10000 sweeps",
        "planning.py",
        "def value_iteration(P, R, *, gamma, tol):\n"
        "    n_states, n_actions = R.shape\n"
        "    v = np.zeros(n_states)\n"
        "    while True:\n"
        "        delta = 0.0\n"
        "        for s in range(n_states):",
        "def value_iteration(P, R, *, gamma, tol):\n"
        "    n_states, n_actions = R.shape\n"
        "    v = np.zeros(n_states)\n"
        "    for _ in range(10000):\n"
        "        delta = 0.0\n"
        "        for s in range(n_states):",
    ),
    Fault(
        "pythonic",
        "value_iteration",
        "tol ignored",
        "planning.py",
        "later = [max(row) for row in table]\n"
        "        if all(abs(x - y) < tol for x, y in zip(later, earlier, strict=True)):",
        "later = [max(row) for row in table]\n"
        "        if all(abs(x - y) < 1e-4 for x, y in zip(later, earlier, strict=True)):",
    ),
    Fault(
        "pythonic",
        "value_iteration",
        "each action compared with 0",
        "planning.py",
        "return [last_best(row) for row in table], earlier",
        "return [max((a for a, x in enumerate(row) if x > 0), default=0) for row in table], earlier",
    ),
    Fault(
        "vectorised",
        "value_iteration",
        "old and new table are one array",
        "planning.py",
        "new = (R + gamma * (P @ v)).max(axis=1)",
        "new = v\n        new[:] = (R + gamma * (P @ v)).max(axis=1)",
    ),
    Fault(
        "vectorised",
        "value_iteration",
        "discount dropped",
        "planning.py",
        "return _greedy(R + gamma * (P @ v)), v.astype(np.float32)",
        "return _greedy(R + P @ v), v.astype(np.float32)",
    ),
    Fault(
        "vectorised",
        "value_iteration",
        "other: stops on the spread of the changes",
        "planning.py",
        "gap, v = np.linalg.norm(new - v, np.inf), new",
        "gap, v = np.ptp(new - v), new",
    ),
    Fault(
        "objects",
        "value_iteration",
        "tol ignored",
        "planning.py",
        "v = settle(sweeps(self.model), self.tol)",
        "v = settle(sweeps(self.model))",
    ),
    Fault(
        "objects",
        "value_iteration",
        "other: actions chosen from rounded values",
        "planning.py",
        "return self.greedy(v), v",
        "return self.model.look_ahead(v).round(2).argmax(1), v",
    ),
    Fault(
        "plain",
        "generalized_policy_iteration",
        "old and new table are one array",
        "planning.py",
        "old = v.copy()",
        "old = v",
    ),
    Fault(
        "plain",
        "generalized_policy_iteration",
        "discount dropped",
        "planning.py",
        "actions = np.argmax(action_values(P, R, v, gamma=gamma), axis=1)",
        "actions = np.argmax(action_values(P, R, v, gamma=1.0), axis=1)",
    ),
    Fault(
        "pythonic",
        "generalized_policy_iteration",
        "runs value iteration instead",
        "planning.py",
        "if sweep % n_sweeps == 0:",
        "if True:",
    ),
    Fault(
        "pythonic",
        "generalized_policy_iteration",
        "other: the policy is improved one sweep late",
        "planning.py",
        "if sweep % n_sweeps == 0:",
        "if sweep == 0 or sweep % n_sweeps == 1 % n_sweeps:",
    ),
    Fault(
        "vectorised",
        "generalized_policy_iteration",
        "discount applied to the immediate reward",
        "planning.py",
        "sweep[:n] = np.column_stack([gamma * P[chosen], R[chosen]])",
        "sweep[:n] = np.column_stack([gamma * P[chosen], gamma * R[chosen]])",
    ),
    Fault(
        "vectorised",
        "generalized_policy_iteration",
        "other: at most 100 sweeps a round",
        "planning.py",
        "x = np.linalg.matrix_power(sweep, n_sweeps) @ x",
        "x = np.linalg.matrix_power(sweep, min(n_sweeps, 100)) @ x",
    ),
    Fault(
        "objects",
        "generalized_policy_iteration",
        "runs policy iteration instead",
        "planning.py",
        "v = next(islice(stream, self.n_sweeps, None))",
        "v = self.model.restricted(self.greedy(v)).solve()",
    ),
    Fault(
        "objects",
        "generalized_policy_iteration",
        "other: stops once the policy repeats",
        "planning.py",
        "stream = sweeps(self.model.restricted(self.greedy(v)), v)\n"
        "            v = next(islice(stream, self.n_sweeps, None))",
        "actions = self.greedy(v)\n"
        "            stream = sweeps(self.model.restricted(self.greedy(v)), v)\n"
        "            v = next(islice(stream, self.n_sweeps, None))\n"
        "            if (self.greedy(v) == actions).all():\n"
        "                break",
    ),
    Fault(
        "plain",
        "belief_update",
        "state and next state mixed up",
        "planning.py",
        "new[s2] += belief[s] * P[s, action, s2]",
        "new[s2] += belief[s] * P[s2, action, s]",
    ),
    Fault(
        "plain",
        "belief_update",
        "other: a small constant added to the divisor",
        "planning.py",
        "return new / new.sum()",
        "return new / (new.sum() + 1e-12)",
    ),
    Fault(
        "pythonic",
        "belief_update",
        "sums never divided",
        "planning.py",
        "return [p / evidence for p in joint]",
        "return [p for p in joint]",
    ),
    Fault(
        "vectorised",
        "belief_update",
        "state and next state mixed up",
        "planning.py",
        "joint = (belief @ P[:, action]) * O[action, :, observation]",
        "joint = (belief * O[action, :, observation]) @ P[:, action]",
    ),
    Fault(
        "vectorised",
        "belief_update",
        "other: cast to float32 before dividing",
        "planning.py",
        "return (joint / joint.sum()).astype(np.float32)",
        "return joint.astype(np.float32) / np.float32(joint.sum())",
    ),
    Fault(
        "objects",
        "belief_update",
        "other: an unlikely observation is ignored",
        "planning.py",
        "return Belief(self.chances * likelihood / self.chances.dot(likelihood))",
        "if np.isclose(self.chances.dot(likelihood), 0):\n"
        "            return self\n"
        "        return Belief(self.chances * likelihood / self.chances.dot(likelihood))",
    ),
    Fault(
        "plain",
        "discounted_returns",
        "discount applied to the immediate reward",
        "prediction.py",
        "G = rewards[t] + gamma * G",
        "G = gamma * (rewards[t] + G)",
    ),
    Fault(
        "plain",
        "discounted_returns",
        "discount not compounded",
        "prediction.py",
        "G = rewards[t] + gamma * G",
        "G = rewards[t] + gamma * sum(rewards[t + 1 :])",
    ),
    Fault(
        "pythonic",
        "discounted_returns",
        "other: gamma of 0 is taken as 1",
        "prediction.py",
        "return list(accumulate(rewards[::-1], lambda later, reward: reward + gamma * later))[::-1]",
        "return list(accumulate(rewards[::-1], lambda later, reward: reward + (gamma or 1) * later))[::-1]",
    ),
    Fault(
        "vectorised",
        "discounted_returns",
        "other: divides by powers of gamma that underflow",
        "prediction.py",
        "return _scan(rewards, gamma).astype(np.float32)",
        "powers = gamma ** np.arange(len(rewards))\n"
        "    G = (rewards * powers)[::-1].cumsum()[::-1] / powers\n"
        "    return (G if gamma else np.array(rewards)).astype(np.float32)",
    ),
    Fault(
        "vectorised",
        "discounted_returns",
        "other: looks only 1000 steps ahead",
        "prediction.py",
        "return _scan(rewards, gamma).astype(np.float32)",
        "return np.array([_scan(rewards[t : t + 1000], gamma)[0] for t in range(len(rewards))]).astype(np.float32)",
    ),
    Fault(
        "objects",
        "discounted_returns",
        "discount not passed on",
        "prediction.py",
        "return np.fromiter((gain for _, gain in forwards(steps, gamma)), float)",
        "return np.fromiter((gain for _, gain in forwards(steps)), float)",
    ),
    Fault(
        "plain",
        "first_visit_mc",
        "keeps the last visit",
        "prediction.py",
        "if states.index(states[t]) == t:",
        "if states[t] not in states[t + 1 :]:",
    ),
    Fault(
        "plain",
        "first_visit_mc",
        "return not accumulated on skipped visits",
        "prediction.py",
        "G = episode[t].reward + gamma * G\n            if states.index(states[t]) == t:",
        "if states.index(states[t]) == t:\n                G = episode[t].reward + gamma * G",
    ),
    Fault(
        "plain",
        "first_visit_mc",
        "counts start at 1",
        "prediction.py",
        "totals = np.zeros(n_states)\n    counts = np.zeros(n_states)",
        "totals = np.zeros(n_states)\n    counts = np.ones(n_states)",
    ),
    Fault(
        "pythonic",
        "first_visit_mc",
        "keeps the last visit",
        "prediction.py",
        "firsts = [dict(reversed(visits(episode, gamma))) for episode in episodes]",
        "firsts = [dict(visits(episode, gamma)) for episode in episodes]",
    ),
    Fault(
        "pythonic",
        "first_visit_mc",
        "other: returns of exactly 0 are left out",
        "prediction.py",
        "return [fmean([first[s] for first in firsts if s in first] or [0]) for s in range(n_states)]",
        "return [fmean([first[s] for first in firsts if first.get(s)] or [0]) for s in range(n_states)]",
    ),
    Fault(
        "vectorised",
        "first_visit_mc",
        "discount not passed on",
        "prediction.py",
        "return _means(s[first], _returns(episodes, gamma)[first], n_states).astype(np.float32)",
        "return _means(s[first], _returns(episodes)[first], n_states).astype(np.float32)",
    ),
    Fault(
        "vectorised",
        "first_visit_mc",
        "other: episode numbers wrap at 256",
        "prediction.py",
        "owner = np.repeat(np.arange(len(episodes)), [len(e) for e in episodes])",
        "owner = np.repeat(np.arange(len(episodes)) % 256, [len(e) for e in episodes])",
    ),
    Fault(
        "objects",
        "first_visit_mc",
        "runs every-visit Monte Carlo instead",
        "prediction.py",
        "first_visit_mc = partial(averaged, first_returns)",
        "first_visit_mc = partial(averaged, all_returns)",
    ),
    Fault(
        "objects",
        "first_visit_mc",
        "other: first visit to each state-action pair",
        "prediction.py",
        "if step.state not in seen:\n            seen.add(step.state)",
        "if step[:2] not in seen:\n            seen.add(step[:2])",
    ),
    Fault(
        "plain",
        "every_visit_mc",
        "discount dropped",
        "prediction.py",
        "for step in reversed(episode):\n            G = step.reward + gamma * G",
        "for step in reversed(episode):\n            G = step.reward + G",
    ),
    Fault(
        "plain",
        "every_visit_mc",
        "other: counts overflow a byte",
        "prediction.py",
        "v = np.zeros(n_states)\n    counts = np.zeros(n_states)",
        "v = np.zeros(n_states)\n    counts = np.zeros(n_states, dtype=np.uint8)",
    ),
    Fault(
        "pythonic",
        "every_visit_mc",
        "sums never divided",
        "prediction.py",
        "return [fmean(returns[s]) if s in returns else 0 for s in range(n_states)]",
        "return [sum(returns[s]) if s in returns else 0 for s in range(n_states)]",
    ),
    Fault(
        "pythonic",
        "every_visit_mc",
        "other: equal returns are counted once",
        "prediction.py",
        "return [fmean(returns[s]) if s in returns else 0 for s in range(n_states)]",
        "return [fmean(set(returns[s])) if s in returns else 0 for s in range(n_states)]",
    ),
    Fault(
        "pythonic",
        "every_visit_mc",
        "other: returns are kept between calls",
        "prediction.py",
        "returns = defaultdict(list)",
        'returns = vars(every_visit_mc).setdefault("returns", defaultdict(list))',
    ),
    Fault(
        "vectorised",
        "every_visit_mc",
        "other: the return runs on into the next episode",
        "prediction.py",
        'return _means(_flat(episodes)["s"], _returns(episodes, gamma), n_states).astype(np.float32)',
        'return _means(_flat(episodes)["s"], _scan(_flat(episodes)["r"], gamma), n_states).astype(np.float32)',
    ),
    Fault(
        "objects",
        "every_visit_mc",
        "runs first-visit Monte Carlo instead",
        "prediction.py",
        "every_visit_mc = partial(averaged, all_returns)",
        "every_visit_mc = partial(averaged, first_returns)",
    ),
    Fault(
        "plain",
        "incremental_mc",
        "counts start at 1",
        "prediction.py",
        "def incremental_mc(episodes, v, *, gamma, step_size):\n    counts = [0] * len(v)",
        "def incremental_mc(episodes, v, *, gamma, step_size):\n    counts = [1] * len(v)",
    ),
    Fault(
        "plain",
        "incremental_mc",
        "other: updates go backwards in time",
        "prediction.py",
        "for t in range(len(episode)):",
        "for t in reversed(range(len(episode))):",
    ),
    Fault(
        "pythonic",
        "incremental_mc",
        "discount not passed on",
        "prediction.py",
        "for state, gain in chain.from_iterable(visits(episode, gamma) for episode in episodes):",
        "for state, gain in chain.from_iterable(visits(episode) for episode in episodes):",
    ),
    Fault(
        "pythonic",
        "incremental_mc",
        "other: the step size has a floor",
        "prediction.py",
        "a = step_size(updates[state])",
        "a = max(step_size(updates[state]), 0.002)",
    ),
    Fault(
        "vectorised",
        "incremental_mc",
        "runs every-visit Monte Carlo instead",
        "prediction.py",
        "out[state] = kept[0] * v[state] + (sizes * kept[1:]) @ targets",
        "out[state] = targets.mean()",
    ),
    Fault(
        "objects",
        "incremental_mc",
        "runs TD(0) instead",
        "prediction.py",
        "incremental_mc = partial(online, all_returns)",
        "incremental_mc = partial(online, one_step_targets)",
    ),
    Fault(
        "plain",
        "td0",
        "bootstraps past termination",
        "prediction.py",
        "target = r\n            if not terminated:",
        "target = r\n            if True:",
    ),
    Fault(
        "plain",
        "td0",
        "last update skipped",
        "prediction.py",
        "for episode in episodes:\n        for s, _, r, s2, terminated in episode:",
        "for episode in episodes:\n        for s, _, r, s2, terminated in episode[:-1]:",
    ),
    Fault(
        "plain",
        "td0",
        "other: counts restart in each episode",
        "prediction.py",
        "counts = [0] * len(v)\n"
        "    for episode in episodes:\n"
        "        for s, _, r, s2, terminated in episode:",
        "counts = [0] * len(v)\n"
        "    for episode in episodes:\n"
        "        counts = [0] * len(v)\n"
        "        for s, _, r, s2, terminated in episode:",
    ),
    Fault(
        "pythonic",
        "td0",
        "state and next state mixed up",
        "prediction.py",
        "a = step_size(updates[step.state])\n"
        "        ahead = 0 if step.terminated else values[step.next_state]",
        "a = step_size(updates[step.state])\n"
        "        ahead = 0 if step.terminated else values[step.state]",
    ),
    Fault(
        "pythonic",
        "td0",
        "other: counts are kept between calls",
        "prediction.py",
        "def td0(episodes, v, *, gamma, step_size):\n"
        "    values, updates = dict(enumerate(v.tolist())), Counter()",
        "def td0(episodes, v, *, gamma, step_size):\n"
        '    values, updates = dict(enumerate(v.tolist())), vars(td0).setdefault("updates", Counter())',
    ),
    Fault(
        "vectorised",
        "td0",
        "truncation taken as termination",
        "prediction.py",
        'for s, r, s2, n in zip(d["s"], d["r"], ahead, nth, strict=True):',
        "ahead[np.cumsum([len(e) for e in episodes]) - 1] = -1\n"
        '    for s, r, s2, n in zip(d["s"], d["r"], ahead, nth, strict=True):',
    ),
    Fault(
        "vectorised",
        "td0",
        "other: a step that stays in place is taken as the end",
        "prediction.py",
        'w, ahead = np.append(v, 0.0), np.where(d["end"], -1, d["s2"])',
        'w, ahead = np.append(v, 0.0), np.where(d["end"] | (d["s"] == d["s2"]), -1, d["s2"])',
    ),
    Fault(
        "objects",
        "td0",
        "other: targets use the values from the start of the episode",
        "prediction.py",
        "td0 = partial(online, one_step_targets)",
        "td0 = partial(online, lambda *args: list(one_step_targets(*args)))",
    ),
    Fault(
        "plain",
        "estimate_model",
        "mean reward is a blend of old and new",
        "prediction.py",
        "R[s, a] += (r - R[s, a]) / N[s, a]",
        "R[s, a] += (r - R[s, a]) / min(N[s, a], 2)",
    ),
    Fault(
        "plain",
        "estimate_model",
        "final transition not counted",
        "prediction.py",
        "for s, a, r, s2, terminated in episode:",
        "for s, a, r, s2, terminated in episode[:-1]:",
    ),
    Fault(
        "pythonic",
        "estimate_model",
        "bootstraps past termination",
        "prediction.py",
        "arrivals[step.state, step.action, None if step.terminated else step.next_state] += 1",
        "arrivals[step.state, step.action, step.next_state] += 1",
    ),
    Fault(
        "pythonic",
        "estimate_model",
        "other: next state 0 is taken as the end",
        "prediction.py",
        "arrivals[step.state, step.action, None if step.terminated else step.next_state] += 1",
        "arrivals[step.state, step.action, None if step.terminated else step.next_state or None] += 1",
    ),
    Fault(
        "vectorised",
        "estimate_model",
        "final transition not counted",
        "prediction.py",
        "P, R = _model(episodes, (n_states, n_actions))",
        "P, R = _model([e if e[-1].terminated else e[:-1] for e in episodes], (n_states, n_actions))",
    ),
    Fault(
        "objects",
        "estimate_model",
        "truncation taken as termination",
        "prediction.py",
        "arrival[step.next_state] = not step.terminated",
        "arrival[step.next_state] = step is not episode[-1]",
    ),
    Fault(
        "objects",
        "estimate_model",
        "final transition not counted",
        "prediction.py",
        "moves.add(step[:2], arrival)",
        "moves.add(step[:2], arrival, float(not step.terminated))",
    ),
    Fault(
        "plain",
        "certainty_equivalence",
        "discount dropped",
        "prediction.py",
        "return np.linalg.solve(np.eye(n_states) - gamma * P_pi, R_pi)",
        "return np.linalg.solve(np.eye(n_states) - P_pi, R_pi)",
    ),
    Fault(
        "plain",
        "certainty_equivalence",
        "other: the policy is rescaled over the actions seen",
        "prediction.py",
        "P_pi = np.zeros((n_states, n_states))",
        "seen = np.zeros(policy.shape)\n"
        "    for episode in episodes:\n"
        "        for step in episode:\n"
        "            seen[step.state, step.action] = 1\n"
        "    policy = policy * seen / np.maximum((policy * seen).sum(axis=1, keepdims=True), 1e-300)\n"
        "    P_pi = np.zeros((n_states, n_states))",
    ),
    Fault(
        "pythonic",
        "certainty_equivalence",
        "runs batch TD(0) to convergence instead",
        "prediction.py",
        "share = policy[state][action] / tries[state, action]",
        "share = 1 / sum(tries[state, a] for a in range(len(policy[state])))",
    ),
    Fault(
        "pythonic",
        "certainty_equivalence",
        "bootstraps past termination",
        "prediction.py",
        "system[state][after] -= 0 if ended else gamma * share",
        "system[state][after] -= gamma * share",
    ),
    Fault(
        "vectorised",
        "certainty_equivalence",
        "other: a fixed 1024 terms instead of a solve",
        "prediction.py",
        "for _ in range(64):",
        "for _ in range(10):",
    ),
    Fault(
        "objects",
        "certainty_equivalence",
        "discount not passed on",
        "prediction.py",
        "return Model(*fitted, gamma).under(policy).solve()",
        "return Model(*fitted).under(policy).solve()",
    ),
    Fault(
        "plain",
        "batch_mc",
        "old and new table are one array",
        "prediction.py",
        "change[step.state] += alpha * (G - v[step.state])",
        "v[step.state] += alpha * (G - v[step.state])",
    ),
    Fault(
        "plain",
        "batch_mc",
        "discount not compounded",
        "prediction.py",
        "G = 0.0\n"
        "            for step in reversed(episode):\n"
        "                G = step.reward + gamma * G",
        "rest = 0.0\n"
        "            for step in reversed(episode):\n"
        "                G, rest = step.reward + gamma * rest, rest + step.reward",
    ),
    Fault(
        "pythonic",
        "batch_mc",
        "other: increments are averaged, not summed",
        "prediction.py",
        "a, mean = alpha * len(gains), fmean(gains or [0])",
        "a, mean = alpha * bool(gains), fmean(gains or [0])",
    ),
    Fault(
        "vectorised",
        "batch_mc",
        "discount not passed on",
        "prediction.py",
        "mean = _means(s, _returns(episodes, gamma), len(v))",
        "mean = _means(s, _returns(episodes), len(v))",
    ),
    Fault(
        "vectorised",
        "batch_mc",
        "other: at most 1000 passes",
        "prediction.py",
        "left = (1 - alpha * np.bincount(s, minlength=len(v))) ** n_passes",
        "left = (1 - alpha * np.bincount(s, minlength=len(v))) ** min(n_passes, 1000)",
    ),
    Fault(
        "objects",
        "batch_mc",
        "runs first-visit Monte Carlo instead",
        "prediction.py",
        "batch_mc = partial(batched, all_returns)",
        "batch_mc = partial(batched, first_returns)",
    ),
    Fault(
        "plain",
        "batch_td",
        "bootstraps past termination",
        "prediction.py",
        "target = r if terminated else r + gamma * v[s2]",
        "target = r + gamma * v[s2]",
    ),
    Fault(
        "plain",
        "batch_td",
        "other: stops early when the changes are small",
        "prediction.py",
        "change[s] += alpha * (target - v[s])\n        v = v + change",
        "change[s] += alpha * (target - v[s])\n"
        "        v = v + change\n"
        "        if np.max(np.abs(change)) < 1e-4:\n"
        "            break",
    ),
    Fault(
        "pythonic",
        "batch_td",
        "last update skipped",
        "prediction.py",
        "leaving = defaultdict(list)\n    for step in chain.from_iterable(episodes):",
        "leaving = defaultdict(list)\n"
        "    for step in chain.from_iterable(episode[:-1] for episode in episodes):",
    ),
    Fault(
        "pythonic",
        "batch_td",
        "other: identical steps are counted once",
        "prediction.py",
        "values = [x + alpha * sum(map(error, leaving[s])) for s, x in enumerate(values)]",
        "values = [x + alpha * sum(map(error, set(leaving[s]))) for s, x in enumerate(values)]",
    ),
    Fault(
        "vectorised",
        "batch_td",
        "state and next state mixed up",
        "prediction.py",
        'errors = d["r"] + gamma * np.where(d["end"], 0, v[d["s2"]]) - v[d["s"]]',
        'errors = d["r"] + gamma * np.where(d["end"], 0, v[d["s"]]) - v[d["s"]]',
    ),
    Fault(
        "objects",
        "batch_td",
        "runs batch Monte Carlo instead",
        "prediction.py",
        "batch_td = partial(batched, one_step_targets)",
        "batch_td = partial(batched, all_returns)",
    ),
    Fault(
        "objects",
        "batch_td",
        "old and new table are one array",
        "prediction.py",
        "for state, target in targets(episode, frozen, gamma):",
        "for state, target in targets(episode, v, gamma):",
    ),
    Fault(
        "plain",
        "bias_variance_mse",
        "sums never divided",
        "prediction.py",
        "variance[s] = np.sum((estimates[:, s] - mean) ** 2) / n_runs",
        "variance[s] = np.sum((estimates[:, s] - mean) ** 2)",
    ),
    Fault(
        "pythonic",
        "bias_variance_mse",
        "other: the bias loses its sign",
        "prediction.py",
        "[fmean(runs) - true for runs, true in columns],",
        "[abs(fmean(runs) - true) for runs, true in columns],",
    ),
    Fault(
        "vectorised",
        "bias_variance_mse",
        "other: the variance cancels away for large means",
        "prediction.py",
        "parts = errors.mean(axis=0), estimates.var(axis=0), np.square(errors).mean(axis=0)",
        "parts = errors.mean(axis=0), np.square(estimates).mean(axis=0) - estimates.mean(axis=0) ** 2, np.square(errors).mean(axis=0)",
    ),
    Fault(
        "objects",
        "bias_variance_mse",
        "counts start at 1",
        "prediction.py",
        "spread = sum((run - centre) ** 2 for run in estimates) / len(estimates)",
        "spread = sum((run - centre) ** 2 for run in estimates) / (len(estimates) + 1)",
    ),
    Fault(
        "plain",
        "epsilon_greedy",
        "epsilon inverted",
        "control.py",
        "if rng.random() < epsilon:",
        "if rng.random() > epsilon:",
    ),
    Fault(
        "plain",
        "epsilon_greedy",
        "one action never drawn",
        "control.py",
        "return int(rng.integers(len(values)))",
        "return int(rng.integers(max(len(values) - 1, 1)))",
    ),
    Fault(
        "plain",
        "epsilon_greedy",
        "other: one draw is both the coin and the action",
        "control.py",
        "if rng.random() < epsilon:\n        return int(rng.integers(len(values)))",
        "u = rng.random()\n    if u < epsilon:\n        return int(u * len(values))",
    ),
    Fault(
        "pythonic",
        "epsilon_greedy",
        "never explores the greedy action",
        "control.py",
        "return last_best(row) if random.random() < 1 - epsilon else random.randrange(len(row))",
        "return last_best(row) if random.random() < 1 - epsilon else random.choice([a for a in range(len(row)) if a != last_best(row)] or [0])",
    ),
    Fault(
        "pythonic",
        "epsilon_greedy",
        "maximum starts at 0",
        "control.py",
        "row = list(values)",
        "row = [max(value, 0) for value in values]",
    ),
    Fault(
        "pythonic",
        "epsilon_greedy",
        "other: epsilon is rounded to whole percents",
        "control.py",
        "return last_best(row) if random.random() < 1 - epsilon else random.randrange(len(row))",
        "return last_best(row) if random.randrange(100) >= int(100 * epsilon) else random.randrange(len(row))",
    ),
    Fault(
        "pythonic",
        "epsilon_greedy",
        "other: exploring takes the actions in turn",
        "control.py",
        "return last_best(row) if random.random() < 1 - epsilon else random.randrange(len(row))",
        'turns = vars(epsilon_greedy).setdefault("turns", iter(range(10**12)))\n'
        "    return last_best(row) if random.random() < 1 - epsilon else next(turns) % len(row)",
    ),
    Fault(
        "vectorised",
        "epsilon_greedy",
        "epsilon inverted",
        "control.py",
        "return np.int64(rng.choice(len(values), p=_chances(np.asarray(values), epsilon)))",
        "return np.int64(rng.choice(len(values), p=_chances(np.asarray(values), 1 - epsilon)))",
    ),
    Fault(
        "vectorised",
        "epsilon_greedy",
        "other: reseeds with a constant",
        "control.py",
        "return np.int64(rng.choice(len(values), p=_chances(np.asarray(values), epsilon)))",
        "return np.int64(np.random.default_rng(0).choice(len(values), p=_chances(np.asarray(values), epsilon)))",
    ),
    Fault(
        "vectorised",
        "epsilon_greedy",
        "other: noise breaks ties and swamps small gaps",
        "control.py",
        "return np.int64(rng.choice(len(values), p=_chances(np.asarray(values), epsilon)))",
        "return np.int64(rng.choice(len(values), p=_chances(values + 1e-3 * rng.random(len(values)), epsilon)))",
    ),
    Fault(
        "objects",
        "epsilon_greedy",
        "other: explores whenever the best actions tie",
        "control.py",
        "return Explorer(epsilon, rng)(values)",
        "return Explorer(1.0 if list(values).count(max(values)) > 1 else epsilon, rng)(values)",
    ),
    Fault(
        "objects",
        "epsilon_greedy",
        "other: the first call's epsilon is kept",
        "control.py",
        "return Explorer(epsilon, rng)(values)",
        'return Explorer(vars(epsilon_greedy).setdefault("epsilon", epsilon), rng)(values)',
    ),
    Fault(
        "plain",
        "mc_exploring_starts",
        "one action never drawn",
        "control.py",
        "action = int(rng.integers(n_actions))",
        "action = int(rng.integers(max(n_actions - 1, 1)))",
    ),
    Fault(
        "plain",
        "mc_exploring_starts",
        "initial value stays in the mean",
        "control.py",
        "n_states, n_actions = q.shape\n    counts = np.zeros(q.shape)",
        "n_states, n_actions = q.shape\n    counts = np.ones(q.shape)",
    ),
    Fault(
        "plain",
        "mc_exploring_starts",
        "state never advances",
        "control.py",
        "state = next_state\n            action = int(np.argmax(q[state]))",
        "action = int(np.argmax(q[next_state]))",
    ),
    Fault(
        "plain",
        "mc_exploring_starts",
        "other: one draw picks both the start and its action",
        "control.py",
        "start = int(rng.integers(n_states))\n        action = int(rng.integers(n_actions))",
        "u = rng.random()\n        start = int(u * n_states)\n        action = int(u * n_actions)",
    ),
    Fault(
        "pythonic",
        "mc_exploring_starts",
        "discount not passed on",
        "control.py",
        "pairs.append((s, last_best(table[s])))\n"
        "        average_in(table, returns, pairs[:-1], rewards, gamma)",
        "pairs.append((s, last_best(table[s])))\n"
        "        average_in(table, returns, pairs[:-1], rewards)",
    ),
    Fault(
        "pythonic",
        "mc_exploring_starts",
        "other: starts are taken in turn",
        "control.py",
        "for _ in range(n_episodes):\n"
        "        env.reset()\n"
        "        pairs, rewards, flags = [random.choice(starts)], [], []",
        "for number in range(n_episodes):\n"
        "        env.reset()\n"
        "        pairs, rewards, flags = [starts[number % len(starts)]], [], []",
    ),
    Fault(
        "pythonic",
        "mc_exploring_starts",
        "other: starts are dealt from a shuffled deck",
        "control.py",
        "for _ in range(n_episodes):\n"
        "        env.reset()\n"
        "        pairs, rewards, flags = [random.choice(starts)], [], []",
        "deck = []\n"
        "    for _ in range(n_episodes):\n"
        "        deck = deck or random.sample(starts, len(starts))\n"
        "        env.reset()\n"
        "        pairs, rewards, flags = [deck.pop()], [], []",
    ),
    Fault(
        "vectorised",
        "mc_exploring_starts",
        "state and next state mixed up",
        "control.py",
        "s, a = s2, _pick(_chances(q[s2], 0.0), np.random.rand())",
        "s, a = s2, _pick(_chances(q[s], 0.0), np.random.rand())",
    ),
    Fault(
        "vectorised",
        "mc_exploring_starts",
        "other: the last state never starts an episode",
        "control.py",
        "for s, a in rng.integers(q.shape, size=(n_episodes, 2)):",
        "for s, a in rng.integers((max(len(q) - 1, 1), q.shape[1]), size=(n_episodes, 2)):",
    ),
    Fault(
        "objects",
        "mc_exploring_starts",
        "runs greedy Monte Carlo control instead",
        "control.py",
        "start, self.planned = divmod(np.random.randint(self.table.size), self.table.shape[1])",
        "self.planned = None\n"
        "        start, _ = divmod(np.random.randint(self.table.size), self.table.shape[1])",
    ),
    Fault(
        "plain",
        "mc_control",
        "sums never divided",
        "control.py",
        "q[s, a] = totals[s, a] / counts[s, a]",
        "q[s, a] = totals[s, a]",
    ),
    Fault(
        "plain",
        "mc_control",
        "keeps the last visit",
        "control.py",
        "for s, a, r in reversed(history):\n"
        "            G = r + gamma * G\n"
        "            totals[s, a] += G",
        "seen = set()\n"
        "        for s, a, r in reversed(history):\n"
        "            G = r + gamma * G\n"
        "            if (s, a) in seen:\n"
        "                continue\n"
        "            seen.add((s, a))\n"
        "            totals[s, a] += G",
    ),
    Fault(
        "pythonic",
        "mc_control",
        "initial value stays in the mean",
        "control.py",
        "def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):\n"
        "    table, returns = q.tolist(), defaultdict(list)",
        "def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):\n"
        "    table, returns = q.tolist(), {(s, a): [x] for s, row in enumerate(q.tolist()) for a, x in enumerate(row)}",
    ),
    Fault(
        "pythonic",
        "mc_control",
        "last update skipped",
        "control.py",
        'print(f"episode {number}: total reward {sum(rewards):.2f}")\n'
        "        average_in(table, returns, pairs[:-1], rewards, gamma)",
        'print(f"episode {number}: total reward {sum(rewards):.2f}")\n'
        "        average_in(table, returns, pairs[:-2], rewards[:-1], gamma)",
    ),
    Fault(
        "pythonic",
        "mc_control",
        "other: acts on the initial table throughout",
        "control.py",
        "pairs, rewards, flags = [(s, choose(env, table[s], epsilon))], [], []\n"
        "        while not any(flags):\n"
        "            s, r, *flags, _ = env.step(pairs[-1][1])\n"
        "            rewards.append(r)\n"
        "            pairs.append((s, choose(env, table[s], epsilon)))",
        "pairs, rewards, flags = [(s, choose(env, q[s], epsilon))], [], []\n"
        "        while not any(flags):\n"
        "            s, r, *flags, _ = env.step(pairs[-1][1])\n"
        "            rewards.append(r)\n"
        "            pairs.append((s, choose(env, q[s], epsilon)))",
    ),
    Fault(
        "vectorised",
        "mc_control",
        "counts start at 1",
        "control.py",
        "def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):\n"
        "    sums, counts = np.zeros((2, *q.shape))",
        "def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):\n"
        "    sums, counts = np.zeros(q.shape), np.ones(q.shape)",
    ),
    Fault(
        "vectorised",
        "mc_control",
        "other: one draw serves a whole episode",
        "control.py",
        "for u in draws:",
        "u = next(draws)\n        while True:",
    ),
    Fault(
        "vectorised",
        "mc_control",
        "other: one draw per state serves a whole episode",
        "control.py",
        "for u in draws:\n            a = _pick(policy[s], u)",
        "fixed = rng.random(len(q))\n"
        "        while True:\n"
        "            a = _pick(policy[s], fixed[s])",
    ),
    Fault(
        "objects",
        "mc_control",
        "epsilon inverted",
        "control.py",
        "mc_control = Exercise(MonteCarlo)",
        "def mc_control(*args, epsilon, **settings):\n"
        "    return MonteCarlo(*args, epsilon=1 - epsilon, **settings).run()",
    ),
    Fault(
        "objects",
        "mc_control",
        "discount not passed on",
        "control.py",
        "mc_control = Exercise(MonteCarlo)",
        "mc_control = Exercise(MonteCarlo, gamma=1.0)",
    ),
    Fault(
        "plain",
        "sarsa",
        "next action is greedy",
        "control.py",
        "next_action = epsilon_greedy(q[next_state], epsilon=epsilon, rng=rng)",
        "next_action = epsilon_greedy(q[next_state], epsilon=0.0, rng=rng)",
    ),
    Fault(
        "plain",
        "sarsa",
        "next action drawn again to play",
        "control.py",
        "action = next_action",
        "action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)",
    ),
    Fault(
        "plain",
        "sarsa",
        "truncation taken as termination",
        "control.py",
        "if terminated:",
        "if terminated or truncated:",
    ),
    Fault(
        "plain",
        "sarsa",
        "last update skipped",
        "control.py",
        "q[state, action] += alpha * (reward - q[state, action])\n                break",
        "break",
    ),
    Fault(
        "plain",
        "sarsa",
        "other: bootstraps when both flags are set",
        "control.py",
        "if terminated:",
        "if terminated and not truncated:",
    ),
    Fault(
        "plain",
        "sarsa",
        "other: greedy next action at a truncation",
        "control.py",
        "next_action = epsilon_greedy(q[next_state], epsilon=epsilon, rng=rng)",
        "next_action = epsilon_greedy(q[next_state], epsilon=0.0 if truncated else epsilon, rng=rng)",
    ),
    Fault(
        "pythonic",
        "sarsa",
        "runs Q-learning instead",
        "control.py",
        "ahead = 0 if ended else table[s2][a2]",
        "ahead = 0 if ended else max(table[s2])",
    ),
    Fault(
        "pythonic",
        "sarsa",
        "bootstraps past termination",
        "control.py",
        "ahead = 0 if ended else table[s2][a2]",
        "ahead = table[s2][a2]",
    ),
    Fault(
        "pythonic",
        "sarsa",
        "other: the unplayed action opens the next episode",
        "control.py",
        "env.reset(seed=random.getrandbits(32))\n"
        "    for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = choose(env, table[s], epsilon)",
        "env.reset(seed=random.getrandbits(32))\n"
        "    a = None\n"
        "    for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = choose(env, table[s], epsilon) if a is None else a",
    ),
    Fault(
        "vectorised",
        "sarsa",
        "runs Expected Sarsa instead",
        "control.py",
        "q[here] += alpha * (r + gamma * np.where(term, 0, q[there]) - q[here])",
        "q[here] += alpha * (r + gamma * np.where(term, 0, _chances(q[s2], epsilon) @ q[s2]) - q[here])",
    ),
    Fault(
        "vectorised",
        "sarsa",
        "state and next state mixed up",
        "control.py",
        "there = s2, _pick(_chances(q[s2], epsilon), next(draws))",
        "there = s2, _pick(_chances(q[here[0]], epsilon), next(draws))",
    ),
    Fault(
        "vectorised",
        "sarsa",
        "other: one block of draws is used over and over",
        "control.py",
        "draws, left, here = _uniforms(np.random), n_episodes, None",
        "draws, left, here = iter(np.tile(np.random.random(BLOCK), 4000)), n_episodes, None",
    ),
    Fault(
        "objects",
        "sarsa",
        "next action drawn again to play",
        "control.py",
        "self.planned = self.act(state)\n        return self.table[state, self.planned]",
        "return self.table[state, self.act(state)]",
    ),
    Fault(
        "objects",
        "sarsa",
        "other: action 0 is drawn again before it is played",
        "control.py",
        "self.planned = self.act(state)\n        return self.table[state, self.planned]",
        "action = self.act(state)\n"
        "        self.planned = action or None\n"
        "        return self.table[state, action]",
    ),
    Fault(
        "plain",
        "q_learning",
        "truncation taken as termination",
        "control.py",
        "target = reward\n"
        "            if not terminated:\n"
        "                target += gamma * np.max(q[next_state])",
        "target = reward\n"
        "            if not done:\n"
        "                target += gamma * np.max(q[next_state])",
    ),
    Fault(
        "plain",
        "q_learning",
        "state never advances",
        "control.py",
        "target += gamma * np.max(q[next_state])\n"
        "            q[state, action] += alpha * (target - q[state, action])\n"
        "            state = next_state\n"
        "    return q",
        "target += gamma * np.max(q[next_state])\n"
        "            q[state, action] += alpha * (target - q[state, action])\n"
        "            pass\n"
        "    return q",
    ),
    Fault(
        "plain",
        "q_learning",
        "discount dropped",
        "control.py",
        "target += gamma * np.max(q[next_state])",
        "target += np.max(q[next_state])",
    ),
    Fault(
        "plain",
        "q_learning",
        "other: episodes are cut at 1000 steps",
        "control.py",
        "def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):\n"
        "    for _ in range(n_episodes):\n"
        "        state, _ = env.reset()\n"
        "        done = False\n"
        "        while not done:\n"
        "            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)\n"
        "            next_state, reward, terminated, truncated, _ = env.step(action)\n"
        "            done = terminated or truncated",
        "def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):\n"
        "    for _ in range(n_episodes):\n"
        "        state, _ = env.reset()\n"
        "        done = False\n"
        "        for _ in range(1000):\n"
        "            if done:\n"
        "                break\n"
        "            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)\n"
        "            next_state, reward, terminated, truncated, _ = env.step(action)\n"
        "            done = terminated or truncated",
    ),
    Fault(
        "plain",
        "q_learning",
        "other: epsilon decays slowly",
        "control.py",
        "def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):\n"
        "    for _ in range(n_episodes):\n"
        "        state, _ = env.reset()\n"
        "        done = False",
        "def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):\n"
        "    for _ in range(n_episodes):\n"
        "        state, _ = env.reset()\n"
        "        epsilon *= 0.999\n"
        "        done = False",
    ),
    Fault(
        "pythonic",
        "q_learning",
        "runs Sarsa instead",
        "control.py",
        "ahead = 0 if ended else max(table[s2])",
        "ahead = 0 if ended else table[s2][a2]",
    ),
    Fault(
        "pythonic",
        "q_learning",
        "maximum starts at 0",
        "control.py",
        "ahead = 0 if ended else max(table[s2])",
        "ahead = 0 if ended else max(0, *table[s2])",
    ),
    Fault(
        "pythonic",
        "q_learning",
        "truncation ignored",
        "control.py",
        "a = choose(env, table[s], epsilon)\n"
        "        while not ended and not cut:\n"
        "            env.render()",
        "a = choose(env, table[s], epsilon)\n        while not ended:\n            env.render()",
    ),
    Fault(
        "pythonic",
        "q_learning",
        "other: reseeds with a constant on each call",
        "control.py",
        'warnings.warn("epsilon is 0, so nothing will be explored", stacklevel=2)\n'
        "    table = dict(enumerate(q.tolist()))",
        'warnings.warn("epsilon is 0, so nothing will be explored", stacklevel=2)\n'
        "    random.seed(0)\n"
        "    env.action_space.seed(0)\n"
        "    table = dict(enumerate(q.tolist()))",
    ),
    Fault(
        "vectorised",
        "q_learning",
        "one action never drawn",
        "control.py",
        "wild = rng.integers(q.shape[1], size=BLOCK)",
        "wild = rng.integers(max(q.shape[1] - 1, 1), size=BLOCK)",
    ),
    Fault(
        "vectorised",
        "q_learning",
        "bootstraps past termination",
        "control.py",
        "q[s, a] += alpha * (r + gamma * np.where(term, 0, q[s2].max()) - q[s, a])",
        "q[s, a] += alpha * (r + gamma * q[s2].max() - q[s, a])",
    ),
    Fault(
        "vectorised",
        "q_learning",
        "other: one block of draws is used over and over",
        "control.py",
        "if t % BLOCK == 0:",
        "if t == 0:",
    ),
    Fault(
        "vectorised",
        "q_learning",
        "other: each coin is used for two steps",
        "control.py",
        "explore = rng.random(BLOCK) < epsilon",
        "explore = np.repeat(rng.random(BLOCK // 2) < epsilon, 2)",
    ),
    Fault(
        "objects",
        "q_learning",
        "runs Expected Sarsa instead",
        "control.py",
        "return self.table[state].max()",
        "return soft_maximum(self.table[state], self.explorer.epsilon)",
    ),
    Fault(
        "objects",
        "q_learning",
        "other: entries of exactly 0 are left out of the maximum",
        "control.py",
        "return self.table[state].max()",
        "return max((x for x in self.table[state] if x), default=0.0)",
    ),
    Fault(
        "plain",
        "expected_sarsa",
        "never explores the greedy action",
        "control.py",
        "probs[np.argmax(q[next_state])] += 1 - epsilon",
        "probs = np.full(n_actions, epsilon / max(n_actions - 1, 1))\n"
        "                probs[np.argmax(q[next_state])] = 1 - epsilon",
    ),
    Fault(
        "plain",
        "expected_sarsa",
        "state and next state mixed up",
        "control.py",
        "probs[np.argmax(q[next_state])] += 1 - epsilon",
        "probs[np.argmax(q[state])] += 1 - epsilon",
    ),
    Fault(
        "plain",
        "expected_sarsa",
        "other: every tied action gets the whole greedy share",
        "control.py",
        "probs[np.argmax(q[next_state])] += 1 - epsilon",
        "probs[q[next_state] == np.max(q[next_state])] += 1 - epsilon",
    ),
    Fault(
        "pythonic",
        "expected_sarsa",
        "epsilon inverted",
        "control.py",
        "ahead = 0 if ended else blend(max(table[s2]), fmean(table[s2]), epsilon)",
        "ahead = 0 if ended else blend(max(table[s2]), fmean(table[s2]), 1 - epsilon)",
    ),
    Fault(
        "pythonic",
        "expected_sarsa",
        "truncation taken as termination",
        "control.py",
        "ahead = 0 if ended else blend(max(table[s2]), fmean(table[s2]), epsilon)",
        "ahead = 0 if ended or cut else blend(max(table[s2]), fmean(table[s2]), epsilon)",
    ),
    Fault(
        "pythonic",
        "expected_sarsa",
        "other: the first action of an episode is always greedy",
        "control.py",
        "table = dict(enumerate(q.tolist()))\n"
        "    for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = choose(env, table[s], epsilon)\n"
        "        while not ended and not cut:\n"
        "            s2, r, ended, cut, _ = env.step(a)",
        "table = dict(enumerate(q.tolist()))\n"
        "    for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = choose(env, table[s], 0)\n"
        "        while not ended and not cut:\n"
        "            s2, r, ended, cut, _ = env.step(a)",
    ),
    Fault(
        "vectorised",
        "expected_sarsa",
        "runs Q-learning instead",
        "control.py",
        "mean = _chances(q[s2], epsilon) @ q[s2]",
        "mean = q[s2].max()",
    ),
    Fault(
        "vectorised",
        "expected_sarsa",
        "discount applied to the immediate reward",
        "control.py",
        "q[s, a] += alpha * (r + gamma * np.where(term, 0, mean) - q[s, a])",
        "q[s, a] += alpha * (gamma * (r + np.where(term, 0, mean)) - q[s, a])",
    ),
    Fault(
        "vectorised",
        "expected_sarsa",
        "other: large errors are clipped",
        "control.py",
        "q[s, a] += alpha * (r + gamma * np.where(term, 0, mean) - q[s, a])",
        "q[s, a] += alpha * np.clip(r + gamma * np.where(term, 0, mean) - q[s, a], -100, 100)",
    ),
    Fault(
        "objects",
        "expected_sarsa",
        "runs Sarsa instead",
        "control.py",
        "expected_sarsa = Exercise(ExpectedSarsa)",
        "expected_sarsa = Exercise(Sarsa)",
    ),
    Fault(
        "objects",
        "expected_sarsa",
        "other: reseeds with a constant in each episode",
        "control.py",
        "class ExpectedSarsa(TemporalDifference):",
        "class ExpectedSarsa(TemporalDifference):\n"
        "    def begin(self):\n"
        "        self.explorer.rng = np.random.default_rng(3)\n"
        "        return super().begin()\n",
    ),
    Fault(
        "plain",
        "double_q_learning",
        "selects and evaluates with one table",
        "control.py",
        "target += gamma * q2[next_state, np.argmax(q1[next_state])]\n"
        "                q1[state, action] += alpha * (target - q1[state, action])\n"
        "            else:\n"
        "                if not terminated:\n"
        "                    target += gamma * q1[next_state, np.argmax(q2[next_state])]",
        "target += gamma * q1[next_state, np.argmax(q1[next_state])]\n"
        "                q1[state, action] += alpha * (target - q1[state, action])\n"
        "            else:\n"
        "                if not terminated:\n"
        "                    target += gamma * q2[next_state, np.argmax(q2[next_state])]",
    ),
    Fault(
        "plain",
        "double_q_learning",
        "acts on one table",
        "control.py",
        "action = epsilon_greedy(q1[state] + q2[state], epsilon=epsilon, rng=rng)",
        "action = epsilon_greedy(q1[state], epsilon=epsilon, rng=rng)",
    ),
    Fault(
        "plain",
        "double_q_learning",
        "takes the other table's maximum",
        "control.py",
        "target += gamma * q1[next_state, np.argmax(q2[next_state])]",
        "target += gamma * np.max(q1[next_state])",
    ),
    Fault(
        "plain",
        "double_q_learning",
        "other: the coin is biased",
        "control.py",
        "if rng.random() < 0.5:",
        "if rng.random() < 0.6:",
    ),
    Fault(
        "plain",
        "double_q_learning",
        "other: one coin serves a whole episode",
        "control.py",
        "done = False\n"
        "        while not done:\n"
        "            action = epsilon_greedy(q1[state] + q2[state], epsilon=epsilon, rng=rng)\n"
        "            next_state, reward, terminated, truncated, _ = env.step(action)\n"
        "            done = terminated or truncated\n"
        "            target = reward\n"
        "            if rng.random() < 0.5:",
        "done = False\n"
        "        coin = rng.random()\n"
        "        while not done:\n"
        "            action = epsilon_greedy(q1[state] + q2[state], epsilon=epsilon, rng=rng)\n"
        "            next_state, reward, terminated, truncated, _ = env.step(action)\n"
        "            done = terminated or truncated\n"
        "            target = reward\n"
        "            if coin < 0.5:",
    ),
    Fault(
        "pythonic",
        "double_q_learning",
        "takes the other table's maximum",
        "control.py",
        "ahead = 0 if ended else other[s2][last_best(mine[s2])]",
        "ahead = 0 if ended else max(other[s2])",
    ),
    Fault(
        "pythonic",
        "double_q_learning",
        "bootstraps past termination",
        "control.py",
        "ahead = 0 if ended else other[s2][last_best(mine[s2])]",
        "ahead = other[s2][last_best(mine[s2])]",
    ),
    Fault(
        "pythonic",
        "double_q_learning",
        "other: the tables take turns",
        "control.py",
        "for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = act(s)\n"
        "        while not ended and not cut:\n"
        "            s2, r, ended, cut, _ = env.step(a)\n"
        "            a2 = act(s2)\n"
        "            mine, other = random.sample(tables, 2)",
        "mine, other = random.sample(tables, 2)\n"
        "    for _ in range(n_episodes):\n"
        "        s, ended, cut = env.reset()[0], False, False\n"
        "        a = act(s)\n"
        "        while not ended and not cut:\n"
        "            s2, r, ended, cut, _ = env.step(a)\n"
        "            a2 = act(s2)\n"
        "            mine, other = other, mine",
    ),
    Fault(
        "pythonic",
        "double_q_learning",
        "other: acts on the larger of the two tables",
        "control.py",
        "env, [x + y for x, y in zip(tables[0][s], tables[1][s], strict=True)], epsilon",
        "env, [max(x, y) for x, y in zip(tables[0][s], tables[1][s], strict=True)], epsilon",
    ),
    Fault(
        "vectorised",
        "double_q_learning",
        "selects and evaluates with one table",
        "control.py",
        "ahead = Q[1 - i, s2, _pick(_chances(Q[i, s2], 0.0), u_tie)]",
        "ahead = Q[i, s2, _pick(_chances(Q[i, s2], 0.0), u_tie)]",
    ),
    Fault(
        "vectorised",
        "double_q_learning",
        "acts on one table",
        "control.py",
        "a = _pick(_chances(Q[:, s].sum(axis=0), epsilon), u_act)",
        "a = _pick(_chances(Q[int(u_coin < 0.5), s], epsilon), u_act)",
    ),
    Fault(
        "vectorised",
        "double_q_learning",
        "other: one draw is both the action and the table's coin",
        "control.py",
        "i = int(u_coin < 0.5)",
        "i = int(u_act < 0.5)",
    ),
    Fault(
        "objects",
        "double_q_learning",
        "takes the other table's maximum",
        "control.py",
        "return self.critic[state, argmax(self.table[state], self.rng)]",
        "return self.critic[state].max()",
    ),
    Fault(
        "objects",
        "double_q_learning",
        "acts on one table",
        "control.py",
        "return self.explorer(sum(table[state] for table in self.tables))",
        "return self.explorer(self.tables[1][state])",
    ),
    Fault(
        "objects",
        "double_q_learning",
        "other: selects with the sum of the tables",
        "control.py",
        "return self.critic[state, argmax(self.table[state], self.rng)]",
        "return self.critic[state, argmax(self.table[state] + self.critic[state], self.rng)]",
    ),
    Fault(
        "objects",
        "double_q_learning",
        "other: the coin tends to repeat itself",
        "control.py",
        "coin = self.rng.integers(2)",
        'last = getattr(self, "coin", self.rng.integers(2))\n'
        "        coin = self.coin = last if self.rng.random() < 0.7 else 1 - last",
    ),
    Fault(
        "plain",
        "afterstate_learning",
        "maximum starts at 0",
        "control.py",
        "best = -np.inf",
        "best = 0.0",
    ),
    Fault(
        "plain",
        "afterstate_learning",
        "each action compared with 0",
        "control.py",
        "best = max(best, v[after])",
        "if v[after] > 0 or best == -np.inf:\n                        best = v[after]",
    ),
    Fault(
        "plain",
        "afterstate_learning",
        "state and next state mixed up",
        "control.py",
        "for after in env.afterstates(next_state).values():",
        "for after in env.afterstates(state).values():",
    ),
    Fault(
        "pythonic",
        "afterstate_learning",
        "epsilon inverted",
        "control.py",
        "if random.random() >= epsilon:",
        "if random.random() < epsilon:",
    ),
    Fault(
        "pythonic",
        "afterstate_learning",
        "runs Sarsa instead",
        "control.py",
        "ahead = 0 if ended else max(values[i] for i in env.afterstates(s2).values())",
        "ahead = 0 if ended else values[upcoming[1]]",
    ),
    Fault(
        "pythonic",
        "afterstate_learning",
        "other: explores among afterstates, not actions",
        "control.py",
        "return random.choice(options)",
        "return random.choice(list({i: (a, i) for a, i in options}.values()))",
    ),
    Fault(
        "vectorised",
        "afterstate_learning",
        "truncation taken as termination",
        "control.py",
        "ahead = 0.0 if term else v[list(env.afterstates(s2).values())].max()",
        "ahead = 0.0 if term or trunc else v[list(env.afterstates(s2).values())].max()",
    ),
    Fault(
        "vectorised",
        "afterstate_learning",
        "discount dropped",
        "control.py",
        "v[after[k]] += alpha * (r + gamma * ahead - v[after[k]])",
        "v[after[k]] += alpha * (r + ahead - v[after[k]])",
    ),
    Fault(
        "objects",
        "afterstate_learning",
        "one action never drawn",
        "control.py",
        "return actions[self.explorer(values)]",
        "return actions[self.explorer(values[:-1] or values)]",
    ),
    Fault(
        "objects",
        "afterstate_learning",
        "other: afterstate values are cached",
        "control.py",
        "return {action: self.table[i] for action, i in self.env.afterstates(state).items()}",
        "found = {action: self.table[i] for action, i in self.env.afterstates(state).items()}\n"
        '        return vars(self).setdefault("cache", {}).setdefault(state, found)',
    ),
    Fault(
        "plain",
        "importance_ratios",
        "ratio upside down",
        "off_policy.py",
        "s, a = episode[t].state, episode[t].action\n        W *= target[s, a] / behavior[s, a]",
        "s, a = episode[t].state, episode[t].action\n        W *= behavior[s, a] / target[s, a]",
    ),
    Fault(
        "plain",
        "importance_ratios",
        "own action left out of the weight",
        "off_policy.py",
        "W *= target[s, a] / behavior[s, a]\n        rho[t] = W",
        "rho[t] = W\n        W *= target[s, a] / behavior[s, a]",
    ),
    Fault(
        "pythonic",
        "importance_ratios",
        "other: ratios are capped at 100",
        "off_policy.py",
        "ratios = [float(target[s][a] / behavior[s][a]) for s, a, *_ in episode]",
        "ratios = [min(float(target[s][a] / behavior[s][a]), 100.0) for s, a, *_ in episode]",
    ),
    Fault(
        "vectorised",
        "importance_ratios",
        "other: two products that underflow are divided",
        "off_policy.py",
        "return _tails(target[s, a] / behavior[s, a]).astype(np.float32)",
        "return (_tails(target[s, a]) / _tails(behavior[s, a])).astype(np.float32)",
    ),
    Fault(
        "objects",
        "importance_ratios",
        "ratio upside down",
        "off_policy.py",
        "return np.array([whole for *_, whole in Weigher(target, behavior)(episode)])[::-1]",
        "return np.array([whole for *_, whole in Weigher(behavior, target)(episode)])[::-1]",
    ),
    Fault(
        "plain",
        "ordinary_importance_sampling",
        "zero-weight visits not counted",
        "off_policy.py",
        "totals[s] += W * G",
        "if W == 0:\n                break\n            totals[s] += W * G",
    ),
    Fault(
        "plain",
        "ordinary_importance_sampling",
        "own action left out of the weight",
        "off_policy.py",
        "W *= target[s, a] / behavior[s, a]\n            totals[s] += W * G",
        "totals[s] += W * G\n            W *= target[s, a] / behavior[s, a]",
    ),
    Fault(
        "pythonic",
        "ordinary_importance_sampling",
        "zero-weight visits not counted",
        "off_policy.py",
        "return [fmean([w * g for w, g in pairs] or [0]) for pairs in found]",
        "return [fmean([w * g for w, g in pairs if w] or [0]) for pairs in found]",
    ),
    Fault(
        "pythonic",
        "ordinary_importance_sampling",
        "other: weights are capped at 1000",
        "off_policy.py",
        "return [fmean([w * g for w, g in pairs] or [0]) for pairs in found]",
        "return [fmean([min(w, 1000) * g for w, g in pairs] or [0]) for pairs in found]",
    ),
    Fault(
        "vectorised",
        "ordinary_importance_sampling",
        "counts start at 1",
        "off_policy.py",
        "return (top / bottom.clip(1)).astype(np.float32)",
        "return (top / (bottom + 1)).astype(np.float32)",
    ),
    Fault(
        "vectorised",
        "ordinary_importance_sampling",
        "other: repeated visits in an episode count once",
        "off_policy.py",
        "np.add.at(bottom, s, 1)",
        "bottom[s] += 1",
    ),
    Fault(
        "objects",
        "ordinary_importance_sampling",
        "runs weighted importance sampling instead",
        "off_policy.py",
        "ordinary_importance_sampling = partial(state_values, record=scale_the_return)",
        "ordinary_importance_sampling = partial(state_values, record=weigh_the_visit)",
    ),
    Fault(
        "plain",
        "weighted_importance_sampling",
        "ratio upside down",
        "off_policy.py",
        "G = r + gamma * G\n            W *= target[s, a] / behavior[s, a]\n            if W == 0:",
        "G = r + gamma * G\n"
        "            W *= behavior[s, a] / target[s, a] if target[s, a] else 0.0\n"
        "            if W == 0:",
    ),
    Fault(
        "plain",
        "weighted_importance_sampling",
        "other: tiny weights are taken as 0",
        "off_policy.py",
        "G = r + gamma * G\n"
        "            W *= target[s, a] / behavior[s, a]\n"
        "            if W == 0:\n"
        "                break",
        "G = r + gamma * G\n"
        "            W *= target[s, a] / behavior[s, a]\n"
        "            if W < 1e-12:\n"
        "                break",
    ),
    Fault(
        "pythonic",
        "weighted_importance_sampling",
        "discount not passed on",
        "off_policy.py",
        "def weighted_importance_sampling(episodes, target, behavior, *, gamma):\n"
        "    found = samples(episodes, target, behavior, gamma)",
        "def weighted_importance_sampling(episodes, target, behavior, *, gamma):\n"
        "    found = samples(episodes, target, behavior)",
    ),
    Fault(
        "vectorised",
        "weighted_importance_sampling",
        "own action left out of the weight",
        "off_policy.py",
        "rho = _tails(target[s, a] / behavior[s, a])",
        "rho = _tails(np.append((target[s, a] / behavior[s, a])[1:], 1.0))",
    ),
    Fault(
        "vectorised",
        "weighted_importance_sampling",
        "other: the divisor has a floor",
        "off_policy.py",
        "return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0).astype(np.float32)",
        "return np.divide(top, bottom.clip(1e-30), out=np.zeros_like(top), where=bottom > 0).astype(np.float32)",
    ),
    Fault(
        "objects",
        "weighted_importance_sampling",
        "runs ordinary importance sampling instead",
        "off_policy.py",
        "weighted_importance_sampling = partial(state_values, record=weigh_the_visit)",
        "weighted_importance_sampling = partial(state_values, record=scale_the_return)",
    ),
    Fault(
        "plain",
        "off_policy_mc_prediction",
        "leaves the episode before the update",
        "off_policy.py",
        "for s, a, r, _, _ in reversed(episode):\n"
        "            G = r + gamma * G\n"
        "            C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            W *= target[s, a] / behavior[s, a]",
        "for s, a, r, _, _ in reversed(episode):\n"
        "            G = r + gamma * G\n"
        "            if target[s, a] == 0:\n"
        "                break\n"
        "            C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            W *= target[s, a] / behavior[s, a]",
    ),
    Fault(
        "plain",
        "off_policy_mc_prediction",
        "initial value stays in the mean",
        "off_policy.py",
        "def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):\n"
        "    C = np.zeros(q.shape)",
        "def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):\n"
        "    C = np.ones(q.shape)",
    ),
    Fault(
        "plain",
        "off_policy_mc_prediction",
        "other: cumulative weights restart in each episode",
        "off_policy.py",
        "def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):\n"
        "    C = np.zeros(q.shape)\n"
        "    for episode in episodes:\n"
        "        G = 0.0\n"
        "        W = 1.0\n"
        "        for s, a, r, _, _ in reversed(episode):",
        "def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):\n"
        "    C = np.zeros(q.shape)\n"
        "    for episode in episodes:\n"
        "        G, C = 0.0, np.zeros(q.shape)\n"
        "        W = 1.0\n"
        "        for s, a, r, _, _ in reversed(episode):",
    ),
    Fault(
        "pythonic",
        "off_policy_mc_prediction",
        "own action included in the weight",
        "off_policy.py",
        "weights = [*importance_ratios(episode, target, behavior)[1:], 1.0]",
        "weights = importance_ratios(episode, target, behavior)",
    ),
    Fault(
        "pythonic",
        "off_policy_mc_prediction",
        "other: pairs seen only with no weight are set to 0",
        "off_policy.py",
        "[weighted_mean(found[s, a], initial) for a, initial in enumerate(row)]",
        "[weighted_mean(found[s, a], 0 if found[s, a] else initial) for a, initial in enumerate(row)]",
    ),
    Fault(
        "vectorised",
        "off_policy_mc_prediction",
        "discount not passed on",
        "off_policy.py",
        "top, bottom = np.zeros((2, *q.shape))\n"
        "    for s, a, G in (_columns(episode, gamma) for episode in episodes):",
        "top, bottom = np.zeros((2, *q.shape))\n"
        "    for s, a, G in (_columns(episode) for episode in episodes):",
    ),
    Fault(
        "vectorised",
        "off_policy_mc_prediction",
        "other: tiny weights are taken as 0",
        "off_policy.py",
        "return np.where(bottom > 0, top / bottom, q).astype(np.float32)",
        "return np.where(bottom > 1e-12, top / bottom, q).astype(np.float32)",
    ),
    Fault(
        "objects",
        "off_policy_mc_prediction",
        "own action included in the weight",
        "off_policy.py",
        "for step, gain, later, _ in Weigher(self.target, self.behavior)(episode, self.gamma):",
        "for step, gain, _, later in Weigher(self.target, self.behavior)(episode, self.gamma):",
    ),
    Fault(
        "plain",
        "off_policy_mc_control",
        "leaves the episode before the update",
        "off_policy.py",
        "for s, a, r, _, _ in reversed(episode):\n"
        "            G = r + gamma * G\n"
        "            C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            if a != np.argmax(q[s]):",
        "for s, a, r, _, _ in reversed(episode):\n"
        "            G = r + gamma * G\n"
        "            if a != np.argmax(q[s]):\n"
        "                break\n"
        "            C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            if a != np.argmax(q[s]):",
    ),
    Fault(
        "plain",
        "off_policy_mc_control",
        "ratio upside down",
        "off_policy.py",
        "W /= behavior[s, a]",
        "W *= behavior[s, a]",
    ),
    Fault(
        "plain",
        "off_policy_mc_control",
        "other: greediness is judged before the update",
        "off_policy.py",
        "C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            if a != np.argmax(q[s]):",
        "greedy = np.argmax(q[s])\n"
        "            C[s, a] += W\n"
        "            q[s, a] += W / C[s, a] * (G - q[s, a])\n"
        "            if a != greedy:",
    ),
    Fault(
        "pythonic",
        "off_policy_mc_control",
        "discount not passed on",
        "off_policy.py",
        "pending, w = list(zip(episode, gains(episode, gamma), strict=True)), 1.0",
        "pending, w = list(zip(episode, gains(episode), strict=True)), 1.0",
    ),
    Fault(
        "pythonic",
        "off_policy_mc_control",
        "other: weights are capped at a million",
        "off_policy.py",
        "w /= float(behavior[s][a])",
        "w = min(w / float(behavior[s][a]), 1e6)",
    ),
    Fault(
        "vectorised",
        "off_policy_mc_control",
        "ratio upside down",
        "off_policy.py",
        "W = _tails(np.append(1 / behavior[s, a][1:], 1.0))",
        "W = _tails(np.append(behavior[s, a][1:], 1.0))",
    ),
    Fault(
        "objects",
        "off_policy_mc_control",
        "maximum starts at 0",
        "off_policy.py",
        "return self.q[step[:2]] == self.q[step.state].max()",
        "return self.q[step[:2]] == self.q[step.state].max(initial=0)",
    ),
    Fault(
        "objects",
        "off_policy_mc_control",
        "other: an action within 0.01 of the best counts as greedy",
        "off_policy.py",
        "return self.q[step[:2]] == self.q[step.state].max()",
        "return self.q[step[:2]] >= self.q[step.state].max() - 0.01",
    ),
    Fault(
        "plain",
        "off_policy_expected_sarsa",
        "bootstraps past termination",
        "off_policy.py",
        "if not terminated:",
        "if True:",
    ),
    Fault(
        "plain",
        "off_policy_expected_sarsa",
        "runs Q-learning instead",
        "off_policy.py",
        "target += gamma * expected",
        "target += gamma * np.max(q[s2])",
    ),
    Fault(
        "pythonic",
        "off_policy_expected_sarsa",
        "state and next state mixed up",
        "off_policy.py",
        "*others, best = sorted(table[s2])",
        "*others, best = sorted(table[s])",
    ),
    Fault(
        "pythonic",
        "off_policy_expected_sarsa",
        "other: equal values are counted once",
        "off_policy.py",
        "*others, best = sorted(table[s2])",
        "*others, best = sorted(set(table[s2]))",
    ),
    Fault(
        "vectorised",
        "off_policy_expected_sarsa",
        "epsilon inverted",
        "off_policy.py",
        "policies = (1 - target_epsilon) * np.eye(n) + target_epsilon / n",
        "policies = target_epsilon * np.eye(n) + (1 - target_epsilon) / n",
    ),
    Fault(
        "vectorised",
        "off_policy_expected_sarsa",
        "other: the target policy is fixed at the start",
        "off_policy.py",
        "n = q.shape[1]\n"
        "    # Row i is the target policy when action i is the greedy one.\n"
        "    policies = (1 - target_epsilon) * np.eye(n) + target_epsilon / n\n"
        "    for s, a, r, s2, end in (step for episode in episodes for step in episode):\n"
        "        mean = policies[q[s2].argmax()] @ q[s2]",
        "n, greedy = q.shape[1], q.argmax(axis=1)\n"
        "    # Row i is the target policy when action i is the greedy one.\n"
        "    policies = (1 - target_epsilon) * np.eye(n) + target_epsilon / n\n"
        "    for s, a, r, s2, end in (step for episode in episodes for step in episode):\n"
        "        mean = policies[greedy[s2]] @ q[s2]",
    ),
    Fault(
        "objects",
        "off_policy_expected_sarsa",
        "truncation taken as termination",
        "off_policy.py",
        "for step in episode:",
        "for step in [*episode[:-1], episode[-1]._replace(terminated=True)]:",
    ),
]
