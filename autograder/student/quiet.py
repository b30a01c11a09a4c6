"""Keep what an exercise prints, draws and reseeds in its hundreds of calls out of the notebook."""

from __future__ import annotations

import inspect
import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from typing import Any, cast
from unittest.mock import patch

import numpy as np

from autograder.runner.calling import InProcess
from autograder.runner.output import HeadAndTail
from autograder.runner.silent import Nothing

REDRAWING = ("\r", "\x1b[A")  # how a progress bar goes back to write over itself


class WithoutBars(HeadAndTail):
    def write(self, text: str) -> int:
        return len(text) if text.startswith(REDRAWING) else super().write(text)

    def take(self) -> str:
        """Each bar also leaves an empty line."""
        kept = re.sub(r"\n{2,}", "\n", super().take()).strip("\n")
        return "" if re.fullmatch(r"\.\.\. \S+ characters left out \.\.\.", kept) else kept


@contextmanager
def apart(names: Mapping[str, Any]) -> Iterator[HeadAndTail]:
    """`names` is the notebook's. Afterwards the kernel is as it was."""
    output = WithoutBars()
    with ExitStack() as stack:
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        for context in _stand_ins(names):
            stack.enter_context(context)
        with redirect_stdout(output), redirect_stderr(output), np.printoptions(), output.buffer:
            yield output


def _stand_ins(names: Mapping[str, Any]) -> Iterator[Any]:
    """As in the worker, nothing is really drawn: that would take minutes."""
    from matplotlib import pyplot

    def draws(value: object) -> bool:
        return inspect.isfunction(value) and value.__module__ == pyplot.__name__

    for space in (vars(pyplot), names):
        drawing = {key: one.__name__ for key, one in space.items() if draws(one)}
        yield _replaced(space, {key: getattr(Nothing(), name) for key, name in drawing.items()})
    # A generator that is made without a seed draws one from the call's, as in the worker.
    yield patch("numpy.random.bit_generator.randbits", random.getrandbits)
    if "tqdm.notebook" in sys.modules:  # thousands of widgets would make Jupyter drop the verdict
        yield patch("tqdm.notebook.tqdm.status_printer", Nothing(), create=True)
    if "IPython" in sys.modules:
        from IPython.utils.capture import capture_output

        yield capture_output(stdout=False, stderr=False)


@contextmanager
def _replaced(space: Any, stand_ins: dict[str, Any]) -> Iterator[None]:
    real = {key: space[key] for key in stand_ins}
    space.update(stand_ins)
    try:
        yield
    finally:
        space.update(real)


class Rewinding(InProcess):
    """Its `restart` winds back the notebook's own generators, as a new worker would."""

    def __enter__(self) -> Rewinding:
        kinds = (np.random.Generator, np.random.RandomState, random.Random)
        self._own = {key: one for key, one in self.names.items() if type(one) in kinds}
        self.restart()
        return self

    def restart(self) -> bool:
        cast("dict[str, Any]", self.names).update(deepcopy(self._own))
        return True

    def __exit__(self, *error: object) -> None:
        cast("dict[str, Any]", self.names).update(self._own)
