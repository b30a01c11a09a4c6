"""Which packages are needed where. A test holds pyproject.toml to this."""

import re

FOR_STUDENTS = ["numpy", "gymnasium", "matplotlib", "tqdm"]  # unless a homework says otherwise
IN_NOTEBOOKS = [
    "numpy",
    "gymnasium",
    "matplotlib",
    "psutil",
]  # what the grader needs inside a kernel
_FOR_GRADING = [*IN_NOTEBOOKS, "gradescope-utils", "nbformat"]
ON_SERVER = [*_FOR_GRADING, "py-landlock", "pyseccomp"]
IN_HANDOUT = [*_FOR_GRADING, "jinja2", "pytest", "rich", "watchfiles"]
FOR_STAFF = ["pyyaml"]

# Modules that come with the course or with those packages, and so may be imported too.
ALSO_IMPORTABLE = ["shared", "typing_extensions", "mpl_toolkits", "pylab"]
PROVIDED = [*FOR_STUDENTS, *ALSO_IMPORTABLE]
# Modules that only show or check things. Top-level code that uses them is an experiment.
DISPLAY = re.compile(
    r"(matplotlib|pylab|seaborn|IPython|google|autograder|shared\.plots|doctest|unittest)\b"
)
