//! The comparisons from which conditions are built, each with the set of points that meet it.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use itertools::{Itertools, iproduct};

use super::atoms::{Feature, VARIABLE_COST, constant_cost};
use super::terms::Terms;
use super::{Formula, Sample, UNDEFINED};

/// The number of comparisons times the number of points.
const WORK: usize = 50_000_000;
const MAX_COMPARISONS: usize = 30_000;
const MAX_AXES_IN_SUMS: usize = 8;
const LARGEST_BOUND: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Equal,
    AtMost,
}

/// A cost, and the relation between two features.
type Plan = (usize, Relation, usize, usize);

pub struct Comparison {
    pub cost: usize,
    pub holds: FixedBitSet,
    relation: Relation,
    sides: [Formula; 2],
}

impl Comparison {
    /// The formula that says that the comparison is true, or that it is false.
    pub fn write(&self, is_true: bool) -> Formula {
        let sign = match (self.relation, is_true) {
            (Relation::Equal, true) => "==",
            (Relation::Equal, false) => "!=",
            (Relation::AtMost, true) => "<=",
            (Relation::AtMost, false) => ">",
        };
        self.sides[0].join(sign, &self.sides[1])
    }
}

/// Comparisons from the cheapest up, no two of which split the sample in the same way.
pub fn comparisons(sample: &Sample, atoms: &[Feature]) -> Vec<Comparison> {
    let most = (WORK / sample.len()).min(MAX_COMPARISONS);
    let mut pool = Pool { sample, features: Vec::new(), plans: Vec::new() };
    pool.subset_sums(true);
    pool.cones();
    pool.plans.sort();
    pool.plans.truncate(most / 2);
    pool.small_terms(atoms, most);
    distinct(pool)
}

/// Only the comparisons of sums, and of a coordinate with 0, the least and the greatest. On a cube
/// with a short side, the richer ones fit by accident and crowd these out.
pub fn linear_comparisons(sample: &Sample, with_nim_sums: bool) -> Vec<Comparison> {
    let mut pool = Pool { sample, features: Vec::new(), plans: Vec::new() };
    pool.subset_sums(with_nim_sums);
    pool.extremes();
    distinct(pool)
}

/// Only the comparisons of a coordinate with a small constant.
pub fn bounds(sample: &Sample) -> Vec<Comparison> {
    let mut pool = Pool { sample, features: Vec::new(), plans: Vec::new() };
    for ((axis, variable), n) in
        iproduct!(sample.variables.iter().enumerate(), 0..=LARGEST_BOUND.min(sample.high / 2))
    {
        let own = pool.add(variable.clone(), VARIABLE_COST, |at| at[axis]);
        let bound = pool.add(Formula::number(n), constant_cost(n), |_| n);
        pool.plan(Relation::Equal, own, bound);
        pool.plan(Relation::AtMost, own, bound);
    }
    distinct(pool)
}

fn distinct(mut pool: Pool<'_>) -> Vec<Comparison> {
    pool.plans.sort();
    let mut seen = HashSet::new();
    let distinct = pool.plans.iter().filter_map(|&(cost, relation, left, right)| {
        let [left, right] = [left, right].map(|side| &pool.features[side]);
        let holds = compare(relation, &left.column, &right.column);
        let mut split = holds.clone();
        if split.contains(0) {
            split.toggle_range(..);
        }
        let sides = || [left, right].map(|side| side.formula.clone());
        (!split.is_clear() && seen.insert(split)).then(|| Comparison {
            cost,
            holds,
            relation,
            sides: sides(),
        })
    });
    distinct.collect()
}

fn compare(relation: Relation, left: &[i64], right: &[i64]) -> FixedBitSet {
    const BITS: usize = usize::BITS as usize;
    let blocks = left.chunks(BITS).zip(right.chunks(BITS)).map(|(left, right)| {
        let pairs = left.iter().zip(right).rev();
        match relation {
            Relation::Equal => pairs.fold(0, |block, (a, b)| block << 1 | usize::from(a == b)),
            Relation::AtMost => pairs.fold(0, |block, (a, b)| block << 1 | usize::from(a <= b)),
        }
    });
    FixedBitSet::with_capacity_and_blocks(left.len(), blocks)
}

struct Pool<'a> {
    sample: &'a Sample,
    features: Vec<Feature>,
    plans: Vec<Plan>,
}

