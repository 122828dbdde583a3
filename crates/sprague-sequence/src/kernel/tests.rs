//! Every path of the kernel against the plain recursion.

use fastrand::Rng;
use sprague_core::{Error, Limit};

use super::*;

pub(crate) fn code(text: &str) -> Code {
    if text == "grundy" {
        return Code::grundy();
    }
    let digits: Vec<u8> = text.bytes().filter(|&byte| byte != b'.').map(|d| d - b'0').collect();
    Code::from_digits(&digits, &[])
}

pub(crate) fn random_code(random: &mut Rng) -> Code {
    loop {
        let places = if random.u8(..8) == 0 { random.usize(5..12) } else { random.usize(1..5) };
        let mut digits: Vec<u8> = (0..=places).map(|_| random.u8(..8)).collect();
        digits[0] = if random.u8(..5) == 0 { 4 } else { 0 };
        let code = Code::from_digits(&digits, &[]);
        if code.most_heaps() == 2 {
            return code;
        }
    }
}

/// The value of the heap after `values`, from the rules alone.
fn plain_value(code: &Code, values: &[u32], bound: usize) -> u32 {
    let mut seen = vec![false; bound + 1];
    for (amount, digit) in code.places() {
        let Some(left) = values.len().checked_sub(amount as usize) else { break };
        if digit.leaves(u32::from(left > 0)) {
            seen[values.get(left).map_or(0, |&value| value as usize)] = true;
        }
        for part in (1..=left / 2).take_while(|_| digit.leaves(2)) {
            if 2 * part != left || !code.splits_unequally() {
                seen[(values[part] ^ values[left - part]) as usize] = true;
            }
        }
    }
    seen.iter().position(|&seen| !seen).unwrap() as u32
}

fn plain(code: &Code, count: usize) -> Vec<u32> {
    let (mut values, mut bound) = (Vec::new(), 1);
    while values.len() < count {
        let value = plain_value(code, &values, bound);
        bound = bound.max((value as usize + 1).next_power_of_two());
        values.push(value);
    }
    values
}

fn values(kernel: &mut Kernel, end: usize, threads: usize) -> Vec<u32> {
    let mut values = Vec::new();
    let mut keep = |run: &[u32]| {
        values.extend_from_slice(run);
        Ok(())
    };
    kernel.advance(end as u64, &Budget::default().with_threads(threads), &mut keep).unwrap();
    assert_eq!(kernel.len(), end as u64);
    values
}

#[track_caller]
fn assert_same(found: &[u32], expected: &[u32], case: impl std::fmt::Debug) {
    let first_wrong = found.iter().zip(expected).position(|(a, b)| a != b);
    assert_eq!((first_wrong, found.len()), (None, expected.len()), "{case:?}");
}

/// Sparse from the start, whatever the game: rollbacks and changes of mask abound.
const EAGER: Thresholds = Thresholds {
    first_review: 16,
    forced: Some(Way::Planes),
    parallel_cost: 1,
    ..Thresholds::USUAL
};
const PROBING: Thresholds = Thresholds { forced: Some(Way::Probes), ..EAGER };
/// Forgets old heaps early, so that late rare heaps need distant taps and the archive.
const FORGETFUL: Thresholds =
    Thresholds { recent: 1024, prefix: 256, window_bytes: 1 << 17, ..EAGER };
const FORGETFUL_PROBING: Thresholds = Thresholds { forced: Some(Way::Probes), ..FORGETFUL };
const DENSE: Thresholds =
    Thresholds { first_review: u64::MAX, parallel_cost: 1, ..Thresholds::USUAL };
const LEARNING: Thresholds = Thresholds { learning_from: 0, ..DENSE };

/// A kernel that drops its old values early.
pub(crate) fn forgetful(code: &Code) -> Kernel {
    let thresholds = Thresholds { recent: 1 << 16, prefix: 1 << 15, ..Thresholds::USUAL };
    Kernel::with(code, InstructionSet::chosen(), thresholds)
}

#[test]
fn random_codes_match_the_rules_on_every_instruction_set() {
    let mut random = Rng::with_seed(2);
    for _ in 0..40 {
        let code = random_code(&mut random);
        let expected = plain(&code, random.usize(500..2500));
        for isa in InstructionSet::available() {
            for thresholds in [Thresholds::USUAL, EAGER, PROBING, DENSE, LEARNING] {
                let mut kernel = Kernel::with(&code, isa, thresholds);
                let mut found = values(&mut kernel, random.usize(..expected.len()), 1);
                found.extend(values(&mut kernel, expected.len(), random.usize(1..3)));
                assert_same(&found, &expected, (code.to_string(), isa, thresholds));
            }
        }
    }
}

