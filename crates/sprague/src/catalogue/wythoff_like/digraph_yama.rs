//! Digraph Yama Nim, which is PSPACE-complete, and the reductions that sometimes solve it.
//!
//! A vertex whose only arc ends in a sink is idle: the opponent undoes any move there by taking
//! the new counter from the sink. Without the idle vertices the digraph falls into pieces, whose
//! values add. `docs/internals/proofs.md` has the arguments.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;
use sprague_core::value::bits::span;

use super::yama::Yama;
use super::yama_cycles::{Cycle, NEAR};
use crate::catalogue::deduction::{Deduction, unless_too_large};
use crate::catalogue::heap_lists::formulas::{Formulas, Sieve, minus};
use crate::catalogue::heap_lists::moves::{Heaps, lone_option, lowered, offer};
use crate::catalogue::losses::{Losses, balance};
use crate::catalogue::stated::Stated;
use crate::catalogue::vertex_lists::{VertexLists, classes};
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{
    AnyGame, Convention, Flow, Game, Moves, Natural, Nimber, Outcome, Part, Result, Shape, Stop,
    Value,
};

pub(super) const DIGRAPH_YAMA: Entry = Entry {
    name: "digraph-yama",
    aliases: &["digraph-yama-nim"],
    title: "Digraph Yama Nim",
    rules: "take from the heap on one vertex more counters than it has arcs out, and add one to \
            the heap at the end of each of those arcs",
    parameters: &[Parameter {
        key: "arcs",
        meaning: "the arcs between vertices numbered from 0, as in 0-1,1-2; a lone number adds a \
                  vertex",
        presence: Presence::Required,
    }],
    proved: &[
        "The heap on a vertex whose only arc ends in a sink never changes the value. Without such \
         vertices, the values of the connected pieces add.",
        "A piece of one vertex with k arcs out has the value floor(n / (k + 1)), so the path \
         0-1-2 has the value floor(x / 2) xor z. A cycle of two is Yama Nim.",
        "If every vertex with an arc out has arcs to an odd number of sinks, the value is the nim-sum \
         of the heaps on the sinks.",
        "The fork 0-1,0-2 is lost when y xor z is 0 and x <= 2, or is 1 and x >= 3.",
        "The path 0-1,1-2,2-3 with no counter on its last vertex is lost when y - floor(x / 2) is \
         0 or 1.",
        "Lower the heaps of the cycle 0-1,1-2,2-0 by the largest multiple of 3 that they all \
         allow. It is lost when no heap is then above 1, or when some rotation is (0, 2 or 3, at \
         least 1).",
        "Lower the heaps of the cycle 0-1,1-2,2-3,3-0 by the least of them. It is lost when no heap \
         is then above 1, or when some rotation is (0, 2+, 0, 2+), (0, 0, 2..3, 1+), \
         (0, 1, 2..3, 1..2), (0, 1, 3..4, 2..3) or (0, 1, 5..6, 3+), where n+ is n or more.",
    ],
    open: &["Longer cycles and paths. The general problem is PSPACE-complete."],
    citation: "Inoue and others, arXiv:2510.03088, 2025",
    examples: &[
        "digraph-yama:arcs=0-1,1-2(9, 4, 3)",
        "digraph-yama:arcs=0-1,0-2(7, 3, 5)",
        "digraph-yama:arcs=0-1,1-0,2(3, 6, 2)",
        "digraph-yama:arcs=0-1,1-2,2-0,3(2, 3, 3, 2)",
        "digraph-yama:arcs=0-1,0-3,1-2,2-3(4, 3, 2, 1)",
        "digraph-yama:arcs=0-1,1-2,2-3(12, 7, 2, 0)",
        "digraph-yama:arcs=0-2,2-1,1-0(7, 5, 8)",
        "digraph-yama:arcs=0-1,0-2,0-3(9, 1, 2, 4)",
        "digraph-yama:arcs=0-1,1-0,0-2,1-2,1-3,1-4(5, 6, 1, 2, 0)",
        "digraph-yama:arcs=0-2,2-1,1-3,3-0(2, 5, 3, 4)",
    ],
    build,
    losses,
    ..Entry::BLANK
};

