"""The one import that a course's files need from the grader. docs/authors.md is the guide."""

import autograder.rl  # noqa: F401  (so that episodes and worlds can be arguments)
from autograder.model.calls import Call, Rng, call
from autograder.model.cases import Case, expect
from autograder.model.counts import Count, count, repeats
from autograder.model.figures import Curve, figure
from autograder.model.homework import Exercise, Homework
from autograder.model.mistakes import FIRST, Edit, Mistake
from autograder.model.page import Runs, picture
from autograder.model.tasks import Miss, numbers
from autograder.report.lines import Line
from autograder.runner.proxy import Proxy
from autograder.values.adapter import Adapter, register

__all__ = [
    "FIRST",
    "Adapter",
    "Call",
    "Case",
    "Count",
    "Curve",
    "Edit",
    "Exercise",
    "Homework",
    "Line",
    "Miss",
    "Mistake",
    "Proxy",
    "Rng",
    "Runs",
    "call",
    "count",
    "expect",
    "figure",
    "numbers",
    "picture",
    "register",
    "repeats",
]
