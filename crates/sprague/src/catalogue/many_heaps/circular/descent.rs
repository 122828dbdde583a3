//! Every way to lower some heaps so that a [`System`] holds, in time linear in their digits.
//!
//! The new heaps are chosen bit by bit from the top. All that matters about the bits so far is the
//! value that they give each form. Once that is far from zero the lower bits cannot bring it back,
//! so it is either fatal or can be capped. That leaves few states, and dead ones are remembered.

use std::array::from_fn;

use dashu_base::BitTest;
use hashbrown::HashSet;

use super::members;
use super::system::{Form, MAX_HEAPS, Sign, System};
use crate::{Budget, Flow, Meter, Natural};

const STEPS_PER_CHOICE: usize = 25;

/// One number for each form, counting `old - new` for each heap that may be lowered.
type Lanes = [i8; 16];

/// For each set of heaps, what their bits add to the forms.
type Weights = [Lanes; 1 << MAX_HEAPS];

pub(super) struct Descent<'a> {
    nim_sums: &'a [u8],
    /// The heaps that may be lowered.
    free: u8,
    new_weights: Weights,
    old_weights: Weights,
    /// Outside these a form can no longer come right.
    floor: Lanes,
    ceiling: Lanes,
    /// From this up an inequality can no longer go wrong.
    cap: Lanes,
    signs: Vec<Sign>,
}

/// The choice of one column of bits.
struct Level {
    before: Lanes,
    /// The free bits in use, and those to try next.
    chosen: u8,
    next: Option<u8>,
    solutions_before: u64,
}

/// For each bit from the top, the heaps that have it.
pub(super) fn columns(heaps: &[&Natural]) -> Vec<u8> {
    let length = heaps.iter().map(|heap| heap.bit_len()).max().unwrap_or(0);
    let column = |bit| heaps.iter().rfold(0, |set, heap| set << 1 | u8::from(heap.bit(bit)));
    (0..length).rev().map(column).collect()
}

fn weights(forms: &[Form]) -> Weights {
    let of_heap: [Lanes; MAX_HEAPS] =
        from_fn(|heap| from_fn(|lane| forms.get(lane).map_or(0, |form| form[heap])));
    let mut sums = [Lanes::default(); 1 << MAX_HEAPS];
    for set in 1..sums.len() {
        let (rest, lowest) = (sums[set & (set - 1)], of_heap[set.trailing_zeros() as usize]);
        sums[set] = from_fn(|lane| rest[lane] + lowest[lane]);
    }
    sums
}

impl<'a> Descent<'a> {
    pub fn new(system: &'a System, free: u8) -> Self {
        let (mut new, mut signs): (Vec<Form>, Vec<Sign>) = system.forms.iter().copied().unzip();
        let mut old = vec![Form::default(); new.len()];
        for place in members(free.into()) {
            old.push(from_fn(|heap| i8::from(heap == place)));
            new.push(from_fn(|heap| -i8::from(heap == place)));
            signs.push(Sign::NotNegative);
        }
        let mut floor = [0; 16];
        let mut ceiling = [i8::MAX; 16];
        let mut cap = [i8::MAX; 16];
        for (lane, &sign) in signs.iter().enumerate() {
            let factors = || new[lane].into_iter().chain(old[lane]);
            let rise: i8 = factors().map(|factor| factor.max(0)).sum();
            let fall: i8 = factors().map(|factor| (-factor).max(0)).sum();
            floor[lane] = (1 - rise).min(0);
            match sign {
                Sign::Zero => ceiling[lane] = (fall - 1).max(0),
                _ => cap[lane] = fall + i8::from(sign == Sign::Positive),
            }
        }
        let (new_weights, old_weights) = (weights(&new), weights(&old));
        Self {
            nim_sums: &system.nim_sums,
            free,
            new_weights,
            old_weights,
            floor,
            ceiling,
            cap,
            signs,
        }
    }

    /// Moves `level` on to its next choice that can still come right, and gives the forms after it.
    fn advance(&self, level: &mut Level, old: u8) -> Option<Lanes> {
        let old_weight = &self.old_weights[usize::from(old)];
        let base: Lanes =
            from_fn(|lane| level.before[lane].wrapping_mul(2).wrapping_add(old_weight[lane]));
        while let Some(choice) = level.next {
            level.next = choice.checked_sub(1).map(|lower| lower & self.free);
            let new = old & !self.free | choice;
            let weight = &self.new_weights[usize::from(new)];
            let after: Lanes = from_fn(|lane| base[lane].wrapping_add(weight[lane]));
            let kept: Lanes =
                from_fn(|lane| after[lane].max(self.floor[lane]).min(self.ceiling[lane]));
            if kept == after
                && self.nim_sums.iter().all(|set| (set & new).count_ones().is_multiple_of(2))
            {
                level.chosen = new;
                return Some(from_fn(|lane| after[lane].min(self.cap[lane])));
            }
        }
        None
    }

    fn is_solved(&self, forms: &Lanes) -> bool {
        self.signs.iter().zip(forms).all(|(sign, &value)| match sign {
            Sign::Zero => value == 0,
            Sign::NotNegative => value >= 0,
            Sign::Positive => value > 0,
        })
    }

    /// Visits each solution under the heaps whose [`columns`] are `old`, as a way to read its heaps.
    pub fn each_solution(
        &self,
        old: &[u8],
        budget: &Budget,
        mut visit: impl FnMut(&dyn Fn(usize) -> Natural) -> Flow,
    ) -> Flow {
        let open = |before, solutions_before| Level {
            before,
            chosen: 0,
            next: Some(self.free),
            solutions_before,
        };
        let mut path = vec![open([0; 16], 0)];
        let mut dead = HashSet::new();
        let mut solutions = 0;
        let mut meter = Meter::new(budget);
        while let Some(depth) = path.len().checked_sub(1).filter(|_| !old.is_empty()) {
            meter.spend(STEPS_PER_CHOICE)?;
            match self.advance(&mut path[depth], old[depth]) {
                Some(after) if depth + 1 == old.len() && self.is_solved(&after) => {
                    solutions += 1;
                    visit(&|place| heap_at(&path, place))?;
                }
                Some(after) if depth + 1 == old.len() || dead.contains(&(depth + 1, after)) => {}
                Some(after) => path.push(open(after, solutions)),
                None => {
                    let level = path.pop().filter(|level| level.solutions_before == solutions);
                    dead.extend(level.map(|level| (depth, level.before)));
                    if dead.len() % 4096 == 1 {
                        // A full set moves to one of twice the size.
                        let room = 2 * dead.capacity() * size_of::<(usize, Lanes)>();
                        budget.check_room(room as u128, "the search for a move")?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn heap_at(path: &[Level], place: usize) -> Natural {
    let byte =
        |bits: &[Level]| bits.iter().fold(0, |byte, level| byte << 1 | level.chosen >> place & 1);
    Natural::from_le_bytes(&path.rchunks(8).map(byte).collect::<Vec<u8>>())
}
