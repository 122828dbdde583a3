//! JSON: nodes and links as NetworkX, D3 and Cytoscape write them, a data frame of edges, or an
//! object of adjacency lists. Values stay slices of the text, so each knows its place.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use sprague_core::Result;

use super::lists;
use super::nodes::Nodes;
use super::table::named_ends;
use crate::graph::notation::{Builder, metered};

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// An item of a list or a member of an object, at which a limit may stop the parser.
struct Counted<'a>(&'a RawValue);

impl<'a> Deserialize<'a> for Counted<'a> {
    fn deserialize<D: Deserializer<'a>>(parser: D) -> Result<Self, D::Error> {
        metered::spend(64).map_err(D::Error::custom)?;
        Deserialize::deserialize(parser).map(Self)
    }
}

/// A node, an edge or a neighbour.
#[derive(Default, Deserialize)]
struct Item<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    #[serde(borrow, alias = "from")]
    source: Option<&'a RawValue>,
    #[serde(borrow, alias = "to")]
    target: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

/// Whether the text starts with an object's key, perhaps in a list.
pub fn is_json(text: &str) -> bool {
    let text = text.strip_prefix('[').unwrap_or(text).trim_start();
    let key = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    key.and_then(|key| key.split_once('"'))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str, builder: &Builder<'_>) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        if let Some(limit) = metered::stopped() {
            return limit;
        } else if error.is_eof() {
            return builder.cut_short("its closing bracket");
        }
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
        let place = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let message = error.to_string();
        let cause = message.rsplit_once(" at line").map_or(&*message, |(cause, _)| cause);
        builder.error(place, format!("this is not the JSON of a graph: {cause}"))
    })
}

fn list<'a>(value: &'a RawValue, builder: &Builder<'_>) -> Result<Vec<&'a RawValue>> {
    items(value.get(), builder)
}

fn items<'a>(text: &'a str, builder: &Builder<'_>) -> Result<Vec<&'a RawValue>> {
    Ok(parse::<Vec<Counted<'a>>>(text, builder)?.into_iter().map(|item| item.0).collect())
}

fn object<'a>(text: &'a str, builder: &Builder<'_>) -> Result<Object<'a>> {
    let members: BTreeMap<String, Counted<'a>> = parse(text, builder)?;
    metered::check_room(80 * members.len())?;
    Ok(metered::each(members).map(|(key, value)| (key, value.0)).collect())
}

/// The members of an object, in the order of the text.
fn members<'a>(object: Object<'a>) -> impl Iterator<Item = (String, &'a RawValue)> {
    object.into_iter().sorted_by_key(|(_, value)| value.get().as_ptr())
}

/// The vertex that a value names. A list is named as the Python tuple that it was.
fn name<'a>(value: &'a RawValue, builder: &Builder<'_>) -> Result<Cow<'a, str>> {
    let text = value.get();
    Ok(match text.as_bytes()[0] {
        b'"' if !text.contains('\\') => text[1..text.len() - 1].into(),
        b'"' => parse::<String>(text, builder)?.into(),
        b'[' => {
            let part = |part: &RawValue| part.get().replace('"', "'");
            format!("({})", list(value, builder)?.into_iter().map(part).join(", ")).into()
        }
        b'{' | b'n' => return Err(builder.error(text, "expected the name of a vertex")),
        _ => text.strip_suffix(".0").unwrap_or(text).into(),
    })
}

/// Cytoscape wraps each item in `data`, and a bare name or pair is an item too.
fn item<'a>(value: &'a RawValue, builder: &Builder<'_>) -> Result<Item<'a>> {
    if !value.get().starts_with('{') {
        return Ok(Item { id: Some(value), ..Item::default() });
    }
    match parse(value.get(), builder)? {
        Item { id: None, source: None, data: Some(data), .. } => parse(data.get(), builder),
        item => Ok(item),
    }
}

fn ends<'a>(edge: &'a RawValue, builder: &Builder<'_>) -> Result<(Cow<'a, str>, Cow<'a, str>)> {
    let ends = match edge.get().starts_with('[') {
        true => Some(list(edge, builder)?)
            .filter(|l| l.len() < 4)
            .and_then(|l| l.into_iter().next_tuple()),
        false => item(edge, builder).map(|item| item.source.zip(item.target))?,
    };
    let lacking = || builder.error(edge.get(), "expected an edge with a source and a target");
    let (from, to) = ends.ok_or_else(lacking)?;
    Ok((name(from, builder)?, name(to, builder)?))
}

fn join(from: &str, to: &str, place: &str, builder: &mut Builder<'_>) -> Result<()> {
    let (from, to) = (builder.vertex(from, place)?, builder.vertex(to, place)?);
    builder.edge(from, to, place)
}

