"""What the code plainly does with its arguments. This can be said even where no repair is found."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from autograder.diagnosis.repair.listing import Listing
from autograder.model.calls import Call, Rng
from autograder.model.diagnosis import Spot
from autograder.model.mistakes import Hint
from autograder.source.fragments import words
from autograder.source.syntax import Unit, statements_in

CHANGED = "`{}` changes while this runs. It should stay as it was given."
Definition = ast.FunctionDef | ast.ClassDef


def _definitions(listing: Listing) -> Iterator[tuple[Unit, Definition]]:
    for part in (part for part in listing if part.editable):
        for node in part.unit.tree.body:
            if isinstance(node, Definition) and node.lineno == part.first:
                yield part.unit, node


def _exercise(listing: Listing, name: str) -> list[tuple[Unit, ast.FunctionDef]]:
    found = [(unit, node) for unit, node in _definitions(listing) if node.name == name]
    return [(unit, node) for unit, node in found[-1:] if isinstance(node, ast.FunctionDef)]


def ignored(listing: Listing, name: str, given: dict[str, object], said: str) -> list[Hint]:
    """A hint for each argument that it never reads, but for `rng` and those named in `said`."""
    hints = []
    for _, node in _exercise(listing, name):
        used = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)} | {*words(said)}
        if "locals" in used:  # which reads them all
            continue
        for argument in (*node.args.args, *node.args.kwonlyargs):
            key = argument.arg
            if key in given and key not in used and not isinstance(given[key], Rng):
                text = f"The result should depend on `{key}`, and nothing in your code reads it."
                hints.append(Hint(f"{key} is never used", text))
    return hints


def changed_in_loop(listing: Listing, name: str, call: Call) -> list[Spot]:
    """Where a setting, such as a rate, is given a new value inside a loop."""
    settings = {key for key, value in call.kwargs.items() if isinstance(value, float)}
    changes, acts = list[tuple[Unit, int, str]](), call.env is not None
    for unit, node in _exercise(listing, name):
        for statement in node.body:  # a copy that is made before any loop is a setting too
            match statement:
                case ast.Assign([ast.Name(copy)], ast.Name(given)) if given in settings and acts:
                    settings.add(copy)
        loops = [one for one in statements_in(node.body) if isinstance(one, ast.For | ast.While)]
        for one in (inner for loop in loops for inner in ast.walk(loop)):
            if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store) and one.id in settings:
                changes.append((unit, one.lineno, one.id))
    if acts:
        changes += _changed_in_objects(listing, settings)
    spots = {
        unit.place(line): Spot(unit.place(line), line, unit.line(line), CHANGED.format(key))
        for unit, line, key in changes
    }
    return list(spots.values())


def _changed_in_objects(listing: Listing, settings: set[str]) -> Iterator[tuple[Unit, int, str]]:
    """As in `self.rate = alpha` and, later, `self.rate *= 0.99`."""
    statements = [
        (unit, one) for unit, node in _definitions(listing) for one in statements_in([node])
    ]
    kept = set[str]()
    for _, statement in statements:
        match statement:
            case ast.Assign([ast.Attribute(attr=key)], ast.Name(given)) if {key, given} & settings:
                kept.add(key)
    for unit, statement in statements:
        match statement:
            case ast.AugAssign(ast.Attribute(attr=key)) if key in kept:
                yield unit, statement.lineno, key
            case ast.Assign([ast.Attribute(attr=key)], value) if key in kept:
                if any(getattr(one, "attr", "") == key for one in ast.walk(value)):
                    yield unit, statement.lineno, key
