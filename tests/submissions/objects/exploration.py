import numpy as np
from numpy.random import Generator

from shared import Sampler, StepSize, Table, constant  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def any_best(values, rng):
    return int(rng.choice(np.flatnonzero(values == np.max(values))))


def blend(old, target, alpha):
    return (1 - alpha) * old + alpha * target


def explore_or_exploit(env, values, epsilon, rng):
    greedy, other = any_best(values, rng), env.action_space.sample()
    return greedy if rng.random() >= epsilon else other


def run_bandit(env, agent):
    env.reset()
    env.reset()
    done = False
    while not done:
        arm = agent.act()
        _, reward, terminated, truncated, _ = env.step(arm)
        agent.learn(arm, reward)
        done = terminated or truncated
    env.reset()
    return agent


class GreedyAgent:
    def __init__(self, env, q, epsilon, step_size, rng):
        self.env, self.q, self.rng = env, np.asarray(q, dtype=float), rng
        self.epsilon, self.step_size = epsilon, step_size
        self.counts = [0] * len(q)

    def act(self):
        return explore_or_exploit(self.env, self.q, self.epsilon, self.rng)

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.q[arm] = blend(self.q[arm], reward, self.step_size(self.counts[arm]))


class BoundAgent:
    def __init__(self, n_actions, c, rng):
        self.q, self.counts = np.zeros(n_actions), np.zeros(n_actions, dtype=int)
        self.c, self.rng = c, rng

    def act(self):
        if not self.counts.all():
            return any_best(-self.counts, self.rng)
        bonus = self.c * np.sqrt(np.log(1 + self.counts.sum()) / self.counts)
        return any_best(self.q + bonus, self.rng)

    def learn(self, arm, reward):
        self.counts[arm] += 1
        self.q[arm] = blend(self.q[arm], reward, 1 / self.counts[arm])


class GradientAgent:
    def __init__(self, h, alpha, baseline, rng):
        self.h, self.alpha = np.asarray(h, dtype=float), alpha
        self.baseline, self.rng = baseline, rng
        self.mean, self.pulls = 0.0, 0

    def policy(self):
        weights = np.exp(self.h - self.h.max())
        return weights / weights.sum()

    def act(self):
        return self.rng.choice(len(self.h), p=self.policy())

    def learn(self, arm, reward):
        self.pulls += 1
        self.mean = blend(self.mean, reward, 1 / self.pulls)
        size = self.alpha * (reward - self.mean if self.baseline else reward)
        self.h -= size * self.policy()
        self.h[arm] += size


class ThompsonAgent:
    def __init__(self, a, b, sampler):
        self.a, self.b, self.sampler = a, b, sampler

    def act(self):
        return max(range(len(self.a)), key=self.draw)

    def draw(self, arm):
        return self.sampler.beta(self.a[arm], self.b[arm], key=arm)

    def learn(self, arm, reward):
        (self.a if reward else self.b)[arm] += 1


def epsilon_greedy_bandit(
    env: Env, q: Table, *, epsilon: float, step_size: StepSize, rng: Generator
) -> Table:
    return run_bandit(env, GreedyAgent(env, q, epsilon, step_size, rng)).q


def ucb_bandit(env: Env, *, n_actions: int, c: float, rng: Generator) -> Table:
    return run_bandit(env, BoundAgent(n_actions, c, rng)).q


def gradient_bandit(env: Env, h: Table, *, alpha: float, baseline: bool, rng: Generator) -> Table:
    rng.random()
    return run_bandit(env, GradientAgent(h, alpha, baseline, rng)).h


def thompson_sampling(env: Env, a: Table, b: Table, *, sampler: Sampler) -> tuple[Table, Table]:
    agent = run_bandit(env, ThompsonAgent(a, b, sampler))
    return agent.a, agent.b


class DynaModel:
    def __init__(self) -> None:
        self._steps = {}
        self._actions = {}

    def record(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        self._steps[int(state), int(action)] = (float(reward), int(next_state), bool(terminated))
        self._actions.setdefault(int(state), set()).add(int(action))

    def predict(self, state: int, action: int) -> tuple[float, int, bool]:
        return self._steps[state, action]

    def sample(self, sampler: Sampler) -> tuple[int, int]:
        state = sampler.choice(self._actions.keys())
        return state, sampler.choice(self._actions[state])

    def __len__(self) -> int:
        return len(self._steps)


class DynaAgent:
    def __init__(self, q, gamma, alpha):
        self.q, self.gamma, self.alpha = np.asarray(q, dtype=float), gamma, alpha
        self.model = DynaModel()

    def update(self, state, action, reward, next_state, terminated):
        target = reward if terminated else reward + self.gamma * self.q[next_state].max()
        self.q[state, action] = blend(self.q[state, action], target, self.alpha)

    def observe(self, *step):
        self.update(*step)
        self.model.record(*step)

    def plan(self, sampler):
        pair = self.model.sample(sampler)
        self.update(*pair, *self.model.predict(*pair))


def dyna_q(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    n_planning: int,
    rng: Generator,
    sampler: Sampler,
) -> Table:
    agent = DynaAgent(q, gamma, alpha)
    state, _ = env.reset()
    finished = 0
    while finished < n_episodes:
        action = explore_or_exploit(env, agent.q[state], epsilon, rng)
        next_state, reward, terminated, truncated, _ = env.step(action)
        agent.observe(state, action, reward, next_state, terminated)
        for _ in range(n_planning):
            agent.plan(sampler)
        state = next_state
        if terminated or truncated:
            finished += 1
            state, _ = env.reset()
    return agent.q
