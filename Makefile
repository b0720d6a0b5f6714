PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint format bench load checkpoints study pictures

run: .venv/ready
	$(BIN)/streamlit run app/main.py

test: .venv/ready-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/ready-dev node_modules/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	node_modules/.bin/biome check --error-on-warnings

format: .venv/ready-dev node_modules/ready
	$(BIN)/ruff format .
	node_modules/.bin/biome check --write

bench: .venv/ready-dev
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	npm install --prefix benchmarks --no-package-lock --no-audit --no-fund
	$(BIN)/python -m benchmarks

load: .venv/ready-dev
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.long_texts

checkpoints: .venv/ready
	$(BIN)/python -m checkpoints.make

study: .venv/ready
	$(BIN)/python -m checkpoints.study

.PHONY: docs
docs: .venv/ready-docs
	$(BIN)/python -m docs.sphinx

pictures: .venv/ready-dev
	$(BIN)/python -m scripts.record

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("SSA Explorer needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/ready-dev: .venv/ready requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

# After ready-dev, so that make -j never runs two pips in one environment.
.venv/ready-docs: .venv/ready-dev requirements-docs.txt
	$(BIN)/pip install -r requirements-docs.txt
	touch $@

node_modules/ready: package.json
	@command -v npm >/dev/null || { echo "Checking the JavaScript needs Node.js with npm."; exit 1; }
	npm install --no-package-lock --no-audit --no-fund
	touch $@
