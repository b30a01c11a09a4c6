"""What student code may import. The environments are in `shared.envs`."""

from shared.draws import argmax, draw
from shared.episodes import Episode, Misuse, Step, Table
from shared.rollouts import rollout, rollouts
from shared.sampler import Sampler
from shared.step_sizes import StepSize, constant, decaying

__all__ = [
    "Episode",
    "Misuse",
    "Sampler",
    "Step",
    "StepSize",
    "Table",
    "argmax",
    "constant",
    "decaying",
    "draw",
    "rollout",
    "rollouts",
]