fn build(arguments: &Arguments) -> Result<AnyGame> {
    let given = VertexLists::read(arguments, "arcs", &["->", ">", "→"])?.into_graph();
    let mut vertices = vec![Vertex { least_take: 1, heads: Vec::new() }; given.names().len()];
    for &(tail, head) in given.edges() {
        if tail == head {
            return Err(arguments.fault("arcs", format!("the arc {tail}-{head} is a loop")));
        }
        vertices[tail].least_take += 1;
        vertices[tail].heads.push(head);
    }
    let digraph = DigraphYama(vertices);
    let pieces = digraph.pieces();
    let is_reduced = pieces.len() > 1 || pieces[0].places.len() < given.names().len();
    Ok(match is_reduced {
        true => AnyGame::new(digraph).with_theorem(move || Pieces(pieces.clone())),
        false => digraph.into_piece(),
    })
}

fn losses(game: &AnyGame, _: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let Some(game) = game.rules::<DigraphYama>() else { return Ok(None) };
    let (mut values, mut others) = (Vec::new(), Vec::new());
    for Piece { places, .. } in &game.pieces() {
        let piece = game.induced(places);
        match (piece.stated_value(places), piece.stated_losses(places)) {
            (Some(value), _) => values.push(value),
            (_, Some(lost)) => others.push(lost),
            _ => return Ok(None),
        }
    }
    // Beside a piece of which only the losses are known, the values of the rest must cancel.
    let (losses, method) = match &others[..] {
        [] => (Losses::when(balance(values)), REDUCTION),
        [(lost, method)] if values.is_empty() => (Losses::when(lost), *method),
        [(lost, method)] => (Losses::when(lost).covering(balance(values)), *method),
        _ => return Ok(None),
    };
    losses.in_normal_play(play, method)
}

#[derive(Clone, PartialEq)]
struct Vertex {
    /// In a piece this still counts the arcs to idle vertices.
    least_take: usize,
    heads: Vec<usize>,
}

/// The rules, as what a move does at each vertex.
struct DigraphYama(Vec<Vertex>);

#[derive(Clone)]
struct Piece {
    game: AnyGame,
    /// Where its vertices are in the whole digraph.
    places: Vec<usize>,
}

impl DigraphYama {
    /// The option that leaves `left` on the vertex `place`.
    fn option(&self, from: &[Natural], place: usize, left: Natural) -> Heaps {
        let mut to = from.to_vec();
        to[place] = left;
        self.0[place].heads.iter().for_each(|&head| to[head] += 1u8);
        to
    }

    fn options_at(&self, from: &[Natural], place: usize) -> impl Iterator<Item = Heaps> {
        let takes = span(self.0[place].least_take.into(), from[place].clone());
        takes.map(move |taken| self.option(from, place, &from[place] - taken))
    }

    fn is_sink(&self, place: usize) -> bool {
        self.0[place].least_take == 1
    }

    fn pieces(&self) -> Vec<Piece> {
        let mut active: Vec<usize> = (0..self.0.len()).collect();
        let is_idle = |place: usize, active: &[usize]| {
            let heads = self.0[place].heads.iter().filter(|head| active.contains(head));
            heads.exactly_one().is_ok_and(|&head| self.is_sink(head))
        };
        while let Some(idle) = active.iter().position(|&place| is_idle(place, &active)) {
            active.remove(idle);
        }
        let linked =
            |a: usize, b: usize| self.0[a].heads.contains(&b) || self.0[b].heads.contains(&a);
        let piece = |places: Vec<usize>| Piece { game: self.induced(&places).into_piece(), places };
        classes(&active, linked).into_iter().map(piece).collect()
    }

    fn induced(&self, places: &[usize]) -> Self {
        let vertex = |&place: &usize| {
            let Vertex { least_take, heads } = &self.0[place];
            let heads = heads.iter().filter_map(|head| places.binary_search(head).ok());
            Vertex { least_take: *least_take, heads: heads.collect() }
        };
        Self(places.iter().map(vertex).collect())
    }

