//! The graph of a question as the page draws it, with what a position puts on it.

use lastmove_game::{Field, Sum};
use lastmove_session::{Edge, Network, Role};
use serde::Serialize;

const MOST_NODES: usize = 60;
const MOST_EDGES: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Graph {
    nodes: Vec<String>,
    edges: Vec<Link>,
    directed: bool,
    layers: Vec<Layer>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Link {
    ends: [String; 2],
    /// Such as a weight. It may be empty.
    label: String,
}

/// What one field holds, over all the parts of a position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Layer {
    field: String,
    holds: Holds,
    /// Each is a node, or the two ends of an edge.
    items: Vec<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Holds {
    Tokens,
    Nodes,
    Edges,
}

impl Graph {
    /// `None` if it is too large to draw.
    pub fn of(network: &Network, sum: &Sum, fields: &[Field]) -> Option<Self> {
        let Network { nodes, edges, directed, roles } = network;
        if nodes.len() > MOST_NODES || edges.len() > MOST_EDGES {
            return None;
        }
        let link = |Edge { ends, rest }: &Edge| Link {
            ends: ends.map(|node| node.to_string()),
            label: rest.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        };
        let layer = |(at, role): (usize, &Option<Role>)| {
            let holds = match (*role)? {
                Role::Tokens => Holds::Tokens,
                Role::Nodes => Holds::Nodes,
                Role::Edges => Holds::Edges,
            };
            let items = sum.iter().flat_map(|part| network.held(part, at));
            let items = items.map(|item| item.iter().map(i64::to_string).collect()).collect();
            Some(Layer { field: fields[at].name.clone(), holds, items })
        };
        Some(Self {
            nodes: nodes.iter().map(i64::to_string).collect(),
            edges: edges.iter().map(link).collect(),
            directed: *directed,
            layers: roles.iter().enumerate().filter_map(layer).collect(),
        })
    }
}
