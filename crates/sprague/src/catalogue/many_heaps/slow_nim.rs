//! Exact slow k-Nim. With `k + 1` heaps a move is named by the one heap that it keeps, and the
//! length of best play has a test that takes time polynomial in the digits.
//!
//! The test asks whether play lasts `m` moves, from the shortfalls `max(0, m - heap)`. For even `m`
//! it restates the critical positions of Gurvich, Martynov, Maximchuk and Vyalyi; for odd `m`,
//! which serves misère play, it was fitted to data, and the prover shows it for small `k`.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Oracle};
use sprague_core::value::Known;

use super::hypergraph::uniform_height;
use crate::catalogue::heap_lists::formulas::{Formulas, Sieve, last_passing, minus};
use crate::catalogue::heap_lists::moves::{Heaps, occupied, offer};
use crate::catalogue::losses::Losses;
use crate::catalogue::stated::Stated;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Flow, Game, Moves, Natural, Shape, Stop};

pub(super) const SLOW_NIM: Entry = Entry {
    name: "slow-nim",
    aliases: &["exact-slow-nim"],
    title: "Exact slow k-Nim",
    rules: "take one counter from each of exactly k heaps",
    parameters: &[Parameter {
        key: "k",
        meaning: "how many heaps a move takes from",
        presence: Presence::Required,
    }],
    proved: &[
        "With k = 1, or at most k heaps, every play has the same length, whose parity is the value.",
        "With k + 1 heaps the M-rule is best for both players: keep a smallest even heap, or a \
         largest heap if all are odd. The remoteness, and so the winner, takes time polynomial in \
         the digits.",
        "With k = 2 and heaps a <= b <= c: if c >= a + b, the value is 0, 1, 2 or 3 as neither, only \
         b, both or only a of a and b is odd. Otherwise it is 1, 3 or 2 if a, b or c is the one even \
         heap; else 1 if the total is 3 modulo 4, and 0 if not.",
        "With k + 1 heaps and k = 2 or 3, a like test gives the remoteness of misère play, where the \
         M-rule has exceptions such as (1, 1, 2).",
    ],
    conjectured: &["The test for misère play holds for every k."],
    open: &["The Grundy values for k + 1 heaps, where k > 2.", "The winner for k + 2 heaps."],
    citation: "Gurvich, Martynov, Maximchuk and Vyalyi, 2023; for misère play, Gurvich, Maximchuk, \
               Miheenkov and Naumova, 2024",
    examples: &[
        "slow-nim:k=2(3, 5, 7)",
        "slow-nim:k=2(12, 13, 15)",
        "slow-nim:k=3(5, 5, 7, 8)",
        "slow-nim:k=1(2, 3)",
        "slow-nim:k=2(2, 3, 3, 4)",
    ],
    build: |arguments| {
        Ok(SlowNim { k: arguments.count("k", 1)? }.into_game().with_theory::<SlowNim>())
    },
    losses,
};

/// The largest `k` for which the test is proved in misère play.
const MAX_PROVED_MISERE: usize = 3;

pub(crate) struct SlowNim {
    k: usize,
}

/// The option that keeps the heap at `kept`, unless another is empty.
fn keeping(heaps: &[Natural], kept: usize) -> Option<Heaps> {
    let lowered = heaps.iter().enumerate();
    lowered.map(|(place, heap)| minus(heap, u8::from(place != kept))).collect()
}

fn is_odd(number: &Natural) -> bool {
    number % 2u8 == 1
}

/// Whether best play lasts at least `length` moves: in normal play if that is even, and in misère
/// play if it is odd.
fn lasts(heaps: &[Natural], length: &Natural) -> bool {
    let shortfalls = heaps.iter().filter(|&heap| heap < length).map(|heap| length - heap);
    let mut total = Natural::ZERO;
    let mut odd = 0;
    let mut short = 0;
    for shortfall in shortfalls {
        (odd, short) = (odd + usize::from(is_odd(&shortfall)), short + 1);
        total += shortfall;
    }
    let count = heaps.len();
    let fits = |rounding: usize, allowance: u8| &total + rounding <= length + allowance;
    // Rounding the shortfalls up to even numbers adds `odd`, and up to odd ones `count - odd`.
    let to_odd = count - odd;
    if is_odd(length) {
        fits(2 * short - odd, 1)
            || fits(to_odd + count, 3)
            || fits(odd + 2 * (count - short) + 2 * count, 5)
    } else {
        fits(odd, 0) || fits(to_odd + count, 2)
    }
}

