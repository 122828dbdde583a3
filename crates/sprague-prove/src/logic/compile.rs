//! From formulas to automata.

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Meter, Result};

use super::{Formula, Logic, Node, Relation};
use crate::automaton::Track;
use crate::{Automaton, System};

pub(crate) struct Compiler<'a> {
    logic: &'a Logic,
    system: &'a System,
    known: HashMap<Formula, Automaton>,
    relations: HashMap<Relation, Automaton>,
}

impl<'a> Compiler<'a> {
    pub fn new(logic: &'a Logic, system: &'a System) -> Self {
        Self { logic, system, known: HashMap::new(), relations: HashMap::new() }
    }

    /// Supplies the losing positions or the values.
    pub fn bind(&mut self, relation: Relation, automaton: Automaton) {
        self.relations.insert(relation, automaton);
    }

    /// The automaton of a formula. Its tracks are among the free variables.
    pub fn compile(&mut self, formula: Formula, meter: &mut Meter) -> Result<Automaton> {
        if let Some(known) = self.known.get(&formula) {
            return Ok(known.clone());
        }
        let (logic, system) = (self.logic, self.system);
        let automaton = match logic.node(formula) {
            Node::Truth(holds) => Automaton::truth(system, *holds),
            Node::Compare(comparison, form) => {
                Automaton::compare(system, &form.terms, *comparison, &-&form.constant, meter)
                    .map_err(|error| logic.large_factors.blame(form, error))?
            }
            Node::Congruent(terms, remainder, modulus) => {
                Automaton::congruent(system, terms, (*remainder, *modulus), meter)?
            }
            Node::Holds(relation, tracks) => {
                self.relation(*relation, meter)?.renamed(tracks, meter)?
            }
            Node::Not(inner) => self.compile(*inner, meter)?.not(meter)?,
            Node::And(all) => self.conjunction(all, &[], meter)?,
            Node::Or(any) => {
                let mut union = self.compile(any[0], meter)?;
                for &one in &any[1..] {
                    union = union.or(&self.compile(one, meter)?, meter)?;
                }
                union
            }
            Node::Exists(hidden, inner) => match logic.node(*inner) {
                Node::And(all) => self.conjunction(all, hidden, meter)?,
                _ => self.conjunction(&[*inner], hidden, meter)?,
            },
        };
        self.known.insert(formula, automaton.clone());
        Ok(automaton)
    }

    fn relation(&mut self, relation: Relation, meter: &mut Meter) -> Result<&Automaton> {
        if !self.relations.contains_key(&relation) {
            let automaton = match relation {
                Relation::Bitwise(table) => Automaton::bitwise(self.system, table, meter)?,
                Relation::Root(radicand) => {
                    Automaton::root_multiples(self.system, radicand, meter)?
                }
                Relation::Term => Automaton::term(self.system, meter)?,
                Relation::Tally(tally) => Automaton::tally(self.system, tally, meter)?,
                Relation::Losing | Relation::Value => {
                    return Err(Error::input("the claim asks about a game that is not solved"));
                }
            };
            self.relations.insert(relation, automaton);
        }
        Ok(&self.relations[&relation])
    }

    /// Projects each hidden variable as soon as the factors that use it are joined.
    fn conjunction(
        &mut self,
        all: &[Formula],
        hidden: &[Track],
        meter: &mut Meter,
    ) -> Result<Automaton> {
        let mut factors = Vec::new();
        for &formula in all {
            let factor = self.compile(formula, meter)?;
            if factor.is_empty() {
                return Ok(Automaton::truth(self.system, false));
            }
            factors.push(factor);
        }
        let mut hidden = hidden.to_vec();
        let uses = |factor: &Automaton, track: Track| factor.track_names().contains(&track);
        while let Some(next) = (0..hidden.len()).min_by_key(|&at| {
            let users = factors.iter().filter(|factor| uses(factor, hidden[at]));
            users.flat_map(Automaton::track_names).unique().count()
        }) {
            let track = hidden.remove(next);
            let users = factors.extract_if(.., |factor| uses(factor, track)).collect();
            factors.push(self.intersection(users, meter)?.project(&[track], meter)?);
        }
        self.intersection(factors, meter)
    }

    fn intersection(&self, factors: Vec<Automaton>, meter: &mut Meter) -> Result<Automaton> {
        let mut factors = factors.into_iter();
        let first = factors.next().unwrap_or_else(|| Automaton::truth(self.system, true));
        factors.try_fold(first, |all, factor| all.and(&factor, meter))
    }
}
