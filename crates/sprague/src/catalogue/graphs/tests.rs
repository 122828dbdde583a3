//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use itertools::Itertools;

use crate::testing::Comparison;
use crate::testing::answers::{assert_refusals, values};
use crate::{Convention, expression};

fn compare_with_plain(positions: impl IntoIterator<Item = String>) {
    for text in positions {
        Comparison::new(Convention::Normal).check(&expression(&text).expect(&text));
    }
}

#[test]
fn fusion_holds_on_random_graphs() {
    let mut random = fastrand::Rng::with_seed(1);
    compare_with_plain((0..200).map(|_| {
        let (vertices, extra) = (random.usize(2..8), random.usize(..4));
        let tree = (1..vertices).map(|vertex| (random.usize(..vertex), vertex)).collect_vec();
        let more = (0..extra).map(|_| (random.usize(..vertices), random.usize(..vertices)));
        let edges = tree.into_iter().chain(more).map(|(from, to)| format!("{from}-{to}"));
        format!("hackenbush({}) + *{extra}", edges.format(","))
    }));
}

#[test]
fn the_published_values_are_reproduced() {
    assert_eq!(values("hackenbush", "0-1,1-2,1-3 cycle:3 cycle:4 0-1,1-2,2-3,3-1"), "1 1 0 2");
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[
        ("hackenbush(a-b)", "no vertex `0` for the ground"),
        ("hackenbush(0-1,2-3)", "the edge 2-3 is not joined"),
    ]);
}
