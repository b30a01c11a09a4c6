"""What `run_autograder` runs on Gradescope: `python -m autograder.commands.server ROOT SECONDS`."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

SHARE_OF_LIMIT = 0.85  # a run that reaches the platform's limit loses its whole result


def main(root: Path, seconds: float) -> None:
    deadline = time.monotonic() + SHARE_OF_LIMIT * seconds
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from autograder.model.course import Course
    from autograder.runner.process import Process

    course = Course(root / "source")
    spare = Process(course.root)  # it starts up while we do the rest of our imports
    from autograder.model.saving import save
    from autograder.pipeline import Options, grade
    from autograder.report.gradescope import results_json
    from autograder.report.rules import Rules
    from autograder.report.text import UNCONFINED, edits
    from autograder.runner.remote import Sandbox, Unconfined
    from autograder.scoring.policy import read_policy
    from autograder.submission.upload import Upload

    # Locked here, since the platform makes its folders anew for every run. The metadata holds
    # earlier results, with the hidden ones among them.
    names = "source", "results", "submission", "submission_metadata.json"
    secrets = [root / name for name in names if (root / name).exists()]
    for path in secrets:
        path.chmod(0o700 if path.is_dir() else 0o600)

    (homework,) = course.homeworks()
    upload = partial(Upload, root / "submission", shown="")
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_bytes()) if path.exists() else {}
    rules = Rules(read_policy(course.root, homework), metadata)
    try:
        if not (written := rules.over_the_limit()):
            sandbox = Sandbox(course.root, secrets, deadline)
            result = grade(course, homework, upload, sandbox, Options(spare=spare))
            written = results_json([result], partial(rules.apply, result))
            print(edits([result]))  # Gradescope shows what is printed here to staff alone
    except Unconfined as error:
        output = (
            f"{UNCONFINED} ({error}), so it was not run. That is "
            "not your fault: please tell the course staff."
        )
        written = json.dumps({"score": 0, "output": output, "output_format": "text", "tests": []})
    finally:
        spare.close()
    save(root / "results" / "results.json", written)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
