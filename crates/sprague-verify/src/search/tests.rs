use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sprague::{expression, solve, verify};
use sprague_core::{Budget, Convention, ErrorKind, Options};

use super::{Certificate, Claims, Rules, read_set};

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
    serde_json::from_str(&sprague_core::files::read_file(file.path()).unwrap()).unwrap()
}

fn is_valid(certificate: &Certificate) -> bool {
    certificate.flaw(&Budget::default()).unwrap().is_none()
}

fn entry_holds(claims: &Claims, rules: &Rules, set: &FixedBitSet, nimber: u64) -> bool {
    let mut meter = sprague_core::Meter::new(&Budget::default());
    claims.flaw_in(rules, set, nimber, &mut meter).unwrap().is_none()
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
        (0..9).filter(|&nimber| entry_holds(&claims, &rules, &root, nimber)).collect();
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

fn of_entries(game: &str, position: &str, nimber: u64, entries: &[(&str, u64)]) -> Certificate {
    let entries: Vec<_> = entries.iter().map(|&(set, nimber)| (set.to_owned(), nimber)).collect();
    Certificate {
        game: game.to_owned(),
        position: position.to_owned(),
        nimber,
        size: entries.len(),
        entries,
    }
}

#[test]
fn each_flaw_is_named() {
    let path = |nimber, entries: &[_]| of_entries("node-kayles", "path:3", nimber, entries);
    for (certificate, cause) in [
        (Certificate { size: 2, ..path(2, &[("7", 2)]) }, "should have 2 entries, but has 1"),
        (path(2, &[("7", 2), ("7", 2)]), "7 is repeated"),
        (path(2, &[("8", 1)]), "8 is repeated or is no position"),
        (path(2, &[("1", 1)]), "has no entry"),
        (path(2, &[("7", 1)]), "its entries give the nimber 1"),
        (path(1, &[("7", 1)]), "the entry 7 claims 1, but its option 4 is not shown to differ"),
        (path(2, &[("7", 2)]), "no option is shown to be 1"),
    ] {
        let found = certificate.flaw(&Budget::default()).unwrap();
        assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
    }
}

/// Tables with holes and wrong entries: whatever passes must be true.
#[test]
fn no_entry_holds_on_true_premises_unless_it_is_true() {
    let (mut random, mut passed) = (fastrand::Rng::with_seed(1), 0);
    for (game, position) in
        [("node-kayles", "spider:1,2,4"), ("arc-kayles", "path:9"), ("cram", "3x3")]
    {
        let (rules, root) = Rules::new(game, position).unwrap();
        let mut truth = Claims::default();
        fill(&rules, &root, &mut truth);
        let sets: Vec<_> = truth.0.keys().sorted().collect();
        for _ in 0..40 {
            let kept = sets.iter().filter(|_| random.u8(..3) > 0);
            let known = Claims(kept.map(|&set| (set.clone(), truth.0[set])).collect());
            for (&set, nimber) in itertools::iproduct!(&sets, 0..5) {
                let holds = entry_holds(&known, &rules, set, nimber);
                assert!(!holds || nimber == truth.0[set], "{game} {set} {nimber}");
                passed += usize::from(holds);
            }
        }
    }
    assert!(passed > 500, "{passed}");
}

/// Enters the nimber of every connected position within a set, and gives that of the set.
fn fill(rules: &Rules, set: &FixedBitSet, truth: &mut Claims) -> u64 {
    rules.parts(set).into_iter().fold(0, |sum, part| {
        if !truth.0.contains_key(&part.standard) {
            let options = rules.options(&part.set);
            let nimber = sprague_core::value::mex(
                options.iter().map(|left| fill(rules, left, truth)).collect_vec(),
            );
            truth.0.insert(part.standard.clone(), nimber);
        }
        sum ^ truth.0[&part.standard]
    })
}

#[test]
fn the_checkers_own_moves_give_the_plain_solvers_nimbers() {
    let options = Options { methods: sprague_core::Methods::Plain, ..Options::default() };
    for (game, position) in [
        ("cram", "3x4"),
        ("cram", "..#./..../#..."),
        ("chomp", "4 2 1"),
        ("chomp", "3 3 2"),
        ("poset", "a<c, b<c, b<d, c<e"),
        ("arc-kayles", "wheel:5"),
        ("node-kayles", "grid:2x5"),
    ] {
        let (rules, root) = Rules::new(game, position).unwrap();
        let plain = solve(&expression(&format!("{game}({position})")).unwrap(), &options).unwrap();
        assert_eq!(
            Some(fill(&rules, &root, &mut Claims::default()).into()),
            plain.grundy,
            "{position}"
        );
    }
    assert!(Rules::new("chomp", "8192").is_ok() && Rules::new("chomp", "8193").is_err());
}

#[test]
fn a_cram_shape_is_listed_in_the_corner_and_reflected() {
    let (rules, root) = Rules::new("cram", "####/###./##..").unwrap();
    let listed = rules.parts(&root).into_iter().map(|part| super::hexadecimal(&part.standard));
    assert_eq!(listed.collect_vec(), ["13"]);
}
