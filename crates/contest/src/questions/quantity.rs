//! The numbers that describe a question, and how far each may go.

use lastmove_game::{Alphabet, Kind, Place, Structure, Value};
use lastmove_ir::Bounds;
use lastmove_laws::Basis;

use super::Referee;
use super::numbers::{Range, narrowed};
use crate::layout::Measure;

/// One place of a question: the values of its integers, or the lengths of anything else there.
pub struct Quantity {
    pub place: Place,
    pub kind: Kind,
    /// The one given or else the default, within what `valid` allows.
    pub range: Range,
    pub is_default: bool,
    /// The indices of the quantities for [`Kind::parts`].
    pub parts: Vec<usize>,
    pub structure: Option<Structure>,
    pub alphabet: Alphabet,
    /// All that a string can be, where `valid` spells them out.
    pub names: Vec<Value>,
    /// Whether the layout makes all the rows here equally long.
    pub is_even: bool,
}

/// The quantities of the questions that `referee` admits, in the order of [`Place::all`].
pub fn quantities(referee: &Referee) -> Vec<Quantity> {
    let Referee { engine, layout, bounds, .. } = referee;
    let (valid, places) = (Bounds::of_question(engine.game().program()), Place::all(&layout.fields));
    let quantity = |place: &Place| {
        let valid = place.path.iter().fold(&valid[place.field], |bounds, &part| &bounds.items[part]);
        let kind = place.kind(&layout.fields).clone();
        // Nothing is allowed among the items of a collection that must be empty.
        let allowed = Some(valid.measure().words()).filter(|range| !range.is_empty()).unwrap_or(0..=0);
        let range = stated(referee, place).unwrap_or_else(|| {
            // The default moves to where `valid` begins or ends, if that is outside it.
            let (low, high) = default_range(referee, place).into_inner();
            match (*allowed.start(), *allowed.end()) {
                (start, _) if start >= high => start..=start.saturating_add(high - low),
                (_, end) if end <= low => end.saturating_sub(high - low)..=end,
                _ => low..=high,
            }
        });
        let index = |part| places.iter().position(|other| *other == place.part(part));
        Quantity {
            range: narrowed(&range, &allowed),
            is_default: stated(referee, place).is_none(),
            parts: (0..kind.parts().len()).filter_map(index).collect(),
            structure: layout.structures.at(place),
            alphabet: bounds.at(place).alphabet.clone().unwrap_or_default(),
            names: valid.texts.iter().flatten().map(|name| Value::Str(name.to_string())).collect(),
            is_even: !place.path.is_empty() && place.path.len() < layout.dimensions(place.field).len(),
            place: place.clone(),
            kind,
        }
    };
    places.iter().map(quantity).collect()
}

/// The range that was given for a place, or for its total.
fn given(referee: &Referee, place: &Place) -> Option<Range> {
    let extent = referee.bounds.at(place);
    let own = extent.values.clone().or(extent.len.clone());
    match referee.bounds.totals.iter().find(|total| *place == Place::of_field(total.field)) {
        Some(total) => Some(narrowed(&own.unwrap_or(1..=i64::MAX), &(i64::MIN..=total.most))),
        None => own,
    }
}

/// The given range, or else that which the layout makes of others: `{a:2 * n}` with a range for `n` bounds `len(a)`.
fn stated(referee: &Referee, place: &Place) -> Option<Range> {
    let at_end =
        |end: fn(&Range) -> &i64| {
            let dimension = referee.layout.dimensions(place.field).get(place.path.len())?;
            let length = dimension.length.evaluate(&mut |variable, measure| {
                let field = Place::of_field(variable);
                let other = match measure {
                    _ if variable >= referee.layout.fields.len() => return None,
                    Measure::Value | Measure::Len => field,
                    Measure::Width => field.part(0),
                    _ => return None,
                };
                Some(*end(&given(referee, &other)?))
            });
            Some(length?.clamp(
                i64::from(*place.kind(&referee.layout.fields) == Kind::Tree),
                lastmove_game::Bounds::LONGEST as i64,
            ))
        };
    given(referee, place).or_else(|| {
        let (a, b) = (at_end(Range::start)?, at_end(Range::end)?);
        Some(a.min(b)..=a.max(b))
    })
}

/// As far as is usual in contests or, where there is no law, as far as search can usually reach.
fn default_range(referee: &Referee, place: &Place) -> Range {
    let (fields, structures) = (&referee.layout.fields, &referee.layout.structures);
    let pick = |with_law: i64, by_search: i64| if referee.basis == Basis::Search { by_search } else { with_law };
    let is_field = place.path.is_empty();
    let counts_nodes = is_field && structures.graphs().any(|(_, graph)| graph.count == Some(place.field));
    match (place.kind(fields), structures.at(place)) {
        _ if counts_nodes => 1..=pick(1000, 8),
        _ if structures.numbers(place) => 0..=i64::MAX,
        (_, Some(Structure::Graph(graph))) => match graph.count.map(Place::of_field) {
            Some(count) => {
                let nodes = stated(referee, &count).unwrap_or_else(|| default_range(referee, &count));
                0..=nodes.end().saturating_mul(2).clamp(100, lastmove_game::Bounds::LONGEST as i64)
            }
            None => 0..=pick(1000, 8) - 1,
        },
        (Kind::Bool, _) => 0..=1,
        (Kind::Int, _) if is_field => {
            let integers = fields.iter().filter(|field| field.kind == Kind::Int).count();
            0..=pick(1_000_000_000, [1000, 1000, 60, 20][integers.min(3)])
        }
        (Kind::Int, _) => 0..=pick(1_000_000_000, 8),
        (Kind::Record(parts), _) => parts.len() as i64..=parts.len() as i64,
        (Kind::Tree, _) => 1..=pick(1000, 12),
        (Kind::Str, _) if is_field => 1..=pick(100, 12),
        _ if is_field => 1..=pick(100, 5),
        _ => 1..=pick(10, 3),
    }
}
