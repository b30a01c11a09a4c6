"""The `rlgrade` command. Each command's module is imported only when it is run."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from autograder import __version__
from autograder.model.course import PACKAGE, Course
from autograder.model.errors import MachineFault, Problem, in_course_files

WITHOUT_COURSE = ("staff.init", "staff.upgrade")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1 up")
    return int(text)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser("rlgrade", description="Autograded homework for RL.")
    main.add_argument("--version", action="version", version=f"rlgrade {__version__}")
    commands = main.add_subparsers(required=True, metavar="command")

    def command(name: str, module: str, help: str, work: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help)
        sub.set_defaults(module=module)
        if work:
            sub.add_argument(
                "path", nargs="?", type=Path, help="a file, folder or archive (assignments/)"
            )
        if module not in WITHOUT_COURSE:
            sub.add_argument("--homework", metavar="hw2", help="only this homework")
        if name in ("grade", "batch"):
            sub.add_argument("--answers", action="store_true", help="show the questions' answers")
        if work or name == "batch":
            sub.add_argument(
                "--trust", action="store_true", help="run the code without confinement"
            )
        return sub

    grade = command("grade", "student.grade", "Grade a submission.", work=True)
    grade.add_argument(
        "--only", type=_names, default=[], metavar="a,b", help="only these exercises"
    )
    grade.add_argument("--seed", type=int, help="draw the cases from this seed, not the secret")
    grade.add_argument("--json", type=Path, metavar="FILE", help="write Gradescope's results.json")
    grade.add_argument("--html", type=Path, metavar="FILE", help="write a report with plots")
    grade.add_argument("--watch", action="store_true", help="grade again on every save")
    grade.add_argument(
        "--fail-under", type=float, metavar="PERCENT", help="exit 1 below this score"
    )

    submit = command("submit", "student.submit", "Pack and grade what to upload.", work=True)
    submit.add_argument("--out", type=Path, default=Path(), metavar="DIR")

    figures = command("figures", "student.figures", "Draw the lectures' figures.", work=True)
    figures.add_argument(
        "--only", type=_names, default=[], metavar="a,b", help="only these figures"
    )
    figures.add_argument("--out", type=Path, default=Path("figures"), metavar="DIR")

    play = command("play", "student.play", "Watch your code learn, update by update.", work=True)
    play.add_argument("--only", type=_names, default=[], metavar="a,b", help="only these exercises")
    play.add_argument("--out", type=Path, default=Path("play.html"), metavar="FILE")

    command(
        "generate", "staff.generate", "Bring stubs, notebooks, pages and calibration up to date."
    )

    verify = command("verify", "staff.verify", "Audit the course's checks and generated files.")
    verify.add_argument(
        "--only", type=_names, default=[], metavar="a,b", help="only these exercises"
    )
    verify.add_argument("--seeds", type=_positive, default=5, help="how many to try (5)")

    release = command(
        "release", "staff.release", "Verify, then write handouts and Gradescope zips."
    )
    release.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR")

    batch = command("batch", "batch.command", "Grade a whole class.")
    batch.add_argument("path", type=Path, help="a folder or zip of submissions")
    batch.add_argument("--csv", type=Path, required=True, metavar="FILE", help="write the grades")
    batch.add_argument(
        "--html", type=Path, metavar="FILE", help="the class summary (beside the CSV)"
    )
    batch.add_argument(
        "--gradebook", type=Path, metavar="FILE", help="fill in this Canvas or Moodle export"
    )
    batch.add_argument("--column", metavar="TITLE", help="the gradebook's column to fill in")
    batch.add_argument(
        "--earlier",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="an earlier term's submissions, to compare with",
    )

    init = command("init", "staff.init", "Make a new course folder.")
    init.add_argument("folder", type=Path, metavar="DIR")

    upgrade = command("upgrade", "staff.upgrade", "Bring a course folder up to this rlgrade.")
    upgrade.add_argument("folder", type=Path, metavar="DIR")
    return main


def main() -> None:
    arguments = parser().parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tables are tiny, and idle threads spin
    gc.set_threshold(50_000)  # most of what a run allocates is imports, which it keeps
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        if not (PACKAGE / "commands" / arguments.module.split(".")[0]).is_dir():
            raise Problem("This command is for staff: it needs the course's own folder.")
        if arguments.module not in WITHOUT_COURSE:
            # First, so that this course's `shared` is the one that gets imported.
            Course.find(from_anywhere=bool(getattr(arguments, "path", None)))
        status = import_module(f"autograder.commands.{arguments.module}").main(arguments)
    except BrokenPipeError:  # as in `rlgrade grade | head`
        os._exit(141)
    except (Problem, MachineFault, OSError) as problem:
        print(f"rlgrade: {problem}", file=sys.stderr)
        status = 2
    except Exception as error:
        if not (message := in_course_files(error)):
            raise
        print(f"rlgrade: {message}", file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        status = 130
    gc.freeze()  # so that leaving does not walk every object once more
    sys.exit(status)
