//! Proves from its form how an expression in `n` grows, by interval arithmetic.
//!
//! Bounds are whole numbers held in `f64`, for its infinities. Any bound beyond 2^24 is loosened at
//! once, so every sum and product of two is exact.

use sprague_rules::language::Datum;
use sprague_rules::language::ir::{Expr, Op};

const LARGE: f64 = (1 << 24) as f64;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    const ZERO: Self = Self { low: 0.0, high: 0.0 };

    fn new(low: f64, high: f64) -> Self {
        let low = if low < -LARGE { f64::NEG_INFINITY } else { low.min(LARGE) };
        Self { low, high: if high > LARGE { f64::INFINITY } else { high.max(-LARGE) } }
    }

    fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    fn times(self, other: Self) -> Self {
        let ends = [self.low, self.high].map(|a| [other.low * a, other.high * a]);
        // Zero times no bound is zero.
        let ends = ends.as_flattened().iter().map(|&end| if end.is_nan() { 0.0 } else { end });
        Self::new(
            ends.clone().fold(f64::INFINITY, f64::min),
            ends.fold(f64::NEG_INFINITY, f64::max),
        )
    }

    /// Holds the floor and the ceiling of every quotient by a positive divisor.
    fn over(self, divisor: Self) -> Self {
        let low = (self.low / divisor.low).min(self.low / divisor.high);
        Self::new(low.floor(), (self.high / divisor.low).max(self.high / divisor.high).ceil())
    }

    fn combined(self, other: Self, low: fn(f64, f64) -> f64, high: fn(f64, f64) -> f64) -> Self {
        Self { low: low(self.low, other.low), high: high(self.high, other.high) }
    }
}

/// What is true of an expression `e` for every `n` from the start on.
#[derive(Clone, Copy)]
pub(super) struct Trend {
    /// Holds `e(n)`.
    pub value: Interval,
    /// Holds `e(n + stride) - e(n)`.
    pub rise: Interval,
}

impl Trend {
    const UNKNOWN: Self = Self { value: Interval::ANY, rise: Interval::ANY };

    pub fn of(expr: &Expr, start: u32, stride: u32) -> Self {
        let of = |expr| Self::of(expr, start, stride);
        match expr {
            Expr::Variable(0) => Self {
                value: Interval::new(start.into(), f64::INFINITY),
                rise: Interval::new(stride.into(), stride.into()),
            },
            Expr::Constant(Datum::Number(number)) => {
                let number = number.to_f64().value();
                Self::constant(Interval::new(number, number))
            }
            Expr::Apply(op, arguments, _) => {
                let arguments: Vec<Self> = arguments.iter().map(of).collect();
                let is_fixed = arguments.iter().all(|argument| argument.is_fixed());
                let fallback = if is_fixed { Self::constant(Interval::ANY) } else { Self::UNKNOWN };
                Self::apply(*op, &arguments).unwrap_or(fallback)
            }
            Expr::If(parts) => match of(&parts[0]).value {
                Interval::ZERO => of(&parts[2]),
                Interval { low: 1.0.., .. } => of(&parts[1]),
                _ => Self::UNKNOWN,
            },
            _ => Self::UNKNOWN,
        }
    }

    fn constant(value: Interval) -> Self {
        Self { value, rise: Interval::ZERO }
    }

    fn truth(holds: bool) -> Self {
        Self::constant(Interval::new(holds.into(), holds.into()))
    }

    fn is_fixed(self) -> bool {
        self.rise == Interval::ZERO
    }

    fn is_fixed_from(self, least: f64) -> bool {
        self.is_fixed() && self.value.low >= least
    }

    fn climbs(self) -> bool {
        self.value.low >= 1.0 && self.rise.low >= 0.0
    }

    fn times(self, other: Self) -> Self {
        let rise = self.value.times(other.rise).plus(other.value.times(self.rise));
        Self { value: self.value.times(other.value), rise }
    }

    fn apply(op: Op, arguments: &[Self]) -> Option<Self> {
        let extreme = |pick| {
            arguments.iter().copied().reduce(|a, b| Self {
                value: a.value.combined(b.value, pick, pick),
                rise: a.rise.combined(b.rise, f64::min, f64::max),
            })
        };
        let two = Self::constant(Interval::new(2.0, 2.0));
        let to_power = |base, exponent| Self::apply(Op::Power, &[base, exponent]);
        Some(match (op, arguments) {
            (Op::Add, &[a, b]) => Self { value: a.value.plus(b.value), rise: a.rise.plus(b.rise) },
            (Op::Subtract, &[a, b]) => {
                Self { value: a.value.plus(b.value.negated()), rise: a.rise.plus(b.rise.negated()) }
            }
            (Op::Multiply, &[a, b]) => a.times(b),
            (Op::Divide, &[a, b]) if b.is_fixed_from(1.0) => {
                Self { value: a.value.over(b.value), rise: a.rise.over(b.value) }
            }
            (Op::ShiftRight, &[a, b]) => Self::apply(Op::Divide, &[a, to_power(two, b)?])?,
            (Op::Power, &[a, b])
                if a.climbs() && b.is_fixed_from(0.0) && b.value.low == b.value.high =>
            {
                let (one, count) = (Self::truth(true), b.value.low as usize);
                // After 64 factors every bound has stopped changing.
                (0..count.min(64)).fold(one, |power, _| power.times(a))
            }
            (Op::Min, [_, _, ..]) => extreme(f64::min)?,
            (Op::Max, [_, _, ..]) => extreme(f64::max)?,
            (Op::Isqrt, &[a]) if a.climbs() => {
                let root = a.value.low.sqrt().floor();
                let rise = Interval::new(0.0, (a.rise.high / (2.0 * root)).ceil());
                Self { value: Interval::new(root, a.value.high.sqrt().ceil()), rise }
            }
            (Op::BitLength, &[a]) if a.climbs() => a.logarithm(),
            (Op::Ilog, &[a, base]) if a.climbs() && base.is_fixed_from(2.0) => a.logarithm(),
            (Op::Less, &[a, b]) if a.value.high < b.value.low => Self::truth(true),
            (Op::Less, &[a, b]) if a.value.low >= b.value.high => Self::truth(false),
            (Op::Equal, &[a, b]) if a.value.high < b.value.low || b.value.high < a.value.low => {
                Self::truth(false)
            }
            (Op::Not, &[a]) if a.value == Interval::ZERO => Self::truth(true),
            (Op::Not, &[a]) if a.value.low >= 1.0 => Self::truth(false),
            _ => return None,
        })
    }

    /// A logarithm rises by at most one while its argument doubles.
    fn logarithm(self) -> Self {
        let rise = Interval::new(0.0, (self.rise.high / self.value.low).ceil());
        Self { value: Interval::new(0.0, f64::INFINITY), rise }
    }
}
