"""From the evidence of a failure to its diagnosis: name the mistake, and open up one case."""

from __future__ import annotations

from autograder.diagnosis.explain import explain
from autograder.diagnosis.naming import name_mistake
from autograder.diagnosis.notes import RESEEDS
from autograder.diagnosis.shrink import shrink
from autograder.judge.exam import Exam
from autograder.model.calls import ACCIDENTS
from autograder.model.diagnosis import Diagnosis
from autograder.model.evidence import Evidence, Trial
from autograder.model.mistakes import Hint
from autograder.submission.plan import Submission

RESEEDING = "reseeds with a constant"
STATE_KEPT = (
    "The same call is right when it is the first one made, so something is kept from earlier "
    "calls. Look for a global variable, a cache, or a list or dict as a default argument."
)


def diagnose(
    exam: Exam, evidence: Evidence, submission: Submission | None, explained: bool = True
) -> Diagnosis:
    """It may ask the code more, but what it learns that way earns no check."""
    first, mistake = evidence.failed[0], name_mistake(exam, evidence)
    habit = printed = None
    if not (first.wrong or first.fault):
        place = submission.constant_seeding(exam.exercise.name) if submission else ""
        if place and (not mistake or mistake.name == RESEEDING):
            habit = Hint(RESEEDING, RESEEDS.format(place))
    if not explained:
        return Diagnosis(mistake, habit)
    if (wrong := first.wrong) and not (wrong.reply.fault and wrong.reply.fault.kind in ACCIDENTS):
        if not mistake and _keeps_state(exam, evidence, wrong):
            habit = Hint("state kept between calls", STATE_KEPT)
        else:
            wrong = shrink(exam, wrong)
        if evidence.printed and not evidence.accidents:  # show what this one call prints
            exam.runner.printed()
            exam.ask(wrong.call)
            printed = exam.runner.printed()
    return Diagnosis(
        mistake, habit, explain(exam, first._replace(wrong=wrong), submission), printed
    )


def _keeps_state(exam: Exam, evidence: Evidence, failure: Trial) -> bool:
    """Does a fresh worker, acting just the same, get the failed call right?"""
    # Nothing can have been kept from earlier calls if the very first one went wrong.
    if not exam.is_right(evidence.trials[0]) or not exam.runner.restart():
        return False
    fresh = failure._replace(reply=exam.ask(failure.call))
    if not exam.is_right(fresh):
        return False
    # Code that draws from a generator of its own may just have been luckier.
    acted_alike = bool(fresh.reply.events) and fresh.reply.events == failure.reply.events
    return acted_alike or not failure.call.seed
