//! Which questions a layout can write, and how to change one so that it can.
//!
//! Reading goes from integers to lengths. Writing goes the other way: given `{n} {a:2 * n}` and six items, it must find
//! that `n` is 3. Each length is an equation. The one with the fewest unknowns is solved first, by bisection for its
//! first unknown, which is exact where the length grows with it. [`Layout::fits`] checks the result in any case.

use itertools::Itertools;
use lastmove_game::{Bounds, Error, Kind, Position, Result, Tree, Value};

use super::{Cases, Layout, Length, Measure, is_stray};

/// The most items that a field is stretched to.
const MOST_STRETCHED: usize = 1 << 22;

impl Layout {
    /// Fails if inputs can be read but not made up.
    pub fn check_writable(&self) -> Result<()> {
        let cause = match (self.unused_extra(), &self.cases) {
            (Some(name), _) => {
                format!("no field and no length says what {{{name}}} is; make it a parameter of `start`")
            }
            (_, &Cases::Counted(count)) if self.is_in_a_length(count) => "a length depends on {cases}".into(),
            _ => return Ok(()),
        };
        Err(Error::Input(format!("cannot write an input: {cause}")))
    }

    /// Whether `question` can be written in this layout and read back.
    pub fn fits(&self, question: &Position) -> bool {
        let values = self.values(question);
        let has_its_lengths = |(field, value): (usize, &Value)| {
            self.lengths(field, &values)
                .is_some_and(|lens| has_lengths(value, &lens) && (lens.first() == Some(&0) || is_writable(value)))
        };
        question.iter().enumerate().all(has_its_lengths) && self.is_told_from_the_end(question)
    }

    /// Whether the header holds anything but the number of cases.
    pub fn has_shared(&self) -> bool {
        self.shared_variables().next().is_some()
    }

    /// Whether two questions can be cases of one input.
    pub fn share_header(&self, a: &Position, b: &Position) -> bool {
        !self.has_shared() || {
            let (a, b) = (self.values(a), self.values(b));
            self.shared_variables().all(|variable| a[variable] == b[variable])
        }
    }

    /// `question`, changed as little as may make it fit: integers follow the lengths that they state, and what else
    /// depends on them is cut or repeated. It takes the header of a question that it is to stand `beside`.
    pub fn conform(&self, question: Position, beside: Option<&Position>) -> Position {
        let mut values = self.with_extras(question);
        let mut unknown = self.variables().collect_vec();
        if let Some(other) = beside.map(|other| self.values(other)) {
            for variable in self.shared_variables() {
                values[variable] = other[variable].clone();
                unknown.retain(|&free| free != variable);
            }
        }
        self.solve(&mut values, unknown);
        // A length depends only on what is written before it, or on its own `{len(x)}`.
        for field in self.slots().filter(|slot| slot.part.is_content()).map(|slot| slot.variable) {
            if let Some(lens) = self.lengths(field, &values).filter(|lens| !has_lengths(&values[field], lens))
                && lens.iter().fold(1usize, |total, &len| total.saturating_mul(len.max(1))) <= MOST_STRETCHED
            {
                values[field] = resized(&values[field], &self.fields[field].kind, &lens);
            }
        }
        values.truncate(self.fields.len());
        Position(values)
    }

    /// A value for each variable: the fields of `question`, and extras that state its lengths.
    pub(crate) fn values(&self, question: &Position) -> Vec<Value> {
        let mut values = self.with_extras(question.clone());
        self.solve(&mut values, self.variables().skip(self.fields.len()).collect());
        values
    }

    fn with_extras(&self, Position(mut values): Position) -> Vec<Value> {
        values.resize(self.variables().len(), Value::Int(1));
        values
    }

    fn shared_variables(&self) -> impl Iterator<Item = usize> {
        self.header.slots().map(|slot| slot.variable).filter(|&variable| self.cases != Cases::Counted(variable))
    }

    /// The lengths that `values` state for a field, if they are lengths at all.
    fn lengths(&self, field: usize, values: &[Value]) -> Option<Vec<usize>> {
        let len = |length| usize::try_from(evaluate(length, values)?).ok().filter(|&len| len <= Bounds::LONGEST);
        self.dimensions[field].iter().map(|dimension| len(&dimension.length)).collect()
    }

