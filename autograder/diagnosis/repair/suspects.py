"""The lines whose edits are tried first, as pairs of a part and a line in the student's file."""

from __future__ import annotations

import ast
import re

from autograder.diagnosis.repair.listing import Listing, parsed
from autograder.model.calls import TIMEOUT, Call, Reply
from autograder.source.fragments import words
from autograder.submission.plan import filename


def near_fault(listing: Listing, reply: Reply) -> set[tuple[int, int]]:
    """The lines of a crash, or those that decide when a loop ends."""
    if not reply.fault:
        return set()
    places = {frame[:2] for frame in reply.fault.frames}
    found = set()
    for number, part in enumerate(listing):
        tests = [getattr(parsed(line.text), "test", ast.Pass()) for line in part.lines]
        tested = {one.id for test in tests for one in ast.walk(test) if isinstance(one, ast.Name)}
        for line in part.lines:
            steers = not tested.isdisjoint(words(line.text)[:2]) or line.text == "break"
            crashed_here = (filename(part.unit), line.origin) in places
            if crashed_here or (reply.fault.kind == TIMEOUT and steers):
                found.add((number, line.origin))
    return found


def drawing(listing: Listing, call: Call) -> set[tuple[int, int]]:
    """The lines that draw random numbers, pass a generator on, or change one of the settings."""
    changes = [rf"^{key} \S?= " for key in call.kwargs]
    pattern = "|".join([r"\brng\b|\.(rand|choice|uniform|integers|binomial)", *changes])
    return {
        (number, line.origin)
        for number, part in enumerate(listing)
        for line in part.lines
        if line.depth and re.search(pattern, line.text)
    }
