//! Linear rules as nests of loops, which list the options of a position or, run backwards, the
//! positions that have it as an option.
//!
//! The equations of a move are solved for what they fix. The other unknowns become loops, whose
//! bounds come from Fourier–Motzkin elimination.

use itertools::Itertools;

use super::affine::{Affine, Constraints};
use super::{lone_option, plain_game};
use crate::language::ir::{Program, Rule, Slot};

const MAX_RULES: usize = 128;
const MAX_BOUNDS: usize = 64;
const LARGEST_COEFFICIENT: i64 = 1 << 10;

/// A linear form: its constant, and its coefficients of the given position and then of the loops.
pub type Row = Vec<i64>;

#[derive(Debug)]
pub struct Nest {
    /// For each loop, from the outermost, forms that are at least zero. They hold no later loop.
    pub loops: Vec<Vec<Row>>,
    /// Forms that are not zero.
    pub unequal: Vec<Row>,
    /// The coordinates of the position at the other end of the move.
    pub position: Vec<Row>,
}

#[derive(Debug)]
pub struct LinearMove {
    pub forwards: Nest,
    pub backwards: Nest,
}

/// What holds of a move from `from` to `to`.
#[derive(Clone)]
struct Relation {
    bounds: Vec<Affine>,
    unequal: Vec<Affine>,
    from: Vec<Affine>,
    to: Vec<Affine>,
}

/// The moves within the box up to `high`, if all are linear and raise no coordinate, and each
/// coordinate is changed by some, and some have a loop.
pub fn linear_moves(flat: &Program, high: &[u64]) -> Option<Vec<LinearMove>> {
    let rules = Some(&plain_game(flat)?.rules).filter(|rules| rules.len() <= MAX_RULES)?;
    let relations =
        rules.iter().map(|rule| Relation::of(rule, high)).collect::<Option<Vec<_>>>()?;
    let is_changed = |axis| relations.iter().any(|(it, _)| it.to[axis] != Affine::variable(axis));
    if relations.iter().all(|(_, loops)| loops.is_empty()) || !(0..high.len()).all(is_changed) {
        return None;
    }
    let axes = (0..high.len()).collect_vec();
    let linear = |(relation, loops): (Relation, Vec<Slot>)| {
        let unknowns = [&axes[..], &loops].concat();
        let forwards = relation.never_rises(&unknowns)?.then(|| relation.nest(&axes, &loops))??;
        Some(LinearMove { forwards, backwards: relation.backwards(unknowns, flat.frame_size)? })
    };
    relations.into_iter().map(linear).collect()
}

impl Relation {
    /// The relation, and the variables of its loops.
    fn of(rule: &Rule, high: &[u64]) -> Option<(Self, Vec<Slot>)> {
        let to = lone_option(rule)?.iter().map(Affine::of).collect::<Option<Vec<_>>>()?;
        let Constraints { loops, mut bounds, mut unequal, others } =
            Constraints::of(&rule.clauses)?;
        for (condition, holds) in others {
            let form = Affine::of(&condition)?;
            if holds { unequal.push(form) } else { bounds.extend([form.times(-1)?, form]) }
        }
        let from = (0..high.len()).map(Affine::variable).collect_vec();
        for (coordinate, &high) in from.iter().zip(high) {
            bounds.push(Affine::constant(i32::try_from(high).ok()?.into()).plus(-1, coordinate)?);
        }
        bounds.extend(from.iter().chain(&to).cloned());
        Some((Self { bounds, unequal, from, to }, loops))
    }

    fn never_rises(&self, unknowns: &[Slot]) -> Option<bool> {
        let mut changes = self.from.iter().zip(&self.to).filter(|(from, to)| from != to);
        changes.try_fold(true, |holds, (from, to)| {
            let mut bounds = self.bounds.clone();
            bounds.push(to.plus(-1, from)?.plus(-1, &Affine::constant(1))?);
            for &unknown in unknowns.iter().rev() {
                eliminate(&mut bounds, unknown)?;
            }
            Some(holds && bounds.iter().any(|bound| bound.constant < 0))
        })
    }

    /// The nest from an option, whose coordinates get the slots from `first` on.
    fn backwards(mut self, mut unknowns: Vec<Slot>, first: Slot) -> Option<Nest> {
        let given = (first..first + self.to.len()).collect_vec();
        for (axis, &slot) in given.iter().enumerate() {
            let zero = self.to[axis].plus(-1, &Affine::variable(slot))?;
            // Coordinates are left to be the loops, since the last runs along memory.
            match unknowns.iter().rposition(|&unknown| zero.coefficient(unknown).abs() == 1) {
                Some(place) => {
                    let solved = unknowns.remove(place);
                    let Self { bounds, unequal, from, to } = &mut self;
                    for form in [bounds, unequal, from, to].into_iter().flatten() {
                        *form = form.eliminating(solved, &zero)?;
                    }
                }
                None => self.bounds.extend([zero.times(-1)?, zero]),
            }
        }
        std::mem::swap(&mut self.from, &mut self.to);
        self.nest(&given, &unknowns)
    }

    fn nest(&self, given: &[Slot], unknowns: &[Slot]) -> Option<Nest> {
        let rows = |forms: &[Affine]| {
            let row = |form: &Affine| {
                let is_small = form.terms.values().all(|it| it.abs() <= LARGEST_COEFFICIENT);
                let rest = given.iter().chain(unknowns).map(|&slot| form.coefficient(slot));
                is_small.then(|| [form.constant].into_iter().chain(rest).chain([0]).collect())
            };
            forms.iter().map(row).collect::<Option<Vec<Row>>>()
        };
        let (mut bounds, mut loops) = (self.bounds.clone(), Vec::new());
        for &unknown in unknowns.iter().rev() {
            loops.insert(0, rows(&eliminate(&mut bounds, unknown)?)?);
        }
        if loops.is_empty() {
            // A loop of one turn, whose variable has the spare last place of each row.
            let only = |sign| [vec![0; 1 + given.len()], vec![sign]].concat();
            loops.push(vec![only(1), only(-1)]);
        }
        bounds.retain(|bound| !bound.is_never_negative());
        loops[0].extend(rows(&bounds)?);
        Some(Nest { loops, unequal: rows(&self.unequal)?, position: rows(&self.to)? })
    }
}

/// Takes out the bounds on a variable, and leaves what they imply for the others.
fn eliminate(bounds: &mut Vec<Affine>, slot: Slot) -> Option<Vec<Affine>> {
    let mut taken = Vec::new();
    for bound in bounds.extract_if(.., |bound| bound.coefficient(slot) != 0) {
        keep(&mut taken, bound);
    }
    let side = |sign| taken.iter().filter(move |bound| bound.coefficient(slot).signum() == sign);
    for (lower, upper) in side(1).cartesian_product(side(-1)) {
        keep(bounds, lower.times(-upper.coefficient(slot))?.plus(lower.coefficient(slot), upper)?);
    }
    (bounds.len().max(taken.len()) <= MAX_BOUNDS).then_some(taken)
}

/// Of two parallel bounds only the tighter is needed.
fn keep(bounds: &mut Vec<Affine>, new: Affine) {
    match bounds.iter_mut().find(|old| old.terms == new.terms) {
        Some(old) => old.constant = old.constant.min(new.constant),
        None => bounds.push(new),
    }
}
