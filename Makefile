# The ways into the project. README.md says what each is for.

TOOLS := $(CURDIR)/.tools
BUILD := $(abspath $(or $(CARGO_TARGET_DIR),target))
DEBUG := LIFE_LS="$(BUILD)/debug/life-ls"
RELEASE := LIFE_LS="$(BUILD)/release/life-ls"
NEW_EMACS := $(TOOLS)/emacs/bin/emacs
export PATH := $(PATH):$(TOOLS)/bin

.PHONY: demo test test-rust test-vscode test-other-editors lint lint-when-idle
.PHONY: bench bench-editors dist dist-portable test-install release tools

demo: release
	@if command -v "$${EMACS:-emacs}" >/dev/null; then $(MAKE) -s -C editors/emacs demo $(RELEASE); \
	else "$(BUILD)/release/life-ls" play src/game/state/mod.rs; fi

# The tools install while the tests compile. VS Code's suite is the longest, so the others run
# beside it, and with them any targets in BESIDE.
test:
	scripts/install-tools & cargo test --locked --no-run; built=$$?; wait $$! && exit $$built
	$(MAKE) -C editors/vscode node_modules/.package-lock.json
	$(MAKE) --jobs --output-sync=recurse test-vscode test-other-editors $(BESIDE)

test-rust:
	cargo test --locked

test-vscode:
	$(MAKE) -C editors/vscode test $(DEBUG)

test-other-editors: test-rust
	scripts/suite Emacs emacs -- $(MAKE) -C editors/emacs test $(DEBUG)
	scripts/suite "Emacs 30" "$(NEW_EMACS)" -- $(MAKE) -C editors/emacs test $(DEBUG) EMACS="$(NEW_EMACS)"
	$(MAKE) -C tests/editors test $(DEBUG)
	$(MAKE) -C editors/nvim test $(DEBUG)

# Clippy would hold the build folder, and keep the tests of Rust waiting.
lint-when-idle: test-rust
	nice -n 19 $(MAKE) lint

lint: tools
	cargo fmt --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib
	ruff check .
	ruff format --check .
	mypy --strict benches scripts/*.py
	shellcheck .ci/run $$(grep -l '^#!.*sh$$' scripts/*)
	actionlint .github/workflows/*.yml
	$(MAKE) -C editors/emacs lint
	$(MAKE) -C editors/nvim lint
	$(MAKE) -C tests/editors lint
	$(MAKE) -C editors/vscode lint

bench: release tools
	python3 benches/race.py "$(BUILD)/release/life-ls" "$(BUILD)/bench"
	python3 benches/engines.py "$(BUILD)/release/life-ls" "$(BUILD)/bench"

bench-editors: release tools
	python3 benches/workloads.py "$(BUILD)/bench"
	cargo bench --locked --bench daemon -- "$(BUILD)/bench"
	python3 benches/terminal.py "$(BUILD)/release/life-ls"
	$(MAKE) -C editors/emacs bench $(RELEASE)
	$(MAKE) -C editors/nvim bench $(RELEASE)
	$(MAKE) -C editors/vscode bench $(RELEASE)

dist: dist-portable
	built=$$(scripts/build-dist) && $(MAKE) -C editors/vscode dist DIST="$(CURDIR)/dist" LIFE_LS="$$built"

# The packages that are the same on every platform.
dist-portable:
	mkdir -p dist
	cargo package --locked --no-verify --allow-dirty
	cp "$(BUILD)"/package/life-ls-*.crate dist
	$(MAKE) -C editors/emacs dist DIST="$(CURDIR)/dist"

# `cargo install` comes last, because it takes the binary out of the build folder.
test-install: tools
	cargo build --locked
	$(MAKE) -C editors/emacs test-install $(DEBUG) EMACS="$(NEW_EMACS)"
	$(MAKE) -C editors/nvim test-install $(DEBUG)
	$(MAKE) -C editors/vscode test-install $(DEBUG) DIST="$(BUILD)/test-install"
	scripts/test-cargo-install

release:
	cargo build --locked --release

tools:
	scripts/install-tools
