//! Closed forms of Node-Kayles for all that play can leave of a level-regular tree of height up to
//! three. `docs/internals/proofs-graphs.md` has the proofs.

use crate::Natural;

pub(crate) const SHALLOW: &str = "the closed forms for trees of height up to three";

/// A number, as far as the formulas depend on it: 0, 1, 2, or else 3 if odd and 4 if even.
fn reduced(count: &Natural) -> u8 {
    u8::try_from(count).ok().filter(|&count| count <= 2).unwrap_or(4 - count % 2u8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shallow {
    Leaf,
    /// A root with leaves, whose number is even or odd.
    Star {
        even: bool,
    },
    /// A root whose children are such stars, all of one kind.
    Hub {
        even: bool,
        odd_count: bool,
    },
    /// A root whose children are leaves, and hubs with stars of one kind.
    Crown {
        value: u32,
    },
}

impl Shallow {
    /// The tree whose root has so many children of each kind, if a formula covers it.
    pub fn with_children(children: &[(Self, &Natural)]) -> Option<Self> {
        let count = |is_kind: &dyn Fn(Self) -> bool| {
            reduced(
                &children.iter().filter(|(kind, _)| is_kind(*kind)).map(|(_, count)| *count).sum(),
            )
        };
        let (all, leaves) = (count(&|_| true), count(&|kind| kind == Self::Leaf));
        let all_are =
            |is_kind: &dyn Fn(Self) -> bool| children.iter().all(|(kind, _)| is_kind(*kind));
        Some(match children.iter().map(|(kind, _)| *kind).find(|&kind| kind != Self::Leaf) {
            None if all == 0 => Self::Leaf,
            None => Self::Star { even: all % 2 == 0 },
            Some(star @ Self::Star { even }) if all_are(&|kind| kind == star) => {
                Self::Hub { even, odd_count: all % 2 == 1 }
            }
            Some(Self::Hub { even, .. }) => {
                let hub = |odd_count| Self::Hub { even, odd_count };
                all_are(&|kind| [Self::Leaf, hub(false), hub(true)].contains(&kind))
                    .then_some(())?;
                let odd_hubs = count(&|kind| kind == hub(true));
                Self::Crown { value: crown(even, all, leaves > 0, odd_hubs % 2 == 1) }
            }
            _ => return None,
        })
    }

    pub fn value(self) -> u32 {
        match self {
            Self::Leaf | Self::Star { even: false } | Self::Hub { even: true, .. } => 1,
            Self::Star { even: true } | Self::Hub { odd_count: true, .. } => 2,
            Self::Hub { .. } => 3,
            Self::Crown { value } => value,
        }
    }
}

/// The value of a crown with this reduced number of children, and an odd or even total of stars.
fn crown(even_stars: bool, children: u8, has_leaf: bool, odd_total: bool) -> u32 {
    let odd_children = children % 2 == 1;
    match (even_stars, odd_total) {
        (true, true) if children == 1 => 3,
        (true, true) => odd_children.into(),
        (false, false) if !has_leaf => 1,
        (false, true) if has_leaf && !odd_children => 3,
        (false, true) => 0,
        (_, false) => 2 - u32::from(odd_children),
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use sprague_core::value::mex;

    use super::*;

    /// `counts[j]` children of the root have j stars each.
    fn value(even: bool, counts: &[u8]) -> u32 {
        let counts = counts.iter().map(|&count| Natural::from(count)).collect_vec();
        let children = counts.iter().enumerate().filter(|(_, count)| !count.is_zero());
        let children = children.map(|(stars, count)| (child(even, stars), count)).collect_vec();
        Shallow::with_children(&children).unwrap().value()
    }

    fn child(even: bool, stars: usize) -> Shallow {
        if stars == 0 { Shallow::Leaf } else { Shallow::Hub { even, odd_count: stars % 2 == 1 } }
    }

    /// The finite check to which the proof reduces the theorem.
    #[test]
    fn the_value_of_a_crown_is_the_mex_of_its_options() {
        let boxes = (0..5).map(|_| 0..=4u8).multi_cartesian_product();
        for (counts, even) in boxes.cartesian_product([false, true]) {
            let stars = |count: usize| (count % 2) as u32 * Shallow::Star { even }.value();
            let odd = || counts.iter().positions(|&count| count % 2 == 1);
            let children = odd().fold(0u32, |sum, j| sum ^ child(even, j).value());
            let mut options = vec![stars(odd().sum())];
            for j in counts.iter().positions(|&count| count > 0) {
                let leaves = u32::from(!even && j % 2 == 1);
                options.push(children ^ child(even, j).value() ^ leaves);
                if j > 0 {
                    let mut after = counts.clone();
                    after[j] -= 1;
                    options.push(value(even, &after) ^ stars(j - 1));
                    after[j - 1] += 1;
                    options.push(value(even, &after) ^ u32::from(even));
                }
            }
            assert_eq!(
                mex(options.into_iter().map(u64::from)),
                u64::from(value(even, &counts)),
                "{counts:?}"
            );
        }
    }
}
