# LIFE_LS is the daemon to test against.
LIFE_LS ?= life-ls
export LIFE_LS
PYTHON := PYTHONPATH=../../tests/editors:test python3 -B
NVIM := nvim --clean --headless
LUA := . ../../plugin

.PHONY: test test-install lint bench

test:
	$(PYTHON) -m unittest --verbose $(or $(TESTS),test_game test_safety test_show)

# Installs what is committed.
test-install:
	$(PYTHON) -m unittest --verbose test_install

lint:
	stylua --config-path stylua.toml --check $(LUA)
	selene --quiet $(LUA)
	VIMRUNTIME=$$($(NVIM) -c 'call writefile([$$VIMRUNTIME], "/dev/stdout")' -c quit | cat) \
		lua-language-server --check . --checklevel Warning --logpath "$${TMPDIR:-/tmp}/life-ls-lua-check"

bench:
	$(PYTHON) test/bench.py
