//! A code's rules in plain words, so that a reader sees which game was understood.

use crate::text::word_list;
use itertools::Itertools;

use super::{Code, Digit};

const MAX_AMOUNTS_NAMED: usize = 12;

impl Code {
    /// "take 1 or 2 counters from a heap, leaving no, one or two heaps".
    pub fn in_words(&self) -> String {
        let mut clauses = Vec::new();
        if self.digit(0) != Digit(0) {
            clauses.push(format!("split a heap into {}", what_is_left(self.digit(0))));
        }
        let takes = || self.places().filter(|&(amount, _)| amount > 0);
        for digit in takes().map(|(_, digit)| digit).unique() {
            let amounts = takes().filter(|&(_, other)| other == digit).map(|(amount, _)| amount);
            clauses.push(clause(&listed(amounts), digit));
        }
        let step = self.cycle().len() as u64;
        for (first, &digit) in (self.last_place() + 1..).zip(self.cycle()) {
            let amounts = match (first, step) {
                (1, 1) => "any number".to_owned(),
                (_, 1) => format!("{first} or more"),
                _ => format!("{first}, {}, {}, ...", first + step, first + 2 * step),
            };
            clauses.extend((digit != Digit(0)).then(|| clause(&amounts, digit)));
        }
        if clauses.len() > MAX_AMOUNTS_NAMED {
            clauses.truncate(MAX_AMOUNTS_NAMED);
            clauses.push("...".to_owned());
        }
        if clauses.is_empty() { "there is no move".to_owned() } else { clauses.join("; or ") }
    }
}

fn listed(amounts: impl Iterator<Item = u64>) -> String {
    match amounts.take(MAX_AMOUNTS_NAMED + 1).collect_vec().as_slice() {
        [only] => format!("exactly {only}"),
        many if many.len() > MAX_AMOUNTS_NAMED => format!("{}, ...", many.iter().join(", ")),
        few => word_list(few, "or"),
    }
}

fn clause(amounts: &str, digit: Digit) -> String {
    match digit {
        Digit(1) => format!("take a whole heap of {amounts}"),
        Digit::SUBTRACT => format!("take {amounts} from a heap"),
        _ => format!("take {amounts} from a heap, leaving {}", what_is_left(digit)),
    }
}

fn what_is_left(digit: Digit) -> String {
    let counts = (0..).zip(["no", "one", "two", "three"]).filter(|&(count, _)| digit.leaves(count));
    let noun = if digit.0 < 4 { "heap" } else { "heaps" };
    format!("{} {noun}", word_list(counts.map(|(_, word)| word), "or"))
}
