"""Apply the course's policy to Gradescope's result, and tell the student of each adjustment."""

from __future__ import annotations

import json
from typing import Any

from autograder.model.results import HomeworkResult
from autograder.scoring.adjust import Handing, adjust, time_of
from autograder.scoring.limit import COUNTED, latest_result, next_allowed, used_up
from autograder.scoring.policy import Policy

OVER_LIMIT = "over_limit"  # in extra_data
EARLIER = "What follows is your earlier result.\n\n"


class Rules:
    """`metadata` is Gradescope's record of this submission. A staff test leaves much empty."""

    def __init__(self, policy: Policy, metadata: dict[str, Any]) -> None:
        self.policy, self.metadata, self.used = policy, metadata, used_up(metadata)
        users = metadata.get("users") or []
        names = [str(user.get(key) or "") for user in users for key in ("email", "sid", "name")]
        extended = (time_of((user.get("assignment") or {}).get("due_date")) for user in users)
        due = time_of((metadata.get("assignment") or {}).get("due_date"))
        self.handing = Handing(
            [*names, f"submission_{metadata.get('id')}"],
            time_of(metadata.get("created_at")),
            due,
            max((time for time in extended if time and time != due), default=None),
        )

    def over_the_limit(self) -> str:
        """The earlier result with a notice, if this submission is one too many."""
        again = next_allowed(self.policy, self.used, self.handing.time)
        data = latest_result(self.metadata)
        if not (again and data.get("tests")):  # with no result to stand on, it is graded
            return ""
        earlier = str(data.get("output")).split(EARLIER)[-1]
        data["output"] = (
            f"This submission was not graded: the limit is {self._limit()}. You can submit again "
            f"after {again:%Y-%m-%d %H:%M %z}. {EARLIER}{earlier}"
        )
        state = {COUNTED: [time.isoformat() for time in self.used], OVER_LIMIT: True}
        data["extra_data"] = (data.get("extra_data") or {}) | state
        return json.dumps(data, allow_nan=False)

    def _limit(self) -> str:
        return f"{self.policy.most_submissions:g} in {self.policy.window_hours:g} hours"

    def apply(self, result: HomeworkResult, data: dict[str, Any]) -> None:
        scores = {one.name: one.score for one in result.exercises}
        scores, data["score"], reasons = adjust(self.policy, self.handing, scores)
        for test in data["tests"]:
            test["score"] = round(scores[test["tags"][0]], 4)
            if test["tags"][0] in self.policy.extra_credit:
                test["max_score"] = 0
        counts = result.is_graded and not result.problem
        used = filter(None, [*self.used, self.handing.time if counts else None])
        data["extra_data"][COUNTED] = [time.isoformat() for time in used]
        if self.policy.most_submissions:
            verb = "counts" if counts else "does not count"
            reasons.append(f"The limit is {self._limit()}. This one {verb}.")
        data["output"] = "\n".join([data["output"], *reasons])
