"""The errors that end in a message instead of a traceback."""


class Problem(Exception):
    """Something that the person at the keyboard can put right."""


class MachineFault(Exception):
    """The machine let us down, by a full disk or a killed worker. It is nobody's grade."""


class Refused(Exception):
    """The upload cannot be graded. The message names the cause."""
