"""Similar work: how many disguised copies are found, and how many honest pairs are flagged?"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable
from functools import reduce
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.commands.batch.comparing import reference_features
from autograder.commands.batch.features import describe
from autograder.commands.batch.similar import Work, similar_pairs
from autograder.model.course import Course
from autograder.model.homework import Homework
from autograder.pipeline import submissions_in
from autograder.submission.upload import Upload
from benchmarks.repair import read

DEAD = "# my own idea\nunused = len(str(3)) + 1\nif False:\n    unused = [1, 2]\nprint(end='')"


def functions(tree: ast.AST) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def renamed(source: str) -> str:
    tree = ast.parse(source)
    for function in functions(tree):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        own -= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        for node in names:
            node.id = f"my_{node.id[::-1]}" if node.id in own else node.id
    return ast.unparse(tree)


def reordered(source: str) -> str:
    tree = ast.parse(source)
    movable = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    tree.body = [movable.pop() if isinstance(one, ast.FunctionDef) else one for one in tree.body]
    return ast.unparse(tree)


def padded(source: str) -> str:
    tree = ast.parse(source)
    for function in functions(tree):
        function.body[-1:-1] = ast.parse(DEAD).body
    return ast.unparse(tree).replace("\ndef ", "\n# worked this out alone\ndef ")


def disguised(source: str) -> str:
    return reduce(lambda text, change: change(text), (renamed, reordered, padded), source)


def work_of(homework: Homework, source: str, exercises: slice = slice(None)) -> Work:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{homework.module}.py")
        path.write_text(source, "utf-8")
        features = describe(submissions_in(Upload(path), homework)[0][0])["features"]
    return Work({one: features[one] for one in [*homework.required][exercises] if one in features})


def assembled(homework: Homework, samples: Path) -> dict[str, Work]:
    """Work number n has the n-th faulty program of each exercise. They have few authors."""
    features: dict[str, dict[str, list[int]]] = {}
    seen = Counter[str]()
    for program in (one for path in sorted(samples.glob("*.txt")) for one in read(path)):
        if (name := program.exercise) in homework.exercises:
            seen[name] += 1
            own = work_of(homework, program.source).features
            features.setdefault(str(seen[name]), {})[name] = list(own.get(name, ()))
    return {label: Work(own) for label, own in features.items()}


def main() -> None:
    course, tally = Course.find(), Counter[str]()
    samples = course.root / "tests" / "submissions"
    changes: list[Callable[[str], str]] = [str, renamed, reordered, padded, disguised]
    for homework in course.homeworks():
        reference = reference_features(homework)
        paths = sorted(samples.glob(f"*/{homework.module}.py"))
        sources = {path.parent.name: path.read_text("utf-8") for path in paths}
        whole = {style: work_of(homework, source) for style, source in sources.items()}
        honest = whole | assembled(homework, samples)
        for kind, works in (("whole samples", whole), ("with the assembled", honest)):
            tally[f"honest pairs flagged, {kind}"] += len(similar_pairs(works, reference))
            tally[f"of honest pairs flagged, {kind}"] += comb(len(works), 2)
        for style, source in sources.items():
            copies = {change.__name__: work_of(homework, change(source)) for change in changes}
            part = work_of(homework, disguised(source), slice(None, None, 2)).features
            rest = work_of(homework, homework.solution_file.read_text("utf-8")).features
            copies["disguised, every second exercise"] = Work({**rest, **part})
            for kind, copy in copies.items():
                pairs = similar_pairs(honest | {"copy": copy}, reference)
                tally[f"copies found, {kind}"] += any(
                    {*one[:2]} == {style, "copy"} for one in pairs
                )
                tally[f"of copies found, {kind}"] += 1
    for what in (key for key in tally if not key.startswith("of ")):
        print(f"{what.replace(', str', ', exact')}: {tally[what]} of {tally[f'of {what}']}")
