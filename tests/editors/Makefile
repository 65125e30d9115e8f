# LIFE_LS is the daemon to test against. EMACS and NEW_EMACS name the Emacsen for Eglot; the others come from PATH.
LIFE_LS ?= life-ls
EMACS ?= emacs
NEW_EMACS ?= $(abspath ../../.tools/emacs/bin/emacs)
export LIFE_LS EMACS NEW_EMACS

.PHONY: test lint

test:
	python3 -B -m unittest --verbose $(TESTS)

lint:
	ruff check --no-cache .
	ruff format --no-cache --check .
