//! Finds the automaton of a game's losing positions or values from its tables, and proves it.
//!
//! Each number system is a line of search that asks for tables of more and more digits. The lines
//! take turns by what they have cost, and share the largest table. Nothing here is trusted: only
//! the prover's verdict counts.

mod facts;
mod hypothesis;
mod layers;
mod mending;
mod sample;

use itertools::Itertools;
use sprague_core::{Budget, Convention, Error, ErrorKind, Limit, Meter, Result};

use crate::{Automaton, Model, Proof, Prover, System};
use facts::Facts;
use hypothesis::Hypothesis;
use layers::{Layers, column_bits};
pub use sample::Sample;

const MAX_STATES: usize = 3000;
/// So many states that are still growing are not mended within the default limit.
const MAX_GROWING: usize = 600;
const MAX_COLUMN_BITS: u32 = 12;
const MAX_SIDE: u64 = 1 << 21;
/// The most positions in a table of outcomes. One of values, which lists them all, has fewer.
const MAX_POSITIONS: [f64; 2] = [3e8, 2e7];
/// A constant above this may be the reason why a search fails.
const FAR_CONSTANT: u32 = 1 << 16;
/// The steps for a first try at a proof.
const FIRST_ALLOWANCE: u64 = 8_000_000;

/// What is learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sought {
    /// The losing positions under a convention.
    Losing(Convention),
    /// The values under a convention.
    Values(Convention),
}

impl Sought {
    /// Whether a member has a value after its position.
    pub fn is_values(self) -> bool {
        matches!(self, Self::Values(_))
    }
}

/// Gives the sample of the positions whose coordinates are below a side. For values each member
/// ends in its value.
pub type Tables<'a> = dyn FnMut(u64, &Budget) -> Result<Sample> + 'a;

/// The search in one system.
struct Line {
    system: System,
    /// Its steps count so many times against it, since a later system is less likely.
    handicap: u64,
    prover: Option<Prover>,
    /// The length of the next table.
    digits: usize,
    /// The states of each hypothesis so far.
    sizes: Vec<usize>,
    spent: u64,
    /// A hypothesis that is neither proved nor refuted, and the steps for its next try.
    open: Option<(Hypothesis, u64)>,
    refuted: Option<Automaton>,
    /// Whether a suspicion about this hypothesis could not be mended.
    was_misled: bool,
    /// Whether it asks for no more tables.
    is_exhausted: bool,
}

struct Learner<'a> {
    model: &'a Model,
    sought: Sought,
    limit: Limit,
    tables: &'a mut Tables<'a>,
    /// What the first table cost. It is so small that this is the cost of compiling the rules.
    first_cost: Option<u64>,
    /// The largest table, its side and what it cost beyond that.
    table: Option<(Sample, u64, u64)>,
    facts: Facts,
}

/// Learns and proves a solution in one of the systems, of which the first is the likeliest. It
/// starts no table that would pass `limit`. A search that fails gives a limit as its error.
pub fn learn<'a>(
    model: &'a Model,
    systems: &[System],
    sought: Sought,
    limit: Limit,
    tables: &'a mut Tables<'a>,
    meter: &mut Meter,
) -> Result<(Prover, Proof)> {
    let facts = Facts::default();
    let mut learner =
        Learner { model, sought, limit, tables, first_cost: None, table: None, facts };
    let fits = |system: &&System| {
        column_bits(system, learner.tracks()).is_some_and(|bits| bits <= MAX_COLUMN_BITS)
    };
    let mut lines = systems.iter().filter(fits).zip(0..).map(Line::new).collect_vec();
    let Some(first) = lines.first_mut() else {
        return Err(Error::too_large("a position has too many numbers to learn from a table"));
    };
    if first.prover.insert(Prover::new(model, &first.system, meter)?).ranking(meter)?.is_none() {
        return Err(Error::too_large("no linear ranking shows that play ends").with_help(
            "see that every move changes something, which `for k in 0..x` may not. If the numbers \
                 cannot grow for ever, state their bound with `require`",
        ));
    }
    match learner.search(&mut lines, meter) {
        Ok(Some(found)) => Ok(found),
        Ok(None) => Err(Error::too_large(failure(&lines, model))),
        Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => {
            Err(error.context(failure(&lines, model)))
        }
        Err(error) => Err(error),
    }
}

/// What the search saw: in each system, the states that the last tables needed.
fn failure(lines: &[Line], model: &Model) -> String {
    let seen = lines.iter().filter(|line| !line.sizes.is_empty()).collect_vec();
    let counts = seen.iter().map(|line| {
        let sizes = line.sizes.iter().tail(4).collect_vec();
        // The first table has two digits.
        let sides = line.system.places(line.sizes.len() + 2).into_iter().tail(sizes.len());
        let (sizes, sides) = (sizes.iter().format(", "), sides.format(", "));
        format!("in {}, {sizes} below {sides}", line.system)
    });
    let counts = counts.format("; ");
    let saw = match seen.first() {
        None => "no automaton was found".to_owned(),
        Some(line) if line.is_growing() => {
            format!("no automaton was found, and the states keep growing with the heaps ({counts})")
        }
        Some(_) => format!("no automaton was proved (the states that the heaps need: {counts})"),
    };
    match model.rules().program().largest_constant() {
        far if far > FAR_CONSTANT.into() => format!(
            "{saw}; the rules name {far}, which is too far out for tables, but a claim may be proved"
        ),
        _ => saw,
    }
}

