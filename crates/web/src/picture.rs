//! A position as the page draws it: always its text, and where it has them, a grid, a tree's nodes or heaps of stones.

use std::fmt::Display;

use lastmove_game::{Error, Field, Kind, Position, Result, Tree, Value};
use lastmove_session::Drawing;
use serde::Serialize;

const LONGEST_TEXT: usize = 10_000;
const MOST_NODES: usize = 200;
const MOST_HEAPS: usize = 16;
const MOST_STONES: i64 = 60;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    text: String,
    /// The same with the names of its fields, as in `a = 3, b = 5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    named: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    grid: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    tree: Option<Vec<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    heaps: Option<Vec<Heap>>,
    /// Whether the heaps are sorted afresh after each move.
    unordered: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TreeNode"))]
struct Node {
    label: String,
    /// An index of an earlier node. The root is first and is its own parent.
    parent: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Heap {
    name: Option<String>,
    size: i64,
}

impl Picture {
    /// The picture in a table, where stones would be too small to see.
    pub fn plain(position: &Position) -> Result<Self> {
        Ok(Self {
            text: text(position)?,
            named: None,
            grid: None,
            tree: tree(position).map(nodes),
            heaps: None,
            unordered: false,
        })
    }

    /// With `stones`, integers that have no `drawing` are drawn as heaps.
    pub fn of(position: &Position, fields: &[Field], drawing: Option<&Drawing>, stones: bool) -> Result<Self> {
        let pairs: Vec<_> =
            fields.iter().zip(position.iter()).map(|(field, value)| format!("{} = {value}", field.name)).collect();
        let name = |at: usize| (fields.len() > 1).then(|| fields[at].name.clone());
        let named = |sizes: Vec<i64>| sizes.into_iter().enumerate().map(|(at, size)| Heap { name: name(at), size });
        let heaps = heaps(position).filter(|_| stones && drawing.is_none()).map(|sizes| named(sizes).collect());
        Ok(Self {
            named: Some(pairs.join(", ")),
            grid: drawing.map(grid),
            heaps,
            unordered: unordered(fields),
            ..Self::plain(position)?
        })
    }
}

pub fn grid(drawing: &Drawing) -> Vec<String> {
    drawing.rows.iter().map(String::from_iter).collect()
}

pub fn text(position: &impl Display) -> Result<String> {
    Some(position.to_string()).filter(|text| text.chars().count() <= LONGEST_TEXT).ok_or_else(|| {
        Error::Input(format!("a position of more than {LONGEST_TEXT} characters is too large for the page"))
    })
}

/// The tree that is the whole position, if it is small enough to draw.
pub fn tree(position: &Position) -> Option<&Tree> {
    match &position[..] {
        [Value::Tree(tree)] if tree.size() <= MOST_NODES => Some(tree),
        _ => None,
    }
}

/// The integers that are the whole position, as its fields or in its one tuple, if they can be drawn as stones.
pub fn heaps(position: &Position) -> Option<Vec<i64>> {
    let values = match &position[..] {
        [Value::Tuple(items)] => items,
        fields => fields,
    };
    let size = |value: &Value| if let Value::Int(size @ 0..=MOST_STONES) = *value { Some(size) } else { None };
    values.iter().map(size).collect::<Option<Vec<_>>>().filter(|sizes| sizes.len() <= MOST_HEAPS)
}

pub fn unordered(fields: &[Field]) -> bool {
    matches!(fields, [Field { kind: Kind::Heaps, .. }])
}

fn nodes(tree: &Tree) -> Vec<Node> {
    let mut place = vec![0; tree.size()];
    tree.order().iter().enumerate().for_each(|(at, &node)| place[node as usize] = at);
    let node = |&node: &u32| Node {
        label: tree.label(node).to_string(),
        parent: place[tree.parents()[node as usize] as usize],
    };
    tree.order().iter().map(node).collect()
}
