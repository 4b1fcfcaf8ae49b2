//! Graphs, permutations and distinct items, where input meets them.

use crate::program::{Program, lastmove};

fn with_fields(command: &str, fields: &str) -> Program {
    let imports = "from typing import Annotated\nfrom lastmove import *";
    lastmove(command)
        .file("g.py", format!("{imports}\ndef start({fields}):\n    return 0\ndef moves(z):\n    return []"))
}

#[test]
fn judge_names_the_case_the_line_and_the_cause() {
    let cases = [
        ("n, e: Dag", "2\n1 0\n3 3\n1 2\n2 1\n2 3\n", "case 2, line 5: `e` has the edge 2 1, which lies on a cycle"),
        ("e: TreeEdges", "1\n3\n1 2\n2 4\n", "case 1, line 4: `e` has the edge 2 4, but the nodes are 1 to 3"),
        ("n, e: TreeEdges, v: Vertex", "1\n2\n1 2\n0\n", "case 1, line 4: `v` is 0, but the nodes are 1 to 2"),
        ("n, e: Annotated[Graph, With(connected=True)]", "1\n2 0\n", "case 1, line 2: `e` is not connected"),
        ("p: Permutation", "1\n3\n2\n2\n1\n", "case 1, line 4: `p` holds 2 twice"),
        ("a: Distinct[str]", "1\n2\nx\nx\n", "case 1, line 4: `a` holds 'x' twice"),
    ];
    for (fields, input, message) in cases {
        let ran = with_fields("judge g.py", fields).input(input).run();
        assert!(ran.code == 2 && ran.err.contains(message), "{fields}: {}", ran.err);
    }
}

#[test]
fn solve_checks_a_structure_too() {
    assert!(with_fields("solve g.py 3 1-2 2-3", "n, e: TreeEdges").out().contains("is a loss"));
    with_fields("solve g.py 3 1-2 2-1", "n, e: Graph").assert_refused("repeats an earlier one");
}

/// The formula is right for every tree that can be listed, so only a larger one refutes it.
#[test]
fn a_claim_is_tried_on_trees_beyond_the_listed_ones() {
    let game =
        "from lastmove import *\ndef start(n, e: TreeEdges):\n    return int(n > 9)\ndef moves(z):\n    return [0] * z";
    assert_eq!(lastmove("prove g.py False").file("g.py", game).run().code, 1);
}

#[test]
fn a_wrong_annotation_is_refused() {
    let cases = [
        ("e: Graph", "no field gives `n`"),
        ("v: Vertex", "needs a field that is a graph"),
        ("n, e: Graph[int]", "begins with its two ends"),
        ("n, e: tuple[Graph, ...]", "only be a whole field"),
        ("n, e: Annotated[Graph, With(conected=True)]", "did you mean `connected`?"),
        ("n, e: Annotated[Dag, With(loops=True)]", "has no `loops`"),
        ("p: Annotated[Permutation, With(directed=True)]", "does not apply"),
    ];
    for (fields, cause) in cases {
        with_fields("table g.py", fields).assert_refused(cause);
    }
}
