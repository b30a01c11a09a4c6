"""Which exercises of a homework are played, and what knows their right updates."""

from __future__ import annotations

from collections.abc import Collection

from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.pipeline import oracle_for
from autograder.play.key import KeyWithMoments
from autograder.play.scenes import Scenes
from autograder.reference.oracle import Oracle


def oracle_to_play(course: Course, homework: Homework) -> Oracle:
    return oracle_for(course, homework) if course.has_solutions else KeyWithMoments(homework)


def playable(homework: Homework, oracle: Oracle, only: Collection[str] = ()) -> list[Scenes]:
    """Those among `only`, or else all that can be played."""
    every = {name: Scenes(exercise, oracle) for name, exercise in homework.exercises.items()}
    chosen = [one for name, one in every.items() if name in only or not only]
    if only and (idle := [one.exercise.name for one in chosen if not one.watched]):
        others = ", ".join(name for name, one in every.items() if one.watched)
        raise Problem(
            f"{idle[0]} does not learn a table step by step, so there is nothing to play. "
            + (f"Choose from: {others}" if others else "No exercise of this homework does.")
        )
    return [one for one in chosen if one.watched]
