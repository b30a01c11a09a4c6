"""Commands for those who run a course."""
