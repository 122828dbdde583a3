//! Checks the types of expressions.

use itertools::Itertools;
use sprague_core::text::nearest;
use sprague_core::{Error, Result};

use super::coerce::{adapt, coerce, unify};
use super::{Lowerer, STEPS_PER_NODE, Typed, builtin, structure};
use crate::language::datum::{Datum, Type};
use crate::language::ir::{Expr, Fold, NO_CELL, Op};
use crate::language::source::Span;
use crate::language::syntax::{Bracket, Form, Name, Node, Phrase};

/// The arguments of a commutative operation are sorted, so that mirror images compare equal.
pub(super) fn apply(op: Op, mut arguments: Vec<Expr>, span: Span) -> Expr {
    if matches!(op, Op::Min | Op::Max | Op::Gcd | Op::Add | Op::Xor) {
        arguments.sort();
    }
    Expr::Apply(op, arguments, span)
}

pub(super) fn not(condition: Expr, span: Span) -> Expr {
    Expr::Apply(Op::Not, vec![condition], span)
}

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Result<Typed> {
        let span = node.span;
        self.meter.spend(STEPS_PER_NODE + self.locals.len())?;
        self.marks.note(node);
        match &node.form {
            Form::Number(number) => Ok((Expr::Constant(Datum::of(number.clone())), Type::Number)),
            Form::Name(name) => self.variable(name, span),
            Form::Text(text) => Ok(self.literal(text)),
            Form::Slice(nodes) => self.slice(nodes, span),
            Form::Unary("not", inner) => Ok((not(self.expression(inner)?.0, span), Type::Truth)),
            Form::Unary("..", _) if self.probes.is_empty() => {
                let help = "a range names both of its ends, as in `1..n`";
                Err(self.source().error(span, "only a claim may have an endless range", help))
            }
            Form::Unary("..", first) => {
                Ok((apply(Op::From, vec![self.number(first)?], span), Type::Number.set()))
            }
            Form::Unary(sign, inner) => {
                let op = if *sign == "-" { Op::Subtract } else { Op::Add };
                Ok((apply(op, vec![Expr::number(0), self.number(inner)?], span), Type::Number))
            }
            Form::Binary(sign, left, right) => {
                let operands = [self.expression(left)?, self.expression(right)?];
                self.binary(sign, operands, span)
            }
            Form::Conditional(nodes) => self.conditional(nodes, span),
            Form::Call(_, _, settings) if !settings.is_empty() => {
                let message = "only a call to a catalogue game takes settings";
                Err(self.source().error(settings[0].0.span, message, "to compare, write `==`"))
            }
            Form::Call(name, arguments, _) => self.call(name, arguments, span),
            Form::Items(bracket, items) => self.items(*bracket, items, span),
            Form::Comprehension(bracket, body, phrases) => {
                self.comprehension(*bracket, body, phrases, span)
            }
        }
    }

    pub(super) fn mismatch(&self, span: Span, wanted: &Type, found: &Type) -> Error {
        let help = match (wanted, found) {
            (Type::Set(_), Type::List(_)) => "convert it with `set(…)`",
            (Type::List(_), Type::Set(_)) => "convert it with `sorted(…)`",
            (Type::Number, Type::Letter) => "`int(…)` gives the value of a digit",
            (_, Type::Number) if *wanted == Type::Letter || *wanted == Type::word() => {
                "write letters and digits in quotes, as in \"1\""
            }
            (Type::Number, _) => "pick out its items with `for`, as in `for k in 1..n`",
            (Type::Set(_), _) => "a set is written as in `{1, 3}`",
            (Type::List(_), _) => "a list is written as in `[1, 3]`",
            _ => "check the order of the arguments",
        };
        let help = self.likely_slip(wanted, found).unwrap_or(help);
        self.source().error(span, format!("expected {wanted}, found {found}"), help)
    }

    /// Advice where two types clash because of what a vertex, a cell or a plain `set` is.
    fn likely_slip(&self, a: &Type, b: &Type) -> Option<&'static str> {
        let has = |test: fn(&Type) -> bool| self.locals.iter().any(|(_, of_type)| test(of_type));
        let is_text = |of_type: &Type| *of_type.item().unwrap_or(of_type) == Type::Letter;
        let has_marks = has(|it| it.label() == Some(Type::Letter));
        [(a, b), (b, a)].into_iter().find_map(|(a, b)| match a {
            Type::Number if is_text(b) && has_marks => Some("the mark on a vertex is `G[v]`"),
            Type::Number if is_text(b) && has(Type::is_graph) => Some(
                "to the rules a vertex is a number; to single one out, declare `root: vertex` and \
                 give the position as 'GRAPH at NAME', or mark it in a `graph of marks`",
            ),
            Type::Number if is_text(b) && has(|it| *it == Type::word()) => {
                Some("the letter at an index is `w[i]`; write digits in quotes, or use `int(…)`")
            }
            _ if *a == Type::cell() && is_text(b) && has(|it| *it == Type::Board) => {
                Some("the mark on a cell is `B[c]`")
            }
            _ if *a == Type::Number.set() && *b == Type::cell().set() => {
                Some("a coordinate that holds pairs is declared as `P: set of pairs`")
            }
            _ if *a == Type::Number.set() && *b == Type::Number.set().set() => {
                Some("a coordinate that holds sets is declared as `S: set of sets`")
            }
            _ => None,
        })
    }

    pub(super) fn typed(&mut self, node: &Node, wanted: &Type) -> Result<Expr> {
        let found = self.expression(node)?;
        coerce(&found, wanted, node.span).ok_or_else(|| self.mismatch(node.span, wanted, &found.1))
    }

    fn literal(&mut self, text: &str) -> Typed {
        self.letters.extend(text.chars().filter(char::is_ascii_alphabetic));
        match text.chars().exactly_one() {
            Ok(letter) => (Expr::Constant(Datum::letter(letter)), Type::Letter),
            Err(_) => (Expr::Constant(Datum::word(text)), Type::word()),
        }
    }

    fn slice(&mut self, nodes: &[Node], span: Span) -> Result<Typed> {
        let mut whole = self.expression(&nodes[0])?;
        adapt(&mut whole, &Type::word(), span);
        let (list, of_type @ Type::List(_)) = whole else {
            return Err(self.mismatch(nodes[0].span, &Type::Number.list(), &whole.1));
        };
        let ends: Vec<Expr> = nodes[1..].iter().map(|end| self.number(end)).try_collect()?;
        Ok((Expr::Apply(Op::Slice, [vec![list], ends].concat(), span), of_type))
    }

    pub(super) fn number(&mut self, node: &Node) -> Result<Expr> {
        self.typed(node, &Type::Number)
    }

    pub(super) fn lookup(&self, name: &str, span: Span) -> Option<Typed> {
        if let Some(slot) = self.locals.iter().rposition(|(local, _)| local == name) {
            return Some((Expr::Variable(slot), self.locals[slot].1.clone()));
        }
        if let Some(&index) = self.constant_index.get(name) {
            let (_, value, of_type) = &self.constants[index];
            return Some((Expr::Constant(value.clone()), of_type.clone()));
        }
        match name {
            "true" | "True" => Some((Expr::number(1), Type::Truth)),
            "false" | "False" => Some((Expr::number(0), Type::Truth)),
            _ => self.probe(name, Vec::new(), span),
        }
    }

    fn probe(&self, name: &str, arguments: Vec<Expr>, span: Span) -> Option<Typed> {
        let index = self.probes.iter().position(|(probe, _)| *probe == name)?;
        Some((Expr::Probe(index, arguments, span), self.probes[index].1.clone()))
    }

    fn variable(&self, name: &str, span: Span) -> Result<Typed> {
        self.lookup(name, span).ok_or_else(|| {
            let locals = self.locals.iter().map(|(name, _)| name.as_str());
            let known = locals.chain(self.constants.iter().map(|(name, ..)| name.as_str()));
            let known = known.chain(self.probes.iter().map(|(name, _)| *name));
            let known = known.filter(|name| !name.is_empty()).unique().collect_vec();
            // Any letter is near any other.
            let is_alike = |other: &&str| name.len() > 1 || other.eq_ignore_ascii_case(name);
            let help = match nearest(name, known.iter().copied().filter(is_alike)).first() {
                _ if name == "phi" => "it stands inside `floor`, as in `floor(n * phi)`".to_owned(),
                Some(other) => format!("did you mean `{other}`?"),
                None if known.is_empty() => "no variable can be used here".to_owned(),
                None => format!("the names here are {}; `for` or `let` adds one", known.join(", ")),
            };
            self.source().error(span, format!("`{name}` is not defined"), help)
        })
    }

    fn conditional(&mut self, nodes: &[Node; 3], span: Span) -> Result<Typed> {
        let condition = self.expression(&nodes[0])?.0;
        let mut results = [self.expression(&nodes[1])?, self.expression(&nodes[2])?];
        unify(&mut results, span);
        let [(yes, first), (no, second)] = results;
        let of_type = first.join(&second).ok_or_else(|| self.mismatch(span, &first, &second))?;
        Ok((Expr::If(Box::new([condition, yes, no])), of_type))
    }

    fn binary(&mut self, sign: &str, mut operands: [Typed; 2], span: Span) -> Result<Typed> {
        if sign == "[]"
            && let Some(mark) = structure::call(sign, &operands, span)
        {
            return Ok(mark);
        }
        prepare(sign, &mut operands, span);
        let [(a, left), (b, right)] = operands;
        let joined = left.join(&right);
        let numbers = left.is_number() && right.is_number();
        let is_ordered = numbers || joined == Some(Type::Letter);
        let both = |op, a, b| apply(op, vec![a, b], span);
        Ok(match (sign, joined, right.item()) {
            ("and" | "or", ..) => {
                let truth = |e| if numbers { e } else { not(not(e, span), span) };
                let sides = Box::new([truth(a), truth(b)]);
                let is_number = left == Type::Number && right == Type::Number;
                let of_type = if is_number { Type::Number } else { Type::Truth };
                (if sign == "and" { Expr::And(sides) } else { Expr::Or(sides) }, of_type)
            }
            ("implies", ..) => {
                (Expr::Or(Box::new([not(a, span), not(not(b, span), span)])), Type::Truth)
            }
            ("==", Some(_), _) => (both(Op::Equal, a, b), Type::Truth),
            ("!=", Some(_), _) => (not(both(Op::Equal, a, b), span), Type::Truth),
            ("<", ..) if is_ordered => (both(Op::Less, a, b), Type::Truth),
            (">", ..) if is_ordered => (both(Op::Less, b, a), Type::Truth),
            ("<=", ..) if is_ordered => (not(both(Op::Less, b, a), span), Type::Truth),
            (">=", ..) if is_ordered => (not(both(Op::Less, a, b), span), Type::Truth),
            ("<", Some(Type::Set(_)), _) => (both(Op::ProperSubset, a, b), Type::Truth),
            (">", Some(Type::Set(_)), _) => (both(Op::ProperSubset, b, a), Type::Truth),
            ("<=", Some(Type::Set(_)), _) => (both(Op::Subset, a, b), Type::Truth),
            (">=", Some(Type::Set(_)), _) => (both(Op::Subset, b, a), Type::Truth),
            ("in", Some(both_are), _) if both_are == Type::word() => {
                (both(Op::Infix, a, b), Type::Truth)
            }
            ("in", ..) if left == Type::cell() && right == Type::Board => {
                let (mark, none) = (both(Op::MarkAt, b, a), Datum::letter(NO_CELL));
                (not(both(Op::Equal, mark, Expr::Constant(none)), span), Type::Truth)
            }
            ("in", ..) if left.is_number() && right.is_graph() => {
                (both(Op::In, a, Expr::Apply(Op::Vertices, vec![b], span)), Type::Truth)
            }
            ("*", ..) if left == Type::word() && right.is_number() => {
                (both(Op::Repeat, a, b), left)
            }
            ("*", ..) if left.is_number() && right == Type::word() => {
                (both(Op::Repeat, b, a), right)
            }
            ("..", ..) if numbers => (both(Op::Range, a, b), Type::Number.set()),
            ("in", _, Some(item)) if item.join(&left).is_some() => {
                (member(a, b, span), Type::Truth)
            }
            ("[]", ..) if right.is_number() && left.item().is_some() => {
                (both(Op::Index, a, b), left.item().cloned().unwrap_or(Type::Number))
            }
            (_, Some(of_type), _) if let Some(op) = operator(sign, &of_type) => {
                let is_logic = matches!(op, Op::Xor | Op::BitAnd | Op::BitOr);
                (both(op, a, b), if is_logic { of_type } else { of_type.widened() })
            }
            _ => {
                let message = format!("`{sign}` does not apply to {left} and {right}");
                let help = match &left {
                    Type::Board => "a cell is a row and a column, as in `B[(1, 2)]`",
                    Type::Graph | Type::Digraph if sign == "[]" => {
                        "declare it as `graph of marks` or `graph of numbers`"
                    }
                    _ if let Some(help) = self.likely_slip(&left, &right) => help,
                    _ if left == Type::Letter || right == Type::Letter => {
                        "write letters and digits in quotes, as in \"1\"; `int(…)` gives a number"
                    }
                    _ => {
                        "pick out the items of a collection with `for`; add to a set with `| {k}`, \
                         and take from it with `- {k}`"
                    }
                };
                return Err(self.source().error(span, message, help));
            }
        })
    }

    fn items(&mut self, bracket: Bracket, nodes: &[Node], span: Span) -> Result<Typed> {
        let is_range = |node: &Node| matches!(node.form, Form::Binary("..", ..));
        if bracket == Bracket::Curly && nodes.iter().any(is_range) && nodes.len() <= 32 {
            let mut union = Expr::Constant(Datum::set([]));
            for node in nodes {
                let more =
                    if is_range(node) { self.expression(node)?.0 } else { self.number(node)? };
                union = Expr::Apply(Op::Union, vec![union, more], span);
            }
            return Ok((union, Type::Number.set()));
        }
        let (mut items, mut common) = (Vec::new(), None);
        let values: Vec<Typed> = nodes.iter().map(|node| self.expression(node)).try_collect()?;
        // Letters and empty collections take the type of their fellows.
        let is_open = |value: &&Typed| value.1 == Type::Letter || is_empty_literal(&value.0);
        let settled = values.iter().find(|value| !is_open(value)).map(|value| value.1.clone());
        for (node, mut value) in nodes.iter().zip(values) {
            settled.iter().for_each(|wanted| adapt(&mut value, wanted, span));
            let (item, found) = value;
            let wanted: &Type = common.get_or_insert_with(|| found.clone().widened());
            wanted.join(&found).ok_or_else(|| self.mismatch(node.span, wanted, &found))?;
            items.push(item);
        }
        let item = common.unwrap_or(Type::Number);
        self.check_shallow(&item, span)?;
        Ok(match bracket {
            Bracket::Curly => (Expr::Apply(Op::Set, items, span), item.set()),
            _ => (Expr::Apply(Op::List, items, span), item.list()),
        })
    }

    pub(super) fn check_shallow(&self, item: &Type, span: Span) -> Result<()> {
        const MAX_LEVELS: usize = 8;
        if std::iter::successors(Some(item), |of_type| of_type.item()).count() < MAX_LEVELS {
            return Ok(());
        }
        Err(self.source().error(span, "collections are nested too deeply", "use fewer levels"))
    }

    fn comprehension(
        &mut self,
        bracket: Bracket,
        body: &Node,
        phrases: &[Phrase],
        span: Span,
    ) -> Result<Typed> {
        let (clauses, (body, item)) =
            self.scoped(|this| Ok((this.clauses(phrases)?, this.expression(body)?)))?;
        self.check_shallow(&item, span)?;
        let list = Expr::Fold(Fold::List, clauses, Box::new(body), span);
        Ok(match bracket {
            Bracket::Curly => (Expr::Apply(Op::ToSet, vec![list], span), item.set()),
            _ => (list, item.list()),
        })
    }

    fn call(&mut self, name: &Name, nodes: &[Node], span: Span) -> Result<Typed> {
        if let Some(rounded) = self.rounded(&name.text, nodes)? {
            return Ok(rounded);
        }
        let arguments: Vec<Typed> = nodes.iter().map(|node| self.expression(node)).try_collect()?;
        let text = name.text.as_str();
        if let Some(helper) = self.helper(text) {
            if helper.arguments.len() != arguments.len() {
                let names = helper.arguments.iter().map(|name| &name.text).join(", ");
                let message = format!("`{text}` does not take {} arguments", arguments.len());
                return Err(self.source().error(span, message, format!("write `{text}({names})`")));
            }
            let (exprs, types): (_, Vec<_>) =
                self.free_arguments(span)?.into_iter().chain(arguments).unzip();
            let (index, result) =
                self.instance(helper, types.into_iter().map(Type::widened).collect())?;
            return Ok((Expr::Call(index, exprs, span), result));
        }
        let is_probe = self.probes.iter().any(|(probe, _)| *probe == text);
        let exprs = || arguments.iter().map(|(expr, _)| expr.clone()).collect();
        if let Some(probe) = is_probe.then(|| self.probe(text, exprs(), span)).flatten() {
            let is_flat = |of_type: &Type| of_type.item().unwrap_or(of_type).is_number();
            return match arguments.iter().find(|(_, of_type)| !is_flat(of_type)) {
                Some((_, found)) => Err(self.mismatch(span, &Type::Number, found)),
                None => Ok(probe),
            };
        }
        if builtin::names().any(|known| known == text) {
            return self.builtin(text, arguments, span);
        }
        Err(self.unknown_function(name))
    }

    pub(super) fn unknown_function(&self, Name { text, span }: &Name) -> Error {
        let games = self.program.games.iter().map(|game| game.name.as_str());
        let helpers = self.helpers.iter().map(|helper| helper.name.text.as_str());
        let probes = self.probes.iter().map(|(name, _)| *name);
        let known = games.chain(helpers).chain(probes).chain(builtin::names());
        let help = match (text.as_str(), nearest(text, known).first()) {
            (_, Some(game)) if game == text => {
                let help = "add games to games only, as in `move g(a) + g(b)`";
                return self.source().error(
                    *span,
                    format!("`{text}` is a game, not a value"),
                    help,
                );
            }
            ("g" | "G" | "sg" | "nimber", _) if !self.probes.is_empty() => {
                "the value of another position is `grundy(…)`".to_owned()
            }
            ("range", _) => "write a range as `1..n`, which includes both ends".to_owned(),
            ("sqrt", _) => "a root stands inside `floor`, as in `floor(n * sqrt(2))`".to_owned(),
            ("floor", _) => "`//` divides and rounds down".to_owned(),
            (_, Some(other)) => format!("did you mean `{other}`?"),
            _ if self.lookup(text, *span).is_some() => {
                format!("for a product, write `{text} * (…)`")
            }
            _ => format!("define it with a line `def {text}(…) = …`"),
        };
        self.source().error(*span, format!("there is no function or game `{text}`"), help)
    }
}

