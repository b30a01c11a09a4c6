"""Write a change to a table as a sum, worked back from the numbers before and after it.

No rule of learning is known here. Every line is true of the numbers, whatever code made them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.model.calls import Table
from autograder.rl.stage import Step

Entry = tuple[int, tuple[int, ...]]  # which table, and where in it
MAX_LINES = 8


def number(value: float) -> str:
    return f"{value + 0.0:.5g}"


def _term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=2e-5, abs_tol=2e-5)


def changed(before: Sequence[Table], after: Sequence[Table]) -> list[Entry]:
    """Leaves out what only rounding to float32 has moved."""
    return [
        (part, tuple(index))
        for part, (old, new) in enumerate(zip(before, after, strict=True))
        for index in np.argwhere(~np.isclose(old, new, 3e-7, 1e-12, equal_nan=True)).tolist()
    ]


class Arithmetic(NamedTuple):
    names: Sequence[str]  # of the tables
    actions: Sequence[str]  # their names, if they have any
    arguments: dict[str, Any]
    by_state: bool  # the tables' rows are states

    def action(self, action: float) -> str:
        named = action in range(len(self.actions))
        return self.actions[int(action)] if named else f"action {number(action)}"

    def name(self, entry: Entry) -> str:
        part, index = entry
        action = [self.actions[one] if self.actions else one for one in index[1:]]
        return f"{self.names[part]}[{', '.join(map(str, [*index[:1], *action]))}]"

    def happened(self, step: Step) -> str:
        after = "the episode terminated" if step.terminated else f"next state {step.next_state}"
        played = f"State {step.state}, {self.action(step.action)}"
        return f"{played}: reward {number(step.reward)}, {after}."

    def lines(
        self,
        before: Sequence[Table],
        after: Sequence[Table],
        step: Step | None,
        only: Sequence[Entry] = (),
    ) -> list[str]:
        """A line for each entry that changed, or for `only` those."""
        moved = changed(before, after)
        entries = sorted(
            only or moved, key=lambda one: (not self._is_played(one, step), self._is_action(one))
        )
        lines = []
        for entry in entries[:MAX_LINES]:
            old, new = (float(tables[entry[0]][entry[1]]) for tables in (before, after))
            name, alpha = self.name(entry), self._alpha
            is_step = alpha and self._is_played(entry, step)
            target = old + (new - old) / (alpha or 1)
            how = self._target(target, before, step) if step and is_step else []
            if entry not in moved and not how:
                lines.append(f"{name} stays {number(old)}")
            elif self._is_action(entry):
                lines.append(f"{name} becomes {self.action(new)}")
            elif step and is_step and (how or moved == [entry]):
                sum_ = f"{number(old)} + {number(alpha)} * ({number(target)} - {_term(old)})"
                lines += [*how, f"{name} = {sum_}", f"  = {number(new)}"]
            else:
                change = f"{'-' if new < old else '+'} {number(abs(new - old))}"
                lines.append(f"{name} = {number(old)} {change} = {number(new)}")
        if len(entries) > MAX_LINES:
            lines.append(f"and {len(entries) - MAX_LINES} more")
        return lines

    @property
    def _alpha(self) -> float:
        """0 unless the step size is constant."""
        first, power = self.arguments.get("step_size", (self.arguments.get("alpha", 0), 0))
        return 0 if power else float(first)

    def _is_action(self, entry: Entry) -> bool:
        return self.names[entry[0]] == "actions"

    def _is_played(self, entry: Entry, step: Step | None) -> bool:
        index = entry[1]
        return bool(step and self.by_state and index == (step.state, step.action)[: len(index)])

    def _target(self, target: float, tables: Sequence[Table], step: Step) -> list[str]:
        """The target as the reward and a value of the next state, if that is what it comes to."""
        if step.terminated and _close(target, step.reward):
            return [f"target = {number(target)}, the reward alone"]
        gamma = self.arguments.get("gamma")
        if not gamma or not all(step.next_state < len(table) for table in tables):
            return []
        ahead = (target - step.reward) / gamma
        values = {
            (part, (step.next_state, *index)): float(value)
            for part, table in enumerate(tables)
            for index, value in np.ndenumerate(table[step.next_state])
        }
        same = [entry for entry, value in values.items() if _close(value, ahead)]
        if same:
            ahead = values[same[0]]
            source = " or ".join(map(self.name, same))
            if len(same) == len(values) > 1:
                source = f"every value of state {step.next_state}"
        elif min(values.values()) < ahead < max(values.values()):
            source = f"among the values of state {step.next_state}, and equal to none"
        else:
            return []
        return [
            f"target = {number(step.reward)} + {number(gamma)} * {_term(ahead)} = {number(target)}",
            f"  where {number(ahead)} is {source}",
        ]
