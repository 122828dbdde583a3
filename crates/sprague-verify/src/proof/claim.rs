//! Decides a claim, once the solution of the game is known.

use std::ops::Range;

use itertools::Itertools;
use sprague_core::{Error, MoveKind, Result};
use sprague_rules::language::flatten::flatten;
use sprague_rules::language::ir::{Definition, Expr, Function, Kind, Op, Program, Rule, Term};
use sprague_rules::language::{Expression, Probes, RuleGame, Type};

use super::arithmetic::Case;
use super::automaton::Automaton;
use super::expressions::Reader;
use super::induction::{Game, VALUE, position};
use super::logic::{Form, Logic, Reasoner};
use super::sets::as_loops;

/// The rules with a last game more, whose one move fills in the main game's starting values.
pub fn with_start(rules: &RuleGame) -> Program {
    let (mut program, given) = (rules.program().clone(), rules.main().given());
    let arguments = (0..given.len()).map(Expr::Variable).collect();
    let terms =
        Some(vec![Term { clauses: Vec::new(), copies: Expr::number(1), game: 0, arguments }]);
    let (span, label) = Default::default();
    let rules = vec![Rule { clauses: Vec::new(), kind: MoveKind::Ordinary, terms, span, label }];
    program.games.push(Definition { coordinates: given.to_vec(), rules, ..Definition::default() });
    as_loops(program)
}

/// A claim as flattened rules on so many numbers, which forbid the positions at which it is true.
pub fn flattened(claim: &Expression, variables: Vec<Expr>, numbers: usize) -> Option<Program> {
    let (mut program, span) = (claim.program().clone(), Default::default());
    let forbidden = vec![(Expr::Call(program.functions.len(), variables, span), span)];
    let coordinates = vec![(String::new(), Kind::Number); numbers];
    program.functions.push(Function { body: claim.expr().clone(), height: 0 });
    program.games = vec![Definition { coordinates, forbidden, ..Definition::default() }];
    program.frame_size = program.frame_size.max(numbers);
    flatten(&as_loops(program), 0)
}

/// Each name, the coordinates that it stands for, and whether it is a list.
fn variables(
    rules: &RuleGame,
    heaps: usize,
    names: &[String],
    given: usize,
) -> Vec<(String, Range<usize>, bool)> {
    let own = rules.main().coordinates.iter().scan(0, |end, (name, kind)| {
        let (start, is_list) = (*end, *kind == Kind::Heaps);
        *end += if is_list { heaps } else { 1 };
        Some((name.clone(), start..*end, is_list))
    });
    let others =
        names.iter().zip(0..given).map(|(name, axis)| (name.clone(), axis..axis + 1, false));
    own.chain(others)
        .chain([("h".to_owned(), 0..given, true)])
        .unique_by(|it| it.0.clone())
        .collect()
}

