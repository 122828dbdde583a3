//! The mirror of a word: its reversal, perhaps with letters exchanged.
//!
//! The rules amount to a finite list of rewritings, each of which shortens the word. If the mirror
//! keeps that list, and no rewriting fits across the middle of any symmetric word, then the two
//! halves are played apart and alike.

use std::collections::BTreeSet;

use itertools::Itertools;
use sprague_core::{Meter, Result};

use super::Exchange;
use crate::language::datum::Datum;
use crate::language::interpret::Machine;
use crate::language::ir::Program;
use crate::language::recognise::Cut;

/// The most ways to fill the window of one rule.
const MAX_WINDOWS: usize = 1 << 12;
const MAX_LETTERS: usize = 64;

pub struct Mirror {
    exchange: Exchange,
    /// The letter in the middle of a word of odd length, which no move takes.
    middle: Option<char>,
}

/// Between two contexts, one run of letters is replaced by another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rewriting {
    before: Vec<char>,
    old: Vec<char>,
    new: Vec<char>,
    after: Vec<char>,
}

fn letters(word: &Datum) -> impl DoubleEndedIterator<Item = char> + Clone {
    word.items().iter().map(Datum::as_letter)
}

fn middle(word: &Datum) -> Option<char> {
    let items = word.items();
    (items.len() % 2 == 1).then(|| items[items.len() / 2].as_letter())
}

/// Every rewriting of words in these letters, unless they are too many or a condition faults.
fn rewritings(
    program: &Program,
    joins: &[Cut],
    alphabet: &BTreeSet<char>,
    meter: &mut Meter,
) -> Result<Option<BTreeSet<Rewriting>>> {
    let mut all = BTreeSet::new();
    for join in joins {
        let [width, start, end] = [join.window.end, join.gap.start, join.gap.end]
            .map(|offset| offset.abs_diff(join.window.start) as usize);
        let count = u32::try_from(width).ok().and_then(|it| alphabet.len().checked_pow(it));
        if width > MAX_LETTERS || count.is_none_or(|count| count > MAX_WINDOWS) {
            return Ok(None);
        }
        for window in (0..width).map(|_| alphabet.iter().copied()).multi_cartesian_product() {
            meter.spend(200 + 20 * width)?;
            let word = Datum::list(window.iter().map(|&letter| Datum::letter(letter)));
            let mut machine = Machine::on_meter(program, meter, &[word]);
            machine.set(join.index, Datum::of(-join.window.start));
            let mut rewritten = || -> Result<Option<Vec<char>>> {
                for condition in &join.conditions {
                    if !machine.evaluate(condition)?.is_true() {
                        return Ok(None);
                    }
                }
                let pieces = join.filling.iter().map(|piece| machine.evaluate(piece));
                pieces.process_results(|pieces| {
                    Some(pieces.flat_map(|it| letters(&it).collect_vec()).collect())
                })
            };
            let [before, old, after] =
                [0..start, start..end, end..width].map(|it| window[it].to_vec());
            match rewritten() {
                Ok(new) => all.extend(new.map(|new| Rewriting { before, old, new, after })),
                Err(error) if error.is_limit() => return Err(error),
                Err(_) => return Ok(None),
            }
        }
    }
    Ok(Some(all))
}

impl Mirror {
    pub(super) fn find(
        program: &Program,
        joins: &[Cut],
        word: &Datum,
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let pairs = letters(word).zip(letters(word).rev());
        if Exchange::fitting(pairs.clone(), &[]).is_empty() {
            return Ok(None);
        }
        let mut alphabet: BTreeSet<char> = letters(word).collect();
        let all = loop {
            let Some(all) = rewritings(program, joins, &alphabet, meter)? else { return Ok(None) };
            let known = alphabet.len();
            alphabet.extend(all.iter().flat_map(|it| &it.new));
            if alphabet.len() > MAX_LETTERS || all.iter().any(|it| it.new.len() >= it.old.len()) {
                return Ok(None);
            } else if alphabet.len() == known {
                break all;
            }
        };
        for exchange in Exchange::fitting(pairs, &alphabet.into_iter().collect_vec()) {
            meter.spend(500 * all.len())?;
            let mirror = Self { exchange, middle: middle(word) };
            if all.iter().all(|it| all.contains(&mirror.image(it)) && !mirror.fits_across(it)) {
                return Ok(Some(mirror));
            }
        }
        Ok(None)
    }

    pub(super) fn keeps(&self, word: &Datum) -> bool {
        let image = letters(word).rev().map(|letter| self.exchange.image(letter));
        middle(word) == self.middle && image.eq(letters(word))
    }

    fn image(&self, rewriting: &Rewriting) -> Rewriting {
        let Rewriting { before, old, new, after } = rewriting;
        let [before, old, new, after] = [after, old, new, before]
            .map(|run| run.iter().rev().map(|&letter| self.exchange.image(letter)).collect());
        Rewriting { before, old, new, after }
    }

    /// Whether some symmetric word lets it see both halves, or take the middle letter.
    fn fits_across(&self, Rewriting { before, old, after, .. }: &Rewriting) -> bool {
        let window = [&before[..], old, after].concat();
        let agree = |left: &[char], right: &[char]| {
            left.iter().rev().zip(right).all(|(&a, &b)| self.exchange.image(a) == b)
        };
        let Some(middle) = self.middle else {
            return (1..window.len()).any(|at| agree(&window[..at], &window[at..]));
        };
        window.iter().positions(|&letter| letter == middle).any(|at| {
            let is_edge =
                at == 0 && !before.is_empty() || at + 1 == window.len() && !after.is_empty();
            !is_edge && agree(&window[..at], &window[at + 1..])
        })
    }
}
