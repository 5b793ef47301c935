PYTHON ?= python3
BIN := .venv/bin
NODE := node_modules/.package-lock.json

.PHONY: demo test lint setup gpu

demo: setup
	$(BIN)/python -m doc2dial.samples demo/documents
	$(BIN)/doc2dial models
	$(BIN)/doc2dial ingest demo/documents --library demo/library
	@echo "For the commands in the docs, run this here in another terminal:"
	@echo "  . $(BIN)/activate && export DOC2DIAL_LIBRARY=demo/library"
	$(BIN)/doc2dial serve --library demo/library

# A process for each core, with one thread each. A file's tests stay together, since they share its fixtures.
test: setup $(NODE)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: setup $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent types

setup: .venv/installed

# The JavaScript linter and type checker, and axe for the browser tests.
$(NODE): package-lock.json
	npm ci

# On Linux the usual torch wheel is the CUDA build, so a machine with no GPU takes the CPU build first:
# from wherever pip is set up to look, or else from PyTorch's own index.
CPU_TORCH := torch==2.13.0+cpu
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(BIN)/pip install --quiet '$(CPU_TORCH)' 2>/dev/null || \
		$(BIN)/pip install '$(CPU_TORCH)' --index-url https://download.pytorch.org/whl/cpu; \
	fi
	$(BIN)/pip install --editable '.[dev]'
	touch $@

# Each pair installs the same module, so the CPU build has to go first.
gpu: setup
	$(BIN)/pip uninstall --yes faiss-cpu onnxruntime
	$(BIN)/pip install faiss-gpu 'onnxruntime-gpu[cuda,cudnn]'