#[test]
fn splitting_amounts_may_lie_any_distance_apart() {
    for (turn, gap) in [3, 16, 31, 32, 63, 64].into_iter().enumerate() {
        let code = code(&format!("0.16{}4", "0".repeat(gap - 1)));
        let expected = plain(&code, 2500);
        for isa in InstructionSet::available() {
            for thresholds in [EAGER, PROBING, LEARNING] {
                let found = values(&mut Kernel::with(&code, isa, thresholds), 2500, 1 + turn % 2);
                assert_same(&found, &expected, (gap, isa, thresholds));
            }
        }
    }
}

#[test]
fn sparse_games_match_the_rules_with_any_threads_and_any_memory() {
    let games = ["0.16", "0.56", "0.354", "0.106", "0.454", "0.167", "0.127", "0.6", "grundy"];
    for (number, game) in games.into_iter().enumerate() {
        let expected = plain(&code(game), if number < 6 { 9000 } else { 4000 });
        for (turn, isa) in InstructionSet::available().into_iter().enumerate() {
            // The last three have too many late rare heaps to be run from the archive quickly.
            let forced = if number < 6 { [FORGETFUL, FORGETFUL_PROBING] } else { [EAGER, PROBING] };
            for thresholds in [Thresholds::USUAL, forced[0], forced[1]] {
                let mut kernel = Kernel::with(&code(game), isa, thresholds);
                let found = values(&mut kernel, expected.len(), 1 + (number + turn) % 3);
                assert_same(&found, &expected, (game, isa, thresholds));
            }
        }
    }
}

#[test]
fn long_runs_match_the_dense_method() {
    for game in ["0.16", "0.127", "0.161", "0.6"] {
        let expected =
            values(&mut Kernel::with(&code(game), InstructionSet::chosen(), DENSE), 50_000, 1);
        let thresholds = Thresholds { parallel_cost: 1, ..Thresholds::USUAL };
        for (threads, isa) in (1..).zip(InstructionSet::available().into_iter().rev()) {
            let found = values(&mut Kernel::with(&code(game), isa, thresholds), 50_000, threads);
            assert_same(&found, &expected, (game, isa));
        }
    }
}

#[test]
fn games_with_many_rare_heaps_match_the_rules() {
    for (game, way) in [("0.064", Some(Way::Probes)), ("0.76", None)] {
        let expected = plain(&code(game), 25_000);
        for (threads, isa) in (1..).zip(InstructionSet::available().into_iter().rev()) {
            let mut kernel = Kernel::with(&code(game), isa, Thresholds::USUAL);
            assert_same(&values(&mut kernel, expected.len(), threads), &expected, (game, isa));
            assert_eq!(kernel.state.sparse.map(|sparse| sparse.way()), way, "{game}");
        }
    }
}

#[test]
fn a_forbidden_split_is_no_witness() {
    let expected = plain(&code("grundy"), 3000);
    for thresholds in [PROBING, LEARNING] {
        let mut kernel = Kernel::with(&code("grundy"), InstructionSet::chosen(), thresholds);
        assert_same(&values(&mut kernel, expected.len(), 1), &expected, thresholds);
    }
}

#[test]
fn a_rare_heap_after_the_history_was_dropped_is_found_through_the_archive() {
    // The last two rare heaps of 0.16 are thousands of heaps apart.
    let mut kernel = Kernel::with(&code("0.16"), InstructionSet::chosen(), FORGETFUL);
    assert_same(&values(&mut kernel, 20_000, 1), &plain(&code("0.16"), 20_000), "0.16");
    assert_eq!(kernel.state.sparse.unwrap().rare.last(), 13_935);
    assert!(kernel.state.history.bytes() < 4096);
    assert!(kernel.state.history.value(5000).is_ok());
}

#[test]
fn values_widen_past_one_byte_and_past_two() {
    // Taking any amount below `places` is Nim at first, and one amount also splits.
    for (places, known) in [(300, 0), (5000, 4990), (66_000, 65_530)] {
        let mut digits = vec![3; places];
        (digits[0], digits[2]) = (0, 7);
        let code = Code::from_digits(&digits, &[]);
        let mut expected: Vec<u32> = (0..known).collect();
        let end = if known == 0 { 1500 } else { known as usize + 20 };
        while expected.len() < end {
            expected.push(plain_value(&code, &expected, 1 << 17));
        }
        for isa in InstructionSet::available() {
            let mut kernel = Kernel::with(&code, isa, Thresholds::USUAL);
            (0..known).for_each(|value| kernel.state.history.push(value));
            assert_same(&values(&mut kernel, end, 1), &expected, (places, isa));
        }
    }
}

