//! Cyclic Nimhoff, and its generalisation in which each heap has its own subtraction set.

mod amounts;
mod stairs;

use itertools::Itertools;

use crate::catalogue::heap_lists::moves::{Heaps, offer, offer_size, takings};
use crate::catalogue::stated::Stated;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Error, Flow, Game, Moves, Natural, Result, Shape};
use amounts::Amounts;

const H: Parameter = Parameter {
    key: "h",
    meaning: "one more than the most that may be taken from several heaps",
    presence: Presence::Required,
};

pub(super) const CYCLIC_NIMHOFF: Entry = Entry {
    name: "cyclic-nimhoff",
    aliases: &["nimhoff"],
    title: "Cyclic Nimhoff",
    rules: "take any amount from one heap, or fewer than h counters in all from any heaps",
    parameters: &[H],
    proved: &["The value is h times the nim-sum of the quotients by h, plus the total mod h."],
    citation: "Fraenkel and Lorberbom, Nimhoff games, 1991",
    examples: &["cyclic-nimhoff:h=3(3, 7)", "cyclic-nimhoff:h=4(5, 2, 6)"],
    build: |arguments| game(arguments, "all"),
    losses: stairs::losses,
    ..Entry::BLANK
};

pub(super) const GENERALISED_NIMHOFF: Entry = Entry {
    name: "generalised-nimhoff",
    aliases: &["generalized-nimhoff"],
    title: "Generalised cyclic Nimhoff",
    rules: "take from one heap an amount in its own set, or fewer than h counters in all from any \
            heaps",
    parameters: &[
        H,
        Parameter {
            key: "sets",
            meaning: "a set for each heap, with ; between and the last repeating: 1,2,5, 1..8, \
                      all, all-but 3,6, or non-multiples 6,9 (those of h, and also 6 and 9)",
            presence: Presence::Required,
        },
    ],
    proved: &[
        "If each set's subtraction game has the values h A(x div h) + x mod h, for a sequence \
               A of its own, the value is h times the nim-sum of the A, plus the total mod h. That \
               shape is checked through a proved period.",
    ],
    open: &["Sets without a common stair."],
    citation: "Abuku, Fukui, Sakai and Suetsugu, On a combination of the cyclic Nimhoff and \
               subtraction games, 2019",
    examples: &[
        "generalised-nimhoff:h=3:sets=[1..8; all-but 3](11, 8)",
        "generalised-nimhoff:h=2:sets=[non-multiples 4,6; all](13, 3, 2)",
        "generalised-nimhoff:h=2:sets=[1,4,6](9, 7)",
    ],
    build: |arguments| game(arguments, arguments.text("sets")),
    losses: stairs::losses,
    ..Entry::BLANK
};

fn game(arguments: &Arguments, sets: &str) -> Result<AnyGame> {
    let h = arguments.number("h", 1)?;
    let sets =
        sets.trim_end_matches([';', ' ']).split([';', '/']).map(|set| Amounts::read(set, &h));
    let sets = sets.collect::<Result<_>>().map_err(|error| arguments.blame("sets", error))?;
    Ok(AnyGame::new(Nimhoff { h, sets }).with_theorem(stairs::Stairs::default))
}

struct Nimhoff {
    h: Natural,
    /// The last one serves all further heaps.
    sets: Vec<Amounts>,
}

impl Nimhoff {
    fn set_number(&self, place: usize) -> usize {
        place.min(self.sets.len() - 1)
    }

    /// Offers every way to take fewer than `h` counters in all, as an odometer turns.
    fn offer_small_totals(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        let mut to = from.clone();
        let mut spare = &self.h - 1u8;
        let mut wheel = 0;
        while wheel < to.len() {
            if spare.is_zero() || to[wheel].is_zero() {
                spare += &from[wheel] - &to[wheel];
                to[wheel].clone_from(&from[wheel]);
                wheel += 1;
            } else {
                (spare, to[wheel], wheel) = (spare - 1u8, &to[wheel] - 1u8, 0);
                offer(from, &to, moves)?;
            }
        }
        Ok(())
    }
}

impl Game for Nimhoff {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        self.offer_small_totals(from, moves)?;
        for (place, heap) in from.iter().enumerate() {
            self.sets[self.set_number(place)]
                .between(&self.h, heap)
                .try_for_each(|amount| offer_size(from, place, heap - amount, moves))?;
        }
        Ok(())
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        Some(match &takings(from, to).unwrap_or_default()[..] {
            [] => false,
            [(place, amount)] if self.sets[self.set_number(*place)].contains(amount) => true,
            taken => taken.iter().map(|(_, amount)| amount).sum::<Natural>() < self.h,
        })
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        let (heaps, most) = (rules.heaps.clone(), &self.h - 1u8);
        for (place, heap) in heaps.iter().enumerate() {
            let is_amount = self.sets[self.set_number(place)].condition("t")?;
            rules.change(
                [(place, format!("{heap} - t"))],
                format!("for t in 1..{heap} if {is_amount}"),
            )?;
        }
        let loops = heaps
            .iter()
            .enumerate()
            .map(|(at, heap)| format!("for t{at} in max(0, {heap} - {most})..{heap}"));
        let taken = heaps.iter().enumerate().map(|(at, heap)| format!("{heap} - t{at}"));
        let clauses = format!("{} if 0 < {} <= {most}", loops.format(" "), taken.format(" + "));
        rules.change((0..count).map(|at| (at, format!("t{at}"))), clauses)?;
        rules.text().filter(|_| count >= self.sets.len())
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn is_symmetric(&self) -> bool {
        self.sets.len() == 1
    }

    fn validate(&self, heaps: &Heaps) -> Result<()> {
        let (sets, heaps) = (self.sets.len(), heaps.len());
        if heaps < sets {
            return Err(Error::input(format!("{sets} sets need {sets} heaps, not {heaps}")));
        }
        Ok(())
    }
}
