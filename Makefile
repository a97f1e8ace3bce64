PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install serve test lint bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@

serve: install
	$(BIN)/segfold serve $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

lint: install .typecheck
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# mypy cannot follow setuptools' package-dir mapping, so links give it the installed layout.
.typecheck:
	mkdir -p $@/segfold
	ln -s ../../core ../../app ../../migrations $@/segfold
