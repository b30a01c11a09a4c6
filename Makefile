# Any Python will do here: launch.py looks for one that is new enough.
PYTHON ?= $(shell command -v python3 || echo python)

# launch.py reads these from the environment, so that spaces and quotes in a path stay text.
export SUBMISSION HW ONLY

.PHONY: grade watch play figures submit setup

grade watch play figures submit setup:
	@"$(PYTHON)" autograder/launch.py $@

# For staff. A handout's Makefile ends above this line.
.PHONY: dev test lint bench
BIN := .venv/bin

dev:
	@"$(PYTHON)" autograder/launch.py dev

test: dev
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: dev
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: dev
	$(BIN)/python -m benchmarks $(ONLY)
