"""Which packages are needed where. A test holds pyproject.toml to this."""

import re

FOR_STUDENTS = ["numpy", "gymnasium", "matplotlib", "tqdm"]  # unless a homework says otherwise
IN_NOTEBOOKS = ["numpy", "gymnasium", "matplotlib", "psutil"]  # for the grader inside a kernel
_FOR_GRADING = [*IN_NOTEBOOKS, "gradescope-utils", "nbformat"]
ON_SERVER = [*_FOR_GRADING, "py-landlock", "pyseccomp"]
IN_HANDOUT = [*_FOR_GRADING, "jinja2", "pytest", "rich", "watchfiles"]
FOR_STAFF = ["pyyaml", "tomli"]

# Modules that come with the course or with those packages, and so may be imported too.
ALSO_IMPORTABLE = ["shared", "assignments", "typing_extensions"]
PROVIDED = [*FOR_STUDENTS, "shared", "typing_extensions", "pylab"]
# What only shows or checks things. While grading, a submission gets stand-ins that do nothing.
DISPLAY = re.compile(
    r"(matplotlib|pylab|mpl_toolkits|seaborn|IPython|ipywidgets|i?pdb|autograder|shared\.plots)\b"
)
