PYTHON ?= python3
BIN := .venv/bin
# Dates in the sitemap and the wheel come from the commit, so two builds give the same bytes.
export SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || echo 1577836800)
export NO_MKDOCS_2_WARNING := 1

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help docs serve test lint publish check-seeds check-mutants check-ix bench requirements

SETUP := .venv/installed node_modules/.package-lock.json
TEST_SETUP := $(SETUP) .venv/installed-test node_modules/axe-core
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NPM := npm ci --no-audit --no-fund --no-update-notifier --loglevel=warn
RECENT_PYTHON := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile

docs: $(SETUP) ## Build and check the site into site/
	$(BIN)/mkdocs build

serve: $(SETUP) ## Preview the site, rebuilding on edits to pages, data and src/
	$(BIN)/mkdocs serve

lint: $(TEST_SETUP) ## Check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test: lint ## Lint, types, doc-tests, unit tests, the site build and browser tests
	$(BIN)/pytest -n auto --dist loadfile docs README.md
	$(BIN)/pytest -n auto --dist worksteal src tests --ignore tests/site
	$(BIN)/mkdocs build
	$(BIN)/pytest -n auto --dist worksteal tests/site

publish: $(SETUP) ## Run every test on a build from an empty cache; leaves site/ ready to deploy
	rm -rf .cache
	$(MAKE) test

check-seeds: $(SETUP) ## Rerun every page and lab under 20 other seeds
	$(BIN)/python -m pageproof seeds --count 20

check-mutants: $(TEST_SETUP) .venv/installed-slow ## Test 400 random mutants of the library; SEED=n repeats a sample
	$(BIN)/python tests/mutants.py $(if $(SEED),--seed $(SEED))

check-ix: $(SETUP) ## Check the linked lines of IX against a clone: make check-ix IX=path
	$(BIN)/python -m pageproof pinned ix "$(or $(IX),$(error say where the clone is: make check-ix IX=path))"

bench: $(TEST_SETUP) .venv/installed-slow .venv/jupyter-book/installed ## Time the library and the build beside their peers
	status=0; $(BIN)/python -m benchmarks.library || status=1; $(BIN)/python -m benchmarks.build && exit $$status

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate
ONLY_FOR_PYTEST := pytest pytest-markdown-docs iniconfig
requirements: $(SETUP) ## Pin the Python packages again, after editing pyproject.toml
	$(PIP) uv
	$(PIN) pyproject.toml --all-extras --group site --group test -o requirements-test.txt
	$(PIN) pyproject.toml --extra docs --extra notebooks --group site -c requirements-test.txt \
		$(addprefix --no-emit-package ,$(ONLY_FOR_PYTEST)) -o requirements.txt
	$(PIN) --group slow -c requirements-test.txt -o requirements-slow.txt
	$(PIN) --group jupyter-book -o benchmarks/requirements-jupyter-book.txt

.venv/installed: requirements.txt pyproject.toml
	@$(BIN)/python $(RECENT_PYTHON) 2>/dev/null && test -x $(BIN)/pip || { \
		$(PYTHON) $(RECENT_PYTHON) || { echo "Python 3.11 or later is needed, and $(PYTHON) is" \
			"$$($(PYTHON) --version 2>&1). Name another, as in: make docs PYTHON=python3.12" >&2; exit 1; }; \
		$(PYTHON) -m venv --clear .venv; }
	@echo "Installing the Python packages that the site needs into .venv/"
	@$(PIP) --no-deps -r requirements.txt
	@$(PIP) --no-deps --no-build-isolation -e .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/installed-%: requirements-%.txt .venv/installed
	@echo "Installing $< into .venv/"
	@$(PIP) --no-deps -r $<
	@touch $@

.venv/jupyter-book/installed: benchmarks/requirements-jupyter-book.txt
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-deps -r $<
	touch $@

node_modules/.package-lock.json: package-lock.json
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' || \
		{ echo "Node 20 or later is needed on the PATH." >&2; exit 1; }
	@$(NPM) --omit=dev
	@touch $@

node_modules/axe-core: node_modules/.package-lock.json
	@$(NPM) --include=dev
	@touch $< $@
