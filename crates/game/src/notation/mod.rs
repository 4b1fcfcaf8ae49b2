//! Reads positions as people write them: in Python, or as they are typed on a command line.
//!
//! ```
//! use lastmove_game::{Field, Kind, notation};
//!
//! let fields = [Field { name: "heaps".into(), kind: Kind::Heaps }, Field { name: "k".into(), kind: Kind::Int }];
//! let python = notation::position("((5, 3, 4), 10**2)", &fields)?;
//! assert_eq!(notation::position("3 4 5 k=1e2", &fields)?, python);
//! assert_eq!(python.to_string(), "((3, 4, 5), 100)");
//! # Ok::<(), lastmove_game::Error>(())
//! ```

mod cursor;
mod expression;
mod python;
mod term;
#[cfg(test)]
mod tests;
mod typed;

use cursor::Cursor;
use term::Term;

use crate::{Error, Field, Kind, Limit, Position, Result, Value, did_you_mean};

/// Reads a position with these fields: the Python form, or a typed one such as `3 4 5` or `a=3 b=5`.
///
/// Heaps are sorted and sets made distinct. The time taken is linear in the text, apart from that sorting.
pub fn position(text: &str, fields: &[Field]) -> Result<Position> {
    position_within(text, fields, usize::MAX)
}

/// The same, or [`Limit::Memory`] where reading would take more than about this many bytes.
pub fn position_within(text: &str, fields: &[Field], memory: usize) -> Result<Position> {
    let mut cursor = Cursor::new(text);
    // An item is first a term and then a value, and so is the text of a string.
    let spare = memory.checked_sub(2 * cursor.rest().len()).ok_or(Limit::Memory)?;
    cursor.room = Some(spare / (size_of::<Term>() + size_of::<Value>()));
    let read = cursor.position(fields);
    cursor.room.ok_or(Limit::Memory)?;
    read.map_err(|mut mistake| {
        let is_collection =
            ["a tuple", "a set", "a string"].iter().any(|found| mistake.cause.contains(&format!("found {found}")));
        if is_collection && fields.iter().all(|field| field.kind == Kind::Int) {
            mistake.cause += "; a parameter is an int unless it has an annotation such as `tuple[int, ...]` or `str`";
        }
        cursor.explain(&mistake)
    })
}

/// Reads an integer expression such as `10**18 + 1` or `1e9`.
pub fn integer(text: &str) -> Result<i64> {
    let mut cursor = Cursor::new(text);
    let read = cursor.expression(false).and_then(|term| cursor.finish().and(term.integer()));
    read.map_err(|mistake| cursor.explain(&mistake))
}

/// Rewrites a Python expression so that its numbers mean what they mean in a position: `1e18+1` is exact, and `10^9`
/// is refused.
pub fn exact_python(text: &str) -> Result<String> {
    let mut cursor = Cursor::new(text);
    cursor.with_exact_numbers().map_err(|mistake| cursor.explain(&mistake))
}

/// The place of `name` among `names`, or an error that suggests the nearest.
pub fn field_index(name: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|&known| known == name).ok_or_else(|| {
        let all = || format!("there {} only {}", if names.len() == 1 { "is" } else { "are" }, names.join(", "));
        let advice = did_you_mean(name, names.iter().copied()).unwrap_or_else(all);
        Error::Input(format!("no field is called `{name}`; {advice}"))
    })
}
