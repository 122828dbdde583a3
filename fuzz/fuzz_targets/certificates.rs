//! Any bytes as a certificate.

#![no_main]

use std::path::Path;

use sprague::Methods;
use sprague::verify_stream;
use sprague_fuzz::{options, shown};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shown(verify_stream(bytes, Path::new("certificate"), &options(Methods::Best).budget));
});
