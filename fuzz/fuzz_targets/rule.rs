//! The rule parser.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| life_ls::fuzzing::rule(text));
