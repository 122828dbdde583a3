//! Formats that list nodes by id, and then edges between the ids.

use std::borrow::Cow;

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::Result;
use sprague_core::text::shorten;

use crate::graph::notation::builder::plain_name;
use crate::graph::notation::{Builder, metered};

pub type Label<'a> = Option<Cow<'a, str>>;

#[derive(Default)]
pub struct Nodes<'a> {
    index: HashMap<Cow<'a, str>, usize>,
    /// Each node's id, label and place.
    nodes: Vec<(Cow<'a, str>, Label<'a>, &'a str)>,
    /// An edge may come before its ends.
    edges: Vec<([Cow<'a, str>; 2], &'a str)>,
}

impl<'a> Nodes<'a> {
    pub fn node(&mut self, id: Cow<'a, str>, place: &'a str, builder: &Builder<'_>) -> Result<()> {
        builder.check_count(self.nodes.len() + 1, place)?;
        if self.index.insert(id.clone(), self.nodes.len()).is_some() {
            return Err(builder.error(place, format!("two nodes have the id {}", shorten(id))));
        }
        self.nodes.push((id, None, place));
        Ok(())
    }

    /// Labels the latest node.
    pub fn label(&mut self, label: Label<'a>) {
        if let Some((_, old, _)) = self.nodes.last_mut() {
            *old = label.filter(|label| !label.is_empty());
        }
    }

    pub fn edge(&mut self, from: Cow<'a, str>, to: Cow<'a, str>, place: &'a str) -> Result<()> {
        metered::push(&mut self.edges, ([from, to], place))
    }

    /// Labels name the vertices if every node has its own, and otherwise ids do.
    pub fn finish(self, builder: &mut Builder<'_>) -> Result<()> {
        let labels = self.nodes.iter().filter_map(|(_, label, _)| label.as_deref());
        let is_labelled = labels.map(plain_name).unique().count() == self.nodes.len();
        for (id, label, place) in &self.nodes {
            builder.new_vertex(label.as_ref().filter(|_| is_labelled).unwrap_or(id), place)?;
        }
        for ([from, to], place) in &self.edges {
            let find = |id: &Cow<'a, str>| {
                let missing =
                    || builder.error(place, format!("no node has the id {}", shorten(id)));
                self.index.get(id).copied().ok_or_else(missing)
            };
            let (from, to) = (find(from)?, find(to)?);
            builder.edge(from, to, place)?;
        }
        Ok(())
    }
}
