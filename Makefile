PYTHON ?= python3
BIN := .venv/bin
PYTEST := -m pytest -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run check test test-lowest test-newest lint format bench load checkpoints study docs pictures

run: .venv/ready
	$(BIN)/streamlit run app/main.py

check: lint
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST) --quick

test: .venv/ready-dev
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST)

# The tests of make check, at each end of the ranges in pyproject.toml. On Linux, each needs 7 GB.
test-lowest: RESOLUTION := lowest-direct
test-newest: RESOLUTION := highest
test-lowest test-newest: | $(BIN)/pip
	$(BIN)/pip install -q uv
	$(BIN)/uv venv --clear --python $(PYTHON) build/$@
	$(BIN)/uv pip install --python build/$@ --resolution $(RESOLUTION) \
		-r pyproject.toml --extra transformers -r requirements-test.txt -e .
	OMP_NUM_THREADS=1 build/$@/bin/python $(PYTEST) --quick

lint: .venv/ready-docs node_modules/ready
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

docs: .venv/ready-docs
	$(BIN)/python -m docs.sphinx

pictures: .venv/ready-dev
	$(BIN)/python -m scripts.record

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("SSA Explorer needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# A build of torch that is already there, such as 2.14.1+cpu, stays if pyproject.toml allows it.
.venv/ready: requirements.txt pyproject.toml | $(BIN)/pip
	@if $(BIN)/pip list --format freeze | grep '^torch==.*+' > /dev/null; \
		then grep -v '^torch==' requirements.txt; else cat requirements.txt; fi > .venv/requirements.txt
	$(BIN)/pip install -r .venv/requirements.txt
	touch $@

.venv/ready-dev: .venv/ready requirements-dev.txt requirements-test.txt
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
