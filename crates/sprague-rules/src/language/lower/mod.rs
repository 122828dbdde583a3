//! From syntax to the intermediate form: resolves names, checks types and works out constants.

mod assumption;
mod builtin;
mod coerce;
mod expression;
mod free;
mod game;
mod marks;
mod option;
mod structure;
mod surd;

use std::collections::BTreeSet;

use hashbrown::HashMap;
use sprague_core::text::nearest;
use sprague_core::{AnyGame, Budget, Error, Meter, Result};

use super::datum::{Datum, Type};
use super::game::RuleGame;
use super::interpret::Machine;
use super::ir::{Clause, Expr, Function, Op, Program, Slot};
use super::parser;
use super::source::Source;
use super::syntax::{Constant, File, Helper, Name, Node, Pattern, Phrase};

pub type Resolver<'a> = dyn Fn(&str) -> Result<AnyGame> + 'a;
type Typed = (Expr, Type);

const STEPS_PER_NODE: usize = 128;

/// The helper functions and constants of a file, which claims about its game may use.
#[derive(Debug, Default)]
pub(super) struct Definitions {
    /// The letters that stand in quotes in its expressions.
    pub letters: String,
    helpers: Vec<Helper>,
    constants: Vec<(String, Datum, Type)>,
    /// The parameters that were set to `any`.
    pub free: Vec<String>,
}

impl Definitions {
    /// Whether a constant is a graph, or a collection of them.
    pub fn has_graph(&self) -> bool {
        let levels = |of_type| std::iter::successors(Some(of_type), |it: &&Type| it.item());
        self.constants.iter().flat_map(|(.., of_type)| levels(of_type)).any(Type::is_graph)
    }
}

/// A helper function, checked for one list of argument types.
struct Instance {
    name: String,
    arguments: Vec<Type>,
    /// A recursive call finds this unknown, and takes it to be a number.
    result: Option<Type>,
    is_recursive: bool,
}

struct Lowerer<'a> {
    program: Program,
    helpers: &'a [Helper],
    resolve: &'a Resolver<'a>,
    probes: &'a [(&'a str, Type)],
    constants: Vec<(String, Datum, Type)>,
    /// The parameters that were set to `any`.
    free: Vec<String>,
    /// The places of the file's constants, helper functions and games in their lists.
    constant_index: HashMap<String, usize>,
    helper_index: HashMap<&'a str, usize>,
    game_index: HashMap<String, usize>,
    letters: BTreeSet<char>,
    marks: marks::Marks,
    meter: Meter,
    instances: Vec<Instance>,
    /// The variables in scope; each one's slot is its index.
    locals: Vec<(String, Type)>,
    /// The total height of the helper functions that are being checked.
    depth: usize,
}

fn no_games(name: &str) -> Result<AnyGame> {
    Err(Error::input(format!("`{name}` is not known here")))
}

pub(super) fn file(
    source: Source,
    mut file: File,
    settings: &[(String, String)],
    resolve: &Resolver,
) -> Result<RuleGame> {
    let helpers = std::mem::take(&mut file.helpers);
    let mut lowerer = Lowerer::new(source, &helpers, resolve, &[]);
    lowerer.check_names(&file, settings)?;
    lowerer.free = free::release(&mut file, settings);
    let mut parameters = Vec::new();
    for constant in &file.constants {
        let name = constant.name.text.clone();
        let setting = settings.iter().find(|(key, _)| constant.is_parameter && *key == name);
        let (value, of_type) = lowerer.define(constant, setting.map(|(_, text)| text.as_str()))?;
        parameters.extend(setting.map(|_| (name.clone(), value.clone(), of_type.clone())));
        lowerer.add_constant(name, value, of_type);
    }
    lowerer.games(&file.games)?;
    lowerer.check_marks()?;
    lowerer.check_assumable()?;
    let definitions = Definitions {
        letters: lowerer.letters.iter().collect(),
        helpers: helpers.clone(),
        constants: lowerer.constants,
        free: lowerer.free,
    };
    Ok(RuleGame { program: lowerer.program.into(), parameters, definitions: definitions.into() })
}

/// An expression by itself, with the program that runs it.
pub(super) fn lone_expression(
    source: Source,
    definitions: &Definitions,
    variables: &[(&str, Type)],
    probes: &[(&str, Type)],
) -> Result<(Program, Expr, Type)> {
    let node = parser::lone_expression(&source)?;
    let mut lowerer = Lowerer::new(source, &definitions.helpers, &no_games, probes);
    lowerer.free.clone_from(&definitions.free);
    let is_free = |name: &str| probes.iter().all(|(probe, _)| *probe != name);
    for (name, value, of_type) in definitions.constants.iter().filter(|(name, ..)| is_free(name)) {
        lowerer.add_constant(name.clone(), value.clone(), of_type.clone());
    }
    for (name, of_type) in variables {
        lowerer.declare(name, of_type.clone());
    }
    let (expr, of_type) = lowerer.expression(&node)?;
    Ok((lowerer.program, expr, of_type))
}

