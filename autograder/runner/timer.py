"""Stop a top-level statement that takes too long, without losing what came before it."""

from __future__ import annotations

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# CPU seconds for one statement and for all together, by whether an exercise needs the statement.
EACH, ALL = {True: 4.0, False: 0.25}, {True: 8.0, False: 0.75}
LEAST, TICK = 0.04, 0.01  # however much the others have taken, a quick statement still runs


class Stopped(BaseException):
    pass


class Timer:
    def __init__(self) -> None:
        self.running = False
        self._deadline, self._left = float("inf"), dict(ALL)

    def __enter__(self) -> None:
        self.running, self._done = True, threading.Event()
        self._handler = signal.signal(signal.SIGTERM, self._look)
        self._ticker = threading.Thread(target=self._tick)
        self._ticker.start()

    def __exit__(self, *error: object) -> None:
        self.running = False
        self._done.set()
        self._ticker.join()
        signal.signal(signal.SIGTERM, self._handler)

    def _tick(self) -> None:
        while not self._done.wait(TICK):
            if time.process_time() > self._deadline:
                _thread.interrupt_main(signal.SIGTERM)  # no real signal, so it works on Windows

    def _look(self, number: int, frame: FrameType | None) -> None:
        files = []
        while frame and frame.f_code.co_name != "_execute":
            files.append(frame.f_code.co_filename)
            frame = frame.f_back
        # A library that is stopped halfway through its import stays broken.
        importing = any(file.startswith("<frozen importlib") for file in files)
        if frame and not importing and time.process_time() > self._deadline:
            raise Stopped

    def allowance(self, needed: bool) -> float:
        return max(min(EACH[needed], self._left[needed]), LEAST)

    @contextmanager
    def limit(self, seconds: float, needed: bool) -> Iterator[None]:
        """The statements of a file that this one imports have limits of their own."""
        outer, started = self._deadline, time.process_time()
        self._deadline, left = started + seconds, self._left[needed]
        try:
            yield
        finally:
            taken = time.process_time() - started
            self._deadline, self._left[needed] = outer + taken, left - taken
