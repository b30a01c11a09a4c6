"""The pictures and numbers on the page of homework 1."""

from matplotlib.axes import Axes

from assignments.drawing import BLUE, ORANGE, arrow, canvas, end, signed, state, write
from assignments.hw1_planning.checks import FOR_EVER, STAY_OR_GO
from autograder.authoring import picture
from shared.envs import Tiger

HEARING = Tiger().pomdp()[1][Tiger.LISTEN]


@picture(2.6, 2.6, height=1.6)
def one_state(*panels: Axes) -> None:
    worlds = {"For ever": FOR_EVER, "Stay or go": STAY_OR_GO}
    for axes, (title, (P, R)) in zip(panels, worlds.items(), strict=True):
        state(axes, (0, 0), "0", start=True)
        for action, reward in enumerate(R[0]):
            to = (0.0, 0.0) if P[0, action, 0] else (1.7, 0.0)
            arrow(axes, (0, 0), to, f"action {action}: {signed(reward)}", (ORANGE, BLUE)[action])
            if not P[0, action, 0]:
                end(axes, to)
        middle = 0.0 if P.all() else 0.7
        canvas(axes, (middle - 1.3, middle + 1.3), (-0.35, 0.85), title)


@picture(5, height=2.1)
def tiger(axes: Axes) -> None:
    for side, name in enumerate(("left", "right")):
        state(axes, (2 * side, 1.1), name)
        state(axes, (2 * side, 0), name)
        for heard, chance in enumerate(HEARING[side]):
            colour = BLUE if heard == side else ORANGE
            arrow(axes, (2 * side, 1.1), (2 * heard, 0), colour=colour)
            x, y = (2.4 * side - 0.2, 0.55) if heard == side else (0.6 + 0.8 * side, 0.95)
            write(axes, x, y, f"{chance:.0%}", color=colour, size=9)
    write(axes, -0.6, 1.1, "the tiger is on the\n(hidden state)", ha="right")
    write(axes, -0.6, 0, "you hear it on the\n(observation)", ha="right")
    canvas(axes, (-2.1, 2.5), (-0.35, 1.45))
