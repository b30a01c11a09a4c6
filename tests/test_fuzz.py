"""Damaged uploads and downloads are read, or refused with a cause. Nothing else may happen.

`ROUNDS=5000 SEED=1 .venv/bin/pytest tests/test_fuzz.py` tries more, and others.
"""

import io
import json
import os
import random
import tarfile
import zipfile
from contextlib import suppress

import pytest

from autograder.commands.batch.download import open_download, upload_of
from autograder.commands.batch.features import describe
from autograder.commands.batch.gradebook import Gradebook
from autograder.commands.batch.roster import read_roster
from autograder.model.errors import Problem, Refused
from autograder.pipeline import submissions_in
from autograder.scoring.adjust import Handing, adjust
from autograder.scoring.policy import read_policy
from autograder.submission.upload import Upload
from tests.support import HOMEWORKS, ROOT, write

ROUNDS, SEED = int(os.environ.get("ROUNDS", 100)), os.environ.get("SEED", "0")
HOMEWORK = HOMEWORKS["hw2"]
CODE = '''import numpy as np
from helpers import mean
%matplotlib inline
def discounted_returns(rewards, *, gamma):
    """The returns."""
    g = [sum(r * gamma**k for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]
    print(f"{g!r:>{9}}", open("data.txt"))
    return np.array(g)
class Agent:
    @staticmethod
    def td0(episodes, v, *, gamma=0.9, step_size):
        return v
td0 = Agent.td0
ANSWERS = {"unbiased": "b"}
'''
CELLS = [*CODE.split("class Agent"), "%%writefile helpers.py\nmean = sum", "%%time\n%run helpers"]
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "code", "metadata": {}, "source": one, "outputs": [{"text": ["1"]}]}
            for one in CELLS
        ],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    },
    indent=1,
)
METADATA = """submission_1:
  :submitters:
  - :name: A B
    :sid: '001'
    :email: a@example.edu
  :created_at: 2027-02-01 10:00:00.000000000 -08:00
  :score: 90.0
  :results:
    extra_data:
      version: 0.2.0
"""
NAMES = [
    "ab_LATE_11_501_prediction-1.py",
    "Group 2_4401_502_prediction.py",
    "A B_21_assignsubmission_file_/prediction.py",
    "Homework 2_ab_attempt_2027-02-01-10-00-00_prediction.py",
    "submission_1/prediction.py",
]
BOOKS = [
    'Student,ID,SIS User ID,Section,hw2 (7)\nPoints Possible,,,,20\n"B, A",11,001,S,\n',
    "Identifier,Full name,Email,Grade,Maximum Grade\nParticipant 21,A B,a@example.edu,,100.00\n",
]
PIECES = [*"\0\n\r\t\f\\\"'()[]{}:,.#%!?=-_/ 09é\u2028\ufeff", "..", '"""', "null", "1e999", "def "]
PIECES += ["9" * 30, "\\ud800", "\n    ", "[]", "{}", "true"]


def damaged(data, rng):
    data = bytearray(data.encode() if isinstance(data, str) else data)
    for _ in range(rng.randint(1, 3)):
        at, length = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 3, 20, 200])
        elsewhere = data[rng.randrange(len(data) + 1) :][:30]
        new = rng.choice([b"", rng.randbytes(1), elsewhere, *[rng.choice(PIECES).encode()] * 3])
        data[at : at + length] = new
    return bytes(data)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def tarred(files, mode):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, text in files.items():
            (entry := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return data.getvalue().rstrip(b"\0") + bytes(1024)


def outcomes(what, read):
    """How often it was read, and how often refused."""
    read_it = 0
    for number in range(ROUNDS):
        try:
            with suppress(Refused, Problem):
                read(random.Random(f"{SEED} {what} {number}"))
                read_it += 1
        except Exception as error:
            raise AssertionError(f"round {number} of seed {SEED} raised {error!r}") from error
    return read_it, ROUNDS - read_it


def load(upload):
    for work in submissions_in(upload, HOMEWORK)[0]:
        json.dumps([work.plan(), list(work.files), work.shape("td0"), describe(work)])


FILES = {"work/prediction.py": CODE, "work/helpers.py": "mean = sum", "work/data.txt": "1"}
UPLOADS = {
    "prediction.py": CODE,
    "prediction.ipynb": NOTEBOOK,
    "work.zip": zipped(FILES),
    "work.tar": tarred(FILES, "w"),
    "work.tar.xz": tarred(FILES, "w:xz"),
}


@pytest.mark.parametrize("name", UPLOADS)
def test_a_damaged_upload(name, tmp_path):
    def read(rng):
        load(Upload(write(tmp_path, {name: damaged(UPLOADS[name], rng)}) / name))

    load(Upload(write(tmp_path, {name: UPLOADS[name]}) / name))
    assert outcomes(name, read)[1] > 0


def test_odd_names_in_an_upload(tmp_path):
    def read(rng):
        files = {damaged(name, rng).decode(errors="replace"): FILES[name] for name in FILES}
        load(Upload(write(tmp_path, {"w.zip": zipped(FILES | files)}) / "w.zip"))

    assert outcomes("names", read)[0] > ROUNDS / 2


def read_class(folder, data, book=None):
    download = open_download(write(folder, {"class.zip": data}) / "class.zip")
    kind, entries = read_roster(download, ["prediction"], book.ids if book else ())
    ids = [person.id for entry in entries for person in entry.people if person.id]
    assert len(ids) == len(set(ids))
    if book:
        book.choose_column(HOMEWORK, None)
        book.match(kind, entries)
        book.filled(dict.fromkeys(book.owners, 50), 100)
    for entry in entries:
        # `batch` leaves a student's damaged files without a grade, and names the error.
        with suppress(Exception), upload_of(download, entry.members, folder):
            pass


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("part", ["names", "metadata", "zip", "gradebook"])
def test_a_damaged_download(name, part, tmp_path):
    def read(rng):
        files, book = {name: CODE}, rng.choice(BOOKS)
        if part == "names":
            files |= {damaged(name, rng).decode(errors="replace"): CODE for _ in range(2)}
        if name.startswith("submission") or part == "metadata":
            text = damaged(METADATA, rng) if part == "metadata" else METADATA
            files["submission_metadata.yml"] = text
        book = damaged(book, rng) if part == "gradebook" else book
        data = damaged(zipped(files), rng) if part == "zip" else zipped(files)
        read_class(tmp_path, data, Gradebook(write(tmp_path, {"b.csv": book}) / "b.csv"))

    assert outcomes(name + part, read)[0] > 0


def test_a_damaged_policy(tmp_path):
    text = (ROOT / "docs/policy.md").read_text("utf-8").split("```toml")[1].split("```")[0]
    (tmp_path / "assignments/hw2_prediction").mkdir(parents=True)

    def read(rng):
        policy = read_policy(write(tmp_path, {"policy.toml": damaged(text, rng)}), HOMEWORK)
        late = max([*policy.extensions.values(), *filter(None, [policy.due])], default=None)
        assert 0 <= adjust(policy, Handing(["b@example.edu"], late), {"td0": 5}).total < 1e10

    assert all(outcomes("policy", read))
