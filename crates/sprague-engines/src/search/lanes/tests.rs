use fastrand::Rng;
use sprague_core::processor::InstructionSet;

use super::*;

/// A set whose words are empty, thin, thick or full.
fn random_set<const N: usize>(random: &mut Rng) -> Bits<N> {
    Bits(std::array::from_fn(|_| match random.u8(..5) {
        0 => 0,
        1 => 1 << random.u32(..64),
        2 => u64::MAX,
        _ => random.u64(..),
    }))
}

fn agrees_with_bits<V: Words, const N: usize>(evidence: V::Evidence, random: &mut Rng) {
    let [ours, theirs]: [[Bits<N>; LANES]; 2] =
        std::array::from_fn(|_| std::array::from_fn(|_| random_set(random)));
    let [left, right] = [&ours, &theirs].map(|sets| Boards::<V, N>::load(evidence, sets));
    let (by, chosen) = (random.usize(1..64), random.u8(..));
    for (lane, (set, other)) in ours.into_iter().zip(theirs).enumerate() {
        let pairs = [
            (left << by, set << by),
            (left >> by, set >> by),
            (left - right, set - other),
            (left ^ right, set ^ other),
            (left.least(), set.least()),
            (left.lowered(), set.lowered()),
            (left.reversed(), set.reversed()),
            (left.lesser(right), set.lesser(other)),
        ];
        for (operation, (boards, expected)) in pairs.into_iter().enumerate() {
            assert_eq!(boards.sets()[lane].0, expected.0, "operation {operation}");
        }
        assert_eq!(left.len().words()[lane], u64::from(set.len()));
        assert_eq!(left.nonempty() >> lane & 1 == 0, set.is_empty());
    }
    let kept = (0..LANES).filter(|lane| chosen >> lane & 1 == 1).map(|lane| ours[lane].0);
    let packed = left.packed(chosen).sets().map(|set| set.0);
    assert_eq!(packed[..chosen.count_ones() as usize], kept.collect::<Vec<_>>());
}

#[test]
fn every_instruction_set_does_to_each_lane_what_is_done_to_one_set() {
    let random = &mut Rng::with_seed(1);
    for set in InstructionSet::available() {
        for _ in 0..300 {
            with_words!(set, V, evidence => {
                agrees_with_bits::<V, 1>(evidence, random);
                agrees_with_bits::<V, 2>(evidence, random);
                agrees_with_bits::<V, 4>(evidence, random);
            });
        }
    }
}
