//! Ways to make a set of vertices smaller without changing its nimber. `graph` holds the neighbours
//! of each vertex.

use crate::search::bits::Bits;

#[inline]
fn around<const N: usize>(graph: &[Bits<N>], set: Bits<N>) -> Bits<N> {
    set.members().fold(Bits::EMPTY, |all, vertex| all | graph[vertex])
}

#[inline]
pub(super) fn components<const N: usize>(
    graph: &[Bits<N>],
    mut left: Bits<N>,
    mut visit: impl FnMut(Bits<N>),
) {
    while !left.is_empty() {
        let (before, mut front) = (left, left.least());
        left = left - front;
        while !front.is_empty() && !left.is_empty() {
            front = around(graph, front) & left;
            left = left - front;
        }
        visit(before - left);
    }
}

/// Node-Kayles: of adjacent twins one is enough, and of other twins one or two, by parity. The
/// `fixed` vertices are nobody's twins.
pub(super) fn without_twins<const N: usize>(
    graph: &[Bits<N>],
    mut set: Bits<N>,
    fixed: Bits<N>,
) -> Bits<N> {
    let mut left = set - fixed;
    while let Some(vertex) = left.first() {
        let near = graph[vertex] & set;
        left = left - Bits::single(vertex);
        let Some(shared) = near.first() else { continue };
        let (mut apart, mut spare) = (Bits::EMPTY, Bits::EMPTY);
        for other in ((graph[shared] | Bits::single(shared)) & left).members() {
            let differences = (graph[other] & set) ^ near;
            if differences.is_empty() {
                apart = apart | Bits::single(other);
            } else if differences == Bits::single(vertex) | Bits::single(other) {
                spare = spare | Bits::single(other);
            }
        }
        if !apart.is_empty() {
            spare = apart.members().skip(apart.len() as usize % 2).collect();
        }
        (set, left) = (set - spare, left - spare - apart);
    }
    set
}

/// Arc-Kayles: keeps one leaf on each stem, and drops other vertices that touch only stems.
pub(super) fn without_spare_vertices<const N: usize>(graph: &[Bits<N>], set: Bits<N>) -> Bits<N> {
    let (mut stems, mut kept) = (Bits::EMPTY, Bits::EMPTY);
    for vertex in set.members() {
        let near = graph[vertex] & set;
        if near.len() == 1 && (near & stems).is_empty() {
            (stems, kept) = (stems | near, kept | Bits::single(vertex));
        }
    }
    set & around(graph, set - stems) | kept
}
