"""The oracle that has the solutions: it makes fresh cases and can answer for any call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

import numpy as np

from autograder.model.calls import Events, Reply
from autograder.model.cases import Case, made_by
from autograder.model.counts import Count
from autograder.model.course import Problem
from autograder.model.homework import Check, Exercise, Homework
from autograder.reference.live import replay
from autograder.reference.live.program import Program, definitions, reachable
from autograder.reference.oracle import REFERENCE, Hint
from autograder.runner.proxy import Failed, Proxy


class LiveOracle:
    live = True

    def __init__(self, homework: Homework) -> None:
        self.homework = homework
        self.solution = import_module(f"solutions.{homework.name}.{homework.module}")
        self.source = Path(str(self.solution.__file__)).read_text(encoding="utf-8")
        self._definitions = definitions(self.source)
        self._programs: dict[tuple[str, str], Program] = {}
        self._hints: dict[str, dict[str, Hint]] = {}
        self._counts: dict[tuple[str, str, str], list[Count] | None] = {}
        self._paths: WeakKeyDictionary[Case, dict[tuple[str, Events], list[Reply]]]
        self._paths = WeakKeyDictionary()

    @cached_property
    def notes(self) -> ModuleType:
        """The homework's `mistakes.py`, with any of MISTAKES, VARIANTS and EXPLANATIONS."""
        name = f"solutions.{self.homework.name}.mistakes"
        return import_module(name) if find_spec(name) else ModuleType(name)

    def program(self, exercise: Exercise, program: str = REFERENCE) -> Program:
        name = exercise.name
        if program != REFERENCE:
            self.hints(exercise)
        elif (name, REFERENCE) not in self._programs:
            if name not in self._definitions:
                raise Problem(f"The solution of {self.homework.name} has no function {name}.")
            used = reachable(self._definitions, name)
            texts = dict.fromkeys(text for key, text in self._definitions.items() if key in used)
            self._programs[name, program] = Program(name, "\n\n".join(texts), vars(self.solution))
        return self._programs[name, program]

    def variants(self, exercise: Exercise) -> list[Program]:
        """The reference, and the other correct programs that learn differently from it."""
        edits = getattr(self.notes, "VARIANTS", {}).get(exercise.name, [])
        variants = [self.program(exercise).edited(edit) for edit in edits]
        if None in variants:
            raise Problem(f"A variant of {exercise.name} edits text that the solution lacks.")
        return [self.program(exercise), *filter(None, variants)]

    def hints(self, exercise: Exercise) -> dict[str, Hint]:
        if exercise.name not in self._hints:
            hints = {}
            for mistake in getattr(self.notes, "MISTAKES", {}).get(exercise.name, []):
                forms = list(filter(None, map(self.program(exercise).edited, mistake.forms)))
                if not forms:
                    raise Problem(
                        f"The mistake {mistake.name!r} edits text that {exercise.name} lacks."
                    )
                for number, form in enumerate(forms, 1):
                    program = f"{mistake.name} ({number})"
                    hints[program] = Hint(mistake.name, mistake.hint, mistake.slip)
                    self._programs[exercise.name, program] = form
            self._hints[exercise.name] = hints
        return self._hints[exercise.name]

    def cases(self, exercise: Exercise, check: Check, rng: np.random.Generator) -> list[Case]:
        return [case for _ in range(check.rounds) for case in made_by(check, rng, self.solution)]

    def paths(
        self, exercise: Exercise, program: str, case: Case, events: Events
    ) -> Iterable[Reply]:
        known = self._paths.setdefault(case, {})
        if (program, events) in known:
            return known[program, events]
        found = replay.paths(
            self.program(exercise, program), len(exercise.returns), case.call, events
        )

        def remember() -> Iterator[Reply]:
            # Lazily, because of very many paths the first is usually the one that is wanted.
            seen = list(islice(found, 2 if case.call.env is None else 0))
            if len(seen) == 1:
                known[program, events] = seen
            yield from seen
            for path in found:
                seen.append(path)
                yield path
            known[program, events] = seen

        return remember()

    def proxy(self, exercise: Exercise, program: Program) -> Proxy:
        return Proxy(exercise, lambda call: program.run(exercise.name, len(exercise.returns), call))

    def counts(self, exercise: Exercise, program: str, check: Check) -> list[Count] | None:
        key = exercise.name, program, check.name
        if key not in self._counts:
            proxy = self.proxy(exercise, self.program(exercise, program))
            try:
                self._counts[key] = list(check.function(proxy, np.random.default_rng(0)))
            except Failed:
                self._counts[key] = None
        return self._counts[key]

    def answer(self, question: str) -> tuple[str, str]:
        explanations = getattr(self.notes, "EXPLANATIONS", {})
        return self.solution.ANSWERS[question], explanations.get(question, "")
