PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
SUPPORTED := import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit( \
	"Trendweave needs Python 3.11, 3.12 or 3.13, and $(PYTHON) is %d.%d. " % sys.version_info[:2] \
	+ "Name another one, as in: make PYTHON=python3.12 $(MAKECMDGOALS)")

.PHONY: install demo test lint check-install lock

install: $(INSTALLED)

demo: $(INSTALLED)
	$(BIN)/trendweave demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install:
	$(PYTHON) .ci/check_install.py

# Needs uv. Keeps the pins that still fit pyproject.toml; UPGRADE=--upgrade takes the newest.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet $(UPGRADE) --output-file requirements.txt

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c '$(SUPPORTED)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable .
	@touch $@
