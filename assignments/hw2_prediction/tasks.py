"""The judges of homework 2's tasks. They use closed forms, so they hold no exercise."""

import re

import numpy as np
from numpy.random import Generator

from assignments.cases import chances
from autograder.authoring import Miss, Proxy, numbers

MOST_EPISODES, MOST_STEPS = 60, 10


def limits(words: list[str]) -> tuple[float, float]:
    """What Monte Carlo and TD make of A, from counts of letters alone."""
    text = " ".join(words)
    a, b = text.count("A"), text.count("B")
    aa, ab, ba, bb, a1, b1 = (
        len(re.findall(f"(?={pair})", text)) for pair in ("AA", "AB", "BA", "BB", "A1", "B1")
    )
    leaves_b = b - bb or 1  # without any B, it plays no part
    td = (a1 * leaves_b + ab * b1) / ((a - aa) * leaves_b - ab * ba)
    return sum(word.count("A") for word in words if word[-1] == "1") / a, td


def disagree(solve: Proxy, rng: Generator) -> None:
    """Makes batch Monte Carlo and batch TD(0) settle on the two given values."""
    for mc_tenths in rng.permutation(11)[:6].tolist():
        td_tenths = int(rng.choice([one for one in range(2, 9) if one != mc_tenths]))
        wanted = mc_tenths / 10, td_tenths / 10
        words = solve(mc=wanted[0], td=wanted[1])
        if not isinstance(words, list | tuple) or not 1 <= len(words) <= MOST_EPISODES:
            raise Miss(f"The answer should be a list of 1 to {MOST_EPISODES} strings.")
        for word in words:
            if not (isinstance(word, str) and re.fullmatch(f"[AB]{{1,{MOST_STEPS}}}[01]", word)):
                raise Miss(
                    f"An episode is 1 to {MOST_STEPS} letters, each A or B, and then 0 or 1. "
                    f"{word!r:.40} is not."
                )
        if "A" not in "".join(words):
            raise Miss("No episode visits A, so neither method learns its value.")
        mc, td = limits(list(words))
        if not np.allclose((mc, td), wanted, rtol=0, atol=0.005 + 1e-12):
            raise Miss(f"On these, Monte Carlo values A at {mc:.4g}, and TD(0) at {td:.4g}.")


def weighs_as_asked(solve: Proxy, rng: Generator) -> None:
    """Gives the first guess and each return their weights in the last estimate."""
    wanted = [chances(rng, (n + 1,), zeros=n > 3) for n in (2, 3, 3, 4, 5, 8)]
    # Always asked, so that a division by zero shows in a handout as it would on the server.
    wanted.append(np.array([0, 0, *chances(rng, (2,))]))
    for weights in wanted:
        n_returns = len(weights) - 1
        alphas = numbers(solve(weights.tolist()), "The step sizes", (n_returns,), 0, 1)
        shares = np.array(
            [alpha * np.prod(1 - alphas[at:]) for at, alpha in enumerate([1, *alphas])]
        )
        if not np.allclose(shares, weights, rtol=0, atol=1e-4):
            raise Miss(f"With these step sizes, the weights are {shares.round(4).tolist()}.")
