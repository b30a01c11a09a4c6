"""What the code plainly does with its arguments. This can be said even where no repair is found."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from autograder.diagnosis.repair.listing import Listing
from autograder.model.calls import Call, Rng
from autograder.model.diagnosis import Spot
from autograder.model.mistakes import Hint
from autograder.source.syntax import Unit, statements_in

CHANGED = "`{}` changes while this runs. It should stay as it was given."


def _definitions(listing: Listing, name: str) -> Iterator[tuple[Unit, ast.FunctionDef]]:
    for part in [part for part in listing if name in part.binds and part.editable][-1:]:
        for node in part.unit.tree.body:
            if isinstance(node, ast.FunctionDef) and node.lineno == part.first:
                yield part.unit, node


def ignored(listing: Listing, name: str, parameters: list[str], call: Call) -> list[Hint]:
    """The arguments that the exercise never looks at. A generator may rightly be one."""
    given = call.by_name(parameters)
    hints = []
    for _, node in _definitions(listing, name):
        used = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
        for argument in (*node.args.args, *node.args.kwonlyargs) if "locals" not in used else ():
            key = argument.arg
            if key in given and key not in used and not isinstance(given[key], Rng):
                text = f"The result should depend on `{key}`, and nothing in your code reads it."
                hints.append(Hint(f"{key} is never used", text))
    return hints


def changed_in_loop(listing: Listing, name: str, call: Call) -> list[Spot]:
    """Where a setting, such as a rate, is given a new value inside a loop."""
    settings = {key for key, value in call.kwargs.items() if isinstance(value, float)}
    spots, acts = {}, call.env is not None
    for unit, node in _definitions(listing, name):
        for statement in node.body:  # a copy that is made before any loop is a setting too
            match statement:
                case ast.Assign([ast.Name(copy)], ast.Name(given)) if given in settings and acts:
                    settings.add(copy)
        loops = [one for one in statements_in(node.body) if isinstance(one, ast.For | ast.While)]
        for one in (inner for loop in loops for inner in ast.walk(loop)):
            if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store) and one.id in settings:
                line = one.lineno
                spots[line] = Spot(unit.place(line), line, unit.line(line), CHANGED.format(one.id))
    return list(spots.values())
