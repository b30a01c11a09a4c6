"""One adapter for each kind of argument, and how results are read and compared."""

from autograder.values import functions, plain  # noqa: F401  (which registers Python's and numpy's kinds)
