"""An episode, and a list of them, as arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from autograder.model.calls import Events
from autograder.values.adapter import Shown, register, round_numbers, spans
from autograder.values.plain import List
from shared import Step


def in_words(step: Step, is_last: bool) -> str:
    after = f"next state {step.next_state}{', truncated' if is_last else ''}"
    after = "terminated" if step.terminated else after
    return f"state {step.state}, action {step.action}, reward {step.reward:g}, {after}"


def fewer_or_shorter(
    episodes: list[Any], shorter: Callable[[Any], Iterable[Any]]
) -> Iterator[list[Any]]:
    for span in spans(len(episodes)):
        yield episodes[span]
    if len(episodes) <= 4:
        for index, episode in enumerate(episodes):
            if 0 < index < len(episodes) - 1:
                yield episodes[:index] + episodes[index + 1 :]
            for less in shorter(episode):
                yield [*episodes[:index], less, *episodes[index + 1 :]]


def _is_episode(value: Any) -> bool:
    return type(value) is list and bool(value) and {Step} == set(map(type, value))


def _shorter(episode: list[Step]) -> Iterator[list[Step]]:
    """Each still ends as the episode did."""
    for span in spans(len(episode)):
        *body, last = episode[span]
        yield [*body, last._replace(terminated=episode[-1].terminated)]


def _rounded(episode: list[Step]) -> list[Step]:
    rewards = round_numbers([step.reward for step in episode])
    return [step._replace(reward=one) for step, one in zip(episode, rewards, strict=True)]


@register
class Episode(List):
    def accepts(self, value: Any) -> bool:
        return _is_episode(value)

    def encode(self, value: Any) -> Any:
        return value

    def decode(self, data: Any) -> Any:
        return list(map(Step._make, data))

    def copy(self, value: Any, seed: int) -> Any:
        return list(value)

    def size(self, value: Any) -> int:
        return 5 * len(value)

    def smaller(self, value: Any) -> Iterable[Any]:
        return _shorter(value)

    def rounded(self, value: Any) -> Any:
        return _rounded(value)


@register
class Episodes(List):
    def accepts(self, value: Any) -> bool:
        return type(value) is list and bool(value) and all(map(_is_episode, value))

    def encode(self, value: Any) -> Any:
        return value

    def decode(self, data: Any) -> Any:
        return [list(map(Step._make, episode)) for episode in data]

    def copy(self, value: Any, seed: int) -> Any:
        return list(map(list, value))

    def size(self, value: Any) -> int:
        return 5 * sum(map(len, value))

    def smaller(self, value: Any) -> Iterable[Any]:
        return fewer_or_shorter(value, _shorter)

    def rounded(self, value: Any) -> Any:
        return list(map(_rounded, value))

    def steps(self, value: Any, seed: int, events: Events) -> list[Shown]:
        return [
            (in_words(step, time == len(episode)), step[:2])
            for episode in value
            for time, step in enumerate(episode, 1)
        ]
