"""What `make` and `make.bat` run: find a Python, set up `.venv` once, then start the command.

It may be started by a Python that is too old for the rest, so it uses only the standard library.
"""

from __future__ import annotations

import ast
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV, PINS = ROOT / ".venv", ROOT / "autograder" / "templates" / "constraints.txt"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
OLDEST, NEWEST_PINNED = 10, 15  # of Python 3. A newer one takes whatever versions suit it
VERSION = "import sys, venv, ensurepip; print(sys.version_info[1] * (sys.version_info[0] == 3))"
COMMANDS = {"grade": ["grade"], "watch": ["grade", "--watch"]}
COMMANDS.update(play=["play"], figures=["figures"], submit=["submit"])
# Python may skip or misread a .pth file, so each of our packages gets a module that leads to it.
SIGNPOST = """import importlib.machinery, importlib.util, os, sys
sys.path.append(os.path.dirname(sys.prefix))
spec = importlib.machinery.PathFinder.find_spec(__name__, sys.path[-1:])
sys.modules[__name__] = module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
"""
# A confined worker cannot keep what it compiles, so what grading imports is compiled now.
COMPILE = """import compileall, sys
sys.dont_write_bytecode = False
for folder in sys.argv[1:]:
    compileall.compile_dir(folder, quiet=2)
import numpy.random, gymnasium, psutil, rich.progress, nbformat
"""
MAIN = 'from autograder.cli import main\n\nif __name__ == "__main__":\n    main()\n'


def _minor_version(python: list[str]) -> int:
    try:
        return int(subprocess.run([*python, "-c", VERSION], capture_output=True).stdout)
    except (OSError, ValueError):
        return 0


def suitable_python() -> tuple[list[str], int]:
    """This one if it will do, or else the newest that is installed."""
    found = [[sys.executable]]
    folders = [None, "/opt/homebrew/bin", "/usr/local/bin", str(Path.home() / ".local/bin")]
    for minor in range(NEWEST_PINNED + 5, OLDEST - 1, -1):
        paths = (shutil.which(f"python3.{minor}", path=folder) for folder in folders)
        found += [[path] for path in paths if path]
    found += [["py", "-3"]] if WINDOWS else [["python3"], ["python"]]
    for python in found:
        if (minor := _minor_version(python)) >= OLDEST:
            return python, minor
    sys.exit(
        f"This needs Python 3.{OLDEST} or newer with its venv module, and found none. Get one from "
        "python.org, or on Debian and Ubuntu: sudo apt install python3-venv"
    )


def _requirements(key: str) -> list[str]:
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8-sig")
    found = re.search(rf"(?ms)^{key} = (\[.*?\]) *$", project)
    return list(ast.literal_eval(found[1])) if found else []


def _run(*command: object) -> None:
    if subprocess.run(list(map(str, command)), cwd=ROOT).returncode:
        sys.exit("Setting up failed, for the reason above. Run the same command to try again.")


def _install(words: list[object], compile_all: bool) -> None:
    """uv is several times as quick as pip, but only pip knows the user's mirrors and proxies."""
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    uv = [str(PYTHON), "-m", "uv", "pip", "install", "--link-mode=copy", f"--python={PYTHON}"]
    uv += ["--compile-bytecode"] if compile_all else []
    quick = [*pip, "--only-binary=uv", "uv"], [*uv, *map(str, words)]
    if any(subprocess.run(one, cwd=ROOT, capture_output=True).returncode for one in quick):
        _run(*pip, *words)


def set_up(group: str) -> None:
    """Install one of the lists in pyproject.toml, unless that has been done."""
    wanted, done = _requirements(group), VENV / f"ready-{group}"
    state = hashlib.sha256(repr((wanted, str(ROOT), PINS.read_bytes())).encode()).hexdigest()
    if PYTHON.exists() and done.exists() and done.read_text() == state:
        return
    print("Setting up .venv (once; it takes some seconds)", flush=True)
    minor = _minor_version([str(PYTHON)])
    if not minor:
        python, minor = suitable_python()
        _run(*python, "-m", "venv", "--clear", VENV)
    pins = ["-c", PINS.relative_to(ROOT)] if minor <= NEWEST_PINNED else []
    _install([*pins, *wanted], compile_all=group == "dev")
    _add_commands()
    folders = [name for name in ("autograder", "shared", "solutions") if (ROOT / name).is_dir()]
    subprocess.run([str(PYTHON), "-c", COMPILE, *folders], cwd=ROOT, capture_output=True)
    done.write_text(state)


def _add_commands() -> None:
    for site in [*VENV.glob("lib/*/site-packages"), *VENV.glob("Lib/site-packages")]:
        for package in ("autograder", "shared"):
            (site / f"{package}.py").write_text(SIGNPOST)
    (VENV / "main.py").write_text(MAIN)
    if WINDOWS:
        PYTHON.with_name("rlgrade.bat").write_text('@"%~dp0python.exe" "%~dp0..\\main.py" %*\n')
    else:
        script, words = PYTHON.with_name("rlgrade"), shlex.join([str(PYTHON), f"{VENV}/main.py"])
        script.write_bytes(os.fsencode(f'#!/bin/sh\nexec {words} "$@"\n'))
        script.chmod(0o755)


def main(target: str = "grade", *words: str) -> None:
    settings = {**os.environ, **dict(word.partition("=")[::2] for word in words)}
    if target not in (*COMMANDS, "setup", "dev") or not all("=" in word for word in words):
        sys.exit(f"Name one of {', '.join(COMMANDS)}; then, if you like, ONLY=, HW= or SUBMISSION=")
    set_up("dependencies")
    if target == "dev":
        set_up("dev")
    if target not in COMMANDS:
        return
    command = [str(PYTHON), str(VENV / "main.py"), *COMMANDS[target]]
    command += [f"--homework={settings['HW']}"] if settings.get("HW") else []
    command += [f"--only={settings['ONLY']}"] if settings.get("ONLY") and target != "submit" else []
    command += ["--", settings["SUBMISSION"]] if settings.get("SUBMISSION") else []
    if not WINDOWS:
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(*sys.argv[1:])
