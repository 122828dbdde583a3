use sprague_rules::graph::Graph;

use super::clearing::distance;
use super::{Point, extent, graph_layout, layers};

/// The least distances from a vertex to another's edge and to another vertex, as shares of the side.
fn gaps(points: &[Point], edges: &[(usize, usize)]) -> [f64; 2] {
    let [width, height] = extent(points);
    let mut least = [f64::MAX; 2];
    for (vertex, &point) in points.iter().enumerate() {
        for &(a, b) in edges.iter().filter(|&&(a, b)| a != vertex && b != vertex) {
            least[0] = least[0].min(distance(point, points[a], points[b]));
        }
        for &other in &points[..vertex] {
            least[1] = least[1].min(distance(point, other, other));
        }
    }
    least.map(|gap| gap / width.max(height))
}

#[test]
fn no_edge_passes_under_a_vertex() {
    for text in ["petersen", "path:20", "cycle:20", "complete:7", "star:12", "grid:2x9", "grid:4x5"]
    {
        let graph = Graph::read(text).unwrap();
        let [to_edge, to_vertex] =
            gaps(&graph_layout(graph.names().len(), graph.edges()), graph.edges());
        // The page draws a vertex with a radius of 0.045 of the side.
        assert!(to_edge > 0.05 && to_vertex > 0.1, "{text}: {to_edge}, {to_vertex}");
    }
}

#[test]
fn an_order_keeps_its_rows_and_clears_its_long_edges() {
    let edges = [(0, 1), (1, 2), (0, 2)];
    let points = layers(3, &edges);
    assert_eq!([0, 1, 2].map(|vertex| points[vertex][1]), [2.0, 1.0, 0.0]);
    assert!(gaps(&points, &edges)[0] > 0.05, "{points:?}");
}

#[test]
fn the_smallest_graphs_have_places() {
    for count in 0..4 {
        let points = graph_layout(count, &[]);
        assert!(points.len() == count && points.iter().flatten().all(|x| x.is_finite()));
    }
}