impl Pool<'_> {
    fn add(&mut self, formula: Formula, cost: usize, of: impl Fn(&[i64]) -> i64) -> usize {
        self.features.push(Feature { formula, cost, column: self.sample.column(of) });
        self.features.len() - 1
    }

    fn plan(&mut self, relation: Relation, left: usize, right: usize) {
        let cost = self.features[left].cost + self.features[right].cost;
        self.plans.push((cost, relation, left, right));
    }

    /// Two disjoint sets of coordinates with equal or ordered sums, and sets with nim-sum 0.
    fn subset_sums(&mut self, with_nim_sums: bool) {
        let Sample { variables, .. } = self.sample;
        if !(3..=MAX_AXES_IN_SUMS).contains(&variables.len()) {
            return;
        }
        let zero = self.add(Formula::number(0), 2, |_| 0);
        let mut sums = Vec::new();
        for axes in (0..variables.len()).powerset().skip(1) {
            let chain =
                |sign| Formula::chain(sign, axes.iter().map(|&axis| variables[axis].clone()));
            let cost = VARIABLE_COST * axes.len();
            let sum = self.add(chain("+"), cost, |at| axes.iter().map(|&axis| at[axis]).sum());
            if with_nim_sums && axes.len() > 2 {
                let nim_sum = |at: &[i64]| axes.iter().fold(0, |sum, &axis| sum ^ at[axis]);
                let nim_sum = self.add(chain("xor"), cost, nim_sum);
                self.plan(Relation::Equal, nim_sum, zero);
            }
            sums.push((sum, axes));
        }
        for [(left, some), (right, others)] in sums.iter().array_combinations() {
            if some.iter().all(|axis| !others.contains(axis)) {
                self.plan(Relation::Equal, *left, *right);
                if some.len() + others.len() <= 4 {
                    self.plan(Relation::AtMost, *left, *right);
                    self.plan(Relation::AtMost, *right, *left);
                }
            }
        }
    }

    fn extremes(&mut self) {
        let sample = self.sample;
        let all = sample.arguments(&(0..sample.axes()).collect_vec());
        let least = |at: &[i64]| at.iter().copied().min().unwrap_or(0);
        let greatest = |at: &[i64]| at.iter().copied().max().unwrap_or(0);
        let bounds = [
            self.add(Formula::number(0), 2, |_| 0),
            self.add(Formula::call("min", [&all]), 3, least),
            self.add(Formula::call("max", [&all]), 3, greatest),
        ];
        for (axis, variable) in sample.variables.iter().enumerate() {
            let own = self.add(variable.clone(), VARIABLE_COST, |at| at[axis]);
            bounds.into_iter().for_each(|bound| self.plan(Relation::Equal, own, bound));
        }
    }

    /// Half-planes through the origin whose slopes are quadratic irrationals, in integer form.
    fn cones(&mut self) {
        let [x, y] = &self.sample.variables[..] else { return };
        let slopes = iproduct!(1..=2i64, -4..=6i64, -4..=6i64).filter(|(p, q, r)| {
            let discriminant = q * q + 4 * p * r;
            discriminant > 0 && discriminant.isqrt().pow(2) != discriminant
        });
        for ((p, q, r), (a, b)) in iproduct!(slopes, [(0, 1), (1, 0)]) {
            let [low, high] = [[x, y][a], [x, y][b]];
            let square = Formula::linear([(p, high.with("**", 2))], 0);
            let product = self.sample.names[0].join("*", &self.sample.names[1]);
            let rest = Formula::linear([(q, product), (r, low.with("**", 2))], 0);
            let cost = (p + q.abs() + r.abs()) as usize + a;
            let left = self.add(square, 6, |at| p * at[b] * at[b]);
            let right = self.add(rest, cost, |at| (q * at[b] + r * at[a]) * at[a]);
            self.plan(Relation::AtMost, left, right);
        }
    }

    /// Enumerated terms against constants and each other, until there are `most` plans.
    fn small_terms(&mut self, atoms: &[Feature], most: usize) {
        let count = most / 16;
        let terms = Terms::enumerate(atoms, &(0..self.sample.len()).collect_vec(), count);
        let numbers = (0..=16).map(|n| self.add(Formula::number(n), constant_cost(n), |_| n));
        let (numbers, first) = (numbers.collect_vec(), self.features.len());
        let features = (0..terms.len()).filter(|&term| !terms.is_constant(term));
        let features = features.map(|term| terms.feature(term)).update(|feature| {
            // Parity is to be written with `% 2`, and not by the lowest set bit.
            feature.cost += 2 * usize::from(feature.formula.to_string().contains(" & -"));
        });
        self.features.extend(features.filter(|feature| !feature.column.contains(&UNDEFINED)));
        let structured = std::mem::take(&mut self.plans);
        for left in first..self.features.len() {
            let largest = self.features[left].column.iter().max().map_or(0, |&most| most as usize);
            for &number in &numbers[..=if largest <= 16 { largest } else { 4 }] {
                self.plan(Relation::Equal, left, number);
                self.plan(Relation::AtMost, left, number);
            }
            for right in (first..left).take(count / 8) {
                self.plan(Relation::Equal, right, left);
                self.plan(Relation::AtMost, right, left);
                self.plan(Relation::AtMost, left, right);
            }
        }
        let cheapest = self.plans.drain(..).k_smallest(most - structured.len());
        self.plans = cheapest.chain(structured).collect();
    }
}
