"""The files that one run writes, all named after its CSV."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from autograder.model.errors import Problem
from autograder.model.saving import save
from autograder.model.seeds import fingerprint


class Outputs:
    def __init__(self, csv: Path, html: Path | None) -> None:
        self.csv, self.html = csv, html or csv.parent / f"{csv.stem}.html"
        self.details, self.resume = self.beside("details.csv"), self.beside("resume.jsonl")
        self.written, self.similar = self.beside("written.csv"), self.beside("similar.csv")
        self.reports, self.pairs, self.cache = map(self.beside, ("reports", "similar", "cache"))

    def beside(self, ending: str) -> Path:
        return self.csv.parent / f"{self.csv.stem}.{ending}"

    @property
    def files(self) -> list[Path]:
        return [self.csv, self.html, self.details, self.resume, self.written, self.similar]

    def check(self, inputs: list[Path]) -> None:
        for output in self.files:
            if any(output.resolve().is_relative_to(path.resolve()) for path in inputs):
                raise Problem(
                    f"{output} would be written over or among the inputs. Put it elsewhere."
                )
            if output.is_dir():
                raise Problem(f"{output} is a folder. Name a file.")
        if len({output.resolve() for output in self.files}) < len(self.files):
            raise Problem(
                "The grades and the summary need files of their own: see --csv and --html."
            )

    def _kept(self, label: str) -> Path:
        return self.cache / f"{fingerprint(label)}.json"

    def has(self, label: str) -> bool:
        return self._kept(label).exists()

    def keep(self, label: str, record: dict[str, Any]) -> None:
        """What is too large to hold for a whole class, such as a report, or is for the next run."""
        save(self._kept(label), json.dumps(record))

    def kept(self, label: str) -> dict[str, Any]:
        return dict(json.loads(self._kept(label).read_bytes())) if self.has(label) else {}
