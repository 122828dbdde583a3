//! Every method against the plain solver, on random games of every kind.
//!
//! `CASES=100000 SEED=1 cargo test -p sprague --lib cross_check -- --nocapture` is the long run.

use fastrand::Rng;

use super::{Comparison, options, random_games};
use crate::misere::{canonical, genus};
use crate::{
    Bounds, Budget, Convention, Game, Limit, Methods, Options, Shape, Sum, expression, game, solve,
    table,
};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().expect("a whole number"))
}

/// Options under which a position that is too large for a quick test is given up.
fn hasty(methods: Methods, convention: Convention) -> Options {
    let budget = Budget::default().with_memory(1 << 19).capped(Limit::given(20_000_000));
    Options { budget, ..options(methods, convention) }
}

/// False if the position is illegal, or too large for the plain solver.
fn check_position(position: &Sum, convention: Convention) -> bool {
    if solve(position, &hasty(Methods::Plain, convention)).is_err() {
        return false;
    }
    let plain = Comparison::new(convention).check(position);
    if convention == Convention::Misere {
        let [by_theorem, by_search] = [Methods::Best, Methods::NoShortcuts]
            .map(|methods| genus(position, &hasty(methods, convention)).ok());
        if let Some((first, second)) = by_theorem.zip(by_search) {
            assert_eq!((&first.genus, first.tameness), (&second.genus, second.tameness), "{plain}");
            assert_eq!(first.outcome, plain.outcome, "the genus: {plain}");
        }
        if let Ok(form) = canonical(position, &hasty(Methods::Best, convention)) {
            assert_eq!(form.canonical.outcome, plain.outcome, "the canonical form: {plain}");
        }
    }
    true
}

/// A table reaches the compiler and the line engines, which one small position would not.
fn check_rules(rules: &str, convention: Convention) {
    let game = game(rules).expect(rules);
    let to = if game.shape() == Shape::Heap { 14u8 } else { 5 };
    let [plain, fast @ ..] = [Methods::Plain, Methods::NoShortcuts, Methods::Best]
        .map(|methods| table(&game, &Bounds::up_to(to), &options(methods, convention)));
    let plain = plain.expect(rules);
    for fast in fast.map(|table| table.expect(rules)) {
        assert!(fast.entries().eq(plain.entries()), "{fast}\n{plain}");
    }
}

#[test]
fn every_method_agrees_with_the_plain_solver() {
    let wanted = setting("CASES", 1500);
    let mut random = Rng::with_seed(setting("SEED", 0));
    let (mut checked, mut skipped) = (0, 0);
    while checked < wanted {
        let convention = if random.u8(..3) == 0 { Convention::Misere } else { Convention::Normal };
        let is_checked = if random.u8(..25) == 0 {
            check_rules(&random_games::rules(&mut random), convention);
            true
        } else {
            let position = expression(&random_games::position(&mut random));
            position.is_ok_and(|position| check_position(&position, convention))
        };
        *if is_checked { &mut checked } else { &mut skipped } += 1;
        assert!(skipped < 100 + checked / 4, "too many positions are illegal or too large");
    }
    println!("{checked} cases agree; {skipped} more were illegal or too large");
}
