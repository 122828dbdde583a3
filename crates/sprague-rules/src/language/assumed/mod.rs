//! What the `assume` lines of a file state: that play ends, symmetries, and independent parts.
//!
//! Nothing here is known to hold. [`Tester`] looks for a position and a move that show otherwise.

mod maps;
mod renaming;
mod tester;

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result, Stop};

use super::datum::Datum;
use super::game::RuleGame;
use super::interpret::{Machine, Target};
use super::ir::{Definition, Program, Rule};
use super::source::Span;
use super::state::State;
pub use maps::Symmetry;
use renaming::Renaming;
pub use tester::Tester;

/// Takes an option, with the rule that gives it.
type Visit<'a> = dyn FnMut(&Machine, &Rule, &[Target]) -> Result<(), Stop> + 'a;

/// The most images of one position, and the most splits that go into its parts.
const MAX_IMAGES: usize = 5040;
const MAX_SPLITS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Assumption {
    pub claim: Claim,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Claim {
    PlayEnds,
    Symmetry(Symmetry),
    /// The names of the vertices do not matter.
    Isomorphisms,
    /// Each option of this rule plays as the position does.
    Map(Rule),
    /// A graph or a board is the sum of its connected parts.
    Components,
    /// A position is the first sum that this rule gives for it.
    Parts(Rule),
}

impl Claim {
    pub fn is_on_parts(&self) -> bool {
        matches!(self, Self::Components | Self::Parts(_))
    }

    pub fn is_on_ending(&self) -> bool {
        matches!(self, Self::PlayEnds)
    }
}

impl Definition {
    pub fn assumes(&self, test: impl Fn(&Claim) -> bool) -> bool {
        self.assumptions.iter().any(|it| test(&it.claim))
    }
}

impl Program {
    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.games.iter().flat_map(|game| &game.assumptions)
    }

    /// The lines whose claims pass the test, as they were written, unless there is none.
    pub fn quote_assumptions(&self, test: impl Fn(&Claim) -> bool) -> Option<String> {
        let spans = self.assumptions().filter(|it| test(&it.claim)).map(|it| it.span).dedup();
        let lines = spans.map(|span| format!("`{}`", self.source.quote(span))).join(" and ");
        (!lines.is_empty()).then_some(lines)
    }
}

/// A position that plays as an earlier one of its list does, if the line at `span` is true.
struct Image {
    position: Target,
    source: usize,
    span: Span,
}

/// What it costs to copy, hash or compare a position.
fn steps(position: &Target) -> usize {
    50 + position.1.iter().map(Datum::weight).sum::<usize>()
}

impl RuleGame {
    /// Hands over the options that some rules give a position.
    fn each_option(
        &self,
        rules: &[Rule],
        at: &Target,
        meter: &mut Meter,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        match Machine::on_meter(&self.program, meter, &at.1).options_by(rules, visit) {
            Err(Stop::Failed(error)) if error.is_limit() => Err(error),
            Err(Stop::Failed(error)) => Err(self.blame(&State::new(at.0, at.1.clone()), error)),
            _ => Ok(()),
        }
    }

    /// The options of a position, each a list of parts.
    pub fn option_list(&self, at: &Target, meter: &mut Meter) -> Result<Vec<Vec<Target>>> {
        self.sums_by(&self.program.games[at.0].rules, at, meter)
    }

    fn sums_by(&self, rules: &[Rule], at: &Target, meter: &mut Meter) -> Result<Vec<Vec<Target>>> {
        let (mut sums, budget) = (Vec::new(), meter.budget().clone());
        self.each_option(rules, at, meter, &mut |_, _, parts| {
            budget.reserve(&mut sums, 1, "the list of options")?;
            sums.push(parts.to_vec());
            Ok(())
        })?;
        Ok(sums)
    }

    /// The parts into which the first line that applies splits a position, with that line.
    fn first_split(&self, at: &Target, meter: &mut Meter) -> Result<Option<(Vec<Target>, Span)>> {
        let game = &self.program.games[at.0];
        for Assumption { claim, span } in &game.assumptions {
            let mut sums = match claim {
                Claim::Components => vec![maps::components(game, at, meter)?],
                Claim::Parts(rule) => self.sums_by(std::slice::from_ref(rule), at, meter)?,
                _ => continue,
            };
            if let Some(first) = sums.iter().position(|parts| !parts.contains(at)) {
                return Ok(Some((sums.swap_remove(first), *span)));
            }
        }
        Ok(None)
    }

