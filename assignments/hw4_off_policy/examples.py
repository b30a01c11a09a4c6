"""Episodes logged by playing at random."""

from functools import cache

from numpy.random import Generator

from shared import Episode, Table, rollouts
from shared.envs import Blackjack, MarsRover

# Sutton & Barto, Example 5.4. The value is solved from the model; the book's is a sample mean.
SOFT_13, BLACKJACK_VALUE = Blackjack.encode(13, dealer=2, usable_ace=True), -0.277204


@cache
def _policies() -> tuple[Table, Table]:
    return Blackjack().stick_from(20), Blackjack().uniform_policy()


def blackjack(rng: Generator, count: int) -> tuple[list[Episode], Table, Table]:
    """Hands from a soft 13 against a 2, the target policy, and the behaviour policy."""
    target, behavior = _policies()
    return rollouts(Blackjack(), behavior, count, rng, start=SOFT_13), target, behavior


def rover_logs(rng: Generator, count: int) -> list[Episode]:
    """The rewards are noisy, so that no two returns tie."""
    env = MarsRover(noise=0.3)
    return rollouts(env, env.uniform_policy(), count, rng)
