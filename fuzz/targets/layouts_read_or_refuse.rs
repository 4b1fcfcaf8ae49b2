#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lastmove_fuzz::layouts_read_or_refuse(data));