    fn is_yama(&self) -> bool {
        let towards = |head| Vertex { least_take: 2, heads: vec![head] };
        self.0 == [towards(1), towards(0)]
    }

    /// The value of a piece whose heaps are at these places of `h`, in the rule language.
    fn stated_value(&self, places: &[usize]) -> Option<String> {
        let heaps = places.iter().map(|place| format!("h[{place}]")).collect_vec();
        match &heaps[..] {
            [x] => Some(format!("{x} // {}", self.0[0].least_take)),
            [x, y] if self.is_yama() => {
                Some(format!("0 if abs({x} - {y}) <= 1 else min({x}, {y}) + 1"))
            }
            _ => {
                self.odd_sinks_sum(&vec![Natural::ZERO; heaps.len()])?;
                Some(
                    (0..heaps.len())
                        .filter(|&at| self.is_sink(at))
                        .map(|at| &heaps[at])
                        .join(" xor "),
                )
            }
        }
    }

    /// The condition that such a piece is lost, with its theorem.
    fn stated_losses(&self, places: &[usize]) -> Option<(String, &'static str)> {
        if let Some((tail, head)) = self.arc() {
            return Some((
                format!("0 <= h[{}] - h[{}] // 2 <= 1", places[head], places[tail]),
                ARC,
            ));
        } else if let Some((order, cycle)) = self.cycle() {
            return Some((
                cycle.condition(&order.iter().map(|&at| places[at]).collect_vec()),
                CYCLE,
            ));
        }
        let (stem, left, right) = self.fork()?;
        let [x, y, z] = [stem, left, right].map(|at| places[at]);
        let least = self.0[stem].least_take;
        Some((format!("(h[{y}] xor h[{z}]) == (1 if h[{x}] >= {least} else 0)"), FORK))
    }

    fn into_piece(self) -> AnyGame {
        if self.is_yama() {
            return Yama { twisted: false }.into_game();
        }
        self.into_game()
    }

    /// The nim-sum of the sinks, if every other vertex has arcs to an odd number of them.
    fn odd_sinks_sum(&self, at: &[Natural]) -> Option<Natural> {
        let mut sum = Natural::ZERO;
        for (place, Vertex { heads, .. }) in self.0.iter().enumerate() {
            if self.is_sink(place) {
                sum ^= &at[place];
            } else if heads.iter().filter(|&&head| self.is_sink(head)).count() % 2 == 0 {
                return None;
            }
        }
        Some(sum)
    }

    /// The stem and the two sinks, if the digraph is a fork.
    fn fork(&self) -> Option<(usize, usize, usize)> {
        let stem = self.0.iter().position(|vertex| vertex.heads.len() == 2)?;
        let &[left, right] = self.0[stem].heads.as_slice() else { return None };
        (self.0.len() == 3 && self.is_sink(left) && self.is_sink(right))
            .then_some((stem, left, right))
    }

    /// Both ends, if the digraph is one arc and every move takes at least two.
    fn arc(&self) -> Option<(usize, usize)> {
        let (tail, head) = self.arcs_taking_two().exactly_one().ok()?;
        (self.0.len() == 2 && self.0[head].least_take == 2).then_some((tail, head))
    }

    /// The vertices in the order of the arcs, if the digraph is a cycle that is solved.
    fn cycle(&self) -> Option<(Vec<usize>, &'static Cycle)> {
        let cycle = Cycle::of_length(self.0.len())?;
        let heads = self.arcs_taking_two().map(|(_, head)| head).collect_vec();
        let tour = std::iter::successors(Some(0), |&place| heads.get(place).copied());
        let order = tour.take(self.0.len() + 1).collect_vec();
        let is_cycle = heads.len() == self.0.len()
            && order.last() == Some(&0)
            && order[1..].iter().all_unique();
        is_cycle.then(|| (order[1..].to_vec(), cycle))
    }

