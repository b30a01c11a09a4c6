"""Sample submission for homework 3: a family of agents, and an unguarded experiment."""

from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
from toolkit import Averages, Exercise, backwards, soft_maximum

from shared import Step, argmax
from shared.envs import RandomMDP, Recorder

np.random.seed(0)


@dataclass
class Explorer:
    epsilon: float
    rng: np.random.Generator

    def __call__(self, values):
        if self.rng.binomial(1, self.epsilon):
            return int(self.rng.uniform(0, len(values)))
        return argmax(values, self.rng)


def epsilon_greedy(values, *, epsilon, rng):
    return Explorer(epsilon, rng)(values)


class Agent:
    def __init__(self, env, *tables, n_episodes, gamma, rng, alpha=None, epsilon=0.0):
        self.env, self.tables, self.table = env, tables, tables[0]
        self.n_episodes, self.gamma, self.alpha, self.rng = n_episodes, gamma, alpha, rng
        self.explorer = Explorer(epsilon, rng)
        self.prepare()

    def prepare(self):
        self.planned = None

    def begin(self):
        self.planned = None
        return self.env.reset()[0]

    def act(self, state):
        return self.explorer(self.table[state])

    def play(self):
        """Yield the steps of one episode. An action in `planned` is played next."""
        state, over = self.begin(), False
        while not over:
            action = self.act(state) if self.planned is None else self.planned
            self.planned = None
            after, reward, terminated, truncated, _ = self.env.step(action)
            yield Step(state, action, reward, after, terminated)
            state, over = after, terminated or truncated

    def result(self):
        return self.table

    def run(self):
        for _ in range(self.n_episodes):
            self.learn(self.play())
        return self.result()


class MonteCarlo(Agent):
    def prepare(self):
        self.means = Averages(self.table)

    def learn(self, steps):
        for step, gain in backwards(list(steps), self.gamma):
            self.means.add((step.state, step.action), gain)


class ExploringStarts(MonteCarlo):
    def begin(self):
        start, self.planned = divmod(np.random.randint(self.table.size), self.table.shape[1])
        return self.env.reset(options={"state": start})[0]


class TemporalDifference(Agent):
    def entry(self, step):
        return step.state, step.action

    def learn(self, steps):
        for step in steps:
            entry = self.entry(step)
            ahead = 0.0 if step.terminated else self.value(step.next_state)
            self.table[entry] += self.alpha * (step.reward + self.gamma * ahead - self.table[entry])


class Sarsa(TemporalDifference):
    def value(self, state):
        self.planned = self.act(state)
        return self.table[state, self.planned]


class QLearning(TemporalDifference):
    def value(self, state):
        return self.table[state].max()


class ExpectedSarsa(TemporalDifference):
    def value(self, state):
        return soft_maximum(self.table[state], self.explorer.epsilon)


class DoubleQ(TemporalDifference):
    def act(self, state):
        return self.explorer(sum(table[state] for table in self.tables))

    def entry(self, step):
        coin = self.rng.integers(2)
        self.table, self.critic = self.tables[coin], self.tables[1 - coin]
        return super().entry(step)

    def value(self, state):
        return self.critic[state, argmax(self.table[state], self.rng)]

    def result(self):
        return self.tables


class Afterstates(TemporalDifference):
    def options(self, state):
        return {action: self.table[i] for action, i in self.env.afterstates(state).items()}

    def act(self, state):
        actions, values = zip(*self.options(state).items(), strict=True)
        return actions[self.explorer(values)]

    def entry(self, step):
        return self.env.afterstates(step.state)[step.action]

    def value(self, state):
        return max(self.options(state).values())


mc_exploring_starts = Exercise(ExploringStarts)
mc_control = Exercise(MonteCarlo)
sarsa = Exercise(Sarsa)
q_learning = Exercise(QLearning)
expected_sarsa = Exercise(ExpectedSarsa)
double_q_learning = Exercise(DoubleQ)
afterstate_learning = Exercise(Afterstates)

settings = {"n_episodes": 100, "gamma": 0.9, "alpha": 0.2, "epsilon": 0.1}
for name, method in {"Sarsa": sarsa, "Q-learning": q_learning}.items():
    world = Recorder(RandomMDP(max_steps=50))
    method(world, np.zeros((5, 3)), rng=np.random.default_rng(1), **settings)
    plt.plot(np.cumsum(world.returns), label=name)
plt.xlabel("episode")
plt.ylabel("reward so far")
plt.legend()
plt.show()
