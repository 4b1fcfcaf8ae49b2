//! The automata of single comparisons, residues and bit operations.

use lastmove_game::Limit;

use crate::dfa::{Dfa, alphabet};
use crate::work::Allowance;
use crate::{BitOp, Linear, Numeration, Var};

/// Coefficients and moduli past this would need more states than any allowance pays for.
const LARGEST: i128 = 1 << 30;

/// What the digits read so far add to a sum. With j digits to come it is `high * w(j) + low * w(j - 1)`, where w is
/// the numeration's weight and w(-1) = 1. In a base `low` is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Partial {
    /// In Zeckendorf's system a negative number counts against its coefficient, so the signs stay in the state.
    signs: u32,
    high: i64,
    low: i64,
}

/// Reads a linear sum digit by digit.
struct DigitReader {
    numeration: Numeration,
    vars: Vec<Var>,
    coefficients: Vec<i64>,
    letters: Vec<Vec<u8>>,
}

impl DigitReader {
    fn new(numeration: Numeration, sum: &Linear) -> Result<Self, Limit> {
        if sum.overflowed() || sum.terms().iter().any(|term| term.1.unsigned_abs() > LARGEST as u128) {
            return Err(Limit::Work);
        }
        let (vars, coefficients) = sum.terms().iter().map(|&(var, times)| (var, times as i64)).unzip();
        Ok(Self { numeration, vars, coefficients, letters: alphabet(numeration, sum.terms().len())? })
    }

    fn signed(&self, signs: u32) -> impl Iterator<Item = i64> {
        self.coefficients.iter().zip(0..).map(move |(&times, i)| if signs >> i & 1 == 1 { -times } else { times })
    }

    /// What the negative tracks add when all their digits are zero, which makes each -1.
    fn offset(&self, signs: u32) -> i64 {
        self.signed(signs).zip(&self.coefficients).filter(|(signed, plain)| signed != *plain).map(|pair| pair.0).sum()
    }

    fn start(&self, signs: usize) -> Partial {
        match self.numeration {
            Numeration::Base(_) => Partial { high: self.offset(signs as u32), ..Partial::default() },
            Numeration::Zeckendorf => Partial { signs: signs as u32, ..Partial::default() },
        }
    }

    fn step(&self, Partial { signs, high, low }: Partial, letter: usize) -> Partial {
        let added: i64 = self.signed(signs).zip(&self.letters[letter]).map(|(times, &d)| times * i64::from(d)).sum();
        match self.numeration {
            Numeration::Base(base) => Partial { signs, high: high * i64::from(base) + added, low },
            Numeration::Zeckendorf => Partial { signs, high: high + low + added, low: high },
        }
    }

    fn total(&self, partial: Partial) -> i64 {
        partial.high + partial.low + self.offset(partial.signs)
    }

    /// Whether the sum stays above (`side` 1) or below (`side` -1) `target` whatever digits follow.
    ///
    /// Let the coefficients on the other side add up to m. Then j more digits take away at most m * (w(j) - 1), and
    /// u(j) = (high - m) * w(j) + low * w(j - 1) never falls once two successive values are in order and not negative.
    fn stays_past(&self, partial: Partial, target: i64, side: i64) -> bool {
        let against: i64 = self.signed(partial.signs).map(|times| (-side * times).max(0)).sum();
        let (high, low) = (side * partial.high - against, side * partial.low);
        side * (self.total(partial) - target) > 0 && high >= 0 && high + low >= 0
    }
}

