"""What an exercise is played on. That follows from its parameters' names and its checks' cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from autograder.model.calls import Call, Events, Rng, Table
from autograder.model.cases import Case
from autograder.model.homework import RANDOM, Check, Exercise
from autograder.model.seeds import fingerprint, generator
from autograder.reference.oracle import Oracle
from autograder.rl import stage
from autograder.values import codec
from autograder.values.adapter import SCALARS, size
from autograder.values.calls import DESCRIBING, SHORT

VALUES = re.compile(r"[qv]\d?")  # the names of tables with a row for each state
SETTINGS = {"gamma": 0.9, "alpha": 0.5, "epsilon": 0.2, "target_epsilon": 0.2, "lam": 0.8, "n": 3}
SETTINGS |= {"n_planning": 3, "n_passes": 40, "n_rounds": 12, "n_sweeps": 1, "tol": 0.01}
BATCH_ALPHA = 0.02  # a pass adds up the increments of many visits
PLAYED, LOGGED, COMPARED = 30, 12, 3  # episodes
MAX_STEPS = 40  # in an episode
IN_FULL = 80  # steps, after which only the ends of episodes are shown, until the last one


class Moment(NamedTuple):
    """A point in the experience, and the call that stops there, if the exercise allows one."""

    title: str
    call: Call | None
    step: stage.Step | None = None  # the one that has just been taken
    is_cut: bool = False  # the call has a time limit here that the whole run has not


def case_of(call: Call) -> Case:
    """Its key is made from the call, so that the answers to another can never be taken for its."""
    return Case(call, key=fingerprint(codec.dumps(call.reseeded(0))))


class Scenes:
    def __init__(self, exercise: Exercise, oracle: Oracle) -> None:
        self.exercise, self.oracle = exercise, oracle
        self.parameters = [] if exercise.plain else oracle.parameters(exercise)

    def _cases(self, check: Check) -> list[Case]:
        given = self.exercise, check, generator("play")
        return self.oracle.short_cases(*given) or self.oracle.cases(*given)

    @cached_property
    def _sample(self) -> Call | None:
        """A call of the kind that the exercise takes, if it might learn a table."""
        learns = {"env", "episodes", "P"} & {*self.parameters} and "features" not in self.parameters
        if not learns or self.exercise.core.kind != RANDOM:
            return None
        calls = [case.call for case in self._cases(self.exercise.core) if size(case.call) <= SHORT]
        return max(calls, key=size, default=None)

    @cached_property
    def _stops_anywhere(self) -> bool:
        """If no check cuts an episode short, the exercise may count on complete ones."""
        checks = [check for check in self.exercise.checks if check.kind == RANDOM]
        return any(stage.cuts_short(case.call) for one in checks for case in self._cases(one))

    @cached_property
    def watched(self) -> Call | None:
        """A whole run of learning; None if the exercise cannot be played.

        A learner that the grid does not suit, such as a bandit's, plays one of its own cases.
        """
        sample = self._sample
        call = self._on_grid(compared=False) or (sample if sample and sample.env else None)
        return call if call and (call.env or "episodes" in self.parameters or _dial(call)) else None

    @cached_property
    def compared(self) -> Call | None:
        """A run that leaves nothing to chance, so that a handout can hold its right tables."""
        return self._on_grid(compared=True)

    @property
    def fits_grid(self) -> bool:
        return self.watched is not self._sample

    @property
    def is_comparable(self) -> bool:
        """Code that stops at a tolerance may sweep in any order, so no one update is right."""
        return "tol" not in self.parameters

    def _on_grid(self, compared: bool) -> Call | None:
        sample, returns = self._sample, self.exercise.returns
        if not sample or not any(map(VALUES.fullmatch, returns)):
            return None
        if sample.env and (getattr(sample.env, "moves", None) or "n_episodes" not in sample.kwargs):
            return None
        given = sample.by_name(self.parameters)
        values = _grid_arguments(given, compared, complete=not self._stops_anywhere)
        if any(name not in values and not _fits_any_world(one) for name, one in given.items()):
            return None
        chosen = [values.get(name, value) for name, value in given.items()]
        by_position = len(sample.args)
        keywords = dict(zip(sample.kwargs, chosen[by_position:], strict=True))
        return Call(tuple(chosen[:by_position]), keywords)

    def moments(self, call: Call, events: Events) -> list[Moment]:
        """Where to look at the table, given what the whole call played."""
        if dial := _dial(call):
            return list(_turns(call, dial))
        episodes, moments, done = stage.episodes_of(call, events), [], 0
        for number, episode in enumerate(episodes, 1):
            in_full = done < IN_FULL or number == len(episodes)
            done += len(episode)
            for time, step in enumerate(episode, 1):
                is_last = time == len(episode)
                if not (in_full or is_last):
                    continue
                stopped = None
                if step.terminated or self._stops_anywhere:
                    stopped = stage.until(call, number, 0 if step.terminated else time)
                if in_full:
                    title = f"Episode {number}, step {time}"
                    moments.append(Moment(title, stopped, step, is_cut=not is_last))
                else:
                    title = f"The end of episode {number}, after {time} steps"
                    moments.append(Moment(title, stopped))
        return moments

    def ends(self, call: Call) -> list[Moment]:
        """The end of each episode, whatever is played in it."""
        if not call.env:
            return [Moment("At the end", call)]
        numbers = range(1, call.kwargs.get("n_episodes", 1) + 1)
        return [Moment(f"After {one} episode(s)", stage.until(call, one, 0)) for one in numbers]


def _fits_any_world(value: Any) -> bool:
    return type(value) in SCALARS or type(value).__name__ in ("Rng", "Sampler")


def _grid_arguments(given: dict[str, Any], compared: bool, complete: bool) -> dict[str, Any]:
    world = stage.SmallCliff(MAX_STEPS, complete)
    behavior, target = world.toward_goal(0.4), world.toward_goal(0.2)
    values: dict[str, Any] = SETTINGS | dict(zip("PR", world.model(), strict=True))
    values |= {"env": world, "n_states": world.n_states, "n_actions": world.n_actions}
    values |= {"policy": target, "target": target, "behavior": behavior, "rng": Rng(0)}
    values |= {"step_size": stage.constant(0.5), "n_episodes": COMPARED if compared else PLAYED}
    values["episodes"] = stage.SmallCliff().logged(behavior, COMPARED if compared else LOGGED)
    if "n_passes" in given:
        values["alpha"] = BATCH_ALPHA
    if compared:
        values |= {"epsilon": 0.0, "n_passes": 4, "n_rounds": 4}
    for name in filter(VALUES.fullmatch, given):
        table = _uneven(name, target) if compared else np.zeros(target.shape)
        values[name] = table if np.ndim(given[name]) == 2 else table.min(axis=1)
    return values


def _uneven(name: str, policy: Table) -> Table:
    """Values without ties, which show mistakes that zeros would hide. Acting greedily in them
    follows the policy, so the first episode soon reaches the goal."""
    rng = generator(name)
    table = np.array([-(2 + rng.random(28).argsort()[: len(row)]) / 10 for row in policy])
    for row, action in zip(table, policy.argmax(axis=1), strict=True):
        row[[action, row.argmax()]] = row.max(), row[action]
    return table


def _dial(call: Call) -> str:
    """The keyword that says how long code works on experience or a model that it has in full."""
    counts = [key for key in call.kwargs if key.startswith("n_") and key not in DESCRIBING]
    return "" if call.env else next(iter(counts), "tol" if "tol" in call.kwargs else "")


def _turns(call: Call, dial: str) -> Iterator[Moment]:
    end = call.kwargs[dial]
    if dial == "tol":  # changes shrink by about gamma a sweep, so each of these allows one more
        values = [one for k in range(60) if (one := round(0.95 * 0.9**k, 3)) > end] + [end]
    else:
        values = list(range(1, end + 1))
    for value in values:
        yield Moment(f"{dial} = {value}", call._replace(kwargs=call.kwargs | {dial: value}))
