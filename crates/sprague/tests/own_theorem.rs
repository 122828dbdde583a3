//! A library user's theorem, written with public names alone.

use sprague::{
    Answer, AnyGame, Basis, Convention, Coverage, ErrorKind, Flow, Game, Goal, Known, Methods,
    Moves, Options, Oracle, Outcome, Solver, Sum, Value, expression, solve,
};

/// Take at most half of the heap.
struct Half;

impl Game for Half {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut Moves<'_, u64>) -> Flow {
        (1..=heap / 2).try_for_each(|take| moves.to(heap - take, || format!("take {take}")))
    }
}

/// An even heap is worth its half, and an odd one as much as the heap of its half.
struct Halving(Basis);

impl Solver<Half> for Halving {
    fn value(&mut self, _: &Half, heap: &u64, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(Known::new((heap >> heap.trailing_ones() >> 1).into(), self.0, "halving")))
    }

    fn moves_to(
        &mut self,
        _: &Half,
        &heap: &u64,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, u64>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let heaps = std::iter::successors(target.to_u64().map(|n| 2 * n), |n| Some(2 * n + 1));
        let mut options = heaps.take_while(|&to| to < heap).filter(|to| heap - to <= heap / 2);
        let listed = options.try_for_each(|to| moves.to(to, || format!("take {}", heap - to)));
        Known::new(Coverage::All, self.0, "halving").listing(listed)
    }
}

fn beside_kayles(game: &AnyGame, heap: u64) -> Sum {
    Sum::new([game.at::<Half>(heap), expression("kayles(5)").unwrap().parts()[0].clone()])
}

#[test]
fn a_theorem_agrees_with_the_rules_and_reaches_further() {
    let game = AnyGame::new(Half).with_theorem(|| Halving(Basis::Proved));
    let plain = Options { methods: Methods::Plain, ..Options::default() };
    let answer = |heap, options: &Options| {
        let solution = solve(&beside_kayles(&game, heap), options).unwrap();
        let mut moves: Vec<_> = solution.winning_moves.into_iter().map(|won| won.to).collect();
        moves.sort();
        ((solution.grundy, moves), solution.basis)
    };
    for heap in 0..40 {
        let (by_rules, basis) = answer(heap, &plain);
        assert_eq!(basis, Basis::Computed);
        assert_eq!(answer(heap, &Options::default()), (by_rules, Basis::Proved));
    }
    let ((value, moves), _) = answer(1 << 60, &Options::default());
    assert_eq!((value, moves.len()), (Some(((1 << 59) ^ 4).into()), 1));
}

#[test]
fn a_conjecture_answers_only_when_it_is_allowed() {
    let sum = beside_kayles(&AnyGame::new(Half).with_theorem(|| Halving(Basis::Conjectured)), 20);
    for (conjectures, basis) in [(false, Basis::Computed), (true, Basis::Conjectured)] {
        assert_eq!(
            solve(&sum, &Options { conjectures, ..Options::default() }).unwrap().basis,
            basis
        );
    }
}

/// Knows the winner and the winning move, and works on the value for ever.
struct OutcomeOnly;

impl Solver<Half> for OutcomeOnly {
    fn outcome(
        &mut self,
        _: &Half,
        heap: &u64,
        _: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        Ok(Some(Known::proved(Outcome::losing_if((heap + 1).is_power_of_two()), "halving")))
    }

    fn value(&mut self, _: &Half, _: &u64, oracle: &mut dyn Oracle) -> Answer<Value> {
        loop {
            oracle.budget().spend(1 << 20)?;
        }
    }
}

#[test]
fn a_value_that_is_out_of_reach_is_bounded_by_steps_and_reported() {
    let game = AnyGame::new(Half).with_theorem(|| OutcomeOnly);
    let solution = solve(&game.at::<Half>(20).into(), &Options::default()).unwrap();
    assert_eq!((solution.outcome, &solution.grundy), (Outcome::N, &None));
    assert_eq!((&*solution.winning_moves[0].to, solution.all_moves_listed), ("15", true));
    let json = serde_json::to_value(&solution).unwrap();
    assert!(json["stopped"].as_str().unwrap().contains("the value is out of reach: the limit of"));
    assert!(solution.stopped.is_none());
    assert_eq!(solution.omitted.unwrap().kind(), ErrorKind::Time);
}
