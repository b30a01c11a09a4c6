"""A result as one web page, which needs no other file and runs no script."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from functools import cache

import jinja2

from autograder.model.course import TEMPLATES
from autograder.model.results import FAIL, ExerciseResult, HomeworkResult, Runs
from autograder.report import text
from autograder.report.excerpts import excerpts


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["number"] = lambda number: f"{round(number, 2):g}"
    return pages


def render(template: str, **values: object) -> str:
    return text.clean(_pages().get_template(template).render(text=text, **values))


def script_and_hash(name: str) -> tuple[str, str]:
    """A script for a page, and the hash by which the page's security policy allows just that."""
    script = (TEMPLATES / name).read_text(encoding="utf-8")
    return script, base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _plot(runs: Runs) -> str:
    from autograder.report.plots import image  # matplotlib is slow to load, and not always needed

    return image(runs)


def _to_fix(result: HomeworkResult) -> list[ExerciseResult]:
    """In the order in which to fix them: a cause before what fails through it."""
    failing = [one for one in result.exercises if text.state(one) in (FAIL, "error")]
    return sorted(failing, key=lambda one: (one.optional, one.hidden, bool(one.blames)))


def results_html(results: Sequence[HomeworkResult], final: bool = False) -> str:
    """A `final` one is for handing back: it shows the code, and has a place for the grade."""
    untouched = text.untouched(results)
    worked_on = [one for one in results if one not in untouched]
    return render(
        "report.html",
        results=results,
        worked_on=sorted(worked_on, key=lambda one: (not one.problem, not _to_fix(one))),
        untouched=untouched,
        to_fix=_to_fix,
        excerpts=excerpts,
        plot=_plot,
        final=final,
    )
