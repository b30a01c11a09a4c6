"""Measurements behind docs/measurements.md. They are not tests: run them with `make bench`."""
