PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheelhouse

demo: .venv/installed
	$(BIN)/airjudge eval examples/support-bot.jsonl --pull -o scores.csv -o scores.html

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Wheels for a machine with no network. llama.cpp is built for any CPU with AVX2, not for this one,
# so pip's cached build must not be reused. SOURCE_DATE_EPOCH would silently turn AVX2 off, and
# OpenMP and OpenSSL would need libraries that the other machine may lack.
wheelhouse: $(BIN)/pip
	env -u SOURCE_DATE_EPOCH \
	    CMAKE_ARGS="-DGGML_NATIVE=OFF -DGGML_OPENMP=OFF -DLLAMA_OPENSSL=OFF -DLLAVA_BUILD=OFF $(CMAKE_ARGS)" \
	    $(BIN)/pip wheel --no-cache-dir --wheel-dir wheelhouse ".$(if $(EXTRAS),[$(EXTRAS)])"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	touch $@
