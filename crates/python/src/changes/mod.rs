//! What a file can change, from its syntax alone.
//!
//! A change is *private* if it is made through a variable of the same function that only ever holds what the function
//! has just built, as in `row = list(board); row[i] = 0`. Any other change, and any `global` or `nonlocal`, might touch
//! anything. The analysis errs towards that.

mod effects;
mod purity;

use std::collections::BTreeMap;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Operator, Stmt};
use ruff_text_size::{Ranged, TextSize};

use crate::names::{defined_by, is_main_guard};
use crate::symbol::{Body, Definition};
pub use effects::Effects;
pub use purity::Changes;

const CHANGING_METHODS: &str = "add append appendleft clear difference_update discard extend extendleft insert \
    intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort subtract \
    symmetric_difference_update update";
/// These change their first argument.
const CHANGING_FUNCTIONS: &str = "delitem heapify heappop heappush heappushpop heapreplace iadd iand imul insort \
    insort_left insort_right ior isub ixor next setitem shuffle";
/// These return a new collection, or what cannot change.
const BUILDING_FUNCTIONS: &str =
    "Counter OrderedDict abs bool copy defaultdict deque dict frozenset int len list range set sorted str sum tuple";

fn is_named_in(list: &str, expr: &Expr) -> bool {
    crate::field::word(expr).is_some_and(|word| list.split_whitespace().any(|name| name == word))
}

fn is_number(expr: &Expr) -> bool {
    use Operator::*;
    match expr {
        Expr::BinOp(binary) => matches!(binary.op, FloorDiv | Div | Mod | Pow | LShift | RShift),
        _ => matches!(expr, Expr::NumberLiteral(_) | Expr::Compare(_)),
    }
}

/// Whether nothing else can hold what is `depth` subscripts deep in the value, unless that cannot change.
fn is_new(expr: &Expr, depth: usize) -> bool {
    let are_new = |item| depth == 0 || is_new(item, depth - 1);
    match expr {
        _ if is_number(expr) || expr.is_literal_expr() => true,
        Expr::List(list) => depth == 0 || !list.is_empty() && list.iter().all(are_new),
        Expr::ListComp(each) => are_new(&each.elt),
        Expr::BinOp(binary) => {
            depth == 0 || is_new(&binary.left, depth) && (binary.op.is_mult() || is_new(&binary.right, depth))
        }
        Expr::Call(call) => depth == 0 && is_named_in(BUILDING_FUNCTIONS, &call.func),
        Expr::Subscript(item) => depth == 0 && item.slice.is_slice_expr(),
        Expr::Set(_) | Expr::SetComp(_) | Expr::Dict(_) | Expr::DictComp(_) | Expr::Tuple(_) | Expr::UnaryOp(_) => {
            depth == 0
        }
        _ => false,
    }
}

/// The changes that one body makes, apart from the functions in it.
#[derive(Default)]
pub struct Scan<'a> {
    /// Each expression whose value is changed in place.
    changed: Vec<&'a Expr>,
    /// Each place that binds a name, with the value if that is plain to see.
    assigned: BTreeMap<&'a str, Vec<(TextSize, Option<&'a Expr>)>>,
    /// The targets of `+=` and the like, each of which keeps its object or gets a new one.
    rebound: Vec<&'a ast::ExprName>,
    functions: Vec<(Option<&'a str>, Definition<'a>)>,
    calls: Vec<&'a ast::ExprCall>,
}

/// The name with which `a[i].b` begins, if it does, and how many steps lead from there.
fn root(mut expr: &Expr) -> (Option<&str>, usize) {
    let mut depth = 0;
    while let Expr::Subscript(ast::ExprSubscript { value, .. }) | Expr::Attribute(ast::ExprAttribute { value, .. }) =
        expr
    {
        (expr, depth) = (value, depth + 1);
    }
    (expr.as_name_expr().map(|name| name.id.as_str()), depth)
}

