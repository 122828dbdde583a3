//! Fibonacci nim, on one heap or on several that share one bound.
//!
//! A position is the heaps followed by the bound. The formulas read Zeckendorf's representation of
//! a number as a sum of Fibonacci numbers, no two of them neighbours.

mod table;

use sprague_core::game::{Answer, Coverage, Oracle};
use sprague_core::value::Known;
use sprague_core::value::bits::span;

use crate::catalogue::heap_lists::formulas::{Formulas, Sieve, ascending, minus};
use crate::catalogue::heap_lists::moves::{Heaps, lone_option, lowered, occupied, ordinal};
use crate::catalogue::losses::{Losses, Lost};
use crate::catalogue::stated::Stated;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Result, Shape, Stop};

pub(super) const FIBONACCI_NIM: Entry = Entry {
    name: "fibonacci-nim",
    aliases: &["fibonacci"],
    title: "Fibonacci nim",
    rules: "from (n, r) take at most r of the n counters; the next player may take at most twice \
            as many. Play traditionally starts at (n, n - 1)",
    proved: &[
        "The position is lost exactly when r is below the least part of n's Zeckendorf sum, so the \
         traditional start is lost exactly at the Fibonacci numbers.",
        "The least three parts also tell whether the value is 1, 2 or 3.",
        "Misère play on n > 0 with r > 0 has the same winner as normal play on n - 1.",
    ],
    open: &["A rule for the values from 4 up, and the growth of the value of (n, n)."],
    citation: "Whinihan, Fibonacci nim, 1963; Larsson and Rubinstein-Salzedo, arXiv:1410.0332, 2014",
    examples: &["fibonacci-nim(20, 19)", "fibonacci-nim(100, 99)"],
    build: |_| {
        let rules = FibonacciNim { factor: 2, shape: Shape::Coordinates(2) };
        Ok(rules.into_game().with_engine(table::Rows::default))
    },
    ..Entry::BLANK
};

pub(super) const GLOBAL_FIBONACCI_NIM: Entry = Entry {
    name: "global-fibonacci-nim",
    aliases: &["global-fibonacci"],
    title: "Global Fibonacci nim",
    rules: "the last number bounds what may be taken from any one of the heaps before it; the \
            next player may take at most twice as many (or factor times), again from any heap",
    parameters: &[Parameter {
        key: "factor",
        meaning: "the new bound as a multiple of the amount taken",
        presence: Presence::Default("2"),
    }],
    proved: &[
        "For two heaps, the least winning take follows from the smaller heap and the least two \
         Zeckendorf parts of the difference.",
        "With factor 1, any heaps are lost when their nim-sum is 0 or its lowest bit exceeds the \
         bound.",
    ],
    open: &["Three heaps."],
    citation: "Larsson and Rubinstein-Salzedo, Global Fibonacci nim, arXiv:1509.08527, 2015",
    examples: &[
        "global-fibonacci-nim(5, 13, 6)",
        "global-fibonacci-nim(14, 22, 22)",
        "global-fibonacci-nim(1, 2, 4, 4)",
        "global-fibonacci-nim:factor=1(3, 5, 6, 4)",
    ],
    build: |arguments| {
        let rules = FibonacciNim { factor: arguments.count("factor", 1)?, shape: Shape::AnyLength };
        Ok(rules.into_game().with_engine(table::Rows::default))
    },
    losses,
    ..Entry::BLANK
};

/// A take that reaches a value up to 3 is at most this, or leaves the top of the Zeckendorf sum
/// and at most [`LOW_PARTS`] more.
const SMALL_TAKES: u8 = 20;
const LOW_PARTS: u8 = 4;

struct FibonacciNim {
    factor: usize,
    shape: Shape,
}

/// A number as a sum of Fibonacci numbers.
struct Zeckendorf {
    /// 1, 2, 3, 5, ..., beyond the number.
    numbers: Vec<Natural>,
    /// The places of the parts, ascending.
    places: Vec<usize>,
}

