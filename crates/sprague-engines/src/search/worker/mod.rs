//! One thread's depth-first search, pruned on nimbers (Lemoine and Viennot, 2012).
//!
//! A position has nimber `k` when each `j < k` is the value of an option and `k` is not. Asking
//! whether some option has a given value can stop at the first that does, which a mex cannot. An
//! option that splits needs the values of its easier parts, and then one question about the hardest.
//!
//! Threads all start from the root and meet only in the table. Each puts off the options that
//! another is busy with, and drops a question once another has answered it.

mod choices;
mod lookup;
mod ranks;

use std::ops::Range;

use sprague_core::Meter;

use super::knowledge::{Knowledge, Question};
use super::round::{Round, TICK, Unwind};
use super::space::Expansion;
use super::tables::Filled;
use super::transpositions::Key;
use super::{Grundy, Space};
use choices::{Choice, KeyedPart};

/// How many positions are searched between looks at the other threads' progress.
const GLANCE: u64 = 16;
/// What it costs to take up a position, and to look up and rank one part of an option.
const STEPS_PER_POSITION: usize = 200;
const STEPS_PER_PART: usize = 18;

/// The first options are searched by all threads together, since one of them usually settles the
/// question and work on the others would be wasted.
const SHARED_OPTIONS: usize = 6;

/// Few positions have a nimber from this on, so looking for an option that has one mostly fails,
/// and only after all options were searched.
const SCARCE_NIMBERS: Grundy = 4;

/// A position on the way from the root, and the option value that is being looked for in it.
#[derive(Clone, Copy)]
struct Frame<const W: usize> {
    key: Key<W>,
    question: Question,
    wanted: Grundy,
}

pub(super) struct Worker<'a, S: Space<W>, const W: usize> {
    round: &'a Round<'a, S, W>,
    meter: Meter,
    /// The options of the position that was expanded last.
    expansion: Expansion<S::Node, W>,
    /// The places of its parts whose values are not known.
    open: Vec<u32>,
    /// For each option, how many of those it has.
    unknown: Vec<u32>,
    /// The open parts, and their difficulties.
    weighed: Vec<S::Node>,
    difficulties: Vec<u32>,
    /// Room to sort options in.
    ranks: Vec<u64>,
    sorted: Vec<Choice>,
    /// The options of every position on the path, and their parts, as two stacks.
    choices: Vec<Choice>,
    parts: Vec<KeyedPart<S::Node, W>>,
    frames: Vec<Frame<W>>,
    depth: usize,
    searched: u64,
    /// What was filled since the last tick.
    filled: Filled,
}

impl<'a, S: Space<W>, const W: usize> Worker<'a, S, W> {
    pub fn new(round: &'a Round<'a, S, W>) -> Self {
        Self {
            round,
            meter: Meter::new(round.budget),
            expansion: Expansion::default(),
            open: Vec::new(),
            unknown: Vec::new(),
            weighed: Vec::new(),
            difficulties: Vec::new(),
            ranks: Vec::new(),
            sorted: Vec::new(),
            choices: Vec::new(),
            parts: Vec::new(),
            frames: Vec::new(),
            depth: 0,
            searched: 0,
            filled: Filled::default(),
        }
    }

    /// Answers a question about a whole position. With no question, says what the tables know.
    pub fn ask(
        &mut self,
        node: &S::Node,
        question: Option<Question>,
    ) -> Result<Option<Grundy>, Unwind> {
        self.expansion.add(self.round.space, std::slice::from_ref(node), 0, self.round.splits);
        let answer = self.look_up(None).and_then(|_| match (self.stack_choices(), question) {
            (_, None) => Ok(()),
            (root, Some(Question::Is(nimber))) => self.has_value(root.start, nimber).map(drop),
            (root, Some(Question::Value)) => self.solve_parts(root.start, 0),
        });
        self.round.count(self.searched % TICK, self.filled);
        answer.map(|()| self.choices[0].value())
    }

    /// Learns enough of a part to answer the question.
    fn learn(
        &mut self,
        part: &KeyedPart<S::Node, W>,
        question: Question,
    ) -> Result<Knowledge, Unwind> {
        let Round { space, table, splits, .. } = *self.round;
        let mut known = table.get(&part.key);
        if known.answers(question) {
            self.keep_nimber(&part.key, known);
            return Ok(known);
        }
        let before = self.searched;
        let class = splits.then(|| space.class_key(&part.node)).flatten().map(Key::new);
        if let Some(class) = &class {
            known = known.and(table.get(class));
        }
        if !known.answers(question) {
            self.tick()?;
            let settled = match question {
                Question::Is(nimber) if splits => {
                    space.settle(&part.node, nimber, &mut self.meter)?.zip(Some(nimber))
                }
                _ => None,
            };
            known = match settled {
                Some((true, nimber)) => Knowledge::exactly(nimber),
                Some((false, nimber)) => known.and(Knowledge::not(nimber)),
                None => self.search(part, known, question)?,
            };
            class.inspect(|class| self.store(class, known, before));
        }
        self.store(&part.key, known, before);
        self.keep_nimber(&part.key, known);
        Ok(known)
    }

    fn store(&mut self, key: &Key<W>, known: Knowledge, before: u64) {
        let work = (self.searched - before).checked_ilog2().unwrap_or(0);
        self.filled.table += u64::from(self.round.table.put(key, known, work));
    }

