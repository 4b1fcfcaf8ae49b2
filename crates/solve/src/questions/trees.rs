//! Lists the rooted trees of one size.

use std::iter::successors;

use lastmove_game::Tree;

/// Every rooted tree with this many nodes, once, from the path to the star.
///
/// This is the successor rule on level sequences of Beyer and Hedetniemi, "Constant time generation of rooted
/// trees" (1980).
///
/// ```
/// assert_eq!(lastmove_solve::trees(6).count(), 20);
/// ```
pub fn trees(nodes: usize) -> impl Iterator<Item = Tree> {
    let path = (nodes > 0).then(|| (0..nodes).collect::<Vec<_>>());
    successors(path, |depths| following(depths)).map(|depths| from_depths(&depths))
}

fn following(depths: &[usize]) -> Option<Vec<usize>> {
    let last_deep = depths.iter().rposition(|&depth| depth > 1)?;
    let parent = depths[..last_deep].iter().rposition(|&depth| depth < depths[last_deep])?;
    Some(
        depths[..last_deep]
            .iter()
            .chain(depths[parent..last_deep].iter().cycle())
            .take(depths.len())
            .copied()
            .collect(),
    )
}

fn from_depths(depths: &[usize]) -> Tree {
    let mut latest = vec![0; depths.len() + 1];
    let parent = |(&depth, node): (&usize, u32)| {
        latest[depth + 1] = node;
        latest[depth]
    };
    Tree::from_parents(depths.iter().zip(0..).map(parent).collect(), None)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_counts_are_those_of_oeis_a000081() {
        for (nodes, count) in [0, 1, 1, 2, 4, 9, 20, 48, 115, 286, 719, 1842].into_iter().enumerate() {
            assert_eq!(trees(nodes).count(), count);
            assert_eq!(trees(nodes).map(|tree| tree.depths().to_vec()).collect::<BTreeSet<_>>().len(), count);
        }
    }
}
