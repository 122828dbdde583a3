//! Interpreted positions, split and turned as the lines say, as a space of numbers.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use sprague_core::table::cell::FIRST_VALUE;
use sprague_core::{Budget, Error, Game, Meter, Result};
use sprague_rules::language::assumed::Tester;
use sprague_rules::language::{RuleGame, Target};

use crate::search::driver::Search;
use crate::search::ground::rules::size;
use crate::search::saved::SavedValues;
use crate::search::sets::Setup;
use crate::search::{Grundy, Space};

const WHAT: &str = "the search";
const STEPS_PER_PART: usize = 100;
/// How many positions keep their nodes, which spares splitting and turning them again.
const MAX_RECENT: usize = 1 << 16;

/// The number of a position, and its size.
type Node = (u32, u32);

struct Met {
    numbers: HashMap<Target, u32>,
    positions: HashMap<u32, Target>,
    /// The number of the next position. A checkpoint holds numbers as it does cells.
    next: u32,
    saved: Option<SavedValues>,
    recent: HashMap<Target, Vec<Node>>,
    tester: Tester,
    /// The steps that tests may still take.
    credit: i64,
}

pub(super) struct AssumedSpace {
    pub rules: RuleGame,
    pub splits: bool,
    met: Mutex<Met>,
}

impl AssumedSpace {
    pub fn new(rules: &RuleGame, splits: bool, credit: i64) -> Self {
        let (numbers, positions, saved, recent) = Default::default();
        let tester = Tester::new(rules);
        let met = Met { numbers, positions, next: FIRST_VALUE, saved, recent, tester, credit };
        Self { rules: rules.clone(), splits, met: met.into() }
    }

    /// A search that goes on from any checkpoint, which has one section for the numbers of the
    /// positions and one for what is known of them.
    pub fn search(self, setup: &Setup<'_>) -> Result<Search<Self, 1>> {
        let program = self.rules.program();
        let identity = format!("assumed\n{}\n{}", self.rules.name(), program.source.text());
        let table = setup.checkpoint(&identity, Vec::new)?;
        if let Some(table) = &table {
            let Met { numbers, positions, next, saved, .. } = &mut *self.met();
            *saved = SavedValues::resume(setup, || identity, numbers)?;
            for (position, &number) in &*numbers {
                setup.budget.reserve_entry(positions, WHAT)?;
                positions.insert(number, position.clone());
                *next = number.saturating_add(1).max(*next);
            }
            // The table may have been saved later. No number in it may pass to another position.
            table.load_entries::<1>(|entry| {
                *next = (entry.key[0] as u32).saturating_add(1).max(*next);
                Ok(())
            })?;
        }
        // The positions themselves take most of the memory.
        let mut search = Search::new(self, setup.convention, setup.memory / 8, setup.budget)?;
        table.map(|table| search.resume(table, setup.budget)).transpose()?;
        Ok(search)
    }

    /// Saves the numbers at the end of a question.
    pub fn finish(&self, was_stopped: bool) -> Result<()> {
        let Met { saved, numbers, .. } = &mut *self.met();
        saved.as_mut().map_or(Ok(()), |saved| saved.finish(numbers, was_stopped))
    }

    fn met(&self) -> MutexGuard<'_, Met> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The nodes whose sum stands for these positions.
    fn nodes(&self, sum: &[Target], meter: &mut Meter) -> Result<Vec<Node>> {
        let (mut nodes, met) = (Vec::new(), &mut *self.met());
        for whole in sum {
            meter.spend(STEPS_PER_PART + size(whole))?;
            if let Some(known) = met.recent.get(whole) {
                nodes.extend(known);
                continue;
            }
            let (before, first) = (meter.spent(), nodes.len());
            if met.credit > 0 {
                met.tester.test(whole, meter)?;
            }
            let tested = meter.spent();
            let parts = match self.splits {
                true => self.rules.assumed_parts(whole, meter)?,
                false => vec![whole.clone()],
            };
            for part in parts {
                let image = self.rules.assumed_image(&part, meter)?;
                let size = size(&image);
                meter.spend(STEPS_PER_PART + size)?;
                meter.budget().reserve_entry(&mut met.numbers, WHAT)?;
                meter.budget().reserve_entry(&mut met.positions, WHAT)?;
                let too_many = || Error::too_large("the search has met over 2^32 positions");
                let after = met.next.checked_add(1).ok_or_else(too_many)?;
                let number = met.numbers.entry(image).or_insert_with_key(|image| {
                    met.positions.insert(met.next, image.clone());
                    std::mem::replace(&mut met.next, after)
                });
                nodes.push((*number, size.min(1 << 15) as u32));
            }
            if met.recent.len() == MAX_RECENT {
                met.recent.clear();
            }
            meter.budget().reserve_entry(&mut met.recent, WHAT)?;
            met.recent.insert(whole.clone(), nodes[first..].to_vec());
            met.credit += (meter.spent() - tested) as i64 - (tested - before) as i64;
        }
        met.saved.as_mut().map(|saved| saved.tick(&met.numbers)).transpose()?;
        Ok(nodes)
    }
}

impl Space<1> for AssumedSpace {
    type Node = Node;

    const ENDS: bool = false;

    fn options(
        &self,
        &(place, _): &Node,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], Grundy),
    ) -> Result<()> {
        let at = self.met().positions[&place].clone();
        for sum in self.rules.option_list(&at, meter)? {
            visit(&self.nodes(&sum, meter)?, 0);
        }
        Ok(())
    }

    fn key(&self, &(place, _): &Node) -> [u64; 1] {
        [place.into()]
    }

    fn difficulty(&self, &(_, size): &Node) -> u32 {
        size * size
    }
}

/// The value, or with `wanted` any number that is equal to it just if the value is.
pub(super) fn solve(
    search: &mut Search<AssumedSpace, 1>,
    root: &Target,
    wanted: Option<Grundy>,
    budget: &Budget,
) -> Result<Grundy> {
    // Threads would only wait for each other, and change which positions are tested.
    let budget = &budget.clone().with_threads(1);
    let roots = search.space().nodes(std::slice::from_ref(root), &mut Meter::new(budget))?;
    roots.iter().enumerate().try_fold(0, |sum, (index, node)| match wanted {
        Some(wanted) if index + 1 == roots.len() => {
            search.has_value(node, wanted ^ sum, budget).map(|has| wanted ^ u32::from(!has))
        }
        _ => search.value(node, budget).map(|value| sum ^ value),
    })
}
