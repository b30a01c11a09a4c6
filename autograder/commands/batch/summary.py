"""The class at a glance, for planning the next lecture."""

from __future__ import annotations

from collections import Counter
from statistics import mean, median

from autograder.commands.batch.outcome import GRADED, Outcome
from autograder.commands.batch.roster import Entry
from autograder.commands.batch.sheets import Graded, worths
from autograder.model.homework import Homework
from autograder.report.html import render

CLOSE = 0.005  # scores are shown to two places


def changed(entry: Entry, outcome: Outcome) -> bool:
    old, new = entry.old_score, outcome.total
    return old is not None and new is not None and abs(old - new) > CLOSE


def summary_html(homework: Homework, graded: Graded, warning: str) -> str:
    outcomes = [outcome for _, outcome in graded if outcome.status == GRADED]
    totals = [outcome.total or 0.0 for outcome in outcomes]
    tenths = Counter(min(int(10 * total / homework.total), 9) for total in totals)
    exercises = [
        {
            "name": name,
            "share": mean(scores) / worth,
            "full": sum(score > worth - CLOSE for score in scores),
            "zero": scores.count(0),
        }
        for name, worth in worths(homework).items()
        if (scores := [outcome.scores[name] for outcome in outcomes])
    ]
    mistakes = [mistake for outcome in outcomes for mistake in outcome.mistakes]
    looks = [
        (entry, outcome, changed(entry, outcome))
        for entry, outcome in graded
        if outcome.status != GRADED or outcome.notes or entry.notes or changed(entry, outcome)
    ]
    return render(
        "summary.html",
        homework=homework,
        warning=warning,
        submissions=len(graded),
        graded=len(outcomes),
        averages={"mean": mean(totals), "median": median(totals)} if totals else {},
        tenths=[tenths[tenth] for tenth in range(10)],
        exercises=exercises,
        mistakes=Counter((exercise, name) for exercise, name, _ in mistakes).most_common(15),
        hints={(exercise, name): hint for exercise, name, hint in mistakes},
        looks=sorted(looks, key=lambda look: (look[1].total is not None, look[1].status == GRADED)),
    )
