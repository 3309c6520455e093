PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test faults lint

demo: install
	TOURSCOUT_DEMO_HOME=.demo $(BIN)/python manage.py demo $(ARGS)

install: .venv/product-installed

test: .venv/tools-installed
	$(BIN)/python -m pytest $(ARGS)

faults: .venv/tools-installed
	$(BIN)/python -m pytest -m faults tests/faults $(ARGS)

lint: .venv/tools-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tourscout needs Python 3.11 or newer: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/product-installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	@touch $@

.venv/tools-installed: requirements-dev.txt .venv/product-installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
