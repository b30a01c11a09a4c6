"""The figures of homework 6."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw6_multi_step import checks
from assignments.hw6_multi_step.examples import rms, toward, walks
from autograder.authoring import Curve, Line, Proxy, figure
from shared import Episode, Table

COLOURS = ["#d9541e", "#23885b", "#1f6fb5", "#555555", "#8450a8", "#b8860b"]
SHARES = np.array([0, 0.06, 0.13, 0.22, 0.33, 0.46, 0.62, 0.8, 1])  # of a curve's largest alpha
WORST = 1.0  # or one run that diverges would swamp the mean and its band


def early_errors(
    update: Callable[[Episode, Table, float], Table], rng: Generator, top: float
) -> list[float]:
    """For each alpha up to `top`, the mean error after each of the same ten walks."""
    data, means = walks(rng, 10), []
    for alpha in (top * SHARES).tolist():
        v, errors = np.zeros(19), []
        for episode in data:
            v = update(episode, v, alpha) if alpha else v
            errors.append(min(rms(v), WORST))
        means.append(float(np.mean(errors)))
    return means


def draw_errors(lines: list[Line], axes: Axes) -> None:
    for line in lines:
        line.plot(axes, line.curve.options["top"] * SHARES)
    # The book's range, but a curve that stays outside it must still be seen.
    least = [line.mean[1:].min() for line in lines]
    limits = np.nanmin([0.22, *least]), np.nanmax([0.55, *least]) + 0.01
    axes.set(xlabel="step size α", xlim=(0, 1), ylim=limits)
    axes.set(ylabel="RMS error over 10 episodes")


def by_windows(learn: Proxy, rng: Generator, n: int, top: float) -> list[float]:
    return early_errors(
        lambda episode, v, alpha: learn([episode], v, gamma=1.0, alpha=alpha, n=n), rng, top
    )


@figure(
    "n-step TD on the 19-state walk",
    *(
        Curve(f"n = {n}", by_windows, checks.n_step_td, n=n, top=top, colour=colour)
        for n, top, colour in zip(
            (1, 2, 4, 8, 16, 64), (1.0, 1.0, 1.0, 1.0, 0.8, 0.3), COLOURS, strict=True
        )
    ),
    runs=20,
)
def walk_by_n(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 7.2, with fewer runs and fewer values of n. A middling n does best,
    and a larger n needs a smaller step."""
    draw_errors(lines, axes)


def by_traces(learn: Proxy, rng: Generator, lam: float, top: float) -> list[float]:
    return early_errors(
        lambda episode, v, alpha: learn([episode], v, gamma=1.0, alpha=alpha, lam=lam), rng, top
    )


def by_returns(returns_of: Proxy, rng: Generator, lam: float, top: float) -> list[float]:
    def update(episode: Episode, v: Table, alpha: float) -> Table:
        return toward(returns_of(episode, v, gamma=1.0, lam=lam), episode, v, alpha)

    return early_errors(update, rng, top)


LAMBDAS = {0.0: 1.0, 0.4: 1.0, 0.8: 1.0, 0.9: 0.62, 0.95: 0.38}  # each with TD's largest alpha


@figure(
    "TD(λ) and the off-line λ-return algorithm",
    *(
        curve
        for (lam, top), colour in zip(LAMBDAS.items(), COLOURS, strict=False)
        for curve in (
            Curve(f"TD({lam:g})", by_traces, checks.td_lambda, lam=lam, top=top, colour=colour),
            Curve(
                f"off-line, λ = {lam:g}",
                by_returns,
                checks.lambda_returns,
                lam=lam,
                top=1.0,
                colour=colour,
            ),
        )
    ),
    runs=16,
    widths=(5, 5),
)
def walk_by_lambda(lines: list[Line], left: Axes, right: Axes) -> None:
    """Sutton & Barto, Figure 12.6, with fewer runs and fewer values of λ; errors above 1 count as
    1. With small steps the two are much alike. With large ones, TD(λ) becomes unstable."""
    for axes, measure, title in ((left, by_traces, "TD(λ)"), (right, by_returns, "Off-line")):
        draw_errors([line for line in lines if line.curve.measure is measure], axes)
        axes.set_title(title)
