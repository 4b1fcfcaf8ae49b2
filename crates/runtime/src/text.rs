//! The methods of strings.

use lastmove_ir::Op;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::list::List;
use crate::sequence::optional;
use crate::{Context, Result, Value, iterator};

type Text = &'static [char];

pub fn text(cx: &mut Context, value: Value) -> Result<Text> {
    value.text().map_or_else(|| cx.fail(format!("a str is needed here, not {}", value.kind())), Ok)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// The part of a method's receiver between its arguments `start` and `end`, and where it starts. There is none if
/// the start is past the end.
fn window(cx: &mut Context, arguments: &[Value]) -> Result<Option<(Text, usize)>> {
    let text = text(cx, arguments[0])?;
    let length = text.len() as i64;
    let mut bound = |at, default| {
        let n = optional(arguments, at).map_or(Ok(default), |n| cx.int(n))?;
        Ok::<_, crate::Status>(if n < 0 { (n + length).max(0) } else { n } as usize)
    };
    let (start, end) = (bound(2, 0)?, bound(3, length)?);
    Ok(text.get(start..end.min(text.len())).map(|window| (window, start)))
}

/// The first or last place of `wanted` in `text`.
fn search(cx: &Context, text: &[char], wanted: &[char], last: bool) -> Result<Option<usize>> {
    let places = (text.len() + 1).saturating_sub(wanted.len());
    for at in (0..places).map(|at| if last { places - 1 - at } else { at }) {
        if wanted.first().is_none_or(|&first| text[at] == first) {
            if wanted.len() <= 1 || text[at..].starts_with(wanted) {
                return Ok(Some(at));
            }
            cx.poll()?;
        }
    }
    Ok(None)
}

pub fn find(cx: &mut Context, op: Op, arguments: &[Value]) -> Result<Option<usize>> {
    let wanted = text(cx, arguments[1])?;
    let Some((text, start)) = window(cx, arguments)? else { return Ok(None) };
    Ok(search(cx, text, wanted, op == Op::Rfind)?.map(|at| start + at))
}

/// Visits the pieces that at most `most` occurrences of `separator`, from the left or the right, cut `text` into.
/// An empty separator occurs around each character.
fn pieces(
    cx: &mut Context,
    mut text: Text,
    separator: Text,
    most: usize,
    from_right: bool,
    mut visit: impl FnMut(&mut Context, Text) -> Result<()>,
) -> Result<()> {
    for cuts in 0..most {
        let found = match separator {
            [] => Some(cuts.min(1)).filter(|&at| at <= text.len()),
            _ => search(cx, text, separator, from_right)?,
        };
        let Some(at) = found else { break };
        let (before, after) = (&text[..at], &text[at + separator.len()..]);
        visit(cx, if from_right { after } else { before })?;
        text = if from_right { before } else { after };
    }
    visit(cx, text)
}

/// A count of which a negative one means no limit.
fn limit(cx: &mut Context, count: Option<Value>) -> Result<usize> {
    Ok(usize::try_from(count.map_or(Ok(-1), |count| cx.int(count))?).unwrap_or(usize::MAX))
}

pub fn count(cx: &mut Context, arguments: &[Value]) -> Result<usize> {
    let (wanted, mut found) = (text(cx, arguments[1])?, 0);
    let Some((text, _)) = window(cx, arguments)? else { return Ok(0) };
    if let [only] = wanted {
        return Ok(text.iter().filter(|&c| c == only).count());
    }
    pieces(cx, text, wanted, usize::MAX, false, |_, _| {
        found += 1;
        Ok(())
    })?;
    Ok(found - 1)
}

pub fn split(cx: &mut Context, op: Op, arguments: &[Value]) -> Result {
    let (mut rest, from_right) = (text(cx, arguments[0])?, op == Op::RsplitText);
    let (list, most) = (List::empty(cx)?, limit(cx, optional(arguments, 2))?);
    match optional(arguments, 1).map(|separator| text(cx, separator)).transpose()? {
        Some([]) => return cx.fail_with("cannot split at an empty separator", "`list(s)` gives the characters"),
        Some(separator) => {
            pieces(cx, rest, separator, most, from_right, |cx, piece| list.push(cx, Value::of_text(piece)))?
        }
        None => loop {
            rest = trim(rest, !from_right, from_right, is_space);
            let after =
                if list.items().len() < most { trim(rest, !from_right, from_right, |c| !is_space(c)) } else { &[] };
            let word = if from_right { &rest[after.len()..] } else { &rest[..rest.len() - after.len()] };
            if word.is_empty() {
                break;
            }
            list.push(cx, Value::of_text(word))?;
            rest = after;
        },
    }
    if from_right {
        list.change(cx, <[Value]>::reverse);
    }
    Ok(Value::of_list(list))
}

fn trim(text: Text, left: bool, right: bool, unwanted: impl Fn(char) -> bool) -> Text {
    let text = &text[text.iter().take_while(|&&c| left && unwanted(c)).count()..];
    &text[..text.len() - text.iter().rev().take_while(|&&c| right && unwanted(c)).count()]
}

pub fn strip(cx: &mut Context, op: Op, arguments: &[Value]) -> Result {
    let listed = optional(arguments, 1).map(|chars| text(cx, chars)).transpose()?;
    let unwanted = |c| listed.map_or(is_space(c), |listed| listed.contains(&c));
    Ok(Value::of_text(trim(text(cx, arguments[0])?, op != Op::Rstrip, op != Op::Lstrip, unwanted)))
}

pub fn join(cx: &mut Context, separator: Value, iterable: Value) -> Result {
    let (separator, items) = (text(cx, separator)?, iterator::all(cx, iterable)?);
    let mut length = separator.len().saturating_mul(items.len().saturating_sub(1));
    for &item in items {
        let Some(text) = item.text() else {
            return cx.fail_with(format!("cannot join {} into a string", item.kind()), "join `map(str, ...)` of them");
        };
        length = length.saturating_add(text.len());
    }
    let joined = cx.arena.slice(length, std::iter::repeat('\0'))?;
    let pieces = items.iter().flat_map(|item| [separator, item.text().unwrap_or_default()]).skip(1);
    pieces.flatten().zip(&mut *joined).for_each(|(&c, slot)| *slot = c);
    Ok(Value::of_text(joined))
}

pub fn replace(cx: &mut Context, arguments: &[Value]) -> Result {
    let (whole, old, most) = (text(cx, arguments[0])?, text(cx, arguments[1])?, limit(cx, optional(arguments, 3))?);
    let kept = List::empty(cx)?;
    pieces(cx, whole, old, most, false, |cx, piece| kept.push(cx, Value::of_text(piece)))?;
    join(cx, arguments[2], Value::of_list(kept))
}

pub fn has_affix(cx: &mut Context, op: Op, arguments: &[Value]) -> Result<bool> {
    let window = window(cx, arguments)?;
    arguments[1].tuple().unwrap_or(&arguments[1..2]).iter().try_fold(false, |found, &affix| {
        let affix = text(cx, affix)?;
        let has = |text: Text| if op == Op::StartsWith { text.starts_with(affix) } else { text.ends_with(affix) };
        Ok(found || window.is_some_and(|(text, _)| has(text)))
    })
}

pub fn recase(cx: &mut Context, value: Value, recase: fn(&str) -> String) -> Result {
    let recased = recase(&String::from_iter(text(cx, value)?));
    Ok(cx.arena.text(&recased)?)
}

/// `isdigit` and the like.
pub fn classify(cx: &mut Context, op: Op, value: Value) -> Result<bool> {
    let text = text(cx, value)?;
    let (any, all) = (
        |test: fn(char) -> bool| text.iter().any(|&c| test(c)),
        |test: fn(char) -> bool| text.iter().all(|&c| test(c)),
    );
    if matches!(op, Op::IsDigit | Op::IsAlpha) && any(|c| c.is_numeric() && !c.is_ascii()) {
        return cx.fail_with("numerals other than 0 to 9 cannot be classified", "test `c in \"...\"` instead");
    }
    Ok(match op {
        Op::IsLower => any(char::is_lowercase) && !any(char::is_uppercase),
        Op::IsUpper => any(char::is_uppercase) && !any(char::is_lowercase),
        _ if text.is_empty() => false,
        Op::IsDigit => all(|c| c.is_ascii_digit()),
        Op::IsAlpha => all(is_letter),
        _ => all(is_space),
    })
}

/// Rust's `is_alphabetic` also takes vowel marks and circled letters, which Python's `isalpha` does not.
fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphabetic() } else { c.general_category_group() == GeneralCategoryGroup::Letter }
}

pub fn ord(cx: &mut Context, value: Value) -> Result<usize> {
    match text(cx, value)? {
        &[c] => Ok(c as usize),
        other => cx.fail(format!("ord() needs one character, not {}", other.len())),
    }
}

pub fn chr(cx: &mut Context, value: Value) -> Result {
    let code = cx.int(value)?;
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(c) => Ok(Value::of_text(cx.arena.copy(&[c])?)),
        None => cx.fail(format!("{code} is not the code of a character")),
    }
}
