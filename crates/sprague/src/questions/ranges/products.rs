//! Losing sums in products of sets of heaps, from how many heaps of each set have each value, or each
//! element of a misère quotient.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;

use super::losing::LosingReport;
use super::sums::{Tally, losing_sums};
use crate::catalogue::losses::Census;
use crate::planner::proofs::{ClassSums, Group, Order, Progression};
use crate::{Limit, Meter, Result};

/// For each class, the positions that have it. The empty sum is of class 0.
pub(super) type Tallies = Vec<Tally>;

/// Adds up positions.
struct Adder<'a> {
    classes: ClassSums<'a>,
    meter: &'a mut Meter,
}

fn empty_sum() -> Tallies {
    vec![Tally { count: IBig::ONE, total: IBig::ZERO }]
}

impl Adder<'_> {
    /// The positions of `left` beside so many copies of one of `right`.
    fn beside(&mut self, left: &Tallies, right: &Tallies, copies: usize) -> Result<Tallies> {
        let mut sums = vec![Tally::default(); self.classes.order(left.len().max(right.len()))];
        let present =
            |tallies| (0..).zip(tallies).filter(|(_, it): &(_, &Tally)| !it.count.is_zero());
        let pairs = present(left).count() as u128 * present(right).count() as u128;
        self.meter.budget().afford(60 * pairs, Limit::PROOF)?;
        for (class, heap) in present(right) {
            let power = (1..copies).fold(class, |power, _| self.classes.times(power, class));
            for (other, rest) in present(left) {
                let words = |tally: &Tally| 1 + tally.total.as_sign_words().1.len();
                self.meter.spend(60 + 3 * words(rest) * words(heap))?;
                let total = &rest.total * &heap.count + &rest.count * &heap.total * copies;
                sums[self.classes.times(other, power) as usize]
                    .add(&Tally { count: &rest.count * &heap.count, total });
            }
        }
        Ok(sums)
    }

    /// The sums of a group. Those in order are counted by Newton's identities.
    fn group(&mut self, heaps: &Tallies, &Group { count, order, .. }: &Group) -> Result<Tallies> {
        match order {
            Order::Any => {
                return (0..count).try_fold(empty_sum(), |sums, _| self.beside(&sums, heaps, 1));
            }
            Order::Equal => return self.beside(&empty_sum(), heaps, count),
            _ => {}
        }
        let mut by_size = vec![empty_sum()];
        for size in 1..=count {
            let mut sums = Tallies::new();
            for copies in 1..=size {
                let more = self.beside(&by_size[size - copies], heaps, copies)?;
                let is_negative = order != Order::Weak && copies % 2 == 0;
                add(&mut sums, more, if is_negative { -1 } else { 1 });
            }
            let share = |Tally { count, total }| Tally { count: count / size, total: total / size };
            by_size.push(sums.into_iter().map(share).collect());
        }
        let (mut sums, arranged) =
            (Tallies::new(), if order == Order::Distinct { count } else { 1 });
        add(
            &mut sums,
            by_size.swap_remove(count),
            (1..=arranged).map(IBig::from).product::<IBig>(),
        );
        Ok(sums)
    }
}

fn add(sums: &mut Tallies, more: Tallies, times: impl Into<IBig>) {
    let times = times.into();
    sums.resize(sums.len().max(more.len()), Tally::default());
    for (sum, Tally { count, total }) in sums.iter_mut().zip(more) {
        sum.add(&Tally { count: count * &times, total: total * &times });
    }
}

impl LosingReport {
    /// Counts the sums in disjoint products, given a way to tally heaps.
    pub(super) fn count_products(
        &mut self,
        kept: &[Vec<Group>],
        classes: ClassSums<'_>,
        mut tally: impl FnMut(&[Progression], &mut Meter) -> Result<Tallies>,
        meter: &mut Meter,
    ) -> Result<()> {
        let (mut lost, mut all) = (Tally::default(), IBig::ZERO);
        for groups in kept {
            if let [Group { heaps, count, order: order @ (Order::Any | Order::Weak) }] = &groups[..]
                && classes.are_nimbers()
            {
                let found = losing_sums(
                    tally(heaps, meter)?,
                    *count,
                    *order == Order::Weak,
                    meter.budget(),
                )?;
                lost.add(&found.0);
                all += found.1;
                continue;
            }
            let (mut sums, mut adder) = (empty_sum(), Adder { classes, meter });
            for group in groups {
                let heaps = tally(&group.heaps, adder.meter)?;
                let more = adder.group(&heaps, group)?;
                sums = adder.beside(&sums, &more, 1)?;
            }
            for (class, sums) in (0..).zip(sums) {
                if classes.is_losing(class) {
                    lost.add(&sums);
                }
                all += sums.count;
            }
        }
        self.winning = (all - &lost.count).unsigned_abs();
        (self.count, self.total) = (lost.count.unsigned_abs(), lost.total.unsigned_abs());
        Ok(())
    }

    /// The same where every progression is an interval.
    pub(super) fn count_valued(
        &mut self,
        mut census: Census,
        kept: &[Vec<Group>],
        meter: &mut Meter,
    ) -> Result<()> {
        let tally = |heaps: &[Progression], meter: &mut Meter| {
            let mut tallies = vec![Tally::default()];
            for Progression { first, count, .. } in heaps {
                for (bound, sign) in [(first + count, 1), (first.clone(), -1)] {
                    let below = census(&bound, meter)?.into_iter();
                    let below = below
                        .map(|[count, total]| Tally { count: count.into(), total: total.into() });
                    add(&mut tallies, below.collect(), sign);
                }
            }
            Ok(tallies)
        };
        self.count_products(kept, ClassSums::NIMBERS, tally, meter)
    }
}
