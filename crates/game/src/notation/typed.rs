//! The outermost level of a position, where brackets, commas and quotes may be left out and fields may be named.

use super::cursor::{Cursor, Mistake, Read, mistake};
use super::term::{Form, Term, description};
use super::{expression, field_index};
use crate::{Field, Kind, Position, Value};

impl Cursor<'_> {
    pub fn position(&mut self, fields: &[Field]) -> Read<Position> {
        if fields.len() != 1
            && let Some(position) = self.bracketed(fields)?
        {
            return Ok(position);
        }
        let mut values = vec![None; fields.len()];
        while self.peek().is_some() {
            let (at, next) = (self.at, values.iter().position(Option::is_none));
            let index = match (self.field_label(fields, next)?, next) {
                (Some(index), _) | (None, Some(index)) => index,
                (None, None) => return mistake(at, format!("this is a value too many: {}", layout(fields))),
            };
            if values[index].replace(self.field(&fields[index].kind, fields.len() == 1)?).is_some() {
                return mistake(at, format!("`{}` is given twice", fields[index].name));
            }
            self.separator()?;
        }
        let given = |(value, field): (Option<Value>, &Field)| {
            value.map_or_else(|| mistake(0, format!("`{}` is missing: {}", field.name, layout(fields))), Ok)
        };
        values.into_iter().zip(fields).map(given).collect::<Read<_>>().map(Position)
    }

    /// The position, if the whole text is one tuple of the fields.
    fn bracketed(&mut self, fields: &[Field]) -> Read<Option<Position>> {
        if !matches!(self.peek(), Some(b'(' | b'[')) {
            return Ok(None);
        }
        let whole = self.expression(true);
        // A line copied from a Python list keeps its comma.
        self.eat(",");
        match whole {
            Ok(Term { form: Form::List(items), .. }) if self.peek().is_none() => {
                if items.len() != fields.len() {
                    return mistake(0, format!("this is a tuple of {}, but {}", items.len(), layout(fields)));
                }
                let values = items.iter().zip(fields).map(|(item, field)| item.value(&field.kind));
                return values.collect::<Read<_>>().map(|values| Some(Position(values)));
            }
            _ => (self.at, self.depth, self.made) = (0, 0, 0),
        }
        Ok(None)
    }

    /// Consumes `name=`, and returns that field. A string without quotes may hold an `=` of its own.
    fn field_label(&mut self, fields: &[Field], next: Option<usize>) -> Read<Option<usize>> {
        let Some(name) = self.label() else { return Ok(None) };
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        match (field_index(name, &names), next.map(|next| &fields[next].kind)) {
            (Ok(index), _) => Ok(self.eat_label(name).then_some(index)),
            (Err(_), Some(Kind::Str)) => Ok(None),
            (Err(_), Some(Kind::Tree)) if name == "root" => Ok(None),
            (Err(error), _) => mistake(self.at, error.to_string()),
        }
    }

    fn separator(&mut self) -> Read<()> {
        let separated = self.eat(",") || self.follows_space() || self.rest().is_empty();
        if separated { Ok(()) } else { self.expected("a space or a comma") }
    }

    /// Reads a field, which is the only one if `alone`.
    fn field(&mut self, kind: &Kind, alone: bool) -> Read<Value> {
        match kind {
            Kind::Str if alone && !self.at_quote() => Ok(Value::Str(self.take_while(|_| true).to_owned())),
            Kind::Int if alone && !self.at_name() => self.expression(false)?.value(kind),
            Kind::Tree if !self.rest().trim_start().starts_with("Tree") => self.edges(),
            Kind::Record(kinds) if !self.at_collection() && !self.at_edge() => {
                let mut items = Vec::new();
                for kind in kinds {
                    if !items.is_empty() {
                        self.separator()?;
                    }
                    items.push(self.item(kind)?);
                }
                Ok(Value::Tuple(items))
            }
            _ if let Some(inner) = kind.item() => self.collection(kind, inner, alone),
            _ => self.item(kind),
        }
    }

    /// A collection in brackets, or else its items up to the next name.
    fn collection(&mut self, kind: &Kind, inner: &Kind, alone: bool) -> Read<Value> {
        let (mut items, mut unfit) = (Vec::new(), None);
        if self.at_collection() {
            let (at, term) = (self.at, self.expression(true)?);
            if !alone || self.peek().is_none() {
                match term.value(kind) {
                    Ok(value) => return Ok(value),
                    Err(mistake) => unfit = Some(mistake),
                }
            }
            self.at = at;
        }
        loop {
            // Of two readings that fail, the one that got further is the one that was meant.
            let further = |as_item: Mistake| unfit.take().filter(|whole| whole.at >= as_item.at).unwrap_or(as_item);
            items.push(self.item(inner).map_err(further)?);
            unfit = None;
            self.separator()?;
            if self.peek().is_none() || self.label().is_some() {
                return Ok(kind.collect(items));
            }
        }
    }

    /// A tree as `1-2 1-3 root=1`, or as a list of pairs. The root may come first, and is 1 unless given.
    fn edges(&mut self) -> Read<Value> {
        let (at, mut edges, mut root) = (self.at, Vec::new(), None);
        loop {
            if root.is_none() && self.eat_label("root") {
                root = Some(self.expression(true)?.integer()?);
            } else {
                let term = self.edge_or_expression()?;
                match term.form {
                    Form::List(list) if !matches!(list[..], [Term { form: Form::Int(_), .. }, ..]) => {
                        edges.extend(list)
                    }
                    _ => edges.push(term),
                }
            }
            let end = self.at;
            self.separator()?;
            if !(self.at_edge() || self.at_collection() || root.is_none() && self.label() == Some("root")) {
                self.at = end;
                return expression::tree(&edges, root.unwrap_or(1), at).map(Value::Tree);
            }
        }
    }

    fn item(&mut self, kind: &Kind) -> Read<Value> {
        let term = match kind {
            _ if self.peek().is_none() => return self.expected(&description(kind)),
            Kind::Str if !self.at_quote() => {
                self.hold(1)?;
                return Ok(Value::Str(self.take_while(|c| c != ',' && !c.is_whitespace()).to_owned()));
            }
            Kind::Int | Kind::Bool if self.at_name() => return self.expected(&description(kind)),
            Kind::Int | Kind::Bool => self.expression(true),
            _ => self.edge_or_expression(),
        };
        term?.value(kind)
    }

    fn edge_or_expression(&mut self) -> Read<Term> {
        if !self.at_edge() {
            return self.expression(true);
        }
        self.hold(3)?;
        let (at, first) = (self.at, Form::Int(self.number()?));
        self.eat("-");
        let second = Term { at: self.at, form: Form::Int(self.number()?) };
        Ok(Term { at, form: Form::List(vec![Term { at, form: first }, second]) })
    }

    fn at_edge(&mut self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        self.peek().is_some_and(|byte| byte.is_ascii_digit())
            && self.rest().trim_start_matches(is_digit).strip_prefix('-').is_some_and(|rest| rest.starts_with(is_digit))
    }

    /// Whether a word that is no truth value comes next.
    fn at_name(&mut self) -> bool {
        let is_truth = |rest: &str| ["True", "true", "False", "false"].iter().any(|truth| rest.starts_with(truth));
        self.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) && !is_truth(self.rest())
    }

    fn at_quote(&mut self) -> bool {
        self.peek().is_some() && self.rest().trim_start_matches('(').starts_with(['\'', '"'])
    }

    fn at_collection(&mut self) -> bool {
        const OPENINGS: [&str; 9] = ["(", "[", "{", "tuple(", "list(", "Heaps(", "frozenset(", "set(", "range("];
        self.peek().is_some() && OPENINGS.iter().any(|opening| self.rest().starts_with(opening))
    }
}

fn layout(fields: &[Field]) -> String {
    let fields: Vec<_> = fields.iter().map(Field::to_string).collect();
    format!("a position is ({})", fields.join(", "))
}
