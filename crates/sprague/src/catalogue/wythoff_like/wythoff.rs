//! Wythoff's game. Each row, column and diagonal holds exactly one losing pair, so a position has
//! at most three winning moves. The golden ratio is applied in integers alone.

use dashu_base::SquareRoot;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::{Heaps, offer};
use crate::catalogue::rule_text::RuleText;
use crate::{Convention, Moves, Natural, Outcome};

const METHOD: &str = "Wythoff's pairs";

pub(super) const WYTHOFF: Entry = Entry {
    name: "wythoff",
    aliases: &["wythoffs-game", "wythoff-nim"],
    title: "Wythoff's game",
    rules: "take any number of counters from one of two heaps, or the same number from both",
    proved: &[
        "The losing pairs are (floor(k phi), floor(k phi) + k), where phi is the golden ratio.",
        "In misère play (0, 1) and (2, 2) lose in place of (0, 0) and (1, 2).",
    ],
    open: &["A fast way to the Grundy values, which a sum needs."],
    citation: "Wythoff, A modification of the game of Nim, 1907",
    examples: &["wythoff(7, 12)", "wythoff(20, 14)"],
    build: |_| Ok(RuleText::new(RULES, ())?.symmetric().compiled().with_theorem(|| LosingPairs)),
    ..Entry::BLANK
};

const RULES: &str = "\
game wythoff(x, y):
    move (x - i, y) for i in 1..x
    move (x, y - i) for i in 1..y
    move (x - i, y - i) for i in 1..min(x, y)";

/// `floor(k phi)`.
fn times_phi(k: &Natural) -> Natural {
    (k + (k.sqr() * 5u8).sqrt()) >> 1
}

/// The one heap that makes a losing pair with `heap`.
fn partner(heap: &Natural, convention: Convention) -> Natural {
    if let (Convention::Misere, Ok(small @ 0..=2)) = (convention, usize::try_from(heap)) {
        return [1u8, 0, 2][small].into();
    }
    let next = heap + 1u8;
    let below = times_phi(&next) - next;
    if times_phi(&below) == *heap { heap + below } else { below }
}

/// The smaller heap of the one losing pair whose heaps differ by `gap`.
fn smaller_of_pair(gap: &Natural, convention: Convention) -> Natural {
    match (convention, usize::try_from(gap)) {
        (Convention::Misere, Ok(small @ 0..=1)) => [2u8, 0][small].into(),
        _ => times_phi(gap),
    }
}

fn winning_options(x: &Natural, y: &Natural, convention: Convention) -> Vec<[Natural; 2]> {
    let (small, large) = if x < y { (x, y) } else { (y, x) };
    let left = smaller_of_pair(&(large - small), convention);
    let diagonal = (left < *small).then(|| [x + &left - small, y + &left - small]);
    let row = Some(partner(y, convention)).filter(|left| left < x).map(|left| [left, y.clone()]);
    let column = Some(partner(x, convention)).filter(|left| left < y).map(|left| [x.clone(), left]);
    [row, column, diagonal].into_iter().flatten().collect()
}

struct LosingPairs;

impl Solver<RuleText> for LosingPairs {
    fn outcome(
        &mut self,
        _: &RuleText,
        at: &Heaps,
        convention: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        Ok(Some(Known::proved(Outcome::losing_if(partner(&at[0], convention) == at[1]), METHOD)))
    }

    fn moves_to(
        &mut self,
        _: &RuleText,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let convention = match goal {
            Goal::Value(zero) if zero.is_zero() => Convention::Normal,
            Goal::MisereWin => Convention::Misere,
            _ => return Ok(None),
        };
        let options = winning_options(&at[0], &at[1], convention);
        Known::proved(Coverage::All, METHOD)
            .listing(options.iter().try_for_each(|to| offer(at, to, moves)))
    }
}
