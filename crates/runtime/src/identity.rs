//! `is`.
//!
//! What can change has an address of its own. But Python leaves open whether two equal numbers, strings or tuples are
//! one object, and lastmove copies and shares them in other places than CPython does. So where CPython's answer would
//! depend on how they were made, the test is refused.

use lastmove_game::Outcome;

use crate::compare::equal;
use crate::{Context, Result, Tag, Value};

/// CPython has one object for each of these.
const SHARED_INTEGERS: std::ops::RangeInclusive<i64> = -5..=256;

pub fn identical(cx: &mut Context, a: Value, b: Value) -> Result<bool> {
    let is_one_if_equal = match a.tag() {
        _ if a.tag() != b.tag() => return Ok(false),
        Tag::Int => a.int().is_some_and(|n| SHARED_INTEGERS.contains(&n)),
        Tag::Float => false,
        Tag::Str => a.same(b) || is_shared_text(cx, a) && is_shared_text(cx, b),
        Tag::Tuple | Tag::Split => a.same(b) || a.length() == 0,
        Tag::Big | Tag::FrozenSet | Tag::Range => a.same(b),
        Tag::Closure => {
            return match same_function(a, b) {
                Some(is_same) => Ok(is_same),
                None => cx.fail_with("cannot tell whether these two functions are one", "keep a number beside each"),
            };
        }
        _ => return Ok(a.same(b)),
    };
    match a.same(b) || equal(cx, a, b)? {
        true if !is_one_if_equal => cx.fail_with(
            format!("Python does not say whether {} `is` another that is equal to it", a.kind()),
            "compare them with `==`",
        ),
        are_equal => Ok(are_equal),
    }
}

/// CPython has one object for a string that is written in the file, for a single letter, and so for `WIN`.
fn is_shared_text(cx: &Context, value: Value) -> bool {
    match value.text().unwrap_or_default() {
        [] | ['\0'..='\u{ff}'] => true,
        text => {
            let is_named = |outcome: Outcome| text.iter().copied().eq(outcome.name().chars());
            !cx.has_made(value) || [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().any(is_named)
        }
    }
}

/// A function becomes a new closure wherever it is used as a value, so closures are told apart by their identities.
/// A method, or a function that a loop defines, has none.
fn same_function(a: Value, b: Value) -> Option<bool> {
    match (a.closure()?.identity, b.closure()?.identity) {
        (None, None) => a.same(b).then_some(true),
        (a, b) => Some(a.zip(b).is_some_and(|(a, b)| a.same(b))),
    }
}
