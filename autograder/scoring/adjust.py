"""From the exercises' scores to the total, by the course's policy: on Gradescope and in `batch`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from autograder.scoring.policy import Policy, for_student, is_among


class Handing(NamedTuple):
    """Who handed a submission in, and when."""

    names: Collection[str] = ()  # every email, id and name of its authors, and its own label
    time: datetime | None = None
    due: datetime | None = None  # by the platform, for everyone
    extended: datetime | None = None  # by the platform, for these authors
    earlier_score: float | None = None  # of this same submission


class Adjusted(NamedTuple):
    scores: dict[str, float]
    total: float
    reasons: list[str]  # for the student. None gives away the hidden questions' score


def time_of(text: object) -> datetime | None:
    """As the platforms write it. Python 3.10 reads neither `Z` nor nine decimals."""
    found = re.match(r"([\d-]{10})[T ]([\d:]{8})[.\d]* ?(Z|[+-]\d\d:?\d\d)", str(text))
    return found and datetime.strptime(" ".join(found.groups()), "%Y-%m-%d %H:%M:%S %z")


def adjust(policy: Policy, handing: Handing, scores: Mapping[str, float]) -> Adjusted:
    scores, reasons = dict(scores), list[str]()
    overrides = [one for one in policy.overrides if is_among(one.student, handing.names)]
    for one in overrides:
        if one.exercise:
            old = scores.get(one.exercise, 0)
            scores[one.exercise] = max(old + one.add, 0) if one.score is None else one.score
            reasons.append(_said(one.exercise, one.score, one.add, one.reason))
    reasons += [f"{name} is extra credit." for name in policy.extra_credit]
    share, why = _lateness(policy, handing)
    total, reasons = sum(scores.values()) * share, [*reasons, *why]
    floors = for_student(policy.at_least, handing.names)
    if policy.keep_higher_score and handing.earlier_score is not None:
        floors.append(handing.earlier_score)
    if floors:
        total = max(total, *floors)
        reasons.append("This was graded before. The higher of the two scores counts.")
    for one in overrides:
        if not one.exercise:
            total = max(total + one.add, 0) if one.score is None else one.score
            reasons.append(_said("The total", one.score, one.add, one.reason))
    return Adjusted(scores, round(total, 4), reasons)


def _said(what: str, score: float | None, add: float, reason: str) -> str:
    change = f"changed by {add:+g}" if score is None else f"set to {score:g}"
    return f"{what} is {change}: {reason}"


def _lateness(policy: Policy, handing: Handing) -> tuple[float, list[str]]:
    """The share that is left, and why."""
    due = policy.due or handing.due
    time = max(for_student(policy.handed_in, handing.names), default=handing.time)
    if not (policy.late_percent_per_day and due and time):
        return 1, []
    own = max(filter(None, [due, handing.extended, *for_student(policy.extensions, handing.names)]))
    shown = f"{own:%Y-%m-%d %H:%M %z}"
    if time <= due:
        return 1, []
    if time <= own + timedelta(minutes=policy.grace_minutes):
        excuse = f"your extension to {shown}" if own > due and time <= own else "the grace period"
        return 1, [f"No late penalty, by {excuse}."]
    days = ceil((time - own) / timedelta(days=1))
    percent = min(days * policy.late_percent_per_day, 100)
    return 1 - percent / 100, [
        f"{percent:g}% is taken off: it was due {shown}, and came {days} day(s) late, counting "
        "each day begun."
    ]
