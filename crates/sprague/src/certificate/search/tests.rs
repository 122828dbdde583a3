use super::{Certificate, Claims, Rules, read_set};
use crate::{Budget, Convention, ErrorKind, Options, expression, solve, verify};

const POSITIONS: [&str; 9] = [
    "cram(4x5)",
    "cram(..#../...../#..#.)",
    "chomp(3x4)",
    "node-kayles(petersen:7,2)",
    "node-kayles(queens:5 without r1c1)",
    "node-kayles(spider:1,1,2,4)",
    "node-kayles(z-a,a-b,z-c,c-d,z-b,z-d,z-y,y-x,w)",
    "arc-kayles(wheel:7)",
    "poset(a<c, b<c, b<d, c<e, d<e, d<f, g)",
];

fn certificate(position: &str) -> Certificate {
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = Options { certificate: Some(file.path().to_owned()), ..Options::default() };
    let value = solve(&expression(position).unwrap(), &options).unwrap().grundy.unwrap();
    let verdict = verify(file.path(), &Budget::default()).unwrap();
    assert!(
        verdict.valid && verdict.claim.ends_with(&format!("nimber {value}")),
        "{position}: {verdict}"
    );
    serde_json::from_str(&crate::read_file(file.path()).unwrap()).unwrap()
}

fn is_valid(certificate: &Certificate) -> bool {
    certificate.flaw(&Budget::default()).unwrap().is_none()
}

#[test]
fn a_changed_value_or_a_missing_entry_is_rejected() {
    for sound in POSITIONS.map(certificate) {
        assert!(!is_valid(&Certificate { nimber: sound.nimber ^ 1, ..sound.clone() }));
        for index in (0..sound.size).step_by(1 + sound.size / 20) {
            for change in [1, 2, 7, u64::MAX] {
                let mut changed = sound.clone();
                changed.entries[index].1 ^= change;
                assert!(!is_valid(&changed), "{} entry {index}", sound.position);
            }
            let mut short = sound.clone();
            short.entries.remove(index);
            assert!(!is_valid(&short));
        }
    }
}

/// With the count put right too, only the proof itself can notice.
#[test]
fn a_needed_entry_cannot_be_left_out() {
    for sound in POSITIONS.map(certificate) {
        let without = |index: usize| {
            let mut short = Certificate { size: sound.size - 1, ..sound.clone() };
            short.entries.remove(index);
            short
        };
        assert!(
            !is_valid(&without(0)) && !is_valid(&without(sound.size - 1)),
            "{}",
            sound.position
        );
    }
}

#[test]
fn no_false_value_of_the_root_passes_its_own_check() {
    let sound = certificate("cram(3x6)");
    let (rules, root) = Rules::new(&sound.game, &sound.position).unwrap();
    let entries =
        sound.entries.iter().map(|(text, nimber)| (read_set(text, root.len()).unwrap(), *nimber));
    let claims = Claims(entries.collect());
    let passing: Vec<_> =
        (0..9).filter(|&nimber| claims.flaw_in(&rules, &root, nimber).is_none()).collect();
    assert_eq!(passing, [4]);
}

#[test]
fn version_1_is_still_read() {
    let sample = r#"{"format":"sprague-search","version":1,"game":"node-kayles",
        "position":"a-b,b-c","nimber":2,"size":3,"entries":[["1",1],["4",1],["7",2]]}"#;
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, valid) in [(sample.to_owned(), true), (sample.replace(r#""4""#, r#""f4""#), false)] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(verify(file.path(), &Budget::default()).unwrap().valid, valid);
    }
}

#[test]
fn what_has_no_certificate_is_refused() {
    for (position, convention) in
        [("cram(2x3) + *1", Convention::Normal), ("cram(2x3)", Convention::Misere)]
    {
        let options =
            Options { certificate: Some("unwritten".into()), convention, ..Options::default() };
        assert_eq!(
            solve(&expression(position).unwrap(), &options).unwrap_err().kind(),
            ErrorKind::Input
        );
    }
}
