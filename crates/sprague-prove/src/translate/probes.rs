//! What a claim asks about positions: who wins, or the value.

use sprague_core::{Error, Result};
use sprague_rules::language::Probes;
use sprague_rules::language::ir::Op;

use super::{Translator, Value};
use crate::automaton::Track;
use crate::logic::{Formula, Number, Relation};

impl<'a> Translator<'a> {
    /// With no arguments it asks about the claim's own position.
    pub(super) fn probe(&mut self, probe: usize, arguments: &[Value<'a>]) -> Result<Number> {
        let given = self.flat(arguments)?;
        let loses = match &given[..] {
            _ if arguments.is_empty() => {
                if probe == Probes::GRUNDY {
                    return Ok(self.own_value.clone());
                }
                self.out.logic.equal(&self.own_value, &Number::of(0))
            }
            // Two parts cancel if their values are equal, which needs no xor and so no base 2.
            [first, others @ ..] if self.may_add_heaps && !others.is_empty() => {
                self.has_added_heaps = true;
                if probe == Probes::GRUNDY {
                    return self.value_of_heaps(&given);
                }
                let first = self.value_of_heaps(std::slice::from_ref(first))?;
                let others = self.value_of_heaps(others)?;
                self.out.logic.equal(&first, &others)
            }
            _ => {
                let tracks = self.other_position(given)?;
                if probe == Probes::GRUNDY {
                    return Ok(self.out.logic.result(Relation::Value, &tracks).into());
                }
                self.out.logic.holds(Relation::Losing, &tracks)
            }
        };
        let holds = match probe {
            Probes::LOSES => loses,
            Probes::WINS => self.out.logic.not(loses),
            // Only games that end are solved, and they have no draws.
            _ => Formula::FALSE,
        };
        Ok(self.out.logic.indicator(holds))
    }

    fn value_of_heaps(&mut self, heaps: &[Number]) -> Result<Number> {
        heaps.iter().try_fold(Number::of(0), |sum, heap| {
            let tracks = self.other_position(vec![heap.clone()])?;
            let value = self.out.logic.result(Relation::Value, &tracks).into();
            self.on_numbers(Op::Xor, &sum, Some(&value))
        })
    }

    /// The tracks of the position that starts with these numbers. It is a fault if there is none.
    fn other_position(&mut self, given: Vec<Number>) -> Result<Vec<Track>> {
        let (main, layout) = (&self.rules.games[0], self.layout);
        let count = layout.count(main.given());
        if given.len() != count {
            let error = Error::input(format!(
                "automata cannot decide a position of length {} in a claim about those of length {count}",
                given.len()
            ));
            let help = "only a claim about one heap, in normal play, may ask about several";
            return Err(self.locate(error.with_help(help)));
        }
        let is_natural = self.are_natural(&given);
        let (position, is_allowed) = self.assuming(&[is_natural], |this| {
            let position = this.position(0, layout.grouped(main.given(), given))?;
            let is_allowed =
                this.is_allowed(main, layout.grouped(&main.coordinates, position.clone()))?;
            Ok::<_, Error>((position, is_allowed))
        })?;
        let logic = &mut self.out.logic;
        let tracks = position.iter().map(|number| logic.natural(number)).collect();
        let is_legal = logic.and([is_natural, is_allowed]);
        let is_illegal = logic.not(is_legal);
        let error = Error::input("what this asks about is not a position of the game");
        self.fault(is_illegal, error.with_help("guard it, as in `n >= 3 implies P(n - 3)`"));
        Ok(tracks)
    }
}
