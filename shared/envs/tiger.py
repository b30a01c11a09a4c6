"""The tiger problem: the smallest interesting POMDP."""

from typing import Any

import numpy as np

from shared.draws import draw
from shared.envs.world import Transition, World
from shared.episodes import Table


class Tiger(World):
    """A tiger is behind the left door (0) or the right one (1), and you see only what you hear.

    Listening costs 1 and is right 85% of the time. Opening a door gives 10, or -100 if the
    tiger is there, and ends the episode. Any other observation is a coin toss.
    """

    LISTEN, OPEN_LEFT, OPEN_RIGHT = 0, 1, 2
    n_states, n_actions = 2, 3

    def pomdp(self) -> tuple[Table, Table]:
        """`P[s, a, s2]` and `O[a, s2, o]`. Opening a door hides the tiger anew."""
        coin = np.full((2, 2), 0.5)
        hearing = np.array([[0.85, 0.15], [0.15, 0.85]])
        return np.stack([np.eye(2), coin, coin], axis=1), np.stack([hearing, coin, coin])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        chosen = self._chosen_start(options)
        self.state = draw([0.5, 0.5], self.np_random) if chosen is None else chosen
        self.ended = ""
        return draw([0.5, 0.5], self.np_random), {}

    def step(self, action: int) -> Transition:
        action = self._check(action, range(self.n_actions))
        P, O = self.pomdp()
        opened = action != self.LISTEN
        reward = -1.0 if not opened else -100.0 if action - 1 == self.state else 10.0
        if opened:
            self._end(terminated=True)
        self.state = draw(P[self.state, action], self.np_random)
        return draw(O[action, self.state], self.np_random), reward, opened, False, {}

    def render(self) -> str:
        return "[tiger] [     ]" if self.state == 0 else "[     ] [tiger]"
