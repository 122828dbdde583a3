use itertools::Itertools;

use super::{Accept, read, write};
use crate::ErrorKind;
use crate::rules::graph::{Graph, Kind};

fn written(text: &str) -> String {
    write(&Graph::read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")))
}

#[test]
fn every_way_to_save_a_path_reads_alike() {
    for text in [
        "0-1,1-2,2-3",
        "0-1-2-3",
        "0 - 1; 1 – 2; 2 -- 3\n",
        "0-1 1-2 2-3",
        "My graph\n0-1\n1-2\n2-3",
        "0 1\n1 2\n2 3\n",
        "\u{feff}0,1\r\n1,2\r\n\r\n2,3\r\n,\r\n",
        "0 1\r1 2\r2 3",
        "sep=;\nA title\nsource;target;weight\n0;1;0,5\n1;2;1\n2;3;-2",
        ",Source,Target,Type\n0,0,1,Undirected\n1,1,2,Undirected\n2,2,3,Undirected",
        "u v\n0 1 -1.5\n1 2 3\n2 3 4",
        "# comment\n0\t1 # more\n% other\n1\t2\n2\t3",
        "\"0\",\"1\"\n\"1\",\"2\"\n2.0,3.0",
        "0 1 {}\n1 2 {'weight': 3, 'a': 1}\n2 3 {}",
        "[(0, 1), (1, 2),\n (2, 3)]",
        "{{0,1},{1,2},{2,3}}",
        "0 1, 1 2, 2 3",
        "0,1;1,2;2,3",
        "```csv\n0,1\n1,2\n2,3\n```",
        "0;1\n1,00;２\n2E+00;3",
        "4 3\n0 1\n1 2\n2 3",
        "4\n0 1\n1 2\n2 3",
        "0: 1\n1: 2\n2: 3\n3:",
        "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0",
        "Ch",
        ">>graph6<<Ch\r\n",
        ":Cdv",
        "c a path\np edge 4 3\ne 0 1\ne 1 2\ne 2 3\n",
        "/* path */ strict graph G {\n node [shape=\"]\"]; rankdir=LR\n 0 -- 1:n -- {2}; 1 -- 0\n\"2\" -- 3 [w=<<b>>] }",
        "Path:4",
        "path:5 without 4",
    ] {
        assert_eq!(written(text), "0-1,1-2,2-3", "{text:?}");
    }
}

#[test]
fn names_directions_repeats_and_lone_vertices_are_kept() {
    for (text, expected) in [
        ("p edge 4 2\ne 1 2\ne 2 1\ne 2 3", "1-2,2-1,2-3,4"),
        ("5 2\n1 2\n2 3", "1-2,2-3,4,5"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1", "2-1,3"),
        ("a<b, c>b, d", "a->b,b->c,d"),
        ("digraph { a -> {b c}; d }", "a->b,a->c,d"),
        ("New York,Boston\nBoston,Saint-Denis", r#""New York"-Boston,Boston-"Saint-Denis""#),
        ("New York - Boston", r#""New York"-Boston"#),
        ("node-1 -> node-2", r#""node-1"->"node-2""#),
        ("start,end\nend,start", "start-end,end-start"),
        ("hub 1\n1 2", "hub-1,1-2"),
        ("a b\nc\nb d", "a-b,b-d,c"),
        ("empty:2", "vertices:0,1"),
        ("2x2", "r1c1-r1c2,r1c1-r2c1,r1c2-r2c2,r2c1-r2c2"),
        ("joined-trees:2,1,2", "0-1,0-2,3-4,3-5,0-6,6-3"),
        ("spider:1,0,2", "0-1,0-2,2-3"),
    ] {
        assert_eq!(written(text), expected, "{text:?}");
        assert_eq!(written(expected), expected);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, line, cause) in [
        ("0 1\n1 1\n1 2", 2, "loop"),
        ("a-b\nb-", 2, "lacks an end"),
        ("0 1\n1 2\n2", 3, "cut short"),
        ("5 7\n0 1\n1 2", 1, "cut short"),
        ("0 1\n1 2 3 4\n2 3", 2, "two ends"),
        ("Friends\na,b\nb,c", 1, "title"),
        ("n-1,n-2\nn-2,n-3", 1, "two edges"),
        ("p edge 3 3\ne 1 2\ne 2 3", 3, "cut short"),
        ("p edge 3 2\ne 1 2\ne 2", 3, "cut short"),
        ("p edge 3 1\ne 1 4", 2, "leaves the 3 vertices"),
        ("c big\np edge 99999999999999999999999 0", 2, "limit"),
        ("graph {\na -- b\nb --", 3, "cut short"),
        ("graph {\na -- a\n}", 2, "loop"),
        ("IheA@G", 1, "cut short"),
        ("source,target\n", 1, "no edge"),
        ("0,1\n1,\n2,3", 2, "other end"),
        ("0,1\n#N/A,2\n2,3", 2, "spreadsheet"),
        ("Ch\nCh", 2, "second graph6"),
        ("[(0,1),\n(1,", 2, "cut short"),
    ] {
        let error = Graph::read(text).unwrap_err();
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!(error.place().unwrap().line(), line, "{text:?}: {error}");
    }
    for text in [
        "",
        "5",
        "my-graph.txt",
        "g(0-1) + g(1-2)",
        "3 5 7",
        "gird:3x3",
        "cycle:2",
        "grid:3x",
        "path:x",
        "petersen:4,2",
    ] {
        assert_eq!(Graph::read(text).unwrap_err().kind(), ErrorKind::Input, "{text:?}");
    }
    let small = Accept { loops: true, most_vertices: 2 };
    assert_eq!(read("a a\na b\nb c", small).unwrap_err().place().unwrap().line(), 3);
}

#[test]
fn families_have_their_known_sizes() {
    for (text, vertices, edges) in [
        ("cycle:9", 9, 9),
        ("complete:5", 5, 10),
        ("complete:3,4", 7, 12),
        ("star:4", 5, 4),
        ("wheel:5", 6, 10),
        ("regular_tree:3,2", 13, 12),
        ("regular-tree:0,2", 1, 0),
        ("grid:3×4", 12, 17),
        ("torus:3x4", 12, 24),
        ("queens:8", 64, 728),
        ("kings:8", 64, 210),
        ("knights:8", 64, 168),
        ("rooks:8", 64, 448),
        ("hypercube:4", 16, 32),
        ("petersen", 10, 15),
        ("IheA@GUAo", 10, 15),
    ] {
        let graph = Graph::read(text).unwrap();
        assert_eq!((graph.names().len(), graph.edges().len()), (vertices, edges), "{text}");
    }
    assert!(Kind::ALL.iter().enumerate().all(|(at, (kind, ..))| *kind as usize == at));
    for text in ["hypercube:64", "regular-tree:9,9999", "complete:9999"] {
        assert_eq!(Graph::read(text).unwrap_err().kind(), ErrorKind::Size);
    }
}

#[test]
fn any_text_is_refused_or_read_back() {
    let signs = "-01ab ,;:>\"(){}é~\n".chars().map(String::from);
    let pieces = signs.chain(["graph {".to_owned(), "p edge ".to_owned()]).collect_vec();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let text = (0..random.usize(..15)).map(|_| &pieces[random.usize(..pieces.len())]).join("");
        if let Ok(graph) = Graph::read(&text) {
            let again = Graph::read(&write(&graph)).unwrap();
            assert_eq!(again.edges().len(), graph.edges().len(), "{text:?}");
            assert!(again.names().iter().sorted().eq(graph.names().iter().sorted()), "{text:?}");
        }
    }
}