    /// The parts of a position that no line splits further.
    pub fn assumed_parts(&self, whole: &Target, meter: &mut Meter) -> Result<Vec<Target>> {
        let (mut parts, mut waiting, mut splits) = (Vec::new(), vec![whole.clone()], 0);
        while let Some(at) = waiting.pop() {
            let Some((smaller, span)) = self.first_split(&at, meter)? else {
                parts.push(at);
                continue;
            };
            splits += 1;
            if splits > MAX_SPLITS {
                let message = format!("a position is split more than {MAX_SPLITS} times");
                let help = "each part must be smaller than the whole";
                return Err(self.program.source.error(span, message, help));
            }
            meter.budget().reserve(&mut waiting, smaller.len(), "the parts of a position")?;
            waiting.extend(smaller);
        }
        Ok(parts)
    }

    /// The position and all that the maps lead to from it, with each step from one to another.
    fn images(&self, at: &Target, meter: &mut Meter) -> Result<(Vec<Image>, Vec<[usize; 2]>)> {
        let game = &self.program.games[at.0];
        let mut images = vec![Image { position: at.clone(), source: 0, span: game.span }];
        let (mut places, mut arcs, mut source) =
            (HashMap::<_, _>::from([(at.clone(), 0)]), Vec::new(), 0);
        while let Some(from) = images.get(source).map(|image| image.position.clone()) {
            for &Assumption { ref claim, span } in &game.assumptions {
                let found = match claim {
                    Claim::Symmetry(map) => vec![map.apply(game, &from)],
                    Claim::Map(rule) => {
                        self.sums_by(std::slice::from_ref(rule), &from, meter)?.concat()
                    }
                    _ => continue,
                };
                for position in found {
                    meter.spend(2 * steps(&position))?;
                    let place = places.entry(position.clone()).or_insert_with(|| {
                        images.push(Image { position, source, span });
                        images.len() - 1
                    });
                    arcs.push([source, *place]);
                }
                if images.len() > MAX_IMAGES {
                    let error =
                        Error::input(format!("a position has more than {MAX_IMAGES} images"));
                    let help = "state one map that leads to a standard form, such as `sorted(h)`";
                    return Err(self.program.source.locate(span, error.with_help(help)));
                }
            }
            source += 1;
        }
        Ok((images, arcs))
    }

    /// The least of the images that the maps never leave for good. They need not be one to one.
    fn least_image(&self, at: &Target, meter: &mut Meter) -> Result<Target> {
        let (images, arcs) = self.images(at, meter)?;
        let is_one_to_one =
            |it: &Assumption| !matches!(it.claim, Claim::Map(_) | Claim::Symmetry(Symmetry::Trim));
        if self.program.games[at.0].assumptions.iter().all(is_one_to_one) {
            let least = images.into_iter().map(|image| image.position).min();
            return Ok(least.expect("a position is its own image"));
        }
        let mut reached = |start: usize, [from, to]: [usize; 2]| -> Result<Vec<bool>> {
            let mut is_reached = vec![false; images.len()];
            let mut new = vec![start];
            while !new.is_empty() {
                meter.spend(arcs.len())?;
                new.iter().for_each(|&place| is_reached[place] = true);
                let onward =
                    arcs.iter().filter(|arc| is_reached[arc[from]] && !is_reached[arc[to]]);
                new = onward.map(|arc| arc[to]).collect();
            }
            Ok(is_reached)
        };
        let mut start = images.len() - 1;
        loop {
            let (later, earlier) = (reached(start, [0, 1])?, reached(start, [1, 0])?);
            let kept = (0..images.len()).filter(|&place| later[place]);
            match kept.clone().rfind(|&place| !earlier[place]) {
                Some(beyond) => start = beyond,
                None => {
                    let least = kept.map(|place| &images[place].position).min();
                    return Ok(least.expect("an image leads to itself").clone());
                }
            }
        }
    }

    /// One position for all those that the stated symmetries take to be alike.
    pub fn assumed_image(&self, at: &Target, meter: &mut Meter) -> Result<Target> {
        let least = self.least_image(at, meter)?;
        if !self.program.games[at.0].assumes(|claim| matches!(claim, Claim::Isomorphisms)) {
            return Ok(least);
        }
        Ok(Renaming::standard(&self.program, &least, meter)?.apply(&self.program, &least))
    }
}
