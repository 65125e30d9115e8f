//! The reader of homemade grids.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| life_ls::fuzzing::grid(text));
