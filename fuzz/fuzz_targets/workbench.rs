//! The workbench's interpreter, with no access to files.
#![no_main]

libfuzzer_sys::fuzz_target!(|keys: &str| life_ls::fuzzing::workbench(keys));
