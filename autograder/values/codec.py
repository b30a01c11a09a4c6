"""Arguments and results as JSON: for the worker's pipe and for the answer key. Never pickle."""

import json
from importlib import import_module
from typing import Any

import numpy as np

from autograder.model.calls import Rng, is_env
from shared import Step, StepSize


def dumps(value: Any) -> str:
    return json.dumps(_encode(value), separators=(",", ":"))


def loads(text: str | bytes) -> Any:
    """The inverse of `dumps`, with tuples as lists. Only for text that the grader wrote."""
    return json.loads(text, object_hook=_decode)


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"$array": value.tolist()}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Rng | StepSize):
        return {f"${type(value).__name__}": value}
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], Step):
            return {"$episode": value}
        if set(map(type, value)) <= {int, float, str}:
            return value
        return [_encode(item) for item in value]
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: _encode(item) for key, item in value.items()}
        return {"$dict": _encode(list(value.items()))}
    if is_env(value):
        world = value.unwrapped
        return {"$world": [type(world).__module__, type(world).__name__, *_encode(world.arguments)]}
    return value


def _decode(record: dict[str, Any]) -> Any:
    if len(record) != 1:
        return record
    ((tag, body),) = record.items()
    match tag:
        case "$episode":
            return list(map(Step._make, body))
        case "$array":
            return np.array(body)
        case "$Rng":
            return Rng(*body)
        case "$StepSize":
            return StepSize(*body)
        case "$dict":
            return dict(body)
        case "$world":
            module, name, args, kwargs = body
            return getattr(import_module(module), name)(*args, **kwargs)
    return record
