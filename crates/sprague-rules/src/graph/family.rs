//! Families of graphs, such as `grid:3x9`. A member may be far too large to build.

use std::fmt;

use itertools::{Itertools, iproduct};
use sprague_core::{Error, Natural, Result};

use super::Graph;

/// The most edges that a member is built with.
const MAX_EDGES: usize = 1 << 22;

/// A family of graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GraphFamily {
    Empty,
    Path,
    Cycle,
    Complete,
    Bipartite,
    Star,
    Wheel,
    Spider,
    RegularTree,
    JoinedTrees,
    Grid,
    Torus,
    Queens,
    Kings,
    Knights,
    Rooks,
    Hypercube,
    Petersen,
    LevelTree,
    JoinedStars,
}

impl GraphFamily {
    /// Each family with its name and the sizes that it takes.
    pub const ALL: [(Self, &str, &str); 20] = [
        (Self::Empty, "empty", "VERTICES"),
        (Self::Path, "path", "VERTICES"),
        (Self::Cycle, "cycle", "VERTICES"),
        (Self::Complete, "complete", "VERTICES"),
        (Self::Bipartite, "bipartite", "LEFT,RIGHT"),
        (Self::Star, "star", "LEAVES"),
        (Self::Wheel, "wheel", "SPOKES"),
        (Self::Spider, "spider", "LEG,LEG,..."),
        (Self::RegularTree, "regular-tree", "CHILDREN,HEIGHT"),
        (Self::JoinedTrees, "joined-trees", "CHILDREN,HEIGHT,EDGES"),
        (Self::Grid, "grid", "ROWSxCOLUMNS"),
        (Self::Torus, "torus", "ROWSxCOLUMNS"),
        (Self::Queens, "queens", "ROWSxCOLUMNS"),
        (Self::Kings, "kings", "ROWSxCOLUMNS"),
        (Self::Knights, "knights", "ROWSxCOLUMNS"),
        (Self::Rooks, "rooks", "ROWSxCOLUMNS"),
        (Self::Hypercube, "hypercube", "DIMENSION"),
        (Self::Petersen, "petersen", "N,STEP"),
        (Self::LevelTree, "level-tree", "CHILDREN,CHILDREN,..."),
        (Self::JoinedStars, "joined-stars", "LEAVES,LEAVES,EDGES"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    fn sizes(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// Whether the vertices are the cells of a board, row by row.
    pub fn is_board(self) -> bool {
        self.sizes() == Self::Grid.sizes()
    }
}

/// One member of a family, with sizes that fit it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FamilyMember {
    kind: GraphFamily,
    sizes: Vec<Natural>,
}

impl FamilyMember {
    /// Checks the sizes. One size makes a board square, and none gives the Petersen graph.
    pub fn new(mut kind: GraphFamily, mut sizes: Vec<Natural>) -> Result<Self> {
        match (kind, sizes.len()) {
            (GraphFamily::Petersen, 0) => sizes = vec![5u8.into(), 2u8.into()],
            (GraphFamily::Complete, 2) => kind = GraphFamily::Bipartite,
            (_, 1) if kind.is_board() => sizes.push(sizes[0].clone()),
            _ => {}
        }
        let wanted = kind.sizes().split([',', 'x']).count();
        if sizes.is_empty() || (!kind.sizes().ends_with("...") && sizes.len() != wanted) {
            return Err(Error::input(format!("write {}:{}", kind.name(), kind.sizes())));
        }
        let below = |place: usize, least: u8| sizes[place] < Natural::from(least);
        let fault = match kind {
            GraphFamily::Cycle if below(0, 3) => "a cycle has at least 3 vertices",
            GraphFamily::Wheel if below(0, 3) => "a wheel has at least 3 spokes",
            GraphFamily::JoinedTrees | GraphFamily::JoinedStars if below(2, 1) => {
                "the path between the trees has at least 1 edge"
            }
            GraphFamily::Petersen if below(1, 1) || &sizes[1] * 2u8 >= sizes[0] => {
                "petersen:N,STEP needs a step of at least 1 and below N/2"
            }
            _ => return Ok(Self { kind, sizes }),
        };
        Err(Error::input(fault))
    }

    pub fn kind(&self) -> GraphFamily {
        self.kind
    }

    pub fn sizes(&self) -> &[Natural] {
        &self.sizes
    }

    /// The number of vertices, or `None` if it or a size exceeds `most`.
    pub fn vertex_count(&self, most: usize) -> Option<usize> {
        let sizes = self.small_sizes().filter(|sizes| sizes.iter().all(|&size| size <= most))?;
        let tree = || {
            let level = |count: usize, _| count.checked_mul(sizes[0])?.checked_add(1);
            (0..sizes[1]).try_fold(1, level)
        };
        let count = match self.kind {
            GraphFamily::Empty | GraphFamily::Path | GraphFamily::Cycle | GraphFamily::Complete => {
                sizes[0]
            }
            GraphFamily::Bipartite => sizes[0] + sizes[1],
            GraphFamily::Star | GraphFamily::Wheel | GraphFamily::Spider => {
                1 + sizes.iter().sum::<usize>()
            }
            GraphFamily::RegularTree => tree()?,
            GraphFamily::JoinedTrees => tree()?.checked_mul(2)?.checked_add(sizes[2] - 1)?,
            GraphFamily::LevelTree => sizes.iter().try_rfold(1, |below: usize, &children| {
                below.checked_mul(children)?.checked_add(1)
            })?,
            GraphFamily::JoinedStars => 1 + sizes.iter().sum::<usize>(),
            GraphFamily::Hypercube => 1usize.checked_shl(u32::try_from(sizes[0]).ok()?)?,
            GraphFamily::Petersen => 2 * sizes[0],
            _ => sizes[0].checked_mul(sizes[1])?,
        };
        (count <= most).then_some(count)
    }

    /// The sizes, if each fits a word.
    pub fn small_sizes(&self) -> Option<Vec<usize>> {
        self.sizes.iter().map(|size| usize::try_from(size).ok()).collect()
    }

    /// Builds the graph, unless it has more than `most` vertices.
    pub fn build(&self, most: usize) -> Result<Graph> {
        let too_large =
            |limit, what| Error::too_large(format!("{self} has more than {limit} {what}"));
        let (count, sizes) = (self.vertex_count(most).zip(self.small_sizes()))
            .ok_or_else(|| too_large(most, "vertices, which is the limit"))?;
        let edges: Vec<_> = edges(self.kind, &sizes, count).take(MAX_EDGES + 1).collect();
        if edges.len() > MAX_EDGES {
            return Err(too_large(MAX_EDGES, "edges, which is the limit"));
        }
        let graph = if self.kind.is_board() {
            let cells = iproduct!(1..=sizes[0], 1..=sizes[1]);
            Graph::new(cells.map(|(row, column)| format!("r{row}c{column}")).collect(), edges)
        } else {
            Graph::numbered(count, edges)
        };
        Ok(Graph { family: Some(self.clone()), ..graph })
    }
}

impl fmt::Display for FamilyMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.kind.is_board() { "x" } else { "," };
        write!(f, "{}:{}", self.kind.name(), self.sizes.iter().join(separator))
    }
}

