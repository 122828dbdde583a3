//! Triangular Nim with moves in both heaps at once. The losing positions are (0, 0) and the
//! neighbouring terms of one sequence; `docs/internals/proofs.md` proves it.

use std::iter::successors;

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Oracle, Solver};
use sprague_core::value::Known;

use super::triangular::both_ways;
use super::yama::CITATION;
use crate::catalogue::heap_lists::formulas::{
    Formulas, Sieve, ascending, last_passing, minus, pairs, with_formulas,
};
use crate::catalogue::heap_lists::moves::Heaps;
use crate::catalogue::losses::{Losses, Lost, Pairs, Terms};
use crate::catalogue::rule_text::RuleText;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Natural, Result, Stop, Value};

pub(super) const TRIANGULAR_WYTHOFF: Entry = Entry {
    name: "triangular-wythoff",
    title: "Triangular Nim with a Wythoff twist",
    rules: "take some counters from one of two heaps and add fewer, but at least one, to the \
            other; or take from both heaps, equally unless c or ratio allows more",
    parameters: &[
        Parameter {
            key: "c",
            meaning: "the most by which the two amounts taken may differ",
            presence: Presence::Default("0"),
        },
        Parameter {
            key: "ratio",
            meaning: "in place of c, the largest ratio between the two amounts",
            presence: Presence::Optional,
        },
    ],
    proved: &[
        "The losing positions are (0, 0) and the pairs (a(t), a(t + 1)), where a(t) = t + \
         (c + 1) t (t - 1)/2: triangular numbers for c = 0, squares for c = 1.",
        "With a ratio r the same holds for a(0) = 0 and a(t + 1) = r a(t) + t + 1.",
        "For c = 0, misère play loses at (0, 2), (1, 1) and (2, 3) in place of (0, 0), (0, 1) and \
         (1, 3).",
    ],
    conjectured: &[
        "For c = 0, heaps x and y with y >= 2x + 2 have the value x + y - 1. Checked to heaps of 300.",
    ],
    open: &["The other Grundy values."],
    citation: CITATION,
    examples: &[
        "triangular-wythoff(10, 17)",
        "triangular-wythoff:c=1(9, 18)",
        "triangular-wythoff:c=3(7, 16)",
        "triangular-wythoff:ratio=2(11, 16)",
    ],
    build: |arguments| Twist::read(arguments)?.game(),
    losses,
    ..Entry::BLANK
};

const METHOD: &str = "the losing pairs of Triangular Nim with a Wythoff twist";

/// The first losing positions of misère play, for equal amounts.
const MISERE_START: [[u8; 2]; 3] = [[0, 2], [1, 1], [2, 3]];

/// How far apart the amounts taken from the two heaps may be.
enum Twist {
    Difference(Natural),
    /// At least 2.
    Ratio(Natural),
}

impl Twist {
    fn read(arguments: &Arguments) -> Result<Self> {
        let difference = arguments.number("c", 0)?;
        match arguments.optional("ratio").map(|_| arguments.number("ratio", 1)).transpose()? {
            Some(_) if !difference.is_zero() => {
                Err(arguments.fault("ratio", "it replaces c, so give only one of them"))
            }
            Some(ratio) if !ratio.is_one() => Ok(Self::Ratio(ratio)),
            _ => Ok(Self::Difference(difference)),
        }
    }

    fn game(self) -> Result<AnyGame> {
        // The amounts `i` and `j` that may be taken together. Every `i` has a `j`.
        let (most, partners) = match &self {
            Self::Difference(c) => {
                (format!("y + {c} * min(y, 1)"), format!("max(1, i - {c})..min(y, i + {c})"))
            }
            Self::Ratio(r) => {
                (format!("y * {r}"), format!("(i + {r} - 1) // {r}..min(y, i * {r})"))
            }
        };
        let text = format!(
            "game twist(x, y):
                move (x - i, y - j) for i in 1..min(x, {most}) for j in {partners}
                move (x - i, y + j) for i in 2..x for j in 1..i - 1
                move (x + j, y - i) for i in 2..y for j in 1..i - 1"
        );
        let game = RuleText::new(text, self)?.symmetric().compiled();
        Ok(with_formulas::<RuleText<Self>>(game).with_theorem(|| FarApart))
    }

    /// Term `index` of the sequence, from that before it.
    fn next_term(&self, index: &Natural, before: &Natural) -> Natural {
        match self {
            Self::Difference(c) => polygonal(c, index),
            Self::Ratio(ratio) => before * ratio + index,
        }
    }

    /// The losing pairs in order, from the one whose smaller heap `term` has this index.
    fn losses(&self, index: Natural, term: Natural) -> impl Iterator<Item = [Natural; 2]> {
        let terms = successors(Some((index, term)), |(index, term)| {
            let index = index + 1u8;
            let term = self.next_term(&index, term);
            Some((index, term))
        });
        terms.map(|(_, term)| term).tuple_windows().map(|(small, large)| [small, large])
    }

