# LIFE_LS is the daemon to test against. EMACS names the Emacs for Eglot; the others come from PATH.
LIFE_LS ?= life-ls
EMACS ?= emacs
export LIFE_LS EMACS

.PHONY: test lint

test:
	python3 -B -m unittest --verbose $(TESTS)

lint:
	ruff check --no-cache .
	ruff format --no-cache --check .
