use super::*;
use crate::Sequence;
use crate::kernel::tests::{code, forgetful, random_code};

/// Hunts to the end, passing through the saved form after every `steps`.
fn hunt(code: &Code, end: u64, steps: usize) -> Option<Finding> {
    let (mut hunt, budget) = (Hunt::new(code), Budget::default().with_threads(1));
    for step in 1.. {
        if hunt.step(code, Some(end), &budget).unwrap() {
            break;
        }
        if step % steps == 0 || matches!(hunt.stage, Stage::Locating(_)) && steps < usize::MAX {
            hunt = postcard::from_bytes(&postcard::to_extend(&hunt, Vec::new()).unwrap()).unwrap();
        }
    }
    hunt.finding().cloned()
}

fn in_memory(code: &Code, end: u64) -> Option<Finding> {
    let mut sequence = Sequence::new(code);
    while sequence.period().is_none() && sequence.len() < end {
        sequence.grow(end, true, &Budget::default()).unwrap();
    }
    sequence.finding()
}

fn claim(finding: Option<Finding>) -> Option<(u64, u64, Vec<u32>)> {
    finding.map(|finding| (finding.preperiod, finding.period, finding.cycle))
}

#[test]
fn watching_finds_the_published_periods_with_exactly_the_heaps_that_the_theorem_needs() {
    for (game, preperiod, period) in [("0.16", 105_351, 149_459), ("0.56", 326_640, 144)] {
        let (code, needed) = (code(game), 2 * (preperiod + period) + 2);
        let found = claim(hunt(&code, needed, 7));
        assert_eq!(found.as_ref().map(|claim| (claim.0, claim.1)), Some((preperiod, period)));
        assert_eq!(found, claim(in_memory(&code, needed)));
        assert!(hunt(&code, needed - 1, usize::MAX).is_none());
    }
}

#[test]
fn witnesses_that_recur_prove_a_period_sooner() {
    let (code, budget) = (code("0.56"), Budget::default().with_threads(1));
    let mut hunt = Hunt { kernel: forgetful(&code), ..Hunt::new(&code) };
    let mut announced = None;
    while !hunt.step(&code, None, &budget).unwrap() {
        announced = hunt.candidate(&code).map(|(_, heaps)| heaps).or(announced);
    }
    assert!(announced.is_some_and(|heaps| heaps <= hunt.kernel.len()), "{announced:?}");
    let finding = hunt.finding().unwrap();
    assert_eq!((finding.preperiod, finding.period), (326_640, 144));
    let (heaps, depth) = (hunt.kernel.len(), hunt.kernel.depth());
    assert!((326_640 + 144 + depth..finding.heaps(&code)).contains(&heaps), "{heaps} {depth}");
    let saved = postcard::to_extend(&hunt, Vec::new()).unwrap();
    assert_eq!(postcard::from_bytes::<Hunt>(&saved).unwrap().kernel.depth(), depth);
}

#[test]
fn the_hunt_agrees_with_the_search_in_memory_on_random_codes() {
    let (mut random, mut periodic) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..60 {
        let code = random_code(&mut random);
        let expected = claim(in_memory(&code, 3000));
        periodic += usize::from(expected.is_some());
        assert_eq!(claim(hunt(&code, 3000, 5)), expected, "{code}");
    }
    assert!(periodic > 10);
}

/// Short periods are proved in memory first, so this drives the three stages by hand.
#[test]
fn watching_gives_the_least_period_and_preperiod_of_short_cycles_too() {
    let budget = Budget::default().with_threads(1);
    for game in ["0.77", "0.45", "0.156", "0.356", "0.644", "0.127", "0.51"] {
        let code = code(game);
        let mut hunt = Hunt::new(&code);
        let recurrence = loop {
            let before = hunt.kernel.len();
            hunt.kernel.advance(before + 1000, &budget, &mut |_| Ok(())).unwrap();
            let Some(rare) = hunt.kernel.sparseness() else { continue };
            hunt.watch.take_if(|watch| watch.rare != rare);
            let watch =
                hunt.watch.get_or_insert_with(|| Watch::new(rare, code.last_place(), before));
            if let Some(recurrence) = watch.look(&hunt.kernel, &budget) {
                break recurrence;
            }
        };
        hunt.locate(&code, recurrence);
        while !hunt.step(&code, None, &budget).unwrap() {}
        assert_eq!(claim(hunt.finding().cloned()), claim(in_memory(&code, 200_000)), "{game}");
    }
}
