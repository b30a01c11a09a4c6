"""Keep the numbers that a page quotes equal to what the code gives.

A mark follows each, as in `15<!--= len(route) -->`, and holds an expression over the names in
`page.py`. Means of the solution's runs are slow to measure, so they are kept in a file.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.commands.staff.calibrate import code_behind
from autograder.commands.staff.pages import MARK
from autograder.commands.staff.pool import each, oracle_of
from autograder.model.calls import Call, Reply, Rng
from autograder.model.errors import Problem
from autograder.model.page import Runs, declared
from autograder.model.saving import save
from autograder.model.seeds import fingerprint, generator
from autograder.reference.bands import read_bands, write_bands
from autograder.reference.live.oracle import LiveOracle
from autograder.runner.proxy import Proxy

RECORD = "page.json"
QUOTED = re.compile(rf"(?P<shown>`[^`\n]*`|(?<![\w.])-?\d+(?:,\d{{3}})*(?:\.\d+)?%?)?{MARK}")


def about(number: float) -> float:
    """To two significant digits."""
    return float(f"{number:.2g}")


def _runs(oracle: LiveOracle) -> dict[str, Runs]:
    """The `Runs` in page.py, without those whose exercise no longer has a solution."""
    return {
        name: one
        for name, one in declared(oracle.homework).items()
        if isinstance(one, Runs) and all(hasattr(oracle.solution, e.name) for e in one.exercises)
    }


def _hashes(oracle: LiveOracle) -> dict[str, str]:
    return {
        name: fingerprint(code_behind(oracle, one.exercises, one.measure), one.runs, one.changed)
        for name, one in _runs(oracle).items()
    }


def _run(oracle: LiveOracle, name: str, number: int, see: Callable[[Call], None]) -> Any:
    """One run. `see` is shown each call to the last exercise, before it is made."""
    runs = declared(oracle.homework)[name]
    proxies = [oracle.proxy(one, oracle.program(one)) for one in runs.exercises]

    def ask(call: Call) -> Reply:
        call = call._replace(kwargs=call.kwargs | runs.changed)
        see(call)
        return proxies[-1].run(call)

    last = [Proxy(ask)] if proxies else []
    return runs.measure(*proxies[:-1], *last, generator("page", name, number))


def _measure(root: Path, homework: str, name: str) -> dict[str, Any]:
    oracle = oracle_of(root, homework)
    results = [_run(oracle, name, n, lambda call: None) for n in range(_runs(oracle)[name].runs)]
    return {"mean": np.round(np.mean(results, axis=0), 8).tolist()}


class _Seen(Exception):
    """Ends a run at its first call, which is all that its settings need."""


def _described(oracle: LiveOracle, name: str, runs: Runs) -> SimpleNamespace:
    """What a mark may ask of these runs: their mean, and the arguments of the first call."""
    known = {"mean": read_bands(oracle.homework, RECORD)[name]["mean"], "runs": runs.runs}

    def see(call: Call) -> None:
        known.update(call.by_name(oracle.parameters(runs.exercises[-1])))
        known["settings"] = ", ".join(
            f"{key}={value!r}"
            for key, value in call.kwargs.items()
            if isinstance(value, int | float | tuple) and not isinstance(value, Rng)
        )
        raise _Seen

    with suppress(_Seen):
        _run(oracle, name, 0, see)
    return SimpleNamespace(**known)


def filled(oracle: LiveOracle, text: str) -> str:
    """The text, with the code's value before each mark."""
    names = {"about": about} | declared(oracle.homework)
    names |= {name: _described(oracle, name, one) for name, one in _runs(oracle).items()}
    unsolved = {name for name, one in names.items() if isinstance(one, Runs)}

    def fill(found: re.Match[str]) -> str:
        shown, expression = found["shown"], found["expression"]
        if unsolved & set(re.findall(r"\w+", expression)):
            return found[0]
        try:
            if not shown:
                raise ValueError("a number or `code` must stand right before the mark")
            return _written(eval(expression, names), like=shown) + found[0][len(shown) :]
        except Exception as error:
            line = text.count("\n", 0, found.start()) + 1
            raise Problem(
                f"Put right assignments/{oracle.homework.name}/README.md:{line}: {found[0]}\n"
                f"{type(error).__name__}: {error}"
            ) from None

    return QUOTED.sub(fill, text)


def _written(value: Any, like: str) -> str:
    if like.startswith("`"):
        return f"`{value}`"
    scale, unit = (100, "%") if like.endswith("%") else (1, "")
    return f"{scale * float(value) + 0.0:,.10g}{unit}"  # adding 0.0 turns -0.0 into 0


def _page(oracle: LiveOracle) -> tuple[Path, str]:
    path = oracle.homework.folder / "README.md"
    return path, path.read_text(encoding="utf-8-sig") if path.exists() else ""


def stale(oracle: LiveOracle) -> list[Path]:
    kept = read_bands(oracle.homework, RECORD)
    if {name: one.get("of") for name, one in kept.items()} != _hashes(oracle):
        return [oracle.homework.folder / RECORD]
    path, text = _page(oracle)
    return [path] if filled(oracle, text) != text else []


def refresh(oracle: LiveOracle) -> list[Path]:
    """Measure what has changed, and write it into the page. Returns the files that changed."""
    homework, hashes, written = oracle.homework, _hashes(oracle), []
    old = read_bands(homework, RECORD)
    due = [name for name, of in hashes.items() if old.get(name, {}).get("of") != of]
    means = each(_measure, [(homework.root, homework.name, name) for name in due], "measuring")
    known = old | dict(zip(due, means, strict=True))
    if (new := {name: known[name] | {"of": of} for name, of in hashes.items()}) != old:
        write_bands(homework, RECORD, new)
        written.append(homework.folder / RECORD)
    path, text = _page(oracle)
    if (wanted := filled(oracle, text)) != text:
        save(path, wanted)
        written.append(path)
    return written
