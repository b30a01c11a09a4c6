"""Commands for those who take a course."""
