"""How an author writes a known mistake, or a correct variant: as an edit of the reference."""

from __future__ import annotations

from typing import NamedTuple

Edit = dict[str, str]  # replace every occurrence of each key by its value
FIRST = "<first line>"  # as a key: put the value at the top of the exercise's body


class Mistake:
    """A name, a hint that explains the idea, and one or more forms that the mistake takes.

    An edit may touch the exercise or any helper that it calls. An exercise gets the forms that
    its code has, so that one `Mistake` can serve exercises that are written differently.
    `slip=False` marks another algorithm altogether, which gets no credit for being close.
    """

    def __init__(self, name: str, hint: str, *forms: Edit, slip: bool = True) -> None:
        self.name, self.hint, self.forms, self.slip = name, hint, forms, slip

    def written_as(self, *forms: Edit) -> Mistake:
        """The same mistake in other forms."""
        return Mistake(self.name, self.hint, *forms, slip=self.slip)


class Hint(NamedTuple):
    """What a student may learn of a known mistake."""

    name: str
    text: str
    other_algorithm: bool = False