fn never_changes(expr: &Expr) -> bool {
    match expr {
        Expr::Tuple(items) => items.iter().all(never_changes),
        Expr::BinOp(binary) => is_number(expr) || never_changes(&binary.left) && never_changes(&binary.right),
        Expr::Call(call) => is_named_in("bool frozenset int len range str", &call.func),
        _ => expr.is_literal_expr() || matches!(expr, Expr::UnaryOp(_) | Expr::Compare(_) | Expr::FString(_)),
    }
}

impl<'a> Scan<'a> {
    pub fn of(body: Body<'a>) -> Self {
        let mut scan = Self::default();
        match body {
            Body::Statements(body) => scan.visit_body(body),
            Body::Expression(body) => scan.visit_expr(body),
        }
        scan
    }

    pub fn defines_functions(&self) -> bool {
        !self.functions.is_empty()
    }

    /// What is assigned to the name, where that is plain to see.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &'a Expr> {
        self.assigned.get(name).into_iter().flatten().filter_map(|place| place.1)
    }

    /// Whether the name is a variable that may hold a list or the like.
    pub fn may_hold_changeable(&self, name: &str) -> bool {
        let mut places = self.assigned.get(name).into_iter().flatten();
        let is_function = self.functions.iter().any(|function| function.0 == Some(name));
        places.any(|place| place.1.map_or(!is_function, |value| !never_changes(value)))
    }

    /// Whether nothing else holds what is `depth` subscripts deep in the variable.
    fn holds_new(&self, name: &str, depth: usize) -> bool {
        let is_new = |place: &(_, Option<&Expr>)| place.1.is_some_and(|value| is_new(value, depth));
        self.assigned.get(name).is_some_and(|places| places.iter().all(is_new))
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        match (target, value) {
            (Expr::Name(name), _) => self.assigned.entry(&name.id).or_default().push((name.end(), Some(value))),
            (Expr::Tuple(targets), Expr::Tuple(values)) if targets.len() == values.len() => {
                targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value));
            }
            _ => self.visit_expr(target),
        }
    }
}

impl<'a> Visitor<'a> for Scan<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            _ if let Some((name, definition)) = defined_by(stmt) => {
                self.assigned.entry(name).or_default().push((stmt.start(), None));
                self.functions.push((Some(name), definition));
            }
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) if let [target] = &targets[..] => {
                self.assign(target, value);
                self.visit_expr(value);
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.assign(target, value);
                self.visit_expr(value);
            }
            Stmt::AugAssign(assign) => {
                if assign.op.is_mult() || !is_number(&assign.value) {
                    self.changed.push(&assign.target);
                }
                match &*assign.target {
                    Expr::Name(name) => self.rebound.push(name),
                    item => self.visit_expr(item),
                }
                self.visit_expr(&assign.value);
            }
            Stmt::If(test) if is_main_guard(&test.test) => {}
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Lambda(lambda) => return self.functions.push((None, Definition::Lambda(lambda))),
            Expr::Name(name) if name.ctx != ExprContext::Load => {
                self.assigned.entry(&name.id).or_default().push((name.end(), None));
            }
            Expr::Subscript(item) if item.ctx != ExprContext::Load => self.changed.push(&item.value),
            Expr::Attribute(method) if is_named_in(CHANGING_METHODS, expr) => self.changed.push(&method.value),
            Expr::Attribute(member) if member.ctx != ExprContext::Load => self.changed.push(&member.value),
            Expr::Call(call) if is_named_in(CHANGING_FUNCTIONS, &call.func) => {
                // `next(x for ...)` and `next(iter(...))` use up an iterator that nothing else has.
                let is_held = |first: &&Expr| !matches!(first, Expr::Generator(_) | Expr::Call(_));
                self.changed.extend(call.arguments.args.first().filter(is_held));
            }
            Expr::Call(call) => self.calls.push(call),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
