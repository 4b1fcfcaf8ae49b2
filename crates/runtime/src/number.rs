//! Arithmetic on integers of any size and on floats.

use std::cmp::Ordering;

use lastmove_game::numbers;
use lastmove_ir::Op;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use crate::{Context, Result, Tag, Value, sequence};

/// One operation cannot be interrupted, so its operands are kept to a size that takes a fraction of a second.
const MOST_BITS: u64 = 1 << 20;
const MOST_BITS_IN_MODULAR_POWER: u64 = 1 << 13;
/// CPython's own limit on turning text into an integer and back.
pub const MOST_DIGITS: usize = 4300;

pub fn is_number(value: Value) -> bool {
    matches!(value.tag(), Tag::Bool | Tag::Int | Tag::Big | Tag::Float)
}

pub fn exact_integer(x: f64) -> Option<BigInt> {
    BigInt::from_f64(x).filter(|_| x.fract() == 0.0)
}

fn too_large<T>(cx: &mut Context) -> Result<T> {
    cx.fail(format!("overflow: this integer would have more than {MOST_BITS} bits"))
}

fn integer(cx: &mut Context, n: &BigInt) -> Result {
    if n.bits() > MOST_BITS { too_large(cx) } else { Ok(cx.arena.big(n)?) }
}

fn big(cx: &mut Context, value: Value) -> Result<BigInt> {
    value.big().map_or_else(|| cx.not_an_int(value), Ok)
}

pub fn real(cx: &mut Context, value: Value) -> Result<f64> {
    if let Some(x) = value.float().or(value.int().map(|n| n as f64)) {
        return Ok(x);
    }
    match value.big().map(|n| n.to_f64().filter(|x| x.is_finite())) {
        Some(Some(x)) => Ok(x),
        Some(None) => cx.fail("overflow: this integer is too large for a float"),
        None => cx.cannot("do arithmetic with", value),
    }
}

/// The exact order of two numbers, which is `None` with a NaN; or nothing if either is no number.
pub fn compare(a: Value, b: Value) -> Option<Option<Ordering>> {
    if let Some((a, b)) = a.int().zip(b.int()) {
        return Some(Some(a.cmp(&b)));
    }
    if !is_number(a) || !is_number(b) {
        return None;
    }
    let exact = |value: Value| value.float().or(value.int().filter(|n| n.unsigned_abs() < 1 << 53).map(|n| n as f64));
    Some(match (exact(a).zip(exact(b)), a.float(), b.float()) {
        (Some((x, y)), ..) => x.partial_cmp(&y),
        (_, Some(x), _) => match BigInt::from_f64(x.floor()) {
            Some(floor) => {
                Some(floor.cmp(&b.big()?).then(if x.fract() == 0.0 { Ordering::Equal } else { Ordering::Greater }))
            }
            None => x.partial_cmp(&0.0),
        },
        (_, _, Some(_)) => compare(b, a)?.map(Ordering::reverse),
        _ => Some(a.big()?.cmp(&b.big()?)),
    })
}

#[inline]
pub fn order_of_integers(a: Value, b: Value) -> Ordering {
    #[cold]
    fn order_of_large(a: Value, b: Value) -> Ordering {
        a.big().cmp(&b.big())
    }
    a.int().zip(b.int()).map_or_else(|| order_of_large(a, b), |(a, b)| a.cmp(&b))
}

