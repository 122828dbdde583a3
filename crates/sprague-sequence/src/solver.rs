//! Answers the planner's questions about a heap, from its table or from a proved period.

use std::time::{Duration, Instant};

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::{Known, Period};
use sprague_core::{
    AnyGame, Error, ErrorKind, Methods, Moves, Natural, Options, Part, Result, Value,
};
use sprague_rules::code::Code;

use crate::heap_moves::HeapMoves;
use crate::{BYTES_PER_HEAP, Sequence, generator};

/// How long a period is sought when the caller set no deadline.
const PATIENCE: Duration = Duration::from_secs(4);
/// After that, a table is still finished if it looks like taking no longer than this.
const LONGEST_TABLE: Duration = Duration::from_secs(60);

pub struct SequenceSolver {
    sequence: Sequence,
    /// A pattern that stands in for a period, where conjectures are allowed.
    pattern: Option<Known<Period>>,
}

impl SequenceSolver {
    pub fn new(code: &Code) -> Self {
        Self { sequence: Sequence::new(code), pattern: None }
    }

    fn known_period(&self) -> Option<&Known<Period>> {
        self.sequence.period().or(self.pattern.as_ref())
    }

    /// Computes until the table holds `heap`, giving `None`, or until a period covers it.
    fn reach(&mut self, heap: &Natural, options: &Options) -> Result<Option<Known<Period>>> {
        let end = u64::try_from(heap + 1u8).unwrap_or(u64::MAX);
        let seek_period = options.methods == Methods::Best;
        let fits =
            options.budget.check_memory(u128::from(end) * BYTES_PER_HEAP, "the table of values");
        let budget = match fits {
            Err(error) if !seek_period => {
                return Err(
                    error.with_help("allow more with --memory, or leave out --no-shortcuts")
                );
            }
            Err(_) => options.budget.or_timeout(PATIENCE),
            Ok(()) => options.budget.clone(),
        };
        let started = Instant::now();
        while self.sequence.len() < end {
            if let Some(period) = self.known_period() {
                return Ok(Some(period.clone()));
            }
            let (before, lap) = (self.sequence.len(), Instant::now());
            budget.report("heaps", before, fits.is_ok().then_some(end), "");
            let mut grown = self.sequence.grow(end, seek_period, &budget);
            let laps_left =
                (end - self.sequence.len()) as f64 / (self.sequence.len() - before) as f64;
            let too_slow = lap.elapsed().as_secs_f64() * laps_left > LONGEST_TABLE.as_secs_f64();
            let out_of_patience = !budget.has_deadline() && started.elapsed() > PATIENCE;
            if too_slow && out_of_patience && self.known_period().is_none() {
                grown = grown.and(Err(Error::too_large("the table would take minutes or more")));
            }
            if let Err(error) = grown {
                self.pattern =
                    self.sequence.pattern().filter(|_| seek_period && options.conjectures);
                if self.pattern.is_none() || error.kind() == ErrorKind::Cancelled {
                    return Err(self.out_of_reach(heap, error, seek_period));
                }
            }
        }
        Ok(None)
    }

    fn out_of_reach(&self, heap: &Natural, cause: Error, sought_period: bool) -> Error {
        let last = self.sequence.len().saturating_sub(1);
        let found = match sought_period {
            true => format!("no period is proved up to heap {last}"),
            false => format!("the values are known up to heap {last}"),
        };
        let flag =
            if cause.kind() == ErrorKind::Memory { "--memory SIZE" } else { "--timeout SECONDS" };
        let help = match self.sequence.pattern() {
            Some(pattern) if sought_period => {
                format!(
                    "the values seem to have {}; --conjectures answers from that",
                    pattern.answer
                )
            }
            _ => format!("go further with {flag}"),
        };
        cause
            .context(format!("heap {} is out of reach, and {found}", shorten(heap)))
            .with_help(help)
    }
}

impl Solver<AnyGame> for SequenceSolver {
    fn value(&mut self, _: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Value> {
        let Some(heap) = at.heap() else { return Ok(None) };
        Ok(Some(match self.reach(&heap, oracle.options())? {
            Some(period) => period.map(|period| self.sequence.value_by(&period, &heap).into()),
            None => {
                let index = usize::try_from(heap).expect("the table holds this heap");
                Known::computed(u64::from(self.sequence.values[index]).into(), generator::METHOD)
            }
        }))
    }

    fn moves_to(
        &mut self,
        game: &AnyGame,
        at: &Part,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        let (Goal::Value(target), Some(heap)) = (goal, at.heap()) else { return Ok(None) };
        let known = self.reach(&heap, oracle.options())?;
        let period = known.as_ref().map(|known| known.answer);
        let Sequence { code, values, .. } = &self.sequence;
        if period.is_some_and(|period| period.saltus > 0) && code.most_heaps() > 1 {
            return Ok(None);
        }
        let listed =
            HeapMoves { game, code, values, period, heap: &heap }.offer(target.size(), moves);
        let computed = Known::computed(Coverage::All, generator::METHOD);
        known.map_or(computed, |known| known.map(|_| Coverage::All)).listing(listed)
    }

    fn period(&mut self, _: &AnyGame, oracle: &mut dyn Oracle) -> Answer<Period> {
        match self.reach(&u64::MAX.into(), oracle.options()) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(None),
            reached => reached,
        }
    }
}
