//! The limits of the engines that explore positions.

use sprague_core::{AnyGame, Convention, Flow, Game, Moves, Natural, Outcome, Value};

use super::*;
use crate::cycles::Cycles;
use crate::misere::Heaps;
use crate::sum_search::SumSearch;
use crate::walk::Walk;

/// A game on one number, given by its options.
struct Rule(fn(&Natural) -> Vec<Vec<Natural>>);

impl Game for Rule {
    type Position = Natural;

    fn moves(&self, from: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        self.0(from).iter().try_for_each(|option| moves.to_sum(option, String::new))
    }
}

fn at(number: u64, options: fn(&Natural) -> Vec<Vec<Natural>>) -> Part {
    AnyGame::new(Rule(options)).at::<Rule>(number.into())
}

fn take_one(heap: &Natural) -> Vec<Vec<Natural>> {
    if heap.is_zero() { vec![] } else { vec![vec![heap - 1u8]] }
}

fn walk(walk: &mut Walk, part: &Part, budget: &Budget) -> Result<Value> {
    Ok(walk.value(part, budget, &mut |_| Ok(None))?.expect("play ends").answer)
}

fn within(steps: u64) -> Budget {
    Budget::default().capped(Limit::given(steps))
}

#[test]
fn every_engine_goes_on_after_a_limit_and_a_long_play_needs_no_call_stack() {
    let (part, whole) = (at(20_001, take_one), Budget::default());
    let (mut plain, mut heaps) = (Walk::default(), Heaps::default());
    let mut sums = SumSearch::new(Convention::Misere, true);
    let sum = std::slice::from_ref(&part);
    let stops = [
        walk(&mut plain, &part, &within(50_000)).err(),
        sums.solve(sum, &within(50_000)).err(),
        heaps.insert(&part, &mut Meter::new(&within(50_000))).err(),
    ];
    assert_eq!(stops.map(|stop| stop.map(|error| error.kind())), [Some(ErrorKind::Size); 3]);
    assert_eq!(walk(&mut plain, &part, &whole).unwrap(), Value::from(1));
    assert_eq!(sums.solve(sum, &whole).unwrap().answer, (Outcome::P, 20_001));
    assert_eq!(heaps.insert(&part, &mut Meter::new(&whole)).unwrap(), 20_001);
}

#[test]
fn a_sum_of_many_parts_counts_them_all() {
    let wide = at(3, |heap| take_one(heap).iter().map(|to| vec![to[0].clone(); 5000]).collect());
    let stop = |budget: &Budget| {
        let mut search = SumSearch::new(Convention::Misere, false);
        search.solve(std::slice::from_ref(&wide), budget).unwrap_err().kind()
    };
    assert_eq!(stop(&within(2_000_000)), ErrorKind::Size);
    assert_eq!(stop(&Budget::default().with_memory(500_000)), ErrorKind::Memory);
}

#[test]
fn a_huge_heap_is_searched_only_briefly_unless_a_time_is_allowed() {
    let roots = [at(1 << 40, take_one)];
    let long = |meter: &mut Meter| meter.spend(2 * Limit::HUGE_HEAPS.steps as usize);
    let refusal = bounded(&roots, &Budget::default(), long).unwrap_err();
    assert!(refusal.message().contains("too large to search"), "{refusal}");
    let lifted = Budget::default().with_timeout(std::time::Duration::MAX);
    bounded(&roots, &lifted, long).unwrap();
    bounded(&[at(1000, take_one)], &Budget::default(), long).unwrap();
    let halving = at(1 << 40, |heap| if heap.is_zero() { vec![] } else { vec![vec![heap / 2u8]] });
    assert_eq!(walk(&mut Walk::default(), &halving, &Budget::default()).unwrap(), Value::from(1));
}

#[test]
fn a_cycle_is_named_only_if_it_was_seen() {
    let refusal = |part: Part, budget: &Budget| {
        Cycles::default().value(&part, budget).unwrap_err().message().to_owned()
    };
    let finite = refusal(at(1_000_000, take_one), &within(100_000));
    assert!(finite.ends_with("the limit of 100000 steps was reached"), "{finite}");
    let climbing = refusal(at(1, |n| vec![vec![n * 2u8]]), &Budget::default());
    assert!(climbing.ends_with("grew by more than the limit of 64 bits"), "{climbing}");
    assert!(!finite.contains("cycle") && !climbing.contains("cycle"));
    let circling = refusal(at(1, |n| vec![vec![n * 2u8], vec![n.clone()]]), &Budget::default());
    assert!(circling.contains("can go round in a cycle"), "{circling}");
}