    /// The losing pairs that may be options of `at`.
    fn nearby_losses(&self, at: &[Natural]) -> impl Iterator<Item = [Natural; 2]> {
        let (small, large) = ascending(at);
        let mut diagonal = Vec::new();
        let mut first = (Natural::ZERO, Natural::ZERO);
        if let Self::Difference(c) = self {
            let matching = (large - small) / (c + 1u8);
            let indices = [
                minus(&matching, 1u8).unwrap_or_default(),
                &matching + 1u8,
                matching,
                Natural::ZERO,
            ];
            let pair = |index: Natural| [polygonal(c, &index), polygonal(c, &(index + 1u8))];
            diagonal.extend(indices.map(pair));
            let bound = (small * 2u8).nth_root(2) + 1u8;
            let index = last_passing(Natural::ZERO, bound, |index| polygonal(c, index) <= *small);
            first = (index.clone(), polygonal(c, &index));
        }
        let total = small + large;
        let later = self.losses(first.0, first.1).take_while(move |[a, b]| a + b < total);
        diagonal.into_iter().chain(later)
    }

    fn is_losing_pair(&self, small: &Natural, large: &Natural) -> bool {
        match self {
            Self::Difference(c) => minus(large, small + 1u8).is_some_and(|beyond| {
                (&beyond % (c + 1u8)).is_zero() && polygonal(c, &(beyond / (c + 1u8))) == *small
            }),
            Self::Ratio(_) => self
                .losses(Natural::ZERO, Natural::ZERO)
                .find(|[term, _]| term >= small)
                .is_some_and(|[a, b]| a == *small && b == *large),
        }
    }
}

fn polygonal(c: &Natural, index: &Natural) -> Natural {
    index + (c + 1u8) * pairs(index)
}

fn losses(game: &AnyGame, _: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let Some(game) = game.rules::<RuleText<Twist>>() else { return Ok(None) };
    let is_misere = play == Convention::Misere;
    let terms: Terms = match &game.parameters {
        Twist::Difference(c) if c.is_zero() || !is_misere => {
            let c = c.clone();
            Box::new(move |index| {
                let index = index + 2 * u8::from(is_misere);
                let triples = pairs(&index) * minus(&index, 2u8).unwrap_or_default() / 3u8;
                [polygonal(&c, &index), pairs(&index) + (&c + 1u8) * triples]
            })
        }
        Twist::Ratio(ratio) if !is_misere => {
            let ratio = ratio.clone();
            Box::new(move |index| {
                let power = ratio.pow(usize::try_from(index).expect("the terms grow fast") + 1);
                let term = ((power - &ratio) / (&ratio - 1u8) - index) / (&ratio - 1u8);
                let before = (&term - pairs(&(index + 1u8))) / (&ratio - 1u8);
                [term, before]
            })
        }
        _ => return Ok(None),
    };
    let first = if is_misere { &MISERE_START[..] } else { &[[0, 0]] };
    let others = first.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).dedup().collect();
    Ok(Some(Known::proved(Losses::new(Lost::Pairs(Pairs { terms, others })), METHOD)))
}

impl Formulas for RuleText<Twist> {
    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        let (small, large) = ascending(at);
        let twist = &self.parameters;
        let lost = match (convention, twist) {
            (Convention::Normal, _) => large.is_zero() || twist.is_losing_pair(small, large),
            (Convention::Misere, Twist::Difference(c)) if c.is_zero() => {
                let is_here = |&[a, b]: &[u8; 2]| *small == a.into() && *large == b.into();
                MISERE_START.iter().any(is_here)
                    || (*small > Natural::ONE && twist.is_losing_pair(small, large))
            }
            _ => return None,
        };
        Some(Known::proved(lost, METHOD))
    }

    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        let start = MISERE_START.into_iter().chain([[0, 0]]).map(|pair| pair.map(Natural::from));
        for to in start.chain(self.parameters.nearby_losses(at)).flat_map(both_ways) {
            sieve.check()?;
            if self.is_move(at, &to) == Some(true) {
                sieve.sift(&to)?;
            }
        }
        Ok(Coverage::All)
    }
}

/// The conjectured values of heaps that are far apart. It knows no moves.
struct FarApart;

impl Solver<RuleText<Twist>> for FarApart {
    fn value(&mut self, game: &RuleText<Twist>, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        let (small, large) = ascending(at);
        let applies = matches!(&game.parameters, Twist::Difference(c) if c.is_zero())
            && *large >= small * 2u8 + 2u8;
        let method = "a pattern in heaps that are far apart, seen to 300";
        Ok(applies.then(|| Known::conjectured((small + large - 1u8).into(), method)))
    }
}
