//! Finding the patterns in any text.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| life_ls::fuzzing::find(text));
