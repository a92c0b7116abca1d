PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-services lint wheel-check platforms conformance bench bench-speed

demo: .venv/installed-base
	$(BIN)/python -m indexer build --config corpus/docbudget.toml
	$(BIN)/python -m search query "roll back a deployment" --budget 300

test: .venv/installed-dev
	$(BIN)/python -m pytest -m "not services" --numprocesses auto --dist worksteal

# Needs redis-server and chromium on the PATH.
test-services: .venv/installed-dev .venv/installed-services
	$(BIN)/python -m pytest -m services

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/installed-base
	PYTHON=$(abspath $(BIN))/python bash .ci/wheel-check

platforms: .venv/installed-platforms
	PYTHON=$(abspath $(BIN))/python bash .ci/platforms

# Needs Node 22 on the PATH.
conformance: .venv/installed-base
	PYTHON=$(abspath $(BIN))/python bash .ci/conformance

bench: .venv/installed-bench
	$(BIN)/python -m bench.packing $(SETS)

bench-speed: .venv/installed-bench
	$(BIN)/python -m bench.speed $(SET)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
