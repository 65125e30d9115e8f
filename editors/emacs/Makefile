# EMACS is the Emacs to use, and LIFE_LS the daemon to test against.
EMACS ?= emacs
LIFE_LS ?= life-ls
DIST ?= ../../dist
export EMACS LIFE_LS

TASK := $(EMACS) -Q --batch -l dev/life-ls-tasks.el -f

.PHONY: test lint bench demo dist test-install

# In batch mode, Emacs would die of writing to a daemon that a test has killed.
test:
	trap '' PIPE; $(TASK) life-ls-tasks-test

lint:
	$(TASK) life-ls-tasks-lint

bench:
	$(TASK) life-ls-tasks-bench

demo:
	$(EMACS) -Q -L . -l dev/life-ls-demo.el

dist:
	mkdir -p "$(DIST)"
	DIST="$(DIST)" $(TASK) life-ls-tasks-dist

test-install:
	$(TASK) life-ls-tasks-test-install
