"""Blackjack with an infinite deck (Sutton & Barto, Example 5.1)."""

from collections import defaultdict
from functools import cache

import numpy as np

from shared.envs.tabular import Outcome, Tabular
from shared.episodes import Table

Hand = tuple[int, bool]  # the total, and whether an ace counts as 11 in it
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
EMPTY = (0, False)


def add(hand: Hand, card: int) -> Hand:
    total, usable = hand[0] + card, hand[1]
    if card == 1 and total <= 11:
        return total + 10, True
    return (total - 10, False) if usable and total > 21 else (total, usable)


@cache
def draw_to(hand: Hand, least: int) -> dict[Hand, float]:
    """The chance of each final hand for someone who draws until the total is at least `least`."""
    if hand[0] >= least:
        return {hand: 1.0}
    finals: dict[Hand, float] = defaultdict(float)
    for card, chance in CARDS.items():
        for final, rest in draw_to(add(hand, card), least).items():
            finals[final] += chance * rest
    return finals


class Blackjack(Tabular):
    """Action 0 sticks and 1 hits. The dealer sticks on 17. A win gives 1, a loss -1.

    Cards are dealt until the player has 12, since below that a hit cannot hurt.
    """

    STICK, HIT = 0, 1
    n_states, n_actions = 200, 2

    @staticmethod
    def encode(total: int, dealer: int, usable_ace: bool) -> int:
        """The state with a total of 12 to 21 against a dealer's card of 1 to 10."""
        return 100 * usable_ace + 10 * (total - 12) + dealer - 1

    @staticmethod
    def decode(state: int) -> tuple[int, int, bool]:
        return 12 + state % 100 // 10, 1 + state % 10, state >= 100

    def stick_from(self, least: int) -> Table:
        """The policy that sticks on `least` or more, and hits otherwise."""
        hits = np.array([self.decode(state)[0] < least for state in range(self.n_states)])
        return np.column_stack([~hits, hits]).astype(float)

    def start_chances(self) -> list[float]:
        return _deals()

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        total, dealer, usable = self.decode(state)
        if action == self.STICK:
            return [
                Outcome(chance, state, 1 if other > 21 else int(np.sign(total - other)), True)
                for (other, _), chance in draw_to(add(EMPTY, dealer), 17).items()
            ]
        hands = [(add((total, usable), card), chance) for card, chance in CARDS.items()]
        return [
            Outcome(chance, state, -1, True)
            if after > 21
            else Outcome(chance, self.encode(after, dealer, ace), 0)
            for (after, ace), chance in hands
        ]

    def render(self) -> str:
        total, dealer, usable = self.decode(self.state)
        return (
            f"{total}{' with a usable ace' * usable} against {dealer if dealer > 1 else 'an ace'}"
        )


@cache
def _deals() -> list[float]:
    hands = draw_to(EMPTY, 12)
    states = map(Blackjack.decode, range(Blackjack.n_states))
    return [hands.get((total, usable), 0) * CARDS[dealer] for total, dealer, usable in states]
