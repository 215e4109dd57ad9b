PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tests start many processes, and each would compile its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo dev test test-slow lint docs

demo: $(VENV)/.core
	$(BIN)/lpgraph demo

dev: $(VENV)/.dev

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(PYTEST_ARGS)

# The long forms of the fault tests, and the matrix of installs.
test-slow: $(VENV)/.dev
	$(BIN)/pytest -m slow $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# docs/commands.md and docs/methods.md come from the code, and the chart from docs/performance.md.
docs: $(VENV)/.dev
	$(BIN)/python docs/generate.py
	$(BIN)/python docs/chart.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.core
