"""The judges of homework 5's tasks. One is a closed form and one only pulls, so neither learns."""

from math import ceil, log

import numpy as np
from numpy.random import Generator

from autograder.authoring import Miss, Proxy, Rng, numbers

N_BANDITS, N_ARMS, N_ROUNDS, N_PULLS = 500, 16, 8, 32


def pulls_to_give_up(rewards: list[float], start: float, alpha: float) -> list[float]:
    """For each worse arm, before rounding up."""
    best, *others = rewards
    return [log((best - reward) / (start - reward)) / log(1 - alpha) for reward in others]


def explores_that_long(solve: Proxy, rng: Generator) -> None:
    """Makes a greedy agent try each worse arm exactly as often as is asked."""
    solved = 0
    while solved < 6:
        rewards = sorted((rng.choice(50, 3, replace=False) / 10).tolist(), reverse=True)
        # Settings are drawn first, so that the pulls can be had.
        needed = pulls_to_give_up(rewards, rng.choice([6, 10, 20, 50]), rng.integers(1, 9) / 20)
        if any(abs(one - round(one)) < 0.1 for one in needed):
            continue
        wanted = list(map(ceil, needed))
        start, alpha = numbers(solve(rewards, pulls=wanted), "The answer", (2,))
        numbers(start, "start", low=5, high=1000)
        numbers(alpha, "alpha", low=0.01, high=0.99)
        got = [ceil(one - 1e-9) for one in pulls_to_give_up(rewards, start, alpha)]
        if got != wanted:
            raise Miss(f"With these, arm 1 is pulled {got[0]} time(s), and arm 2 {got[1]}.")
        solved += 1


def finds_best_arms(solve: Proxy, rng: Generator) -> list[float]:
    """Singles out the best arm in enough unseen bandits, within the budget of pulls."""
    poor = -rng.uniform(0.3, 0.5, (N_BANDITS, N_ARMS - 4))
    leads = np.hstack([np.tile([0.2, 0, 0, 0], (N_BANDITS, 1)), poor])
    means = rng.permuted(leads + rng.uniform(0.5, 0.6, (N_BANDITS, 1)), axis=1)
    wins, pulls = np.zeros((2, N_BANDITS, N_ARMS), dtype=int)
    for n_rounds in range(N_ROUNDS, 0, -1):
        answer = solve(wins, pulls, n_pulls=N_PULLS, n_rounds=n_rounds, rng=Rng(0))
        more = numbers(answer, "The pulls", means.shape, 0, N_PULLS, whole=True)
        if (most := more.sum(axis=1).max()) > N_PULLS:
            raise Miss(f"One bandit gets {most} pulls in a round, and the budget is {N_PULLS}.")
        wins, pulls = wins + rng.binomial(more, means), pulls + more
    chosen = ((wins + 1) / (pulls + 2)).argmax(axis=1)
    return list(map(float, chosen == means.argmax(axis=1)))
