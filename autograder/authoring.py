"""Everything that a homework's `checks.py` needs from the grader. docs/authors.md is the guide."""

from autograder.calls import Call, Rng, call
from autograder.checks.cases import Case, expect
from autograder.checks.counts import Count, count, repeats
from autograder.checks.proxy import Proxy
from autograder.homework import Exercise, Homework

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
