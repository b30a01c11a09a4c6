"""Copy the solutions of included exercises into the homework's own, which stays one whole file."""

from __future__ import annotations

import ast

from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.source import starter
from autograder.source.dependencies import read, text_of
from autograder.source.statements import closure

OPENING = "# Included from other homeworks. `rlgrade generate` writes this part."
CLOSING = "# End of what is included."


def outdated(homework: Homework) -> str | None:
    """The solution file as it should be, unless it is that already."""
    path = homework.solution_file
    old = text_of(path) if path.exists() else ""
    if not homework.origins and OPENING not in old:
        return None
    before, _, rest = old.partition(OPENING)
    if not rest:  # below the docstring, and above the author's own code, which may call it
        tree, lines = ast.parse(old), old.splitlines(True)
        at = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
        before, rest = "".join(lines[:at]), CLOSING + "".join(lines[at:])
    head = before.strip() or _docstring(homework)
    included = f"{OPENING}\n{_included(homework)}\n\n\n{CLOSING}"
    parts = head, included, rest.partition(CLOSING)[2].strip()
    new = "\n\n".join(filter(None, parts)) + "\n"
    return None if new == old else new


def _docstring(homework: Homework) -> str:
    """The rules of each homework that it draws on."""
    texts = (ast.get_docstring(ast.parse(text_of(one.solution_file))) for one in homework.origins)
    paragraphs = (one for text in texts for one in (text or "").split("\n\n")[1:])
    return '"""' + "\n\n".join([homework.title, *dict.fromkeys(paragraphs)]) + '\n"""'


def _included(homework: Homework) -> str:
    imports, code, owners = dict[str, None](), dict[str, None](), dict[str, tuple[str, str]]()
    for origin in homework.origins:
        source = text_of(origin.solution_file)
        statements, given = read(source), starter.given_at_top(source)
        names = [name for name, one in homework.exercises.items() if one.origin is origin]
        names += [name for one in statements if one.text in given for name in one.binds]
        imports |= {_absolute(one.node, origin): None for one in statements if one.is_import}
        for one in closure(statements, names):
            if one.is_import:
                continue
            for name in one.binds:
                first, text = owners.setdefault(name, (origin.name, one.text))
                if first != origin.name and text != one.text:
                    raise Problem(
                        f"{homework.name} includes exercises from {first} and {origin.name}, whose "
                        f"solutions each have their own `{name}`. Rename one of the two."
                    )
            marked = f"{starter.BEGIN}\n{one.text}\n{starter.END}"
            code[marked if one.text in given else one.text] = None
    plain = [line for line in imports if "__future__" not in line]
    return "\n\n\n".join(["\n".join([*(imports.keys() - plain), *plain]), *code])


def _absolute(node: ast.stmt, origin: Homework) -> str:
    return ast.unparse(node).replace("from .", f"from solutions.{origin.name}.").replace(". ", " ")
