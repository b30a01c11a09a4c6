"""Follow a reference solution down every path that its draws allow.

References choose only through `shared.draw` and `shared.argmax`. Here those two become forks,
and the program is run again for each way through them. Given a recording, a path is dropped at
the first action that differs. So the way a student draws random numbers never matters, and draws
that nobody saw (a coin, an action never played) are simply tried both ways.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.model.calls import ERROR, Call, Events, Fault, NoResult, Reply, Rng, Table, is_env
from autograder.reference.live.program import Program
from autograder.reference.oracle import DIVERGED, TooManyPaths
from autograder.runner.calling import fault_of
from autograder.values.adapter import copy, world_adapter
from autograder.values.tables import parts_of

MAX_PATHS = 1200
MAX_CHOICES = 8000  # over all paths, so that a long case with unseen draws gives up soon


class Fork:
    __slots__ = ("options", "settled", "taken")

    def __init__(self, options: Sequence[int]) -> None:
        self.options, self.taken, self.settled = options, 0, False


class Choice(int):
    """A chosen number that remembers its fork. Once it is played as recorded, the fork's other
    options need no visit, which keeps a long replay linear."""

    fork: Fork


class Explorer:
    """Stands in for `draw`, `argmax` and the environment during one run of a program."""

    def __init__(self, forks: list[Fork], recording: Events | None, env: Any) -> None:
        self.forks, self.recording, self.env = forks, recording, env
        self.events: list[int] = []
        self.position = self.choices = 0

    def draw(self, chances: Sequence[float], rng: Any, among: Sequence[int] | None = None) -> int:
        options = among or range(len(chances))
        possible = [one for one, chance in zip(options, chances, strict=True) if chance > 0]
        return self._choose(possible)

    def argmax(self, values: Table, rng: Any = None) -> int:
        # Near-ties fork too: float32, another order of sums or np.isclose may each tip them.
        row = np.asarray(values).tolist()
        best = max(row)
        least = best if math.isinf(best) else best - 1e-6 - 2e-5 * abs(best)
        first = row.index(best)
        near = [index for index, value in enumerate(row) if value >= least and index != first]
        return self._choose([first, *near]) if near else first

    def _choose(self, options: list[int]) -> int:
        self.choices += 1
        if len(options) == 1:
            return options[0]
        if self.position == len(self.forks):
            if self.recording and len(self.events) < len(self.recording):
                event = self.recording[len(self.events)]
                likely = event if event >= 0 else -1 - event
                options.sort(key=likely.__ne__)  # the recorded one first
            self.forks.append(Fork(options))
        fork = self.forks[self.position]
        self.position += 1
        choice = Choice(fork.options[fork.taken])
        choice.fork = fork
        return choice

    def reset(self, *, options: dict[str, Any] | None = None) -> Any:
        result = self.env.reset(options=options)
        if options:
            self._record(options["state"], -1 - options["state"])
        return result

    def step(self, action: int) -> Any:
        result = self.env.step(int(action))
        self._record(action, int(action))
        return result

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)

    def _record(self, choice: int, event: int) -> None:
        time = len(self.events)
        self.events.append(event)
        if self.recording is None:
            return
        if event < 0 and time == len(self.recording):
            return  # a recording holds a start only once a step has followed it
        if time >= len(self.recording) or self.recording[time] != event:
            raise NoResult(DIVERGED, "")
        if isinstance(choice, Choice):
            choice.fork.settled = True


class _NoRng:
    def __getattr__(self, name: str) -> Any:
        raise TypeError(
            f"A reference cannot use rng.{name}: choose by shared.draw or shared.argmax."
        )


def paths(program: Program, n_parts: int, call: Call, recording: Events | None) -> Iterator[Reply]:
    """Every reply that the program can give; with a recording, only as far as each follows it."""
    forks: list[Fork] = []
    choices = 0
    worlds = None if call.env is None else world_adapter(call.env)
    for _ in range(MAX_PATHS):
        explorer = Explorer(forks, recording, worlds and worlds.unplayed(call.env, call.seed))
        reply = _run(program, n_parts, call, explorer)
        if worlds and recording is None and worlds.used_luck(explorer.env, call.seed):
            break  # every seed has paths of its own
        yield reply
        while forks and (forks[-1].settled or forks[-1].taken + 1 == len(forks[-1].options)):
            forks.pop()
        if not forks:
            return
        forks[-1].taken += 1
        choices += explorer.choices
        if choices > MAX_CHOICES:
            break
    raise TooManyPaths


def _run(program: Program, n_parts: int, call: Call, explorer: Explorer) -> Reply:
    def stand_in(value: Any) -> Any:
        if type(value) is Rng:
            return _NoRng()
        return explorer if is_env(value) else copy(value)

    try:
        swaps = {"draw": explorer.draw, "argmax": explorer.argmax}
        result = program.call_with(swaps, call.map(stand_in))
        return Reply(parts_of(result, n_parts), tuple(explorer.events))
    except Exception as error:
        fault = fault_of(error)
        if program.is_reference and fault.kind == ERROR:
            raise
        if fault.kind != DIVERGED and explorer.events and explorer.events[-1] < 0:
            explorer.events.pop()
        return Reply((), tuple(explorer.events), Fault(fault.kind, ""))
