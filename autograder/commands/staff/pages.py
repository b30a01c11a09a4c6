"""A homework's page: the lesson, and the generated end with its questions, points and limits."""

import re

from autograder.commands.staff import pictures
from autograder.commands.staff.stubs import HOW
from autograder.model.homework import Homework

MARKER = "<!-- Everything below is written by `rlgrade generate`, from checks.py. -->"
# Around the section of an exercise that is left out, so that the author's text is not lost.
HIDE, SHOW = "<!-- Left out, while its points are 0:", "End of what is left out. -->"
# A comment inside such a section must not end the one around it.
CLOSE, HIDDEN_CLOSE = "-->", r"--\>"
MARK = r"<!--=\s*(?P<expression>(?s:.*?))\s*--\\?>"  # follows a number that the code gives
LAST = ("## Errata\n", "## Sources\n")  # a page ends with one of each, whatever it includes


def prose(homework: Homework) -> str:
    """What the author wrote."""
    page = homework.folder / "README.md"
    written = page.read_text(encoding="utf-8-sig") if page.exists() else f"# {homework.title}"
    written = written.split(MARKER)[0].replace(f"{HIDE}\n", "").replace(f"\n{SHOW}", "")
    return written.replace(HIDDEN_CLOSE, CLOSE).strip()


def _sections(homework: Homework) -> list[str]:
    """The opening, and then each `##` section. A heading in a fenced block is only a comment."""
    marked = re.sub(r"(?ms)^(```.*?^```)|^(?=## )", lambda found: found[1] or "\0", prose(homework))
    return [section.strip() for section in marked.split("\0")]


def named_in(section: str) -> list[str]:
    return re.findall(r"`(\w+)`", section.partition("\n")[0])


def _is_dropped(homework: Homework, section: str) -> bool:
    names = set(named_in(section))
    return bool(names & {*homework.left_out}) and not names & homework.exercises.keys()


def _borrowed(homework: Homework) -> list[str]:
    """The sections that teach included exercises, with the general ones, such as the sources."""
    found = []
    for origin in homework.origins:
        own = {name for name, one in homework.exercises.items() if one.origin is origin}
        for section in _sections(origin)[1:]:
            names = set(named_in(section)) & {*origin.exercises, *origin.left_out}
            if names & own or not names:
                found.append(pictures.borrowed(origin, section))
    return _finished(found)


def _finished(sections: list[str]) -> list[str]:
    """Without marks, and with the closing sections merged at the end."""
    sections = [re.sub(MARK, "", one) for one in sections]
    ends = [
        heading + "\n".join(bodies)
        for heading in LAST
        if (bodies := [one.removeprefix(heading) for one in sections if one.startswith(heading)])
    ]
    return [one for one in sections if not one.startswith(LAST)] + ends


def lesson(homework: Homework) -> list[str]:
    """What students read: the opening, and then each section."""
    own = [one for one in _sections(homework) if not _is_dropped(homework, one)]
    return _finished(own + _borrowed(homework))


def _literal(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*")


def make_page(homework: Homework, for_students: bool = False) -> str:
    kept = [
        f"{HIDE}\n{one.replace(CLOSE, HIDDEN_CLOSE)}\n{SHOW}" if _is_dropped(homework, one) else one
        for one in _sections(homework)
    ]
    sections = lesson(homework) if for_students else [*kept, MARKER, *_borrowed(homework)]
    lines = ["\n\n".join(filter(None, sections)), ""]
    if homework.questions:
        lines += ["## Questions", ""]
        lines += [f"Answer them in `ANSWERS`, at the end of `{homework.module}.py`."]
        lines += ["Only Gradescope grades them. It shows the answers after the due date.", ""]
    for question in homework.questions:
        how = f" {HOW[question.kind]}" if question.kind in HOW else ""
        if question.tolerance:
            how += f" It may be off by {question.tolerance:g}."
        lines += [f"**`{question.name}`**: {_literal(question.text)}{how}", ""]
        lines += [f"- ({key}) {_literal(option)}" for key, option in question.options.items()]
        lines.append("")
    points = {f"`{name}`": homework.worth(one) for name, one in homework.required.items()}
    if homework.questions:
        points["questions"] = sum(map(homework.worth, homework.questions))
    lines += ["## Points and limits", "", "| Part | Points |", "|---|---:|"]
    lines += [f"| {part} | {round(worth, 2):g} |" for part, worth in points.items()]
    lines += [
        f"| `{name}` | optional |" for name, one in homework.exercises.items() if one.optional
    ]
    lines += [
        f"| total | {homework.total:g} |",
        "",
        f"- You may import Python's own modules, {', '.join(homework.packages)}, `shared`, and "
        "your own files.",
        f"- CPU time: {homework.seconds_per_case:g} s for one case, "
        f"{homework.seconds_per_run:g} s for one long run, and "
        f"{homework.seconds_per_exercise:g} s for all the checks of one exercise.",
        f"- Code that is right but for one bug keeps at least {homework.slip_credit:.0%} of that "
        "exercise's points. A bug in a helper costs points in one exercise only, if the grader "
        "can put it right.",
    ]
    return "\n".join(lines) + "\n"
