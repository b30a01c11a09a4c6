"""Make a homework's notebook from its page, its stub and its figures."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

import nbformat
from nbformat import v4

from autograder.commands.staff.pages import lesson, named_in
from autograder.commands.staff.pictures import embedded
from autograder.commands.staff.stubs import Stub
from autograder.model.figures import figures_of
from autograder.model.homework import Homework
from autograder.model.packages import IN_NOTEBOOKS

TEXT: Callable[[str], nbformat.NotebookNode] = v4.new_markdown_cell
CODE: Callable[[str], nbformat.NotebookNode] = v4.new_code_cell
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

# When a notebook is graded, what it imports from `autograder` is a stand-in that does nothing.
SET_UP = """\
# Run this cell first. On Colab it asks for {name}-handout.zip.
def set_up(name, packages):
    import importlib.util
    import io
    import subprocess
    import sys
    import zipfile
    from pathlib import Path

    try:
        from google.colab import files
    except ImportError:
        files = None
    here = Path.cwd()
    if files and not (here / name / "autograder").is_dir():
        print(f"Choose {{name}}-handout.zip")
        for data in files.upload().values():
            if zipfile.is_zipfile(io.BytesIO(data)):
                zipfile.ZipFile(io.BytesIO(data)).extractall(here)
    folders = [here, *here.parents, here / name]
    root = next((one for one in folders if (one / "assignments" / name).is_dir()), None)
    if not root:
        raise SystemExit(f"This notebook needs the folder from {{name}}-handout.zip around it.")
    sys.path.insert(0, str(root))
    if files and (missing := [one for one in packages if not importlib.util.find_spec(one)]):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
        importlib.invalidate_caches()


set_up("{name}", [{packages}])

from autograder.student.kernel import Grader

grader = Grader("{name}", globals())"""

USING = """\
## How to use this notebook

Here you need none of the `make` commands. Run the set-up cell below first, and the imports after \
it, and do so again whenever the kernel has restarted. Then, for each exercise:

1. Write your code in place of `raise NotImplementedError`, and **run that cell**.
2. Run the cell under it, such as `grader.check("{first}")`. It tries the code that you last ran \
on many cases, and prints your points. A failure comes with a case small enough for paper and, \
where it can, the likely cause and the line.

`grader.check()` checks everything. Check as often as you like: nothing is sent anywhere. During a \
check your plots and progress bars are hidden, and what you print is shown under a failure.

For an exercise that learns a table, `grader.play("its_name")` plays your code back on a small \
world, update by update, and stops at the first wrong one."""

CLOSING = """\
## Submit

Restart the kernel and run every cell, so that nothing rests on a cell that you have since changed.
The report below covers the whole homework.

Then save this notebook (on Colab: *File > Download > Download .ipynb*) and upload it to
Gradescope. The last definition of each function counts. Your own experiments and plots may stay."""


def _cells(homework: Homework, stub: Stub) -> Iterator[nbformat.NotebookNode]:
    opening, *sections = lesson(homework)
    packages = dict.fromkeys([*IN_NOTEBOOKS, *homework.packages])
    yield TEXT(f"{opening}\n\n{USING.format(first=next(iter(homework.exercises), 'name'))}")
    yield CODE(SET_UP.format(name=homework.name, packages=", ".join(f'"{p}"' for p in packages)))
    yield TEXT(
        "## Ground rules\n\n"
        + stub.docstring.partition("\n")[2].strip()
        + "\n\nA check here has no time limit. If one never ends, interrupt the kernel."
    )
    if stub.imports:
        yield CODE(stub.imports.replace("  # noqa: F401", ""))
    if stub.given:
        yield CODE(stub.given)

    left, figures = dict(stub.functions), list(figures_of(homework).values())

    def exercises(names: list[str]) -> Iterator[nbformat.NotebookNode]:
        """Each stub and its check, then the figures that need no later exercise."""
        for name in filter(left.__contains__, names):
            if homework.exercises[name].optional:
                yield TEXT("This task is optional, and carries no points.")
            yield CODE(re.sub(r", then: make grade .*", ".", left.pop(name)))
            yield CODE(f'grader.check("{name}")')
        for figure in figures.copy():
            if not any(one.name in left for curve in figure.curves for one in curve.exercises):
                figures.remove(figure)
                yield TEXT(f"### Experiment: {figure.title}\n\nThis is drawn from your own code.")
                yield CODE(f'grader.plot("{figure.name}")')

    for section in sections:
        yield TEXT(section)
        yield from exercises(named_in(section))
    yield from exercises(list(left))
    if stub.answers:
        yield TEXT("## Questions\n\nOnly Gradescope grades these.")
        yield CODE(stub.answers)
    yield TEXT(CLOSING)
    yield CODE("grader.check()")


def make_notebook(homework: Homework, stub: Stub) -> str:
    """The same homework always gives the same text."""
    cells = list(_cells(homework, stub))
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number}"
        if cell.cell_type == "markdown":
            cell.source = embedded(homework, cell.source)
    notebook = v4.new_notebook(cells=cells, metadata=METADATA, nbformat_minor=5)
    nbformat.validate(notebook)
    return f"{nbformat.writes(notebook)}\n"
