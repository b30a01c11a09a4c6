"""The limit on submissions in a window, from what Gradescope tells of the earlier ones."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any

from autograder.scoring.adjust import time_of
from autograder.scoring.policy import Policy

COUNTED = "counted"  # in a result's extra_data: the times of the submissions that were used up


def latest_result(metadata: dict[str, Any]) -> dict[str, Any]:
    """Only the latest submission comes with its result, and they come in no set order."""
    earlier = [one for one in metadata.get("previous_submissions") or () if one.get("results")]
    results = {time: one["results"] for one in earlier if (time := time_of(one["submission_time"]))}
    return dict(results[max(results)]) if results else {}


def used_up(metadata: dict[str, Any]) -> list[datetime]:
    """Each result carries these forward, so those that met a fault or the limit stay uncounted."""
    times = (latest_result(metadata).get("extra_data") or {}).get(COUNTED)
    if times is None:  # the chain is broken. Those that scored nothing may have been our fault
        times = [
            one["submission_time"]
            for one in metadata.get("previous_submissions") or ()
            if not one.get("autograder_error") and float(one.get("score") or 0) > 0
        ]
    return sorted(filter(None, map(time_of, times)))


def next_allowed(policy: Policy, used: list[datetime], now: datetime | None) -> datetime | None:
    """None if this submission is within the limit. `now` is its own time, so a regrade agrees."""
    window, most = timedelta(hours=policy.window_hours), int(policy.most_submissions)
    recent = [time for time in used if now and now - window < time < now]
    return recent[-most] + window if most and len(recent) >= most else None
