//! The functions that compiled code calls, and the memory that it points into.

use sprague_core::Budget;
use sprague_core::table::cell::FIRST_VALUE;
use sprague_rules::language::ir::Op;
use sprague_rules::language::operation::apply;
use sprague_rules::language::{Datum, arithmetic};

use crate::routine::Routine;
use crate::{STEPS_PER_POLL, word};

/// What a function returns when the interpreter must take over.
pub(super) const FAILED: i64 = i64::MIN;

/// The first of the words that the code shares with its caller. The code does not touch them
/// during a call.
type Words = [u64; word::RUNTIME_STEPS + 1];

/// Counts steps, unless it is time to poll. A function that is refused fails.
fn spend(words: &mut Words, steps: u64) -> Option<()> {
    let spent = &mut words[word::RUNTIME_STEPS];
    (*spent <= STEPS_PER_POLL).then(|| *spent += steps)
}

/// The items of the collection that one loop runs over.
#[repr(C)]
pub(super) struct Buffer {
    /// The compiled code reads this first field after each call of `fill`.
    start: usize,
    op: Op,
    items: Vec<u64>,
    /// For the primes: how far `items` lists them.
    sieved: u64,
}

/// Memory whose addresses are written into the code, so that it must not move.
#[derive(Default)]
#[allow(clippy::vec_box)]
pub(super) struct Storage {
    constants: Vec<Box<[i64]>>,
    buffers: Vec<Box<Buffer>>,
    /// The helper functions that the code calls, each with the word that will hold its address.
    pub routines: Vec<(Routine, Box<[i64]>)>,
}

impl Storage {
    pub fn constant(&mut self, collection: &Datum) -> Option<i64> {
        Some(self.table(collection.items().iter().map(Datum::small).collect::<Option<_>>()?))
    }

    pub fn table(&mut self, numbers: Box<[i64]>) -> i64 {
        self.constants.push(numbers);
        self.constants[self.constants.len() - 1].as_ptr() as i64
    }

    pub fn buffer(&mut self, op: Op) -> Option<i64> {
        self.buffers.push(Box::new(Buffer { start: 0, op, items: Vec::new(), sieved: 0 }));
        Some(&raw mut **self.buffers.last_mut()? as i64)
    }
}

/// The operations that are too rare to be worth code of their own.
pub(super) const RARE: [Op; 9] = [
    Op::Power,
    Op::ShiftLeft,
    Op::Lcm,
    Op::Ilog,
    Op::Binomial,
    Op::Factorial,
    Op::Fibonacci,
    Op::Isqrt,
    Op::FloorRoot,
];

pub(super) extern "C" fn rare(a: i64, b: i64, which: i64, words: &mut Words) -> i64 {
    let op = RARE[which as usize];
    // A binomial with more factors overflows, and would take long to show it.
    let is_huge = op == Op::Binomial && b.min(a.saturating_sub(b)) > 64;
    let steps = if matches!(op, Op::Lcm | Op::Binomial | Op::FloorRoot) { 100 } else { 5 };
    if spend(words, steps).is_none() || is_huge {
        return FAILED;
    }
    let quick = match op {
        Op::Power => u32::try_from(b).ok().and_then(|exponent| a.checked_pow(exponent)),
        Op::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
        Op::Ilog => a.checked_ilog(b).map(i64::from),
        Op::Isqrt => a.checked_isqrt(),
        Op::Factorial if a >= 0 => (1..=a).try_fold(1, i64::checked_mul),
        Op::Fibonacci if a >= 0 => {
            (0..a).try_fold((0i64, 1i64), |(a, b), _| Some((b, a.checked_add(b)?))).map(|(a, _)| a)
        }
        Op::Lcm | Op::Binomial | Op::FloorRoot => {
            apply(op, &[a, b].map(Datum::of)).ok().and_then(|n| n.small())
        }
        _ => None,
    };
    quick.unwrap_or(FAILED)
}

/// Stein's binary algorithm.
pub(super) extern "C" fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    if a == 0 || b == 0 {
        return (a | b) as i64;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    (a << twos) as i64
}

pub(super) extern "C" fn is_prime(n: i64, words: &mut Words) -> i64 {
    let is_prime = u64::try_from(n).is_ok_and(arithmetic::is_prime);
    // Most other numbers fail at once.
    let steps = if is_prime { 64 - n.leading_zeros() } else { 1 };
    spend(words, 8 * u64::from(steps)).map_or(FAILED, |()| is_prime.into())
}

