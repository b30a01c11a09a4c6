"""Colour and progress, when there is a terminal to show them in."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STYLES = {
    r"(?m)^ *pass\b|^Everything (here|with points) passes\.": "green",
    r"(?m)^ *FAIL\b": "bold red",
    r"(?m)^ *(wait|later|todo)\b|not started": "dim",
    r"(?m)^ *(Likely cause: .*|Note:)": "bold yellow",
    r"(?m)^(Total .*|\w+: .*)|Next: .*": "bold",
}


def show(text: str) -> None:
    if not sys.stdout.isatty():
        print(text, flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)  # never markup: the text holds what students wrote
    for pattern, style in STYLES.items():
        styled.highlight_regex(pattern, style)
    Console().print(styled, soft_wrap=True)


@contextmanager
def progress(total: int) -> Iterator[Callable[[str], None]]:
    """Yields a function to call as each of `total` things begins, with its name."""
    if not sys.stderr.isatty():
        yield lambda name: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda name: bar.update(task, advance=1, description=name)


def clear() -> None:
    from rich.console import Console

    Console().clear()