fn is_empty_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Apply(Op::List | Op::Set, items, _) if items.is_empty())
}

/// Gives letters and empty collections the types that an operator needs.
fn prepare(sign: &str, operands: &mut [Typed; 2], span: Span) {
    let [left, right] = operands;
    match sign {
        "and" | "or" | "implies" => {}
        "in" => {
            adapt(right, &left.1.clone().set(), span);
            adapt(right, &left.1.clone().list(), span);
            if right.1 == Type::Letter {
                adapt(right, &Type::word(), span);
            }
            right.1.item().into_iter().for_each(|item| adapt(left, item, span));
        }
        _ => {
            let is_spelling = matches!(sign, "+" | "*" | "[]");
            let has_number = sign == "+" && (left.1.is_number() || right.1.is_number());
            for side in [left, right] {
                if is_spelling && !has_number && side.1 == Type::Letter {
                    adapt(side, &Type::word(), span);
                }
            }
            unify(operands, span);
        }
    }
}

/// Membership of a range is two comparisons, so that the range is never built.
fn member(item: Expr, collection: Expr, span: Span) -> Expr {
    let at_most = |a: &Expr, b: &Expr| not(apply(Op::Less, vec![b.clone(), a.clone()], span), span);
    let mut size = 0;
    let is_large = item.any(&mut |_| {
        size += 1;
        size > 16
    });
    match &collection {
        Expr::Apply(Op::Range, ends, _) if !is_large => {
            Expr::And(Box::new([at_most(&ends[0], &item), at_most(&item, &ends[1])]))
        }
        _ => Expr::Apply(Op::In, vec![item, collection], span),
    }
}

fn operator(sign: &str, operands: &Type) -> Option<Op> {
    Some(match (sign, operands) {
        ("+", Type::List(_)) => Op::Concatenate,
        ("+" | "|", Type::Set(_)) => Op::Union,
        ("&", Type::Set(_)) => Op::Intersection,
        ("-", Type::Set(_)) => Op::Difference,
        ("xor", Type::Set(_)) => Op::SymmetricDifference,
        _ if !operands.is_number() => return None,
        ("+", _) => Op::Add,
        ("-", _) => Op::Subtract,
        ("*", _) => Op::Multiply,
        ("//", _) => Op::Divide,
        ("%", _) => Op::Remainder,
        ("**", _) => Op::Power,
        ("xor", _) => Op::Xor,
        ("&", _) => Op::BitAnd,
        ("|", _) => Op::BitOr,
        ("<<", _) => Op::ShiftLeft,
        (">>", _) => Op::ShiftRight,
        _ => return None,
    })
}
