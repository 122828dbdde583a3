//! Edges, arcs and orders as parameters: `0-1,1-2,3` is three lists of numbered vertices.

use itertools::Itertools;
use sprague_core::text::shorten;
use sprague_rules::graph::Graph;

use super::Arguments;
use crate::Result;

/// The most vertices, which bounds the depth of every recursion over them.
pub const MAX_VERTICES: usize = 256;

#[derive(Clone, Debug)]
pub struct VertexLists {
    /// One more than the largest vertex named.
    pub vertices: usize,
    pub lists: Vec<Vec<usize>>,
}

impl VertexLists {
    /// Reads the parameter `key`, in which `-` or one of `links` joins the vertices of a list.
    pub fn read(arguments: &Arguments, key: &str, links: &[&str]) -> Result<Self> {
        let text = arguments.text(key).trim_matches(['{', '}', ' ']);
        let text = links.iter().fold(text.to_owned(), |text, link| text.replace(link, "-"));
        let text = text.split('-').map(str::trim).join("-");
        let vertex = |name: &str, list: &str| {
            let help = "number the vertices from 0, join them by - and put commas between the \
                        lists, as in 0-1,1-2,3";
            let fault = |message| Err(arguments.fault(key, message).with_help(help));
            match name.parse() {
                Ok(vertex) if vertex < MAX_VERTICES => Ok(vertex),
                _ if name.is_empty() => fault(format!("`{}` lacks a vertex", shorten(list))),
                _ if name.bytes().all(|byte| byte.is_ascii_digit()) => fault(format!(
                    "vertex {} is over the limit of {}",
                    shorten(name),
                    MAX_VERTICES - 1
                )),
                _ => fault(format!("`{}` is not the number of a vertex", shorten(name))),
            }
        };
        let words = text.split([',', ';', ' ', '\t', '\n']).filter(|word| !word.is_empty());
        let lists = words.map(|list| list.split('-').map(|name| vertex(name, list)).collect());
        let lists: Vec<Vec<usize>> = lists.collect::<Result<_>>()?;
        let last = lists.iter().flatten().max();
        let vertices = last.ok_or_else(|| arguments.fault(key, "it names no vertex"))? + 1;
        Ok(Self { vertices, lists })
    }

    /// The graph with an arc between each two neighbours in a list, once.
    pub fn into_graph(self) -> Graph {
        let arcs = self.lists.into_iter().flat_map(|list| list.into_iter().tuple_windows());
        Graph::numbered(self.vertices, arcs.unique().collect())
    }
}

/// The classes into which `linked` joins `items`, each ascending.
pub fn classes(items: &[usize], linked: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut rest = items.to_vec();
    let mut classes = Vec::new();
    while !rest.is_empty() {
        let mut class = vec![rest.remove(0)];
        let mut done = 0;
        while let Some(&member) = class.get(done) {
            class.extend(rest.extract_if(.., |&mut other| linked(member, other)));
            done += 1;
        }
        class.sort_unstable();
        classes.push(class);
    }
    classes
}