/// `sum == 0` or `sum >= 0`. The states number about the largest of the constant and the sum of the coefficients.
pub fn compare(numeration: Numeration, sum: &Linear, equal: bool, work: &mut Allowance) -> Result<Dfa, Limit> {
    let (reader, target) = (DigitReader::new(numeration, sum)?, -sum.constant() as i64);
    // A state is `Err` once the verdict is certain.
    let settle = |partial| match (reader.stays_past(partial, target, 1), reader.stays_past(partial, target, -1)) {
        (false, false) => Ok(partial),
        (above, _) => Err(above && !equal),
    };
    let step = |state: &Result<Partial, bool>, letter| settle(reader.step((*state)?, letter));
    let accepts = |state: &Result<Partial, bool>| match state.map(|partial| reader.total(partial)) {
        Ok(total) => total == target || total > target && !equal,
        Err(verdict) => verdict,
    };
    let start = |signs| settle(reader.start(signs));
    if numeration == Numeration::Zeckendorf {
        // Words with neighbouring ones are dropped at once, since they would reach many more partial sums.
        let step = |&(state, last): &(_, usize), letter| match state {
            _ if last & letter != 0 => (Err(false), 0),
            _ => Some(step(&state, letter)).filter(|&to| to != Err(false)).map_or((Err(false), 0), |to| (to, letter)),
        };
        return Dfa::explore(numeration, reader.vars.clone(), work, |signs| (start(signs), 0), step, |s| accepts(&s.0));
    }
    Dfa::explore(numeration, reader.vars.clone(), work, start, step, accepts)
}

/// `sum` is a multiple of `modulus`. The states number `modulus`, or its square in Zeckendorf's system.
pub fn divisible(numeration: Numeration, sum: &Linear, modulus: i128, work: &mut Allowance) -> Result<Dfa, Limit> {
    let (reader, rest) = (DigitReader::new(numeration, sum)?, sum.constant().rem_euclid(modulus) as i64);
    let modulus = if modulus > LARGEST { return Err(Limit::Work) } else { modulus as i64 };
    let reduce = |p: Partial| Partial { high: p.high.rem_euclid(modulus), low: p.low.rem_euclid(modulus), ..p };
    let (start, step) = (|signs| reduce(reader.start(signs)), |&p: &_, letter| reduce(reader.step(p, letter)));
    let accepts = |&partial: &Partial| (reader.total(partial) + rest) % modulus == 0;
    Dfa::explore(numeration, reader.vars.clone(), work, start, step, accepts)?.well_formed(work)
}

/// `var == value`. The state counts the digits matched.
pub fn constant(numeration: Numeration, var: Var, value: i128, work: &mut Allowance) -> Result<Dfa, Limit> {
    let (digits, padding) = (numeration.digits(value), numeration.padding(value < 0));
    let step = |matched: &Option<usize>, digit: usize| match (*matched)? {
        0 if digit == usize::from(padding) => Some(0),
        matched => (usize::from(*digits.get(matched)?) == digit).then_some(matched + 1),
    };
    let start = |signs: usize| (signs == usize::from(value < 0)).then_some(0);
    Dfa::explore(numeration, vec![var], work, start, step, |&matched| matched == Some(digits.len()))
}

/// `a op b == result` on tracks 0, 1 and 2, in base 2. The signs obey the same rule as the digits.
pub fn bits(op: BitOp, work: &mut Allowance) -> Result<Dfa, Limit> {
    let agrees = |letter: usize| op.apply(letter as i128, letter as i128 >> 1) & 1 == letter as i128 >> 2;
    let step = |&alive: &bool, letter| alive && agrees(letter);
    Dfa::explore(Numeration::BINARY, (0..3).map(Var).collect(), work, agrees, step, |&alive| alive)
}

/// Track 0 is a one and then a multiple of `stride` zeros.
pub fn power(numeration: Numeration, stride: u32, work: &mut Allowance) -> Result<Dfa, Limit> {
    // The inner option holds the zeros since the one.
    let step = |state: &Option<Option<u32>>, digit| match ((*state)?, digit) {
        (zeros, 0) => Some(zeros.map(|zeros| (zeros + 1) % stride)),
        (None, 1) => Some(Some(0)),
        _ => None,
    };
    let start = |signs| (signs == 0).then_some(None);
    Dfa::explore(numeration, vec![Var(0)], work, start, step, |&state| state == Some(Some(0)))
}
