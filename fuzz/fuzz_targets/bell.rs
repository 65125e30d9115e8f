//! The Bell picture reader.
#![no_main]

use life_ls::fuzzing::{Format, parse};

libfuzzer_sys::fuzz_target!(|text: &str| parse(text, Format::Bell));
