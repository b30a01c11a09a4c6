"""Stands in for the terminal in the worker, and keeps only the head and tail of what it gets."""

import io
import os
from collections import deque

import numpy as np

KEEP = 800  # characters at each end
FLOOD = 50_000


class HeadAndTail(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.buffer = open(os.devnull, "wb")  # noqa: SIM115
        self._head, self._length = "", 0
        self._tail: deque[str] = deque(maxlen=KEEP)
        self._flooded = False

    def write(self, text: str) -> int:
        self._length += len(text)
        if len(self._head) < KEEP:
            room = KEEP - len(self._head)
            self._head += text[:room]
            self._tail.append(text[room:][-KEEP:])
        elif text:
            self._tail.append(text[-KEEP:])
        if self._length > FLOOD and not self._flooded:
            # Formatting a whole table at every step would cost far more than the algorithm.
            self._flooded = True
            np.set_printoptions(threshold=8, edgeitems=1, formatter={"float_kind": "{:.8g}".format})
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def close(self) -> None:
        pass

    def take(self) -> str:
        head, tail = self._head, "".join(self._tail)[-KEEP:]
        cut = self._length - len(head) - len(tail)
        self._head, self._length = "", 0
        self._tail.clear()
        return f"{head}\n... {cut:,} characters left out ...\n{tail}" if cut else head + tail
