//! GraphML and GEXF, which both hold `<node id>` and `<edge source target>` inside `<graph>`.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use sprague_core::Result;

use super::nodes::Nodes;
use crate::graph::notation::{Builder, metered};

pub fn read_graphml(builder: &mut Builder<'_>) -> Result<()> {
    read("graphml", builder)
}

pub fn read_gexf(builder: &mut Builder<'_>) -> Result<()> {
    read("gexf", builder)
}

/// An opening tag, with its place.
struct Tag<'a>(BytesStart<'a>, &'a str);

impl Tag<'_> {
    fn get(&self, name: &str, builder: &Builder<'_>) -> Result<Option<String>> {
        let broken = |cause: String| builder.error(self.1, format!("this tag is broken: {cause}"));
        let attribute = self.0.try_get_attribute(name).map_err(|e| broken(e.to_string()))?;
        let Some(attribute) = attribute else { return Ok(None) };
        Ok(Some(unescape(&attribute.value).map_err(|e| broken(e.to_string()))?.into_owned()))
    }

    fn need(&self, name: &str, builder: &Builder<'_>) -> Result<Cow<'static, str>> {
        let missing = || builder.error(self.1, format!("this tag has no {name}"));
        self.get(name, builder)?.map(Cow::Owned).ok_or_else(missing)
    }
}

fn read(root: &str, builder: &mut Builder<'_>) -> Result<()> {
    let text = builder.text;
    let between = |start: u64, end: u64| text.get(start as usize..end as usize).unwrap_or(text);
    let (mut reader, mut nodes) = (Reader::from_str(text), Nodes::default());
    let (mut depth, mut has_graph, mut arrows) = (0usize, false, false);
    // igraph calls its nodes n0, n1, … and keeps their names as data under this key.
    let (mut name_key, mut count, mut is_counted) = (None, 0, true);
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event();
        let place = between(start, reader.buffer_position());
        metered::spend(32 + place.len())?;
        let broken = |cause| builder.error(place, format!("the XML is broken: {cause}"));
        let (tag, is_open) = match event.map_err(broken)? {
            Event::Start(tag) => (Tag(tag, place), true),
            Event::Empty(tag) => (Tag(tag, place), false),
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if depth > 0 => return Err(builder.cut_short(&format!("</{root}>"))),
            Event::Eof if has_graph => return nodes.finish(builder),
            Event::Eof => return Err(builder.error(text.trim_start(), "expected a <graph>")),
            _ => continue,
        };
        let get = |name| tag.get(name, builder);
        match tag.0.local_name().as_ref() {
            name if depth == 0 && name != root => {
                return Err(builder.error(place, format!("expected <{root}>")));
            }
            "graph" if depth == 1 && has_graph => return Err(builder.second_graph(place)),
            "graph" if depth > 1 => {
                let error = builder.error(place, "a graph inside a node is not read");
                return Err(error.with_help("ungroup the nodes"));
            }
            "graph" => {
                let default = get("edgedefault")?.or(get("defaultedgetype")?);
                (has_graph, arrows) = (true, default.as_deref() == Some("directed"));
            }
            "hyperedge" => return Err(builder.error(place, "an edge must have two ends")),
            "key" if get("attr.name")?.as_deref() == Some("name") => {
                name_key = get("id")?
                    .filter(|_| get("for").is_ok_and(|f| f.as_deref() == Some("node")))
                    .or(name_key);
            }
            "node" => {
                let id = tag.need("id", builder)?;
                is_counted &= id == format!("n{count}");
                count += 1;
                nodes.node(id, place, builder)?;
                nodes.label(get("label")?.map(Cow::Owned));
            }
            "edge" => {
                nodes.edge(tag.need("source", builder)?, tag.need("target", builder)?, place)?;
                let own = get(if root == "gexf" { "type" } else { "directed" })?;
                builder.directed |= own.map_or(arrows, |own| own == "true" || own == "directed");
            }
            // Data may hold any XML, in which <node> means something else.
            "data" if is_open => {
                let broken = |cause| builder.error(place, format!("the XML is broken: {cause}"));
                let span = reader.read_to_end(tag.0.name()).map_err(broken)?;
                if is_counted && name_key.is_some() && get("key")? == name_key {
                    nodes.label(unescape(between(span.start, span.end)).ok());
                }
                continue;
            }
            _ => {}
        }
        depth += usize::from(is_open);
    }
}
