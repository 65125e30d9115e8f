//! Decoding a file's bytes and finding its patterns.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| life_ls::fuzzing::load(bytes));
