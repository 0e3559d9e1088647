PYTHON ?= python3
BIN := .venv/bin
SOURCE := app cypher dashboard graphml ingest model
# The strict editable install links file by file, which mypy and import-linter can follow.
INSTALL := $(BIN)/python -m pip install --no-compile --config-settings editable_mode=strict

.PHONY: demo test lint install

demo: install
	$(BIN)/argatlas demo

test: lint
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=$$(echo build/__editable__.argatlas-*) $(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/dependencies
	@find $(SOURCE) -type f -not -path '*/__pycache__/*' | sort > .venv/files.now
	@cmp -s .venv/files.now .venv/files || { $(INSTALL) --quiet --no-deps -e . && cp .venv/files.now .venv/files; }

.venv/dependencies: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) -e '.[test]'
	touch $@
