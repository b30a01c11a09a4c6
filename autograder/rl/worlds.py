"""An environment, with its wrappers, as an argument.

Gymnasium is imported only inside methods: homework without environments should not wait for it.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.model.calls import Events, is_env
from autograder.model.errors import Problem
from autograder.rl.episodes import fewer_or_shorter, in_words
from autograder.values.adapter import Shown, WorldAdapter, literal, register, round_numbers, spans
from autograder.values.codec import class_named, encode, name_of
from autograder.values.layout import sequence
from shared import Misuse, Step

UNSCRIPTED = 150  # the size of a world whose episodes cannot be done on paper


def _is(value: Any, name: str) -> bool:
    return type(value).__name__ == name and type(value).__module__.startswith("shared.")


def _unwatched(env: Any) -> Any:
    """A `Recorder` around the rest is for the check's own use, and is not sent."""
    return _unchecked(env.env if _is(env, "Recorder") else env)


def _unchecked(env: Any) -> Any:
    """Without the wrappers by which `gymnasium.make` checks a world, which are slow to start."""
    while type(env).__name__ in ("PassiveEnvChecker", "OrderEnforcing"):
        env = env.env
    return env


def _is_ours(env: Any) -> bool:
    return hasattr(env.unwrapped, "arguments")


def _recipe(env: Any) -> tuple[type, tuple[Any, ...], dict[str, Any]]:
    """The class and the arguments that make the world, or its outermost wrapper, again."""
    kind = type(env)
    if env is env.unwrapped:
        if hasattr(env, "arguments"):
            return kind, env.arguments[0], env.arguments[1]
        if env.spec is None and inspect.signature(kind).parameters:
            raise Problem(
                f"The world {kind.__name__} cannot be made again for a student's code. Make it "
                "with gymnasium.make, or let it be a subclass of shared.envs.World."
            )
        if not hasattr(env.action_space, "n"):
            raise Problem(f"The world {kind.__name__} needs a Discrete space of actions.")
        return kind, (), dict(env.spec.kwargs) if env.spec else {}
    if _is(env.env, "Recorder"):
        raise Problem("A Recorder must be the outermost wrapper of its world.")
    if hasattr(env, "_saved_kwargs"):  # where Gymnasium's RecordConstructorArgs keeps them
        return kind, (_unchecked(env.env),), env._saved_kwargs
    if len(inspect.signature(kind).parameters) > 1:
        raise Problem(
            f"The wrapper {kind.__name__} cannot be made again for a student's code. Let it "
            "keep its arguments with gymnasium.utils.RecordConstructorArgs."
        )
    return kind, (_unchecked(env.env),), {}


def _rebuilt(env: Any) -> Any:
    kind, args, kwargs = _recipe(env)
    return kind(*args if env is env.unwrapped else [_rebuilt(args[0])], **kwargs)


def _luck(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed + 1)