type Edges<'a> = Box<dyn Iterator<Item = (usize, usize)> + 'a>;

fn edges(kind: GraphFamily, sizes: &[usize], count: usize) -> Edges<'_> {
    let first = sizes[0];
    let ring = move |start, step| (0..first).map(move |i| (start + i, start + (i + step) % first));
    let tree = move |root, count| (1..count).map(move |i| (root + (i - 1) / first, root + i));
    let spokes = (1..count).map(|rim| (0, rim));
    match kind {
        GraphFamily::Empty => Box::new(std::iter::empty()),
        GraphFamily::Path => Box::new((0..count).tuple_windows()),
        GraphFamily::Cycle => Box::new(ring(0, 1)),
        GraphFamily::Complete => Box::new(pairs(count)),
        GraphFamily::Bipartite => Box::new(iproduct!(0..first, first..count)),
        GraphFamily::Star => Box::new(spokes),
        GraphFamily::Wheel => Box::new(spokes.chain(ring(1, 1))),
        GraphFamily::Spider => {
            let legs = sizes.iter().scan(1, |next, leg| {
                *next += leg;
                Some(*next - leg..*next)
            });
            Box::new(legs.flat_map(|leg| std::iter::once(0).chain(leg).tuple_windows()))
        }
        GraphFamily::RegularTree => Box::new(tree(0, count)),
        GraphFamily::JoinedTrees => {
            let each = (count + 1 - sizes[2]) / 2;
            let path = std::iter::once(0).chain(2 * each..count).chain([each]);
            Box::new(tree(0, each).chain(tree(each, each)).chain(path.tuple_windows()))
        }
        GraphFamily::LevelTree => {
            let levels = sizes.iter().scan(0..1, |level, &children| {
                let next = level.end..level.end + level.len() * children;
                Some((std::mem::replace(level, next), children))
            });
            let parents = levels.flat_map(|(level, children)| {
                level.flat_map(move |parent| std::iter::repeat_n(parent, children))
            });
            Box::new(parents.zip(1..))
        }
        GraphFamily::JoinedStars => {
            let (second, inner) = (first + 1, first + sizes[1] + 2);
            let star = |centre, end| (centre + 1..end).map(move |leaf| (centre, leaf));
            let path = std::iter::once(0).chain(inner..count).chain([second]);
            Box::new(star(0, second).chain(star(second, inner)).chain(path.tuple_windows()))
        }
        GraphFamily::Hypercube => {
            let flips = iproduct!(0..count, 0..first).map(|(from, bit)| (from, from ^ (1 << bit)));
            Box::new(flips.filter(|(from, to)| from < to))
        }
        GraphFamily::Petersen => {
            let spokes = (0..first).map(move |outer| (outer, first + outer));
            Box::new(ring(0, 1).chain(spokes).chain(ring(first, sizes[1])))
        }
        _ => Box::new(board_edges(kind, sizes)),
    }
}

