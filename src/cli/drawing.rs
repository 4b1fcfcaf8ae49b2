//! A position, drawn for the terminal.

use lastmove_game::{Field, Position, Tree, Value};
use lastmove_session::{Cell, Drawing};

use crate::cli::words::brief;

const LARGEST_TREE: usize = 100;

/// The position as `name = value` pairs, with each small tree drawn below them.
pub fn position(position: &Position, fields: &[Field]) -> String {
    let (mut pairs, mut trees) = (Vec::new(), Vec::new());
    for (value, field) in position.iter().zip(fields) {
        match value {
            Value::Tree(drawn) if drawn.size() <= LARGEST_TREE => trees.push(tree(drawn)),
            _ => pairs.push(format!("{} = {}", field.name, brief(value))),
        }
    }
    let pairs = Some(pairs.join(", ")).filter(|pairs| !pairs.is_empty());
    pairs.into_iter().chain(trees).collect::<Vec<_>>().join("\n")
}

/// The lines of a drawing. One of several rows has the names by which moves call its cells.
pub fn grid(drawing: &Drawing) -> String {
    let width = Cell::column_name(drawing.width().saturating_sub(1)).len();
    let line = |label: String, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>width$}")).collect();
        format!("{label:>3}{cells}").trim_end().to_owned()
    };
    if let [row] = &drawing.rows[..] {
        return format!("  {}", String::from_iter(row));
    }
    let head = line(String::new(), (0..drawing.width()).map(Cell::column_name).collect());
    let rows = drawing.rows.iter().zip(1..);
    let rows = rows.map(|(row, number): (_, u32)| line(number.to_string(), row.iter().map(char::to_string).collect()));
    [head].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn tree(tree: &Tree) -> String {
    fn below(tree: &Tree, node: u32, margin: &str, drawing: &mut String) {
        let is_child = |&other: &u32| other != node && tree.parents()[other as usize] == node;
        let mut children: Vec<_> = (0..tree.size() as u32).filter(is_child).collect();
        // By label, so that a branch keeps its place from one move to the next.
        children.sort_by_key(|&child| tree.label(child));
        for &child in &children {
            let (branch, trunk) =
                if children.last() == Some(&child) { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            *drawing += &format!("\n{margin}{branch}{}", tree.label(child));
            below(tree, child, &format!("{margin}{trunk}"), drawing);
        }
    }
    let mut drawing = format!("{} (root)", tree.label(tree.root()));
    below(tree, tree.root(), "", &mut drawing);
    drawing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_is_drawn_with_its_labels() {
        let drawn = tree(&Tree::from_edges(&[(7, 5), (2, 7), (2, 9)], 7).unwrap());
        assert_eq!(drawn, "7 (root)\n├─ 2\n│  └─ 9\n└─ 5");
    }
}
