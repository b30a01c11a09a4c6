"""The real Gradescope zip under a scratch root and a container's limits: usual, and worst."""

from __future__ import annotations

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.commands.staff.packing import gradescope_zip
from benchmarks.container import limited
from benchmarks.speed import COURSE, PLAIN, row
from benchmarks.timing import cost

WORST = {
    "hangs": "while True: pass",
    "floods its output": "while True: print('x' * 9999)",
    "floods memory": "while True: HOARD.append(bytearray(b'x' * 10**6))",
    "floods threads": "while True: threading.Thread(target=threading.Event().wait).start()",
    "floods processes": (
        "while True:\n        with contextlib.suppress(OSError): os.fork() or os._exit(0)"
    ),
    "answers just inside each limit": (
        "end = time.process_time() + 1.8\n    while time.process_time() < end: pass\n"
        "    return (0, 0) if len(a) == 3 else 0"
    ),
}


def main() -> None:
    (homework,) = COURSE.homeworks("hw3")
    with TemporaryDirectory() as folder, limited() as inside:
        root = Path(folder)
        zipfile.ZipFile(io.BytesIO(gradescope_zip(COURSE, homework))).extractall(root / "source")
        (root / "submission").mkdir()

        def submit(what: str, code: str) -> None:
            (root / "submission" / "control.py").write_text(code, "utf-8")
            command = *inside, "bash", root / "source/run_autograder"
            spent = cost(*command, cwd=root, times=1, AUTOGRADER_ROOT=folder)
            results = json.loads((root / "results/results.json").read_bytes())
            row(what, f"{spent}; {results['score']:g} points, {len(results['tests'])} entries")

        row(
            "setup.sh",
            cost("bash", root / "source/setup.sh", cwd=root, times=1, AUTOGRADER_ROOT=folder),
        )
        submit("run_autograder, hw3, correct", (PLAIN / "control.py").read_text("utf-8"))
        for what, body in WORST.items():
            functions = [f"def {name}(*a, **k):\n    {body}\n" for name in homework.exercises]
            submit(
                f"  every function {what}",
                "\n".join(["import contextlib, os, threading, time\nHOARD = []", *functions]),
            )
        spinners = [
            subprocess.Popen([sys.executable, "-c", "while True: pass"])
            for _ in range(10 * (os.cpu_count() or 1))
        ]
        try:
            slow = (PLAIN.with_name("novice") / "control.py").read_text("utf-8")
            submit("  the novice sample, beside ten busy processes a core", slow)
        finally:
            for spinner in spinners:
                spinner.kill()
                spinner.wait()
