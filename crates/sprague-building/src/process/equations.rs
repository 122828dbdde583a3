//! The differential equations that strategies follow as n grows. Time is rounds / n.

use differential_equations::prelude::{ExplicitRungeKutta, IVP, ODE};
use serde::Serialize;

/// The greatest minimum degree whose equations are solved; their trajectory grows as its square.
pub(super) const MAX_DEGREES: u32 = 100;

pub(super) const MATCHED: &str = "matched";
pub(super) const STUBS: &str = "live stubs";
pub(super) const ON_PATH: &str = "path edges";
pub(super) const IN_PAIRS: &str = "in pairs";
pub(super) const ONE_STUB: &str = "one stub";
pub(super) const TWO_STUBS: &str = "two stubs";

pub(super) fn degree_name(degree: u32) -> String {
    format!("degree {degree}")
}

/// Named quantities over time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trajectory {
    /// What the quantities are. A run and its equations use the same names.
    pub names: Vec<String>,
    /// Times in rounds / n, ascending, each with a value for every name.
    pub rows: Vec<(f64, Vec<f64>)>,
}

impl Trajectory {
    pub(super) fn new(names: Vec<String>) -> Self {
        Self { names, rows: Vec::new() }
    }

    /// The value of `name` at `time`, by linear interpolation, if the trajectory covers both.
    pub fn at(&self, name: &str, time: f64) -> Option<f64> {
        let column = self.names.iter().position(|other| other == name)?;
        let after = self.rows.partition_point(|(other, _)| *other < time).max(1);
        let ((start, from), (end, to)) = (self.rows.get(after - 1)?, self.rows.get(after)?);
        let (from, to) = (from.get(column)?, to.get(column)?);
        (time >= *start).then(|| from + (to - from) * (time - start) / (end - start))
    }
}

/// The numerical solution of a strategy's equations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The strategy that they describe.
    pub strategy: String,
    /// The time at which the property is reached.
    pub limit: f64,
    /// The way there.
    pub trajectory: Trajectory,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum System {
    MinDegree {
        k: u32,
        r: u32,
        s: u32,
    },
    /// The simple matching strategy.
    Matching,
    /// The throttled Hamilton strategies with uniform targets.
    Hamilton {
        pairs: bool,
    },
}

/// Writes the rates of change at a state.
struct Field<'a>(&'a dyn Fn(&[f64], &mut [f64]));

impl ODE<f64, Vec<f64>> for Field<'_> {
    fn diff(&self, _: f64, state: &Vec<f64>, rates: &mut Vec<f64>) {
        self.0(state, rates);
    }
}

impl Field<'_> {
    /// The state after the time `span`, by the Dormand–Prince method.
    fn flow(&self, state: Vec<f64>, span: f64) -> Option<Vec<f64>> {
        let method = ExplicitRungeKutta::dopri5().rtol(1e-10).atol(1e-18).h0(span / 4.0);
        IVP::ode(self, 0.0, span, state).method(method).solve().ok()?.y.pop()
    }
}

impl System {
    pub fn solve(self, strategy: &str) -> Option<Solution> {
        let trajectory = match self {
            Self::MinDegree { k, r, s } => min_degree(k, f64::from(r), f64::from(s - r))?,
            Self::Matching => until_none_is_left([MATCHED, STUBS], matching)?,
            Self::Hamilton { pairs } => {
                until_none_is_left([ON_PATH, IN_PAIRS, ONE_STUB, TWO_STUBS], |y| {
                    hamilton(pairs, y)
                })?
            }
        };
        Some(Solution {
            strategy: strategy.to_owned(),
            limit: trajectory.rows.last()?.0,
            trajectory,
        })
    }
}

/// In the phase of least degree q, offers move vertices up from every degree and choices move them
/// up from q. Degree q then has no inflow, so the length of the phase has a closed form.
fn min_degree(k: u32, offered: f64, chosen: f64) -> Option<Trajectory> {
    const ROWS_PER_PHASE: u32 = 48;
    let degrees = (k <= MAX_DEGREES).then_some(k as usize)?;
    let mut trajectory = Trajectory::new((0..k).map(degree_name).collect());
    let (mut time, mut shares) = (0.0, vec![0.0; degrees]);
    shares[0] = 1.0;
    trajectory.rows.push((time, shares.clone()));
    for least in 0..degrees {
        let field = |shares: &[f64], rates: &mut [f64]| {
            rates.fill(0.0);
            let mut inflow = 0.0;
            for degree in least..degrees {
                let outflow = offered * shares[degree] + if degree == least { chosen } else { 0.0 };
                (rates[degree], inflow) = (inflow - outflow, outflow);
            }
        };
        let step = (shares[least] * offered / chosen).ln_1p() / offered / f64::from(ROWS_PER_PHASE);
        for _ in 0..ROWS_PER_PHASE {
            (time, shares) = (time + step, Field(&field).flow(shares, step)?);
            shares[least] = shares[least].max(0.0);
            trajectory.rows.push((time, shares.clone()));
        }
    }
    Some(trajectory)
}

fn matching([unmatched, stubs]: [f64; 2]) -> [f64; 2] {
    let growth = 2.0 * (unmatched + stubs);
    [-growth, 1.0 - unmatched - 3.0 * stubs - stubs * growth / unmatched]
}

fn hamilton(pairs: bool, [off_path, paired, one, two]: [f64; 4]) -> [f64; 4] {
    let stubbed = one + two;
    let (growth, pairing) = if pairs {
        let spliced_pairs = 2.0 * stubbed * paired / off_path;
        let growth = 2.0 * paired + 2.0 * stubbed + spliced_pairs;
        (growth, 2.0 * (off_path - paired) - 2.0 * paired - 2.0 * spliced_pairs)
    } else {
        (off_path + 2.0 * stubbed, 0.0)
    };
    let death = growth / off_path;
    let first = 1.0 - off_path - 5.0 * stubbed - 3.0 * one + 2.0 * two + death * (2.0 * two - one);
    [-growth, pairing, first, one - 2.0 * two - 2.0 * two * death]
}

/// Integrates until the first variable, the share w still to do, runs out; the trajectory has 1 - w.
/// The end is singular, as w falls like the square of the time left. So the clock is slowed by √w,
/// which puts the end at infinity and makes the approach exponential.
fn until_none_is_left<const N: usize>(
    names: [&str; N],
    field: impl Fn([f64; N]) -> [f64; N],
) -> Option<Trajectory> {
    // The true time is one more variable, after the others.
    let slowed = |state: &[f64], rates: &mut [f64]| {
        rates[..N].copy_from_slice(&field(std::array::from_fn(|i| state[i])));
        rates[N] = 1.0;
        rates.iter_mut().for_each(|rate| *rate *= state[0].sqrt());
    };
    let mut trajectory = Trajectory::new(names.map(str::to_owned).into());
    let mut state = vec![0.0; N + 1];
    state[0] = 1.0;
    loop {
        let left = state[0];
        let values = [1.0 - left].into_iter().chain(state[1..N].iter().copied());
        trajectory.rows.push((state[N], values.collect()));
        if left < 1e-15 {
            return Some(trajectory);
        }
        state = Field(&slowed).flow(state, if left > 1e-2 { 0.01 } else { 0.1 })?;
    }
}
