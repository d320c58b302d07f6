PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.venv/tools/bin
FORMAT_TEMPLATES := $(BIN)/djhtml --tabwidth 2 templates
FORMAT_STATIC := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --line-width 110 static/css static/js templates/serve/reload.js

.PHONY: site test firefox lint format lowest bench fuzz screenshots schemas snapshots train

site: .venv/.installed
	$(BIN)/sitegen build examples/parcelpost -o site

test: .venv/.dev
	sh scripts/install-test-tools.sh
	$(BIN)/pytest -n auto $(ARGS)

# Playwright 1.66 sends a command that Firefox 153 and 157 do not know, so this takes an older one.
firefox: .venv/.dev
	sh scripts/install-test-tools.sh
	test -d .venv/tools/playwright || $(BIN)/pip install --quiet --target .venv/tools/playwright playwright==1.63.0
	SITEGEN_BROWSER=firefox PYTHONPATH=$(CURDIR)/.venv/tools/playwright $(BIN)/pytest tests/browser $(ARGS)

format: .venv/.dev
	$(BIN)/ruff format .
	$(FORMAT_TEMPLATES)
	$(FORMAT_STATIC)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(FORMAT_TEMPLATES) --check
	$(FORMAT_STATIC) --check
	! grep -rnE --include='*.html' '.{111}' templates  # The formatter leaves long lines for you to break.
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest: .venv/.installed
	$(BIN)/python -m scripts.lowest_versions

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

train: .venv/.dev
	$(BIN)/python -m training $(ARGS)

fuzz: .venv/.dev
	$(BIN)/python -m tests.fuzz $(ARGS)

screenshots: .venv/.dev
	sh scripts/install-test-tools.sh
	$(BIN)/python -m scripts.screenshots

schemas: .venv/.installed
	$(BIN)/python -m sitegen.json_schemas

snapshots: .venv/.dev
	REFRESH_SNAPSHOTS=1 $(BIN)/pytest tests/test_snapshots.py

.venv/.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@
