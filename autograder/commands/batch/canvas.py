"""Tell the user's id from the name of a file in a Canvas download.

The name is `who_id_upload_file`, but a group's name and the file's own may hold numbers too.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

NAME = re.compile(r".*_(\d+|(?<=anon_)[A-Za-z0-9]+)_(\d+_.+|(text|link)\.html)")
SUFFIX = re.compile(r"(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\))+(?=\.\w+$)")
CERTAIN = [
    r"((?:LATE_)?anon)_([A-Za-z0-9]+)_(\d+)_(.+)",
    r"(.*?_LATE)_(\d+)_(\d+)_(.+)",
    r"([^\W\d_]*)(\d+)_question_\d+_(\d+)_(.+)",  # an upload to a quiz
    r"([^_]*)_(\d+)_(\d+)_((?!\d+_).+)",
    r"(.*)_(\d+|(?<=anon_)\w+)_()(?:link|text)(\.html)",
]


class Reading(NamedTuple):
    who: str
    id: str
    upload: str
    file: str
    is_sure: bool = True


def _readings(name: str) -> Iterator[Reading]:
    for pattern in CERTAIN:
        if found := re.fullmatch(pattern, name):
            yield Reading(found[1], found[2], found[3], found[4] if found[3] else "text.html")
            return
    for found in re.finditer(r"(?=_(\d+)_(\d+)_(.+))", name):
        yield Reading(name[: found.start()], found[1], found[2], found[3])


def read_names(
    names: list[str], modules: Collection[str], ids: Collection[str]
) -> dict[str, Reading]:
    options = {name: list(_readings(name)) for name in names}
    settled = [found[0] for found in options.values() if len(found) == 1]
    people, digits = {one[:2] for one in settled}, {len(one.upload) for one in settled} - {0}

    def fits(one: Reading) -> list[bool]:
        """The tests, the surest first. One class's uploads have numbers of about one length."""
        is_the_work = SUFFIX.sub("", one.file).rpartition(".")[0] in modules and len(one.upload) > 2
        return [
            one[:2] in people,
            one.id in ids,
            len(one.upload) in digits if digits else is_the_work,
        ]

    read = {}
    for name, found in options.items():
        for test in range(3):
            found = [one for one in found if fits(one)[test]] or found
        read[name] = found[0]._replace(is_sure=len(found) == 1)
    # A helper's file goes with the work beside it.
    sure = {one[:2] for one in read.values() if one.is_sure}
    return {
        name: next((o for o in options[name] if o[:2] in sure and not one.is_sure), one)
        for name, one in read.items()
    }
