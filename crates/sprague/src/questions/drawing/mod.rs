//! A board or a graph laid out in the plane, with its winning moves, for a front end to draw.

mod layout;

use fixedbitset::FixedBitSet;
use itertools::{Itertools, iproduct};
use serde::Serialize;
use sprague_rules::boards::{
    ArcKayles, Cells, Chomp, KaylesPosition, MAX_VERTICES, Poset, Remainder, Subgraph,
};

use crate::{Error, Natural, Part, PlayedMove, Result, Sum};

const MAX_CELLS: usize = 4 * MAX_VERTICES;

/// A board or a graph with some moves marked on it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drawing {
    /// Whether the spots are the square cells of a board, and not the vertices of a graph.
    pub is_board: bool,
    /// The cells or vertices that are left. Neighbours lie about one unit apart.
    pub spots: Vec<Spot>,
    /// The edges, by the places of their ends in `spots`. A board has none.
    pub edges: Vec<(usize, usize)>,
    /// For each move, the places in `spots` of what the player chooses.
    pub marks: Vec<Vec<usize>>,
}

/// A cell or a vertex in a [`Drawing`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spot {
    /// What to write on it; empty for most cells.
    pub label: String,
    /// The distance from the left.
    pub x: f64,
    /// The distance from the top.
    pub y: f64,
}

/// A position as a set of numbered elements.
struct Sketch {
    left: FixedBitSet,
    edges: Vec<(usize, usize)>,
    form: Form,
}

enum Form {
    Cram { columns: usize },
    Chomp { columns: usize },
    NodeKayles(Remainder),
    Poset(Remainder),
    Graph(Remainder),
}

/// Lays out one board, graph or poset, and marks these moves from it.
///
/// ```
/// let board = sprague::expression("chomp(3x5)")?;
/// let wins = sprague::solve(&board, &Default::default())?.winning_moves;
/// let drawing = sprague::drawing(&board, &wins)?;
/// let bitten = &drawing.spots[drawing.marks[0][0]];
/// assert_eq!((bitten.y, bitten.x), (2.0, 3.0));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn drawing(position: &Sum, moves: &[PlayedMove]) -> Result<Drawing> {
    let undrawable = || {
        let help =
            format!("a picture shows one graph or poset, or one board of up to {MAX_CELLS} cells");
        Error::input("this position cannot be drawn").with_help(help)
    };
    let [part] = position.parts() else { return Err(undrawable()) };
    let sketch = Sketch::new(part, None)
        .filter(|sketch| sketch.left.len() <= MAX_CELLS)
        .ok_or_else(undrawable)?;
    let elements = sketch.left.ones().collect_vec();
    let place = |element: usize| elements.partition_point(|&other| other < element);
    let edges = sketch.edges.iter().map(|&(from, to)| (place(from), place(to))).collect_vec();
    let afters = moves.iter().filter_map(|played| match played.position.parts() {
        [after] => Sketch::new(after, sketch.columns()),
        _ => None,
    });
    let marks = afters.flat_map(|after| sketch.choices(&after));
    let marks = marks.map(|mark| mark.into_iter().map(place).collect()).collect();
    let points = match (sketch.columns(), &sketch.form) {
        (Some(width), _) => {
            elements.iter().map(|cell| [cell % width, cell / width].map(|n| n as f64)).collect()
        }
        (None, Form::Poset(_)) => layout::layers(elements.len(), &edges),
        (None, _) => layout::stress(elements.len(), &edges),
    };
    let spot = |(&element, [x, y]): (&usize, [f64; 2])| Spot { label: sketch.label(element), x, y };
    let (spots, is_board) =
        (elements.iter().zip(points).map(spot).collect(), sketch.columns().is_some());
    Ok(Drawing { is_board, spots, edges: if is_board { Vec::new() } else { edges }, marks })
}

impl Sketch {
    /// A Chomp bar is numbered as if it were `columns` wide, if that is given.
    fn new(part: &Part, columns: Option<usize>) -> Option<Self> {
        let of_graph = |graph: &Remainder, form: fn(Remainder) -> Form| {
            Some(Self {
                left: graph.left.clone(),
                edges: graph.edges().collect(),
                form: form(graph.clone()),
            })
        };
        if let Some(Cells { columns, free, .. }) = part.position() {
            Some(Self {
                left: free.clone(),
                edges: Vec::new(),
                form: Form::Cram { columns: *columns },
            })
        } else if let Some(KaylesPosition::Built(graph)) = part.position() {
            of_graph(graph, Form::NodeKayles)
        } else if let Some(graph) = part.position::<Subgraph>() {
            let sketch = of_graph(&graph.remainder(), Form::Graph)?;
            Some(Self { form: Form::Graph(graph.start.graph.clone()), ..sketch })
        } else if part.game().rules::<ArcKayles>().is_some() {
            of_graph(part.position()?, Form::Graph)
        } else if part.game().rules::<Poset>().is_some() {
            let poset: &Remainder = part.position()?;
            Some(Self { edges: poset.arcs().collect(), ..of_graph(poset, Form::Poset)? })
        } else {
            part.game().rules::<Chomp>()?;
            let shape = Chomp::shape(part.position::<Vec<Natural>>()?)?;
            let columns = columns.unwrap_or(shape[0]);
            let mut left = FixedBitSet::with_capacity(
                columns.checked_mul(shape.len()).filter(|&n| n <= MAX_CELLS)?,
            );
            let cells =
                iproduct!(0..shape.len(), 0..columns).filter(|&(row, column)| column < shape[row]);
            left.extend(cells.map(|(row, column)| row * columns + column));
            Some(Self { left, edges: Vec::new(), form: Form::Chomp { columns } })
        }
    }

    fn columns(&self) -> Option<usize> {
        match &self.form {
            Form::Cram { columns } | Form::Chomp { columns } => Some(*columns),
            Form::NodeKayles(graph) | Form::Poset(graph) | Form::Graph(graph) => {
                Some(graph.board()?.1)
            }
        }
    }

    fn label(&self, element: usize) -> String {
        match &self.form {
            Form::Chomp { .. } if element == 0 => "×".to_owned(),
            Form::NodeKayles(graph) | Form::Poset(graph) | Form::Graph(graph)
                if graph.board().is_none() =>
            {
                graph.name(element).to_owned()
            }
            _ => String::new(),
        }
    }

    /// Each choice that leads to `after`.
    fn choices(&self, after: &Self) -> Vec<Vec<usize>> {
        let lost = self.left.difference(&after.left).collect_vec();
        let each = |is_chosen: &dyn Fn(usize) -> bool| {
            lost.iter().filter(|&&v| is_chosen(v)).map(|&v| vec![v]).collect()
        };
        match &self.form {
            Form::Chomp { .. } => each(&|cell| cell == lost[0]),
            Form::NodeKayles(graph) => each(&|vertex| {
                graph.without(graph.around(vertex).chain([vertex])).left == after.left
            }),
            Form::Poset(_) => each(&|element| {
                !self.edges.iter().any(|&(low, high)| high == element && lost.contains(&low))
            }),
            _ if lost.is_empty() => {
                let cut = self.edges.iter().filter(|edge| !after.edges.contains(edge));
                cut.map(|&(from, to)| vec![from, to]).collect()
            }
            _ => vec![lost],
        }
    }
}
