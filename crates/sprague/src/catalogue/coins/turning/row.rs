//! The three games on a row of coins. In each, the last coin turned must go from heads to tails.

use dashu_base::BitTest;
use sprague_core::value::bits::{span, without_top_bit};

use super::board::{Run, length, single};
use crate::{Flow, Natural};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Row {
    TurningTurtles,
    MockTurtles,
    Ruler,
}

/// The nim-sum of 1 to `last`.
fn nim_sum_to(last: &Natural) -> Natural {
    match last % 4u8 {
        0 => last.clone(),
        1 => Natural::ONE,
        2 => last + 1u8,
        _ => Natural::ZERO,
    }
}

fn is_odious(number: &Natural) -> bool {
    number.count_ones() % 2 == 1
}

impl Row {
    /// The value of heads at all the places from 1 to `last`.
    fn value_to(self, last: &Natural) -> Natural {
        match self {
            Self::TurningTurtles => nim_sum_to(last),
            Self::MockTurtles if last.is_zero() => Natural::ZERO,
            Self::MockTurtles => {
                let halves = nim_sum_to(&(last - 1u8));
                &halves * 2u8 + u8::from(is_odious(&halves) != last.bit(0))
            }
            Self::Ruler => last ^ last >> 1,
        }
    }

    /// The value of a run of heads.
    pub fn value(self, run: &Run) -> Natural {
        self.value_to(&run.0) ^ self.value_to(&run.1)
    }

    /// Visits the coins of every move that ends at `head`.
    pub fn each_turn(self, head: &Natural, visit: &mut dyn FnMut(Vec<Run>) -> Flow) -> Flow {
        visit(vec![single(head)])?;
        for other in span(Natural::ONE, head - 1u8) {
            if self == Self::Ruler {
                visit(vec![(head - other - 1u8, head.clone())])?;
                continue;
            }
            visit(vec![single(&other), single(head)])?;
            if self == Self::MockTurtles {
                span(Natural::ONE, &other - 1u8).try_for_each(|third| {
                    visit(vec![single(&third), single(&other), single(head)])
                })?;
            }
        }
        Ok(())
    }

    /// Whether a move may turn these runs, which do not touch.
    pub fn may_turn(self, runs: &[Run]) -> bool {
        let coins: Natural = runs.iter().map(length).sum();
        match self {
            Self::TurningTurtles => coins <= 2u8.into(),
            Self::MockTurtles => coins <= 3u8.into(),
            Self::Ruler => runs.len() == 1,
        }
    }

    /// A move that ends at `head` and turns coins worth `change` in all. Only Mock Turtles can have
    /// more than one.
    pub fn turn_worth(self, head: &Natural, change: &Natural) -> Option<Vec<Run>> {
        let left = self.value(&single(head)) ^ change;
        let others = match self {
            Self::Ruler => {
                // The values to each place are the Gray code, which this undoes.
                let code = self.value_to(head) ^ change;
                let shifts = (0..=code.bit_len().bit_len()).map(|doubling| 1usize << doubling);
                let before = shifts.fold(code, |number, shift| &number ^ &number >> shift);
                return (before < *head).then(|| vec![(before, head.clone())]);
            }
            _ if left.is_zero() => Vec::new(),
            Self::TurningTurtles => vec![left],
            Self::MockTurtles if is_odious(&left) => vec![(left >> 1) + 1u8],
            Self::MockTurtles => {
                let rest = without_top_bit(&left);
                vec![(&rest >> 1) + 1u8, ((left - rest) >> 1) + 1u8]
            }
        };
        let is_legal = others.iter().all(|other| other < head);
        is_legal.then(|| others.iter().chain([head]).map(single).collect())
    }
}
