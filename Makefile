PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint lock translations

run: .venv/installed
	$(BIN)/firstday up --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	FIRSTDAY_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

# Pins what is installed now. A local label such as +cpu is dropped, so that each machine gets its own build.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > requirements.lock

# Needs GNU gettext.
translations: .venv/installed
	$(BIN)/firstday makemessages -l ja --no-location --no-obsolete --no-wrap -i .venv -i tests -i docs
	$(BIN)/firstday makemessages -l ja --no-location --no-obsolete --no-wrap -i .venv -i tests -i docs -d djangojs
	$(BIN)/firstday compilemessages -l ja -i .venv
