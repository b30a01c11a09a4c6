"""Episodes and worlds as kinds of argument. Nothing else in the grader imports `shared`."""

from autograder.rl import episodes, samplers, worlds  # noqa: F401  (which register their adapters)
from autograder.values.calls import DESCRIBING

DESCRIBING.update(["n_states", "n_actions", "n_episodes"])
