//! Checks that a monoid gives every position its outcome, however many heaps it has.
//!
//! By induction it does so if no move leads from P to P, and every N-position with a move has one
//! to P. For the second, keep with the value of a position the contexts in which it is N and has no
//! such move. These records are finitely many, and that of a sum follows from those of its parts.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use sprague_core::Budget;

use super::{Certificate, Check, require};

#[derive(Clone)]
struct Record {
    value: usize,
    stuck: FixedBitSet,
}

pub(super) fn check(certificate: &Certificate, losing: &[bool], budget: &Budget) -> Check {
    require(!losing[0], || "the empty position is called P".to_owned())?;
    let table = &certificate.table;
    let mut records = Records { list: Vec::new(), by_value: vec![Vec::new(); table.len()] };
    for heap in 0..certificate.pretending.len() {
        let Some(own) = record_of_heap(certificate, losing, heap, budget)? else { continue };
        if !records.offer(own.clone(), heap, budget)? {
            continue;
        }
        let mut next = 0;
        while let Some(Record { value, stuck }) = records.list.get(next) {
            let (with_heap, with_rest) = (&table[own.value], &table[*value]);
            let both = |z: usize| stuck[with_heap[z] as usize] & own.stuck[with_rest[z] as usize];
            let sum = Record { value: with_heap[*value] as usize, stuck: set(table.len(), both) };
            records.offer(sum, heap, budget)?;
            next += 1;
        }
    }
    Ok(())
}

fn set(order: usize, contains: impl Fn(usize) -> bool) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(order);
    set.extend((0..order).filter(|&element| contains(element)));
    set
}

/// The record of a heap that has a move, once no move of it is found to lead from P to P.
fn record_of_heap(
    Certificate { rules, table, pretending, .. }: &Certificate,
    losing: &[bool],
    heap: usize,
    budget: &Budget,
) -> Check<Option<Record>> {
    let (mut options, mut count) = (BTreeSet::new(), 0_u64);
    rules.each_option(heap, &mut |parts| {
        let times =
            |product: usize, &part: &usize| table[product][pretending[part] as usize] as usize;
        options.insert(parts.iter().fold(0, times));
        count += 1;
        if count % 4096 == 0 { Ok(budget.check()?) } else { Ok(()) }
    })?;
    budget.check()?;
    let value = pretending[heap] as usize;
    if options.is_empty() {
        require(value == 0, || format!("heap {heap} has no move, yet is not the identity"))?;
        return Ok(None);
    }
    let loses = |x: usize, context: usize| losing[table[x][context] as usize];
    let wins = set(table.len(), |context| options.iter().any(|&option| loses(option, context)));
    require(!wins.ones().any(|context| loses(value, context)), || {
        format!("a move in heap {heap} leads from one position that is called P to another")
    })?;
    let stuck = set(table.len(), |context| !wins[context] && !loses(value, context));
    Ok(Some(Record { value, stuck }))
}

struct Records {
    list: Vec<Record>,
    by_value: Vec<Vec<usize>>,
}

impl Records {
    /// Keeps a record, unless it is never stuck, or an earlier one is stuck wherever it is.
    fn offer(&mut self, record: Record, heap: usize, budget: &Budget) -> Check<bool> {
        require(!record.stuck[0], || {
            format!("a position with heap {heap} is called N, yet has no move to one called P")
        })?;
        budget.check()?;
        let covers = |&earlier: &usize| record.stuck.is_subset(&self.list[earlier].stuck);
        if record.stuck.is_clear() || self.by_value[record.value].iter().any(covers) {
            return Ok(false);
        }
        let bytes = self.list.len() as u128 * (record.stuck.len() as u128 / 8 + 128);
        budget.check_memory(bytes, "the check of the quotient")?;
        self.by_value[record.value].push(self.list.len());
        self.list.push(record);
        Ok(true)
    }
}
