//! The moves of a turn, each with a code that plays it and the spots that it touches.

use hashbrown::HashSet;
use serde::Serialize;
use sprague_core::game::{Move, Step};
use sprague_engines::explore::bounded;

use super::boards::Boards;
use super::presses::Way;
use super::typed::{Made, small_sizes};
use crate::planner::option_key;
use crate::{Game, MoveKind, Options, Part, Result, Stop, Sum};

/// What it costs to look at a move, and to find what it touches.
const STEPS_PER_MOVE: usize = 150;
/// The most moves of one part that are looked through for what can do without the rest.
pub(super) const MAX_SEEN: usize = 1 << 13;

/// A legal move.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Offer {
    /// Text that plays it.
    code: String,
    pub text: String,
    to: String,
    kind: MoveKind,
    /// Counted from 1.
    part: usize,
    /// The spots of the part's diagram that a player presses for it.
    spots: Way,
    /// The ends of each edge among them that it removes.
    cuts: Vec<[usize; 2]>,
    /// The heaps that it leaves in place of a row of sticks.
    leaves: Option<Vec<usize>>,
}

impl Offer {
    /// `number` is the move's place among those that the rules offer in its part.
    fn new(boards: &Boards, part: usize, number: Option<usize>, step: &Step) -> Self {
        let ways = boards.picture(part).map(|it| it.ways(&step.to, &|| step.label.clone()));
        let first = ways.into_iter().flatten().next();
        Self::by(first.unwrap_or_default(), boards, part, number, step)
    }

    fn by(spots: Way, boards: &Boards, part: usize, number: Option<usize>, step: &Step) -> Self {
        let sum = &boards.position;
        let code = match number {
            Some(number) => format!("{}#{}", part + 1, number + 1),
            None => format!("{}={}", part + 1, Sum::from(sum.parts[part].clone()).after(0, step)),
        };
        Self {
            code,
            text: words(sum, part, &step.label),
            to: sum.after(part, step).to_string(),
            kind: step.kind,
            part: part + 1,
            cuts: boards.picture(part).map_or(Vec::new(), |it| it.cuts(&step.to, &spots)),
            spots,
            leaves: small_sizes(&step.to),
        }
    }

    /// A move that was found by other means than the rules' own list.
    pub fn of(boards: &Boards, Made { part, step, .. }: &Made, options: &Options) -> Result<Self> {
        let (key, mut found) = (option_key(step.kind, &step.to), None);
        find(&boards.position.parts[*part], options, |number, option| {
            if option.kind == step.kind && option_key(option.kind, option.to) == key {
                found = Some((number, option.keep()));
            }
            found.is_some() || number >= MAX_SEEN
        })?;
        Ok(match found {
            Some((number, step)) => Self::new(boards, *part, Some(number), &step),
            None => Self::new(boards, *part, None, step),
        })
    }
}

/// A move in words. In a sum they name its part, or the game if the part would be long to write.
pub(super) fn words(sum: &Sum, part: usize, label: &str) -> String {
    let part = &sum.parts[part];
    match (sum.parts.len(), part.counters().is_some() || part.numbers().is_some()) {
        (1, _) => label.to_owned(),
        (_, true) => format!("{}: {label}", sum.name_part(part)),
        (_, false) => format!("{}: {label}", part.game().name()),
    }
}

/// The first move that passes a test, which is given its place among the moves too.
pub(super) fn find(
    part: &Part,
    options: &Options,
    mut passes: impl FnMut(usize, &Move<'_, Part>) -> bool,
) -> Result<Option<Step>> {
    let (mut found, mut number) = (None, 0);
    bounded(std::slice::from_ref(part), &options.budget, |meter| {
        part.each_move(&options.budget, |option| {
            meter.spend(STEPS_PER_MOVE * (1 + option.to.len()))?;
            if passes(number, &option) {
                found = Some(option.keep());
                return Err(Stop::Enough);
            }
            number += 1;
            Ok(())
        })
    })?;
    Ok(found)
}

/// The first moves of every part, and whether there are no others.
pub(super) fn list(boards: &Boards, options: &Options) -> Result<(Vec<Offer>, bool)> {
    let sum = &boards.position;
    let (mut offers, mut is_whole, mut waiting) = (Vec::new(), true, sum.playable().count());
    for (index, part) in sum.playable() {
        // A part with very many moves must leave room for the others.
        let most = offers.len() + (options.max_moves - offers.len()).div_ceil(waiting);
        let mut seen = HashSet::new();
        let more = find(part, options, |number, option| {
            let is_new = seen.insert((option.kind, option_key(option.kind, option.to)));
            let is_over = is_new && offers.len() == most;
            if is_new && !is_over {
                offers.push(Offer::new(boards, index, Some(number), &option.keep()));
            }
            is_over
        })?;
        (is_whole, waiting) = (is_whole && more.is_none(), waiting - 1);
    }
    Ok((offers, is_whole))
}

/// The moves that touch all of some spots, those with the fewest others first, and whether there are
/// no more. The spots that stay open are the others that such a move touches.
pub(super) fn through(
    boards: &mut Boards,
    part: usize,
    pressed: &[usize],
    options: &Options,
) -> Result<(Vec<Offer>, bool)> {
    let Some(picture) = boards.picture(part).filter(|_| boards.may_play(part)) else {
        return Ok((Vec::new(), true));
    };
    let (mut best, mut open, mut is_whole) = (Vec::new(), HashSet::new(), true);
    find(&boards.position.parts[part], options, |number, option| {
        let mut ways = picture.ways(option.to, option.label);
        ways.retain(|way| pressed.iter().all(|spot| way.contains(spot)));
        open.extend(ways.iter().flatten().copied().filter(|spot| !pressed.contains(spot)));
        let rank_of = |way: &Way| (way.len(), !way.starts_with(pressed));
        if let Some(way) = ways.into_iter().min_by_key(rank_of) {
            let rank = rank_of(&way);
            let is_same = |(other, .., step): &(_, Way, usize, Step)| {
                *other == rank && step.kind == option.kind && step.to == option.to
            };
            if !best.iter().any(is_same) {
                let place = best.partition_point(|(other, ..)| *other <= rank);
                best.insert(place, (rank, way, number, option.keep()));
                is_whole &= best.len() <= options.max_moves;
                best.truncate(options.max_moves);
            }
        }
        false
    })?;
    let offer = |(_, way, number, step)| Offer::by(way, boards, part, Some(number), &step);
    let offers = best.into_iter().map(offer).collect();
    boards.open(part, |spot| open.contains(&spot));
    Ok((offers, is_whole))
}

/// Opens the spots of a part that some move touches, or all if the moves are too many to tell.
pub(super) fn open_spots(boards: &mut Boards, part: usize, options: &Options) -> Result<()> {
    let Some(picture) = boards.picture(part) else { return Ok(()) };
    let mut open = HashSet::new();
    let more = find(&boards.position.parts[part], options, |number, option| {
        open.extend(picture.ways(option.to, option.label).into_iter().flatten());
        number >= MAX_SEEN || open.len() == picture.left()
    })?;
    boards.open(part, |spot| more.is_some() || open.contains(&spot));
    Ok(())
}
