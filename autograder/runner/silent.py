"""Stand-ins for plots, widgets and debuggers. Nobody is watching, and real ones are slow."""

from __future__ import annotations

import dis
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

UNPACK = dis.opmap["UNPACK_SEQUENCE"]


class Nothing:
    """Takes whatever is done with it, and gives another like itself."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__version__", "__name__"):
            raise AttributeError(name)
        special = {"subplots": _subplots, "__version__": "3", "__name__": "nothing"}
        return special.get(name, Nothing())

    def __call__(self, *args: Any, **kwargs: Any) -> Nothing:
        return Nothing()

    def __iter__(self) -> Iterator[Nothing]:
        """As many as `a, b = ...` asks for. A loop gets none."""
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        return repeat(Nothing(), count if operation == UNPACK else 0)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (Nothing,)

    def __exit__(self, *error: object) -> None:
        pass

    def __index__(self) -> int:
        return 1

    def __format__(self, form: str) -> str:
        return ""

    def __next__(self) -> Nothing:
        return Nothing()


OPERATIONS = "getitem setitem delitem enter neg lt le gt ge add sub mul truediv floordiv pow or"
for _name in (*OPERATIONS.split(), "radd", "rsub", "rmul", "rtruediv", "ror"):
    setattr(Nothing, f"__{_name}__", Nothing.__call__)


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **others: Any) -> Any:
    axes = np.empty((nrows, ncols), object)
    axes.fill(Nothing())
    if not squeeze:
        return Nothing(), axes
    return Nothing(), Nothing() if axes.size == 1 else axes.squeeze()


def star_of(module: str) -> dict[str, Any]:
    """What `from module import *` brings in."""
    names: dict[str, Any] = {}
    if module == "pylab":
        for part in (np, np.random, np.linalg):
            names |= {name: getattr(part, name) for name in part.__all__}
        names |= {"np": np, "numpy": np, "plt": Nothing(), "mpl": Nothing(), "cm": Nothing()}
        for name in ("abs", "bool", "max", "min", "pow", "round"):  # pylab leaves these to Python
            names.pop(name, None)
    if module in ("pylab", "matplotlib.pyplot") and (spec := find_spec("matplotlib")):
        source = Path(str(spec.origin)).with_name("pyplot.py").read_text("utf-8")
        drawing = [*re.findall(r"(?m)^def ([a-z]\w*)", source), "rcParams"]
        names |= {name: getattr(Nothing(), name) for name in drawing}
    if module == "IPython.display":
        names = {one: Nothing() for one in ("display", "clear_output", "HTML", "Image", "Markdown")}
    return names
