//! Graphs as Python, Sage and Mathematica print them: lists of edges, dictionaries of neighbours
//! and matrices, bare or inside `Graph(…)` or `Graph[…]`.

use std::borrow::Cow;

use itertools::Itertools;
use sprague_core::{Remedy, Result};

use super::literal::{Form, Literal, parse};
use super::matrix;
use crate::graph::notation::{Builder, GraphFormat, lines};

const HEADS: [&str; 7] =
    ["Graph", "DiGraph", "EdgeView", "OutEdgeView", "array", "matrix", "Matrix"];

pub fn is_graph_call(line: &str) -> bool {
    let mut rests = HEADS.iter().filter_map(|head| line.strip_prefix(head));
    rests.any(|rest| rest.starts_with(['(', '[']))
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let values = parse(builder)?;
    match &values[..] {
        [Literal { form: Form::List(head, arguments), text }] if HEADS.contains(head) => {
            read_call(text, arguments, builder)?;
            builder.directed |= ["DiGraph", "OutEdgeView"].contains(head);
            Ok(())
        }
        [Literal { form: Form::List("", items), .. }]
            if items.is_empty() || items.iter().any(|item| !matches!(item.form, Form::Atom)) =>
        {
            read_items(items, false, builder)
        }
        _ => {
            check_lines(&values, builder)?;
            read_items(&values, false, builder)
        }
    }
}

/// Lines such as `(0, 1) (1, 1)` are also how NetworkX writes edges between pairs.
fn check_lines(values: &[Literal<'_>], builder: &Builder<'_>) -> Result<()> {
    let mut content = lines::content(builder.text);
    let is_two = |line: &str| line.contains(") (") && lines::words(line).count() == 2;
    if values.len() > 2 && content.all(is_two) {
        let error = builder.error(values[0].text, "this could be an edge or the name of a vertex");
        let help = Remedy::from("put commas between edges").or(GraphFormat::EdgeList.advice(""));
        return Err(error.with_help(help));
    }
    Ok(())
}

/// The edges, perhaps after the vertices. Options follow them.
fn read_call(call: &str, arguments: &[Literal<'_>], builder: &mut Builder<'_>) -> Result<()> {
    let is_python = call.ends_with(')');
    let lists = arguments.iter().map_while(Literal::items).take(2).collect_vec();
    let is_options = |items: &[Literal<'_>]| {
        items.first().is_some_and(|item| {
            ["Vertex", "Edge", "Graph"]
                .iter()
                .any(|word| item.text.starts_with(word) && item.text.contains("->"))
        })
    };
    let (vertices, edges) = match lists[..] {
        // Sage's `Graph([vertices, edges])`.
        [[vertices, edges]] if is_python && call.contains("vertices_and_edges") => {
            (vertices.items().unwrap_or_default(), edges.items().unwrap_or_default())
        }
        [edges] => (&[][..], edges),
        [edges, options] if is_options(options) => (&[][..], edges),
        [vertices, edges] => (vertices, edges),
        _ => return Err(builder.error(call, "expected a list of edges")),
    };
    for vertex in vertices {
        builder.new_vertex(&name(vertex, builder)?, vertex.text)?;
    }
    match edges {
        [arcs, links] if !vertices.is_empty() && [arcs.text, links.text].contains(&"Null") => {
            add_by_place(arcs, true, builder)?;
            add_by_place(links, false, builder)
        }
        _ => read_items(edges, !vertices.is_empty(), builder),
    }
}

/// Mathematica's own form gives the places of the ends, as pairs or as a matrix of sparse rows.
fn add_by_place(edges: &Literal<'_>, directed: bool, builder: &mut Builder<'_>) -> Result<()> {
    let numbers = |list: &Literal<'_>| -> Option<Vec<usize>> {
        list.items()?.iter().map(|item| lines::number(item.text)).collect()
    };
    let pairs = || -> Option<Vec<(usize, usize)>> {
        match &edges.form {
            Form::Atom if edges.text == "Null" => Some(Vec::new()),
            Form::List("", pairs) => {
                pairs.iter().map(|pair| numbers(pair)?.into_iter().collect_tuple()).collect()
            }
            Form::List("SparseArray", parts) => {
                let [starts, columns] = parts.get(3)?.items()?.get(1)?.items()? else {
                    return None;
                };
                let (starts, columns) =
                    (numbers(starts).filter(|s| s.is_sorted())?, columns.items()?);
                let mut pairs = Vec::new();
                for (row, (&start, &end)) in (1..).zip(starts.iter().tuple_windows()) {
                    for column in columns.get(start..end)? {
                        let column = *numbers(column)?.first()?;
                        pairs.extend((directed || row <= column).then_some((row, column)));
                    }
                }
                Some(pairs)
            }
            _ => None,
        }
    };
    let places = 1..=builder.vertex_count();
    let fits = |pairs: &Vec<(usize, usize)>| {
        pairs.iter().all(|(from, to)| places.contains(from) && places.contains(to))
    };
    let expected = || builder.error(edges.text, "expected pairs of places in the list of vertices");
    let pairs = pairs().filter(fits).ok_or_else(expected)?;
    builder.directed |= directed && !pairs.is_empty();
    pairs.into_iter().try_for_each(|(from, to)| builder.edge(from - 1, to - 1, edges.text))
}

fn read_items(items: &[Literal<'_>], are_edges: bool, builder: &mut Builder<'_>) -> Result<()> {
    let entries = |row: &Literal<'_>| -> Option<Vec<f64>> {
        let cells = row.items().filter(|cells| cells.len() == items.len())?;
        cells.iter().map(|cell| matrix::entry(cell.text)).collect()
    };
    // Three rows of three may be edges with weights, and two of two are edges unless one is a loop.
    let is_binary = |row: Vec<f64>| row.iter().all(|&entry| entry == 0.0 || entry == 1.0);
    let is_matrix = match items.len() {
        0 | 1 => false,
        2 => {
            let mut rows = items.iter().filter_map(entries);
            !builder.accept.loops && rows.any(|row| row == [0.0; 2])
        }
        3 => {
            let is_hollow = (0..3).all(|at| entries(&items[at]).is_some_and(|row| row[at] == 0.0));
            is_hollow && !items[0].text.starts_with('(')
                || items.iter().all(|row| entries(row).is_some_and(is_binary))
        }
        _ => entries(&items[0]).is_some(),
    };
    if is_matrix && !are_edges {
        return matrix::add(items.len(), items.iter().map(|row| (row.text, entries(row))), builder);
    }
    if items.first().is_some_and(|item| entry(item).is_some()) {
        return read_dictionary(items, builder);
    }
    for item in items {
        let (ends, directed) = match &item.form {
            Form::Link((link, directed), ends) if ![":", "=", ":>"].contains(link) => {
                (&ends[..], *directed)
            }
            Form::List("DirectedEdge", ends) => (&ends[..], true),
            Form::List("" | "UndirectedEdge", ends) => (&ends[..], false),
            _ => (&[][..], false),
        };
        let ([from, to] | [from, to, _]) = ends else {
            return Err(builder.error(item.text, "expected an edge such as (0, 1) or 0 <-> 1"));
        };
        builder.directed |= directed;
        let (from, to) = (vertex(from, builder)?, vertex(to, builder)?);
        builder.edge(from, to, item.text)?;
    }
    Ok(())
}

/// The key and the value in `key: value`.
fn entry<'l, 'a>(item: &'l Literal<'a>) -> Option<&'l [Literal<'a>; 2]> {
    match &item.form {
        Form::Link((":", _), pair) => Some(pair),
        _ => None,
    }
}

