"""Make a homework's stub from its solution: signatures and docstrings stay, and nothing else."""

from __future__ import annotations

import ast
import re
import textwrap
from typing import NamedTuple

from autograder.model.errors import Problem
from autograder.model.homework import QUESTIONS, Homework
from autograder.source.dependencies import COURSE_PACKAGES


class Stub(NamedTuple):
    docstring: str
    imports: str
    functions: dict[str, str]
    answers: str

    def text(self) -> str:
        head = f'"""{self.docstring}"""\n\n{self.imports}'
        return "\n\n\n".join(filter(None, [head, *self.functions.values(), self.answers])) + "\n"


def make_stub(homework: Homework, solution: str) -> Stub:
    tree, lines = ast.parse(solution), solution.splitlines()
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    functions = {}
    for name in homework.exercises:
        node = defined.get(name)
        if not node or not ast.get_docstring(node):
            raise Problem(
                f"The solution of {homework.name} needs a function {name} with a docstring."
            )
        kept = lines[node.lineno - 1 : node.body[0].end_lineno]
        todo = f"    raise NotImplementedError  # Replace this line, then: make grade ONLY={name}"
        functions[name] = "\n".join(
            [*kept, todo if len(todo) <= 100 else todo.split(", then")[0] + "."]
        )
    code = re.findall(r'(?ms)^def .*?"""|>>>[^\n]*', "\n".join(functions.values()))
    words = set(re.findall(r"\w+", " ".join(code)))
    typed = set(re.findall(r"\w+", " ".join(line for line in code if line.startswith("def "))))
    docstring = ast.get_docstring(tree, clean=False) or homework.title
    return Stub(docstring, _imports(tree, words, typed), functions, _answers(homework))


def _imports(tree: ast.Module, words: set[str], typed: set[str]) -> str:
    """Those that signatures and doctests use, and those that a failure's pasted call needs."""
    groups: dict[bool, list[str]] = {False: [], True: []}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            ours = (getattr(node, "module", "") or "").startswith(COURSE_PACKAGES)
            names = [a for a in node.names if (a.asname or a.name) in words | {"np", "Step"}]
            if names:
                node.names = names
                used = all((alias.asname or alias.name) in typed for alias in names)
                groups[ours].append(ast.unparse(node) + "  # noqa: F401" * (not used))
    return "\n\n".join("\n".join(group) for group in groups.values() if group)


def _answers(homework: Homework) -> str:
    def comment(text: str, indent: str = "") -> str:
        return textwrap.fill(
            text, 100, initial_indent="    # ", subsequent_indent=f"    # {indent}"
        )

    if not homework.questions:
        return ""
    lines = ['# Replace each None by one letter, as in "a".', f"{QUESTIONS} = {{"]
    for question in homework.questions:
        lines.append(comment(question.text))
        lines += [comment(f"({key}) {option}", "    ") for key, option in question.options.items()]
        lines.append(f'    "{question.name}": None,')
    return "\n".join([*lines, "}"])
