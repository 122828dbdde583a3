//! What the three formats share: their head, and the limits on checking them.

use std::path::Path;
use std::time::Duration;

use sprague::{expression, game, misere, period, solve};
use sprague_core::{Budget, ErrorKind, Limit, Options, Result};

use crate::{Verification, verify_stream};

/// One of each format.
fn certificates() -> [String; 3] {
    let writers: [fn(&Options); 3] = [
        |options| drop(period(&game("0.156").unwrap(), None, options)),
        |options| drop(misere::quotient(&game("0.77").unwrap(), &Default::default(), options)),
        |options| drop(solve(&expression("cram(4x5)").unwrap(), options)),
    ];
    writers.map(|write| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut options = Options::default();
        options.certificate.replace(file.path().to_owned());
        write(&options);
        std::fs::read_to_string(file).unwrap()
    })
}

fn verify(text: &str, budget: &Budget) -> Result<Verification> {
    verify_stream(text.as_bytes(), Path::new("the file"), budget)
}

#[test]
fn only_known_formats_and_versions_are_read() {
    for text in certificates() {
        let verdict = verify(&text, &Budget::default()).unwrap().to_string();
        assert!(verdict.starts_with("Claim: ") && verdict.contains("is valid"), "{verdict}");
        for (old, new, cause) in [
            ("\"version\":1", "\"version\":2", "version 2 of"),
            ("\"version\":1", "\"version\":0", "version 0 of"),
            ("sprague-", "other-", "its format is"),
        ] {
            let error = verify(&text.replace(old, new), &Budget::default()).unwrap_err();
            assert!(error.message().contains(cause), "{error}");
        }
    }
}

#[test]
fn a_check_keeps_to_its_limits() {
    let kind = |text: &str, budget: Budget| verify(text, &budget).unwrap_err().kind();
    for text in certificates() {
        let needed = 8 * text.len() as u64;
        assert_eq!(kind(&text, Budget::default().with_timeout(Duration::ZERO)), ErrorKind::Time);
        assert_eq!(kind(&text, Budget::default().with_memory(needed - 1)), ErrorKind::Memory);
        // Reading counts no steps, so only the checker's own loops can meet this limit.
        assert_eq!(kind(&text, Budget::default().capped(Limit::given(500))), ErrorKind::Size);
    }
    let vast = r#"{"format":"sprague-period","version":1,"code":"0.77","preperiod":999999,"period":1,
        "heaps":2000002,"mask":0,"with_parity":false,"rare_heaps":1000000,"cycle":[0]}"#;
    assert_eq!(kind(vast, Budget::default().with_memory(4_000_003)), ErrorKind::Memory);
    // With few rare heaps, the values need not all be kept.
    let sparse = vast.replace(":1000000,", ":0,");
    assert!(!verify(&sparse, &Budget::default().with_memory(2_000_000)).unwrap().valid);
}