    fn arcs_taking_two(&self) -> impl Iterator<Item = (usize, usize)> {
        let taking_two = self.0.iter().enumerate().filter(|(_, vertex)| vertex.least_take == 2);
        taking_two.flat_map(|(tail, vertex)| vertex.heads.iter().map(move |&head| (tail, head)))
    }
}

impl Game for DigraphYama {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        let mut options = (0..from.len()).flat_map(|place| self.options_at(from, place));
        options.try_for_each(|to| offer(from, &to, moves))
    }

    fn name(&self) -> String {
        "a piece of digraph-yama".to_owned()
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        Some(lone_option(from, to).is_some_and(|to| match lowered(from, to)[..] {
            [place] => {
                &to[place] + self.0[place].least_take <= from[place]
                    && self.option(from, place, to[place].clone()) == to
            }
            _ => false,
        }))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        for (place, Vertex { least_take, heads }) in self.0.iter().enumerate() {
            let (heaps, heap) = (rules.heaps.clone(), rules.heaps.get(place)?.clone());
            let gains = heads.iter().counts().into_iter();
            let gains = gains.map(|(&head, gain)| (head, format!("{} + {gain}", heaps[head])));
            let sizes = gains.chain([(place, format!("{heap} - i"))]);
            rules.change(sizes, format!("for i in {least_take}..{heap}"))?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::Coordinates(self.0.len())
    }
}

impl Formulas for DigraphYama {
    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        let [Vertex { least_take, .. }] = self.0.as_slice() else {
            return Some(Known::proved(self.odd_sinks_sum(at)?, "the rule for odd sinks"));
        };
        Some(Known::proved(&at[0] / *least_take, "the quotient by the least take"))
    }

    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        if convention == Convention::Misere {
            return None;
        }
        if let Some((tail, head)) = self.arc() {
            let lost = minus(&at[head], &at[tail] >> 1).is_some_and(|lead| lead <= Natural::ONE);
            return Some(Known::proved(lost, ARC));
        }
        if let Some((order, cycle)) = self.cycle() {
            let lost = cycle.is_lost(&order.iter().map(|&place| &at[place]).collect_vec());
            return Some(Known::proved(lost, CYCLE));
        }
        let (stem, left, right) = self.fork()?;
        let can_fork = at[stem] >= self.0[stem].least_take.into();
        let lost = &at[left] ^ &at[right] == u8::from(can_fork).into();
        Some(Known::proved(lost, FORK))
    }

    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        let target = sieve.target;
        // All the heaps from `first` to `last` are worth the same.
        let mut leave = |place: usize, first: Natural, last: Natural| {
            let Some(most) = minus(&at[place], self.0[place].least_take) else { return Ok(()) };
            let mut options = span(first, last.min(most)).map(|left| self.option(at, place, left));
            let Some(to) = options.next().filter(|to| sieve.wants(to)) else { return Ok(()) };
            [to].into_iter().chain(options).try_for_each(|to| sieve.sift(&to))
        };
        if let Some((stem, left, right)) = self.fork() {
            let threshold = Natural::from(self.0[stem].least_take);
            let parity = Natural::from(at[stem] >= threshold);
            leave(left, &at[right] ^ &parity, &at[right] ^ &parity)?;
            leave(right, &at[left] ^ &parity, &at[left] ^ &parity)?;
            leave(stem, Natural::ZERO, &threshold - 1u8)?;
            leave(stem, threshold, at[stem].clone())?;
        } else if let Some((tail, head)) = self.arc() {
            leave(tail, &at[head] * 2u8, &at[head] * 2u8 + 3u8)?;
            leave(head, &at[tail] >> 1, (&at[tail] >> 1) + 1u8)?;
        } else if self.cycle().is_some() {
            for place in 0..at.len() {
                // The heap left is close to the least other, or else any above that will do.
                let mut others = self.option(at, place, Natural::ZERO);
                others.remove(place);
                let least = others.into_iter().min().unwrap_or_default();
                for left in span(minus(&least, NEAR).unwrap_or_default(), &least + NEAR) {
                    leave(place, left.clone(), left)?;
                }
                leave(place, least + NEAR + 1u8, at[place].clone())?;
            }
        } else if let ([Vertex { least_take, .. }], Some(target)) = (self.0.as_slice(), target) {
            leave(0, target * *least_take, (target + 1u8) * *least_take - 1u8)?;
        } else if let Some((sum, target)) = self.odd_sinks_sum(at).zip(target) {
            for (place, heap) in at.iter().enumerate() {
                match self.is_sink(place) {
                    true => leave(place, heap ^ &sum ^ target, heap ^ &sum ^ target)?,
                    false => leave(place, Natural::ZERO, heap.clone())?,
                }
            }
        }
        Ok(Coverage::All)
    }
}

