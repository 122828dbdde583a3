//! Green Hackenbush. The fusion principle turns every edge on a cycle into a loop worth 1, and the
//! colon principle makes a bridge worth one more than what it carries. One depth-first search
//! finds the bridges and adds all this up.

use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::Known;
use sprague_rules::graph::{GraphReader, GraphText, OnGraphs, Warned};

use super::strings::{GROUND, Strings, incidence, read_graph};
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Error, Flow, Game, Moves, Result, Value};

pub(super) const HACKENBUSH: Entry = Entry {
    name: "hackenbush",
    aliases: &["green-hackenbush"],
    title: "Green Hackenbush",
    rules: "cut one edge of a graph, and whatever is no longer joined to the ground falls away",
    parameters: &[Parameter {
        key: "ground",
        meaning: "the vertices on the ground, where no vertex is named `ground`; by default 0",
        presence: Presence::Default("0"),
    }],
    proved: &["An edge on a cycle is worth a loop, which has the value 1, and a bridge that \
               carries the value v has the value v + 1."],
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982",
    examples: &[
        "hackenbush(0-1,1-2,2-3,3-1)",
        "hackenbush:ground=a,b(a-c,b-c,c-d,d-d,d-e,e-f,e-g,e-g,a-h)",
    ],
    build: |arguments| {
        Ok(AnyGame::new(Hackenbush::new(arguments))
            .with_reader(GraphReader::<Hackenbush>::default())
            .with_theorem(|| Fusion))
    },
    ..Entry::BLANK
};

struct Hackenbush {
    ground: Vec<String>,
}

impl Hackenbush {
    fn new(arguments: &Arguments) -> Self {
        let names = arguments.text("ground").split(',');
        Self { ground: names.map(|name| name.trim().to_owned()).collect() }
    }
}

/// For each edge, whether it stands once the edge at `cut` is gone.
fn standing(lists: &[Vec<(usize, usize)>], edges: usize, cut: Option<usize>) -> Vec<bool> {
    let mut stands = vec![false; edges];
    let mut reached = vec![false; lists.len()];
    let mut stack = vec![0];
    while let Some(vertex) = stack.pop() {
        if !std::mem::replace(&mut reached[vertex], true) {
            for &(place, other) in lists[vertex].iter().filter(|(place, _)| Some(*place) != cut) {
                stands[place] = true;
                stack.push(other);
            }
        }
    }
    stands
}

impl OnGraphs for Hackenbush {
    fn read_graph(&self, source: GraphText<'_>) -> Result<Warned<Strings>> {
        let graph = read_graph(source, true)?;
        let names = graph.names();
        if names.is_empty() || names.iter().any(|name| name.eq_ignore_ascii_case(GROUND)) {
            return Ok((Strings::grounded(&graph, |_| false), graph.warnings));
        }
        if let Some(missing) = self.ground.iter().find(|name| !names.contains(name)) {
            let message = format!("the graph has no vertex `{}` for the ground", shorten(missing));
            return Err(Error::input(message)
                .with_help("name a vertex `ground`, or list them as in hackenbush:ground=a,b"));
        }
        let is_ground = |name: &str| self.ground.iter().any(|ground| ground == name);
        Ok((Strings::grounded(&graph, is_ground), graph.warnings))
    }
}

impl Game for Hackenbush {
    type Position = Strings;

    fn moves(&self, from: &Strings, moves: &mut Moves<'_, Strings>) -> Flow {
        let (count, edges) = from.numbered();
        let lists = incidence(count, &edges);
        from.distinct().try_for_each(|cut| {
            moves.budget().spend(10 * edges.len() as u64)?;
            let stands = standing(&lists, edges.len(), Some(cut));
            moves
                .to(from.keeping(|place| stands[place]), || format!("cut {}", from.write_edge(cut)))
        })
    }

    fn read(&self, text: &str) -> Result<Option<Strings>> {
        Ok(Some(self.read_graph(text.into())?.0))
    }

    fn validate(&self, position: &Strings) -> Result<()> {
        let (count, edges) = position.numbered();
        let stands = standing(&incidence(count, &edges), edges.len(), None);
        let Some(loose) = stands.iter().position(|stands| !stands) else { return Ok(()) };
        let edge = shorten(position.write_edge(loose));
        Err(Error::input(format!("the edge {edge} is not joined to the ground")))
    }

    fn write(&self, position: &Strings) -> String {
        position.write()
    }
}

/// A vertex on the path of the search.
struct Visit {
    vertex: usize,
    /// The edge by which it was reached.
    entry: Option<usize>,
    tried: usize,
    /// The least depth to which an edge leads from here or from above here.
    lowest: usize,
    value: u64,
}

fn fused_value(position: &Strings) -> u64 {
    let (count, edges) = position.numbered();
    let lists = incidence(count, &edges);
    let mut depths = vec![usize::MAX; count];
    let mut path = vec![Visit { vertex: 0, entry: None, tried: 0, lowest: 0, value: 0 }];
    depths[0] = 0;
    loop {
        let depth = path.len() - 1;
        let top = &mut path[depth];
        let Some(&(place, other)) = lists[top.vertex].get(top.tried) else {
            let Visit { lowest, value, .. } = *top;
            path.pop();
            let Some(below) = path.last_mut() else { return value };
            below.value ^= if lowest == depth { value + 1 } else { value ^ 1 };
            below.lowest = below.lowest.min(lowest);
            continue;
        };
        top.tried += 1;
        if depths[other] == usize::MAX {
            depths[other] = depth + 1;
            let (entry, lowest) = (Some(place), depth + 1);
            path.push(Visit { vertex: other, entry, tried: 0, lowest, value: 0 });
        } else if depths[other] <= depth && top.entry != Some(place) {
            top.lowest = top.lowest.min(depths[other]);
            top.value ^= 1;
        }
    }
}

struct Fusion;

impl Solver<Hackenbush> for Fusion {
    fn value(&mut self, _: &Hackenbush, at: &Strings, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(Known::proved(fused_value(at).into(), "the colon and fusion principles")))
    }
}
