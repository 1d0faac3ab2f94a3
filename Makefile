PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Installing the project also builds static/vendor from assets/.
INSTALL_INPUTS := pyproject.toml requirements.txt $(wildcard assets/*.js*) static/vendor/stamp
PIN := $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: run test lint pins

run: .venv/installed
	@exec $(BIN)/python app.py $(ARGS)

test: .venv/installed-for-tests
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

pins: .venv/installed-for-tests
	$(PIN) -o requirements.txt
	$(PIN) -o tests/requirements.txt --extra test -c requirements.txt
	echo "-e ." >> requirements.txt

.venv/installed: $(INSTALL_INPUTS)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("GLM Study needs Python 3.11 or newer. Name one with: make run PYTHON=python3.12")'
	test -e $(BIN)/pip || test -e $(BIN)/pip.exe || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/installed-for-tests: .venv/installed tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	@touch $@

static/vendor/stamp:
