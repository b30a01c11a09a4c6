"""Work out what made a download, and whose each of its files is."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.commands.batch.download import Download
from autograder.model.errors import Problem
from autograder.submission.find import CODE

PLAIN, GRADESCOPE, CANVAS, MOODLE = "plain", "Gradescope", "Canvas", "Moodle"
METADATA = "submission_metadata.yml"
CANVAS_NAME = re.compile(
    r"(?P<who>(LATE_)?anon(?=_)|.*?)_(?P<id>\d+|(?<=anon_)[A-Za-z0-9]+)_"
    r"((?P<upload>\d+)_(?P<file>.+)|(text|link)\.html)"
)
MOODLE_NAME = re.compile(
    r"(?P<who>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
)


class Person(NamedTuple):
    name: str
    id: str = ""
    email: str = ""


@dataclass
class Entry:
    """One submission. No two have the same label."""

    label: str
    people: list[Person]
    members: dict[str, PurePosixPath] = field(default_factory=dict)
    late: bool = False
    old_score: float | None = None
    problem: str = ""  # why there is nothing to grade
    notes: list[str] = field(default_factory=list)


def read_roster(download: Download, modules: Collection[str]) -> tuple[str, list[Entry]]:
    """The kind of download, and its submissions. `modules` are what students call their files."""
    top = _unwrapped(download, modules)
    names = download.children(top)
    kind, entries, rest = PLAIN, [], list(names)
    if METADATA in names:
        kind, entries = GRADESCOPE, list(_gradescope(download, top))
        known = {METADATA, *(entry.label for entry in entries)}
        rest = [name for name in names if name not in known]
    else:
        for platform, pattern, read in (
            (MOODLE, MOODLE_NAME, _moodle),
            (CANVAS, CANVAS_NAME, _canvas),
        ):
            matches = [match for name in names if (match := pattern.fullmatch(name))]
            if matches and 2 * len(matches) >= len(names):
                kind, entries = platform, read(matches, top)
                rest = [name for name in names if not pattern.fullmatch(name)]
                break
    notes = [] if kind == PLAIN else [f"{kind} does not say whose this is."]
    for name in rest:
        person = Person(name if names[name] else PurePosixPath(name).stem)
        entries.append(Entry(name, [person], {"": top / name}, notes=notes))
    for name in download.escaping:
        entries.append(Entry(name, [Person(name)], problem="This entry leaves the zip's folder."))
    return kind, entries


def _unwrapped(download: Download, modules: Collection[str]) -> PurePosixPath:
    """Go down through the folders around the class, but not into the work of a class of one."""
    top = PurePosixPath()
    while METADATA not in (names := download.children(top)):
        folders = [name for name in names if names[name]]
        if len(folders) != 1 or MOODLE_NAME.match(folders[0]):
            break
        inner = download.children(top / folders[0])
        is_work = any(CODE.search(name) and CODE.sub("", name) in modules for name in inner)
        if METADATA not in inner and (len(names) > 1 or is_work):
            break
        top /= folders[0]
    return top


def _gradescope(download: Download, top: PurePosixPath) -> Iterator[Entry]:
    import yaml

    present = download.children(top)
    try:
        with io.TextIOWrapper(download.open(top / METADATA), "utf-8-sig") as lines:
            # The base loader leaves every value as text. To the others, the id 00123 is octal.
            records = yaml.load("".join(_without_results(lines)), yaml.BaseLoader)
        for label, record in records.items():
            people = [
                Person(*(one.get(key, "") for key in (":name", ":sid", ":email")))
                for one in record.get(":submitters", ())
            ]
            score = record.get(":score", "")
            yield Entry(
                label,
                people or [Person(label)],
                {"": top / label},
                old_score=None if score in ("", "null", "~") else float(score),
                problem="" if label in present else f"The export has no folder {label}.",
            )
    except (yaml.YAMLError, ValueError, AttributeError) as error:
        raise Problem(f"{METADATA} cannot be read. Export it again. ({error})") from None


def _without_results(lines: Iterable[str]) -> Iterator[str]:
    """Past results, with their plots, are nearly all of the file. Stray `...` lines break YAML."""
    keep = True
    for line in lines:
        if key := re.match(r"submission_\w+:|  :\w+:", line):
            keep = key[0] not in ("  :results:", "  :history:")
        if keep and line.rstrip() != "...":
            yield line


def _canvas(matches: list[re.Match[str]], top: PurePosixPath) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for match in sorted(matches, key=lambda match: int(match["upload"] or 0)):
        who = re.sub(r"^LATE_|_LATE$", "", match["who"])
        label = f"{who}_{match['id']}"
        entry = entries.setdefault(label, Entry(label, [Person(who, match["id"])]))
        entry.late |= who != match["who"]
        # A file that is sent again gains a suffix, which `import helpers` knows nothing of.
        sent = match["file"] or "text.html"
        name = re.sub(r"(-\d+)+(?=\.\w+$)", "", sent)
        if not CODE.search(sent):
            entry.members[sent] = top / match[0]  # data-1.csv may be its real name
        elif name in entry.members:
            entry.notes.append(f"Of several copies of {name}, the last one sent was graded.")
        entry.members[name] = top / match[0]
    return [entries[label] for label in sorted(entries)]


def _moodle(matches: list[re.Match[str]], top: PurePosixPath) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for match in matches:
        label = f"{match['who']}_{match['id']}"
        entry = entries.setdefault(label, Entry(label, [Person(match["who"], match["id"])]))
        if match["kind"] == "file":
            entry.members[match["file"]] = top / match[0]
    return list(entries.values())
