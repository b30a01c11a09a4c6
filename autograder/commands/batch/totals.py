"""From what each submission earned to its grade: marks by hand, and then the course's policy."""

from __future__ import annotations

from dataclasses import replace

from autograder.commands.batch.by_hand import Marks
from autograder.commands.batch.outcome import GRADED, TO_MARK, Outcome
from autograder.commands.batch.roster import Entry
from autograder.model.homework import WRITTEN, Homework
from autograder.scoring.adjust import Handing, adjust
from autograder.scoring.policy import Policy, for_student, is_among

NO_TIME = (
    "It is late, but the download does not say by how much. Add it to handed_in in policy.toml."
)
OVER_LIMIT = "It was over the limit on submissions, so the earlier score on Gradescope stands."


def final(
    entry: Entry, outcome: Outcome, homework: Homework, policy: Policy, marks: Marks
) -> Outcome:
    time = entry.time
    if time and not time.tzinfo and policy.due:  # Blackboard's times are the course's own
        time = time.replace(tzinfo=policy.due.tzinfo)
    handing = Handing(entry.names, time if time and time.tzinfo else None)
    scores, said, waiting = dict(outcome.scores), [], False
    for question in homework.questions:
        if question.kind != WRITTEN or outcome.total is None:
            continue
        mark, comment = marks.get((entry.label, question.name), (0, "Not answered."))
        waiting |= mark is None
        if mark is not None:
            scores[question.name] = mark
            worth = homework.worth(question)
            said.append(f"{question.name}: {mark:g} of {worth:g}. {comment}".strip())
    # Earlier scores had no marks in them, and only Gradescope's had the late penalty.
    marked = sum(scores.values()) - sum(outcome.scores.values())
    earlier = [] if entry.old_score is None else [entry.old_score + marked]
    if outcome.earlier is not None:
        without = replace(policy, overrides=[])
        earlier.append(adjust(without, handing, {"": outcome.earlier + marked}).total)
    handing = handing._replace(earlier_score=max(earlier, default=None))
    scores, total, reasons = adjust(policy, handing, scores)
    outcome = outcome._replace(scores=scores, reasons=[*said, *reasons])
    if any(
        one.score is not None and not one.exercise and is_among(one.student, entry.names)
        for one in policy.overrides
    ):
        return outcome._replace(total=total)  # whatever became of the upload
    if outcome.status != GRADED:
        return outcome._replace(reasons=[])
    if entry.over_limit:
        return outcome._replace(total=entry.old_score, reasons=[OVER_LIMIT])
    has_time = for_student(policy.handed_in, entry.names)
    if policy.late_percent_per_day and entry.late and not has_time:
        return outcome._replace(total=None, notes=[*outcome.notes, NO_TIME])
    if waiting:
        return outcome._replace(status=TO_MARK, total=None)
    return outcome._replace(total=total)