    /// Sets the `unknown` integers among `values` so that the lengths come out as the collections have them.
    fn solve(&self, values: &mut [Value], mut unknown: Vec<usize>) {
        let mut equations = Vec::new();
        for variable in self.slots().filter(|slot| slot.part.is_content()).map(|slot| slot.variable) {
            let levels = std::iter::successors(Some(&values[variable]), |level| level.items().first());
            let lens = levels.map_while(Value::length).map(|len| len as i64);
            equations.extend(self.dimensions[variable].iter().map(|dimension| &dimension.length).zip(lens));
        }
        loop {
            let open =
                |length: &Length| length.integers().into_iter().filter(|n| unknown.contains(n)).unique().collect_vec();
            let unsolved = equations.iter().map(|&(length, len)| (open(length), length, len));
            let Some((open, length, len)) =
                unsolved.filter(|(open, ..)| !open.is_empty()).min_by_key(|(open, ..)| open.len())
            else {
                return;
            };
            unknown.retain(|variable| !open.contains(variable));
            if evaluate(length, values) != Some(len) {
                // The others stay as they are, unless they alone would make the length too great.
                for &other in &open[1..] {
                    values[other] = Value::Int(values[other].word().unwrap_or(1).clamp(1, len.max(1)));
                }
                solve_for(open[0], length, len, values);
            }
        }
    }

    /// Whether a reader takes the case for one, and not for the end of the input.
    fn is_told_from_the_end(&self, question: &Position) -> bool {
        let ending = match &self.cases {
            Cases::Until(ending) => &ending[..],
            Cases::Counted(_) if self.has_shared() => &[],
            _ => return true,
        };
        let text = self.show(&question.clone().into());
        match ending {
            [] => !text.trim().is_empty(),
            _ => text.split_whitespace().zip(ending).any(|(token, last)| token != last),
        }
    }
}

fn evaluate(length: &Length, values: &[Value]) -> Option<i64> {
    length.evaluate(&mut |variable, measure: Measure| measure.of(&values[variable]))
}

/// Sets an integer to the least value from 0 at which `length` reaches `len`, if it does.
fn solve_for(integer: usize, length: &Length, len: i64, values: &mut [Value]) {
    const BEYOND: i64 = 1 << 40;
    let (old, mut low, mut high) = (values[integer].clone(), 0, BEYOND);
    while low < high {
        let middle = low.midpoint(high);
        values[integer] = Value::Int(middle);
        // What has no value has most likely overflowed.
        if evaluate(length, values).is_none_or(|found| found >= len) { high = middle } else { low = middle + 1 }
    }
    values[integer] = if low < BEYOND { Value::Int(low) } else { old };
}

/// Whether `value` has the first of `lens`, and each of its rows the others. Empty rows are never written.
fn has_lengths(value: &Value, lens: &[usize]) -> bool {
    let Some((&len, inner)) = lens.split_first() else { return true };
    value.length() == Some(len)
        && (inner.is_empty() || value.items().iter().all(|row| inner[0] > 0 && has_lengths(row, inner)))
}

/// Whether each string in `value` is one token.
fn is_writable(value: &Value) -> bool {
    match value {
        Value::Str(text) => !text.is_empty() && !text.contains(is_stray),
        _ => value.items().iter().all(is_writable),
    }
}

/// `value` cut or repeated to `lens`.
fn resized(value: &Value, kind: &Kind, lens: &[usize]) -> Value {
    let Some((&len, inner)) = lens.split_first() else { return value.clone() };
    match value {
        Value::Str(text) => Value::Str(text.chars().cycle().take(len).collect()),
        Value::Tree(tree) => Value::Tree(resized_tree(tree, len.max(1))),
        _ => {
            let rows = value.items().iter().cycle().take(len);
            kind.collect(rows.map(|row| resized(row, kind.item_at(0), inner)).collect())
        }
    }
}

/// The first `size` nodes of a chain of copies of `tree`, each of which hangs from the last node of the one before.
fn resized_tree(tree: &Tree, size: usize) -> Tree {
    // In preorder, a node's parent is the latest node one level up.
    let (mut parents, mut latest) = (Vec::new(), vec![0; tree.size()]);
    for (node, &depth) in (0u32..).zip(tree.depths().iter().cycle().take(size)) {
        parents.push(if depth == 0 { node.saturating_sub(1) } else { latest[depth as usize - 1] });
        latest[depth as usize] = node;
    }
    Tree::from_parents(parents, None)
}
