//! Which node or stone stands for a move. It is read from the positions before and after, so it serves any rules;
//! a move that no one node or stone names is offered in a list.

use std::collections::{BTreeMap, HashSet};

use lastmove_game::{Field, Position, Sum, Tree};
use lastmove_session::Move;
use serde::Serialize;

use crate::picture;

/// What to click for a move: a tree's node, or the stone above the `left` that stay in a heap.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(optional_fields))]
pub struct Target {
    part: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heap: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<i64>,
}

impl Target {
    fn new(part: usize, piece: Piece) -> Self {
        match piece {
            Piece::Node { node } => Self { part, node: Some(node), heap: None, left: None },
            Piece::Stone { heap, left } => Self { part, node: None, heap: Some(heap), left: Some(left) },
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    /// The node goes, with all that hangs from it.
    Node { node: String },
    /// The heap keeps `left` stones.
    Stone { heap: usize, left: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The move does nothing else.
    Whole,
    /// Other heaps change too, as the rows below a bite do in Chomp.
    Partial,
}

/// The targets of each move. A target goes to the move that it fits best, and to none if two fit alike.
pub fn assign(sum: &Sum, fields: &[Field], moves: &[&Move]) -> Vec<Vec<Target>> {
    let mut claims = BTreeMap::<(usize, Piece), Vec<(Fit, usize)>>::new();
    for (index, play) in moves.iter().enumerate() {
        let Some((fit, pieces)) = pieces(&sum[play.part], &play.leaves, fields) else { continue };
        for piece in pieces {
            claims.entry((play.part, piece)).or_default().push((fit, index));
        }
    }
    let mut targets = vec![Vec::new(); moves.len()];
    for ((part, piece), mut claimants) in claims {
        claimants.sort_unstable();
        if claimants.get(1).is_none_or(|second| second.0 != claimants[0].0) {
            targets[claimants[0].1].push(Target::new(part, piece));
        }
    }
    targets
}

fn pieces(before: &Position, after: &Sum, fields: &[Field]) -> Option<(Fit, Vec<Piece>)> {
    if let Some(tree) = picture::tree(before) {
        let left = match &after[..] {
            [] => None,
            [only] => Some(picture::tree(only)?),
            _ => return None,
        };
        return Some((Fit::Whole, vec![Piece::Node { node: cut(tree, left)?.to_string() }]));
    }
    let after = match &after[..] {
        [] => Vec::new(),
        [only] => picture::heaps(only)?,
        _ => return None,
    };
    let (before, unordered) = (picture::heaps(before)?, picture::unordered(fields));
    let whole = stones(&before, &after, unordered);
    if !whole.is_empty() || unordered {
        return Some((Fit::Whole, whole));
    }
    let left = |heap: usize| after.get(heap).copied().unwrap_or(0);
    let heap = (0..before.len()).find(|&heap| left(heap) < before[heap])?;
    Some((Fit::Partial, vec![Piece::Stone { heap, left: left(heap) }]))
}

/// The node whose subtree is all that `after` lacks, if the trees differ in nothing else.
fn cut(before: &Tree, after: Option<&Tree>) -> Option<i64> {
    let Some(after) = after else { return Some(before.label(before.root())) };
    let kept: HashSet<_> = after.edges().collect();
    let mut lost = before.edges().filter(|edge| !kept.contains(edge));
    let (_, top) = lost.next()?;
    let mut gone = HashSet::from([top]);
    let hangs_from_top = lost.all(|(parent, child)| gone.contains(&parent) && gone.insert(child));
    (hangs_from_top && gone.len() + after.size() == before.size()).then_some(top)
}

/// Each heap that, made smaller, turns `before` into `after`. Unordered heaps of one size serve alike.
fn stones(before: &[i64], after: &[i64], unordered: bool) -> Vec<Piece> {
    let change = after.iter().sum::<i64>() - before.iter().sum::<i64>();
    let tidy = |mut sizes: Vec<i64>| {
        if unordered {
            sizes.sort_unstable_by(|a, b| b.cmp(a));
        }
        // Rules may drop the heaps that are empty.
        while sizes.pop_if(|size| *size == 0).is_some() {}
        sizes
    };
    let goal = tidy(after.to_vec());
    let stone = |heap: usize| {
        let mut sizes = before.to_vec();
        sizes[heap] += change;
        let left = sizes[heap];
        (left >= 0 && tidy(sizes) == goal).then_some(Piece::Stone { heap, left })
    };
    (0..before.len()).filter(|_| change < 0).filter_map(stone).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_stands_for_the_loss_of_its_subtree_and_nothing_else() {
        let tree = |edges: &[(i64, i64)]| Tree::from_edges(edges, 1).unwrap();
        let whole = tree(&[(1, 2), (2, 3), (1, 4)]);
        assert_eq!(cut(&whole, Some(&tree(&[(1, 2), (1, 4)]))), Some(3));
        assert_eq!(cut(&whole, Some(&tree(&[(1, 4)]))), Some(2));
        assert_eq!(cut(&whole, None), Some(1));
        assert_eq!(cut(&whole, Some(&tree(&[(1, 2)]))), None);
        assert_eq!(cut(&whole, Some(&tree(&[(1, 2), (1, 3), (1, 4)]))), None);
    }

    #[test]
    fn a_stone_stands_for_one_heap_made_smaller() {
        let stone = |heap, left| Piece::Stone { heap, left };
        assert_eq!(stones(&[3, 5], &[3, 1], false), [stone(1, 1)]);
        assert_eq!(stones(&[3, 5], &[2, 4], false), []);
        assert_eq!(stones(&[3, 5], &[1, 3], true), [stone(1, 1)]);
        assert_eq!(stones(&[2, 2, 5], &[2, 5], true), [stone(0, 0), stone(1, 0)]);
        assert_eq!(stones(&[3], &[4], false), []);
    }
}
