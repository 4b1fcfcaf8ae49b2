//! Makes CPython go through a set of integers in ascending order, as lastmove does.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

/// The function in `helpers.py` that sorts a set of integers, and gives back anything else.
pub const SORTER: &str = "ascending_if_set";

/// The functions and methods for which the order of an argument's items can matter.
const ORDERED_READERS: &str = "Counter OrderedDict accumulate batched chain combinations \
    combinations_with_replacement compress cycle deque dropwhile enumerate extend extendleft filter filterfalse \
    fromkeys groupby islice iter list map pairwise permutations product reduce takewhile tee tuple zip zip_longest";
/// For these it matters only with a `key`, among ties.
const KEYED_READERS: &str = "max min nlargest nsmallest sorted";

/// The code with a call of [`SORTER`] around whatever may be a set that is read in order. There is none if the code has
/// no sets: it makes none, and is not given one.
pub fn sorting_sets(code: &str, body: &[Stmt], is_given_set: bool) -> Option<String> {
    let mut found = Reads { has_sets: is_given_set, places: Vec::new() };
    found.visit_body(body);
    let mut insertions: Vec<_> =
        found.places.iter().flat_map(|place| [(place.start(), true), (place.end(), false)]).collect();
    insertions.sort_unstable();
    let (mut sorted, mut copied) = (String::new(), 0);
    for (at, opens) in insertions {
        sorted += &code[std::mem::replace(&mut copied, at.to_usize())..at.to_usize()];
        sorted.extend(if opens { [SORTER, "("] } else { ["", ")"] });
    }
    (found.has_sets && !found.places.is_empty()).then(|| sorted + &code[copied..])
}

fn is_call_of(names: &str, expr: &Expr) -> bool {
    let callee = match expr.as_call_expr().map(|call| &*call.func) {
        Some(Expr::Name(name)) => name.id.as_str(),
        Some(Expr::Attribute(method)) => method.attr.as_str(),
        _ => return false,
    };
    names.split_whitespace().any(|name| name == callee)
}

struct Reads {
    has_sets: bool,
    places: Vec<TextRange>,
}

impl Reads {
    fn note(&mut self, items: &Expr) {
        let is_no_set = items.is_literal_expr()
            || matches!(items, Expr::List(_) | Expr::ListComp(_) | Expr::Tuple(_) | Expr::Generator(_))
            || matches!(items, Expr::Lambda(_) | Expr::Starred(_))
            || ["range reversed sorted", ORDERED_READERS].iter().any(|names| is_call_of(names, items));
        self.places.extend((!is_no_set).then_some(items.range()));
    }
}

impl Visitor<'_> for Reads {
    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::For(each) => self.note(&each.iter),
            Stmt::Assign(assign) if matches!(assign.targets[..], [Expr::Tuple(_) | Expr::List(_)]) => {
                self.note(&assign.value);
            }
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_annotation(&mut self, _: &Expr) {}

    fn visit_comprehension(&mut self, clause: &Comprehension) {
        self.note(&clause.iter);
        visitor::walk_comprehension(self, clause);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Set(_) | Expr::SetComp(_) => self.has_sets = true,
            Expr::Name(name) => self.has_sets |= matches!(name.id.as_str(), "set" | "frozenset"),
            Expr::BinOp(binary) => {
                self.has_sets |= [&binary.left, &binary.right].iter().any(|side| is_call_of("keys", side))
            }
            Expr::Starred(starred) if starred.ctx.is_load() => self.note(&starred.value),
            Expr::YieldFrom(from) => self.note(&from.value),
            Expr::Call(call) => {
                let has_key = is_call_of(KEYED_READERS, expr) && call.arguments.find_keyword("key").is_some();
                if has_key || is_call_of(ORDERED_READERS, expr) {
                    call.arguments.args.iter().for_each(|argument| self.note(argument));
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
