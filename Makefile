PYTHON ?= python3
BIN := .venv/bin
PORT ?= 3030
export TORCH ?= cpu

.PHONY: demo test lint fuseki servers

demo: .venv/ready
	$(BIN)/ontokom demo

test: .venv/ready
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fuseki: export ONTOKOM_PASSWORD ?= ontokom
fuseki: docker/lib
	@echo "Fuseki is starting at http://localhost:$(PORT)/ds. To write, be the user ontokom; the password is"
	@echo "ONTOKOM_PASSWORD, or ontokom if that is not set. Ctrl-C stops it, and the data stays in build/fuseki."
	mkdir -p build/fuseki && cd build/fuseki && ../../docker/fuseki.sh --localhost --port $(PORT)

# The server matrix. Virtuoso is taken from the PATH, or from conda-forge if micromamba is installed.
servers: .venv/ready
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target build/oxigraph "oxigraph>=0.5,<0.6"
	-[ -d build/virtuoso ] || command -v virtuoso-t || micromamba create -q -y -p ./build/virtuoso -c conda-forge virtuoso-opensource
	PATH="$$PATH:$(CURDIR)/build/oxigraph/bin:$(CURDIR)/build/virtuoso/bin" $(BIN)/python -m benchmarks.servers $(ARGS)

# TORCH=auto takes the build of torch for this machine's GPU, in place of the small one.
.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "uv>=0.10"
	UV=$(BIN)/uv docker/install.sh --quiet --compile-bytecode --python $(BIN)/python --editable ".[dev]"
	touch $@

%/lib: %/pom.xml
	rm -rf $@
	mvn -B -q -f $< dependency:copy-dependencies -DoutputDirectory=lib