    fn keep_nimber(&mut self, key: &Key<W>, known: Knowledge) {
        if let Some((key, nimber)) = Self::short(&key.words).zip(known.exact()) {
            self.filled.nimbers += u64::from(self.round.nimbers.put(key, nimber));
        }
    }

    fn search(
        &mut self,
        part: &KeyedPart<S::Node, W>,
        known: Knowledge,
        question: Question,
    ) -> Result<Knowledge, Unwind> {
        self.round.check_depth(self.depth)?;
        self.descend(|this| {
            let known = known.and(this.expand(&part.node, Some(question))?);
            match question {
                _ if known.answers(question) => Ok(known),
                Question::Is(nimber) if S::ENDS && nimber as usize > this.unknown.len() => {
                    Ok(known.and(Knowledge::not(nimber)))
                }
                _ => {
                    let options = this.stack_choices();
                    let stacked = size_of_val(&this.parts[..]) + size_of_val(&this.choices[..]);
                    this.round.check_path(this.depth, stacked)?;
                    this.round.mark(&part.key, true);
                    let known = this.rule_out(options, part.key, known, question);
                    this.round.mark(&part.key, false);
                    known
                }
            }
        })
    }

    /// Runs `work` one level down, and then drops whatever it left on the stacks.
    fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (choices, parts) = (self.choices.len(), self.parts.len());
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.choices.truncate(choices);
        self.parts.truncate(parts);
        result
    }

    /// Looks for options of one value after another until the question is answered. The value in
    /// question goes first unless it is scarce, since an option that has it settles the matter.
    fn rule_out(
        &mut self,
        options: Range<usize>,
        key: Key<W>,
        mut known: Knowledge,
        question: Question,
    ) -> Result<Knowledge, Unwind> {
        let (depth, before) = (self.frames.len(), self.searched);
        let (mut least_open, mut least_missing) = (0, Grundy::MAX);
        loop {
            self.meter.spend(options.len())?;
            let values = self.choices[options.clone()].iter().filter_map(|choice| choice.value());
            known = values.clone().fold(known, |known, value| known.and(Knowledge::not(value)));
            if known.answers(question) {
                return Ok(known);
            }
            while known.excludes(least_open)
                || (least_open >= u32::BITS && values.clone().any(|value| value == least_open))
            {
                least_open += 1;
                self.meter.spend(if least_open > u32::BITS { options.len() } else { 0 })?;
            }
            let wanted = match question {
                _ if least_open == least_missing => return Ok(Knowledge::exactly(least_open)),
                Question::Is(nimber) if nimber < least_missing.min(SCARCE_NIMBERS) => nimber,
                _ => least_open,
            };
            if self.searched > before + GLANCE && known != Knowledge::NONE {
                self.store(&key, known, before);
            }
            self.frames.push(Frame { key, question, wanted });
            let found = self.find(options.clone(), wanted);
            self.frames.pop();
            match found {
                Ok(true) => {}
                Ok(false) => least_missing = wanted,
                Err(Unwind::Overtaken(at, news)) if at == depth => known = known.and(news),
                Err(unwind) => return Err(unwind),
            }
        }
    }

    /// Whether some option has the wanted value. Those that other threads are busy with go last.
    fn find(&mut self, options: Range<usize>, wanted: Grundy) -> Result<bool, Unwind> {
        self.look_ahead(options.clone(), wanted)?;
        let (mut put_off, mut open) = (Vec::new(), 0);
        for option in options {
            if let Some(value) = self.choices[option].value() {
                if value == wanted {
                    return Ok(true);
                }
                continue;
            }
            let parts = &self.parts[self.choices[option].parts()];
            open += 1;
            if open > SHARED_OPTIONS && parts.iter().any(|part| self.round.is_busy(&part.key)) {
                put_off.push(option);
            } else if self.has_value(option, wanted)? {
                return Ok(true);
            }
        }
        for option in put_off {
            if self.has_value(option, wanted)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_value(&mut self, option: usize, wanted: Grundy) -> Result<bool, Unwind> {
        self.solve_parts(option, 1)?;
        let choice = self.choices[option];
        if let Some(hardest) = self.parts[choice.parts()].first().cloned() {
            let known = self.learn(&hardest, Question::is(wanted ^ choice.heap))?;
            known.exact().inspect(|&nimber| self.choices[option].fold_first_part(nimber));
        }
        Ok(self.choices[option].value() == Some(wanted))
    }

    /// Finds the values of all but the `left` hardest parts of an option.
    fn solve_parts(&mut self, option: usize, left: usize) -> Result<(), Unwind> {
        while self.choices[option].parts().len() > left {
            let easiest = self.parts[self.choices[option].parts().start].clone();
            let nimber = self.value(&easiest)?;
            self.choices[option].fold_first_part(nimber);
        }
        Ok(())
    }

    fn value(&mut self, part: &KeyedPart<S::Node, W>) -> Result<Grundy, Unwind> {
        Ok(self.learn(part, Question::Value)?.exact().expect("the value was asked for"))
    }

    fn tick(&mut self) -> Result<(), Unwind> {
        self.searched += 1;
        if self.searched.is_multiple_of(TICK) {
            self.round.count(TICK, std::mem::take(&mut self.filled));
            self.round.tick()?;
        }
        if self.round.is_shared() && self.searched.is_multiple_of(GLANCE) {
            for (depth, frame) in self.frames.iter().enumerate() {
                let known = self.round.table.get(&frame.key);
                if known.answers(frame.question) || known.excludes(frame.wanted) {
                    return Err(Unwind::Overtaken(depth, known));
                }
            }
        }
        Ok(())
    }
}