/// [`lasts`] in the rule language, for an even length and for an odd one.
const LASTS: [&str; 2] = [
    "def lasts(h, m) = (
    sum(m - x + x % 2 for x in h if x < m) <= m
    or sum(m - x - x % 2 for x in h if x < m) + 2 * len(h) <= m + 2)",
    "def lasts(h, m) = (
    sum(m - x + 1 + x % 2 for x in h if x < m) <= m + 1
    or sum(m - x + x % 2 - 1 for x in h if x < m) + 2 * len(h) <= m + 3
    or sum(m - x - x % 2 - 1 for x in h if x < m) + 4 * len(h) <= m + 5)",
];
const ONWARD: &str = "def keep(h, j) = [h[i] - (i != j) for i in indices(h)]
def can(h, j) = all(h[i] > 0 for i in indices(h) if i != j)
def onward(h, m) = any(can(h, j) and lasts(keep(h, j), m) for j in indices(h))";

fn losses(game: &AnyGame, count: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let Some(&SlowNim { k }) = game.rules() else { return Ok(None) };
    let parity = usize::from(play == Convention::Misere);
    if k == 1 || count <= k {
        let length = if count < k {
            "0"
        } else if k == 1 {
            "sum(h)"
        } else {
            "min(h)"
        };
        let losses = Losses::when(format!("{length} % 2 == {parity}"));
        return Ok(Some(Known::proved(losses, "the length of every play")));
    }
    let lost = format!("any(m % 2 == {parity} and lasts(h, m) and not onward(h, m) for m in 0..)");
    let losses = Losses { definitions: [LASTS[parity], ONWARD].join("\n"), ..Losses::when(lost) };
    Ok((count - 1 == k).then(|| by_remoteness(losses, k, play)))
}

fn by_remoteness<T>(answer: T, k: usize, play: Convention) -> Known<T> {
    match play {
        Convention::Normal => Known::proved(answer, "the remoteness of exact slow Nim"),
        Convention::Misere if k <= MAX_PROVED_MISERE => {
            Known::proved(answer, "the misère remoteness of exact slow Nim")
        }
        Convention::Misere => {
            Known::conjectured(answer, "the fitted misère remoteness of exact slow Nim")
        }
    }
}

/// The remoteness of `k + 1` heaps.
fn best_length(heaps: &[Natural], convention: Convention) -> Natural {
    let parity = u8::from(convention == Convention::Misere);
    let Some(longest) = minus(&uniform_height(heaps, heaps.len() - 1), parity) else {
        return Natural::ZERO;
    };
    let length = |pairs: &Natural| pairs * 2u8 + parity;
    let passes = |pairs: &Natural| lasts(heaps, &length(pairs));
    // Best play is seldom much shorter than the longest, so the search starts from the top.
    let top = longest >> 1;
    let mut gap = Natural::ONE;
    while gap < top && !passes(&(&top - &gap)) {
        gap <<= 1;
    }
    let sure = length(&last_passing(minus(&top, gap).unwrap_or_default(), top, passes));
    let mut options = (0..heaps.len()).filter_map(|kept| keeping(heaps, kept));
    let wins = options.any(|option| lasts(&option, &sure));
    sure + u8::from(wins)
}

/// The value of three ascending heaps in slow 2-Nim.
fn three_heaps([a, b, c]: [&Natural; 3]) -> u8 {
    match (*c >= a + b, [a, b, c].map(is_odd)) {
        (true, [false, odd, _]) => odd.into(),
        (true, [true, odd, _]) => 3 - u8::from(odd),
        (false, [false, true, true]) => 1,
        (false, [true, false, true]) => 3,
        (false, [true, true, false]) => 2,
        _ => ((a + b + c) % 4u8 == 3).into(),
    }
}

impl SlowNim {
    /// The number of heaps for which the M-rule is stated, if the game is exact slow Nim.
    pub(crate) fn m_rule_heaps(&self) -> Option<usize> {
        (self.k > 1).then(|| self.k + 1)
    }

    /// The move of the M-rule, unless play is over.
    pub(crate) fn m_move(heaps: &[Natural]) -> Option<Heaps> {
        let even = heaps.iter().enumerate().filter(|(_, heap)| !is_odd(heap));
        let smallest_even = even.min_by_key(|&(_, heap)| heap).map(|(place, _)| place);
        keeping(heaps, smallest_even.or_else(|| heaps.iter().position_max())?)
    }

    /// The length of the longest play.
    pub(crate) fn height(&self, heaps: &[Natural]) -> Natural {
        uniform_height(heaps, self.k)
    }

    fn options(&self, from: &[Natural]) -> impl Iterator<Item = Heaps> {
        let occupied = occupied(from);
        let choices = (self.k <= occupied.len()).then(|| occupied.into_iter().combinations(self.k));
        choices.into_iter().flatten().map(|places| {
            let mut to = from.to_vec();
            places.into_iter().for_each(|place| to[place] -= 1u8);
            to
        })
    }

