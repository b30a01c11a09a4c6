"""Renderers of the one result record."""
