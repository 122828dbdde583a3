//! A stored certificate that is changed at random is accepted only if what it says is still true.

use std::collections::HashMap;
use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;
use sprague_core::value::mex;
use sprague_core::{Budget, Limit};
use sprague_rules::language::ir::Program;
use sprague_rules::language::{Datum, Expression, Machine, Probes, Target, Type, load};

use super::columns;
use crate::proof::Certificate;
use crate::verify_stream;

/// Files of version 1, as the prover wrote them.
const SAMPLES: &str = include_str!("samples.jsonl");

/// The value by the interpreter, or `None` for what is no position. In misère play the end has 1.
fn value(
    (program, is_misere): (&Program, bool),
    at: &Target,
    known: &mut HashMap<Target, Option<u64>>,
) -> Option<u64> {
    if let Some(&value) = known.get(at) {
        return Some(value.expect("play goes round in a cycle"));
    }
    let (budget, end, mut options) = (Budget::default(), u64::from(is_misere), Vec::new());
    let mut machine = Machine::new(program, &budget, &at.1);
    if machine.forbidding(at.0, &at.1).unwrap().is_some() {
        return None;
    }
    let flow = machine.options(at.0, &mut |_, _, parts| {
        options.push(parts.to_vec());
        Ok(())
    });
    assert!(flow.is_ok());
    known.insert(at.clone(), None);
    let values = options.iter().map(|parts| {
        let values = parts.iter().map(|part| value((program, is_misere), part, known).unwrap());
        values.reduce(|a, b| a ^ b).unwrap_or(end)
    });
    let found = if options.is_empty() { end } else { mex(values.collect_vec()) };
    known.insert(at.clone(), Some(found));
    Some(found)
}

fn accepts(it: &Certificate, numbers: &[u64]) -> bool {
    let last = columns(&it.system, numbers, 0).iter().fold(0, |state, column| {
        let mut at = it.states[state].1;
        while let Some(test) = at.checked_sub(it.states.len()).map(|test| &it.tests[test]) {
            at = test.1[column[test.0]];
        }
        at
    });
    it.states[last].0
}

/// Compares the automaton and the claim with the interpreter, at the small positions.
fn assert_true(it: &Certificate) {
    let rules = load("", &it.rules, &it.parameters, &|_| unreachable!()).unwrap();
    let mut known = HashMap::new();
    let mut value_of = |at: &[Datum]| {
        let parts = at.chunks(if it.sum.is_empty() { at.len() } else { 1 });
        let mut values =
            parts.map(|part| value((rules.program(), it.misere), &(0, part.into()), &mut known));
        values.fold_options(0, |a, b| a ^ b)
    };
    let own = rules.main().coordinates.iter().map(|(name, _)| name.clone()).collect_vec();
    let cube =
        |width: usize| (0..width).map(move |_| 0..[40, 9][width - 1]).multi_cartesian_product();
    let data = |at: &[u64]| at.iter().map(|&number| Datum::of(number)).collect_vec();
    for mut at in cube(own.len()) {
        let Some(value) = value_of(&data(&at)) else { continue };
        at.resize(it.coordinates + usize::from(it.has_games), 0);
        at.extend(it.has_values.then_some(value));
        assert_eq!(accepts(it, &at), it.has_values || value == 0, "{at:?} in {it:?}");
    }
    let Some(claim) = &it.claim else { return };
    let names = if it.sum.is_empty() { &own } else { &it.sum };
    let variables = names.iter().map(|name| (name.as_str(), Type::Number)).collect_vec();
    let claim = Expression::parse_with("", claim, Some(&rules), &variables, &Probes::ALL).unwrap();
    for at in cube(names.len()).map(|at| data(&at)) {
        let Some(own) = value_of(&at) else { continue };
        let holds = claim.evaluate_with(&at, &Budget::default(), |probe, other| {
            let value = if other.is_empty() { own } else { value_of(other).unwrap() };
            Ok(Datum::of([value, (value == 0).into(), (value > 0).into(), 0][probe]))
        });
        assert!(holds.unwrap().is_true(), "{at:?} in {it:?}");
    }
}

fn mutate_text(text: &mut String, random: &mut Rng) {
    const ALIKE: [&[&str]; 6] = [
        &["0", "1", "2", "3", "4"],
        &["x", "y"],
        &[" + ", " - ", " // ", " % "],
        &[" == ", " != ", " <= ", " < ", " > "],
        &[" and ", " or ", " implies "],
        &["P", "N", "grundy"],
    ];
    let words = ALIKE.iter().flat_map(|group| group.iter().map(move |word| (*word, *group)));
    let places = words.flat_map(|(word, group)| {
        text.match_indices(word).map(move |(at, _)| (at..at + word.len(), group))
    });
    if let Some((place, group)) = random.choice(places.collect_vec()) {
        text.replace_range(place, random.choice(group).unwrap());
    }
}

fn mutate(json: &mut Value, random: &mut Rng) {
    match json {
        Value::Null => {}
        Value::Bool(truth) => *truth = !*truth,
        Value::Number(number) => {
            let old = number.as_i64().unwrap();
            let others = [
                0,
                1,
                old.wrapping_add(1),
                old.wrapping_sub(1),
                old / 2,
                old.wrapping_neg(),
                i64::MAX,
            ];
            *number = random.choice(others).unwrap().into();
        }
        Value::String(text) => mutate_text(text, random),
        Value::Array(items) if items.is_empty() => items.push("x".into()),
        Value::Array(items) => {
            let [one, other] = [0; 2].map(|_| random.usize(..items.len()));
            match random.u8(..12) {
                0 => drop(items.remove(one)),
                1 => items.push(items[one].clone()),
                2 => items.swap(one, other),
                _ => mutate(&mut items[one], random),
            }
        }
        Value::Object(fields) => {
            let often = ["rules", "rules", "claim", "claim", "ranking", "states", "tests", "tests"];
            let often = often.into_iter().filter(|name| fields.contains_key(*name));
            let names = fields.keys().cloned().chain(often.map(str::to_owned)).collect_vec();
            mutate(&mut fields[&random.choice(names).unwrap()], random);
        }
    }
}

fn is_accepted(text: &str) -> bool {
    let budget = Budget::default().capped(Limit::given(10_000_000));
    let is_valid =
        verify_stream(text.as_bytes(), Path::new("sample"), &budget).is_ok_and(|it| it.valid);
    if is_valid {
        assert_true(&serde_json::from_str(text).unwrap());
    }
    is_valid
}

#[test]
fn stored_certificates_are_accepted() {
    SAMPLES.lines().for_each(|sample| assert!(is_accepted(sample), "{sample}"));
}

#[test]
fn a_changed_certificate_is_accepted_only_if_it_is_true() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (cases, mut random) = (setting("CASES", 1000), Rng::with_seed(setting("SEED", 0)));
    let (mut changed, mut accepted) = (0, 0);
    for sample in SAMPLES.lines().cycle().take(cases as usize) {
        let whole: Value = serde_json::from_str(sample).unwrap();
        let mut json = whole.clone();
        (0..random.u8(1..=2)).for_each(|_| mutate(&mut json, &mut random));
        if json != whole {
            changed += 1;
            accepted += u64::from(is_accepted(&json.to_string()));
        }
    }
    println!("{accepted} of {changed} changed certificates were accepted, and are true");
    assert!(accepted > 0 && 2 * accepted < changed);
}