/// An operator on two numbers.
pub fn binary(cx: &mut Context, op: Op, a: Value, b: Value) -> Result {
    if matches!(op, Op::TrueDiv | Op::FloorDiv | Op::Mod) && !crate::compare::truth(b) {
        return cx.fail("division by zero");
    }
    if let Some(result) = small(op, a, b) {
        return Ok(result);
    }
    let in_float = |value: Value| value.int().is_some_and(|n| n.unsigned_abs() < 1 << 53);
    if a.is(Tag::Float) || b.is(Tag::Float) || op == Op::TrueDiv && in_float(a) && in_float(b) {
        let (x, y) = (real(cx, a)?, real(cx, b)?);
        return floating(cx, op, x, y);
    }
    let (x, y) = (big(cx, a)?, big(cx, b)?);
    let count = y.to_u64().unwrap_or(u64::MAX);
    let result = match op {
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::FloorDiv => x.div_floor(&y),
        Op::Mod => x.mod_floor(&y),
        Op::And => x & y,
        Op::Or => x | y,
        Op::Xor => x ^ y,
        Op::TrueDiv => return quotient(cx, &x, &y),
        Op::Pow if y.is_negative() => {
            return cx.fail_with("an integer to a negative power is not supported", "write `1 / a ** b` for the float");
        }
        _ if y.is_negative() => return cx.fail("cannot shift by a negative count"),
        Op::Shr => x >> count.min(2 * MOST_BITS),
        Op::Shl if x.is_zero() => x,
        Op::Shl if count <= MOST_BITS => x << count,
        Op::Pow if x.bits() <= 1 && count > 2 => x.pow(if y.is_odd() { 1 } else { 2 }),
        Op::Pow if x.bits().saturating_sub(1).saturating_mul(count) <= MOST_BITS => x.pow(count as u32),
        _ => return too_large(cx),
    };
    integer(cx, &result)
}

/// The result, if the operands and it are integers of 64 bits.
#[inline]
pub fn small(op: Op, a: Value, b: Value) -> Option<Value> {
    let is_bool = a.is(Tag::Bool) && b.is(Tag::Bool) && matches!(op, Op::And | Op::Or | Op::Xor);
    let result = op.operator()?.apply(a.int()?, b.int()?);
    result.map(|n| if is_bool { (n != 0).into() } else { n.into() })
}

/// The float nearest to `x / y`: a quotient of at least 65 bits, whose last bit says that it is inexact, is rounded.
fn quotient(cx: &mut Context, x: &BigInt, y: &BigInt) -> Result {
    let shift = 66 + y.bits() as i64 - x.bits() as i64;
    let (whole, rest) = (x.abs() << shift.max(0)).div_rem(&(y.abs() << (-shift).max(0)));
    let bits = whole.to_u128().unwrap_or(0) | u128::from(!rest.is_zero());
    let half = (-shift / 2) as i32;
    let size = bits as f64 * 2f64.powi(half) * 2f64.powi(-shift as i32 - half);
    if size.is_infinite() {
        return cx.fail("overflow: this quotient is too large for a float");
    }
    Ok(if x.is_negative() == y.is_negative() { size } else { -size }.into())
}

fn floating(cx: &mut Context, op: Op, x: f64, y: f64) -> Result {
    let wraps = || x % y != 0.0 && (x % y < 0.0) != (y < 0.0);
    Ok(Value::from(match op {
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::TrueDiv => x / y,
        Op::Mod if wraps() => x % y + y,
        Op::Mod => (x % y).copysign(y),
        Op::FloorDiv => (((x - x % y) / y).round() - f64::from(wraps())).copysign(x / y),
        Op::Pow if x.powf(y).is_finite() || !x.is_finite() || !y.is_finite() => x.powf(y),
        Op::Pow => return cx.fail(format!("{x} ** {y} is not a real number that a float can hold")),
        _ => return cx.not_an_int(x.into()),
    }))
}