impl Line {
    fn new((system, rank): (&System, u64)) -> Self {
        Self {
            system: system.clone(),
            handicap: (1 + 2 * rank).min(6),
            prover: None,
            digits: 2,
            sizes: Vec::new(),
            spent: 0,
            open: None,
            refuted: None,
            was_misled: false,
            is_exhausted: false,
        }
    }

    fn side(&self) -> u64 {
        u64::try_from(&self.system.places(self.digits + 1)[self.digits]).unwrap_or(u64::MAX)
    }

    /// Whether the last digit added less than a tenth to the states.
    fn is_level(&self) -> bool {
        matches!(self.sizes[..], [.., before, after] if 10 * after < 11 * before)
    }

    /// Whether each of the last two digits added a tenth or more to the states.
    fn is_growing(&self) -> bool {
        let last = self.sizes.iter().tail(3).tuple_windows();
        last.filter(|&(before, after)| 10 * after >= 11 * before).count() == 2
    }
}

impl Learner<'_> {
    fn tracks(&self) -> usize {
        self.model.width() + usize::from(self.sought.is_values())
    }

    fn positions(&self, side: u64) -> f64 {
        let axes = self.model.width() - usize::from(self.model.tag().is_some());
        (0..axes).fold(1.0, |count, _| count * side as f64)
    }

    /// The steps that a table is likely to take, with the work of reading it.
    fn forecast(&self, side: u64) -> u64 {
        let filling = match &self.table {
            Some((_, old, _)) if side <= *old => 0.0,
            Some((_, old, cost)) => {
                let growth = (side as f64 / *old as f64).sqrt();
                *cost as f64 * self.positions(side) / self.positions(*old) * growth
            }
            None => 0.0,
        };
        (filling + self.positions(side)) as u64
    }

    /// The cheapest thing that a line can do next: its cost, and whether it is a proof.
    fn next_turn(&self, line: &Line, budget: &Budget) -> Option<(u64, bool)> {
        let (side, most) = (line.side(), MAX_POSITIONS[usize::from(self.sought.is_values())]);
        let bits = column_bits(&line.system, self.tracks())? as usize * line.digits;
        let is_small = side <= MAX_SIDE && self.positions(side) <= most && bits <= 127;
        let table = (is_small && !line.is_exhausted).then(|| self.forecast(side));
        let table = table.filter(|&cost| budget.afford(cost.into(), self.limit).is_ok());
        let proof = line.open.as_ref().map(|&(_, allowance)| (allowance, true));
        table.map(|cost| (cost, false)).into_iter().chain(proof).min()
    }

    fn search(&mut self, lines: &mut [Line], meter: &mut Meter) -> Result<Option<(Prover, Proof)>> {
        loop {
            let turns = lines.iter_mut().filter_map(|line| {
                let (cost, is_proof) = self.next_turn(line, meter.budget())?;
                Some((
                    line.spent.saturating_add(cost).saturating_mul(line.handicap),
                    is_proof,
                    line,
                ))
            });
            let Some((_, is_proof, line)) = turns.min_by_key(|turn| turn.0) else {
                return Ok(None);
            };
            let before = meter.spent();
            if !is_proof {
                self.read_table(line, meter)?;
            }
            // In a less likely system, a hypothesis that is still changing waits its turn.
            let is_steady = line.sizes.iter().tail(2).all_equal() && line.sizes.len() > 1;
            if (is_proof || is_steady || line.handicap == 1)
                && let Some(proof) = self.try_proof(line, meter)?
            {
                return Ok(line.prover.take().map(|prover| (prover, proof)));
            }
            line.spent += meter.spent() - before;
        }
    }

    fn read_table(&mut self, line: &mut Line, meter: &mut Meter) -> Result<()> {
        let side = line.side();
        if self.table.as_ref().is_none_or(|(_, old, _)| *old < side) {
            let own = meter.budget().capped(Limit::given(u64::MAX));
            match (self.tables)(side, &own) {
                Ok(sample) => {
                    if let Some(found) = sample.symmetries(meter)?.filter(|_| side >= 8) {
                        self.facts.symmetries = found;
                    }
                    let fixed = *self.first_cost.get_or_insert(own.spent());
                    self.table = Some((sample, side, own.spent().saturating_sub(fixed)));
                }
                Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size) => {
                    line.is_exhausted = true;
                    return meter.budget().check();
                }
                Err(error) => return Err(error),
            }
            line.spent += own.spent();
        }
        let (sample, ..) = self.table.as_ref().expect("a table was just made");
        let layers = Layers::new(sample, &line.system, line.digits, meter)?;
        let found = Hypothesis::new(layers, &line.system, self.tracks(), MAX_STATES, meter)?;
        line.digits += 1;
        line.was_misled = false;
        self.facts.drop_suspicions();
        line.sizes.extend(found.as_ref().map(Hypothesis::states));
        let is_deep = side >= 128 && self.positions(side) >= 250_000.0 && line.sizes.len() >= 5;
        let is_large = found.as_ref().is_none_or(|found| found.states() >= 60);
        let is_vast = line.sizes.last() > Some(&MAX_GROWING) && !meter.budget().is_lifted();
        line.is_exhausted =
            found.is_none() || (is_deep && is_large || is_vast) && line.is_growing();
        // A hypothesis that the new table confirms keeps the steps that its proof was found to need.
        let is_same = |old: &Hypothesis| line.sizes.last() == Some(&old.states());
        let earned = line.open.as_ref().filter(|(old, _)| is_same(old)).map_or(0, |open| open.1);
        let allowance = FIRST_ALLOWANCE.max(line.spent / 2).max(earned);
        line.open = found.filter(|_| !line.is_exhausted).map(|found| (found, allowance));
        Ok(())
    }
}
