//! The losing positions of hypergraph Nim, as a condition on all of them.

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::value::Known;

use super::structure::{Form, Law, Structure};
use super::{HypergraphNim, MOORE, moore};
use crate::catalogue::losses::{Losses, Lost, balance, proof_meter};
use crate::{AnyGame, Convention};

/// The most edges in a condition that is counted.
const MAX_STATED_EDGES: usize = 100;
/// The most edges of a component whose height is stated, with a variable for each.
const MAX_PACKED_EDGES: usize = 6;

pub(super) fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let Some(game) = game.rules::<HypergraphNim>() else { return Ok(None) };
    if let Some(most) = game.moore() {
        let lost = Lost::Among(moore::losing(count, most, play, &mut proof_meter(oracle))?);
        return Ok(Some(Known::proved(Losses::new(lost), MOORE)));
    }
    // No edge may stand above the floor.
    let (whole, all) = (game.whole(count), (0..count).collect_vec());
    let least = format!("min([{}])", whole.places.iter().map(|at| format!("h[{at}]")).format(", "));
    let floor = match whole.law {
        Law::Decreasing => Known::proved("0", "the height of an SG-decreasing game"),
        Law::JenkynsMayberry(basis) => Known::new(&*least, basis, "the Jenkyns-Mayberry formula"),
        Law::Unknown => {
            let Form::Apart(parts) = &whole.form else { return Ok(None) };
            let method = "the heights of the connected components";
            return of_sum(game, count, parts)
                .map_or(Ok(None), |it| it.in_normal_play(play, method));
        }
    };
    let edges = game.hypergraph.edges_within(count, &all).take(MAX_STATED_EDGES + 1).collect_vec();
    let is_stated = play == Convention::Normal && edges.len() <= MAX_STATED_EDGES;
    Ok(is_stated.then(|| {
        floor.map(|floor| {
            let each = edges.iter().map(|edge| format!("any(h[i] == {floor} for i in {edge:?})"));
            let all = each.tree_reduce(|a, b| format!("({a}) and ({b})"));
            Losses::when(all.unwrap_or("true".to_owned()))
        })
    }))
}

/// The height of a component is the most edges, with repeats, that fit under its heaps.
fn of_sum(game: &HypergraphNim, count: usize, parts: &[Structure]) -> Option<Losses> {
    if parts.iter().any(|part| matches!(part.law, Law::JenkynsMayberry(_))) {
        let reason = "the values of a component are quadratic, and no automaton compares them";
        return Some(Losses::new(Lost::Unknown(reason)));
    }
    let mut definitions = String::new();
    for (at, part) in parts.iter().enumerate() {
        let edges = game.hypergraph.edges_within(count, &part.places);
        let edges = edges.take(MAX_PACKED_EDGES + 1).collect_vec();
        if part.law != Law::Decreasing || edges.len() > MAX_PACKED_EDGES {
            return None;
        }
        let uses = |keeps: &dyn Fn(&Vec<usize>) -> bool| {
            edges.iter().positions(keeps).map(|edge| format!("m{edge}")).join(" + ")
        };
        let room = |place| format!(" and {} <= h[{place}]", uses(&|edge| edge.contains(place)));
        let loops = (0..edges.len()).map(|edge| format!(" for m{edge} in 0..")).join("");
        let (all, rooms) = (uses(&|_| true), part.places.iter().map(room).join(""));
        definitions += &format!("def fits{at}(h, t) = any({all} == t{rooms}{loops})\n");
    }
    let each = |text: fn(usize) -> String| (0..parts.len()).map(text);
    let heights =
        each(|at| format!("fits{at}(h, v{at}) and not fits{at}(h, v{at} + 1) and ")).join("");
    let loops = each(|at| format!(" for v{at} in 0..")).join("");
    let lost = format!("any({heights}{}{loops})", balance(each(|at| format!("v{at}"))));
    Some(Losses { definitions, ..Losses::when(lost) })
}
