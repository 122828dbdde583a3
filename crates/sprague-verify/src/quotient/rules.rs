//! The moves of the game that a certificate is about.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Check, require};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    Code(Digits),
    Positions(Vec<Node>),
}

/// A take-and-break code. The first digit is that for taking nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Digits {
    pub digits: Vec<u8>,
    pub recurring: Vec<u8>,
    /// Whether the heaps that a move leaves must differ in size.
    pub unequal: bool,
}

/// A position, whose options are sums of earlier positions in the list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub name: String,
    pub options: Vec<Vec<usize>>,
}

impl Rules {
    /// Makes sure that every move leads to smaller heaps.
    pub(super) fn check_shape(&self, heaps: usize) -> Check {
        match self {
            Self::Code(code) => require(code.digits.first().is_some_and(|d| d & 3 == 0), || {
                "a move that takes nothing must split the heap".to_owned()
            }),
            Self::Positions(nodes) => {
                require(nodes.len() == heaps, || {
                    format!("there are {} positions and {heaps} values", nodes.len())
                })?;
                nodes.iter().enumerate().try_for_each(|(index, node)| {
                    require(node.options.iter().flatten().all(|&part| part < index), || {
                        format!("position {index} has an option that is not listed before it")
                    })
                })
            }
        }
    }

    /// In a finite code, the most counters that a move takes and the most heaps that it leaves.
    pub(super) fn reach(&self) -> Option<(u64, u64)> {
        let Self::Code(Digits { digits, recurring, unequal: false }) = self else { return None };
        let left = digits.iter().filter_map(|digit| digit.checked_ilog2()).max().unwrap_or(0);
        recurring.is_empty().then_some((digits.len() as u64 - 1, left.into()))
    }

    pub(super) fn each_option(
        &self,
        heap: usize,
        visit: &mut dyn FnMut(&[usize]) -> Check,
    ) -> Check {
        match self {
            Self::Positions(nodes) => nodes[heap].options.iter().try_for_each(|to| visit(to)),
            Self::Code(code) => {
                let digits = code.digits.iter().chain(code.recurring.iter().cycle());
                for (left, digit) in (0..=heap).rev().zip(digits) {
                    for count in (0..8).filter(|count| digit >> count & 1 == 1) {
                        code.share(left, count, &mut Vec::new(), visit)?;
                    }
                }
                Ok(())
            }
        }
    }
}

impl Digits {
    /// Completes `sizes`, in descending order, with `count` heaps that hold `left` counters.
    fn share(
        &self,
        left: usize,
        count: usize,
        sizes: &mut Vec<usize>,
        visit: &mut dyn FnMut(&[usize]) -> Check,
    ) -> Check {
        if count == 0 {
            return if left == 0 { visit(sizes) } else { Ok(()) };
        }
        let largest = sizes.last().map_or(left, |last| left.min(last - usize::from(self.unequal)));
        for size in left.div_ceil(count).max(1)..=largest {
            sizes.push(size);
            self.share(left - size, count - 1, sizes, visit)?;
            sizes.pop();
        }
        Ok(())
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |digits: &[u8]| -> String {
            let one =
                |&digit: &u8| if digit < 16 { format!("{digit:X}") } else { format!("<{digit}>") };
            digits.iter().map(one).collect()
        };
        let (whole, fraction) = self.digits.split_at(self.digits.len().min(1));
        write!(f, "{}.{}", write(whole), write(fraction))?;
        if !self.recurring.is_empty() {
            write!(f, "[{}]", write(&self.recurring))?;
        } else if fraction.is_empty() {
            f.write_str("0")?;
        }
        f.write_str(if self.unequal { " with unequal heaps" } else { "" })
    }
}
