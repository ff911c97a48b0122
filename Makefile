# make evaluate [RUN=x] [GOLD=y] [FILTER=f] [CATEGORIES=…] [GENRE=…] [VARIETY=…] [WHERE=…] [BY=…] [OPTIONS='--alt best']
# make compare  [RUNS='x y z'] [GOLD=y] [FILTER='f g'] …
# make gold     download the HAREM collections
# In a clone also: make install, make test, make lint, make bench, make fuzz
#
# RUN, GOLD and FILTER are a path, or a name in runs/, gold/ and filters/.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: evaluate compare gold stages install test lint bench fuzz
.DEFAULT_GOAL := evaluate
THIS := $(lastword $(MAKEFILE_LIST))

# BIN is where the programs are: .venv in a clone, or wherever `harem init` found them.
-include .harem.mk
ifeq ($(origin BIN),environment)
  BIN :=
endif
ifeq ($(BIN),)
  ifneq ($(wildcard harem/__init__.py),)
    BIN := .venv/bin/
    INSTALLED := .venv/installed
  endif
endif

# Values go through the environment, untouched: scenario notation is also make and shell syntax.
VARIABLES := RUN RUNS GOLD FILTER CATEGORIES GENRE VARIETY WHERE BY OPTIONS
$(foreach name,$(VARIABLES),$(eval export HAREM_$(name) := $$(value $(name))))
unexport $(VARIABLES)
# A misspelt variable must not pass for the total scenario.
SLIPS := CATEG% GENRE% VARIET% FILTER% OPTION% categor% genre% variet% filter% option% run runs gold where by
SLIPS += CONTEST PARTIAL ALT RELATIVE MAPPING TRAIN DOCUMENTS
TYPED := $(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name)))
STRAY := $(filter-out $(VARIABLES),$(filter $(SLIPS),$(TYPED)))
$(if $(STRAY),$(error $(STRAY) is not one of $(VARIABLES)))
MAKEOVERRIDES :=

# `prepare` always runs. It rewrites a stamp only when the inputs or settings behind it have changed,
# and holds a lock on the run's folder until the stages are done.
evaluate: $(INSTALLED)
	@"$(BIN)harem" prepare evaluate -- $(MAKE) -f $(THIS) stages BIN="$(BIN)"

compare: $(INSTALLED)
	@"$(BIN)harem" prepare compare -- "$(BIN)harem" compare

gold: $(INSTALLED)
	@"$(BIN)harem" download gold

ifdef HAREM_SCENARIO
R := $(HAREM_FOLDER)
S := $(HAREM_SCENARIO)

# A stage whose file is out of date only joins the queue. There each program hears twice from the one before:
# that it may start, and then that its input is written. So it loads while the others work (harem/cli/turns.py).
# `eval` expands its text once more, so a `$` that is meant for the shell is written four times.
QUEUE = printf 'start\nwork\n'
queue = $(eval QUEUE += | (read word && exec "$$(BIN)harem-$(1)" --in-turn $(2)))
stage = @$(call queue,$(1),-o $@ $(2)) rm -f $@ && echo "harem-$(1) -o $@" >&2

stages: $S/report.html $S/report.pdf
	@$(QUEUE) | (read word && exec "$(BIN)harem" inspect --in-turn $S/scores.json) && echo && echo "Report: $S/report.html"

$R/1-extracted.jsonl: $R/inputs.stamp
	$(call stage,extract,-- "$$$$HAREM_GOLD_PATH" "$$$$HAREM_RUN_PATH")
$R/2-aligned.jsonl: $R/1-extracted.jsonl
	$(call stage,align,$<)
$R/3-identified.jsonl: $R/2-aligned.jsonl
	$(call stage,identify,$<)
$S/4-filtered.jsonl: $R/3-identified.jsonl $S/scenario.stamp
	$(call stage,filter,$<)
$S/5-semantics.jsonl: $S/4-filtered.jsonl
	$(call stage,semantics,$<)
$S/6-morphology.jsonl: $S/5-semantics.jsonl
	$(call stage,morphology,$<)
$S/7-relations.jsonl: $S/6-morphology.jsonl
	$(call stage,relations,$<)
$S/8-mapped.jsonl: $S/7-relations.jsonl
	$(call stage,map,$<)
$S/9-chosen.jsonl: $S/8-mapped.jsonl
	$(call stage,choose,$<)
$S/scores.json: $S/9-chosen.jsonl
	$(call stage,score,$<)
%/report.html %/report.pdf: %/scores.json
	@$(call queue,report,-o $* $<) rm -f $*/report.html $*/report.pdf && echo "harem-report -o $*" >&2
endif

ifneq ($(wildcard harem/__init__.py),)
PYTHON ?= python3
PIP := .venv/bin/python -m pip install --quiet --disable-pip-version-check

install: .venv/installed

# pip leaves an editable package uncompiled, and where Python may not cache bytecode every start would pay for it.
.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "harem needs Python 3.11 or later; try make PYTHON=python3.11")'
	@echo "Installing harem in .venv" >&2
	@test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	@$(PIP) --editable ".[tune,tables]" >&2
	@.venv/bin/python -m compileall -q harem && touch $@

.venv/installed-%: .venv/installed
	@$(PIP) --editable ".[tune,tables,$*]" >&2 && touch $@

test: .venv/installed-test
	.venv/bin/pytest --quiet --numprocesses auto

lint: .venv/installed-lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed-test
	.venv/bin/python -m bench $(ONLY)

fuzz: .venv/installed-fuzz
	for parser in markup columns json scenario stage; do .venv/bin/python tests/fuzz.py $$parser -max_total_time=180 || exit; done
else
install test lint bench fuzz:
	@echo "make $@ works in a clone of harem, and this is a workspace" >&2; exit 2
endif