/// The value of text that has no variables.
pub(super) fn lone_constant(origin: &str, text: &str) -> Result<(Datum, Type)> {
    let (program, expr, of_type) =
        lone_expression(Source::new(origin, text), &Definitions::default(), &[], &[])?;
    Ok((Machine::new(&program, &Budget::current(), &[]).evaluate(&expr)?, of_type))
}

impl<'a> Lowerer<'a> {
    fn new(
        source: Source,
        helpers: &'a [Helper],
        resolve: &'a Resolver<'a>,
        probes: &'a [(&'a str, Type)],
    ) -> Self {
        let program = Program { source, games: Vec::new(), functions: Vec::new(), frame_size: 0 };
        Self {
            program,
            helpers,
            resolve,
            probes,
            constants: Vec::new(),
            free: Vec::new(),
            constant_index: HashMap::new(),
            helper_index: helpers.iter().map(|helper| helper.name.text.as_str()).zip(0..).collect(),
            game_index: HashMap::new(),
            letters: BTreeSet::new(),
            marks: marks::Marks::default(),
            meter: Meter::new(&Budget::current()),
            instances: Vec::new(),
            locals: Vec::new(),
            depth: 0,
        }
    }

    fn add_constant(&mut self, name: String, value: Datum, of_type: Type) {
        self.constant_index.insert(name.clone(), self.constants.len());
        self.constants.push((name, value, of_type));
    }

    fn helper(&self, name: &str) -> Option<&'a Helper> {
        self.helper_index.get(name).map(|&index| &self.helpers[index])
    }

    fn source(&self) -> &Source {
        &self.program.source
    }

    fn check_distinct<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        match names.into_iter().find(|name| !seen.insert(&name.text)) {
            Some(Name { text, span }) => {
                Err(self.source().error(*span, format!("`{text}` is defined twice"), "rename one"))
            }
            None => Ok(()),
        }
    }

    fn check_names(&self, file: &File, settings: &[(String, String)]) -> Result<()> {
        let games = file.games.iter().map(|game| &game.name);
        self.check_distinct(games.chain(self.helpers.iter().map(|helper| &helper.name)))?;
        self.check_distinct(file.constants.iter().map(|constant| &constant.name))?;
        let parameters = file.constants.iter().filter(|constant| constant.is_parameter);
        let known: Vec<&str> = parameters.map(|constant| constant.name.text.as_str()).collect();
        let Some((key, _)) = settings.iter().find(|(key, _)| !known.contains(&key.as_str())) else {
            return Ok(());
        };
        let help = match nearest(key, known.iter().copied()).first() {
            Some(name) => format!("did you mean `{name}`?"),
            None if known.is_empty() => format!("declare it with a line `param {key} = …`"),
            None => format!("the parameters are: {}", known.join(", ")),
        };
        Err(Error::input(format!("the rules have no parameter `{key}`")).with_help(help))
    }

    fn define(&mut self, constant: &Constant, setting: Option<&str>) -> Result<(Datum, Type)> {
        let Name { text: name, span } = &constant.name;
        let default = constant.value.as_ref().map(|node| self.constant(node)).transpose()?;
        let Some(text) = setting else {
            let help = format!("give it after the rules, as in `FILE:{name}=3`");
            let message = format!("the parameter `{name}` has no value");
            return default.ok_or_else(|| self.source().error(*span, message, help));
        };
        if let Some((_, wanted)) = &default
            && (*wanted == Type::Letter || *wanted == Type::word())
        {
            let word = Datum::word(text.trim_matches(['"', '\'']));
            return Ok(match word.items() {
                [letter] if *wanted == Type::Letter => (letter.clone(), Type::Letter),
                _ => (word, Type::word()),
            });
        }
        let (value, found) = lone_constant(&format!("the parameter {name}"), text)?;
        let Some((_, wanted)) = default else { return Ok((value, found)) };
        let items = value.items().iter().cloned();
        let same_items = wanted.item() == Some(found.item().unwrap_or(&found));
        match wanted {
            Type::Set(_) if same_items => Ok((Datum::set(items), wanted)),
            Type::List(_) if same_items => Ok((Datum::list(items), wanted)),
            _ if wanted.join(&found).is_some() => Ok((value, found)),
            _ if wanted.is_number() && items.len() == 1 && found == Type::Number.list() => {
                Ok((value.items()[0].clone(), Type::Number))
            }
            _ => {
                let message = format!("`{name}` is {wanted}, but `{text}` is {found}");
                let help = match wanted.is_number() && text.contains("..") {
                    true => "give one number: only `guess`, `check` and `table` take a range",
                    false => "give a value like the default",
                };
                Err(self.source().error(*span, message, help))
            }
        }
    }

    /// The value of a node that may use no variable.
    fn constant(&mut self, node: &Node) -> Result<(Datum, Type)> {
        let outer = std::mem::take(&mut self.locals);
        let lowered = self.expression(node);
        self.locals = outer;
        let (expr, of_type) = lowered?;
        Ok((Machine::on_meter(&self.program, &mut self.meter, &[]).evaluate(&expr)?, of_type))
    }

    fn declare(&mut self, name: &str, of_type: Type) -> Slot {
        self.locals.push((name.to_owned(), of_type));
        self.program.frame_size = self.program.frame_size.max(self.locals.len());
        self.locals.len() - 1
    }

    /// Runs `lower`, and then forgets the variables that it declared.
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.locals.len();
        let result = lower(self);
        self.locals.truncate(outer);
        result
    }

    fn clauses(&mut self, phrases: &[Phrase]) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        for phrase in phrases {
            let (expr, of_type) = self.expression(phrase.node())?;
            match phrase {
                Phrase::If(_) => clauses.push(Clause::If(expr)),
                Phrase::Let(pattern, _) => {
                    self.bind(pattern, of_type, &mut clauses, |slot| Clause::Let(slot, expr))?;
                }
                Phrase::For(pattern, node) => {
                    let item = self.item_type(node, &of_type)?;
                    self.bind(pattern, item, &mut clauses, |slot| Clause::For(slot, expr))?;
                }
            }
        }
        Ok(clauses)
    }

    fn item_type(&self, node: &Node, of_type: &Type) -> Result<Type> {
        // A letter is also a word of one letter.
        let letter = Some(of_type).filter(|of_type| **of_type == Type::Letter);
        of_type.item().or(letter).cloned().ok_or_else(|| {
            let help = match of_type {
                Type::Board => "use `cells(B)`",
                _ if of_type.is_graph() => "use `vertices(g)` or `edges(g)`",
                _ => "write a range such as `1..n`, or a set such as `{1, 3, 4}`",
            };
            self.source().error(node.span, format!("this is {of_type}, not a collection"), help)
        })
    }

    fn bind(
        &mut self,
        pattern: &Pattern,
        of_type: Type,
        clauses: &mut Vec<Clause>,
        clause: impl FnOnce(Slot) -> Clause,
    ) -> Result<()> {
        const MAX_NAMES: usize = 8;
        if let [name] = &pattern[..] {
            clauses.push(clause(self.declare(&name.text, of_type)));
            return Ok(());
        }
        let span = pattern[0].span.to(pattern[pattern.len() - 1].span);
        let Some(item) = of_type.item().cloned().filter(|_| pattern.len() <= MAX_NAMES) else {
            let message = format!("{of_type} cannot be split into {} names", pattern.len());
            let help = "give each variable its own `for`; a coordinate that holds pairs is declared \
                        as `P: set of pairs`";
            return Err(self.source().error(span, message, help));
        };
        let whole = self.declare("", of_type);
        clauses.push(clause(whole));
        let count = Expr::number(pattern.len() as i64);
        let checked = Expr::Apply(Op::Unpack, vec![Expr::Variable(whole), count], span);
        for (index, name) in (0..).zip(pattern) {
            let value = Expr::Apply(Op::Index, vec![checked.clone(), Expr::number(index)], span);
            clauses.push(Clause::Let(self.declare(&name.text, item.clone()), value));
        }
        Ok(())
    }

    /// The index and the result of a helper function on arguments of these types.
    fn instance(&mut self, helper: &Helper, arguments: Vec<Type>) -> Result<(usize, Type)> {
        const MAX_DEPTH: usize = 300;
        const MAX_INSTANCES: usize = 1000;
        let Name { text: name, span } = &helper.name;
        let same = |other: &Instance| other.name == *name && other.arguments == arguments;
        if let Some(index) = self.instances.iter().position(same) {
            let instance = &mut self.instances[index];
            instance.is_recursive |= instance.result.is_none();
            return Ok((index, instance.result.clone().unwrap_or(Type::Number)));
        }
        let (index, height) = (self.instances.len(), helper.body.height + 2);
        if self.depth + height > MAX_DEPTH || index == MAX_INSTANCES {
            let message = "helper functions call one another too deeply";
            return Err(self.source().error(*span, message, "merge some of them"));
        }
        self.check_distinct(&helper.arguments)?;
        let outer = std::mem::take(&mut self.locals);
        let own = helper.arguments.iter().map(|argument| argument.text.clone());
        for (argument, of_type) in self.free.clone().into_iter().chain(own).zip(&arguments) {
            self.declare(&argument, of_type.clone());
        }
        let instance =
            Instance { name: name.clone(), arguments, result: None, is_recursive: false };
        self.instances.push(instance);
        self.program.functions.push(Function { body: Expr::number(0), height });
        self.depth += height;
        let (body, result) = self.expression(&helper.body)?;
        self.depth -= height;
        self.locals = outer;
        if self.instances[index].is_recursive && !result.is_number() {
            let message = format!("`{name}` calls itself, so it must give a number");
            return Err(self.source().error(*span, message, "build collections with `for`"));
        }
        self.program.functions[index].body = body;
        self.instances[index].result = Some(result.clone());
        Ok((index, result))
    }
}