const ARC: &str = "the losing positions of one arc";
const CYCLE: &str = "the losing positions of a short cycle";
const FORK: &str = "the losing positions of a fork";
const REDUCTION: &str = "the reduction of the digraph to pieces";

/// The theorem that the pieces add.
struct Pieces(Vec<Piece>);

impl Pieces {
    fn parts(&self, at: &[Natural]) -> Result<Vec<Part>> {
        let heaps =
            |piece: &Piece| piece.places.iter().map(|&place| at[place].clone()).collect_vec();
        self.0.iter().map(|piece| piece.game.position(&heaps(piece))).collect()
    }

    /// The option of the whole that plays the move to `to` in piece `index`.
    fn lift(&self, game: &DigraphYama, at: &[Natural], index: usize, to: &Part) -> Option<Heaps> {
        let mut heaps = self.0[index].places.iter().zip(to.numbers()?);
        let (&place, left) = heaps.find(|(place, left)| *left < at[**place])?;
        Some(game.option(at, place, left))
    }

    /// The idle vertices at which a move, and so every move, reaches the goal.
    fn useful_idlers(
        &self,
        game: &DigraphYama,
        at: &[Natural],
        target: &Nimber,
        deduction: &mut Deduction<'_>,
    ) -> Result<Vec<usize>> {
        let is_idle = |place: &usize| self.0.iter().all(|piece| !piece.places.contains(place));
        let mut useful = Vec::new();
        for place in (0..at.len()).filter(is_idle) {
            let Some(to) = game.options_at(at, place).next() else { continue };
            let parts = self.parts(&to)?;
            let reaches = match target.is_zero() {
                true => deduction.outcome(&parts, Convention::Normal)? == Outcome::P,
                false => deduction.nimber(&parts)? == *target,
            };
            useful.extend(reaches.then_some(place));
        }
        Ok(useful)
    }
}

impl Solver<DigraphYama> for Pieces {
    fn value(&mut self, _: &DigraphYama, at: &Heaps, oracle: &mut dyn Oracle) -> Answer<Value> {
        let mut deduction = Deduction::new(oracle, REDUCTION);
        let value = unless_too_large(deduction.nimber(&self.parts(at)?))?;
        Ok(value.map(|value| deduction.conclude(value.into())))
    }

    fn outcome(
        &mut self,
        _: &DigraphYama,
        at: &Heaps,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        if convention == Convention::Misere {
            return Ok(None);
        }
        let mut deduction = Deduction::new(oracle, REDUCTION);
        let outcome = deduction.outcome(&self.parts(at)?, convention)?;
        Ok(Some(deduction.conclude(outcome)))
    }

    fn moves_to(
        &mut self,
        game: &DigraphYama,
        at: &Heaps,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let mut deduction = Deduction::new(oracle, REDUCTION);
        let steps = deduction.steps_to(&self.parts(at)?, target)?;
        let idlers = self.useful_idlers(game, at, target, &mut deduction)?;
        let lifted =
            steps.iter().filter_map(|(index, step)| self.lift(game, at, *index, &step.to[0]));
        let mut options =
            lifted.chain(idlers.into_iter().flat_map(|place| game.options_at(at, place)));
        deduction.listing(options.try_for_each(|to| offer(at, &to, moves)))
    }
}
