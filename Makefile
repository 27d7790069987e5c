# Needs only make and Python 3.11 or later. Everything is installed into .venv.

.DEFAULT_GOAL := help
.PHONY: help duel test bench lint protocol generate install wheel clean
# Every step shares one environment, and pip cannot run twice at once in it.
.NOTPARALLEL:

VENV := .venv
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTHONS := $(or $(PYTHON),python3 python3.15 python3.14 python3.13 python3.12 python3.11 python)

SPELLSTACK_COMPILE ?= auto
export SPELLSTACK_COMPILE

# A step's stamp is written last, and named by a checksum of its inputs. Unlike file times, that
# notices a deleted card, a moved checkout or another PYTHON, and ignores a mere touch.
checksum = $(firstword $(shell { $(1); } | cksum))
LIST_SOURCES := find engine clients cards -name __pycache__ -prune -o -type f -exec cksum {} +
READY := $(VENV)/ready-$(call checksum,pwd -P; echo $(PYTHON))
NEEDS := $(VENV)/needs-$(call checksum,cat pyproject.toml)
BUILD := $(SPELLSTACK_COMPILE)-$(call checksum,cat pyproject.toml; $(LIST_SOURCES) | sort)
WHEELS ?= $(VENV)/wheels
BUILT := $(WHEELS)/built-$(BUILD)
INSTALLED := $(VENV)/installed-$(BUILD)
GENERATOR := $(VENV)/generator/ready-$(call checksum,cat proto/requirements.txt)

FROM_SOURCES := PYTHONPATH="$(CURDIR)/engine:$(CURDIR)/clients:tests" $(BIN)/python
GENERATE_WIRE := PATH="$(abspath $(VENV))/generator/bin:$$PATH" python proto/generate.py
BUF := npx --yes --loglevel=error @bufbuild/buf@1.76.0
PROTOCOL_SNAPSHOT := tests/surface/snapshots/protocol.binpb

help:
	@echo 'make duel      two bots play a narrated game (ARGS="--seed 7")'
	@echo 'make test      run the tests (ARGS="-k taunt")'
	@echo 'make bench     measure the engine beside OpenSpiel and others'
	@echo 'make lint      check style, types and the direction of imports'
	@echo 'make protocol  check proto/ with buf, also against the released protocol (needs Node)'
	@echo 'make generate  rewrite the wire code, the reference, the golden games and the snapshots (needs Node)'
	@echo 'make install   only set up, for running $(BIN)/spellstack yourself'
	@echo 'make clean     remove $(VENV), build output and caches'
	@echo
	@echo 'PYTHON=path picks the interpreter. SPELLSTACK_COMPILE=0 skips compiling the engine.'

duel: install
	@$(BIN)/spellstack duel $(ARGS)

test: install $(NEEDS)-test
	@$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

bench: install $(NEEDS)-peers
	@$(BIN)/python bench/run.py $(ARGS)

lint: $(NEEDS)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	PYTHONPATH=engine:clients $(BIN)/lint-imports --no-logo

protocol: $(GENERATOR)
	$(BUF) lint proto
	$(BUF) breaking proto --against $(PROTOCOL_SNAPSHOT)
	@$(BUF) build proto --exclude-source-info --output -#format=binpb | cmp -s - $(PROTOCOL_SNAPSHOT) || \
	    { echo 'The protocol differs from its snapshot. Run: make generate' >&2; exit 1; }
	$(GENERATE_WIRE) --check

generate: $(NEEDS)-test $(GENERATOR)
	$(GENERATE_WIRE)
	$(FROM_SOURCES) -m support.playthroughs
	$(FROM_SOURCES) -m surface
	$(FROM_SOURCES) -m docs.reference
	$(BUF) breaking proto --against $(PROTOCOL_SNAPSHOT)
	$(BUF) build proto --exclude-source-info --output $(PROTOCOL_SNAPSHOT)

install: $(NEEDS)-run $(INSTALLED)

wheel: $(BUILT)

clean:
	rm -rf $(VENV) build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

# Progress goes to standard error, so that `make duel ARGS=--json` prints only JSON.
$(READY):
	@problem='Spellstack needs Python 3.11 or later, and found none among: $(PYTHONS).'; \
	for python in $(PYTHONS); do \
	    "$$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue; \
	    if "$$python" -c 'import ensurepip, venv' 2>/dev/null; then \
	        echo "Creating $(VENV) with $$("$$python" --version)." >&2; \
	        rm -rf $(VENV) && exec "$$python" -m venv $(VENV); \
	    fi; \
	    problem="$$python lacks the venv module (on Debian and Ubuntu: apt install python3-venv)."; \
	done; \
	echo "$$problem To use another Python, add PYTHON=/path/to/python." >&2; \
	exit 1
	@touch $@

# Dependencies are installed apart from the project, so that adding an extra compiles nothing.
# pip can take a half-written package for a whole one, so the environment is not ready meanwhile.
$(NEEDS)-%: $(READY)
	@echo 'Installing dependencies ($*).' >&2
	@$(BIN)/python engine/building/requirements.py $* > $(VENV)/requirements.txt
	@mv $(READY) $(VENV)/busy
	@$(PIP_INSTALL) --requirement $(VENV)/requirements.txt >&2
	@mv $(VENV)/busy $(READY)
	@touch $@

# The generator's pinned grpcio and protobuf must not replace the ones that users get.
$(GENERATOR): $(READY)
	@$(BIN)/python -m venv --clear $(@D)
	@$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement proto/requirements.txt >&2
	@touch $@

$(BUILT): | $(READY)
	@echo 'Building Spellstack. Compiling takes about four minutes, and is redone only after a change.' >&2
	@rm -f $(WHEELS)/built-* $(WHEELS)/spellstack-*.whl
	@$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(WHEELS) . >&2
	@touch $@

$(INSTALLED): $(READY) $(BUILT)
	@rm -f $(VENV)/installed-*
	@$(PIP_INSTALL) --no-deps --force-reinstall $(WHEELS)/spellstack-*.whl >&2
	@test "$$SPELLSTACK_COMPILE" = 0 || ls $(VENV)/lib/*/site-packages/spellstack/*.so >/dev/null 2>&1 || \
	    echo 'No C compiler or no Python headers: using the slower plain engine. To retry, make clean.' >&2
	@touch $@
