//! What the catalogue's common test cannot see: published values, whole boxes, and that the
//! theorems find their moves without the planner's fallback.

mod published;
mod theorems;

use itertools::Itertools;

use crate::{Natural, Options, Solution, expression, solve};

fn solved(text: &str) -> Solution {
    let options = Options { conjectures: true, ..Options::default() };
    solve(&expression(text).expect(text), &options).expect(text)
}

fn value(text: &str) -> Natural {
    solved(text).grundy.expect(text).nimber().expect(text).size().clone()
}

/// Every list of `count` numbers up to `to`.
fn lists(count: usize, to: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..count).map(|_| 0..=to).multi_cartesian_product()
}

#[test]
fn bad_input_is_named() {
    for (text, said) in [
        ("welter(3, 5, 3)", "two coins lie on square 3"),
        ("misere-nim(0, 0)", "every heap is empty"),
        ("saturated-nim:base=1(3)", "least allowed is 2"),
        ("saturated-nim:weight=0(3)", "parameter weight"),
        ("yama(1, 2, 3)", "2 numbers, not 3"),
        ("global-fibonacci-nim(5)", "the largest move"),
        ("moore-nim(1, 2)", "needs the parameter k"),
        ("hypergraph-nim(1, 2)", "either edges or sizes"),
        ("hypergraph-nim:edges=0-1,1-2(1, 2)", "3 numbers, not 2"),
        ("hypergraph-nim:edges=0-0(1)", "repeats a vertex"),
        ("hypergraph-nim:edges=0-,1(1, 1)", "lacks a vertex"),
        ("hypergraph-nim:edges=a-b(1, 1)", "`a` is not the number"),
        ("hypergraph-nim:edges=0-99999999999999999999(1)", "over the limit"),
        ("digraph-yama:arcs=0-1,1-1(1, 2)", "1-1 is a loop"),
        ("triangular-wythoff:c=1:ratio=2(1, 2)", "only one"),
        ("ordered:order=0-1,1-2,2-0(*1, *1, *1)", "cycle 0 < 1 < 2 < 0"),
        ("ordered:order=0-0(*1)", "cycle 0 < 0"),
        ("ordered:order=0-1,0-2(*1, *1)", "3 vertices, but 2 games"),
    ] {
        let error = expression(text).expect_err(text).to_string();
        assert!(error.contains(said), "{text}: {error}");
    }
}

#[test]
fn edges_read_alike_however_they_are_typed() {
    for arcs in ["0-1,1-2", "0->1, 1->2", "0 - 1; 1 - 2", "[0-1-2]", "{0–1, 1–2, 0–1}"] {
        assert_eq!(value(&format!("digraph-yama:arcs={arcs}(13, 4, 3)")), 5u8.into(), "{arcs}");
    }
}

#[test]
fn an_outcome_is_no_value_and_a_conjecture_needs_its_flag() {
    let refusal = |text: &str, convention| {
        let options = Options { convention, ..Options::default() };
        let error = solve(&expression(text).unwrap(), &options).expect_err(text);
        assert!(error.is_limit(), "{error}");
        error.to_string()
    };
    refusal("triangular-wythoff(10^100, 10^99) + *1", crate::Convention::Normal);
    let fitted = "saturated-welter:base=3,2(10^100, 10^99)";
    assert!(refusal(fitted, crate::Convention::Normal).contains("--conjectures"));
    assert_eq!(solved(fitted).basis, crate::Basis::Conjectured);
}
