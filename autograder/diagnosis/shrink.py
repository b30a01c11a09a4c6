"""Cut a failing call down to the least that still fails."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from autograder.judge.exact import Trial, could_reply, is_right
from autograder.judge.exam import MAX_ACCIDENTS, Exam
from autograder.model.calls import Call, Reply
from autograder.model.cases import Case, reseeded
from autograder.reference.oracle import REFERENCE
from shared import Step

MAX_CALLS = 120


def shrink(exam: Exam, trial: Trial) -> Trial:
    """Only a live oracle can judge a new call, and a written answer belongs to its own call."""
    kind = _kind(trial.reply)
    if not exam.oracle.live or trial.case.answers:
        return trial
    calls, shrunk = 0, True
    while shrunk:
        shrunk = False
        for call in _attempts(trial.case.call):
            calls += 1
            if calls > MAX_CALLS or exam.accidents >= MAX_ACCIDENTS:
                return trial
            smaller = Trial(trial.check, Case(call), exam.ask(call))
            if _kind(smaller.reply) == kind and _surely_wrong(exam, smaller):
                trial, shrunk = smaller, True
                break
    return trial


def _kind(reply: Reply) -> str:
    return reply.fault.kind if reply.fault else ""


def _surely_wrong(exam: Exam, trial: Trial) -> bool:
    """Wrong, on a call that the reference itself can answer."""
    exercise, oracle = exam.exercise, exam.oracle
    if is_right(exercise, oracle, trial) or could_reply(exercise, oracle, REFERENCE, trial) is None:
        return False
    first = next(iter(oracle.paths(exercise, REFERENCE, trial.case, trial.reply.events)))
    return not first.fault or trial.case.call.env is not None


def _attempts(call: Call) -> Iterator[Call]:
    for smaller in _smaller(call):
        # Acting code may need the right luck to go wrong again.
        for luck in range(1 if call.env is None else 3):
            yield reseeded(smaller, call.seed + luck)


def _smaller(call: Call) -> Iterator[Call]:
    first, *rest = call.args
    if hasattr(first, "episodes"):
        (n_states, n_actions, *_), options = first.arguments
        for scripts in _fewer_or_shorter(list(first.episodes), _shorter_scripts):
            world = type(first)(n_states, n_actions, scripts, **options)
            yield Call((world, *rest), call.kwargs | {"n_episodes": len(scripts)})
    elif isinstance(first, list):
        episodes = isinstance(first[0], list)
        for less in _fewer_or_shorter(first, _shorter_lists) if episodes else _shorter_lists(first):
            yield call._replace(args=(less, *rest))
    for key, value in call.kwargs.items():
        if (
            key.startswith("n_")
            and key not in ("n_states", "n_actions", "n_episodes")
            and value > 1
        ):
            for count in sorted({1, value // 2, value - 1}):
                yield call._replace(kwargs=call.kwargs | {key: count})


def _spans(length: int) -> Iterator[tuple[int, int]]:
    """Parts to keep, as start and stop: big cuts first, and the end cut before the beginning."""
    cut = length // 2
    while cut:
        yield 0, length - cut
        yield cut, length
        cut //= 2


def _fewer_or_shorter(episodes: list[Any], shorter: Any) -> Iterator[list[Any]]:
    for start, stop in _spans(len(episodes)):
        yield episodes[start:stop]
    if len(episodes) <= 4:
        for index, episode in enumerate(episodes):
            if 0 < index < len(episodes) - 1:
                yield episodes[:index] + episodes[index + 1 :]
            for less in shorter(episode):
                yield [*episodes[:index], less, *episodes[index + 1 :]]


def _shorter_lists(items: list[Any]) -> Iterator[list[Any]]:
    for start, stop in _spans(len(items)):
        less = items[start:stop]
        if isinstance(items[-1], Step):  # it must still end as it did
            less[-1] = less[-1]._replace(terminated=items[-1].terminated)
        yield less


def _shorter_scripts(script: Any) -> Iterator[Any]:
    states, rewards, ending = script
    for start, stop in _spans(len(rewards)):
        yield states[start : stop + 1], rewards[start:stop], ending