impl Zeckendorf {
    fn of(number: &Natural) -> Self {
        let mut numbers = vec![Natural::ONE, 2u8.into()];
        while let [.., before, last] = numbers.as_slice()
            && last <= number
        {
            numbers.push(before + last);
        }
        let mut rest = number.clone();
        let mut places = Vec::new();
        for (place, part) in numbers.iter().enumerate().rev() {
            if *part <= rest {
                rest -= part;
                places.push(place);
            }
        }
        places.reverse();
        Self { numbers, places }
    }

    /// Whether part `index`, counted from the least, exceeds `bound` or is missing.
    fn exceeds(&self, index: usize, bound: &Natural) -> bool {
        self.places.get(index).is_none_or(|&place| self.numbers[place] > *bound)
    }

    /// The sums of the least parts that are little more than half the next part.
    fn tails(&self) -> impl Iterator<Item = Natural> {
        let sums = self.places.iter().scan(Natural::ZERO, |sum, &place| {
            *sum += &self.numbers[place];
            Some(sum.clone())
        });
        let is_small = |(index, sum): &(usize, Natural)| {
            self.exceeds(index + 1, &(minus(sum, LOW_PARTS).unwrap_or_default() * 2u8))
        };
        sums.enumerate().filter(is_small).map(|(_, sum)| sum)
    }
}

/// The value of one heap, if it is at most 3.
fn small_value(heap: &Natural, bound: &Natural) -> Option<u8> {
    let sum = Zeckendorf::of(heap);
    match sum.places.as_slice() {
        _ if sum.exceeds(0, bound) => Some(0),
        [0, ..] if sum.exceeds(1, bound) => Some(1),
        [1, ..] if sum.exceeds(1, bound) => Some(2),
        [0, 2, ..] if sum.exceeds(2, bound) => Some(3),
        [2, ..] if sum.exceeds(1, &(bound + 1u8)) => Some(3),
        _ => None,
    }
}

/// The least take that wins on two heaps, if any does.
fn least_win_of_two(heaps: &[Natural]) -> Option<Natural> {
    let (small, large) = ascending(heaps);
    let Zeckendorf { numbers, places } = Zeckendorf::of(&(large - small));
    let least = *places.first()?;
    let Some(below) = least.checked_sub(1) else { return Some(Natural::ONE) };
    let most_terms = places.get(1).map_or(usize::MAX, |second| second - least - 1);
    let mut term = numbers[below].clone();
    let mut next = numbers[least].clone();
    let mut rest = small.clone();
    let mut terms = 0;
    while terms < most_terms && term <= rest {
        rest -= &term;
        (term, next) = (next.clone(), term + next);
        terms += 1;
    }
    Some(numbers[least - terms % 2].clone())
}

/// Two heaps under a doubling bound are left to the prover, which finds their automaton.
fn losses(game: &AnyGame, count: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    match game.rules() {
        Some(FibonacciNim { factor: 1, .. }) => {}
        Some(FibonacciNim { factor: 2, .. }) if count > 3 => {
            let open = Lost::Unknown("who wins on three heaps or more is an open problem");
            return Losses::new(open).in_normal_play(play, "");
        }
        _ => return Ok(None),
    }
    let lost = "any(s == 0 or (s xor (s - 1)) >= 2 * h[-1] for s in [nim_sum(h[:-1])])";
    Losses::when(lost).in_normal_play(play, "the lowest bit of the nim-sum")
}

fn split(at: &[Natural]) -> (&[Natural], &Natural) {
    (&at[..at.len() - 1], &at[at.len() - 1])
}

impl FibonacciNim {
    fn option(&self, from: &[Natural], place: usize, taken: &Natural) -> Heaps {
        let mut to = from.to_vec();
        to[place] -= taken;
        to[from.len() - 1] = taken * self.factor;
        to
    }

    /// The place of the only heap that is not empty, if the bound doubles and there are not two.
    fn lone_heap(&self, at: &[Natural]) -> Option<usize> {
        let occupied = occupied(split(at).0);
        (self.factor == 2 && occupied.len() <= 1).then(|| occupied.first().copied().unwrap_or(0))
    }

