//! The engine for rules on sets, lists, words, boards and graphs: positions packed into a few words,
//! and machine code that lists their options.
//!
//! The layout is fitted to the positions that have been met. At one that does not fit, the
//! interpreter shows what is needed, and the rules are compiled again.

mod engine;
mod lists;
mod openings;
mod race;
mod space;
mod subgraphs;
#[cfg(all(test, feature = "jit"))]
mod tests;
mod values;
mod walk;

use sprague_core::value::Known;
use sprague_core::{Budget, Convention, Limit, Options, Result, Stop};
use sprague_rules::language::ir::Program;
use sprague_rules::language::{Machine, RuleGame, Target};
use sprague_rules::packed::{Extents, Layout, Locality, MAX_WORDS, Regions};

use super::Grundy;
use super::sets::Setup;
use crate::compiled::Lister;
use engine::{Engine, Packed, Setback};
pub(super) use subgraphs::SubgraphLists;

/// How often the rules are compiled for one position.
const MAX_LAYOUTS: usize = 10;
/// The options that the interpreter lists to show what the first layout needs.
const FIRST_OPTIONS: usize = 200;

pub(crate) struct PackedSolver {
    rules: RuleGame,
    /// The rules without their openings, which need not be fit to compile.
    program: Program,
    convention: Convention,
    extents: Extents,
    is_roomy: bool,
    engine: Option<Box<dyn Packed>>,
    /// The rules cannot be compiled, or have a fault that is for the interpreter to report.
    has_given_up: bool,
}

impl PackedSolver {
    pub fn new(rules: &RuleGame, convention: Convention) -> Self {
        let (rules, program) = (rules.clone(), openings::removed(rules.program()));
        let extents = Extents::new(&program);
        let (is_roomy, has_given_up) = (false, false);
        Self { rules, program, convention, extents, is_roomy, engine: None, has_given_up }
    }

    /// Whether there is code for this position already.
    pub fn covers(&self, target: &Target) -> bool {
        let fits = |layout: &Layout| self.is_opening(target) || layout.pack(target).is_some();
        self.engine.as_ref().is_some_and(|engine| fits(engine.layout()))
    }

    /// Whether there may be.
    pub fn may_cover(&self, target: &Target) -> bool {
        let fits = || self.layout_with(Extents::new(&self.program), target).is_some();
        !self.has_given_up && (self.is_opening(target) || fits())
    }

    /// The value, or with `wanted` any number that is equal to it just if the value is. In misère
    /// play `wanted` must be 0. `None` leaves the position to the interpreter.
    pub fn solve(
        &mut self,
        target: &Target,
        wanted: Option<Grundy>,
        options: &Options,
    ) -> Result<Option<Known<Grundy>>> {
        let (setup, budget) = (Setup::new(options, self.convention), &options.budget);
        if self.is_opening(target) && !self.has_given_up {
            return self.solve_opening(target, wanted, options);
        } else if self.has_given_up || !self.covers(target) && !self.start_from(target, budget) {
            return Ok(None);
        }
        for _ in 0..MAX_LAYOUTS {
            self.engine = self.engine.take().or_else(|| self.compile(budget));
            let Some(engine) = &mut self.engine else { break };
            let root = engine.layout().pack(target).expect("the extents hold the position");
            match engine.solve(&root, wanted, &setup) {
                Ok(known) => return Ok(Some(known)),
                Err(Setback::Failed(error)) => return Err(error),
                Err(Setback::Unfit(at)) if self.widen(&at, target, budget) => {}
                Err(_) => break,
            }
        }
        self.engine = None;
        budget.check()?;
        self.has_given_up = true;
        Ok(None)
    }

    /// Whether a sum has this value. `basis` is left saying how its last part was solved.
    pub fn sum_has_value(
        &mut self,
        parts: &[Target],
        wanted: Grundy,
        options: &Options,
        basis: &mut Option<Known<Grundy>>,
    ) -> Result<Option<bool>> {
        let mut sum = Grundy::from(self.convention == Convention::Misere && parts.is_empty());
        for (index, part) in parts.iter().enumerate() {
            let last = (index + 1 == parts.len()).then_some(wanted ^ sum);
            let Some(known) = self.solve(part, last, options)? else { return Ok(None) };
            sum ^= basis.insert(known).answer;
        }
        Ok(Some(sum == wanted))
    }

    fn layout_with(&self, mut extents: Extents, target: &Target) -> Option<Extents> {
        extents.include(&self.program, target)?;
        Layout::new(&self.program, &extents).map(|_| extents)
    }

    /// Fits the extents to a position and to one line of play from it.
    pub fn start_from(&mut self, root: &Target, budget: &Budget) -> bool {
        let fresh = || self.layout_with(Extents::new(&self.program), root);
        let Some(extents) = self.layout_with(self.extents.clone(), root).or_else(fresh) else {
            return false;
        };
        (self.extents, self.engine) = (extents, None);
        let (mut at, mut listed) = (Some(root.clone()), 0);
        while let Some(from) = at.take().filter(|_| listed < FIRST_OPTIONS) {
            self.include_options(&from, budget, &mut |part| {
                listed += 1;
                at = Some(part.clone());
                listed < FIRST_OPTIONS
            });
        }
        true
    }

    /// Adds the parts of a position's options to the extents, for as long as `visit` agrees. False
    /// at a fault, or at a part that cannot be packed.
    fn include_options(
        &mut self,
        (game, values): &Target,
        budget: &Budget,
        visit: &mut dyn FnMut(&Target) -> bool,
    ) -> bool {
        let (program, budget) = (&self.program, budget.capped(Limit::RULE_ANALYSIS));
        let flow = Machine::new(program, &budget, values).options(*game, &mut |_, _, parts| {
            let mut include = |part| self.extents.include(program, part).is_some() && visit(part);
            if parts.iter().all(&mut include) { Ok(()) } else { Err(Stop::Enough) }
        });
        flow.is_ok()
    }

    /// Makes room for the options of a position, or else for the work of finding them.
    fn widen(&mut self, at: &[u64], root: &Target, budget: &Budget) -> bool {
        let Some(layout) = self.engine.take().map(|engine| engine.layout().clone()) else {
            return false;
        };
        let mut all_fit = true;
        // These two may have been packed in bits that were spare.
        let at = layout.unpack(at);
        let is_listed =
            [root, &at].iter().all(|at| self.extents.include(&self.program, at).is_some())
                && self.include_options(&at, budget, &mut |part| {
                    all_fit &= layout.pack(part).is_some();
                    true
                });
        if all_fit {
            self.extents.widen_items(&self.program);
        }
        is_listed && !(all_fit && std::mem::replace(&mut self.is_roomy, true))
    }

    fn compile(&mut self, budget: &Budget) -> Option<Box<dyn Packed>> {
        let program = &self.program;
        if self.convention == Convention::Normal
            && Locality::of(program).is_some()
            && Regions::suit(&Layout::new(program, &self.extents)?)
        {
            self.extents.include_regions();
        }
        let layout = Layout::new(&self.program, &self.extents)?;
        let lister = Lister::new(&self.program, &layout, self.is_roomy, budget)?;
        let (rules, convention) = (self.rules.clone(), self.convention);
        Some(match layout.words {
            1 => Box::new(Engine::<1>::new(rules, layout, lister, convention)),
            3 => Box::new(Engine::<3>::new(rules, layout, lister, convention)),
            _ => Box::new(Engine::<MAX_WORDS>::new(rules, layout, lister, convention)),
        })
    }
}
