"""Everything that a homework's `checks.py` needs from the grader. docs/authors.md is the guide."""

from autograder.model.calls import Call, Rng, call
from autograder.model.cases import Case, expect
from autograder.model.counts import Count, count, repeats
from autograder.model.homework import Exercise, Homework
from autograder.runner.proxy import Proxy

__all__ = [
    "Call",
    "Case",
    "Count",
    "Exercise",
    "Homework",
    "Proxy",
    "Rng",
    "call",
    "count",
    "expect",
    "repeats",
]
