"""The grading framework. It names no exercise: see `assignments/` for those."""
