//! The fields of a position, from the annotations of a function's parameters.

use std::collections::BTreeMap;

use lastmove_game::{Fault, Field, Kind, Place, Span};
use lastmove_ir::Op;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use crate::names::{Names, Site};
use crate::structure::Promise;
use crate::symbol::Definition;
use crate::{Result, library, syntax};

const DEEPEST_KIND: usize = 32;
/// The most types that one annotation may mention, aliases written out.
const LARGEST_KIND: usize = 1000;
const MOST_FIELDS: usize = 64;

/// The last word of `name` or `module.name`.
pub fn word(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

/// If `value` looks like a type such as `tuple[int, ...]` or `typing.List[int]`, the name with which it begins.
pub fn generic_type(value: &Expr) -> Option<&str> {
    let generic = &*value.as_subscript_expr()?.value;
    let is_type = matches!(
        word(generic)?,
        "tuple" | "list" | "set" | "frozenset" | "dict" | "Tuple" | "List" | "Set" | "FrozenSet" | "Dict" | "Sequence"
    ) || matches!(word(generic)?, "Annotated" | "Graph" | "Digraph" | "Dag" | "TreeEdges" | "Distinct");
    word(generic.as_attribute_expr().map_or(generic, |attribute| &attribute.value)).filter(|_| is_type)
}

/// A position holds tuples and frozensets. These operations, the outermost first, make of one the lists or the set that
/// a parameter is annotated as.
pub type Conversions = Vec<Op>;

/// The fields of `definition`, and what their annotations promise beyond their types. A parameter without an
/// annotation is an `int`.
pub fn fields(definition: Definition<'_>, module: &[Stmt]) -> Result<(Vec<Field>, Vec<Conversions>, Vec<Promise>)> {
    let (name, span) = (definition.name(), syntax::span(definition.range()));
    if definition.rest().is_some() || !(1..=MOST_FIELDS).contains(&definition.positional()) {
        let fault = Fault::new(span, format!("`{name}` must take from 1 to {MOST_FIELDS} named parameters"));
        return Err(fault.help("its parameters are the position; for any number of heaps write `heaps: Heaps`").into());
    }
    let mut assignments = BTreeMap::<_, Vec<_>>::new();
    for stmt in module {
        for (name, sites) in Names::of_statement(stmt).bound {
            if sites.iter().any(|site| matches!(site, Site::Value)) {
                assignments.entry(name).or_default().push(stmt);
            }
        }
    }
    let (mut fields, mut conversions, mut promises) = (Vec::new(), Vec::new(), Vec::new());
    for parameter in definition.named().take(definition.positional()) {
        let range = parameter.annotation().map_or(parameter.range(), Ranged::range);
        let mut reader = Annotations {
            assignments: &assignments,
            span: syntax::span(range),
            read: 0,
            conversions: Vec::new(),
            now: range.start(),
            place: Place::of_field(fields.len()),
            promises: &mut promises,
        };
        let kind = parameter.annotation().map_or(Ok(Kind::Int), |annotation| reader.kind(annotation, 0))?;
        conversions.push(reader.conversions);
        fields.push(Field { name: parameter.name().to_string(), kind });
    }
    Ok((fields, conversions, promises))
}

struct Annotations<'a> {
    /// For each name, the module's statements that assign to it.
    assignments: &'a BTreeMap<&'a str, Vec<&'a Stmt>>,
    span: Span,
    read: usize,
    conversions: Conversions,
    /// The place at which the module evaluates what is being read.
    now: TextSize,
    /// The place in the fields whose type is being read.
    place: Place,
    promises: &'a mut Vec<Promise>,
}

