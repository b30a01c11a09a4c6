"""Learning curves, from the actions that code played while its convergence was checked.

Grading keeps only the actions. They are played again here, and only when a plot is wanted.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from autograder.model.calls import Table
from autograder.model.results import Play
from autograder.values.adapter import world_adapter
from autograder.values.codec import loads

MOST_STEPS = 50_000  # that are played again for one plot, which takes a few tenths of a second
FEWEST_POINTS, MOST_POINTS = 5, 20
TREND = 3  # a ratio of variances, which is about 1 where nothing is learned


class Learning(NamedTuple):
    quantity: str
    unit: str  # of time
    times: Table
    curves: Table  # a row for each time that the code was called
    together: int  # how many episodes, or steps, are averaged in a point


def _played(play: Play) -> Any:
    """A `Recorder` that holds the episodes, or None if the actions do not fit the world."""
    world = loads(play.world)
    adapter = world_adapter(world)
    env = adapter.copy(world, play.seed)
    try:
        adapter.play_again(env, play.seed, play.events)
    except Exception:  # wrong code may play anything, and that must not cost it its report
        return None
    return env


def learning(plays: Sequence[Play]) -> Learning | None:
    """The curve of each episode's return; or of its length, if only that shows a trend.

    If each call is one episode, as on a bandit, that of the rewards. None if nothing varies.
    """
    steps = np.cumsum([len(play.events) for play in plays])
    kept = [play for play, total in zip(plays, steps, strict=True) if total <= MOST_STEPS]
    envs = [env for env in map(_played, kept) if env is not None and env.lengths]
    if all(len(env.lengths) == 1 for env in envs):
        rewards = [[step.reward for step in env.episodes[0]] for env in envs]
        return _averaged("reward", "step", rewards)
    returns = _averaged("return of an episode", "episode", [env.returns for env in envs])
    lengths = _averaged("steps in an episode", "episode", [env.lengths for env in envs])
    return lengths if not returns or (_has_trend(lengths) and not _has_trend(returns)) else returns


def _averaged(quantity: str, unit: str, rows: Sequence[Sequence[float]]) -> Learning | None:
    count = min(map(len, rows), default=0)
    table = np.array([row[:count] for row in rows], dtype=float)
    if count < FEWEST_POINTS or not np.ptp(table, axis=1).any():
        return None
    together = ceil(count / MOST_POINTS)
    starts = np.arange(0, count, together)
    sizes = np.diff([*starts, count])
    curves = np.add.reduceat(table, starts, axis=1) / sizes
    return Learning(quantity, unit, starts + (sizes + 1) / 2, curves, together)


def _has_trend(learned: Learning | None) -> bool:
    """Does the mean curve move by clearly more than the luck of so few calls would move it?"""
    if not learned:
        return False
    luck = learned.curves.var(axis=0).mean() / max(len(learned.curves) - 1, 1)
    return bool(learned.curves.mean(axis=0).var() > TREND * luck)
