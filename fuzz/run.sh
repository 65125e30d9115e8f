#!/bin/sh
# Usage: fuzz/run.sh SECONDS [TARGET...]
# Fuzzes each target, or all of them, for SECONDS. Needs `cargo install cargo-fuzz`; stable Rust will do.
# An input that fails is saved under fuzz/artifacts.
set -eu
cd "$(dirname "$0")"
seconds=$1
shift
for target in ${*:-$(cargo fuzz list)}; do
    mkdir -p "corpus/$target"
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" "corpus/$target" seeds ../tests/inputs/pasted -- \
        -dict=words.dict -max_len=1024 -timeout=30 -max_total_time="$seconds" -print_final_stats=1
done
