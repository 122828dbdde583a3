//! The misère questions as a user of the library asks them.

use itertools::Itertools;

use super::*;
use crate::planner::misere_sums::SumQuotient;
use crate::{Basis, Budget, Methods, Notation, Outcome, Solution, expression, game, solve};

fn settings(to: Option<u64>) -> QuotientSettings {
    QuotientSettings { to, ..QuotientSettings::default() }
}

fn quotient_of(name: &str, to: Option<u64>) -> QuotientReport {
    quotient(&game(name).unwrap(), &settings(to), &Options::default()).unwrap()
}

fn assert_same_words(found: &[String], expected: &str) {
    assert_eq!(found.iter().sorted().join(" "), expected.split_whitespace().sorted().join(" "));
}

#[test]
fn presentations_are_as_published() {
    for (code, relations, p_portion, pretending) in [
        ("0.75", "a2=1 b3=b bc=ab c2=b2", "a b2", "1 a b a b c b c b ab2 b ab2"),
        ("0.34", "a2=1 b4=b2 b2c=b3 c2=1", "a b2 ac", "1 a 1 a b 1 a 1 ab a c a b 1 ac 1 ab"),
        (
            "0.123",
            "a2=1 b4=b2 b2c=c c2=c b2d=b3 cd=bc d2=1 b2e=e ce=ac de=be e2=c",
            "a b2 c ad be",
            "1 a 1 b b a c 1 d e a c",
        ),
        (
            "kayles",
            "a2=1 b3=b bc2=b c3=c bd=bc cd=b2 d3=d be=bc ce=b2 e2=de bf=ab cf=ab2c d2f=f f2=b2
             b2g=g c2g=g dg=cg eg=cg fg=ag g2=b2",
            "a b2 ac ac2 d ad2 e ade adf",
            "1 a b ab a c ab b ab2 d b bc e ab2 b abc ab2 d2e ab b ade b2c bc abc b2c f b g ab2c",
        ),
    ] {
        let report = quotient_of(code, None);
        assert_same_words(&report.presentation.relations, relations);
        assert_same_words(&report.p_portion, p_portion);
        assert!(report.pretending.join(" ").starts_with(pretending), "{code}");
        assert_eq!(report.basis, Basis::Proved);
    }
}

#[test]
fn a_period_fills_the_range_asked_for() {
    let (kayles, options) = (game("kayles").unwrap(), Options::default());
    let options = Options { methods: Methods::NoShortcuts, ..options };
    let computed = quotient(&kayles, &settings(Some(300)), &options).unwrap();
    assert_eq!((computed.period, computed.basis), (None, Basis::Computed));
    assert_eq!(quotient_of("kayles", Some(300)).pretending, computed.pretending);
    assert_eq!(quotient_of("kayles", Some(24)).order, 24);
}

#[test]
fn games_that_explode_stop_at_a_limit() {
    for (code, last) in [("0.16", 14), ("0.37", 15), ("0.35", 11), ("0.07", 33)] {
        let steps = if code == "0.07" { 1 << 28 } else { 1 << 24 };
        let settings = QuotientSettings { max_steps: Some(steps), ..settings(None) };
        let report = quotient(&game(code).unwrap(), &settings, &Options::default()).unwrap();
        assert!(report.pretending.len() > last, "{code}");
        assert!(report.stopped.unwrap().message().starts_with("no quotient was found beyond heap"));
        assert_eq!((report.period, report.basis), (None, Basis::Computed));
    }
}

/// Kayles, with rules in a form that no code is recognised in.
const SKITTLES: &str = "game skittles(n): move skittles(a) + skittles(n - t - a) \
                        for t in 1..2 for a in 0..n - t if gcd(a * a, n) >= 0";

#[test]
fn rules_give_the_same_theory_as_their_code() {
    assert_eq!(
        quotient_of(SKITTLES, Some(30)).pretending,
        quotient_of("0.77", Some(30)).pretending
    );
    let row = |name| genus_table(&game(name).unwrap(), 0..=20, &Options::default()).unwrap().genus;
    assert_eq!(row(SKITTLES), row("0.77"));
    assert_eq!(row("0.77")[..6], ["0^120", "1^031", "2^20", "3^31", "1^031", "4^146"]);
}

#[test]
fn games_of_several_coordinates_list_their_positions() {
    let pair = game("game two(x, y): move (a, y) for a in 0..x - 1; move (x, b) for b in 0..y - 1");
    let (pair, options) = (pair.unwrap(), Options::default());
    let table = genus_table(&pair, 0..=2, &options).unwrap();
    assert_eq!(table.positions.unwrap().iter().unique().count(), 9);
    assert_eq!(table.genus.last().unwrap(), "0^02");
    assert_eq!(quotient(&pair, &settings(Some(4)), &options).unwrap().order, 10);
}

