"""A homework is chosen by its folder's name, or by either half of that."""

import pytest

from tests.support import COURSE


@pytest.mark.parametrize("wanted", ["HW9_Bandits", "hw9_bandits", "HW9", "bandits"])
def test_capitals_in_a_folders_name_make_no_difference(monkeypatch, wanted):
    hw2 = COURSE.homeworks("hw2")[0]
    monkeypatch.setattr(COURSE, "names", lambda: ["hw1_planning", "HW9_Bandits"])
    monkeypatch.setattr(COURSE, "_load", {"HW9_Bandits": hw2}.__getitem__)
    assert COURSE.homeworks(wanted) == [hw2]
