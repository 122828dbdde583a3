//! Top Entails. Let `L(n)` be the nimbers beside which a player held to a stack of `n` loses. Then
//! `L(0)` is everything, and `L(n)` is what lies outside `L(n - 1)` and the values of the splits.
//! The value of the stack is the least member of `L(n)`, and loony if there is none.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::Known;
use sprague_core::value::bits::span;
use sprague_rules::take_and_break::{label, offer_heaps};

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::taken;
use crate::{
    AnyGame, Budget, Error, Flow, Game, MoveKind, Moves, Natural, Remedy, Result, Setting, Shape,
    Value,
};

const METHOD: &str = "the generalised mex, stack by stack";
/// The table takes quadratic time: about a minute for this many stacks.
const MAX_WITHOUT_TIMEOUT: usize = 600_000;

pub(super) const TOP_ENTAILS: Entry = Entry {
    name: "top-entails",
    title: "Top Entails",
    rules: "split a stack in two, or take its top coin, after which the opponent must move in \
            that stack and loses if it is empty",
    proved: &[
        "Beside a loony part, a player who must move in a stack loses exactly if it is even.",
    ],
    open: &["Whether any stack is loony besides 1, 3, 2403, 2505 and 33243."],
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982; West, New values for Top Entails, \
               1996",
    examples: &["top-entails(12)"],
    build: |_| Ok(AnyGame::new(TopEntails).with_theorem(|| Parity).with_engine(Stacks::new)),
    ..Entry::BLANK
};

struct TopEntails;

fn offer_top(stack: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
    moves.offer(MoveKind::Entailing, &[stack - 1u8], || "take the top coin".to_owned())
}

impl Game for TopEntails {
    type Position = Natural;

    fn moves(&self, stack: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        if stack.is_zero() {
            return Ok(());
        }
        offer_top(stack, moves)?;
        span(Natural::ONE, stack >> 1).try_for_each(|small| {
            let left = [small.clone(), stack - small];
            moves.to_sum(&left, || label(stack, &left))
        })
    }

    fn allows(&self, stack: &Natural, to: &[Natural]) -> Option<bool> {
        let stacks = to.iter().filter(|left| !left.is_zero()).count();
        let splits = stacks == 2 && to.iter().sum::<Natural>() == *stack;
        (taken(stack, to) != Some(Natural::ONE)).then_some(splits)
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}

/// Beside a loony part every split loses, so the players take top coins in turn.
struct Parity;

impl Solver<TopEntails> for Parity {
    fn wins_beside(
        &mut self,
        _: &TopEntails,
        stack: &Natural,
        rest: &Value,
        _: &mut dyn Oracle,
    ) -> Answer<bool> {
        let method = "the parity of a stack beside a loony part";
        Ok((*rest == Value::Loony).then(|| Known::proved(stack % 2u8 == 1, method)))
    }
}

struct Stacks {
    /// The value of each stack, or anything if it is loony.
    values: Vec<u32>,
    loony: Vec<usize>,
    /// `L` of the last stack, up to a power of two above every value. Larger nimbers are in it
    /// exactly if that stack is even.
    losing: Vec<bool>,
}

impl Stacks {
    fn new() -> Self {
        Self { values: vec![0], loony: Vec::new(), losing: vec![true] }
    }

    /// Visits the smaller stack and the value of each split that leaves nothing loony.
    fn each_split(
        values: &[u32],
        loony: &[usize],
        stack: usize,
        mut visit: impl FnMut(usize, u32),
    ) {
        let skipped = loony.iter().filter(|&&n| n < stack).map(|&n| n.min(stack - n));
        let mut start = 1;
        for end in itertools::sorted(skipped.chain([stack / 2 + 1])) {
            if start < end {
                let larger = values[stack + 1 - end..=stack - start].iter().rev();
                for (small, (a, b)) in (start..).zip(values[start..end].iter().zip(larger)) {
                    visit(small, a ^ b);
                }
            }
            start = end + 1;
        }
    }

