# Needs only make and Python 3.11 or later. Everything is installed into .venv.

.DEFAULT_GOAL := help
.PHONY: help duel quick test bench lint protocol generate install clean
# Every step shares one environment, and pip cannot run twice at once in it.
.NOTPARALLEL:

VENV := .venv
BIN := $(VENV)/bin
# Most of what is installed is never imported, so Python compiles the rest on first use, if it may.
PIP_FLAGS := --quiet --disable-pip-version-check $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)
PIP_INSTALL := $(BIN)/python -m pip install $(PIP_FLAGS)
PYTHONS := $(or $(PYTHON),python3 python3.15 python3.14 python3.13 python3.12 python3.11 python)

SPELLSTACK_COMPILE ?= auto
export SPELLSTACK_COMPILE

# A step's stamp is written last, and named by a checksum of its inputs. Unlike file times, that
# notices a deleted card, a moved checkout or another PYTHON, and ignores a mere touch.
checksum = $(firstword $(shell { $(1); } | cksum))
LIST_SOURCES := find engine clients cards -name __pycache__ -prune -o -type f -exec cksum {} +
READY := $(VENV)/ready-$(call checksum,pwd -P; echo $(PYTHON))
NEEDS := $(VENV)/needs-$(call checksum,cat pyproject.toml)
SOURCES := $(call checksum,cat pyproject.toml; $(LIST_SOURCES) | sort)
INSTALLED := $(VENV)/installed-$(SOURCES)
GENERATOR := $(VENV)/generator/ready-$(call checksum,cat proto/requirements.txt)

FROM_SOURCES := PYTHONPATH="$(CURDIR)/engine:$(CURDIR)/clients:tests" $(BIN)/python
GENERATE_WIRE := PATH="$(abspath $(VENV))/generator/bin:$$PATH" python proto/generate.py
IS_COMPILED := ls $(VENV)/lib/*/site-packages/spellstack/*.so >/dev/null 2>&1
ON_ALL_CORES := --numprocesses auto --dist worksteal
QUICK_TESTS := $(addprefix tests/,api cardfile conformance/test_golden.py language replay rules scenarios wire)
NODE_EXAMPLE := clients/examples/node
BUF := npx --yes --loglevel=error @bufbuild/buf@1.76.0
PROTOCOL_SNAPSHOT := tests/surface/snapshots/protocol.binpb

help:
	@echo 'make duel      two bots play a narrated game (ARGS="--seed 7"); it waits for no compiler'
	@echo 'make install   compile the engine, and install $(BIN)/spellstack'
	@echo 'make quick     run the quick tests on the plain sources, in about a minute'
	@echo 'make test      run all the tests on the compiled engine (ARGS="-k taunt")'
	@echo 'make bench     measure the engine, the wire and the arena against their targets'
	@echo 'make lint      check style, types and the direction of imports'
	@echo 'make protocol  check proto/ with buf, also against its snapshot (needs Node)'
	@echo 'make generate  rewrite wire code, schemas, reference, golden games and snapshots (needs Node)'
	@echo 'make clean     remove $(VENV), build output and caches'
	@echo
	@echo 'PYTHON=path picks the interpreter. SPELLSTACK_COMPILE=0 skips compiling the engine.'

# It uses the compiled engine if that is in the cache, and says so last if it is not.
duel: $(NEEDS)-build $(INSTALLED)-$(subst auto,cached,$(SPELLSTACK_COMPILE))
	@SPELLSTACK_COMPILE=0 $(BIN)/spellstack duel $(ARGS)
	@test "$$SPELLSTACK_COMPILE" = 0 || $(IS_COMPILED) || echo \
	    'That was the plain Python engine. `make install` compiles the fast one, in a minute or two.' >&2

install: $(INSTALLED)-$(SPELLSTACK_COMPILE)

quick: $(NEEDS)-test
	@$(FROM_SOURCES) -m pytest $(ON_ALL_CORES) -o testpaths='$(QUICK_TESTS)' $(ARGS)

test: install $(NEEDS)-test
	@$(BIN)/pytest $(ON_ALL_CORES) $(ARGS)

# Without Node's packages the other rows are still measured, and the report says what is missing.
bench: install $(NEEDS)-peers
	-@test -d $(NODE_EXAMPLE)/node_modules || npm install --silent --omit=dev --prefix $(NODE_EXAMPLE) >&2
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

clean:
	rm -rf $(VENV) build dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

$(VENV): $(READY)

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
	@$(BIN)/python -m venv --clear --without-pip $(@D)
	@$(BIN)/python -m pip --python $(@D) install $(PIP_FLAGS) --requirement proto/requirements.txt >&2
	@touch $@

# The stem is a value of SPELLSTACK_COMPILE. The build keeps what it has compiled in the user's
# cache folder, so it compiles again only after a change to the engine's compiled part.
$(INSTALLED)-%: $(NEEDS)-build
	@echo 'Building Spellstack.' >&2
	@rm -rf $(VENV)/installed-* $(VENV)/wheel
	@SPELLSTACK_COMPILE=$* $(BIN)/python -m hatchling build --target wheel --directory $(VENV)/wheel >/dev/null
	@$(PIP_INSTALL) --no-deps --force-reinstall $(VENV)/wheel/*.whl >&2
	@if $(IS_COMPILED); then touch $(addprefix $(INSTALLED)-,1 auto cached); elif [ $* != auto ]; then touch $@; fi
