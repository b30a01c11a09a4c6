"""A course's rules on lateness, limits and overrides. docs/policy.md is the guide."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from autograder.model.course import RELEASED, names_for
from autograder.model.errors import Problem
from autograder.model.homework import QUESTIONS, Homework

POLICY = "policy.toml"
A_TIME = "a time with its offset and no quotes, as in 2027-01-31T23:59:00-08:00"


class Override(NamedTuple):
    student: str
    reason: str
    exercise: str = ""  # otherwise it is about the total
    score: float | None = None
    add: float = 0


@dataclass
class Policy:
    """By default, nothing is adjusted. A student is given by email, id, name or submission."""

    due: datetime | None = None
    late_percent_per_day: float = 0
    grace_minutes: float = 0
    most_submissions: float = 0
    window_hours: float = 24
    keep_higher_score: bool = False
    extra_credit: list[str] = field(default_factory=list)  # exercises that the total is not out of
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)  # where a download has no times
    at_least: dict[str, float] = field(default_factory=dict)
    overrides: list[Override] = field(default_factory=list)

    def out_of(self, homework: Homework) -> float:
        extra = (homework.worth(homework.exercises[name]) for name in self.extra_credit)
        return homework.total - sum(extra)

    @property
    def students(self) -> set[str]:
        return {*self.extensions, *self.handed_in, *(one.student for one in self.overrides)}


def for_student(table: Mapping[str, Any], names: Collection[str]) -> list[Any]:
    return [value for key, value in table.items() if is_among(key, names)]


def is_among(student: str, names: Collection[str]) -> bool:
    return student.strip().casefold() in {name.strip().casefold() for name in names if name}


def read_policy(root: Path, homework: Homework) -> Policy:
    if not (root / POLICY).exists():
        return Policy()
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        data = tomllib.loads((root / POLICY).read_text("utf-8-sig"))
        settings = {key: value for key, value in data.items() if key in vars(Policy())}
        for key in [key for key in data if key not in settings]:  # in the file's order
            if not isinstance(data[key], dict) or not _is_homework(root, key):
                raise ValueError(f"`{key}` is neither a homework nor a setting{_near(key)}")
            if key in names_for(homework.name):
                settings |= data[key]
        return Policy(**{key: _checked(key, value, homework) for key, value in settings.items()})
    except (ValueError, TypeError, AttributeError) as error:
        raise Problem(f"{POLICY} cannot be used: {error}") from None


def _is_homework(root: Path, key: str) -> bool:
    if (root / "assignments" / RELEASED).exists():  # a zip has only its own
        return True
    return any(key in names_for(one.name) for one in root.glob("assignments/*"))


def _near(key: str) -> str:
    return "".join(f". Is it `{one}`?" for one in get_close_matches(key, vars(Policy()), 1))


def _is_time(value: Any) -> bool:
    return isinstance(value, datetime) and value.tzinfo is not None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e9


def _all_are(test: Callable[[Any], bool], table: Any) -> bool:
    return isinstance(table, dict) and all(map(test, table.values()))


def _checked(key: str, value: Any, homework: Homework) -> Any:
    if key not in vars(Policy()):
        raise ValueError(f"`{key}` is not a setting{_near(key)}")
    if key == "overrides":
        return [_override(one, homework) for one in (value if type(value) is list else [value])]
    wanted, holds = "a number from 0 up", _is_number(value) and value >= 0
    if key == "due":
        wanted, holds = A_TIME, _is_time(value)
    elif key in ("extensions", "handed_in"):
        wanted, holds = f'lines of "student" = {A_TIME}', _all_are(_is_time, value)
    elif key == "at_least":
        wanted, holds = 'lines of "student" = points', _all_are(_is_number, value)
    elif key == "keep_higher_score":
        wanted, holds = "true or false", isinstance(value, bool)
    elif key == "extra_credit":
        wanted = f"a list of exercises, under [{homework.name}]"
        holds = isinstance(value, list) and set(value) <= homework.exercises.keys()
    if not holds:
        raise ValueError(f"`{key}` must be {wanted}.")
    return value


def _override(given: Any, homework: Homework) -> Override:
    table = given if isinstance(given, dict) else {}
    amounts = [table[key] for key in ("score", "add") if key in table]
    texts = all(isinstance(table.get(key), str) and table[key] for key in ("student", "reason"))
    known = table.get("exercise", "") in ("", QUESTIONS, *homework.exercises)
    has_amount = len(amounts) == 1 and _is_number(amounts[0])
    if not (texts and known and has_amount) or table.keys() - Override._fields:
        raise ValueError(
            "an override needs `student` and `reason` in quotes, a number for `score` or `add`, "
            f"and at most an `exercise` of {homework.name}. This one has {given}."
        )
    return Override(**table)
