"""What a worker process runs: `runner/worker.py`, with the course's kinds of value."""

import autograder.rl  # noqa: F401
from autograder.runner.worker import main

__all__ = ["main"]