impl<'a> Annotations<'a> {
    /// What the module has assigned to `name` by now or else, as a quoted annotation may have it, assigns later.
    fn alias(&self, name: &str) -> Result<Option<&'a Expr>> {
        let assignments = || self.assignments.get(name).into_iter().flatten().copied();
        let later = || assignments().next_back().filter(|_| !library::is_builtin(name));
        let Some(stmt) = assignments().rfind(|stmt| stmt.end() <= self.now).or_else(later) else { return Ok(None) };
        match stmt {
            Stmt::Assign(assign) if assign.targets.iter().all(Expr::is_name_expr) => Ok(Some(&assign.value)),
            Stmt::AnnAssign(assign) => Ok(assign.value.as_deref()),
            Stmt::TypeAlias(alias) => Ok(Some(&alias.value)),
            _ => Err(self.refuse(&format!("the type `{name}` must be given by a plain assignment, outside any block"))),
        }
    }

    fn refuse(&self, cause: &str) -> Box<Fault> {
        let kinds = "a field is an `int`, `bool`, `str`, `tuple[int, ...]`, `tuple[int, str]`, `frozenset[int]`, \
                     `Heaps`, `Tree`, `Graph`, `Digraph`, `Dag`, `TreeEdges`, `Vertex`, `Permutation` or `Distinct`";
        Fault::new(self.span, cause).help(kinds).into()
    }

    /// The kind of the items of a list or a set, which `convert` makes of the tuple or the frozenset in the position.
    fn changeable(&mut self, convert: Op, item: &[Expr], depth: usize) -> Result<Kind> {
        if self.conversions.len() != self.place.path.len() || self.conversions.contains(&Op::ToSet) {
            return Err(self.refuse("a list or a set can only be a whole field, or be in a list"));
        }
        self.conversions.push(convert);
        item.first().map_or(Ok(Kind::Int), |item| self.item(0, item, depth))
    }

    /// The type of one of [`Kind::parts`].
    fn item(&mut self, part: usize, annotation: &Expr, depth: usize) -> Result<Kind> {
        self.place.path.push(part);
        let kind = self.kind(annotation, depth + 1)?;
        self.place.path.pop();
        if kind == Kind::Heaps {
            return Err(self.refuse("`Heaps` can only be a whole field"));
        }
        Ok(kind)
    }

    /// Applies each `With` among the notes of `Annotated` to the type that has just been read.
    fn adjust(&mut self, notes: &[Expr]) -> Result<()> {
        for note in notes.iter().filter(|note| !note.is_string_literal_expr()) {
            let with = note.as_call_expr().filter(|call| word(&call.func) == Some("With"));
            let promise = self.promises.last_mut().filter(|promise| promise.place == self.place);
            let adjusted = match (with, promise) {
                (Some(with), Some(promise)) => promise.adjust(with),
                (Some(_), None) => Err("`With` adjusts only a graph or a `Permutation`".into()),
                (None, _) => {
                    Err("write the options of a type in place, as in `Annotated[Graph, With(first=0)]`".into())
                }
            };
            adjusted.map_err(|cause| Fault::new(self.span, cause))?;
        }
        Ok(())
    }

    fn kind(&mut self, annotation: &Expr, depth: usize) -> Result<Kind> {
        self.read += 1;
        if depth > DEEPEST_KIND || self.read > LARGEST_KIND {
            return Err(self.refuse("this type is too large, or is defined by itself"));
        }
        if let Expr::StringLiteral(quoted) = annotation {
            let unquoted =
                syntax::constant("", quoted.value.to_str()).map_err(|_| self.refuse("this is not a type"))?;
            return self.kind(&unquoted, depth + 1);
        }
        let (name, items) = match annotation {
            Expr::Subscript(generic) => {
                let items = generic.slice.as_tuple_expr().map_or(std::slice::from_ref(&*generic.slice), |t| &t.elts);
                (word(&generic.value), items)
            }
            _ => (word(annotation), &[][..]),
        };
        if let Some(aliased) = name.map(|name| self.alias(name)).transpose()?.flatten() {
            let outer = std::mem::replace(&mut self.now, aliased.start());
            let kind = self.kind(aliased, depth + 1);
            self.now = outer;
            return kind;
        }
        if let Some(promise) =
            name.filter(|_| items.len() < 2).and_then(|name| Promise::of(name, &self.place, self.span))
        {
            let item = items.first().map(|item| self.item(0, item, depth)).transpose()?;
            let kind = promise.kind(item).map_err(|cause| Fault::new(self.span, cause))?;
            self.promises.push(promise);
            return Ok(kind);
        }
        Ok(match (name.unwrap_or_default(), items) {
            ("Annotated", [annotated, notes @ ..]) => {
                let kind = self.kind(annotated, depth + 1)?;
                self.adjust(notes)?;
                kind
            }
            ("int", []) => Kind::Int,
            ("bool", []) => Kind::Bool,
            ("str", []) => Kind::Str,
            ("Heaps", []) => Kind::Heaps,
            ("Tree", []) => Kind::Tree,
            ("tuple" | "Tuple" | "Sequence", []) => Kind::Sequence(Box::new(Kind::Int)),
            ("frozenset" | "FrozenSet", []) => Kind::Set(Box::new(Kind::Int)),
            ("tuple" | "Tuple", [item, Expr::EllipsisLiteral(_)]) | ("Sequence", [item]) => {
                Kind::Sequence(Box::new(self.item(0, item, depth)?))
            }
            ("tuple" | "Tuple", items) => Kind::Record(
                items.iter().enumerate().map(|(part, item)| self.item(part, item, depth)).collect::<Result<_>>()?,
            ),
            ("frozenset" | "FrozenSet", [item]) => Kind::Set(Box::new(self.item(0, item, depth)?)),
            ("list" | "List", [] | [_]) => Kind::Sequence(Box::new(self.changeable(Op::ToList, items, depth)?)),
            ("set" | "Set", [] | [_]) => Kind::Set(Box::new(self.changeable(Op::ToSet, items, depth)?)),
            _ => return Err(self.refuse("a field cannot have this type")),
        })
    }
}
