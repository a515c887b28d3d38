PYTHON ?= python3
VENV ?= .venv

.PHONY: demo test lint schemas model benchmarks

demo: $(VENV)/.core
	$(VENV)/bin/corefio demo

test: $(VENV)/.test
	$(VENV)/bin/pytest -n auto --dist worksteal

lint: $(VENV)/.lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

schemas: $(VENV)/.core
	$(VENV)/bin/python -c "from corefio.formats.json import schema; print(schema(), end='')" > schemas/document.schema.json

# These two need the corpora, in the folder that COREFIO_SHARED names.
benchmarks: $(VENV)/.benchmark
	$(VENV)/bin/python -m benchmarks

model: $(VENV)/.text
	$(VENV)/bin/python -m benchmarks.shipped_model

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/.%: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/pip install --quiet --editable ".[$*]"
	touch $@
