#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tilefish::fuzzing::weights(bytes));
