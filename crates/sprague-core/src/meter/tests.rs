use std::time::Duration;

use super::{Budget, CountingAllocator, Limit, Meter};
use crate::ErrorKind;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn steps_taken(budget: &Budget) -> u64 {
    let mut meter = Meter::new(budget);
    (0..10_000).take_while(|_| meter.spend(1).is_ok()).count() as u64
}

#[test]
fn a_limit_holds_to_the_step_and_only_a_time_lifts_it() {
    let (limit, hour) = (Limit::SEARCH.with_steps(700), Duration::from_secs(3600));
    let (guarded, lifted) =
        (Budget::default().with_deadline(hour), Budget::default().with_timeout(hour));
    assert_eq!(steps_taken(&Budget::default().limited(limit)), 700);
    assert_eq!(steps_taken(&guarded.limited(limit)), 700);
    assert_eq!(steps_taken(&lifted.limited(limit)), 10_000);
    assert_eq!(steps_taken(&lifted.capped(limit)), 700);
    assert!(guarded.afford(701, limit).is_err() && lifted.afford(701, limit).is_ok());
}

#[test]
fn an_attempt_is_charged_to_the_work_around_it() {
    let mut meter = Meter::new(&Budget::default().capped(Limit::given(1000)));
    let mut attempt = |allowed, needed| {
        meter.attempt(allowed, |meter| (0..needed).try_for_each(|_| meter.spend(1)))
    };
    assert_eq!(attempt(300, 300).unwrap(), Some(()));
    assert_eq!(attempt(300, 400).unwrap(), None);
    assert!(attempt(600, 500).unwrap_err().message().contains("1000 steps"));
}

#[test]
fn a_question_is_charged_for_its_own_threads_alone() {
    let budget = Budget::default().with_memory(1 << 20);
    let (earlier, _counting) = (vec![1u8; 2 << 20], budget.enter());
    let allocate = |counts: bool| {
        std::thread::scope(|scope| {
            let work = || (counts.then(|| budget.enter()), vec![1u8; 2 << 20]).1;
            scope.spawn(work).join().unwrap()
        })
    };
    let other = allocate(false);
    assert!(budget.check().is_ok());
    let own = std::hint::black_box(allocate(true));
    assert_eq!(budget.check().unwrap_err().kind(), ErrorKind::Memory);
    drop(own);
    assert!(budget.check().is_ok());
    std::hint::black_box((earlier, other));
}

#[test]
fn a_list_fills_the_memory_and_no_more() {
    let budget = Budget::default().with_memory(3 << 20);
    let (_counting, mut list) = (budget.enter(), Vec::new());
    while budget.reserve(&mut list, 1, "the list").is_ok() {
        list.push(0u64);
    }
    assert!((2900 << 10..=3 << 20).contains(&(8 * list.capacity())), "{}", list.capacity());
    assert!(budget.zeroed::<u8>(1 << 20, "a table").is_err());
    assert!(Budget::default().with_memory(u64::MAX).zeroed::<u8>(1 << 62, "a table").is_err());
}