/// # Safety
/// `items` points to `length` ascending numbers.
pub(super) unsafe extern "C" fn contains(item: i64, items: *const i64, length: usize) -> i64 {
    // SAFETY: the caller promises so.
    unsafe { std::slice::from_raw_parts(items, length) }.binary_search(&item).is_ok().into()
}

/// Visits `turns + 1` cells that are `step` bytes apart.
///
/// # Safety
/// The cells lie in one grid.
#[inline(always)]
unsafe fn each_cell<T: Copy + Into<u32>>(
    (start, step, turns): (*const T, isize, isize),
    mut visit: impl FnMut(u32),
) {
    // SAFETY: the caller promises so.
    let cell = |turn: isize| unsafe { start.byte_offset(turn * step).read() }.into();
    for four in 0..turns / 4 {
        [0, 1, 2, 3].map(|turn| cell(4 * four + turn)).into_iter().for_each(&mut visit);
    }
    // To visit some twice costs less than a branch on how many are left.
    [0, 1, 2, 3].map(|back| cell((turns - back).max(0))).into_iter().for_each(visit);
}

/// Stamps the values of such cells. Returns 0 if one has no value, and otherwise 1.
///
/// # Safety
/// The cells lie in one grid. `seen` has an entry for every value in it, and before those one for
/// each cell that is no value.
pub(super) unsafe extern "C" fn stamp_run<T: Copy + Into<u32>>(
    start: *const T,
    step: isize,
    turns: isize,
    seen: *mut u32,
    stamp: u64,
) -> i64 {
    // SAFETY: the caller promises so.
    unsafe {
        let (seen, stamp) = (seen.sub(FIRST_VALUE as usize), stamp as u32);
        each_cell((start, step, turns), |cell| seen.add(cell as usize).write(stamp));
        (0..FIRST_VALUE as usize).all(|cell| seen.add(cell).read() != stamp).into()
    }
}

/// The set of such cells, if all are below 64.
///
/// # Safety
/// The cells lie in one grid.
pub(super) unsafe extern "C" fn gather_run<T: Copy + Into<u32>>(
    start: *const T,
    step: isize,
    turns: isize,
) -> u64 {
    let mut cells = 0;
    // SAFETY: the caller promises so.
    unsafe { each_cell((start, step, turns), |cell| cells |= 1u64.wrapping_shl(cell)) };
    cells
}

/// Puts a collection in the buffer, in any order, and returns its length.
pub(super) extern "C" fn fill(a: i64, b: i64, buffer: &mut Buffer, words: &mut Words) -> i64 {
    let length = u64::try_from(a).ok().and_then(|a| {
        let (length, steps) = buffer.fill(a, b)?;
        spend(words, steps).map(|()| length)
    });
    buffer.start = buffer.items.as_ptr() as usize;
    length.map_or(FAILED, |length| length as i64)
}

impl Buffer {
    /// Gives the length, and the steps that it took.
    fn fill(&mut self, a: u64, b: i64) -> Option<(usize, u64)> {
        const MAX_SIEVED: u64 = 1 << 24;
        let items = &mut self.items;
        if self.op == Op::Primes {
            if a > self.sieved {
                let limit = Some(2 * a).filter(|_| a < MAX_SIEVED)?;
                Budget::current().check_room(2 * u128::from(limit), "the list of primes").ok()?;
                self.sieved = limit;
                *items = arithmetic::primes(self.sieved as usize);
            }
            return Some((items.partition_point(|&prime| prime <= a), 16));
        }
        items.clear();
        let steps = match self.op {
            Op::Divisors => 2 * arithmetic::divisors(a, items)?,
            Op::PrimeFactors => 2 * arithmetic::factorise(a, |prime, _| items.push(prime))?,
            Op::Digits => {
                let base = u64::try_from(b).ok().filter(|&base| base > 1)?;
                let shifted = std::iter::successors(Some(a), |n| (*n >= base).then(|| n / base));
                items.extend(shifted.map(|n| n % base));
                items.len() as u64
            }
            op => {
                let collection = apply(op, &[Datum::of(a)]).ok()?;
                items.extend(collection.items().iter().filter_map(Datum::small::<u64>));
                200
            }
        };
        Some((items.len(), 8 + steps + items.len() as u64))
    }
}
