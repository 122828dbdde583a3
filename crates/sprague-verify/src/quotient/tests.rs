use std::fs;

use itertools::Itertools;
use sprague::game;
use sprague::misere::{QuotientSettings, quotient};
use sprague_core::{Budget, Options};

use super::{Certificate, Digits, Node, Repeat, Rules};

/// Kayles in words that are not recognised as a code.
const SKITTLES: &str = "game skittles(n): move skittles(a) + skittles(n - t - a) \
                        for t in 1..2 for a in 0..n - t if gcd(a * a, n) >= 0";

fn certificate(name: &str, to: Option<u64>) -> Certificate {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quotient.json");
    let options = Options { certificate: Some(path.clone()), ..Options::default() };
    let mut settings = QuotientSettings::default();
    (settings.to, settings.max_steps) = (to, Some(100_000_000));
    quotient(&game(name).unwrap(), &settings, &options).unwrap();
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn flaw(certificate: &Certificate) -> Option<String> {
    certificate.flaw(&Budget::default()).unwrap()
}

#[test]
fn certificates_of_every_kind_of_game_are_accepted() {
    let partial =
        [("0.07", 30), ("sticks", 9), ("grundy", 18), ("0.3F", 7), (SKITTLES, 12), ("0.0", 0)];
    for (name, to) in partial {
        assert_eq!(flaw(&certificate(name, Some(to))), None, "{name}");
    }
    for name in ["kayles", "0.115", "0.33", "0.1"] {
        assert_eq!(flaw(&certificate(name, None)), None, "{name}");
    }
}

#[test]
fn every_change_to_a_certificate_is_rejected() {
    for sound in [certificate("0.34", None), certificate(SKITTLES, Some(5))] {
        let order = sound.table.len();
        let rejects = |change: &dyn Fn(&mut Certificate)| {
            let mut changed = sound.clone();
            change(&mut changed);
            assert!(flaw(&changed).is_some(), "{changed:?}");
        };
        let bump = |entry: &mut u32, by: usize| *entry = (*entry + by as u32) % (order as u32 + 1);
        for (x, y, by) in itertools::iproduct!(0..order, 0..order, 1..=order) {
            rejects(&|changed| bump(&mut changed.table[x][y], by));
            rejects(&|changed| {
                bump(&mut changed.table[x][y], by);
                changed.table[y][x] = changed.table[x][y];
            });
        }
        for (heap, by) in itertools::iproduct!(0..sound.pretending.len(), 1..=order) {
            rejects(&|changed| bump(&mut changed.pretending[heap], by));
        }
        for element in 0..order as u32 {
            rejects(&|changed| match changed.p_portion.iter().position(|&x| x == element) {
                Some(index) => drop(changed.p_portion.remove(index)),
                None => changed.p_portion.push(element),
            });
        }
        rejects(&|changed| changed.table.clear());
        rejects(&|changed| changed.pretending.truncate(changed.pretending.len() - 1));
    }
}

#[test]
fn a_false_period_or_code_is_rejected() {
    let sound = serde_json::to_string(&certificate("0.34", None)).unwrap();
    for (old, new) in [
        ("\"length\":8", "\"length\":4"),
        ("\"length\":8", "\"length\":0"),
        ("\"length\":8", "\"length\":4294967295"),
        ("\"start\":7", "\"start\":6"),
        ("[0,3,4]", "[0,3,6]"),
        ("[0,3,4]", "[3,3,4]"),
        ("[0,3,4]", "[]"),
        ("\"recurring\":[]", "\"recurring\":[3]"),
    ] {
        assert!(flaw(&serde_json::from_str(&sound.replace(old, new)).unwrap()).is_some(), "{new}");
    }
}

/// The table is a sound quotient of the earlier heaps, so only the outcomes can show the fault.
#[test]
fn the_next_heap_is_accepted_with_its_true_value_alone() {
    for name in ["0.07", "0.77", "0.123", "0.75", "0.3F", "4.7", "grundy", "0.[37]"] {
        // Some of these soon explode, so the range ends with the first table that is not small.
        let found = (0..15).map(|to| certificate(name, Some(to)));
        let found = found.take_while_inclusive(|found| found.table.len() < 15).collect_vec();
        for (known, truth) in found.iter().tuple_windows() {
            for value in 0..known.table.len() as u32 {
                let mut longer = Certificate { period: None, ..known.clone() };
                longer.pretending.push(value);
                let is_true =
                    (&longer.table, &longer.pretending) == (&truth.table, &truth.pretending);
                assert!(truth.period.is_some() || flaw(&longer).is_none() == is_true, "{longer:?}");
            }
        }
    }
}

#[test]
fn a_period_needs_exactly_the_heaps_that_its_theorem_does() {
    for (name, taken, left) in [("0.34", 2, 2), ("0.33", 2, 1), ("0.11", 2, 1), ("0.75", 2, 2)] {
        let mut short = certificate(name, None);
        let Repeat { start, length } = short.period.unwrap();
        let last = left * (start + length) as usize + taken;
        short.pretending.truncate(last + 1);
        assert_eq!(flaw(&short), None, "{name}");
        short.pretending.pop();
        assert_eq!(flaw(&short).unwrap(), format!("the period needs the values up to heap {last}"));
    }
}

fn of_positions(
    options: &[&[&[usize]]],
    pretending: &[u32],
    losing: &[u32],
    table: &[&[u32]],
) -> Certificate {
    let node = |options: &&[&[usize]]| Node {
        name: String::new(),
        options: options.iter().map(|option| option.to_vec()).collect(),
    };
    Certificate {
        rules: Rules::Positions(options.iter().map(node).collect()),
        pretending: pretending.to_vec(),
        p_portion: losing.to_vec(),
        table: table.iter().map(|row| row.to_vec()).collect(),
        ..certificate("0.1", Some(0))
    }
}

#[test]
fn each_flaw_is_named() {
    let star: &[&[&[usize]]] = &[&[], &[&[0]]];
    let two: &[&[u32]] = &[&[0, 1], &[1, 0]];
    let four: &[&[u32]] = &[&[0, 1, 2, 3], &[1, 2, 3, 0], &[2, 3, 0, 1], &[3, 0, 1, 2]];
    let skew: &[&[u32]] = &[&[0, 1, 2], &[1, 2, 0], &[2, 0, 0]];
    let jumps: &[&[u32]] = &[&[0, 1, 2], &[1, 1, 1], &[2, 1, 2]];
    let sound = of_positions(star, &[0, 1], &[1], two);
    assert_eq!(flaw(&sound), None);
    let period = |start, length| Some(Repeat { start, length });
    let periodic =
        |start, length| Certificate { period: period(start, length), ..certificate("0.34", None) };
    for (certificate, cause) in [
        (of_positions(star, &[0, 1], &[1], &[]), "not a square"),
        (of_positions(star, &[0, 1], &[1], &[&[0, 1], &[1]]), "not a square"),
        (of_positions(&[], &[], &[1], two), "no heap has a value"),
        (of_positions(star, &[0, 1], &[1, 1], two), "repeats an element"),
        (of_positions(star, &[0, 2], &[1], two), "no element 2"),
        (of_positions(star, &[0], &[1], two), "2 positions and 1 values"),
        (of_positions(&[&[], &[&[1]]], &[0, 1], &[1], two), "not listed before it"),
        (of_positions(star, &[0, 1], &[1], &[&[1, 0], &[0, 1]]), "not the identity"),
        (of_positions(star, &[0, 1], &[1], &[&[0, 1], &[0, 0]]), "differ with their order"),
        (of_positions(star, &[0, 1], &[1], skew), "not associative"),
        (of_positions(star, &[0, 2], &[2], jumps), "reaches element 2 before element 1"),
        (of_positions(star, &[0, 1], &[1], jumps), "no position has the value 2"),
        (of_positions(star, &[0, 1], &[0], two), "the empty position is called P"),
        (of_positions(&[&[], &[]], &[0, 1], &[1], two), "has no move, yet"),
        (of_positions(star, &[0, 1], &[1, 2], four), "called P to another"),
        (of_positions(star, &[0, 1], &[1], four), "has no move to one called P"),
        (of_positions(star, &[0, 1], &[1, 3], four), "tells the elements 0 and 2 apart"),
        (Certificate { period: period(1, 1), ..sound }, "needs a finite code"),
        (periodic(0, 8), "must be positive"),
        (periodic(7, 0), "must be positive"),
        (periodic(6, 8), "fails at heap 6"),
    ] {
        let found = flaw(&certificate);
        assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
    }
}

#[test]
fn a_change_at_any_heap_of_a_period_is_noticed() {
    let sound = certificate("0.34", None);
    let period = sound.period.unwrap();
    for heap in period.start as usize..sound.pretending.len() {
        let mut changed = sound.clone();
        changed.pretending[heap] ^= 1;
        assert!(changed.check_period(period).is_err(), "{heap}");
    }
}

#[test]
fn the_claim_says_what_is_proved() {
    assert_eq!(
        certificate("0.75", None).claim(),
        "the misère quotient of 0.75 has order 8 and a P-portion of size 2, with period 2 from heap 8"
    );
    assert!(certificate("0.07", Some(5)).claim().contains(" of 0.07 to heap 5 has "));
    assert!(
        certificate(SKITTLES, Some(2)).claim().contains(" of the 3 positions that the file lists")
    );
    let name = |digits: &[u8], recurring: &[u8], unequal| {
        Digits { digits: digits.to_vec(), recurring: recurring.to_vec(), unequal }.to_string()
    };
    assert_eq!(name(&[4], &[], true), "4.0 with unequal heaps");
    assert_eq!(name(&[0, 15, 16], &[3], false), "0.F<16>[3]");
    assert_eq!(name(&[0], &[7], false), "0.[7]");
}
