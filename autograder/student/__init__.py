"""Commands and helpers for those who take a course."""