@register
class World(WorldAdapter):
    def accepts(self, value: Any) -> bool:
        return is_env(value) and hasattr(value, "unwrapped")

    def encode(self, value: Any) -> Any:
        kind, args, kwargs = _recipe(_unwatched(value))
        return [name_of(kind), list(map(encode, args)), encode(kwargs)]

    def decode(self, data: Any) -> Any:
        name, args, kwargs = data
        world = class_named(name)(*args, **kwargs)
        if not _is_ours(world) and world is world.unwrapped:
            world.spec = SimpleNamespace(kwargs=kwargs)  # all that it takes to make it again
        return world

    def copy(self, value: Any, seed: int) -> Any:
        from autograder.rl.graded import Graded

        return Graded(self.unplayed(value, seed), seed, self.has_luck(value))

    def literal(self, value: Any) -> str:
        kind, args, kwargs = _recipe(_unwatched(value))
        items = [*map(literal, args), *(f"{key}={literal(arg)}" for key, arg in kwargs.items())]
        return sequence(f"{kind.__name__}(", items, ")")

    def imports(self, value: Any) -> str:
        env, kinds = _unwatched(value), list[type]()
        while env is not env.unwrapped:
            env, kinds = _unchecked(env.env), [*kinds, type(env)]
        kinds = [kind for kind in (*kinds, type(env)) if kind.__name__ != "Scripted"]
        return "\n".join(f"from {kind.__module__} import {kind.__name__}" for kind in kinds)

    def size(self, value: Any) -> int:
        if self.has_luck(value):
            return UNSCRIPTED
        return 5 * sum(len(rewards) for _, rewards, _ in _scripts(value))

    def smaller(self, value: Any) -> Iterable[Any]:
        for scripts in fewer_or_shorter(_scripts(value), _shorter):
            yield _with_scripts(value, scripts)

    def rounded(self, value: Any) -> Any:
        scripts = [(states, round_numbers(paid), end) for states, paid, end in _scripts(value)]
        return _with_scripts(value, scripts) if scripts else value

    def keywords(self, value: Any) -> dict[str, Any]:
        return {"n_episodes": len(scripts)} if (scripts := _scripts(value)) else {}

    def steps(self, value: Any, seed: int, events: Events) -> list[Shown]:
        from shared.envs import Recorder

        env, moves = Recorder(self.unplayed(value, seed)), getattr(value, "moves", None)

        def entry(step: Step) -> tuple[int, ...]:
            return (moves[step.state][step.action],) if moves else _entry(step)

        try:
            ended = self.play_again(env, seed, events) or 0
        except Misuse:
            ended = len(env.episodes) - 1
        return [
            (in_words(step, number < ended and time == len(episode)), entry(step))
            for number, episode in enumerate(env.episodes)
            for time, step in enumerate(episode, 1)
        ]

    def unplayed(self, value: Any, seed: int) -> Any:
        world = _rebuilt(_unwatched(value))
        if not _is_ours(world):
            from autograder.rl.graded import Ruled

            world = Ruled(world)
        if self.has_luck(value):
            world.np_random = _luck(seed)
        return world

    def has_luck(self, value: Any) -> bool:
        return not _is(_unwatched(value), "Scripted")

    def used_luck(self, world: Any, seed: int) -> bool:
        untouched = self.has_luck(world) and _luck(seed).bit_generator.state
        return bool(untouched and untouched != world.np_random.bit_generator.state)

    def play_again(self, value: Any, seed: int, events: Events) -> int | None:
        from shared.envs import Recorder

        if not isinstance(value, Recorder):
            return None
        value.unwrapped.np_random, ended = _luck(seed), True
        n_actions = None if _is_ours(value) else int(value.action_space.n)  # type: ignore[attr-defined]
        for event in events:
            if n_actions and event not in range(n_actions):
                raise Misuse("illegal action", f"{event} is not a legal action.")
            if ended:
                value.reset(options={"state": -1 - event} if event < 0 else None)
                ended = False
                if event < 0:
                    continue
            ended = True in value.step(event)[2:4]
        if not ended:
            raise Misuse("unfinished", "The last episode was left before it had ended.")
        return len(value.log)


def _entry(step: Step) -> tuple[int, ...]:
    """The index that it updates in a table. Empty if the state is not a number."""
    return step[:2] if isinstance(step.state, int | np.integer) else ()


def _scripts(env: Any) -> list[Any]:
    return list(env.unwrapped.episodes) if _is(_unwatched(env), "Scripted") else []


def _with_scripts(env: Any, scripts: list[Any]) -> Any:
    env = env.unwrapped
    options = {key: getattr(env, key) for key in ("moves", "bonus")}
    given = {key: value for key, value in options.items() if value is not None}
    return type(env)(env.n_states, env.n_actions, scripts, **given)


def _shorter(script: Any) -> Iterator[Any]:
    states, rewards, ending = script
    for span in spans(len(rewards)):
        yield states[span.start : span.stop + 1], rewards[span], ending
