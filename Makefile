PYTHON ?= python$(file < .python-version)
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint schemas

demo: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules host reason
	@echo "Videos: results/videos/   Tables: results/tables/   Report: results/report.html"
	@echo "A gallery of two people shows the mechanics, and nothing about privacy."

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

schemas: $(READY)
	$(BIN)/python tools/config_reference.py
	$(BIN)/python tools/conda_environment.py

# torch goes first and with its dependencies, which differ between its CPU and CUDA builds.
# Compiling is faster on all cores than in pip; some packages ship files that never compile.
$(READY): requirements.lock pyproject.toml .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --no-compile -c requirements.lock torch
	$(BIN)/pip install --quiet --no-compile --no-deps -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation -e .
	$(BIN)/python -W ignore -m compileall -qq -j0 .venv/lib src || true
	touch $@
