//! Grows the questions that hold a graph or a permutation, which a change to one item would almost always break.

use fastrand::Rng;
use lastmove_game::{Field, Graph, Kind, Position, Structure, Structures, Value};

/// `question` with one of its structures a step larger. It can still be invalid, as where an edge closes a cycle.
pub fn grown(structures: &Structures, fields: &[Field], mut question: Position, rng: &mut Rng) -> Position {
    let Some((place, structure)) = rng.choice(&structures.0) else { return question };
    match *structure {
        Structure::Graph(graph) if graph.is_forest() || rng.u8(..3) == 0 => {
            let nodes = graph.nodes(place.field, &question);
            let (host, new) = (if rng.bool() { *nodes.end() } else { rng.i64(nodes.clone()) }, nodes.end() + 1);
            add_node(structures, fields, graph, place.field, &mut question, rng);
            add_edge(place.field, if rng.bool() { [host, new] } else { [new, host] }, &mut question, rng);
        }
        Structure::Graph(graph) => {
            let ends = [(); 2].map(|()| rng.i64(graph.nodes(place.field, &question)));
            add_edge(place.field, ends, &mut question, rng);
        }
        Structure::Vertex { graph, edges } if place.path.is_empty() => {
            question.0[place.field] = Value::Int(rng.i64(graph.nodes(edges, &question)));
        }
        Structure::Permutation { first } => {
            let mut items = question[place.field].items().to_vec();
            items.insert(rng.usize(..=items.len()), Value::Int(first + items.len() as i64));
            question.0[place.field] = Value::Tuple(items);
        }
        Structure::Vertex { .. } | Structure::Distinct => {}
    }
    question
}

/// Raises the count of nodes, and lengthens each field that has an item for every node.
fn add_node(
    structures: &Structures,
    fields: &[Field],
    graph: Graph,
    edges: usize,
    question: &mut Position,
    rng: &mut Rng,
) {
    let nodes = graph.size(edges, question);
    for (field, value) in question.0.iter_mut().enumerate() {
        if value.measure() != nodes || structures.graph(field).is_some() {
            continue;
        }
        match (value, &fields[field].kind) {
            (Value::Int(count), _) if graph.count == Some(field) => *count += 1,
            (Value::Str(text), _) => text.extend(text.chars().nth(rng.usize(..nodes as usize))),
            (Value::Tuple(items), Kind::Sequence(_)) => items.push(items[rng.usize(..items.len())].clone()),
            _ => {}
        }
    }
}

/// The new edge carries what some old one does.
fn add_edge(field: usize, ends: [i64; 2], question: &mut Position, rng: &mut Rng) {
    let mut edges = question[field].items().to_vec();
    let Some(model) = rng.choice(&edges) else { return };
    let edge = ends.map(Value::Int).into_iter().chain(model.items()[2..].iter().cloned()).collect();
    edges.push(Value::Tuple(edge));
    question.0[field] = Value::Tuple(edges);
}
