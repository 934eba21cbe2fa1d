# Each target does its own set-up. ARGS goes to the program that it runs: make run ARGS="--port 9000"

PYTHON ?= python3
VENV ?= .venv
BENCH ?= speed
# A verifier that is not the leaderboard's own may not have the examples.
GAMES ?= $(if $(findstring --verifier,$(ARGS))$(LEADERBOARD_VERIFIER),,examples/games)

# Programs that did not come from the system's package manager are linked here.
export PATH := $(CURDIR)/build/tools/bin:$(PATH)

# Many images set this. Each test process would then compile every module and library anew.
unexport PYTHONDONTWRITEBYTECODE

TOOLS := "$(PYTHON)" scripts/install_tools.py
ENVIRONMENT := "$(PYTHON)" scripts/environment.py

LOWEST_TESTS := tests/ledger/test_contract.py tests/verifier/test_portability.py \
	$(addprefix tests/leaderboard/,accepts/test_review.py boards/test_boards.py web/test_readiness.py) \
	$(patsubst %,tests/verifier/test_%.py,client commands folder_games observability processes requests settings signatures)

.PHONY: help run verifier demo test quick lowest platforms lint bench fuzz image lock clean python app dev jslint jstools

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/make \1:\2/p' Makefile | awk -F: '{ printf "%-15s %s\n", $$1, $$2 }'

run: app ## Serve Noku, Beads and the example games, or your own: make run GAMES=games/flood
	build/app/bin/leaderboard serve $(if $(GAMES),--games "$(GAMES)") $(ARGS)

verifier: app ## Serve the verifier alone, on port 8080
	build/app/bin/verifier serve $(ARGS)

demo: app ## Play, sign and post a round in the terminal, and try three cheats
	build/app/bin/verifier demo $(ARGS)

test: dev jstools ## Run the tests
	@$(TOOLS) compiler git curl jq openssl redis postgres pgbouncer node wabt chromium firefox webkit fonts haproxy caddy systemd prometheus compose buildah
	$(VENV)/bin/python -m pytest --numprocesses logical --maxprocesses 4 --dist loadfile $(ARGS)

quick: dev jstools ## Run the tests that need no browser, no install and no real round
	@$(TOOLS) compiler git curl jq openssl redis postgres node wabt
	$(VENV)/bin/python -m pytest -m "not slow" --numprocesses 3 --dist loadfile $(ARGS)

lowest: python ## Run the tests that lean on a library, with each dependency at its lowest allowed version
	@$(TOOLS) git jq redis postgres node
	@$(ENVIRONMENT) build/lowest --extra dev --editable --lowest
	build/lowest/bin/python -m pytest --numprocesses logical --maxprocesses 4 --dist loadfile $(LOWEST_TESTS) $(ARGS)

platforms: dev ## Test the installs for Windows and macOS, and both commands under Wine. It needs micromamba
	@$(TOOLS) git wine
	$(VENV)/bin/mypy --platform win32 --cache-dir build/mypy-windows
	$(VENV)/bin/python -m pytest --numprocesses 2 --dist loadfile tests/platforms $(ARGS)

lint: dev jslint ## Check style, format and types
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy

jslint: jstools ## Check the JavaScript alone, with ESLint and tsc
	scripts/js/node_modules/.bin/eslint --config scripts/js/eslint.config.js --max-warnings 0 .
	node scripts/js/check-types.js

# Without PYTHONSAFEPATH, `python -m` would import the plain sources here in place of the compiled ones.
bench: python jstools ## Measure the cost of a verdict, or run another benchmark: make bench BENCH=faults
	@$(TOOLS) compiler redis postgres node chromium
	@$(ENVIRONMENT) build/bench --extra bench
	PYTHONSAFEPATH=1 build/bench/bin/python -m benchmarks.$(BENCH) $(ARGS)

fuzz: python ## Fuzz the parsers
	@$(ENVIRONMENT) build/fuzzer --extra fuzz --editable
	build/fuzzer/bin/python -m benchmarks.fuzz $(ARGS)

image: python ## Build the image, with Docker or Podman, or else on a stand-in base
	"$(PYTHON)" scripts/image.py $(ARGS)

lock: python ## Pin the image's dependencies again, at their newest allowed versions
	"$(PYTHON)" scripts/lock.py

clean: ## Remove the environments and builds, and keep the data
	rm -rf .venv build dist *.egg-info scripts/js/node_modules

python:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name yours: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	@$(TOOLS) venv

app: python ## Install the verifier and leaderboard commands in build/app
	@$(ENVIRONMENT) build/app
	@echo "The commands verifier and leaderboard are in build/app/bin. To put them on your PATH: . build/app/bin/activate"

dev: python
	@$(ENVIRONMENT) $(VENV) --extra dev --editable

jstools: scripts/js/node_modules/.package-lock.json

scripts/js/node_modules/.package-lock.json: scripts/js/package-lock.json
	@$(TOOLS) node
	npm ci --prefix scripts/js --prefer-offline --no-audit --no-fund
