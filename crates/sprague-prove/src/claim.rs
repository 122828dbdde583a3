//! Claims about positions, as formulas.

use itertools::Itertools;
use sprague_core::{Convention, Error, Meter, Natural, Result};
use sprague_rules::language::ir::{Expr, Kind};
use sprague_rules::language::{Expression, Probes, Type};

use crate::logic::{Formula, Number, track};
use crate::translate::{Translation, Translator, Value};
use crate::{Model, System};

const MAX_HORIZONS: usize = 16;

/// A condition on a position, which may ask who wins there and elsewhere.
#[derive(Clone, Debug)]
pub struct Claim {
    pub(crate) translation: Translation,
    /// In the position and its value.
    pub(crate) formula: Formula,
    /// The same at a position that is lost, and at one that is won, if the value is not asked.
    pub(crate) by_outcome: Option<[Formula; 2]>,
    pub(crate) asks_elsewhere: bool,
    pub(crate) is_about_starts: bool,
}

impl Claim {
    /// Whether the losing positions are not enough to decide it.
    pub fn needs_values(&self) -> bool {
        self.by_outcome.is_none()
    }

    /// What a claim on outcomes says near the origin, without ever more of its large constants.
    pub(crate) fn near_readings(&self) -> impl Iterator<Item = Self> {
        let lost = self.by_outcome.map(|[lost, _]| lost);
        let sizes = lost.map_or(Vec::new(), |lost| self.translation.logic.constants(lost));
        // A strict inequality has the constant 1.
        let horizons = sizes.into_iter().filter(|size| *size > Natural::ONE);
        let mut near = self.clone();
        near.translation.faults.clear();
        horizons.take(MAX_HORIZONS).filter_map(move |horizon| {
            let logic = &mut near.translation.logic;
            let lost = logic.near_origin(lost?, &horizon);
            let reading = Some([lost, logic.not(lost)]);
            (std::mem::replace(&mut near.by_outcome, reading) != reading).then(|| near.clone())
        })
    }
}

impl Model {
    /// The number systems to try, the best first. There is just one if digits, `xor` or a square
    /// root call for it.
    pub fn systems(&self, claim: Option<&Claim>) -> Result<Vec<System>> {
        let needs = &self.translation.needs;
        claim
            .map_or_else(|| needs.systems(), |claim| needs.with(&claim.translation.needs).systems())
    }

    /// Reads a claim about the main game. `names` are more names for the given numbers.
    ///
    /// It is about the starting positions, unless it names a coordinate with a starting value.
    pub fn claim(&self, text: &str, names: &[String], meter: &mut Meter) -> Result<Claim> {
        self.claim_called("the claim", text, names, meter)
    }

    /// The same for a text that errors call by another name.
    pub fn claim_called(
        &self,
        origin: &str,
        text: &str,
        names: &[String],
        meter: &mut Meter,
    ) -> Result<Claim> {
        self.read_claim((origin, text), names, false, meter)
    }

    /// The same for one convention. In normal play a claim about one heap may ask about several.
    pub fn claim_in(
        &self,
        convention: Convention,
        text: &str,
        names: &[String],
        meter: &mut Meter,
    ) -> Result<Claim> {
        let is_heap = matches!(self.rules().main().coordinates[..], [(_, Kind::Number)]);
        let may_add_heaps = is_heap && convention == Convention::Normal;
        self.read_claim(("the claim", text), names, may_add_heaps, meter)
    }

    fn read_claim(
        &self,
        (origin, text): (&str, &str),
        names: &[String],
        may_add_heaps: bool,
        meter: &mut Meter,
    ) -> Result<Claim> {
        let (main, layout) = (self.rules().main(), &self.layout);
        let given = (0..self.given()).map(|coordinate| Number::variable(track(coordinate, 0)));
        let own = main.coordinates.iter().map(|(name, _)| name.as_str());
        let others = names.iter().map(String::as_str).zip(given.clone().map(Value::Number));
        let all = own.zip(layout.variables(&main.coordinates)).chain(others);
        let all = all.chain([("h", Value::list(given))]).unique_by(|(name, _)| *name);
        let (names, values): (Vec<_>, Vec<_>) = all.unzip();
        let types = values.iter().map(|value| match value {
            Value::Number(_) => Type::Number,
            _ => Type::Number.list(),
        });
        let (rules, variables) = (Some(self.rules()), names.into_iter().zip(types).collect_vec());
        let claim = Expression::parse_with(origin, text, rules, &variables, &Probes::ALL)?;
        if *claim.of_type() != Type::Truth {
            let error = Error::input(format!("{origin} is {}, not a condition", claim.of_type()));
            return Err(
                claim.locate(error.with_help(format!("compare it, as in `grundy == {claim}`")))
            );
        }
        let mut translator = Translator::new(self.rules().program(), layout, meter);
        translator.may_add_heaps = may_add_heaps;
        let mut at = |value: Number| {
            translator.own_value = value;
            translator.out.faults.clear();
            translator.claim((claim.program(), claim.expr()), &values)
        };
        let by_outcome = match claim.asks(Probes::GRUNDY) {
            true => None,
            false => Some([at(Number::of(0))?, at(Number::of(1))?]),
        };
        let formula = at(Number::variable(layout.value_track(0)))?;
        let mut bodies = claim.program().functions.iter().map(|it| &it.body).chain([claim.expr()]);
        let mut is_elsewhere =
            |expr: &Expr| matches!(expr, Expr::Probe(_, at, _) if !at.is_empty());
        let mut with_start = main.given().len()..main.coordinates.len();
        let by_outcome = by_outcome.filter(|_| !translator.has_added_heaps);
        Ok(Claim {
            translation: translator.finish()?,
            formula,
            by_outcome,
            asks_elsewhere: bodies.any(|body| body.any(&mut is_elsewhere)),
            is_about_starts: !with_start.any(|slot| claim.expr().uses(slot)),
        })
    }
}