/// `{0: [1, 2]}`, or `{0: {1: …, 2: …}}`.
fn read_dictionary(items: &[Literal<'_>], builder: &mut Builder<'_>) -> Result<()> {
    for item in items {
        let list = entry(item).and_then(|[key, value]| Some((key, value.items()?)));
        let expected =
            || builder.error(item.text, "expected a vertex and a list of its neighbours");
        let (key, neighbours) = list.ok_or_else(expected)?;
        if ["nodes", "edges", "links", "source"].contains(&&*name(key, builder)?) {
            return Err(builder
                .error(key.text, "expected a vertex")
                .with_help("save this as JSON"));
        }
        let from = vertex(key, builder)?;
        for neighbour in neighbours {
            let to = vertex(entry(neighbour).map_or(neighbour, |[key, _]| key), builder)?;
            builder.edge(from, to, neighbour.text)?;
        }
    }
    builder.merge_mutual();
    Ok(())
}

fn vertex(value: &Literal<'_>, builder: &mut Builder<'_>) -> Result<usize> {
    builder.vertex(&name(value, builder)?, value.text)
}

/// A string without its quotes, or a tuple with its spaces made regular.
fn name<'a>(value: &Literal<'a>, builder: &Builder<'_>) -> Result<Cow<'a, str>> {
    let text = value.text;
    Ok(match &value.form {
        Form::Atom if text.contains("\\u") && text.starts_with('"') => {
            let broken = |_| builder.error(text, "this string has a broken escape");
            serde_json::from_str::<String>(text).map_err(broken)?.into()
        }
        Form::Atom if text.starts_with(['"', '\'']) => {
            let quote = &text[..1];
            text[1..text.len() - 1]
                .replace(&format!("\\{quote}"), quote)
                .replace("\\\\", "\\")
                .into()
        }
        Form::Atom if !["None", "Null", "..."].contains(&text) => text
            .strip_suffix(".0")
            .or(text.strip_suffix('.'))
            .filter(|whole| lines::is_digits(whole))
            .unwrap_or(text)
            .into(),
        Form::List(head, parts) if head.starts_with("np.") && parts.len() == 1 => {
            name(&parts[0], builder)?
        }
        Form::List("", parts) => {
            let (open, close) = (&text[..1], &text[text.len() - 1..]);
            format!("{open}{}{close}", parts.iter().map(|part| part.text).join(", ")).into()
        }
        _ => return Err(builder.error(text, "expected the name of a vertex")),
    })
}
