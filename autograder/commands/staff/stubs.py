"""Make a homework's stub from its solution: its imports, starter code, exercises and questions."""

from __future__ import annotations

import ast
import re
import sys
import textwrap
from typing import NamedTuple

from autograder.model.errors import Problem
from autograder.model.homework import ALL_OPTIONS, NUMBER, QUESTIONS, WRITTEN, Homework
from autograder.source.dependencies import COURSE_PACKAGES
from autograder.source.starter import given_at_top, stub_of

HOW = {
    ALL_OPTIONS: 'List all that are right, as in ["a", "c"].',
    NUMBER: "Give a number.",
    WRITTEN: "Answer in words, as a string. Staff mark this one.",
}


class Stub(NamedTuple):
    docstring: str
    imports: str
    given: str
    functions: dict[str, str]
    answers: str

    def text(self) -> str:
        head = f'"""{self.docstring}"""\n\n{self.imports}'.rstrip()
        parts = [head, self.given, *self.functions.values(), self.answers]
        return "\n\n\n".join(filter(None, parts)) + "\n"


def make_stub(homework: Homework, solution: str) -> Stub:
    tree, given = ast.parse(solution), given_at_top(solution)
    try:
        functions = {name: stub_of(solution, name) for name in homework.exercises}
    except Problem as problem:
        raise Problem(f"{homework.solution_file}: {problem}") from None
    text = "\n".join([*given, *functions.values()])
    typed = {one.id for one in ast.walk(ast.parse(text)) if isinstance(one, ast.Name)}
    words = typed | set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^ *(?:>>>|\.\.\.) .*", text))))
    docstring = ast.get_docstring(tree, clean=False) or homework.title
    return Stub(
        docstring, _imports(tree, words, typed), "\n\n\n".join(given), functions, _answers(homework)
    )


def _imports(tree: ast.Module, words: set[str], typed: set[str]) -> str:
    """Those that signatures and doctests use, and those that a failure's pasted call needs."""
    groups: dict[str, list[str]] = {"python": [], "libraries": [], "ours": []}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            top = (getattr(node, "module", "") or node.names[0].name).split(".")[0]
            group = "python" if top in sys.stdlib_module_names else "libraries"
            names = [a for a in node.names if (a.asname or a.name) in words | {"np", "Step"}]
            if names:
                node.names = names
                used = all((alias.asname or alias.name) in typed for alias in names)
                line = ast.unparse(node) + ("" if used else "  # noqa: F401")
                groups["ours" if top in COURSE_PACKAGES else group].append(line)
    return "\n\n".join("\n".join(lines) for lines in groups.values() if lines)


def _answers(homework: Homework) -> str:
    def comment(text: str, indent: str = "") -> str:
        return textwrap.fill(
            text, 100, initial_indent="    # ", subsequent_indent=f"    # {indent}"
        )

    if not homework.questions:
        return ""
    all_letters = not any(one.kind in HOW for one in homework.questions)
    unless = "" if all_letters else ", unless it says otherwise"
    lines = [f'# Replace each None by one letter, as in "a"{unless}.', f"{QUESTIONS} = {{"]
    for question in homework.questions:
        lines.append(comment(f"{question.text} {HOW.get(question.kind, '')}".strip()))
        lines += [comment(f"({key}) {option}", "    ") for key, option in question.options.items()]
        lines.append(f'    "{question.name}": None,')
    return "\n".join([*lines, "}"])
