"""The generated end of a homework's page: its questions, points and limits."""

from autograder.model.homework import Homework

MARKER = "<!-- Everything below is written by `rlgrade generate`, from checks.py. -->"


def prose(homework: Homework) -> str:
    """What the author wrote."""
    page = homework.folder / "README.md"
    written = page.read_text(encoding="utf-8-sig") if page.exists() else f"# {homework.title}"
    return written.split(MARKER)[0].strip()


def _literal(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*")


def make_page(homework: Homework) -> str:
    lines = [prose(homework), "", MARKER, ""]
    if homework.questions:
        lines += [
            "## Questions",
            "",
            f"Answer them in `ANSWERS`, at the end of `{homework.module}.py`.",
        ]
        lines += ["Only Gradescope grades them. It shows the answers after the due date.", ""]
    for question in homework.questions:
        lines += [f"**`{question.name}`**: {_literal(question.text)}", ""]
        lines += [f"- ({key}) {_literal(option)}" for key, option in question.options.items()] + [
            ""
        ]
    points = {f"`{name}`": homework.worth(one) for name, one in homework.exercises.items()}
    if homework.questions:
        points["questions"] = sum(map(homework.worth, homework.questions))
    lines += ["## Points and limits", "", "| Part | Points |", "|---|---:|"]
    lines += [f"| {part} | {round(worth, 2):g} |" for part, worth in points.items()]
    lines += [
        f"| total | {homework.total:g} |",
        "",
        f"- You may import Python's own modules, {', '.join(homework.packages)}, `shared`, and "
        "your own files.",
        f"- CPU time: {homework.seconds_per_case:g} s for one case, {homework.seconds_per_run:g} "
        "s for "
        f"one long run, and {homework.seconds_per_exercise:g} s for all the checks of one "
        "exercise.",
        f"- Code that is right but for one bug keeps at least {homework.slip_credit:.0%} of that "
        "exercise's points. A bug in a helper costs points in one exercise only.",
    ]
    return "\n".join(lines) + "\n"
