//! The minimum excluded value of a list and of a bit set.

/// The least number that is not among `values`.
pub fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let mut values: Vec<u64> = values.into_iter().collect();
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + u64::from(value == least))
}

/// The least number that is not in a bit set, of which `full_words` words are known to be full and
/// `rest` gives those that follow. No word is read after the first with a gap.
#[inline(always)]
pub fn mex_of_bits(full_words: usize, rest: impl IntoIterator<Item = u64>) -> usize {
    let mut index = full_words;
    for word in rest {
        if word != u64::MAX {
            return 64 * index + word.trailing_ones() as usize;
        }
        index += 1;
    }
    64 * index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bit_set_has_the_mex_of_its_members() {
        for gap in 0..=192 {
            let members = || (0..192).filter(|&member| member != gap && member != gap + 70);
            let mut words = [0; 3];
            members().for_each(|member| words[member / 64] |= 1 << (member % 64));
            assert_eq!(mex(members().rev().map(|member| member as u64)), gap as u64);
            for full in 0..=gap / 64 {
                assert_eq!(mex_of_bits(full, words[full..].iter().copied()), gap);
            }
        }
    }
}
