"""Work out what made a download, and whose each of its files is."""

from __future__ import annotations

import io
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.commands.batch import canvas
from autograder.commands.batch.download import Download
from autograder.model.errors import Problem
from autograder.report.rules import OVER_LIMIT
from autograder.scoring.adjust import time_of
from autograder.submission.archive import DAMAGE
from autograder.submission.find import CODE

PLAIN, GRADESCOPE, CANVAS, MOODLE = "plain", "Gradescope", "Canvas", "Moodle"
METADATA = "submission_metadata.yml"
BLACKBOARD = "Blackboard"
BLACKBOARD_NAME = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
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
    time: datetime | None = None  # without an offset, if the download gives none
    feedback: str = ""  # the name under which its platform takes a report back
    stamp: dict[str, str] = field(default_factory=dict)  # of its grading on Gradescope
    over_limit: bool = False
    is_unmatched: bool = False  # the teacher's gradebook has no row for it
    is_stray: bool = False  # it lies in a platform's download, but is nobody's

    @property
    def names(self) -> list[str]:
        return [self.label, *(name for person in self.people for name in person)]


def read_roster(
    download: Download, modules: Collection[str], ids: Collection[str] = ()
) -> tuple[str, list[Entry]]:
    """The kind of download, and its submissions. `modules` are what students call their files,
    and `ids` are those in the teacher's gradebook."""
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
            (BLACKBOARD, BLACKBOARD_NAME, _blackboard),
            (CANVAS, canvas.NAME, lambda found, top: _canvas(found, top, modules, ids)),
        ):
            matches = [match for name in names if (match := pattern.fullmatch(name))]
            if matches and 2 * len(matches) >= len(names):
                kind, entries = platform, read(matches, top)
                rest = [name for name in names if not pattern.fullmatch(name)]
                break
    notes = [] if kind == PLAIN else [f"{kind} does not say whose this is."]
    for name in rest:
        person = Person(name if names[name] else PurePosixPath(name).stem)
        entries.append(
            Entry(name, [person], {"": top / name}, notes=list(notes), is_stray=bool(notes))
        )
    for name in download.escaping:
        entries.append(Entry(name, [Person(name)], problem="This entry leaves the zip's folder."))
    _without_shared_ids(entries)
    return kind, entries


def _without_shared_ids(entries: list[Entry]) -> None:
    uses = Counter(person.id for entry in entries for person in entry.people if person.id)
    for entry in entries:
        for index, person in enumerate(entry.people):
            if uses[person.id] > 1:
                entry.people[index] = person._replace(id="")
                entry.notes.append(f"The id {person.id} is on two students, so it is left out.")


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

    present, ours = download.children(top), defaultdict[str, dict[str, str]](dict)
    try:
        with io.TextIOWrapper(download.open(top / METADATA), "utf-8-sig") as lines:
            # The base loader leaves every value as text. To the others, the id 00123 is octal.
            records = yaml.load("".join(_without_results(lines, ours)), yaml.BaseLoader)
        for label, record in records.items():
            people = [
                Person(*(one.get(key, "").strip() for key in (":name", ":sid", ":email")))
                for one in record.get(":submitters", ())
            ]
            score = record.get(":score", "")
            yield Entry(
                label,
                people or [Person(label)],
                {"": top / label},
                old_score=None if score in ("", "null", "~") else float(score),
                problem="" if label in present else f"The export has no folder {label}.",
                time=time_of(record.get(":created_at")),
                stamp=ours[label],
                over_limit=ours[label].get(OVER_LIMIT) == "true",
            )
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, *DAMAGE) as error:
        raise Problem(f"{METADATA} cannot be read. Export it again. ({error})") from None


def _without_results(lines: Iterable[str], ours: dict[str, dict[str, str]]) -> Iterator[str]:
    """Past results, with their plots, are nearly all of the file. Stray `...` lines break YAML.

    What we left in a result's `extra_data` is put in `ours`, by submission.
    """
    label = part = inner = ""
    for line in lines:
        if key := re.match(r"(submission_\w+):|  :\w+:", line):
            label, part = key[1] or label, key[0]
        if part == "  :results:":
            inner = line.strip() if re.match(r" {4}\S", line) else inner
            own = re.match(rf" +(version|checks|secret|{OVER_LIMIT}): ['\"]?([\w.]+)", line)
            if own and inner == "extra_data:":  # elsewhere, it may be what a student printed
                ours[label][own[1]] = own[2]
        elif part != "  :history:" and line.rstrip() != "...":
            yield line


def _canvas(
    matches: list[re.Match[str]], top: PurePosixPath, modules: Collection[str], ids: Collection[str]
) -> list[Entry]:
    entries: dict[str, Entry] = {}
    readings = canvas.read_names([match[0] for match in matches], modules, ids)
    for whole, one in sorted(readings.items(), key=lambda pair: int(pair[1].upload or 0)):
        who = re.sub(r"^LATE_|_LATE$", "", one.who)
        label = f"{who}_{one.id}"
        person = Person(who, one.id if one.is_sure else "")
        entry = entries.setdefault(label, Entry(label, [person]))
        entry.late |= who != one.who
        if not one.is_sure:
            entry.notes.append(f"{whole} does not tell which number is the id. Add --gradebook.")
        elif one.upload:
            entry.feedback = f"{one.who}_{one.id}_{one.upload}_report.html"
        # A file that is sent again gains a suffix, which `import helpers` knows nothing of.
        name = canvas.SUFFIX.sub("", one.file)
        if not CODE.search(one.file):
            entry.members[one.file] = top / whole  # data-1.csv may be its real name
        elif name in entry.members:
            entry.notes.append(f"Of several copies of {name}, the last one sent was graded.")
        entry.members[name] = top / whole
    return [entries[label] for label in sorted(entries)]


def _blackboard(matches: list[re.Match[str]], top: PurePosixPath) -> list[Entry]:
    """Each student's last attempt. The assignment's title comes before the user name."""
    shared = os.path.commonprefix([match["who"] for match in matches])  # noqa: RUF071
    title, entries = shared[: shared.rfind("_") + 1], dict[str, Entry]()
    for match in sorted(matches, key=lambda match: match["time"]):
        user = match["who"].removeprefix(title)
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            raise Problem(f"The time in {match[0]} is none that exists.") from None
        if user not in entries or entries[user].time != time:
            entries[user] = Entry(user, [Person(user, user)], time=time)
        if match["file"]:
            entries[user].members[match["file"]] = top / match[0]
    return [entries[user] for user in sorted(entries)]


def _moodle(matches: list[re.Match[str]], top: PurePosixPath) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for match in matches:
        label = f"{match['who']}_{match['id']}"
        # The number is a participant's or a group's. Only the teacher's worksheet tells which.
        entry = entries.setdefault(label, Entry(label, [Person(match["who"])]))
        if match["kind"] == "file":
            folder = match[0].removesuffix(match["file"])
            entry.feedback = folder + ("report.html" if match["file"] else "/report.html")
            entry.members[match["file"]] = top / match[0]
    return list(entries.values())
