"""The checks as plain pytest tests, run in this process so that debuggers work."""

from autograder.student.debugging import code, pytest_generate_tests, test_check  # noqa: F401