pub fn power_mod(cx: &mut Context, base: Value, exponent: Value, modulus: Value) -> Result {
    if let (Some(base), Some(exponent @ 0..), Some(modulus @ 1..)) = (base.int(), exponent.int(), modulus.int()) {
        return Ok((numbers::power_mod(base.rem_euclid(modulus) as u64, exponent as u64, modulus as u64) as i64).into());
    }
    let (base, exponent, modulus) = (big(cx, base)?, big(cx, exponent)?, big(cx, modulus)?);
    if modulus.is_zero() {
        return cx.fail("the modulus of pow() cannot be 0");
    }
    if exponent.bits().max(modulus.bits()) > MOST_BITS_IN_MODULAR_POWER {
        return cx
            .fail(format!("the exponent and modulus of pow() can have at most {MOST_BITS_IN_MODULAR_POWER} bits"));
    }
    let base = if exponent.is_negative() && !modulus.abs().is_one() { base.modinv(&modulus) } else { Some(base) };
    let Some(base) = base else { return cx.fail("the base of pow() has no inverse for this modulus") };
    integer(cx, &base.modpow(&exponent.abs(), &modulus))
}

/// An operator or function of one number.
pub fn unary(cx: &mut Context, op: Op, value: Value) -> Result {
    if let (Op::Neg | Op::Pos | Op::Abs | Op::IsInteger, Some(x)) = (op, value.float()) {
        return Ok(match op {
            Op::Neg => (-x).into(),
            Op::Abs => x.abs().into(),
            Op::IsInteger => (x.fract() == 0.0).into(),
            _ => value,
        });
    }
    match (op, value.int()) {
        (Op::Isqrt, Some(n @ 0..)) => return Ok(n.isqrt().into()),
        (Op::BitLength, Some(n)) => return Ok(i64::from(64 - n.unsigned_abs().leading_zeros()).into()),
        (Op::BitCount, Some(n)) => return Ok(i64::from(n.unsigned_abs().count_ones()).into()),
        _ => {}
    }
    let n = big(cx, value)?;
    let result = match op {
        Op::Neg => -n,
        Op::Abs => n.abs(),
        Op::Invert => !n,
        Op::BitLength => n.bits().into(),
        Op::BitCount => n.magnitude().count_ones().into(),
        Op::Isqrt if n.is_negative() => return cx.fail("isqrt() of a negative number"),
        Op::Isqrt => n.sqrt(),
        Op::IsInteger => return Ok(true.into()),
        _ => n,
    };
    integer(cx, &result)
}

/// `math.sqrt` or a logarithm.
pub fn analytic(cx: &mut Context, op: Op, arguments: &[Value]) -> Result {
    let x = real(cx, arguments[0])?;
    let base = arguments.get(1).map(|&base| real(cx, base)).transpose()?;
    if x < 0.0 || x == 0.0 && op != Op::Sqrt || base.is_some_and(|base| base <= 0.0 || base == 1.0) {
        return cx.fail(format!("{}() is not defined for {x}", op.signature().name()));
    }
    Ok(Value::from(match op {
        Op::Sqrt => x.sqrt(),
        Op::Log2 => x.log2(),
        Op::Log10 => x.log10(),
        _ => x.ln() / base.map_or(1.0, f64::ln),
    }))
}

/// The integer that `round` makes of a number.
pub fn whole(cx: &mut Context, value: Value, round: fn(f64) -> f64) -> Result {
    match value.float().map(round) {
        Some(x) if x.abs() < 2f64.powi(63) => Ok((x as i64).into()),
        Some(x) => match BigInt::from_f64(x) {
            Some(n) => integer(cx, &n),
            None => cx.fail(format!("cannot make an int of {x}")),
        },
        None if is_number(value) => Ok(value.int().map_or(value, Value::from)),
        None => cx.cannot("make an int of", value),
    }
}