    fn push_next(&mut self) {
        let (stack, losing) = (self.values.len(), self.losing.as_mut_slice());
        Self::each_split(&self.values, &self.loony, stack, |_, value| {
            losing[value as usize] = true
        });
        losing.iter_mut().for_each(|loses| *loses = !*loses);
        if stack.is_multiple_of(2) && !self.losing.contains(&true) {
            self.losing.resize(2 * self.losing.len(), true);
        }
        let value = self.losing.iter().position(|&loses| loses);
        self.loony.extend(value.is_none().then_some(stack));
        self.values.push(value.unwrap_or(0) as u32);
    }

    /// Extends the table to `stack`, and gives it as an index.
    fn reach(&mut self, stack: &Natural, budget: &Budget) -> Result<usize> {
        let most = if budget.is_lifted() { u32::MAX as usize } else { MAX_WITHOUT_TIMEOUT };
        let last = usize::try_from(stack).ok().filter(|&last| last <= most).ok_or_else(|| {
            let stack = shorten(stack);
            Error::too_large(format!(
                "Top Entails has no known formula, and a stack of {stack} is over the limit of \
                 {most} for its table"
            ))
            .with_help(
                Remedy::from("")
                    + Setting::Timeout
                    + " raises the limit; the time grows as the square",
            )
        })?;
        let more = (last + 1).saturating_sub(self.values.len());
        budget.reserve(&mut self.values, more, "the table of values")?;
        while self.values.len() <= last {
            if self.values.len().is_multiple_of(64) {
                // A stack has half its size in splits, and two of them make a step.
                budget.spend(64 * (self.values.len() / 4) as u64)?;
                budget.report("stacks", self.values.len() as u64, Some(last as u64), "");
            }
            self.push_next();
        }
        Ok(last)
    }

    /// The smaller stacks of the splits to the value `target`.
    fn splits_to(&self, stack: usize, target: u32) -> Vec<usize> {
        let mut found = Vec::new();
        Self::each_split(&self.values, &self.loony, stack, |small, value| {
            found.extend((value == target).then_some(small));
        });
        found
    }

    /// `rest` as a value that a split might have.
    fn within_reach(&self, rest: &Value) -> Option<u32> {
        u32::try_from(rest.nimber()?.size()).ok().filter(|&z| (z as usize) < self.losing.len())
    }

    /// The players take top coins in turn, until one can split to `rest` or the stack is empty.
    fn wins(&self, stack: usize, rest: &Value, budget: &Budget) -> Result<bool> {
        if let Some(target) = self.within_reach(rest) {
            for left in (2..=stack).rev() {
                budget.spend(left as u64 / 4)?;
                if !self.splits_to(left, target).is_empty() {
                    return Ok((stack - left).is_multiple_of(2));
                }
            }
        }
        Ok(stack % 2 == 1)
    }
}

impl Solver<TopEntails> for Stacks {
    fn value(&mut self, _: &TopEntails, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        let stack = self.reach(at, oracle.budget())?;
        let value = match self.loony.contains(&stack) {
            true => Value::Loony,
            false => u64::from(self.values[stack]).into(),
        };
        Ok(Some(Known::computed(value, METHOD)))
    }

    fn wins_beside(
        &mut self,
        _: &TopEntails,
        at: &Natural,
        rest: &Value,
        oracle: &mut dyn Oracle,
    ) -> Answer<bool> {
        let stack = self.reach(at, oracle.budget())?;
        Ok(Some(Known::computed(self.wins(stack, rest, oracle.budget())?, METHOD)))
    }

    fn moves_to(
        &mut self,
        game: &TopEntails,
        at: &Natural,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Natural>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let (stack, rest) = (self.reach(at, oracle.budget())?, Value::Nimber(target.clone()));
        let top_wins = stack > 0 && !self.wins(stack - 1, &rest, oracle.budget())?;
        let splits = self.within_reach(&rest).map(|target| self.splits_to(stack, target));
        let listed = if top_wins { offer_top(at, moves) } else { Ok(()) }.and_then(|()| {
            splits.into_iter().flatten().try_for_each(|small| {
                offer_heaps(game, at, vec![small.into(), (stack - small).into()], moves)
            })
        });
        Known::computed(Coverage::All, METHOD).listing(listed)
    }
}
