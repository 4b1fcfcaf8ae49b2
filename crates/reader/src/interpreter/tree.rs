//! The methods of `Tree`, on a tree of which only the size and the root's degree are known.

use std::rc::Rc;

use lastmove_ir::Op;
use lastmove_terms::{Binder, Formula, Function, Set, Term};

use super::{Container, Interpreter, ItemOrder, Items, Piece, SymbolicValue};

fn is_top(node: &Binder) -> Formula {
    Formula::equal(node.term().unary(Function::Depth), 1)
}

/// How many items there are, if there is one for each node or for each child of the root.
pub(super) fn number_of_nodes(items: &Items) -> Option<Term> {
    let [rest @ .., leaves, inner] = &items.pieces[..] else { return None };
    let ([leaf], [branch]) = (&leaves.binders[..], &inner.binders[..]) else { return None };
    let (Set::Nodes { leaves: true, size, degree }, Set::Nodes { leaves: false, .. }) = (&leaf.set, &branch.set) else {
        return None;
    };
    let others = match [&leaves.guard, &inner.guard] {
        [Formula::Constant(true), Formula::Constant(true)] => size - 1,
        guards if guards == [&is_top(leaf), &is_top(branch)] => degree.clone(),
        _ => return None,
    };
    Some(rest.iter().fold(others, |sum, piece| sum + piece.count()))
}

impl Interpreter<'_> {
    pub(super) fn of_tree(&mut self, op: Op, arguments: &[SymbolicValue]) -> Option<SymbolicValue> {
        let [SymbolicValue::Tree { size, degree, own }, rest @ ..] = arguments else { return None };
        if op == Op::Len {
            return Some(SymbolicValue::Int(size.clone()));
        }
        if !own {
            return None;
        }
        let root = SymbolicValue::Node(Rc::new([0.into(), degree.clone(), size.clone()]));
        let others = |leaves| {
            let binder = Binder::fresh(Set::Nodes { leaves, size: size.clone(), degree: degree.clone() });
            let of = |function| binder.term().unary(function);
            let below = if leaves { [0.into(), 1.into()] } else { [of(Function::Children), of(Function::Size)] };
            let [children, size] = below;
            let value = SymbolicValue::Node(Rc::new([of(Function::Depth), children, size]));
            Piece { binders: vec![binder], guard: Formula::TRUE, value }
        };
        let pieces = match (op, rest) {
            (Op::Root, []) => return Some(root),
            (Op::Nodes, []) => vec![root.into(), others(true), others(false)],
            (Op::Leaves, []) => vec![Piece { guard: Formula::le(degree, 1), ..root.into() }, others(true)],
            (Op::Children, [node]) if *node == root => {
                let top = |piece: Piece| Piece { guard: is_top(&piece.binders[0]), ..piece };
                vec![top(others(true)), top(others(false))]
            }
            (_, [SymbolicValue::Node(node)]) => return self.of_node(op, size, degree, node),
            _ => return None,
        };
        self.new_list(Items { class: Container::List, order: ItemOrder::Shuffled, pieces }).ok()
    }

    fn of_node(&mut self, op: Op, size: &Term, degree: &Term, node: &[Term; 3]) -> Option<SymbolicValue> {
        let [depth, children, below] = node;
        let is_root = self.simplify(&Formula::equal(depth, 0));
        Some(match op {
            Op::Depth => SymbolicValue::Int(depth.clone()),
            Op::Degree => SymbolicValue::Int(children + !is_root),
            Op::Subtree => SymbolicValue::Tree { size: below.clone(), degree: children.clone(), own: false },
            Op::Remove => {
                self.fail(is_root, "remove the root of a tree");
                SymbolicValue::Tree { size: size - below, degree: degree - Formula::equal(depth, 1), own: false }
            }
            // Only the number of these is known: a loop over them finds its item missing.
            Op::Children => {
                let mut items = Items::over(Container::List, Set::range(0, children));
                items.pieces[0].value = SymbolicValue::Missing;
                items.into()
            }
            _ => return None,
        })
    }
}
