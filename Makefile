# Needs Python 3.11 or later, Git and make. Each target sets up what it uses.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test long real lint docs bench tools

demo: $(READY)
	@$(BIN)/rematch demo

test: $(READY)-dev
	$(BIN)/pytest -q -n auto

# Simulations and exhaustive trials.
long: $(READY)-dev
	$(BIN)/pytest -q -n auto -m 'long and not real'

# Real agents, hook managers and Chromium. Needs npm, and micromamba for actionlint.
real: $(READY)-dev tools
	$(BIN)/pytest -q -n auto -m real

lint: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/rematch check

docs: $(READY)-dev
	$(BIN)/python -m tests.docs.reference
	$(BIN)/python -m tests.docs.row_schema

bench: $(READY)-dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

tools:
	bash .ci/install-tools

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(READY)-dev: $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
