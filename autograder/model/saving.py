"""Write a file so that it is never seen half written."""

import os
from collections.abc import Iterable
from pathlib import Path


def save(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink() or (path.exists() and not path.is_file()):  # such as /dev/stdout
        path.write_bytes(data)
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(data)
    draft.replace(path)


def back_up(path: Path, places: Iterable[Path]) -> Path:
    """Copy it to the first of `places` that holds nothing else, and return that."""
    data = path.read_bytes()
    copy = next(place for place in places if not place.exists() or place.read_bytes() == data)
    save(copy, data)
    return copy
