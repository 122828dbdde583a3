//! Finds the marks in quotes that are slips.

use std::collections::BTreeSet;

use itertools::Itertools;
use sprague_core::Result;

use super::Lowerer;
use crate::language::datum::Datum;
use crate::language::ir::{Expr, Kind, Op};
use crate::language::source::Span;
use crate::language::syntax::{Form, Node};

/// What the rules do with a text in quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    /// They only compare marks with it.
    Read,
    /// They put it on a board or into a word.
    Written,
    /// It draws a tile.
    Pattern,
}

#[derive(Default)]
pub(super) struct Marks {
    texts: BTreeSet<(Span, String)>,
    usages: Vec<(Span, Usage)>,
}

impl Marks {
    /// Notes the texts that stand in a node, and how its operands are used.
    pub fn note(&mut self, node: &Node) {
        match &node.form {
            Form::Text(text) => drop(self.texts.insert((node.span, text.clone()))),
            Form::Binary("==" | "!=" | "in", left, right) => {
                [left, right].into_iter().for_each(|side| self.note_usage(side, Usage::Read));
            }
            Form::Call(name, arguments, _) if let [_, .., last] = &arguments[..] => {
                match name.text.as_str() {
                    "cells" => self.note_usage(last, Usage::Read),
                    "put" => self.note_usage(last, Usage::Written),
                    "placements" | "translations" => self.note_usage(last, Usage::Pattern),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn note_usage(&mut self, node: &Node, usage: Usage) {
        match &node.form {
            Form::Text(_) => self.usages.push((node.span, usage)),
            Form::Items(_, items) => items.iter().for_each(|item| self.note_usage(item, usage)),
            _ => {}
        }
    }
}

fn letters_in(value: &Datum, letters: &mut BTreeSet<char>) {
    match value {
        Datum::Number(_) => letters.extend(value.small().and_then(char::from_u32)),
        _ => value.items().iter().for_each(|item| letters_in(item, letters)),
    }
}

impl Lowerer<'_> {
    /// Refuses a blank on a board. Where boards and words all list their marks, also one that is read
    /// but can never be there, and a listed one in the wrong case.
    pub(super) fn check_marks(&self) -> Result<()> {
        let games = &self.program.games;
        let usages: std::collections::BTreeMap<_, _> = self.marks.usages.iter().copied().collect();
        let has = |kind| games.iter().flat_map(|game| &game.coordinates).any(|it| it.1 == kind);
        let blank = self.marks.texts.iter().find(|(span, text)| {
            text.trim().is_empty() && matches!(usages.get(span), Some(Usage::Read | Usage::Written))
        });
        if let Some((span, _)) = blank.filter(|_| has(Kind::Board) && !has(Kind::Word)) {
            return Err(self.source().error(*span, "a blank is no mark", "an empty cell is \".\""));
        }
        let has_letters = |kind: Kind| {
            matches!(
                kind,
                Kind::Board | Kind::Word | Kind::Mark | Kind::Labelled { has_marks: true, .. }
            )
        };
        let given = games.iter().flat_map(|game| &game.coordinates).filter(|it| has_letters(it.1));
        let alphabets = games.iter().flat_map(|game| &game.alphabets).map(|(_, marks)| marks);
        let mut makes_digits = |expr: &Expr| matches!(expr, Expr::Apply(Op::Digit, ..));
        let listed: BTreeSet<char> = alphabets.clone().flat_map(|marks| marks.chars()).collect();
        if listed.is_empty()
            || given.count() > alphabets.count()
            || self.program.expressions().any(|expr| expr.any(&mut makes_digits))
        {
            return Ok(());
        }
        let texts = self.marks.texts.iter().map(|(span, text)| (*span, text, usages.get(span)));
        let made = texts.clone().filter(|it| matches!(it.2, None | Some(Usage::Written)));
        let mut possible = made.flat_map(|it| it.1.chars()).collect();
        self.constants.iter().for_each(|(_, value, _)| letters_in(value, &mut possible));
        for (span, text, usage) in texts {
            let is_slip = |mark: &char| match usage {
                _ if !mark.is_alphanumeric() || listed.contains(mark) => false,
                Some(Usage::Read) => !possible.contains(mark),
                Some(Usage::Written) => listed.iter().any(|it| it.eq_ignore_ascii_case(mark)),
                _ => false,
            };
            if let Some(mark) = text.chars().find(is_slip) {
                let message = format!("`{mark}` is not one of the marks of this game");
                let listed = listed.iter().join(", ");
                let help = format!("they are {listed}; to allow another, list it after `of`");
                return Err(self.source().error(span, message, help));
            }
        }
        Ok(())
    }
}