/// Whether the claim holds at every starting position, or at every position if it names a
/// coordinate that has a starting value. The game must come from [`with_start`].
pub fn holds(
    (text, names): (&str, &[String]),
    (rules, heaps): (&RuleGame, usize),
    game: &mut Game<'_>,
    (solution, is_misere): (&Automaton, bool),
) -> Result<bool> {
    let (flat, start) = (game.rules, game.rules.games.len() - 1);
    let (given, width) = (flat.games[start].coordinates.len(), flat.games[0].coordinates.len());
    let variables = variables(rules, heaps, names, given);
    let of_type = |is_list| if is_list { Type::Number.list() } else { Type::Number };
    let typed =
        variables.iter().map(|(name, _, is_list)| (name.as_str(), of_type(*is_list))).collect_vec();
    let claim = Expression::parse_with("the claim", text, Some(rules), &typed, &Probes::ALL)?;
    let unreadable = || claim.locate(Error::input("the checker of proofs cannot read this claim"));
    let values = variables.iter().map(|(_, axes, is_list)| match is_list {
        true => {
            Expr::Apply(Op::List, axes.clone().map(Expr::Variable).collect(), Default::default())
        }
        false => Expr::Variable(axes.start),
    });
    let program = flattened(&claim, values.collect(), width).ok_or_else(unreadable)?;

    let mut about = game.legal(0, &position(width))?;
    let solution = &game.logic.and(solution, &about)?;
    // A sum with a heap that the rules forbid has no value, and is no position.
    if solution.tracks.contains(&VALUE) {
        about = game.logic.validated(solution.clone())?.without(VALUE, &mut game.logic.meter)?;
    }
    let of_position = |logic: &mut Logic, asked: usize, numbers: &[Form]| {
        let is_own = numbers.is_empty();
        let numbers = if is_own { position(width) } else { numbers.to_vec() };
        let has_values = solution.tracks.contains(&VALUE);
        if ![given, width].contains(&numbers.len()) || asked == Probes::GRUNDY && !has_values {
            return Err(unreadable());
        }
        let mut cases = Vec::new();
        let positions = match is_own {
            true => logic.always(numbers),
            false => completed(&mut Game { logic, rules: flat }, numbers)?,
        };
        for Case { when, value: mut numbers } in positions {
            let value = if asked == Probes::GRUNDY {
                Form::of(logic.fresh(VALUE.near))
            } else {
                Form::default()
            };
            numbers.extend(has_values.then(|| value.clone()));
            let first = logic.unused;
            let factors = logic.applied(solution, &numbers)?;
            let is_accepted = logic.exists(first, &factors)?;
            let answers = match asked {
                Probes::GRUNDY => vec![Case { when: is_accepted, value }],
                _ => outcome(logic, asked, is_accepted),
            };
            cases.extend(logic.under(&when, answers)?);
        }
        Ok(cases)
    };
    let adds_heaps = !is_misere && matches!(rules.main().coordinates[..], [(_, Kind::Number)]);
    let probe = |logic: &mut Logic, asked: usize, numbers: &[Form]| {
        if !adds_heaps || numbers.len() < 2 {
            return of_position(logic, asked, numbers);
        }
        let mut sums = logic.always(Form::default());
        for heap in numbers.chunks(1) {
            let values = of_position(logic, Probes::GRUNDY, heap)?;
            sums = logic.each(sums, |logic, sum| {
                logic.each(values.clone(), |logic, value| {
                    let all = logic.truth(true);
                    logic.operate(Op::Xor, &[sum.clone(), value], &all)?.ok_or_else(unreadable)
                })
            })?;
        }
        logic.each(sums, |logic, sum| match asked {
            Probes::GRUNDY => Ok(logic.always(sum)),
            _ => logic.equal(&sum, &Form::default()).map(|is_lost| outcome(logic, asked, is_lost)),
        })
    };
    let is_later = |(slot, (_, axes, _)): (usize, &(_, Range<usize>, _))| {
        axes.end > given && claim.expr().uses(slot)
    };
    if !variables.iter().enumerate().any(is_later) {
        let mut starts = game.logic.truth(false);
        for Case { mut when, value } in completed(game, position(given))? {
            for (own, number) in position(width).iter().zip(&value) {
                let is_same = game.logic.equal(own, number)?;
                when = game.logic.and(&when, &is_same)?;
            }
            let is_start = game.logic.exists(1, &[when])?;
            starts = game.logic.or(&starts, &is_start)?;
        }
        about = game.logic.and(&about, &starts)?;
    }
    let mut reader = Reader { logic: game.logic, program: &program, probe: Some(&probe) };
    let frame = position(width).into_iter().enumerate().collect();
    let holds = reader.assuming(&about, |it| it.holds(&program.games[0].forbidden[0].0, &frame))?;
    let fails = game.logic.unless(&about, &holds)?;
    Ok(!game.logic.is_possible(&fails)?)
}

/// The answer to `P`, `N` or `D`. A game that ends has no draws.
fn outcome(logic: &mut Logic, asked: usize, is_lost: Automaton) -> Vec<Case> {
    let truth = |wanted| Form::number(u8::from(asked == wanted));
    logic.either(is_lost, truth(Probes::LOSES), truth(Probes::WINS))
}

/// The same for a sum of heaps with these names, given the values of each game.
pub fn holds_of_sum(
    claim: (&str, &[String]),
    (rules, heaps): (&RuleGame, &[String]),
    game: &mut Game<'_>,
    values: &[Automaton],
) -> Result<bool> {
    let sum = rules.without_moves(heaps);
    let flat = flatten(&with_start(&sum), 0)
        .filter(|_| game.own_position(game.rules.games.len() - 1).len() == 1);
    let flat =
        flat.ok_or_else(|| Error::input("the certificate has a sum of what are no heaps"))?;
    let mut sums = vec![Case { when: game.logic.truth(true), value: Vec::new() }];
    for heap in position(heaps.len()) {
        let starts = game.moves(game.rules.games.len() - 1, &[heap])?;
        sums = game.extended(sums, &starts)?;
    }
    let solution = game.option_values(&sums, values)?;

    holds(claim, (&sum, 0), &mut Game { logic: game.logic, rules: &flat }, (&solution, false))
}

/// All the coordinates of the main game's position that starts with these.
fn completed(game: &mut Game<'_>, numbers: Vec<Form>) -> Result<Vec<Case<Vec<Form>>>> {
    if numbers.len() == game.rules.games[0].coordinates.len() {
        return Ok(vec![Case { when: game.legal(0, &numbers)?, value: numbers }]);
    }
    let moves = game.moves(game.rules.games.len() - 1, &numbers)?.into_iter();
    Ok(moves.map(|mut it| Case { when: it.when, value: it.value.remove(0).numbers }).collect())
}
