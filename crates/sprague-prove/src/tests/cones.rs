//! Linear arithmetic against plain enumeration, and against the automata.

use fastrand::Rng;
use itertools::Itertools;
use sprague_core::Convention::{self, Misere, Normal};

use super::{cube, meter, naturals, prove, rules};
use crate::polyhedra::{Form, Polyhedron, Region, covers, form, shadow};
use crate::{Model, Prover, System, Verdict};

fn holds(set: &[Form], at: &[u64]) -> bool {
    let terms = |form: &Form| form[1..].iter().zip(at).map(|(a, &x)| a * x as i64).sum::<i64>();
    set.iter().all(|form| form[0] + terms(form) >= 0)
}

fn polyhedron(random: &mut Rng, most: i64) -> Polyhedron {
    let count = random.usize(1..4);
    let mut form = |_| (0..4).map(|at| random.i64(-most..=most) * [2, 1][at.min(1)]).collect();
    (0..count).map(&mut form).collect()
}

#[test]
fn what_is_called_covered_is_covered() {
    let (mut random, mut covered) = (Rng::with_seed(1), 0);
    for _ in 0..600 {
        let sets = (0..random.usize(4..16)).map(|_| polyhedron(&mut random, 2)).collect_vec();
        let bounds = (1..=3).map(|place| form(3, [(0, 6), (place, -1)]));
        if covers(&sets, Region::of(3, bounds).unwrap(), &mut meter()).unwrap() {
            assert!(cube(3, 7).all(|at| sets.iter().any(|set| holds(set, &at))), "{sets:?}");
            covered += 1;
        }
    }
    assert!((100..500).contains(&covered), "{covered}");
}

#[test]
fn a_shadow_holds_only_what_reaches_the_set() {
    let mut random = Rng::with_seed(2);
    for most in [1, 3].repeat(150) {
        let mut set = polyhedron(&mut random, most);
        set.extend(random.bool().then(|| set[0].iter().map(|factor| -factor).collect()));
        let above = shadow(&set, (1, 3), &mut meter()).unwrap();
        for at in cube(3, 7) {
            let reaches = (0..=at[1]).any(|lower| holds(&set, &[at[0], lower, at[2]]));
            assert!(holds(&above, &at) == reaches || most > 1 && reaches, "{set:?} at {at:?}");
        }
    }
}

/// Whether cones prove a condition for circular Nim. If so, automata must prove it too.
fn is_proved((heaps, k): (usize, usize), condition: &str, play: Convention) -> bool {
    let letters = ('a'..).take(heaps).join(", ");
    let turned = (0..heaps).map(|at| format!("h[(i + {at} * s) % {heaps}]")).join(", ");
    let text = format!(
        "game g(h: heaps): move to for i in indices(h) \
         for to in reductions(h, {{(i + j) % {heaps} for j in 1..{k}}})
def lost({letters}) = {condition}"
    );
    let (claim, meter) =
        (format!("P == any(lost({turned}) for i in indices(h) for s in {{1, -1}})"), &mut meter());
    let model = Model::new(&rules(&text), heaps, meter).unwrap();
    let claim = model.claim(&claim, &[], meter).unwrap();
    let mut prover = Prover::new(&model, &System::Base(2), meter).unwrap();
    if !prover.proves_by_cones(&claim, play, meter).unwrap() {
        return false;
    }
    let verdict = prover.prove(&claim, play, meter).unwrap();
    assert!(matches!(verdict, Some(Verdict::Proved(_))), "{condition}: {verdict:?}");
    true
}

#[test]
fn cones_prove_theorems_and_nothing_that_automata_refute() {
    let theorems = [
        ((2, 1), "a == b and a >= 2 or a == 0 and b == 1", Misere),
        ((3, 2), "a == b and b == c", Normal),
        ((4, 2), "a == c and b == d", Normal),
        ((5, 2), "a == max(a, b, c, d, e) and b == e and a + b == c + d", Normal),
        ((5, 3), "a == 0 and b == e and e == c + d", Normal),
    ];
    let (mut random, mut verdicts) = (Rng::with_seed(3), Vec::new());
    for (game @ (heaps, _), condition, play) in theorems {
        assert!(is_proved(game, condition, play), "{condition}");
        let other = if play == Normal { Misere } else { Normal };
        assert!(!is_proved(game, condition, other), "{condition}");
        for _ in 0..if heaps < 5 { 16 } else { 3 } {
            let mut letter = || char::from(b'a' + random.u8(..heaps as u8));
            let (p, q) = (letter(), letter());
            let (by, sign) = (random.u8(..6), ["<=", "==", "!="][random.usize(..3)]);
            let joint = ["and", "or"][random.usize(..2)];
            let altered = format!("({condition}) {joint} {p} {sign} {q} + {by}");
            verdicts.push(is_proved(game, &altered, play));
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn a_claim_on_many_heaps_is_refuted_where_it_was_altered() {
    let text = "game g(h: heaps): move to for i in indices(h) \
                for to in reductions(h, {(i + j) % 7 for j in 1..6})";
    let (rules, level, far) = (rules(text), "all(x == h[0] for x in h[1:])", 10u64.pow(15));
    let cases = [
        (
            format!("{level} or h == [10^15, 0, 1, 2, 3, 4, 5]"),
            Some(([far, 0, 1, 2, 3, 4, 5], false)),
        ),
        (format!("{level} and h[0] != 10^15"), Some(([far; 7], true))),
        (format!("{level} or h == [9, 0, 0, 0, 0, 0, 0]"), Some(([9, 0, 0, 0, 0, 0, 0], false))),
        // What it says near the origin is false too, and so shows nothing.
        (
            "h[0] == h[1] or h == [9, 0, 0, 0, 0, 0, 0]".to_owned(),
            Some(([0, 0, 0, 0, 0, 0, 1], false)),
        ),
        (format!("{level} or h == [10^15 for x in h]"), None),
    ];
    for (lost, wrong) in cases {
        match prove((&rules, 7), &format!("P == ({lost})"), Normal, &mut meter()).unwrap() {
            Some(Verdict::Refuted(found)) => assert_eq!(
                Some((found.position, found.loses)),
                wrong.map(|(at, loses)| (naturals(&at), Some(loses))),
                "{lost}"
            ),
            found => {
                assert!(matches!(found, Some(Verdict::Proved(_))) && wrong.is_none(), "{lost}")
            }
        }
    }
}

#[test]
fn where_cones_do_not_apply_automata_decide_what_is_said_near_the_origin() {
    let nim = rules("game g(h: heaps): move take(h, i, t) for i in indices(h) for t in 1..h[i]");
    let cases = [("0", [300, 0, 0, 0, 0, 0, 0]), ("1", [0; 7])];
    for (sum, at) in cases {
        let claim = format!("P == (nim_sum(h) == {sum} or h == [300, 0, 0, 0, 0, 0, 0])");
        let verdict = prove((&nim, 7), &claim, Normal, &mut meter()).unwrap();
        let Some(Verdict::Refuted(found)) = verdict else { panic!("{claim}: {verdict:?}") };
        assert_eq!((found.position, found.loses), (naturals(&at), Some(sum == "1")), "{claim}");
    }
}
