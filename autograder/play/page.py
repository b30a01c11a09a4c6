"""Playbacks as one web page, which needs no other file. `templates/play.js` draws it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.diagnosis.difference import difference
from autograder.diagnosis.explain import describe
from autograder.model.calls import Table
from autograder.model.evidence import Trial
from autograder.play.arithmetic import Arithmetic, Entry, changed
from autograder.play.record import Frame, Playback, Run
from autograder.play.scenes import MAX_STEPS, VALUES
from autograder.report import text
from autograder.report.html import render, script_and_hash
from autograder.rl.stage import ACTIONS, SmallCliff
from autograder.submission.plan import Submission
from autograder.values.tables import wrong_entries

MAX_ENTRIES = 400  # in a table that is drawn
SEPARATE_RUNS = (
    "Your code draws other random numbers when its run is shorter or is made again, so each frame "
    "is a run of its own. To follow one run step by step, draw from rng as you go."
)
NO_UPDATE = "No update is shown for this step. Monte Carlo, for one, waits for the episode's end."
CUT = "To see this update, a time limit stopped the episode here: the step is truncated."


def verdict(playback: Playback) -> str:
    if playback.blames:
        return f"It calls your {playback.blames}, which fails its own checks. Fix that first."
    if playback.fault:
        return f"It cannot be played. {playback.fault.message}"
    if not playback.failed:
        return "It passes the checks of its updates."
    if playback.runs[0].is_wrong:
        run = playback.runs[0]
        where = "the grid" if run.on_grid else "a small case"
        when = "at or before" if run.has_gaps else "first at"
        return f"It goes wrong on {where}, {when} {run.frames[-1].moment.title.lower()}."
    return f"No single update can be shown to be wrong, but it fails this check: {playback.failed}"


class Drawing:
    """One run, as the data that the page's script takes."""

    def __init__(self, playback: Playback, run: Run, submission: Submission | None) -> None:
        self.exam, self.run, self.submission = playback.exam, run, submission
        exam, self.names = self.exam, playback.exam.exercise.returns
        self.arguments = given = run.call.by_name(exam.oracle.parameters(exam.exercise))
        self.on_grid = run.on_grid
        results = (one.trial.reply.parts for one in run.frames if one.trial)
        first = next(filter(None, [run.right, *results]), ())
        self.tables: list[Table] = [
            given[name] if isinstance(given.get(name), np.ndarray) else np.zeros(part.shape)
            for name, part in zip(self.names, first, strict=False)
        ] or [given[name] for name in self.names if name in given]
        if not all(map(self._can_draw, self.tables)):
            self.tables = []
        has_moves = bool(getattr(run.call.env, "moves", None))
        by_state = "gamma" in given and not has_moves and any(map(VALUES.fullmatch, self.names))
        self.sums = Arithmetic(self.names, ACTIONS if self.on_grid else (), given, by_state)

    def _can_draw(self, table: Table) -> bool:
        if self.on_grid:
            return table.shape in ((SmallCliff.n_states,), (SmallCliff.n_states, len(ACTIONS)))
        return table.ndim in (1, 2) and table.size <= MAX_ENTRIES

    def data(self) -> dict[str, Any]:
        run, world = self.run, SmallCliff
        shown = (int, float, bool)
        settings = [
            f"{key} = {value!r}"
            for key, value in self.arguments.items()
            if type(value) in shown or key == "step_size"
        ]
        about = [world.about if self.on_grid else "This is one of the grader's own small cases."]
        if self.on_grid and run.call.env:
            about.append(f"So does step {MAX_STEPS}.")
        policy = self.arguments.get("target", self.arguments.get("policy"))
        if "episodes" in self.arguments and policy is None:
            policy = world().toward_goal(0)
        if not self.on_grid or any(table.ndim > 1 for table in self.tables):
            policy = None
        if policy is not None:
            about.append("Arrows show the likeliest action of the policy.")
        if run.is_wrong and self.on_grid and any(table.any() for table in self.tables):
            about.append("The table starts uneven, so that mistakes show.")
        if not run.is_one_run:
            about.append(SEPARATE_RUNS)
        grid = {key: getattr(world, key) for key in ("width", "height", "start", "goal")}
        return {
            "title": "First wrong update" if run.is_wrong else "A whole run",
            "wrong": run.is_wrong,
            "about": " ".join(about),
            "settings": ", ".join(settings),
            "grid": grid | {"cliff": list(world.cliff)} if self.on_grid else None,
            "policy": None if policy is None else policy.argmax(axis=1).tolist(),
            "byState": self.sums.by_state,
            "tables": [
                {"name": name, "shape": table.shape, "values": list(map(_json, table.flat))}
                for name, table in zip(self.names, self.tables, strict=False)
            ],
            "frames": [{"title": "Before learning", "blocks": [], "changes": []}, *self._frames()],
        }

    def _frames(self) -> Iterator[dict[str, Any]]:
        before = self.tables
        for frame in self.run.frames:
            moment, trial = frame
            after, step = list(trial.reply.parts) if trial else before, moment.step
            fits = [one.shape for one in after] == [one.shape for one in before]
            data: dict[str, Any] = {"title": moment.title, "step": step and step[:2] + step[3:4]}
            data["happened"] = self.sums.happened(step) if step else ""
            if self.run.is_wrong and frame is self.run.frames[-1]:
                data |= self._wrong(frame, before, fits)
            elif trial and trial.reply.fault:
                data["blocks"] = [("It stopped with an error", self._fault(trial), "bad")]
            elif not trial:
                data["blocks"] = [("", NO_UPDATE, "")]
            elif not fits or not before:
                shapes = " and ".join(str(one.shape) for one in after)
                data["blocks"] = [("", f"A result of shape {shapes} cannot be drawn here.", "bad")]
            else:
                if self.on_grid:  # nobody stays on the cliff, so its values are not drawn
                    after = [table.astype(float) for table in after]
                    for old, new in zip(before, after, strict=True):
                        new[SmallCliff.cliff] = old[SmallCliff.cliff]
                lines = self.sums.lines(before, after, step) or ["Nothing changes."]
                data["blocks"] = [("Your code", "\n".join(lines), "")]
            after = after if fits else before
            entries = changed(before, after)
            data["changes"] = [[*self._flat(one), _json(after[one[0]][one[1]])] for one in entries]
            before = after
            yield data

    def _flat(self, entry: Entry) -> list[int]:
        return [entry[0], int(np.ravel_multi_index(entry[1], self.tables[entry[0]].shape))]

    def _fault(self, trial: Trial) -> str:
        assert trial.reply.fault
        return text.clean(describe(trial.reply.fault, self.submission))

    def _wrong(self, frame: Frame, before: list[Table], fits: bool) -> dict[str, Any]:
        (moment, trial), right = frame, self.run.right
        assert trial
        note = [("", CUT, "note")] if moment.is_cut else []
        if self.run.then and (step := self.run.then.step):
            note = [("", f"Your code went on to play {self.sums.action(step.action)}.", "note")]
        if trial.reply.fault:
            return {"blocks": [("It stopped with an error", self._fault(trial), "bad"), *note]}
        if not (right and fits):
            return {"blocks": [("What is wrong", difference(self.exam, trial), "bad"), *note]}
        got, tolerance = trial.reply.parts, self.exam.exercise.tolerance
        wrong = [
            (part, tuple(index))
            for part, pair in enumerate(zip(got, right, strict=True))
            for index in np.argwhere(wrong_entries(*pair, tolerance, trial.case.slack)).tolist()
        ]
        step = None if self.run.has_gaps else moment.step  # or the sums cover several
        yours, theirs = (
            "\n".join(self.sums.lines(before, one, step, wrong)) for one in (got, right)
        )
        return {
            "blocks": [("Your code", yours, "bad"), ("The right update", theirs, "good"), *note],
            "wrong": list(map(self._flat, wrong)),
        }


def _json(value: Any) -> float | str:
    """JSON has no NaN and no infinity, so those go as text that the script can read as numbers."""
    value = float(value)
    return float(f"{value:.7g}") if math.isfinite(value) else str(value).replace("inf", "Infinity")


def page(playbacks: Sequence[tuple[Playback, Submission | None]], hint: str) -> str:
    """`hint` says how to grade the exercise called {name}."""
    plays = [
        {
            "name": (name := one.exam.exercise.name),
            "failed": bool(one.failed),
            "verdict": text.clean(verdict(one)),
            "hint": hint.format(name=one.blames or name) if one.failed else "",
            "runs": [Drawing(one, run, submission).data() for run in one.runs],
        }
        for one, submission in playbacks
    ]
    script, digest = script_and_hash("play.js")
    return render("play.html", plays=plays, script=script, digest=digest)
