//! Nim and the crossing-out game, which has Nim's moves and may also split a row.
//!
//! A split into `a` and `b` has the value `a xor b <= a + b`, below the size of the row, so the
//! splits change no value. Both games are tame, and only heaps of at most one are fickle.

use sprague_core::code::Code;
use sprague_core::game::{Answer, AnySolver, Coverage, Goal, Oracle, Solver, Tame};
use sprague_core::value::bits::{avoiding, submasks, without_top_bit};
use sprague_core::value::{Known, NimberSet, Period};
use sprague_rules::take_and_break::{TakeAndBreak, offer_heaps};

use crate::catalogue::Entry;
use crate::catalogue::losses::{Losses, Lost, proof_meter};
use crate::catalogue::many_heaps::hypergraph::moore;
use crate::{AnyGame, Convention, Flow, Moves, Natural, Part, Value};

const THEOREMS: &[&str] = &[
    "A heap of n has the value n.",
    "Misère play has the same winner as normal play, unless no heap is larger than one.",
];

pub(super) const NIM: Entry = Entry {
    name: "nim",
    title: "Nim",
    rules: "take any number of counters from one heap",
    proved: THEOREMS,
    citation: "Bouton, Nim, a game with a complete mathematical theory, 1901",
    examples: &["nim(3, 5, 7)"],
    build: |_| Ok(TakeAndBreak::game(nim_code())),
    losses,
    ..Entry::BLANK
};

pub(super) const STICKS: Entry = Entry {
    name: "sticks",
    aliases: &["crossing-out", "cross-out"],
    title: "The crossing-out game",
    rules: "cross out any run of adjacent sticks in one row, which may split the row \
            (the recurring code 0.777...)",
    proved: THEOREMS,
    citation: "Mogensen, 1994, and Rees, 1994, on Usenet",
    examples: &["sticks(3, 5, 7)", "sticks(14)"],
    build: |_| Ok(TakeAndBreak::game(sticks_code())),
    losses,
    ..Entry::BLANK
};

/// Normal play is left to the values of single heaps, which count sums of any length.
fn losses(_: &AnyGame, count: usize, play: Convention, oracle: &mut dyn Oracle) -> Answer<Losses> {
    let lost = (play == Convention::Misere)
        .then(|| moore::losing(count, 1, play, &mut proof_meter(oracle)));
    Ok(lost.transpose()?.map(|it| Known::proved(Losses::new(Lost::Among(it)), "Bouton's theorem")))
}

pub(super) fn nim_code() -> Code {
    Code::from_digits(&[0], &[3])
}

fn sticks_code() -> Code {
    Code::from_digits(&[0], &[7])
}

pub(super) fn theorem_for(code: &Code) -> Option<AnySolver> {
    let splits = *code == sticks_code();
    (splits || *code == nim_code()).then(|| Box::new(NimValues { splits }) as AnySolver)
}

struct NimValues {
    splits: bool,
}

impl NimValues {
    fn proved<T>(&self, answer: T) -> Known<T> {
        let sticks = "Bouton's theorem, which splitting a row does not change";
        Known::proved(answer, if self.splits { sticks } else { "Bouton's theorem" })
    }

    /// Two rows have the nim-sum `target` when they share out its bits and agree on the others.
    fn offer_value(
        &self,
        game: &AnyGame,
        heap: &Natural,
        target: &Natural,
        moves: &mut Moves<'_, Part>,
    ) -> Flow {
        let pairs = avoiding(target)
            .take_while(|common| target + common + common < *heap)
            .flat_map(|common| {
                let shares = submasks(without_top_bit(target));
                shares.map(move |share| vec![&share + &common, target - share + &common])
            });
        // The first pair has an empty row: it is the move of Nim.
        let most = if self.splits { usize::MAX } else { 1 };
        pairs.take(most).try_for_each(|left| offer_heaps(game, heap, left, moves))
    }

    fn offer_fickle(&self, game: &AnyGame, heap: &Natural, moves: &mut Moves<'_, Part>) -> Flow {
        let singles =
            (0..=1 + usize::from(self.splits)).filter(|&count| Natural::from(count) < *heap);
        singles
            .into_iter()
            .try_for_each(|count| offer_heaps(game, heap, vec![Natural::ONE; count], moves))
    }
}

impl Solver<AnyGame> for NimValues {
    fn value(&mut self, _: &AnyGame, at: &Part, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(at.heap().map(|heap| self.proved(heap.into())))
    }

    fn option_values(&mut self, _: &AnyGame, at: &Part, _: &mut dyn Oracle) -> Answer<NimberSet> {
        Ok(at.heap().map(|heap| self.proved(NimberSet::below(heap))))
    }

    fn tame(&mut self, _: &AnyGame, at: &Part, _: &mut dyn Oracle) -> Answer<Tame> {
        let tame = |heap: Natural| Tame { fickle: heap <= Natural::ONE, value: heap.into() };
        Ok(at.heap().map(|heap| self.proved(tame(heap))))
    }

    fn moves_to(
        &mut self,
        game: &AnyGame,
        at: &Part,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        let listed = match (goal, at.heap()) {
            (Goal::Value(target), Some(heap)) => {
                self.offer_value(game, &heap, target.size(), moves)
            }
            (Goal::Fickle, Some(heap)) => self.offer_fickle(game, &heap, moves),
            _ => return Ok(None),
        };
        self.proved(Coverage::All).listing(listed)
    }

    fn period(&mut self, _: &AnyGame, _: &mut dyn Oracle) -> Answer<Period> {
        Ok(Some(self.proved(Period { start: 0, length: 1, saltus: 1 })))
    }
}
