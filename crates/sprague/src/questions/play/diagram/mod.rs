//! A board, a word, a graph or a pair of coordinates as spots that a player presses.

mod tokens;
mod ways;

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use serde::Serialize;
use sprague_core::game::{Choice, Sketch, Vertices};

use super::offers::{MAX_SEEN, find};
use super::presses::Pressable;
use super::typed::small_sizes;
use crate::questions::drawing::{graph_layout, layers};
use crate::{Game, Options, Part, Result, Shape};

const MAX_CELLS: usize = 1200;
const MAX_VERTICES: usize = 128;
const MAX_LINKS: usize = 1024;
/// The largest coordinate of a token on a grid, and the least that the grid shows.
const FARTHEST: usize = 32;
const NEAREST: usize = 4;

/// The spots keep their places and their numbers from move to move.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Diagram {
    form: Form,
    directed: bool,
    spots: Vec<Spot>,
    links: Vec<Link>,
    #[serde(skip)]
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    /// Square cells, counted from 1 at the top left.
    Cells,
    /// Square cells, counted from 0 at the bottom left, of which one is the position.
    Plane,
    Graph,
    /// The sticks of a heap inside a compound.
    Row,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Spot {
    name: String,
    /// The letter or the number that it carries.
    mark: String,
    x: f64,
    y: f64,
    token: bool,
    /// The names of the tokens on it, in a game that has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tokens: Vec<String>,
    /// Whether a move touches it.
    open: bool,
    gone: bool,
    /// The last move that changed it, and whether its player pressed it.
    turn: Option<usize>,
    chosen: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Link {
    from: usize,
    to: usize,
    gone: bool,
}

/// The position that a diagram now shows.
#[derive(Clone, Debug)]
struct Source {
    part: Part,
    sketch: Sketch,
    /// Whether the graph is that of the part's options, on which the first move puts a token.
    is_ahead: bool,
    /// The spot of each element of the sketch.
    spots: HashMap<usize, usize>,
}

/// The coordinates of a token on a grid.
fn point(part: &Part) -> Option<[usize; 2]> {
    let numbers = part.numbers().filter(|_| part.game().shape() == Shape::Coordinates(2))?;
    let near = |number| usize::try_from(number).ok().filter(|&number| number <= FARTHEST);
    numbers.iter().map(near).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn point_name([x, y]: [usize; 2]) -> String {
    format!("({x}, {y})")
}

/// A grid that holds the token and wherever it may go.
fn plane(part: &Part, token: [usize; 2], options: &Options) -> Result<Sketch> {
    let mut far = token.map(|number| number.max(NEAREST));
    find(part, options, |number, option| {
        for [x, y] in option.to.iter().filter_map(point) {
            far = [far[0].max(x), far[1].max(y)];
        }
        number >= MAX_SEEN
    })?;
    let points = iproduct!((0..=far[1]).rev(), 0..=far[0]).map(|(y, x)| [x, y]).collect_vec();
    let vertices = Vertices {
        names: points.iter().copied().map(point_name).collect(),
        tokens: points.iter().positions(|&point| point == token).collect(),
        ..Vertices::default()
    };
    Ok(Sketch {
        elements: (0..points.len()).collect(),
        labels: Vec::new(),
        edges: Vec::new(),
        columns: Some(far[0] + 1),
        choice: Choice::Removed,
        vertices: Some(vertices),
    })
}

/// The names of the vertices that hold a token.
fn token_names(sketch: &Sketch) -> Vec<String> {
    spots(sketch).filter(|spot| spot.token).map(|spot| spot.name).collect()
}

/// The spots of a sketch, with their places if it is a board.
fn spots(sketch: &Sketch) -> impl Iterator<Item = Spot> {
    sketch.elements.iter().enumerate().map(|(at, element)| {
        let (row, column) = sketch.columns.map_or((0, 0), |it| (element / it, element % it));
        let (name, mark, token) = match &sketch.vertices {
            Some(Vertices { names, loads, tokens, .. }) => {
                (names[at].clone(), loads.get(at), tokens.contains(element))
            }
            None => (format!("({}, {})", row + 1, column + 1), sketch.labels.get(at), false),
        };
        let mark = mark.cloned().unwrap_or_default();
        Spot { name, mark, token, x: column as f64, y: row as f64, ..Spot::default() }
    })
}

fn links(sketch: &Sketch) -> &[(usize, usize)] {
    sketch.vertices.as_ref().map_or(&[], |vertices| &vertices.links)
}

impl Source {
    fn of(part: &Part, columns: Option<usize>, options: &Options) -> Result<Option<Self>> {
        let (mut sketch, mut is_ahead) = (part.sketch(columns), false);
        if sketch.is_none() {
            let first =
                find(part, options, |_, _| true)?.and_then(|step| step.to.into_iter().next());
            let ahead = first.and_then(|first| first.sketch(None));
            sketch = ahead.filter(|ahead| !token_names(ahead).is_empty());
            is_ahead = sketch.is_some();
            sketch.iter_mut().flat_map(|it| &mut it.vertices).for_each(|it| it.tokens.clear());
        }
        if let (None, Some(token)) = (&sketch, point(part)) {
            sketch = Some(plane(part, token, options)?);
        }
        Ok(sketch.map(|sketch| Self {
            part: part.clone(),
            sketch,
            is_ahead,
            spots: HashMap::new(),
        }))
    }

    fn is_plane(&self) -> bool {
        self.sketch.labels.len() < self.sketch.elements.len()
    }

    fn form(&self) -> Form {
        let Sketch { columns, edges, vertices, .. } = &self.sketch;
        let is_short = |&(a, b): &(usize, usize), width: usize| {
            (a / width).abs_diff(b / width) <= 1 && (a % width).abs_diff(b % width) <= 1
        };
        match *columns {
            _ if self.is_plane() => Form::Plane,
            // The edges of queens or of knights would hide the board.
            Some(width) if vertices.is_none() || !edges.iter().all(|it| is_short(it, width)) => {
                Form::Cells
            }
            _ => Form::Graph,
        }
    }
}

impl Diagram {
    /// `None` if the part has no picture, or is too large for one.
    pub fn of(part: &Part, options: &Options) -> Result<Option<Self>> {
        let Some(mut source) = Source::of(part, None, options)? else { return Ok(None) };
        let (form, sketch) = (source.form(), &source.sketch);
        let most = if sketch.columns.is_some() { MAX_CELLS } else { MAX_VERTICES };
        let is_dense = form == Form::Graph && links(sketch).len() > MAX_LINKS;
        if is_dense || !(1..=most).contains(&sketch.elements.len()) {
            return Ok(None);
        }
        options.budget.check()?;
        source.spots = sketch.elements.iter().copied().zip(0..).collect();
        let mut spots = spots(sketch).collect_vec();
        let ends = |(from, to): &(usize, usize)| (source.spots[from], source.spots[to]);
        if sketch.columns.is_none() {
            let lay_out = if sketch.choice == Choice::Least { layers } else { graph_layout };
            let points = lay_out(spots.len(), &sketch.edges.iter().map(ends).collect_vec());
            spots.iter_mut().zip(points).for_each(|(spot, [x, y])| (spot.x, spot.y) = (x, y));
        }
        let links = links(sketch).iter().filter(|_| form == Form::Graph).map(ends);
        let links = links.map(|(from, to)| Link { from, to, gone: false }).collect();
        let directed = sketch.vertices.as_ref().is_some_and(|vertices| vertices.is_directed);
        let mut diagram = Self { form, directed, spots, links, source };
        diagram.name_tokens();
        Ok(Some(diagram))
    }

    /// `None` unless the part is a heap that is small enough for a row of sticks.
    pub fn row(part: &Part) -> Option<Self> {
        let size = small_sizes(std::slice::from_ref(part))?.pop()?;
        let sketch = Sketch {
            elements: (0..size).collect(),
            labels: vec![String::new(); size],
            edges: Vec::new(),
            columns: Some(size),
            choice: Choice::Removed,
            vertices: None,
        };
        let stick =
            |at| Spot { name: format!("stick {}", at + 1), x: at as f64, ..Spot::default() };
        let (spots, places) = ((0..size).map(stick).collect(), (0..size).zip(0..).collect());
        let source = Source { part: part.clone(), sketch, is_ahead: false, spots: places };
        Some(Self { form: Form::Row, directed: false, spots, links: Vec::new(), source })
    }

    /// How many spots it has, with those that are gone.
    pub fn size(&self) -> usize {
        self.spots.len()
    }

    /// Shows the move with the number `turn`, unless what it leaves needs diagrams of its own.
    pub fn follow(
        &mut self,
        to: &[Part],
        label: &dyn Fn() -> String,
        turn: usize,
        options: &Options,
    ) -> Result<bool> {
        let [after] = to else { return Ok(false) };
        let before = &self.source.sketch;
        let Some(mut source) = Source::of(after, before.columns, options)? else {
            return Ok(false);
        };
        let sketch = &source.sketch;
        let is_alike = match (&before.vertices, &sketch.vertices) {
            (None, None) => self.form != Form::Row && before.columns == sketch.columns,
            (Some(_), Some(_)) if self.form == Form::Graph => !source.is_plane(),
            // Cells cannot show an edge that has gone between two of them.
            (Some(_), Some(_)) => sketch.columns.is_some(),
            _ => false,
        };
        let numbers: HashMap<&str, usize> =
            self.spots.iter().map(|it| &*it.name).zip(0..).collect();
        let placed = spots(sketch).map(|spot| Some((*numbers.get(&*spot.name)?, spot)));
        let placed = placed.collect::<Option<Vec<_>>>().filter(|_| is_alike);
        let Some(placed) = placed else { return Ok(false) };
        drop(numbers);

        source.spots = sketch.elements.iter().copied().zip(placed.iter().map(|it| it.0)).collect();
        let chosen = self.ways(to, label).into_iter().next().unwrap_or_default();
        let mut placed: HashMap<usize, Spot> = placed.into_iter().collect();
        for (at, spot) in self.spots.iter_mut().enumerate() {
            let old = (spot.gone, spot.token, spot.mark.clone());
            (spot.gone, spot.token, spot.mark) = match placed.remove(&at) {
                Some(new) => (false, new.token, new.mark),
                // A plane keeps the cells that are out of the token's reach.
                None => (self.form != Form::Plane, false, String::new()),
            };
            if old != (spot.gone, spot.token, spot.mark.clone()) {
                (spot.turn, spot.chosen) = (Some(turn), chosen.contains(&at));
            }
        }
        let ends = links(sketch).iter().filter(|_| self.form == Form::Graph);
        let mut left = ends.map(|(from, to)| (source.spots[from], source.spots[to])).counts();
        for Link { from, to, gone } in &mut self.links {
            let count = left.get_mut(&(*from, *to)).filter(|count| **count > 0);
            *gone = count.map(|count| *count -= 1).is_none();
        }
        let added = left.into_iter().sorted().flat_map(|(ends, count)| vec![ends; count]);
        self.links.extend(added.map(|(from, to)| Link { from, to, gone: false }));
        self.source = source;
        self.name_tokens();
        Ok(true)
    }
}
