//! Binary search over numbers of any size.

use std::ops::Range;

use crate::{Natural, Result};

/// The least number in `range` that passes `test`, or the end of the range if none does. The test
/// must pass from some point on. The cost is logarithmic in the distance from `guess`.
pub(super) fn least(
    range: Range<Natural>,
    guess: Natural,
    mut test: impl FnMut(&Natural) -> Result<bool>,
) -> Result<Natural> {
    let Range { start: mut low, end: mut high } = range;
    let mut probe = guess;
    let mut stride = Natural::ONE;
    while low < high {
        probe = probe.clamp(low.clone(), &high - 1u8);
        let passes = test(&probe)?;
        if passes {
            high = probe
        } else {
            low = probe + 1u8
        }
        // Strides double away from the guess, until the middle is nearer.
        let step = ((&high - &low) >> 1).min(stride.clone());
        stride = &step << 1 | Natural::ONE;
        probe = if passes { &high - step } else { &low + step };
    }
    Ok(high)
}
