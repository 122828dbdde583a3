//! Positions made of whole games. A component is a sum, kept sorted and without its empty heaps.

use itertools::{Either, EitherOrBoth, Itertools};
use sprague_core::game::Step;
use sprague_core::text::shorten;

use crate::catalogue::deduction::Deduction;
use crate::catalogue::take_and_break::is_nim;
use crate::catalogue::vertex_lists::MAX_VERTICES;
use crate::{
    AnyGame, Budget, Error, Flow, Game, MoveKind, Natural, Nimber, Part, Result, Stop, Sum,
};

/// What it costs to build one option of a component and to ask for its value.
pub(super) const STEPS_PER_OPTION: usize = 150;

pub(crate) type Component = Vec<Part>;
pub(crate) type Components = Vec<Component>;

/// A move in one component.
#[derive(Clone)]
pub(super) struct Play {
    pub to: Component,
    pub label: String,
}

impl Play {
    /// The move `step` in part `index` of a component.
    pub fn new(from: &[Part], index: usize, step: &Step) -> Self {
        Self { to: after(from, index, &step.to), label: label(&from[index], &step.label) }
    }
}

impl Deduction<'_> {
    /// The moves that give a component the value `target`.
    pub(super) fn plays_to(&mut self, parts: &[Part], target: &Nimber) -> Result<Vec<Play>> {
        let steps = self.steps_to(parts, target)?;
        Ok(steps.iter().map(|(index, step)| Play::new(parts, *index, step)).collect())
    }
}

pub(crate) fn component(parts: impl IntoIterator<Item = Part>) -> Component {
    parts.into_iter().filter(|part| !part.is_empty_heap()).sorted().collect()
}

fn after(from: &[Part], index: usize, pieces: &[Part]) -> Component {
    component([&from[..index], pieces, &from[index + 1..]].concat())
}

fn label(part: &Part, action: &str) -> String {
    format!("{}: {action}", shorten(part))
}

/// The components that a user gave to `game`, which may need a certain number of them.
pub(super) fn checked(game: &AnyGame, sums: Vec<Sum>, needed: Option<usize>) -> Result<Components> {
    let (name, given) = (game.name(), sums.len());
    if let Some(needed) = needed.filter(|&needed| needed != given) {
        let message = format!("{name} has {needed} vertices, but {given} games are given");
        return Err(Error::input(message).with_help(
            "give one game for each vertex from 0 up, with commas between; a lone number in the \
             parameter adds a vertex",
        ));
    }
    if given > MAX_VERTICES {
        return Err(Error::too_large(format!("{name} is over the limit of {MAX_VERTICES} games")));
    }
    sums.into_iter().map(given_component).collect()
}

/// A sum that a user gave as a component.
pub(super) fn given_component(sum: Sum) -> Result<Component> {
    if sum.is_entailed() {
        return Err(Error::input("an entailed position can stand only in an ordinary sum"));
    }
    Ok(component(sum.parts))
}

pub(crate) fn write_component(parts: &[Part]) -> String {
    Sum::new(parts.to_vec()).expression()
}

pub(super) fn write_components(components: &[Component]) -> String {
    components.iter().map(|parts| write_component(parts)).join(", ")
}

pub(crate) fn is_over(parts: &[Part], budget: &Budget) -> Result<bool> {
    // Nested compounds can work long without offering a move.
    budget.spend(STEPS_PER_OPTION as u64)?;
    parts.iter().map(|part| part.is_over(budget)).process_results(|mut over| over.all(|over| over))
}

/// The places of the components that still have a move.
pub(super) fn live(components: &[Component], budget: &Budget) -> Result<Vec<usize>> {
    let over = components.iter().map(|parts| is_over(parts, budget));
    over.process_results(|over| over.positions(|over| !over).collect())
}

/// The size of the part, if it is a Nim heap under any name.
pub(crate) fn nim_heap(part: &Part) -> Option<Natural> {
    part.game().code().filter(|code| is_nim(code)).and_then(|_| part.heap())
}

/// Hands `visit` each option of a component, with the words for its move.
pub(crate) fn each_option(
    from: &[Part],
    budget: &Budget,
    visit: &mut dyn FnMut(Component, &dyn Fn() -> String) -> Flow,
) -> Flow {
    for (index, part) in from.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
        let finished = part.each_move(budget, |option| {
            if option.kind != MoveKind::Ordinary {
                let message = format!("{} changes the order of play", part.game().name());
                return Err(Error::input(message)
                    .with_help("such a game can stand only in an ordinary sum")
                    .into());
            }
            visit(after(from, index, option.to), &|| label(part, &(option.label)()))
        })?;
        if !finished {
            return Err(Stop::Enough);
        }
    }
    Ok(())
}

/// The parts that only `from` has, and those that only `to` has.
pub(super) fn difference(from: &[Part], to: &[Part]) -> (Component, Component) {
    from.iter()
        .merge_join_by(to, Ord::cmp)
        .filter_map(|pair| match pair {
            EitherOrBoth::Left(gone) => Some(Either::Left(gone.clone())),
            EitherOrBoth::Right(new) => Some(Either::Right(new.clone())),
            EitherOrBoth::Both(..) => None,
        })
        .partition_map(|side| side)
}

/// Whether one move turns the component `from` into `to`, if the rules can tell at once.
pub(super) fn allows(from: &[Part], to: &[Part]) -> Option<bool> {
    let (gone, new) = difference(from, to);
    let [moved] = gone.as_slice() else { return Some(false) };
    moved.game().allows(moved, &new)
}

/// The result of a listing that its caller may have cut short.
pub(crate) fn settle(flow: Flow) -> Result<()> {
    match flow {
        Err(Stop::Failed(error)) => Err(error),
        _ => Ok(()),
    }
}