pub fn round(cx: &mut Context, arguments: &[Value]) -> Result {
    let value = arguments[0];
    let Some(digits) = sequence::optional(arguments, 1) else { return whole(cx, value, f64::round_ties_even) };
    let digits = cx.int(digits)?;
    if let (Some(x), 0..) = (value.float(), digits) {
        return Ok(format!("{x:.*}", digits.min(400) as usize).parse().unwrap_or(x).into());
    }
    // Twice a float, with one added if that drops a fraction, rounds as the float does.
    let floor = whole(cx, value, f64::floor)?;
    let twice = big(cx, floor)? * 2 + i32::from(value.float().is_some_and(|x| x.fract() != 0.0));
    let unit = BigInt::from(10).pow(digits.min(0).unsigned_abs().min(MOST_BITS / 3) as u32);
    let (units, rest): (BigInt, BigInt) = Integer::div_mod_floor(&twice, &(&unit * 2));
    let up = rest > unit || rest == unit && units.is_odd();
    let rounded = integer(cx, &((units + i32::from(up)) * unit))?;
    if value.is(Tag::Float) { real(cx, rounded).map(Value::from) } else { Ok(rounded) }
}

pub fn int(cx: &mut Context, arguments: &[Value]) -> Result {
    let Some(&value) = arguments.first() else { return Ok(0i64.into()) };
    let base = arguments.get(1).map(|&base| cx.int(base)).transpose()?;
    let text = match (value.text(), base) {
        (Some(text), None | Some(2..=36)) if let Some(n) = plain_word(text, base.unwrap_or(10) as u32) => {
            return Ok(n.into());
        }
        (Some(text), None | Some(2..=36)) => text,
        (None, None) => return whole(cx, value, f64::trunc),
        _ => return cx.fail("int() with a base needs a string, and a base from 2 to 36"),
    };
    let (written, base) = (String::from_iter(text), base.unwrap_or(10) as u32);
    let signed = written.trim().to_ascii_lowercase();
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(&signed);
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].iter().find(|prefixed| prefixed.0 == base);
    let digits = prefix.and_then(|prefixed| digits.strip_prefix(prefixed.1)).unwrap_or(digits);
    let plain = digits.split('_').all(|run| !run.is_empty() && run.chars().all(|c| c.is_digit(base)));
    let short = digits.len() <= MOST_DIGITS || base.is_power_of_two();
    match (plain && short).then(|| BigInt::parse_bytes(digits.as_bytes(), base)).flatten() {
        Some(n) => integer(cx, &if signed.starts_with('-') { -n } else { n }),
        None => cx.fail(format!("cannot read {} as an int", crate::format::abridged(&lastmove_game::quote(&written)))),
    }
}

/// The number that `text` spells, if it is nothing but digits and fits a word.
fn plain_word(text: &[char], base: u32) -> Option<i64> {
    let append = |n: i64, digit: &char| n.checked_mul(base.into())?.checked_add(digit.to_digit(base)?.into());
    text.iter().try_fold(0, append).filter(|_| !text.is_empty())
}

pub fn float(cx: &mut Context, arguments: &[Value]) -> Result {
    let value = arguments.first().copied().unwrap_or(0.0.into());
    let Some(text) = value.text().map(String::from_iter) else { return real(cx, value).map(Value::from) };
    text.trim().parse::<f64>().map_or_else(|_| cx.fail("cannot read this string as a float"), |x| Ok(x.into()))
}

pub fn gcd(cx: &mut Context, arguments: &[Value]) -> Result {
    arguments.iter().try_fold(Value::from(0i64), |a, &b| match a.int().zip(b.int()) {
        Some((a, b)) if b != i64::MIN => Ok((numbers::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64).into()),
        _ => {
            // Euclid's algorithm by hand, so that it can be interrupted.
            let (mut a, mut b) = (big(cx, a)?, big(cx, b)?);
            while !b.is_zero() {
                cx.poll()?;
                (b, a) = (a % &b, b);
            }
            integer(cx, &a.abs())
        }
    })
}

/// The list that `factors` gives for an integer.
pub fn factors(cx: &mut Context, n: Value, factors: fn(i64) -> Vec<i64>) -> Result {
    let n = cx.int(n)?;
    cx.count_factoring(n);
    let found = factors(n);
    let items = cx.arena.slice(found.len(), found.into_iter().map(Value::from))?;
    crate::list::List::of(cx, items)
}
