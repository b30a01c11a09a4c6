"""Parts that the four files of this sample submission have in common."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Model:
    P: np.ndarray
    R: np.ndarray
    gamma: float = 1.0

    def look_ahead(self, v):
        return self.R + self.gamma * self.P.dot(v)

    def under(self, policy):
        """The model with a single action, which follows `policy`."""
        return Model(policy[:, None] @ self.P, (policy * self.R).sum(1, keepdims=True), self.gamma)

    def restricted(self, actions):
        return self.under(np.identity(self.R.shape[1])[actions])

    def solve(self):
        """The values of a model with a single action."""
        system = np.identity(len(self.R)) - self.gamma * self.P[:, 0]
        return np.linalg.solve(system, self.R[:, 0])


@dataclass
class Averages:
    """Weighted means, written into `table` as they change."""

    table: np.ndarray
    mass: dict = field(default_factory=dict)

    def add(self, key, value, weight=1.0):
        if weight:
            self.mass[key] = self.mass.get(key, 0.0) + weight
            self.table[key] += weight / self.mass[key] * (value - self.table[key])


def backwards(episode, gamma=1.0):
    """Yield each step with its return, the last step first."""
    gain = 0.0
    for step in reversed(episode):
        gain = step.reward + gamma * gain
        yield step, gain


def forwards(episode, gamma=1.0):
    return reversed(list(backwards(episode, gamma)))


def soft_maximum(row, epsilon):
    """The mean of a row of action values under its epsilon-greedy policy."""
    best = row.max()
    return best - epsilon * (best - row.mean())


class Exercise:
    """Makes a function of a class: build an instance from the arguments, and run it."""

    def __init__(self, kind, **fixed):
        self.kind, self.fixed = kind, fixed

    def __call__(self, *args, **kwargs):
        return self.kind(*args, **(kwargs | self.fixed)).run()
