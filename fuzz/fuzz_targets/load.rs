//! Decoding a file's bytes and telling its format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| life_ls::fuzzing::load(bytes));
