//! A tree that is read by its branches, for a law that folds it from the leaves.
//!
//! The root's children are a list, as long as its degree. Item i of that list is the value that the law's own
//! function has at child i. So a law reads as a term about one list, and so does the definition of a node's value.
//!
//! There are two ways to write such a function. One is recursion over `tree.children(v)`. The other is a dict with a
//! constant for every node, into which a loop over `reversed(tree.edges())` folds each child's value.

use lastmove_ir::{Atom, Expr, FunctionId, Op, Stmt, walk};
use lastmove_terms::{Binder, Factor, Formula, Function, Set, Symbolic, Term, Var};

use super::change::{Change, change, folded, with_unknown};
use super::{Container, Interpreter, ItemOrder, Items, Piece, Result, State, SymbolicValue, TreePart};

/// What gives the values of a node's children.
#[derive(PartialEq)]
pub(super) enum Recursion {
    /// A call with these arguments, among which the root stands for the child.
    Call(FunctionId, Vec<SymbolicValue>),
    /// A dict, in which a node has this value.
    Table(Term),
}

fn part(part: TreePart) -> SymbolicValue {
    SymbolicValue::Branch(part, 0.into())
}

/// `a == b`, where that does not depend on which nodes they are.
pub(super) fn same_node(a: TreePart, b: TreePart) -> Option<Formula> {
    match (a, b) {
        (TreePart::Root, TreePart::Root) => Some(Formula::TRUE),
        (TreePart::Root, TreePart::Lower | TreePart::Child) | (TreePart::Lower | TreePart::Child, TreePart::Root) => {
            Some(Formula::FALSE)
        }
        _ => None,
    }
}

/// Whether the value is the same in every call.
fn is_constant(value: &SymbolicValue) -> bool {
    match value {
        SymbolicValue::Branch(part, _) => *part == TreePart::Whole,
        SymbolicValue::Int(term) => term.as_constant().is_some(),
        _ => matches!(value, SymbolicValue::Other(_) | SymbolicValue::Closure(..)),
    }
}

/// The key and the value of something that was stored in a dict.
fn stored(piece: &Piece) -> Option<[&SymbolicValue; 2]> {
    let SymbolicValue::Items(pair) = &piece.value else { return None };
    pair.fixed()?.try_into().ok()
}

/// What a dict holds for one end of an edge, while the loop is at that edge. No answer may mention it.
fn held(end: TreePart, edge: &Term) -> Factor {
    Factor::Apply(if end == TreePart::Upper { Function::Depth } else { Function::Size }, [edge.clone()].into())
}

