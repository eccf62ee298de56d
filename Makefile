PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
BIN := $(VENV)/bin
# Debian's apt gives a Pi on Bookworm this numpy, and this is the last OpenCV that accepts it.
OLDEST := "numpy==1.24.2" "opencv-python-headless==4.11.0.86"

.PHONY: demo test test-slow test-oldest lint clean

demo: $(VENV)/.installed
	$(BIN)/rig demo

test: $(VENV)/.developing
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

# Real games, a real browser, installs and short campaigns. One at a time: they run in real time.
test-slow: $(VENV)/.developing
	$(BIN)/pytest -m slow

test-oldest:
	$(MAKE) test VENV=.venv-oldest PINS='$(OLDEST)'

lint: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q tests/upgrade/test_detector.py tests/upgrade/test_monitor.py \
		--cov=rig/upgrade --cov-branch --cov-report=
	$(BIN)/coverage report --include='*/detector.py,*/monitor.py' --fail-under=90

clean:
	rm -rf .venv .venv-oldest .tools build dist .*_cache .hypothesis .coverage

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e . $(PINS)
	touch $@

$(VENV)/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e ".[dev]" $(PINS)
	touch $@ $(VENV)/.installed
