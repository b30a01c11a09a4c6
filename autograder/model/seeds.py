"""Random streams and short hashes that are the same on every machine."""

import hashlib

import numpy as np


def generator(*keys: object) -> np.random.Generator:
    """A stream of its own for each list of keys, so that no check's cases depend on another's."""
    digest = hashlib.sha256(repr(keys).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest, "big"))


def fingerprint(*texts: object) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
