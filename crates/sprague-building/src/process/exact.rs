//! The least expected number of rounds on a few vertices, as a fraction.
//!
//! Let E(G) be that number from the graph G, and A the vertices that still have a non-neighbour.
//! E(G) is 0 if G has the property. Otherwise an offer outside A is wasted, so
//! E(G) = (n + Σ over u in A of the least E(G + uv)) / |A|. Isomorphic graphs share one entry.

use std::collections::HashMap;

use dashu_ratio::RBig;
use sprague::{Budget, Error, Result};

use super::{Process, Property, Report};
use crate::small_graph::{SmallGraph, members, relabel};

/// There are 274,668 graphs on 9 vertices, and 12 million on 10.
const MAX_VERTICES: u32 = 9;
const BYTES_PER_GRAPH: u128 = 256;

/// The expected rounds of the best strategy for a graph process, by exhaustive search.
pub fn optimum(process: &Process, budget: &Budget) -> Result<Report> {
    if !process.is_graph() {
        return Err(Error::input("an exact search is offered for graphs only (r = 1, s = 2)"));
    }
    if process.n() > MAX_VERTICES {
        let message = format!(
            "an exact search on {} vertices is too large: it visits every graph, so n can be at most {MAX_VERTICES}",
            process.n()
        );
        return Err(Error::too_large(message)
            .with_help("lower --n, or leave out --exact to measure a strategy"));
    }
    let mut search = Search { process, budget, known: HashMap::new() };
    let rounds = search.rounds_from(SmallGraph::empty(process.n()))?;
    Ok(Report::exact(process, rounds.to_string(), rounds.to_f64().value()))
}

struct Search<'a> {
    process: &'a Process,
    budget: &'a Budget,
    known: HashMap<u64, RBig>,
}

impl Search<'_> {
    fn rounds_from(&mut self, graph: SmallGraph) -> Result<RBig> {
        let [key] = relabel([graph]);
        if let Some(rounds) = self.known.get(&key) {
            return Ok(rounds.clone());
        }
        self.budget.check()?;
        self.budget.check_memory(self.known.len() as u128 * BYTES_PER_GRAPH, "the exact search")?;
        let rounds =
            if holds(self.process.property(), &graph) { RBig::ZERO } else { self.expand(graph)? };
        self.known.insert(key, rounds.clone());
        Ok(rounds)
    }

    fn expand(&mut self, graph: SmallGraph) -> Result<RBig> {
        let n = self.process.n();
        let mut best: Vec<Option<RBig>> = vec![None; n as usize];
        for (a, b) in crate::pairs(n).filter(|&(a, b)| !members(graph.row(a)).any(|v| v == b)) {
            let rounds = self.rounds_from(graph.with_edge(a, b))?;
            for end in [a, b] {
                if best[end as usize].as_ref().is_none_or(|best| rounds < *best) {
                    best[end as usize] = Some(rounds.clone());
                }
            }
        }
        let useful = best.iter().flatten();
        Ok(useful.clone().fold(RBig::from(n), |sum, rounds| sum + rounds)
            / RBig::from(useful.count()))
    }
}

fn holds(property: &Property, graph: &SmallGraph) -> bool {
    match property {
        &Property::MinDegree { k } => graph.min_degree() >= k,
        &Property::Connected { k } => graph.is_connected(k),
        Property::Matching => graph.has_perfect_matching(),
        Property::Hamilton => graph.has_hamilton_cycle(),
        Property::Subgraph(pattern) => graph.contains(pattern),
        &Property::Clique { k } => graph.complement().independence_number() >= k,
        &Property::Chromatic { k } => !graph.is_colourable(k - 1),
        &Property::Independence { k } => graph.independence_number() <= k,
    }
}
