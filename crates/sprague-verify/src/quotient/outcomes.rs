//! Checks that a monoid gives every position its outcome, however many heaps it has.
//!
//! By induction it does so if no move leads from P to P, and every N-position with a move has one
//! to P. For the second, keep with the value of a position the contexts in which it is N and has no
//! such move. These records are finitely many, and that of a sum follows from those of its parts.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use sprague_core::Meter;

use super::{Certificate, Check, require};

#[derive(Clone)]
struct Record {
    value: usize,
    stuck: FixedBitSet,
}

pub(super) fn check(certificate: &Certificate, losing: &[bool], meter: &mut Meter) -> Check {
    require(!losing[0], || "the empty position is called P".to_owned())?;
    let table = &certificate.table;
    let mut records = Records { list: Vec::new(), by_value: vec![Vec::new(); table.len()] };
    for heap in 0..certificate.pretending.len() {
        let Some(own) = record_of_heap(certificate, losing, heap, meter)? else { continue };
        if !records.offer(own.clone(), heap, meter)? {
            continue;
        }
        let mut next = 0;
        while let Some(Record { value, stuck }) = records.list.get(next) {
            let (with_heap, with_rest) = (&table[own.value], &table[*value]);
            let both = |z: usize| stuck[with_heap[z] as usize] & own.stuck[with_rest[z] as usize];
            let sum = Record { value: with_heap[*value] as usize, stuck: set(table.len(), both) };
            records.offer(sum, heap, meter)?;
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
    meter: &mut Meter,
) -> Check<Option<Record>> {
    let mut options = BTreeSet::new();
    rules.each_option(heap, &mut |parts| {
        let times =
            |product: usize, &part: &usize| table[product][pretending[part] as usize] as usize;
        options.insert(parts.iter().fold(0, times));
        Ok(meter.spend(8 + parts.len())?)
    })?;
    meter.spend(table.len() * (1 + options.len()))?;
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
    fn offer(&mut self, record: Record, heap: usize, meter: &mut Meter) -> Check<bool> {
        require(!record.stuck[0], || {
            format!("a position with heap {heap} is called N, yet has no move to one called P")
        })?;
        let order = record.stuck.len();
        meter.spend(order + self.by_value[record.value].len() * order.div_ceil(256))?;
        let covers = |&earlier: &usize| record.stuck.is_subset(&self.list[earlier].stuck);
        if record.stuck.is_clear() || self.by_value[record.value].iter().any(covers) {
            return Ok(false);
        }
        const CHECK: &str = "the check of the quotient";
        meter.hold(order / 8 + size_of::<Record>(), CHECK)?;
        meter.budget().reserve(&mut self.list, 1, CHECK)?;
        self.by_value[record.value].push(self.list.len());
        self.list.push(record);
        Ok(true)
    }
}