impl Interpreter<'_> {
    /// The number of edges, and the root's degree.
    fn counts(&self) -> (Term, Term) {
        let word = self.layout.tree.unwrap_or(0);
        (Term::field(word) - 1, Term::field(word + 1))
    }

    pub(super) fn closure(&self, id: FunctionId, captured: &[Atom]) -> Option<SymbolicValue> {
        let captured: Vec<SymbolicValue> = captured.iter().map(|atom| self.atom(atom)).collect();
        (self.layout.by_branches && captured.iter().all(is_constant))
            .then(|| SymbolicValue::Closure(id, captured.into()))
    }

    /// A function that looks at a node's children is not followed into a child: it has the child's value there.
    pub(super) fn call_or_recur(&mut self, id: FunctionId, mut arguments: Vec<SymbolicValue>) -> Result<SymbolicValue> {
        let function = &self.program.functions[id.index()];
        let child = arguments.iter().enumerate().find_map(|(at, value)| match value {
            SymbolicValue::Branch(TreePart::Child, child) => Some((at, child.clone())),
            _ => None,
        });
        let Some((at, child)) = child else { return self.call(function, arguments) };
        let mut descends = false;
        walk(&function.body, &mut |stmt| descends |= matches!(stmt, Stmt::Let(_, Expr::Op(Op::Children, _), _)));
        if !descends {
            return self.call(function, arguments);
        }
        arguments[at] = part(TreePart::Root);
        if arguments.iter().filter(|value| !is_constant(value)).count() > 1 {
            return self.stuck(format_args!("`{}`, which takes more than a node", function.name));
        }
        self.recur(Recursion::Call(id, arguments))?;
        Ok(SymbolicValue::Int(child.unary(Function::Item)))
    }

    fn recur(&mut self, recursion: Recursion) -> Result<()> {
        if self.recursion.as_ref().is_some_and(|earlier| *earlier != recursion) {
            return self.stuck("two values for each node");
        }
        self.recursion = Some(recursion);
        Ok(())
    }

    /// The value of a node in terms of its children's, once a function has been read that uses those.
    pub(super) fn node_value(&mut self, returned: &SymbolicValue) -> Result<Option<Term>> {
        let is_held = |factor: &Factor| matches!(factor, Factor::Apply(Function::Depth | Function::Size, _));
        if self.layout.by_branches && returned.has(&is_held) {
            return self.stuck("a second value that is computed from the leaves up");
        }
        let value = match &self.recursion {
            None => return Ok(None),
            Some(Recursion::Table(value)) => value.clone(),
            Some(Recursion::Call(id, arguments)) => {
                let (function, arguments) = (&self.program.functions[id.index()], arguments.clone());
                let outer = std::mem::replace(&mut self.state, State { live: true, ..State::default() });
                self.is_defining = true;
                let value = self.call(function, arguments)?.term();
                let inner = std::mem::replace(&mut self.state, outer);
                match value.filter(|_| inner.failures.is_empty()) {
                    Some(value) => value,
                    None => return self.stuck(format_args!("what `{}` gives for each node", function.name)),
                }
            }
        };
        Ok(Some(value))
    }

    /// Operations on the tree, its nodes, a dict of them, and the functions that recur on them.
    pub(super) fn of_branches(&mut self, op: Op, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        if !self.layout.by_branches {
            return Ok(None);
        }
        let is_table = |id: &usize| self.state.lists[*id].items.class == Container::NodeTable;
        Ok(match (op, arguments) {
            (_, [SymbolicValue::Branch(TreePart::Whole, _), rest @ ..]) => self.of_whole_tree(op, rest)?,
            (Op::Dict, []) => Some(self.new_list(Items::of(Container::NodeTable, []))?),
            (Op::SetItem, [SymbolicValue::List(id), key, value]) if is_table(id) => {
                let list = &self.state.lists[*id];
                let now = Formula::all(self.state.path.iter().filter(|part| !list.path.contains(part)).cloned());
                let pair = SymbolicValue::tuple([key.clone(), value.clone()]);
                self.extend(*id, &now, &Items::of(Container::List, [pair]))?;
                self.state.lists[*id].edits += 1;
                Some(SymbolicValue::NONE)
            }
            (Op::GetItem, [SymbolicValue::List(id), SymbolicValue::Branch(node, edge)]) if is_table(id) => {
                Some(self.look_up(*id, *node, edge)?)
            }
            // A cell only gives a function its identity. Nothing can be stored in one, or loaded from it.
            (Op::Cell, []) => Some(SymbolicValue::NONE),
            (Op::Named, [closure @ SymbolicValue::Closure(..), _]) => Some(closure.clone()),
            (Op::Apply, [SymbolicValue::Closure(id, captured), rest @ ..])
                if self.program.functions[id.index()].params.len() == captured.len() + rest.len() =>
            {
                Some(self.call_or_recur(*id, [captured, rest].concat())?)
            }
            // The value of a child may be a truth value that passes for 0 or 1, and only its text would tell.
            (Op::Str | Op::Format, _) => return self.stuck("a number turned into text"),
            _ => None,
        })
    }

    fn of_whole_tree(&mut self, op: Op, arguments: &[SymbolicValue]) -> Result<Option<SymbolicValue>> {
        let (edges, degree) = self.counts();
        let each = |count: Term, value: &dyn Fn(Term) -> SymbolicValue| {
            let binder = Binder::fresh(Set::range(0, count));
            Piece { value: value(binder.term()), guard: Formula::TRUE, binders: vec![binder] }
        };
        let lower = |edge| SymbolicValue::Branch(TreePart::Lower, edge);
        let ends =
            |edge: Term| SymbolicValue::tuple([SymbolicValue::Branch(TreePart::Upper, edge.clone()), lower(edge)]);
        let (order, pieces) = match (op, arguments) {
            (Op::Children, [SymbolicValue::Branch(TreePart::Root, _)]) => {
                (ItemOrder::Exact, vec![each(degree, &|child| SymbolicValue::Branch(TreePart::Child, child))])
            }
            // The value of a node must not depend on where in the tree it is.
            _ if self.is_defining => return Ok(None),
            (Op::Root, []) => return Ok(Some(part(TreePart::Root))),
            (Op::Nodes, []) => (ItemOrder::Shuffled, vec![part(TreePart::Root).into(), each(edges, &lower)]),
            (Op::Edges, []) => (ItemOrder::Exact, vec![each(edges, &ends)]),
            (Op::Remove, [SymbolicValue::Branch(TreePart::Lower, edge)]) => {
                return Ok(Some(SymbolicValue::Branch(TreePart::Pruned, edge.clone())));
            }
            (Op::Subtree, [SymbolicValue::Branch(TreePart::Child, child)]) => {
                return Ok(Some(SymbolicValue::Branch(TreePart::Subtree, child.clone())));
            }
            _ => return Ok(None),
        };
        self.new_list(Items { class: Container::List, order, pieces }).map(Some)
    }

    /// What the dict holds for a node: either end of an edge during the loop, or the root after it.
    fn look_up(&mut self, id: usize, node: TreePart, edge: &Term) -> Result<SymbolicValue> {
        let list = &self.state.lists[id];
        let (pieces, is_after_loop) = (list.items.pieces.clone(), list.depth == self.state.binders.len());
        match (self.first_value(&pieces), node, pieces.get(2..)) {
            (Some(first), TreePart::Upper | TreePart::Lower, Some([])) => {
                let unknown = Var::fresh();
                Ok(with_unknown(&first, unknown).replace(&[(Factor::Var(unknown), held(node, edge).into())]))
            }
            (Some(first), TreePart::Root, Some([step]))
                if is_after_loop && let Some(value) = self.fold(&first, step) =>
            {
                self.recur(Recursion::Table(value.term().unwrap_or_default()))?;
                Ok(value)
            }
            _ => self.stuck("this use of a dict of nodes"),
        }
    }

    /// The constant that the first two pieces store for every node.
    fn first_value(&self, pieces: &[Piece]) -> Option<SymbolicValue> {
        let [root, others, ..] = pieces else { return None };
        let ([top, first], [key, same], [edge]) = (stored(root)?, stored(others)?, &others.binders[..]) else {
            return None;
        };
        let is_everywhere = root.binders.is_empty()
            && *top == part(TreePart::Root)
            && edge.set == Set::range(0, self.counts().0)
            && *key == SymbolicValue::Branch(TreePart::Lower, edge.term())
            && root.guard.clone() & others.guard.clone() == Formula::TRUE;
        (is_everywhere && first == same && first.term()?.as_constant().is_some()).then(|| first.clone())
    }

    /// A node's value, if `step` goes through all edges from the last and folds the child's value into the parent's.
    /// Parents come first among the edges, so a child's value is complete by then.
    fn fold(&self, first: &SymbolicValue, step: &Piece) -> Option<SymbolicValue> {
        let ((edges, degree), [key, new], [edge]) = (self.counts(), stored(step)?, &step.binders[..]) else {
            return None;
        };
        let backwards = Set::Range { start: edges - 1, stop: Some((-1).into()), step: -1 };
        if edge.set != backwards || *key != SymbolicValue::Branch(TreePart::Upper, edge.term()) {
            return None;
        }
        let (before, total, child) = (Var::fresh(), Var::fresh(), Binder::fresh(Set::range(0, degree)));
        let named = [
            (held(TreePart::Upper, &edge.term()), total.into()),
            (held(TreePart::Lower, &edge.term()), child.term().unary(Function::Item)),
        ];
        let after = SymbolicValue::choose(&step.guard.replace(&named), new.replace(&named), with_unknown(first, total));
        if after.has(&|factor| matches!(factor, Factor::Var(var) if ![total, child.var].contains(var))) {
            return None;
        }
        Some(match (change(total, first, &after, before, &[total])?, first) {
            (Change::Fold(function, by), SymbolicValue::Int(first)) => {
                SymbolicValue::Int(folded(function, &child, &by, first))
            }
            (Change::Flag(to, when), SymbolicValue::Bool(first)) => {
                let ever = Formula::exists(&[child], when);
                SymbolicValue::Bool(Formula::choose(ever, Formula::Constant(to), first.clone()))
            }
            _ => return None,
        })
    }
}
