PYTHON ?= python3
BIN := .venv/bin
PINS := autograder/templates/constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c $(PINS)

# Read from the environment by the shell, so that spaces and quotes in a path stay text.
export SUBMISSION HW ONLY
WORK = $${SUBMISSION:+"$$SUBMISSION"} $${HW:+--homework "$$HW"}
SOME = $${ONLY:+--only "$$ONLY"}

.PHONY: grade watch figures submit setup

grade: setup
	@$(BIN)/rlgrade grade $(WORK) $(SOME)

watch: setup
	@$(BIN)/rlgrade grade --watch $(WORK) $(SOME)

figures: setup
	@$(BIN)/rlgrade figures $(WORK) $(SOME)

submit: setup
	@$(BIN)/rlgrade submit $(WORK)

setup: .venv/ready

.venv/ready: pyproject.toml $(PINS)
	@echo "Setting up .venv (once; about half a minute)"
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 10) <= sys.version_info < (3, 14) else "This needs Python 3.10 to 3.13. Name one, as in: make grade PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv
	@$(INSTALL) -e .
	@$(BIN)/python -m compileall -qq autograder shared assignments solutions >/dev/null || true
	@touch $@

# For staff. A handout's Makefile ends above this line.
.PHONY: test lint bench

test: .venv/ready-dev
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready-dev
	$(BIN)/python -m benchmarks $(ONLY)

.venv/ready-dev: .venv/ready
	@$(INSTALL) -e '.[dev]'
	@touch $@