#[test]
fn a_megabyte_is_enough_for_a_short_run_with_any_threads() {
    for (game, threads) in [("0.163", 1), ("0.324", 2), ("0.007", 8)] {
        let (mut kernel, mut found) = (Kernel::new(&code(game)), Vec::new());
        let budget = Budget::default().with_memory(1_000_000).with_threads(threads);
        let mut keep = |run: &[u32]| {
            found.extend_from_slice(run);
            Ok(())
        };
        kernel.advance(20_000, &budget, &mut keep).unwrap();
        assert_same(&found, &values(&mut Kernel::new(&code(game)), 20_000, 1), game);
    }
}

#[test]
fn work_goes_on_after_an_error_of_the_sink_or_the_budget() {
    let (mut kernel, mut found) = (Kernel::new(&code("0.354")), Vec::new());
    let spent = Budget::default().with_timeout(std::time::Duration::ZERO);
    let small = Budget::default().with_memory(100);
    let mut calls = 0;
    for budget in [&spent, &small, &Budget::default()] {
        let mut sink = |run: &[u32]| {
            calls += 1;
            if calls == 3 {
                return Err(Error::input("full"));
            }
            found.extend_from_slice(run);
            Ok(())
        };
        assert!(kernel.advance(30_000, budget, &mut sink).is_err());
        assert_eq!(kernel.len(), found.len() as u64);
    }
    found.extend(values(&mut kernel, 30_000, 1));
    assert_same(&found, &values(&mut Kernel::new(&code("0.354")), 30_000, 1), "0.354");
}

#[test]
fn a_limit_on_steps_stops_at_one_heap_for_any_threads_and_any_instruction_set() {
    let parallel = Thresholds { parallel_cost: 1, ..Thresholds::USUAL };
    for (game, thresholds, steps) in [
        ("0.007", parallel, 2_000_000),
        ("0.354", parallel, 4_000_000),
        ("0.106", FORGETFUL, 500_000),
        ("0.064", PROBING, 4_000_000),
    ] {
        let stop = |isa, threads| {
            let budget = Budget::default().with_threads(threads).capped(Limit::given(steps));
            let mut kernel = Kernel::with(&code(game), isa, thresholds);
            let error = kernel.advance(u64::MAX, &budget, &mut |_| Ok(())).unwrap_err();
            assert!(error.message().contains("steps"), "{error}");
            (kernel.len(), kernel.held(), budget.spent())
        };
        let expected = stop(InstructionSet::Portable, 1);
        assert!(expected.0 > 2000 && expected.2 < 3 * steps, "{game}: {expected:?}");
        for (threads, isa) in (2..).zip(InstructionSet::available().into_iter().rev()) {
            assert_eq!(stop(isa, threads), expected, "{game}, {isa:?}");
        }
    }
}

#[test]
fn a_saved_kernel_resumes_on_any_instruction_set() {
    let (mut random, sets) = (Rng::with_seed(3), InstructionSet::available());
    let games = [
        ("0.16", FORGETFUL),
        ("0.354", FORGETFUL),
        ("0.106", EAGER),
        ("0.007", DENSE),
        ("0.16", FORGETFUL_PROBING),
        ("0.007", PROBING),
    ];
    for (game, thresholds) in games {
        let expected = values(&mut Kernel::new(&code(game)), 16_000, 1);
        let (mut kernel, mut found) = (Kernel::with(&code(game), sets[0], thresholds), Vec::new());
        while found.len() < expected.len() {
            let end = expected.len().min(found.len() + random.usize(..3000));
            found.extend(values(&mut kernel, end, 1));
            let bytes = postcard::to_extend(&kernel, Vec::new()).unwrap();
            let saved: saved::Saved = postcard::from_bytes(&bytes).unwrap();
            kernel = saved.restore(sets[random.usize(..sets.len())], thresholds).unwrap();
        }
        assert_same(&found, &expected, game);
    }
}

#[test]
fn heaps_past_32_bits_go_on_as_any_others() {
    // From heap 46578 the values of 0.127 have period 4, so a stretch of them stands anywhere.
    let mut kernel = Kernel::new(&code("0.127"));
    let known = values(&mut kernel, 100_000, 1).split_off(60_000);
    let stretch: Vec<u16> = known.iter().map(|&value| value as u16).collect();
    for start in [(1 << 32) - 50_000, 1 << 53] {
        let mut far = kernel.repeat_from(start, &stretch).unwrap();
        let prefix = kernel.state.history.recent.copy(0..30_000);
        let history = &mut far.state.history;
        *history = History::from_parts(prefix, history.recent.clone(), history.bound());
        far.state.config.repeating = false;
        let found = values(&mut far, start as usize + 80_000, 1);
        assert_same(&found, &known.repeat(2), start);
    }
}
