"""The errors that end in a message instead of a traceback."""

import re
from traceback import extract_tb, format_exception_only


class Problem(Exception):
    """Something that the person at the keyboard can put right."""


class MachineFault(Exception):
    """The machine let us down, by a full disk or a killed worker. It is nobody's grade."""


class Refused(Exception):
    """The upload cannot be graded. The message names the cause."""


def in_course_files(error: BaseException) -> str:
    """The error with its place, if it arose in or beneath an author's code. Otherwise empty."""
    frames = [(one.filename, one.lineno, one.line) for one in extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno, (error.text or "").strip()))
    for file, number, line in reversed(frames):
        if found := re.search(r"(assignments|solutions)[/\\][^/\\]*[/\\]?[^/\\]*\.py$", file):
            place = f"{found[0]}:{number}: {line}"
        elif re.fullmatch(r"<\w+>", file) and file != "<string>":  # compiled by `Program`
            place = f"the solution of {file[1:-1]}"
        else:
            continue
        return f"Put right {place}\n{format_exception_only(error)[-1].strip()}"
    return ""
