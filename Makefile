# Needs only Python 3.11 or later. Each target installs what it needs into .venv.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt $(PIP_ARGS)
CATALOGUES := $(wildcard evaluation/site/locale/*/LC_MESSAGES/*.po)
COMPILED := $(CATALOGUES:.po=.mo)

export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test lint bench messages install

demo: .venv/has-site $(COMPILED)
	$(BIN)/pingjiao demo --port $(PORT)

# ARGS goes to pytest or the benchmarks: make test ARGS=tests/faults
test: .venv/has-test $(COMPILED)
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	env -u DATABASE_URL PINGJIAO_HOME=.venv/lint-home \
		$(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/has-bench $(COMPILED)
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Brings the catalogues up to date with the source.
messages: .venv/has-site
	$(BIN)/python -m evaluation.site.locale.update

# What `test` and `lint` need, in one go.
install: .venv/has-lint $(COMPILED)

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Pingjiao needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-site: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing into .venv. The first time takes a minute or two."
	$(INSTALL) -e .
	@touch $@

.venv/has-test: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) -e '.[test]'
	@touch .venv/has-site $@

.venv/has-lint .venv/has-bench: .venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) -e '.[test,$*]'
	@touch .venv/has-site .venv/has-test $@

%.mo: %.po | .venv/has-site
	$(BIN)/python -m evaluation.site.locale.compiling
