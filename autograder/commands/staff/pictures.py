"""Draw a page's pictures, and find those that a text shows.

A picture is stale when the code behind it has changed. Its bytes say nothing, since they depend
on the matplotlib that drew it.
"""

from __future__ import annotations

import base64
import io
import mimetypes
import re
from pathlib import Path

from autograder.commands.staff.calibrate import code_behind
from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.model.page import Picture, declared
from autograder.model.saving import save
from autograder.model.seeds import fingerprint
from autograder.reference.bands import read_bands, write_bands
from autograder.reference.live.oracle import LiveOracle

FOLDER, RECORD = "pictures", "pictures/drawn.json"
# The target of an image's link, in this homework's folder of pictures or in another's.
LINK = re.compile(rf"(?<=\]\()(?:\.\./\w+/)?{FOLDER}/[\w-]+\.(?:png|jpe?g|gif)(?=\))")
DPI, COLOURS = 100, 64


def _hashes(oracle: LiveOracle) -> dict[str, dict[str, str]]:
    return {
        name: {"of": fingerprint(code_behind(oracle, [], one.draw), one.widths, one.height)}
        for name, one in declared(oracle.homework).items()
        if isinstance(one, Picture)
    }


def _file(homework: Homework, name: str) -> Path:
    return homework.folder / FOLDER / f"{name}.png"


def stale(oracle: LiveOracle) -> list[Path]:
    """The pictures to draw, and those to delete because nothing draws them any more."""
    homework = oracle.homework
    old, new = read_bands(homework, RECORD), _hashes(oracle)
    return [
        _file(homework, name)
        for name in new | old
        if old.get(name) != new.get(name) or not _file(homework, name).exists()
    ]


def refresh(oracle: LiveOracle) -> list[Path]:
    """Returns the files that were written."""
    homework, due, hashes = oracle.homework, stale(oracle), _hashes(oracle)
    for path in due:
        if path.stem in hashes:
            save(path, _png(declared(homework)[path.stem]))
        else:
            path.unlink(missing_ok=True)
    if due:
        write_bands(homework, RECORD, hashes)
    return [path for path in due if path.exists()]


def _png(picture: Picture) -> bytes:
    from matplotlib import style
    from matplotlib.figure import Figure
    from PIL import Image  # comes with matplotlib

    full, small = io.BytesIO(), io.BytesIO()
    with style.context("default"):  # not the author's own settings
        figure = Figure((sum(picture.widths), picture.height), layout="constrained")
        panels = figure.subplots(1, len(picture.widths), squeeze=False, width_ratios=picture.widths)
        picture.draw(*panels[0])
        figure.savefig(full, format="png", dpi=DPI, bbox_inches="tight")
    # With few colours it is a third of the size, and every notebook carries a copy.
    image = Image.open(full).convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    image.save(small, "png", optimize=True)
    return small.getvalue()


def _target(homework: Homework, link: str) -> Path:
    folder = homework.folder.parent if link.startswith("../") else homework.folder
    path = folder / link.removeprefix("../")
    if not path.is_file():
        raise Problem(
            f"The page of {homework.name} shows {link}, which does not exist. Put that file "
            f"there, or draw it in page.py with a @picture called {path.stem}."
        )
    return path


def shown_in(homework: Homework, text: str) -> list[Path]:
    return [_target(homework, link) for link in LINK.findall(text)]


def borrowed(origin: Homework, text: str) -> str:
    """The origin's text, with links that work from another homework's folder."""

    def moved(link: re.Match[str]) -> str:
        return f"../{origin.name}/{link[0]}" if link[0].startswith(FOLDER) else link[0]

    return LINK.sub(moved, text)


def embedded(homework: Homework, text: str) -> str:
    """With the pictures inside it. Colab shows neither a file beside it nor an attachment."""

    def inline(link: re.Match[str]) -> str:
        data = base64.b64encode(_target(homework, link[0]).read_bytes()).decode()
        return f"data:{mimetypes.guess_type(link[0])[0]};base64,{data}"

    return LINK.sub(inline, text)
