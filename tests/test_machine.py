"""A fault of the machine is never the student's grade."""

import csv
import errno
import os
import signal

import pytest

from autograder.commands.batch.outcome import UNGRADED, outcome_of
from autograder.report import text
from autograder.runner import process, remote
from tests.support import graded, lost, rlgrade, solution, starting_with, write

SOME = ["discounted_returns", "td0", "ANSWERS"]


def kill_at(monkeypatch, requests):
    """Kill the worker, as the kernel or an administrator might, just before these requests."""
    send, sent = process.Process.send, []

    def sending(self, line, seconds):
        sent.append(line)
        if requests(len(sent), line):
            os.kill(self.popen.pid, signal.SIGKILL)
        send(self, line, seconds)

    monkeypatch.setattr(process.Process, "send", sending)
    return sent


@pytest.mark.parametrize("number", [1, 2, 30])
def test_a_worker_that_is_killed_once_costs_nothing(number, monkeypatch, tmp_path):
    sent = kill_at(monkeypatch, lambda n, line: n == number)
    assert lost(graded(write(tmp_path, {"prediction.py": solution()}), only=SOME)) == []
    assert len(sent) > number


@pytest.mark.parametrize("word, name", [('"run"', "discounted_returns"), ("answers", "ANSWERS")])
def test_one_that_is_always_killed_is_not_graded(word, name, monkeypatch, tmp_path):
    kill_at(monkeypatch, lambda n, line: word in line[:20])
    result = graded(write(tmp_path, {"prediction.py": solution()}), only=SOME)
    outcome = outcome_of(result, "key")
    assert (outcome.status, outcome.total, outcome.key) == (UNGRADED, None, "")
    assert name not in outcome.scores and text.report(result).count("not graded") >= 2


def full(*args, **kwargs):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_no_room_for_the_files_is_not_graded(monkeypatch, tmp_path):
    monkeypatch.setattr(remote, "lay_out", full)
    result = graded(write(tmp_path, {"prediction.py": solution()}), only=SOME)
    assert outcome_of(result, "key").scores == {} and "No space" in text.report(result)


def test_code_that_fails_on_a_full_disk_is_not_graded(tmp_path):
    logs = starting_with(solution(), "td0", "raise OSError(28, 'No space left on device')")
    result = graded(write(tmp_path, {"prediction.py": logs}), only=SOME)
    assert [one.name for one in result.exercises if one.grader_fault] == ["td0"]


def test_batch_leaves_the_score_empty_and_tries_again_next_time(tmp_path):
    dies = starting_with(solution(), "td0", "import signal; signal.raise_signal(9)")
    write(tmp_path, {"class/ada/prediction.py": dies})
    for _ in range(2):
        output = rlgrade("batch", tmp_path / "class", "--csv", tmp_path / "g.csv", status=1)
        assert "1 not graded." in output and "kept" not in output
    (row,) = csv.DictReader((tmp_path / "g.csv").read_text("utf-8-sig").splitlines())
    assert row["Total"] == row["td0"] == "" and row["batch_td"]
