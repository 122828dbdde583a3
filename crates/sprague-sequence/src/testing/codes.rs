//! Random codes. The tests of the `sprague` crate include this file too.

use itertools::Itertools;
use sprague_core::code::Code;

/// A code of each kind in turn: subtraction, all-but, octal, hexadecimal, and recurring ones.
pub fn random_code(random: &mut fastrand::Rng, round: usize) -> Code {
    let mut digits = |count: std::ops::Range<usize>, below: u8| {
        (0..random.usize(count)).map(|_| random.u8(0..below)).collect_vec()
    };
    let amounts = |digits: Vec<u8>| digits.iter().map(|&digit| u64::from(digit) + 1).collect_vec();
    let code = |first: u8, head: Vec<u8>, cycle: Vec<u8>| {
        Code::from_digits(&[vec![first], head].concat(), &cycle)
    };
    match round % 8 {
        0 => Code::subtraction(&amounts(digits(1..5, 12))),
        1 => Code::all_but(&amounts(digits(1..5, 9))),
        2 => code(0, digits(1..4, 8), vec![]),
        3 => code(4 * digits(1..2, 4)[0], digits(0..3, 8), vec![]),
        4 => code(0, digits(1..4, 16), vec![]),
        5 => code(0, digits(0..5, 4), digits(1..4, 4)),
        6 => code(0, digits(0..3, 8), digits(1..4, 8)),
        _ => code(0, digits(0..2, 16), digits(1..3, 16)),
    }
}