/// The leaps to later cells are listed once, so that a large board needs no look at every pair.
fn board_edges(kind: GraphFamily, sizes: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let (rows, columns) = (sizes[0], sizes[1]);
    let joins = |&(down, across): &(usize, isize)| {
        (down, across) > (0, 0) && attacks(kind, sizes, down, across.unsigned_abs())
    };
    let leaps = iproduct!(0..rows, 1 - columns as isize..columns as isize).filter(joins);
    let leaps = leaps.collect_vec();
    let moves = iproduct!(0..rows, 0..columns, 0..leaps.len());
    moves.filter_map(move |(row, column, leap)| {
        let (down, across) = leaps[leap];
        let to =
            column.checked_add_signed(across).filter(|&to| to < columns && row + down < rows)?;
        Some((row * columns + column, (row + down) * columns + to))
    })
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |from| (from + 1..count).map(move |to| (from, to)))
}

/// Whether two different cells, so many rows and columns apart, are joined.
fn attacks(kind: GraphFamily, sizes: &[usize], rows: usize, columns: usize) -> bool {
    match kind {
        GraphFamily::Torus => rows.min(sizes[0] - rows) + columns.min(sizes[1] - columns) == 1,
        GraphFamily::Queens => rows == 0 || columns == 0 || rows == columns,
        GraphFamily::Kings => rows.max(columns) == 1,
        GraphFamily::Knights => rows * columns == 2,
        GraphFamily::Rooks => rows == 0 || columns == 0,
        _ => rows + columns == 1,
    }
}
