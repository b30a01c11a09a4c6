"""Where the reference's runs fall: measured by `rlgrade generate`, and kept beside the checks."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

from autograder.model.homework import Homework
from autograder.model.saving import save

FOR_CHECKS, FOR_FIGURES = "bands.json", "figures.json"
Bands = dict[str, dict[str, Any]]  # by name. Each band's "of" is a hash of what it rests on


@cache
def _read(path: Path, modified: int) -> Bands:
    bands: Bands = json.loads(path.read_bytes())
    return bands


def read_bands(homework: Homework, file: str) -> Bands:
    path = homework.folder / file
    return _read(path, path.stat().st_mtime_ns) if path.exists() else {}


def write_bands(homework: Homework, file: str, bands: Bands) -> None:
    rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(band)}" for name, band in bands.items())
    save(homework.folder / file, f"{{\n{rows}\n}}\n")
    _read.cache_clear()
