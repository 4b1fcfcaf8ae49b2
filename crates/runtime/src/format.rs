//! Values as text: `str`, `repr` and format specifications.

use num_traits::Signed;

use crate::table::Missing;
use crate::{Context, Result, Tag, Value, number};

const LONGEST_TEXT: usize = 1 << 26;

/// `text`, or its two ends if it is too long for a message.
pub fn abridged(text: &str) -> String {
    lastmove_game::abridged(text, 120)
}

/// Fails with a message that begins with `value`.
#[cold]
pub fn fail_about<T>(cx: &mut Context, value: Value, complaint: &str) -> Result<T> {
    let shown = repr(cx, value).map_or_else(|_| value.kind().to_owned(), |text| abridged(&text));
    cx.fail(format!("{shown} {complaint}"))
}

fn float(x: f64) -> String {
    let text = format!("{x:?}").replace("NaN", "nan");
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}

pub fn repr(cx: &mut Context, value: Value) -> Result<String> {
    let mut text = String::new();
    write(cx, value, &mut text).map(|()| text)
}

fn write(cx: &mut Context, value: Value, out: &mut String) -> Result<()> {
    cx.descend()?;
    if out.len() > LONGEST_TEXT {
        return Err(crate::Status::OutOfMemory);
    }
    let (open, close) = match (value.tag(), crate::sequence::length(value)) {
        (Tag::Tuple, Some(1)) => ("(", ",)"),
        (Tag::Tuple, _) => ("(", ")"),
        (Tag::List, _) => ("[", "]"),
        (Tag::Deque, _) if value.deque().is_some_and(|deque| deque.longest == usize::MAX) => ("deque([", "])"),
        // Their text is not the same in every version of Python.
        (Tag::Dict, _) if value.dict().is_some_and(|dict| !matches!(dict.missing, Missing::Fail)) => {
            return cx.fail_with("cannot make text of this kind of dict", "make a plain one first, with `dict(...)`");
        }
        (Tag::Set, Some(0)) => ("set(", ")"),
        (Tag::FrozenSet, Some(0)) => ("frozenset(", ")"),
        (Tag::FrozenSet, _) => ("frozenset({", "})"),
        (Tag::Set | Tag::Dict, _) => ("{", "}"),
        _ => return scalar(cx, value).map(|text| out.push_str(&text)),
    };
    out.push_str(open);
    for (at, &item) in crate::iterator::all(cx, value)?.iter().enumerate() {
        out.push_str(if at == 0 { "" } else { ", " });
        write(cx, item, out)?;
        if let Some(entry) = value.dict().map(|dict| dict.get(cx, item)).transpose()?.flatten() {
            out.push_str(": ");
            write(cx, entry, out)?;
        }
    }
    out.push_str(close);
    Ok(())
}

fn scalar(cx: &mut Context, value: Value) -> Result<String> {
    if let Some(text) = value.text() {
        return Ok(lastmove_game::quote(&String::from_iter(text)));
    }
    Ok(match (value.tag(), value.int(), value.float()) {
        (Tag::None, ..) => "None".to_owned(),
        (Tag::Bool, n, _) => if n == Some(0) { "False" } else { "True" }.to_owned(),
        (_, Some(n), _) => n.to_string(),
        (_, _, Some(x)) => float(x),
        _ => match value.big() {
            Some(n) if n.bits() < 4 * number::MOST_DIGITS as u64 => n.to_string(),
            Some(_) => return cx.fail(format!("cannot write an integer of over {} digits", number::MOST_DIGITS)),
            None => return cx.cannot("make text of", value),
        },
    })
}

pub fn str(cx: &mut Context, value: Value) -> Result {
    if let (Tag::Int, Some(n @ 0..)) = (value.tag(), value.int()) {
        let digits = cx.arena.slice(n.checked_ilog10().unwrap_or(0) as usize + 1, std::iter::repeat('0'))?;
        digits.iter_mut().rfold(n, |n, digit| {
            *digit = char::from(b'0' + (n % 10) as u8);
            n / 10
        });
        return Ok(Value::of_text(digits));
    }
    if value.is(Tag::Str) { Ok(value) } else { repr(cx, value).and_then(|text| Ok(cx.arena.text(&text)?)) }
}

/// `[[fill]align][sign][#][0][width][.precision][type]`
struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    prefixed: bool,
    zeros: bool,
    width: usize,
    precision: Option<usize>,
    kind: Option<char>,
}

impl Spec {
    fn parse(mut spec: &[char]) -> Option<Self> {
        fn one(spec: &mut &[char], of: &str) -> Option<char> {
            let (&first, rest) = spec.split_first().filter(|(first, _)| of.contains(**first))?;
            *spec = rest;
            Some(first)
        }
        fn count(spec: &mut &[char]) -> Option<usize> {
            String::from_iter(std::iter::from_fn(|| one(spec, "0123456789"))).parse().ok()
        }
        let fill = spec.get(1).filter(|&&align| "<>^=".contains(align)).and_then(|_| spec.split_off_first().copied());
        let spec = &mut spec;
        let parsed = Self {
            fill,
            align: one(spec, "<>^="),
            sign: one(spec, "+- "),
            prefixed: one(spec, "#").is_some(),
            zeros: one(spec, "0").is_some(),
            width: count(spec).unwrap_or(0),
            precision: one(spec, ".").and_then(|_| count(spec)),
            kind: one(spec, "bdoxXsf"),
        };
        (spec.is_empty() && parsed.width <= LONGEST_TEXT && parsed.precision < Some(1000)).then_some(parsed)
    }

