"""The grading framework. It names no exercise: see `assignments/` for those."""

__version__ = "0.2.0"
