//! The Graph Modelling Language: keys with values, of which a list in square brackets is one.

use std::borrow::Cow;

use sprague_core::Result;

use super::nodes::Nodes;
use crate::graph::notation::{Builder, metered};

/// The tokens in the rest of the text. A string that is never closed runs to the end.
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut text = self.0.trim_start();
        while text.starts_with('#') {
            text = text.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
        let length = match text.chars().next()? {
            '[' | ']' => Some(1),
            '"' => text[1..].find('"').map(|at| at + 2),
            _ => text.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"')),
        };
        let token;
        (token, self.0) = text.split_at(length.unwrap_or(text.len()));
        Some(token)
    }
}

pub fn is_gml(text: &str) -> bool {
    let mut tokens = metered::each(Tokens(text));
    loop {
        match (tokens.next(), tokens.next()) {
            (Some("graph"), Some("[")) => return true,
            (Some("Creator" | "Version" | "comment"), Some(_)) => {}
            _ => return false,
        }
    }
}

/// A string without its quotes and entities, or a number as it stands.
fn value(token: &str) -> Cow<'_, str> {
    let text = token.trim_matches('"');
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let (mut tokens, mut nodes) = (metered::each(Tokens(builder.text)), Nodes::default());
    // The keys of the lists that are open, and the fields of the node or edge among them.
    let (mut path, mut fields, mut has_graph) = (Vec::new(), [None; 3], false);
    while let Some(key) = tokens.next() {
        if key == "]" && !path.is_empty() {
            match (&path[..], fields) {
                (&["graph", place @ "node"], [Some(id), label, name]) => {
                    nodes.node(value(id), place, builder)?;
                    nodes.label(label.or(name).map(value));
                }
                (&["graph", place @ "edge"], [Some(from), Some(to), _]) => {
                    nodes.edge(value(from), value(to), place)?;
                }
                (&["graph", place @ "node"], _) => {
                    return Err(builder.error(place, "this node has no id"));
                }
                (&["graph", place @ "edge"], _) => {
                    return Err(builder.error(place, "this edge lacks its source or its target"));
                }
                _ => {}
            }
            path.pop();
            continue;
        }
        if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(builder.error(key, "expected a key such as graph, node or edge"));
        }
        let token = tokens.next().ok_or_else(|| builder.cut_short("its last value"))?;
        match (&path[..], key, token) {
            (_, _, "]") => return Err(builder.error(key, "this key has no value")),
            ([], "graph", "[") if has_graph => return Err(builder.second_graph(key)),
            (_, _, "[") => {
                has_graph |= path.is_empty() && key == "graph";
                fields = if path.len() == 1 { [None; 3] } else { fields };
                path.push(key);
            }
            (["graph"], "directed", _) => builder.directed = token != "0",
            (["graph", "node"], "id", _) | (["graph", "edge"], "source", _) => {
                fields[0] = Some(token);
            }
            (["graph", "node"], "label", _) | (["graph", "edge"], "target", _) => {
                fields[1] = Some(token);
            }
            (["graph", "node"], "name", _) => fields[2] = Some(token),
            _ => {}
        }
    }
    match (has_graph, path.is_empty()) {
        (true, true) => nodes.finish(builder),
        (true, false) => Err(builder.cut_short("its closing ]")),
        (false, _) => Err(builder.error(builder.text.trim_start(), "expected graph [")),
    }
}
