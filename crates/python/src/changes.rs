//! What a file can change, from its syntax alone, and so whether a function always gives the same.
//!
//! A change is *private* if it is made through a variable of the same function that only ever holds what the function
//! has just built, as in `row = list(board); row[i] = 0`. Any other change, and any `global` or `nonlocal`, might touch
//! anything. The analysis errs towards that.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::meaning::Reach;
use crate::names::{Names, defined_by, is_main_guard};
use crate::symbol::{Body, Definition};

const CHANGING_METHODS: &str = "add append appendleft clear difference_update discard extend extendleft insert \
    intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort subtract \
    symmetric_difference_update update";
/// These change their first argument.
const CHANGING_FUNCTIONS: &str = "delitem heapify heappop heappush heappushpop heapreplace iadd iand imul insort \
    insort_left insort_right ior isub ixor next setitem";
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
struct Scan<'a> {
    /// Each expression whose value is changed in place.
    changed: Vec<&'a Expr>,
    /// Each place that binds a name, with the value if that is plain to see.
    assigned: BTreeMap<&'a str, Vec<(TextSize, Option<&'a Expr>)>>,
    /// The targets of `+=` and the like, each of which keeps its object or gets a new one.
    rebound: Vec<&'a ast::ExprName>,
    functions: Vec<(Option<&'a str>, Definition<'a>)>,
}

impl<'a> Scan<'a> {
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
            Expr::Call(call) if is_named_in(CHANGING_FUNCTIONS, &call.func) => {
                // `next(x for ...)` and `next(iter(...))` use up an iterator that nothing else has.
                let is_held = |first: &&Expr| !matches!(first, Expr::Generator(_) | Expr::Call(_));
                self.changed.extend(call.arguments.args.first().filter(is_held));
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}

/// What a whole file can change.
#[derive(Default)]
pub struct Changes<'a> {
    /// Some change is not private.
    is_anything: bool,
    /// For each variable that is changed or rebound: the body that owns it, and the last place.
    varying: Vec<(&'a str, TextRange, TextSize)>,
    /// The functions that a loop defines, for which an earlier place can come later.
    looped: Vec<TextRange>,
    /// What reading each function, and each variable of the module, can lead to.
    reach: Reach<'a>,
}

impl<'a> Changes<'a> {
    pub fn of(module: &'a [Stmt]) -> Self {
        let mut changes = Self::default();
        changes.scan(Body::Statements(module), &BTreeSet::new());
        for stmt in module.iter().filter(|stmt| matches!(stmt, Stmt::Assign(_) | Stmt::AnnAssign(_))) {
            let names = Names::of(Body::Statements(std::slice::from_ref(stmt)));
            names.bound.keys().for_each(|name| changes.reach.lead(name, names.read()));
        }
        changes
    }

    fn scan(&mut self, body: Body<'a>, parameters: &BTreeSet<&str>) {
        let (mut scan, names) = (Scan::default(), Names::of(body));
        let range = match body {
            Body::Statements(body) => {
                scan.visit_body(body);
                body.iter().map(Ranged::range).reduce(TextRange::cover).unwrap_or_default()
            }
            Body::Expression(body) => {
                scan.visit_expr(body);
                body.range()
            }
        };
        self.is_anything |= !names.globals.is_empty() || !names.nonlocals.is_empty();
        for &changed in &scan.changed {
            let (mut root, mut depth) = (changed, 0);
            while let Expr::Subscript(item) = root {
                (root, depth) = (&item.value, depth + 1);
            }
            let name = root.as_name_expr().map(|name| name.id.as_str()).filter(|name| !parameters.contains(name));
            let holds_new =
                |values: &Vec<(_, Option<&Expr>)>| values.iter().all(|v| v.1.is_some_and(|v| is_new(v, depth)));
            match name.filter(|name| scan.assigned.get(name).is_some_and(holds_new)) {
                Some(name) => self.varying.push((name, range, changed.end())),
                None => self.is_anything = true,
            }
        }
        for (&name, places) in &scan.assigned {
            if places.len() > 1 || names.looped.contains(name) || parameters.contains(name) {
                self.varying.push((name, range, places[places.len() - 1].0));
            }
        }
        self.varying.extend(scan.rebound.iter().map(|name| (name.id.as_str(), range, name.end())));
        for (name, definition) in scan.functions {
            self.looped.extend(name.filter(|name| names.looped.contains(name)).map(|_| definition.range()));
            name.into_iter().for_each(|name| self.reach.define(name, definition));
            self.scan(definition.body(), &definition.names().collect());
        }
    }

    /// Whether calling the function again would surely do nothing but give the same result.
    pub fn is_pure(&self, definition: Definition<'a>) -> bool {
        let (mut reach, defined) = (self.reach.clone(), definition.range());
        reach.read(Names::of(definition.body()).free(definition));
        let varies = |&(name, owner, last): &(&str, TextRange, TextSize)| {
            reach.contains(name)
                && owner.contains_range(defined)
                && (last > defined.start() || self.looped.contains(&defined))
        };
        !self.is_anything && !self.varying.iter().any(varies)
    }
}
