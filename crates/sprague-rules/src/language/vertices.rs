//! Follows the vertices through rules, to which they are plain numbers: which values hold them, and
//! whether the rules could tell one numbering from another.

use hashbrown::HashMap;

use super::ir::{Clause, Expr, Fold, Kind, Op, Program, Rule};

pub(crate) struct VertexUse<'a> {
    program: &'a Program,
    /// For each game, whether each of its coordinates is given vertices.
    coordinates: Vec<Vec<bool>>,
    /// Whether a vertex is computed with, or a number is taken for one. Comparing two is no use of
    /// their numbers, since `u < v` only picks each pair once.
    pub sees_numbers: bool,
    /// Whether a helper gives vertices, by which of its arguments hold them.
    calls: HashMap<(usize, Vec<bool>), bool>,
}

/// Whether each variable holds vertices.
type Frame = Vec<bool>;

impl<'a> VertexUse<'a> {
    pub fn of(program: &'a Program) -> Self {
        let tokens = program
            .games
            .iter()
            .map(|game| game.coordinates.iter().map(|(_, kind)| *kind == Kind::Vertex).collect());
        let (coordinates, calls) = (tokens.collect(), HashMap::new());
        let mut found = Self { program, coordinates, sees_numbers: false, calls };
        loop {
            let before = found.coordinates.clone();
            // Only the last round knows every set that holds vertices.
            (found.sees_numbers, found.calls) = (false, HashMap::new());
            (0..program.games.len()).for_each(|game| found.game(game));
            if found.coordinates == before {
                return found;
            }
        }
    }

    /// Whether a coordinate that is declared as numbers is given vertices.
    pub fn holds(&self, game: usize, coordinate: usize) -> bool {
        let kind = self.program.games[game].coordinates[coordinate].1;
        matches!(kind, Kind::Number | Kind::Heaps | Kind::Set | Kind::Pairs | Kind::Sets)
            && self.coordinates[game][coordinate]
    }

    /// Whether an expression that follows the clauses of a rule gives vertices.
    pub fn gives(&mut self, game: usize, rule: &Rule, expr: &Expr) -> bool {
        let mut frame = self.frame(&self.coordinates[game]);
        self.clauses(&rule.clauses, &mut frame);
        self.value(expr, &mut frame)
    }

    fn frame(&self, first: &[bool]) -> Frame {
        let mut frame = first.to_vec();
        frame.resize(self.program.frame_size.max(first.len()), false);
        frame
    }

    fn game(&mut self, index: usize) {
        let (game, mut frame) = (&self.program.games[index], self.frame(&self.coordinates[index]));
        game.forbidden.iter().for_each(|(condition, _)| _ = self.value(condition, &mut frame));
        self.pass(index, game.given().len(), &game.defaults, &mut frame);
        for rule in &game.rules {
            self.clauses(&rule.clauses, &mut frame);
            for term in rule.terms.iter().flatten() {
                self.clauses(&term.clauses, &mut frame);
                self.pass(term.game, 0, &term.arguments, &mut frame);
            }
        }
    }

    /// Notes what the coordinates of a game from `first` on are given.
    fn pass(&mut self, game: usize, first: usize, values: &[Expr], frame: &mut Frame) {
        for (at, value) in (first..).zip(values) {
            let holds = self.value(value, frame);
            let kind = self.program.games[game].coordinates[at].1;
            self.sees_numbers |= kind == Kind::Vertex && !holds;
            self.coordinates[game][at] |= holds;
        }
    }

    fn clauses(&mut self, clauses: &[Clause], frame: &mut Frame) {
        for clause in clauses {
            let holds = self.value(clause.expr(), frame);
            if let Clause::For(slot, _) | Clause::Let(slot, _) = clause {
                frame[*slot] = holds;
            }
        }
    }

    /// Whether every number in the value is a vertex.
    fn value(&mut self, expr: &Expr, frame: &mut Frame) -> bool {
        match expr {
            Expr::Constant(_) | Expr::Probe(..) => false,
            Expr::Variable(slot) => frame[*slot],
            Expr::If(parts) => {
                let [_, yes, no] = parts.each_ref().map(|part| self.value(part, frame));
                yes || no
            }
            Expr::And(sides) | Expr::Or(sides) => {
                sides.iter().for_each(|side| _ = self.value(side, frame));
                false
            }
            Expr::Fold(fold, clauses, body, _) => {
                let mut inner = frame.clone();
                self.clauses(clauses, &mut inner);
                let holds = self.value(body, &mut inner);
                let keeps = matches!(fold, Fold::List | Fold::With(Op::Min | Op::Max));
                self.sees_numbers |= holds && !keeps;
                holds && keeps
            }
            Expr::Call(function, arguments, _) => {
                let key = (*function, arguments.iter().map(|it| self.value(it, frame)).collect());
                if let Some(&holds) = self.calls.get(&key) {
                    return holds;
                }
                // A helper that calls itself gives a number.
                self.calls.insert(key.clone(), false);
                let body = &self.program.functions[*function].body;
                let holds = self.value(body, &mut self.frame(&key.1));
                self.calls.insert(key, holds);
                holds
            }
            Expr::Apply(op, arguments, _) => {
                let holds: Vec<_> = arguments.iter().map(|it| self.value(it, frame)).collect();
                self.applied(*op, arguments, &holds)
            }
        }
    }

    fn applied(&mut self, op: Op, arguments: &[Expr], holds: &[bool]) -> bool {
        use Op::*;
        let has_number = |at: usize| {
            !holds[at]
                && !matches!(&arguments[at], Expr::Apply(List | Set, none, _) if none.is_empty())
        };
        let (any, count) = (holds.contains(&true), holds.len());
        let (gives, sees) = match op {
            Vertices | Edges | VerticesMarked => (true, false),
            EdgesAt | Neighbours | Successors | Predecessors | Component | VertexGroup => {
                (true, has_number(1))
            }
            DeleteVertices | DeleteEdges | DeleteArcs => (false, (1..count).any(has_number)),
            LabelAt | PutLabel | PutVertexMark | TakeLabel => (false, has_number(1)),
            MakeGraph | MakeDigraph | Length | Not => (false, false),
            Equal | Less | In | Subset | ProperSubset => (false, any && (0..count).any(has_number)),
            // A pair of a vertex and a number holds neither alone.
            List => (any && !holds.contains(&false), false),
            Set | Union | Intersection | Difference | SymmetricDifference | Concatenate | Min
            | Max => (any, any && (0..count).any(has_number)),
            Index | Unpack | Subsets | Slice | ToSet | Sorted | Reversed => {
                (holds[0], holds[1..].contains(&true))
            }
            _ => (false, any),
        };
        self.sees_numbers |= sees;
        gives
    }
}