fn read_edges(edges: Vec<&RawValue>, builder: &mut Builder<'_>) -> Result<()> {
    edges.into_iter().try_for_each(|edge| {
        let (from, to) = ends(edge, builder)?;
        join(&from, &to, edge.get(), builder)
    })
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let text = builder.text.trim();
    if text.starts_with('[') {
        let items = items(text, builder)?;
        return if is_json(text) { read_edges(items, builder) } else { lists::read(builder) };
    }
    let mut top = object(text, builder)?;
    builder.directed = top.get("directed").is_some_and(|value| value.get() == "true");
    let wrapped = |key| top.get(key).filter(|value| value.get().starts_with('{'));
    if let Some(inner) = wrapped("elements") {
        top = object(inner.get(), builder)?;
    }
    if let Some((names, rows)) = top.get("columns").zip(top.get("data")) {
        return read_rows(names, rows, builder);
    }
    let edges = ["edges", "links", "adjacency"].iter().find_map(|key| top.get_key_value(*key));
    let nodes = top.get("nodes").or(top.get("vertices"));
    let columns = named_ends(top.keys().map(String::as_str));
    match (nodes, edges, columns) {
        (Some(nodes), Some((key, edges)), _) => {
            read_nodes(list(nodes, builder)?, list(edges, builder)?, key == "adjacency", builder)
        }
        (None, Some((key, edges)), _) if key != "adjacency" => {
            read_edges(list(edges, builder)?, builder)
        }
        (None, None, Some((from, to))) => {
            let columns = top.values().collect_vec();
            read_columns(columns[from], columns[to], builder)
        }
        (None, None, None) => read_lists(top, builder),
        _ => Err(builder.error(text, "expected the keys nodes and edges")),
    }
}

fn read_nodes<'a>(
    listed: Vec<&'a RawValue>,
    edges: Vec<&'a RawValue>,
    by_node: bool,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let (mut nodes, mut ids) = (Nodes::default(), Vec::new());
    // Without ids, D3's links give the places of their ends in the list.
    let is_by_place = match edges.first().filter(|_| !by_node) {
        Some(edge) => item(edge, builder)?.source.is_some_and(|end| !end.get().starts_with('"')),
        None => false,
    };
    for (at, node) in listed.into_iter().enumerate() {
        let item = item(node, builder)?;
        let label = item.name.filter(|_| item.id.is_none());
        let id = match item.id.or(label.filter(|_| !is_by_place)) {
            Some(id) => name(id, builder)?,
            None => at.to_string().into(),
        };
        nodes.node(id.clone(), node.get(), builder)?;
        nodes.label(label.map(|label| name(label, builder)).transpose()?);
        ids.push(id);
    }
    if by_node && edges.len() != ids.len() {
        return Err(builder.error(builder.text.trim(), "expected one adjacency list for each node"));
    }
    for (at, edge) in edges.into_iter().enumerate() {
        if !by_node {
            let (from, to) = ends(edge, builder)?;
            nodes.edge(from, to, edge.get())?;
            continue;
        }
        for neighbour in list(edge, builder)? {
            let id = item(neighbour, builder)?.id.unwrap_or(neighbour);
            nodes.edge(ids[at].clone(), name(id, builder)?, neighbour.get())?;
        }
    }
    nodes.finish(builder)?;
    if by_node && !builder.directed {
        builder.merge_mutual();
    }
    Ok(())
}

/// The columns of a data frame: lists, or objects whose keys are its index.
fn read_columns(from: &RawValue, to: &RawValue, builder: &mut Builder<'_>) -> Result<()> {
    let [sources, targets] = [from, to].map(|column| match column.get().starts_with('{') {
        true => object(column.get(), builder).map(|cells| members(cells).collect_vec()),
        false => list(column, builder)
            .map(|cells| metered::each(cells).map(|cell| (String::new(), cell)).collect()),
    });
    let (sources, targets) = (sources?, targets?);
    if !sources.iter().map(|(key, _)| key).eq(targets.iter().map(|(key, _)| key)) {
        return Err(builder.error(to.get(), "the columns of the two ends have different rows"));
    }
    sources.into_iter().zip(targets).try_for_each(|((_, from), (_, to))| {
        join(&name(from, builder)?, &name(to, builder)?, from.get(), builder)
    })
}

/// A data frame split into the names of its columns and its rows.
fn read_rows(names: &RawValue, rows: &RawValue, builder: &mut Builder<'_>) -> Result<()> {
    let columns = list(names, builder)?;
    let ends = named_ends(columns.iter().map(|name| name.get()));
    let (from, to) = ends
        .or((columns.len() == 2).then_some((0, 1)))
        .ok_or_else(|| builder.error(names.get(), "expected the columns source and target"))?;
    list(rows, builder)?.into_iter().try_for_each(|row| {
        let cells = list(row, builder)?;
        if cells.len() != columns.len() {
            return Err(builder.error(row.get(), "expected a cell for each column"));
        }
        join(&name(cells[from], builder)?, &name(cells[to], builder)?, row.get(), builder)
    })
}

/// Each key is a vertex. Its value lists the neighbours, or maps them to attributes or to the
/// entries of a matrix.
fn read_lists(top: Object<'_>, builder: &mut Builder<'_>) -> Result<()> {
    builder.check_count(top.len(), builder.text.trim())?;
    for (vertex, value) in members(top.clone()) {
        builder.vertex(&vertex, value.get())?;
    }
    for (vertex, value) in members(top.clone()) {
        if !value.get().starts_with('{') {
            for neighbour in list(value, builder)? {
                join(&vertex, &name(neighbour, builder)?, neighbour.get(), builder)?;
            }
            continue;
        }
        for (neighbour, entry) in members(object(value.get(), builder)?) {
            metered::spend(32)?;
            if !top.contains_key(&neighbour) {
                return Err(
                    builder.error(entry.get(), "expected nodes and edges, or adjacency lists")
                );
            }
            if super::matrix::entry(entry.get()) != Some(0.0) {
                join(&vertex, &neighbour, entry.get(), builder)?;
            }
        }
    }
    builder.merge_mutual();
    Ok(())
}