    /// The least take that wins with no bound, or `None` inside if none does.
    fn least_win(&self, heaps: &[Natural]) -> Option<Known<Option<Natural>>> {
        if self.factor == 1 {
            let sum = heaps.iter().fold(Natural::ZERO, |sum, heap| sum ^ heap);
            let lowest = sum.trailing_zeros().map(|bit| Natural::ONE << bit);
            return Some(Known::proved(lowest, "the lowest bit of the nim-sum"));
        }
        let mut two: Heaps = heaps.iter().filter(|heap| !heap.is_zero()).cloned().collect();
        if self.factor != 2 || two.len() > 2 {
            return None;
        }
        two.resize(2, Natural::ZERO);
        Some(Known::proved(least_win_of_two(&two), "Zeckendorf's representation"))
    }
}

impl Game for FibonacciNim {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        let (heaps, bound) = split(from);
        for (place, heap) in heaps.iter().enumerate() {
            for taken in span(Natural::ONE, heap.min(bound).clone()) {
                let to = self.option(from, place, &taken);
                moves.to(to.clone(), || self.label(from, &to))?;
            }
        }
        Ok(())
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        let (heaps, bound) = split(from);
        Some(lone_option(from, to).is_some_and(|to| match lowered(heaps, to)[..] {
            [place] => {
                let taken = &from[place] - &to[place];
                taken <= *bound && self.option(from, place, &taken) == to
            }
            _ => false,
        }))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        let last = count.checked_sub(1).filter(|&last| last > 0)?;
        for place in 0..last {
            let (heap, bound) = (rules.heaps[place].clone(), rules.heaps[last].clone());
            let sizes = [(place, format!("{heap} - k")), (last, format!("{} * k", self.factor))];
            rules.change(sizes, format!("for k in 1..min({heap}, {bound})"))?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn validate(&self, position: &Heaps) -> Result<()> {
        if position.len() < 2 {
            return Err(Error::input("a position is the heaps and then the largest move allowed")
                .with_help("5 13 4 is heaps of 5 and 13, from which at most 4 may be taken"));
        }
        Ok(())
    }
}

impl Formulas for FibonacciNim {
    fn label(&self, from: &[Natural], to: &[Natural]) -> String {
        let (heaps, _) = split(from);
        let place = heaps.iter().zip(to).position(|(before, after)| before != after).unwrap_or(0);
        let taken = &from[place] - &to[place];
        match heaps.len() {
            1 => format!("take {taken}"),
            _ => format!("take {taken} from the {} heap", ordinal(place)),
        }
    }

    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        let value = small_value(&at[self.lone_heap(at)?], split(at).1)?;
        Some(Known::proved(value.into(), "Zeckendorf's representation"))
    }

    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        let (heaps, bound) = split(at);
        let loses =
            |heaps| Some(self.least_win(heaps)?.map(|win| win.is_none_or(|win| win > *bound)));
        if convention == Convention::Normal {
            return loses(heaps);
        }
        match minus(&at[self.lone_heap(at)?], 1u8).filter(|_| !bound.is_zero()) {
            Some(spared) => loses(&[spared]),
            None => Some(Known::proved(false, "the end of play")),
        }
    }

    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        let ((heaps, bound), target) = (split(at), sieve.target);
        let mut take = |place: usize, taken: Natural| match taken <= at[place] && taken <= *bound {
            true if !taken.is_zero() => sieve.sift(&self.option(at, place, &taken)),
            _ => Ok(()),
        };
        let Some(place) = self.lone_heap(at) else {
            let win = self.least_win(heaps).and_then(|win| win.answer).unwrap_or_default();
            (0..heaps.len()).try_for_each(|place| take(place, win.clone()))?;
            return Ok(Coverage::Some);
        };
        let lows: &[u8] = match target.map(u8::try_from) {
            None | Some(Ok(0)) => &[0],
            Some(Ok(1)) => &[1],
            Some(Ok(2)) => &[2],
            Some(Ok(3)) => &[3, LOW_PARTS],
            _ => return Ok(Coverage::Some),
        };
        (1..=SMALL_TAKES).try_for_each(|taken| take(place, taken.into()))?;
        let counted = minus(&at[place], u8::from(target.is_none())).unwrap_or_default();
        for tail in Zeckendorf::of(&counted).tails() {
            lows.iter()
                .filter_map(|&low| minus(&tail, low))
                .try_for_each(|taken| take(place, taken))?;
        }
        Ok(Coverage::All)
    }
}
