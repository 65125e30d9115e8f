# LIFE_LS is the daemon to pack and test. TARGET is its platform as VS Code names it, such as
# linux-x64, darwin-arm64 or win32-x64; the default is this machine's.
LIFE_LS ?= $(shell command -v life-ls)
DIST ?= ../../dist
TARGET ?=
export LIFE_LS

MODULES := node_modules/.package-lock.json

.PHONY: test lint bench dist test-install

test: $(MODULES)
	node --test-reporter=spec test/all.mjs

lint: $(MODULES)
	npm run --silent lint

bench: $(MODULES)
	node test/bench.mjs

dist: $(MODULES)
	node scripts/dist.mjs --binary "$(LIFE_LS)" --out "$(DIST)" --target "$(TARGET)"

# Installs the VSIX that `dist` made into an empty profile, and plays a game.
test-install: dist
	DIST="$(DIST)" node --test-reporter=spec test/install.mjs

$(MODULES): package-lock.json
	npm ci --ignore-scripts
