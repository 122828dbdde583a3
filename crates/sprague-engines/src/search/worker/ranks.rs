//! Puts a few numbers in order without a branch on them, which a sort would mostly guess wrong.

use sprague_core::processor::InstructionSet;

use crate::search::lanes::{LANES, Words, with_words};

/// With more numbers than this, a sort is faster.
const MOST_COUNTED: usize = 64;

/// Sorts numbers that all differ.
pub(super) fn sort_distinct(numbers: &mut [u64]) {
    match InstructionSet::chosen() {
        set if numbers.len() <= MOST_COUNTED && set != InstructionSet::Portable => {
            with_words!(set, V, evidence => sort_by_counting::<V>(evidence, numbers));
        }
        _ => numbers.sort_unstable(),
    }
}

/// Each number goes to the place that the count of lesser ones gives.
#[inline(always)]
fn sort_by_counting<V: Words>(evidence: V::Evidence, numbers: &mut [u64]) {
    let mut unsorted = [0; MOST_COUNTED];
    unsorted[..numbers.len()].copy_from_slice(numbers);
    let count = numbers.len();
    for (chunk, &words) in unsorted.as_chunks().0[..count.div_ceil(LANES)].iter().enumerate() {
        let vector = V::load(evidence, words);
        let mut places = vector.all(0);
        for &other in &unsorted[..count] {
            places = places.minus(vector.all(other).less(vector));
        }
        for (place, number) in places.words().into_iter().zip(words).take(count - LANES * chunk) {
            numbers[place as usize] = number;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_sorts_with_every_instruction_set() {
        for set in InstructionSet::available() {
            for count in 0..=MOST_COUNTED as u64 {
                let scattered = |at: u64| (at + count).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let mut numbers: Vec<u64> = (0..count).map(scattered).collect();
                let mut sorted = numbers.clone();
                sorted.sort_unstable();
                with_words!(set, V, evidence => sort_by_counting::<V>(evidence, &mut numbers));
                assert_eq!(numbers, sorted, "{}", set.name());
            }
        }
    }
}
