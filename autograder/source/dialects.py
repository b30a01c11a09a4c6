"""Rewrite a line of IPython, or of a newer Python, so that this Python can read it."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

MAGIC = re.compile(r"(\s*)([\w., ]+=\s*)?(%+|!+)(\w*)(.*)")
WITHOUT_MARK = re.compile(r"^(\s*)(?=(pip|conda|ls|cd|cat|run|mkdir|matplotlib) [^=(]*$)")
HELP = re.compile(r"^(\s*)(\?.*|[\w.*]+\?+\s*)$")
WRAPPERS = ("time", "prun", "capture")  # magics that only run the code that they are given
STRING = re.compile(r"""(?<!\w)([rRbB]?)(["'])(?:\\.|(?!\2).)*\2""")


def rewritten(line: str, in_function: bool) -> str:
    """A magic becomes the call that IPython makes of it. Any other line comes back as it was."""
    found = MAGIC.match(WITHOUT_MARK.sub(r"\1%", line))
    if not found:
        return HELP.sub(r"\1pass", _without_nested_quotes(line))
    margin, target, mark, name, rest = found.groups("")
    if mark[0] == "!":
        if target and in_function:  # `alive = !done` is meant as `not done`
            return line
        return f"{margin}{target}get_ipython().system({name + rest!r})"
    if name in WRAPPERS:
        return margin + (target + rest.strip() or "pass")
    return f"{margin}{target}get_ipython().run_line_magic({name!r}, {rest.strip()!r})"


def _without_nested_quotes(line: str) -> str:
    """Before Python 3.12, a string in an f-string can hold neither that quote nor a backslash."""
    done, quote, depth, at = "", "", 0, 0
    while at < len(line):
        piece = line[at]
        if not quote and (opening := re.match(r"(?i)(rf|fr|f)(['\"])", line[at:])):
            piece, quote = opening[0], opening[2]
        elif quote and not depth and line[at : at + 2].startswith(("{{", "\\")):
            piece = line[at : at + 2]
        elif quote and piece in "{}":
            depth = max(depth + (1 if piece == "{" else -1), 0)
        elif quote == piece and not depth:
            quote = ""
        elif (depth or not quote) and (string := STRING.match(line, at)):
            piece = string[0]
            with suppress(SyntaxError, AttributeError):
                if depth:
                    done += f"bytes({list(ast.literal_eval(piece).encode())}).decode()"
                    at += len(piece)
                    continue
        done, at = done + piece, at + len(piece)
    return line if quote else done
