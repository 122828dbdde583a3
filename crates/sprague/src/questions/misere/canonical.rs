//! The misère canonical form of a position or of a typed form.

use std::fmt;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use serde::Serialize;
use sprague_core::Meter;
use sprague_engines::misere::{Form, Forms, Heaps};

use super::form_notation::Term;
use super::{form_notation, insert_sum, meter};
use crate::{Basis, Convention, Notation, Options, Outcome, Result, Sum};

/// A longer text is given a name, since forms written in full grow exponentially.
const LONGEST_INLINE: usize = 200;

/// A game in misère canonical form.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CanonicalForm {
    /// Such as `{*2, *3}`. Equal games have the same text and definitions.
    pub form: String,
    /// The long subforms, such as `G1 = {*2, {*2}}`, each after those that it uses.
    pub definitions: Vec<String>,
    /// The length of its longest play.
    pub birthday: usize,
    /// The result of misère play.
    pub outcome: Outcome,
}

/// A canonical form, perhaps compared with another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CanonicalReport {
    /// The games that take part, with their rules; empty for a form of Nim heaps alone.
    pub game: String,
    /// The position as it was read.
    pub position: String,
    /// Always misère.
    pub convention: Convention,
    /// Its form, or that of the left side of an equation.
    #[serde(flatten)]
    pub canonical: CanonicalForm,
    /// The form of the right side of an equation.
    pub other: Option<CanonicalForm>,
    /// Whether the two sides have the same outcome beside every impartial game.
    pub equal: Option<bool>,
    /// What the answer rests on.
    pub basis: Basis,
}

/// The misère canonical form of a position.
pub fn canonical(sum: &Sum, options: &Options) -> Result<CanonicalReport> {
    report(&Term::Position(sum.clone()), None, sum.describe(), options)
}

/// The misère canonical form of a text such as `{*2, *3} + kayles(5)`, or of both sides of an
/// equation such as `*2 + *2 = {*2, *3}`.
pub fn canonical_of_text(
    text: &str,
    notation: &Notation,
    options: &Options,
) -> Result<CanonicalReport> {
    let (left, right) = form_notation::read(text, notation)?;
    report(&left, right.as_ref(), [&left].into_iter().chain(&right).join(" = "), options)
}

fn report(
    left: &Term,
    right: Option<&Term>,
    position: String,
    options: &Options,
) -> Result<CanonicalReport> {
    let (heaps, forms, meter) = (Heaps::default(), Forms::default(), meter(options));
    let mut evaluator = Evaluator { heaps, forms, meter, games: Vec::new() };
    let mut evaluate = |term| {
        evaluator.evaluate(term).map_err(|error| error.context("the canonical form was not found"))
    };
    let (left, right) = (evaluate(left)?, right.map(evaluate).transpose()?);
    Ok(CanonicalReport {
        game: evaluator.games.iter().unique().join("\n"),
        position,
        convention: Convention::Misere,
        canonical: CanonicalForm::new(&evaluator.forms, left),
        other: right.map(|right| CanonicalForm::new(&evaluator.forms, right)),
        equal: right.map(|right| right == left),
        basis: Basis::Computed,
    })
}

struct Evaluator {
    heaps: Heaps,
    forms: Forms,
    meter: Meter,
    games: Vec<String>,
}

impl Evaluator {
    fn evaluate(&mut self, term: &Term) -> Result<Form> {
        let parts: Vec<Form> = match term {
            Term::Nim(size) => return self.forms.nim_heap(*size, &mut self.meter),
            Term::Options(terms) => {
                let options = terms.iter().map(|term| self.evaluate(term)).try_collect()?;
                return self.forms.with_options(options, &mut self.meter);
            }
            Term::Sum(terms) => terms.iter().map(|term| self.evaluate(term)).try_collect()?,
            Term::Position(sum) => {
                self.games.push(sum.describe_games());
                let heaps = insert_sum(&mut self.heaps, sum, &mut self.meter)?;
                let form = |heap| self.forms.of_heap(&self.heaps, heap, &mut self.meter);
                heaps.into_iter().map(form).try_collect()?
            }
        };
        parts
            .into_iter()
            .try_fold(Form::ZERO, |sum, part| self.forms.add(sum, part, &mut self.meter))
    }
}

impl CanonicalForm {
    /// Subforms are ranked by birthday and then by their options' ranks, so that the text does not
    /// depend on the order in which they were met.
    fn new(forms: &Forms, root: Form) -> Self {
        let mut ranks = HashMap::<Form, usize>::new();
        let (mut texts, mut definitions) = (Vec::<String>::new(), Vec::new());
        let subforms = subforms(forms, root);
        for peers in subforms.chunk_by(|&a, &b| forms.birthday(a) == forms.birthday(b)) {
            let key = |&form: &Form| {
                let options = || forms.options(form).iter().map(|option| ranks[option]).sorted();
                (forms.nim_size(form).is_none().then(|| options().collect_vec()), form)
            };
            for (options, form) in peers.iter().map(key).sorted() {
                let mut text = match options {
                    Some(ranks) => format!("{{{}}}", ranks.iter().map(|&r| &texts[r]).join(", ")),
                    None => Term::Nim(forms.birthday(form)).to_string(),
                };
                if text.len() > LONGEST_INLINE && form != root {
                    let name = format!("G{}", definitions.len() + 1);
                    definitions.push(format!("{name} = {text}"));
                    text = name;
                }
                ranks.insert(form, texts.len());
                texts.push(text);
            }
        }
        Self {
            form: texts.swap_remove(ranks[&root]),
            definitions,
            birthday: forms.birthday(root),
            outcome: Outcome::losing_if(forms.is_losing(root)),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, title: &str) -> fmt::Result {
        writeln!(f, "{title}: {}", self.form)?;
        self.definitions.iter().try_for_each(|definition| writeln!(f, "  {definition}"))
    }
}

/// A form and the subforms that its text shows, by birthday.
fn subforms(forms: &Forms, root: Form) -> Vec<Form> {
    let (mut seen, mut stack) = (HashSet::<Form>::from_iter([root]), vec![root]);
    while let Some(form) = stack.pop() {
        if forms.nim_size(form).is_none() {
            stack.extend(forms.options(form).iter().filter(|&&option| seen.insert(option)));
        }
    }
    seen.into_iter().sorted_by_key(|&form| forms.birthday(form)).collect()
}

impl fmt::Display for CanonicalReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.lines().try_for_each(|game| writeln!(f, "Game: {game}"))?;
        writeln!(f, "Position: {}\n", self.position)?;
        if let Some((other, equal)) = self.other.as_ref().zip(self.equal) {
            self.canonical.write(f, "Left")?;
            other.write(f, "Right")?;
            let verdict = if equal { "equal" } else { "not equal" };
            return writeln!(f, "They are {verdict} in misère play.\nBasis: {}", self.basis);
        }
        let CanonicalForm { birthday, outcome, .. } = self.canonical;
        self.canonical.write(f, "Misère canonical form")?;
        let result = if outcome == Outcome::P { "loses" } else { "wins" };
        writeln!(
            f,
            "It is born on day {birthday}. The player to move {result}.\nBasis: {}",
            self.basis
        )
    }
}