    /// The sign and prefix, and the rest.
    fn parts(&self, cx: &mut Context, value: Value) -> Result<Option<(String, String)>> {
        let sign = |negative| if negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        Ok(match (value.text(), value.big(), self.kind, self.precision) {
            (Some(text), _, None | Some('s'), most)
                if self.sign.is_none() && !self.prefixed && self.align != Some('=') =>
            {
                Some((String::new(), text.iter().take(most.unwrap_or(usize::MAX)).collect()))
            }
            (None, _, Some('f'), precision) => {
                let x = number::real(cx, value)?;
                Some((
                    String::from_iter(sign(x.is_sign_negative())),
                    format!("{:.*}", precision.unwrap_or(6), x.abs()).to_lowercase(),
                ))
            }
            (_, Some(n), kind, None) if kind != Some('s') => {
                let (kind, mut prefix) = (kind.unwrap_or('d'), String::from_iter(sign(n.is_negative())));
                prefix.extend(['0', kind].iter().filter(|_| self.prefixed && kind != 'd'));
                let radix =
                    [('b', 2), ('o', 8), ('d', 10)].iter().find(|named| named.0 == kind).map_or(16, |named| named.1);
                let digits = n.magnitude().to_str_radix(radix);
                Some((prefix, if kind == 'X' { digits.to_uppercase() } else { digits }))
            }
            _ => None,
        })
    }
}

pub fn format(cx: &mut Context, arguments: &[Value]) -> Result {
    let (value, spec) = (arguments[0], arguments.get(1).map_or(Ok(&[][..]), |&spec| crate::text::text(cx, spec))?);
    if spec.is_empty() {
        return str(cx, value);
    }
    let parsed = Spec::parse(spec);
    let parts = parsed.as_ref().map(|spec| spec.parts(cx, value)).transpose()?.flatten();
    let Some((spec, (prefix, body))) = parsed.zip(parts) else {
        return cx.fail(format!("the format `{}` is not supported for {}", String::from_iter(spec), value.kind()));
    };
    let margin = spec.width.saturating_sub(prefix.len() + body.chars().count());
    let pad = |count| String::from(spec.fill.unwrap_or(if spec.zeros { '0' } else { ' ' })).repeat(count);
    let usual = if value.is(Tag::Str) {
        '<'
    } else if spec.zeros {
        '='
    } else {
        '>'
    };
    let text = match spec.align.unwrap_or(usual) {
        '<' => [prefix, body, pad(margin)].concat(),
        '>' => [pad(margin), prefix, body].concat(),
        '=' => [prefix, pad(margin), body].concat(),
        _ => [pad(margin / 2), prefix, body, pad(margin - margin / 2)].concat(),
    };
    Ok(cx.arena.text(&text)?)
}

/// `template % values`, for the conversions `s`, `r`, `d`, `x`, `o` and `f` with a width and a precision.
pub fn percent(cx: &mut Context, mut template: &[char], values: Value) -> Result {
    let (mut values, mut text) = (values.tuple().unwrap_or(std::slice::from_ref(&values)), &[][..]);
    while let Some(at) = template.iter().position(|&c| c == '%') {
        text = cx.arena.join_text(text, &template[..at])?;
        let flags = template[at + 1..].iter().take_while(|c| "0123456789.".contains(**c)).count();
        let (spec, kind) = (&template[at + 1..][..flags], template.get(at + 1 + flags).copied());
        template = template.get(at + flags + 2..).unwrap_or_default();
        let value = if kind == Some('%') { Some(Value::of_text(&['%'])) } else { values.split_off_first().copied() };
        let (value, before, after): (_, &[_], &[_]) = match (kind, value) {
            (Some('s' | '%'), Some(value)) => (str(cx, value)?, &[' ', '>'], &[]),
            (Some('r'), Some(value)) => (repr(cx, value).and_then(|text| Ok(cx.arena.text(&text)?))?, &[' ', '>'], &[]),
            (Some('d' | 'i'), Some(value)) => (number::whole(cx, value, f64::trunc)?, &[], &[]),
            (Some(ref kind @ ('x' | 'X' | 'o' | 'f')), Some(value)) => (value, &[], cx.arena.copy(&[*kind])?),
            _ => return cx.fail_with("this `%` format is not supported, or lacks a value", "use an f-string"),
        };
        let spec = Value::of_text(cx.arena.copy(&[before, spec, after].concat())?);
        let piece = format(cx, &[value, spec])?;
        text = cx.arena.join_text(text, piece.text().unwrap_or_default())?;
    }
    if !values.is_empty() {
        return cx.fail("there are more values than `%` formats");
    }
    Ok(Value::of_text(cx.arena.join_text(text, template)?))
}