#[test]
fn a_cycle_is_refused() {
    let endless = game("game round(n): move (n + 1) % 3").unwrap();
    let error = genus_table(&endless, 0..=2, &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
}

fn typed(text: &str) -> Result<CanonicalReport> {
    canonical_of_text(text, &Notation::without_files(), &Options::default())
}

#[test]
fn forms_are_simplified() {
    for (text, form) in [
        ("{*1, *2}", "0"),
        ("{*0, *2}", "*1"),
        ("{ *2 }", "{*2}"),
        ("* + *", "0"),
        ("*6 + *1", "*7"),
        ("*2+*2", "{*2, *3}"),
        ("{{}, {{}}}", "*2"),
        ("kayles(5)", "{*1, *2, *3, {*2, *3}}"),
        ("0.77(6)", "*3"),
        ("0.123(6)", "{*2}"),
        ("0.123(8)", "{*1, {*2}}"),
        ("0.123(9)", "{0, {*2}}"),
        ("0.[7](5)", "{0, *1, *2, *3, *4, {*2, *3}}"),
        ("{ {1,2}(2), kayles(2, 1) }", "{*2, *3}"),
    ] {
        assert_eq!(typed(text).unwrap().canonical.form, form, "{text}");
    }
    assert_eq!(typed("kayles(5) = {1,2,3,{3,2}}").unwrap().equal, Some(true));
    assert_eq!(typed("*2 + *2 == 0").unwrap().equal, Some(false));
    let long = typed("kayles(12) + kayles(9) = kayles(9) + kayles(12)").unwrap();
    assert!(!long.canonical.definitions.is_empty());
    assert_eq!(long.canonical.definitions, long.other.unwrap().definitions);
}

#[test]
fn bad_forms_are_placed() {
    let deep = "{".repeat(10_000);
    for (text, column) in
        [("", 1), ("{*2", 4), ("{*2 *3}", 5), ("*2 *3", 4), ("0=0=0", 4), (&deep, 202)]
    {
        assert_eq!(typed(text).unwrap_err().place().unwrap().column(), column);
    }
    assert!(typed("*10^9").unwrap_err().is_limit());
}

fn solved(text: &str, methods: Methods) -> Solution {
    let options = Options { methods, ..misere_play() };
    solve(&expression(text).unwrap(), &options).unwrap()
}

#[test]
fn huge_kayles_heaps_are_solved_with_their_moves() {
    let solution = solved("kayles(10^18, 25, 9)", Methods::Best);
    assert_eq!((solution.outcome, solution.basis), (Outcome::N, Basis::Proved));
    assert!(!solution.winning_moves.is_empty());
    for played in solution.winning_moves.iter().take(5) {
        assert_eq!(solved(&played.to, Methods::Best).outcome, Outcome::P);
    }
    assert_eq!(solved("kayles(10^18) + 0.33(10^30)", Methods::Best).basis, Basis::Proved);
}

#[test]
fn a_huge_heap_is_solved_beside_games_with_no_joint_quotient() {
    for (text, max_moves) in [("0.123(10^18) + *9", 1), ("kayles(10^18) + 0.07(12)", 2)] {
        let options = Options { max_moves, ..misere_play() };
        let solution = solve(&expression(text).unwrap(), &options).unwrap();
        assert_eq!((solution.outcome, solution.basis), (Outcome::N, Basis::Proved), "{text}");
        assert!(!solution.winning_moves.is_empty(), "{text}");
        for played in solution.winning_moves {
            assert_eq!(solved(&played.to, Methods::Best).outcome, Outcome::P, "{text}");
        }
    }
}

#[test]
fn a_quotient_finds_the_same_wins_as_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let codes = ["0.75", "0.34", "0.123", "0.71", "0.33", "0.52", "0.3F", "0.08", "4.7", "grundy"];
    let (mut periodic, budget) = (0, Budget::default());
    for _ in 0..200 {
        let mut code = random.choice(codes).unwrap();
        let mut term = |most| {
            code = if random.u8(..4) == 0 { random.choice(codes).unwrap() } else { code };
            format!("{code}({})", random.u8(1..most))
        };
        let sum = expression(&[term(24), term(6), term(6)].join(" + ")).unwrap();
        let (options, mut sums) = (misere_play(), SumQuotient::default());
        let limited = Options { budget: budget.clone().with_memory(1 << 17), ..options.clone() };
        let no_search = |_: &Budget| Err(Error::new(ErrorKind::Memory, "no search"));
        let Ok(known) = sums.outcome(&sum.parts, &limited, no_search) else { continue };
        periodic += usize::from(known.basis == Basis::Proved);
        let plain = Options { methods: Methods::Plain, max_moves: usize::MAX, ..options };
        let plain = solve(&sum, &plain).unwrap();
        assert_eq!(known.answer, plain.outcome, "{sum}");
        let mut wins = Vec::new();
        for (index, part) in sum.parts.iter().enumerate() {
            let others = sum.parts.iter().enumerate().filter(|&(other, _)| other != index);
            let rest =
                others.fold(0, |rest, (_, part)| sums.times(rest, sums.value(part).unwrap()));
            sprague_core::game::visit_moves(
                &budget,
                |moves| sums.offer_wins(part, rest, moves),
                |option| {
                    wins.push(sum.after(index, &option.keep()));
                    Ok(())
                },
            )
            .unwrap();
        }
        let sorted = |sum: &Sum| {
            let parts = sum.parts.iter().filter(|part| !part.is_empty_heap());
            parts.map(Part::to_string).sorted().collect_vec()
        };
        let expected =
            plain.winning_moves.iter().map(|played| sorted(&expression(&played.to).unwrap()));
        let expected = expected.sorted().dedup().collect_vec();
        assert_eq!(wins.iter().map(sorted).sorted().dedup().collect_vec(), expected, "{sum}");
    }
    assert!(periodic > 10, "only {periodic} sums used a period");
}

#[test]
fn a_subscript_is_not_taken_for_a_digit() {
    for text in ["2_2", "*2_21", "{2_2, 1}"] {
        let error = form_notation::read(text, &Notation::default()).err().expect(text);
        assert!(error.message().contains("subscript"), "{error}");
    }
    assert_eq!(form_notation::read("1_000", &Notation::default()).unwrap().0.to_string(), "*1000");
}
