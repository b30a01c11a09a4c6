"""Write out the pairs of similar work: as a table, and each one side by side."""

from __future__ import annotations

from autograder.commands.batch.features import describe
from autograder.commands.batch.handing_back import clear
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.sheets import Cell, Graded, as_csv
from autograder.commands.batch.similar import Pair, Work, similar_pairs
from autograder.model.homework import Homework
from autograder.model.saving import save
from autograder.pipeline import submissions_in
from autograder.report.html import render
from autograder.submission.upload import Upload

MOST_PAGES = 200
TITLES = ["Name", "Other name", "Share in common", "Weight", "Nearly the same", "Same odd bug"]


def reference_features(homework: Homework) -> set[int]:
    solution = submissions_in(Upload(homework.solution_file), homework)[0][0]
    return set().union(*describe(solution)["features"].values())


def compare(outputs: Outputs, homework: Homework, graded: Graded, earlier: list[str]) -> list[Pair]:
    """The pairs, with names in place of labels. Pair n has the page `n.html`, counted from 1."""
    works = {label: Work(outputs.kept(label)["features"], is_earlier=True) for label in earlier}
    names = {label: label for label in earlier}
    for entry, outcome in graded:
        if outcome.file and (features := outputs.kept(entry.label).get("features")):
            works[entry.label] = Work(features, {one[0]: one[1] for one in outcome.unnamed})
            names[entry.label] = ", ".join(person.name for person in entry.people)
    pairs, named = similar_pairs(works, reference_features(homework)), []
    rows: list[list[Cell]] = [list(TITLES)]
    for number, pair in enumerate(pairs, 1):
        own = pair._replace(one=names[pair.one], other=names[pair.other])
        named.append(own)
        rows.append([*own[:2], round(own.share, 2), round(own.weight, 1), *map(", ".join, own[4:])])
        if number <= MOST_PAGES:
            left, right = (outputs.kept(label)["code"] for label in pair[:2])
            page = render("pair.html", pair=own, left=left, right=right)
            save(outputs.pairs / f"{number}.html", page)
    clear(outputs.pairs, {f"{number + 1}.html" for number in range(min(len(pairs), MOST_PAGES))})
    save(outputs.similar, as_csv(rows))
    return named
