PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv-light/installed
	.venv-light/bin/python -m kpe_cli tag fixtures/demo.txt --format pretty

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile -rs

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/installed
	$(BIN)/python docs/write_commands.py > docs/commands.md

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

.venv-light/installed: light/pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-light
	.venv-light/bin/python -m pip install --quiet --no-compile --constraint constraints.txt ./light
	touch $@
