"""The judges of homework 1's tasks. They plan by trying every policy, so they hold no exercise."""

from itertools import product

import numpy as np
from numpy.random import Generator

from assignments.cases import between, chances, fraction, mixed
from autograder.authoring import Miss, Proxy, numbers
from shared import Table

TIE = 1e-10


def try_every_policy(P: Table, R: Table, gamma: float) -> tuple[Table, Table, float]:
    """The best actions, their values, and their lead over the next best."""
    n_states, n_actions = R.shape
    policies = np.array(list(product(range(n_actions), repeat=n_states)))
    pairs = np.arange(n_states), policies
    visits = np.linalg.inv(np.identity(n_states) - P[pairs] * gamma)
    earned = np.einsum("pst,pt->ps", visits, R[pairs])
    second, first = earned.sum(axis=1).argsort()[-2:]
    return policies[first], earned[first], float((earned[first] - earned[second]).sum())


def route_taken(
    prizes: tuple[int, int], gamma: float, slip: float, step_reward: float
) -> tuple[str, float]:
    """With its lead. The end cells are folded into the moves that reach them."""
    left = np.eye(7, k=-1)[1:-1] * (1 - slip) + np.eye(7, k=1)[1:-1] * slip
    moves = np.stack([left, left[::-1, ::-1]], axis=1)
    paid = step_reward + moves[:, :, [0, -1]] @ prizes * gamma
    actions, _, lead = try_every_policy(moves[:, :, 1:-1], paid, gamma)
    return "".join("LR"[action] for action in actions), lead


def takes_the_route(solve: Proxy, rng: Generator) -> None:
    """Makes the given route the rover's only optimal policy."""
    prizes, routes = (between(rng, 1, 4), between(rng, 8, 14)), set()
    prizes = prizes[::-1] if rng.random() < 0.5 else prizes
    for _ in range(60):  # settings are drawn first, so that every route can be had
        gamma, slip = rng.choice([0.2, 0.4, 0.6, 0.8, 0.95]), rng.choice([0, 0.2])
        route, lead = route_taken(prizes, gamma, slip, rng.choice([-4, -2, -1, 0, 2, 5]))
        routes |= {route} if lead > 1e-3 else set()
    for route in sorted(routes):
        gamma, slip, step_reward = numbers(solve(route, prizes=prizes), "The answer", (3,))
        numbers(gamma, "gamma", low=0, high=0.99)
        numbers(slip, "slip", low=0, high=0.4)
        numbers(step_reward, "step_reward", low=-5, high=5)
        taken, lead = route_taken(prizes, gamma, slip, step_reward)
        if lead < TIE:
            raise Miss(f"With these, {taken} is optimal, but it ties with another route.")
        if taken != route:
            raise Miss(f"With these, the optimal route is {taken}, and not {route}.")


def explains_the_policy(solve: Proxy, rng: Generator) -> None:
    """Makes the given values optimal, and the given actions the only optimal ones."""
    for n_states, n_actions in (2, 2), (3, 2), (3, 3), (4, 2), (4, 3):
        P = chances(rng, (n_states, n_actions, n_states), zeros=True)
        actions, v = rng.integers(n_actions, size=n_states), mixed(rng, n_states)
        answer = solve(P, actions, v, gamma=(gamma := fraction(rng, 0.5, 0.95)))
        R = numbers(answer, "R", (n_states, n_actions), -100, 100)
        best, values, lead = try_every_policy(P, R, gamma)
        if not np.allclose(values, v, rtol=0, atol=1e-4):
            raise Miss(f"With these rewards, the optimal values are {values.round(4).tolist()}.")
        if lead < TIE:
            raise Miss("The values are right, but more than one policy is optimal.")
        if (best != actions).any():
            raise Miss(f"The values are right, but the optimal actions are {best.tolist()}.")