    fn forced_length(&self, at: &[Natural]) -> Option<Known<Natural>> {
        let is_forced = self.k == 1 || occupied(at).len() <= self.k;
        is_forced.then(|| Known::proved(self.height(at), "the length of every play"))
    }
}

impl Game for SlowNim {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        self.options(from).try_for_each(|to| offer(from, &to, moves))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        for places in (0..count).combinations(self.k) {
            let sizes =
                places.iter().map(|&at| (at, format!("{} - 1", rules.heaps[at]))).collect_vec();
            rules.change(sizes, "")?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}

impl Formulas for SlowNim {
    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        let forced = self.forced_length(at).map(|known| known.map(|length| is_odd(&length).into()));
        forced.or_else(|| {
            let heaps = at.iter().filter(|heap| self.k == 2 && !heap.is_zero());
            let value = three_heaps(heaps.sorted().collect_array()?);
            Some(Known::proved(value.into(), "the values of slow 2-Nim on three heaps"))
        })
    }

    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        let length = self.remoteness(at, convention)?;
        Some(length.map(|length| is_odd(&length) == (convention == Convention::Misere)))
    }

    fn remoteness(&self, at: &[Natural], convention: Convention) -> Option<Known<Natural>> {
        self.forced_length(at).or_else(|| {
            let heaps: Heaps = at.iter().filter(|heap| !heap.is_zero()).cloned().collect();
            let length = (heaps.len() == self.k + 1).then(|| best_length(&heaps, convention))?;
            Some(by_remoteness(length, self.k, convention))
        })
    }

    /// The M-move comes first, since in normal play it is a fastest win.
    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        let first = Self::m_move(at).filter(|_| at.len() == self.k + 1);
        first.into_iter().chain(self.options(at)).try_for_each(|to| sieve.sift(&to))?;
        Ok(Coverage::All)
    }
}

#[cfg(test)]
mod tests {
    use sprague_core::value::mex;

    use sprague_prove::{Model, Prover, System};
    use sprague_rules::language::load;

    use super::*;
    use crate::{Budget, Meter};

    /// The conditions on the test for odd `m` from which docs/internals/proofs.md derives the
    /// remoteness of misère play.
    const MISERE: &str = "game test(h: heaps, m): win if false
def lost(h, j, m) = can(h, j) and lasts(keep(h, j), m) and not onward(keep(h, j), m)
def holds(h, m) = (
    (lasts(h, m + 2) implies lasts(h, m) and onward(h, m))
    and (lasts(h, m) implies m <= sum(h))
    and lasts(h, 1) == any(can(h, j) for j in indices(h))
    and (lasts(h, m + 2)
        implies not any(lost(h, j, m) and not lasts(keep(h, j), m + 2) for j in indices(h)))
    and (onward(h, m) and not lasts(h, m + 2)
        implies any(lost(h, j, m) for j in indices(h))))";

    #[test]
    fn the_test_for_misere_play_is_proved_for_small_k() {
        let rules =
            load("", &[MISERE, LASTS[1], ONWARD].join("\n"), &[], &|_| unreachable!()).unwrap();
        for count in 3..=MAX_PROVED_MISERE + 1 {
            let meter = &mut Meter::new(&Budget::default());
            let model = Model::new(&rules, count, meter).unwrap();
            let prover = Prover::new(&model, &System::Base(2), meter).unwrap();
            let [stated, failing] = ["lasts(h, m)", "m % 2 == 1 and not holds(h, m)"].map(|text| {
                prover.condition(&model.claim(text, &[], meter).unwrap(), None, meter).unwrap()
            });
            assert_eq!(failing.shortest(), None);
            let mut random = fastrand::Rng::with_seed(1);
            for _ in 0..5000 {
                let m = random.u8(..20) * 2 + 1;
                let heaps = (0..count).map(|_| random.u8(m / 2..m + 4));
                let at = heaps.chain([m]).map(Natural::from).collect_vec();
                assert_eq!(stated.accepts(&at), lasts(&at[..count], &at[count]), "{at:?}");
            }
        }
    }

    /// The finite check to which docs/internals/proofs.md reduces the theorem.
    #[test]
    fn the_formula_for_three_heaps_is_the_mex_of_its_options() {
        let value = |heaps: &[Natural]| three_heaps(heaps.iter().sorted().collect_array().unwrap());
        for (a, p, q) in itertools::iproduct!(0..24u8, 0..8u8, 0..24u8) {
            let heaps = [a, a + p, a + p + q].map(Natural::from);
            let options =
                SlowNim { k: 2 }.options(&heaps).map(|to| value(&to).into()).collect_vec();
            assert_eq!(mex(options), u64::from(value(&heaps)), "{heaps:?}");
        }
    }
}
