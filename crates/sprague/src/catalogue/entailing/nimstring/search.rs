//! Nimstring values by the local rules, component by component.
//!
//! Coins are renumbered by their surroundings, so most components of one shape share an entry. The
//! key is the whole renumbered list of strings: a poor numbering costs time and never a value.

use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::{Known, mex};

use super::Nimstring;
use crate::catalogue::graphs::strings::Strings;
use crate::{Budget, Error, Limit, Result, Value};

/// The cost of one option, for each string in it.
const STEPS_PER_STRING: usize = 20;
/// The search recurses once for each string of a component.
const MAX_STRINGS: usize = 250;

/// A string between numbered coins, where 0 is the ground.
type Tie = (u32, u32);
type Ties = SmallVec<[Tie; 32]>;
type PerCoin<T> = SmallVec<[T; 24]>;
type ComponentKey = SmallVec<[(u8, u8); 24]>;

#[derive(Default)]
pub(super) struct LocalRules {
    /// The components in which no coin can be taken, and which so are not loony.
    values: HashMap<ComponentKey, u64>,
}

fn coin_count(ties: &[Tie]) -> usize {
    ties.iter().map(|&(a, b)| a.max(b) as usize + 1).max().unwrap_or(1)
}

/// Takes every coin that can be taken. `None` if the position is loony.
fn after_captures(mut ties: Ties) -> Option<Ties> {
    let mut degrees: PerCoin<usize> = smallvec![0; coin_count(&ties)];
    for end in ties.iter().flat_map(|&(a, b)| [a, b]) {
        degrees[end as usize] += 1;
    }
    // The ground is never taken, however few strings it has.
    degrees[0] += 3;
    let other_end = |ties: &mut Ties, coin: u32| {
        let (a, b) = ties.swap_remove(ties.iter().position(|&(a, b)| a == coin || b == coin)?);
        Some(a ^ b ^ coin)
    };
    while let Some(coin) = degrees.iter().position(|&degree| degree == 1) {
        let next = other_end(&mut ties, coin as u32)?;
        degrees[coin] = 0;
        degrees[next as usize] -= 1;
        if degrees[next as usize] == 1 {
            let beyond = other_end(&mut ties, next)? as usize;
            if degrees[beyond] > 1 {
                return None;
            }
            (degrees[next as usize], degrees[beyond]) = (0, 0);
        }
    }
    Some(ties)
}

/// The strings of each set of coins that hang together. The ground joins nothing.
fn components(ties: &[Tie]) -> SmallVec<[Ties; 2]> {
    let mut leaders: PerCoin<u32> = (0..coin_count(ties) as u32).collect();
    let leader = |leaders: &mut PerCoin<u32>, mut coin: u32| {
        while leaders[coin as usize] != coin {
            leaders[coin as usize] = leaders[leaders[coin as usize] as usize];
            coin = leaders[coin as usize];
        }
        coin
    };
    for &(a, b) in ties.iter().filter(|&&(a, b)| a.min(b) != 0) {
        let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
        leaders[a as usize] = b;
    }
    let mut places: PerCoin<Option<usize>> = smallvec![None; leaders.len()];
    let mut found = SmallVec::<[Ties; 2]>::new();
    for &(a, b) in ties {
        let place = *places[leader(&mut leaders, a.max(b)) as usize].get_or_insert_with(|| {
            found.push(Ties::new());
            found.len() - 1
        });
        found[place].push((a, b));
    }
    found
}

/// The component with its coins numbered from 1, by three rounds of colour refinement.
fn shape(ties: &[Tie]) -> ComponentKey {
    let stir = |colour: u64| (colour ^ colour >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut colours: PerCoin<u64> = smallvec![0; coin_count(ties)];
    for _ in 0..3 {
        colours[0] = 2;
        let stirred: PerCoin<u64> = colours.iter().map(|&colour| stir(colour)).collect();
        for (from, to) in ties.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            colours[to as usize] = colours[to as usize].wrapping_add(stirred[from as usize]);
        }
    }
    let mut coins: PerCoin<u32> = ties.iter().flat_map(|&(a, b)| [a, b]).collect();
    coins.retain(|coin| *coin != 0);
    coins.sort_unstable_by_key(|&coin| (colours[coin as usize], coin));
    let mut numbers: PerCoin<u8> = smallvec![0; colours.len()];
    (1..=u8::MAX).zip(coins.iter().dedup()).for_each(|(new, &old)| numbers[old as usize] = new);
    let ends = ties.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize]));
    let mut shape: ComponentKey = ends.map(|(a, b)| (a.min(b), a.max(b))).collect();
    shape.sort_unstable();
    shape
}

impl LocalRules {
    /// The nimber of a position, or `None` if it is loony.
    fn nimber(&mut self, ties: Ties, budget: &Budget) -> Result<Option<u64>> {
        let Some(ties) = after_captures(ties) else { return Ok(None) };
        let mut sum = 0;
        for component in components(&ties) {
            if component.len() > MAX_STRINGS {
                return Err(Error::too_large(format!(
                    "{} strings hang together, over the search's limit of {MAX_STRINGS}",
                    component.len()
                )));
            }
            sum ^= self.component(shape(&component), budget)?;
        }
        Ok(Some(sum))
    }

    fn component(&mut self, shape: ComponentKey, budget: &Budget) -> Result<u64> {
        if let Some(&value) = self.values.get(&shape) {
            return Ok(value);
        }
        let steps = STEPS_PER_STRING * shape.len().pow(2);
        budget.spend(steps as u64).map_err(|error| error.context("the search was not finished"))?;
        let mut options = Vec::new();
        for cut in (0..shape.len()).filter(|&cut| shape[..cut].last() != Some(&shape[cut])) {
            let mut left: Ties = shape.iter().map(|&(a, b)| (a.into(), b.into())).collect();
            left.swap_remove(cut);
            options.extend(self.nimber(left, budget)?);
        }
        if self.values.len().is_multiple_of(1024) {
            budget.report("positions", self.values.len() as u64, None, "");
        }
        budget.reserve_entry(&mut self.values, "the search")?;
        Ok(*self.values.entry(shape).or_insert(mex(options)))
    }
}

impl Solver<Nimstring> for LocalRules {
    fn value(&mut self, _: &Nimstring, at: &Strings, oracle: &mut dyn Oracle) -> Answer<Value> {
        let ties = at.numbered().1.into_iter().map(|(a, b)| (a as u32, b as u32)).collect();
        let nimber = self.nimber(ties, &oracle.budget().limited(Limit::CATALOGUE_ENGINE))?;
        let method = "a search by Nimstring's rules for captures";
        Ok(Some(Known::proved(nimber.map_or(Value::Loony, Value::from), method)))
    }
}
