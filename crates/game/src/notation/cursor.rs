//! A place in the text, the tokens that can be read there, and mistakes.

use crate::Error;

pub type Read<T> = Result<T, Mistake>;

/// What is wrong, and at which byte.
pub struct Mistake {
    pub at: usize,
    pub cause: String,
}

pub fn mistake<T>(at: usize, cause: impl Into<String>) -> Read<T> {
    Err(Mistake { at, cause: cause.into() })
}

pub const TOO_LARGE: &str = "the number is too large: a field holds integers from -2**63 to 2**63 - 1";

pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    /// How many brackets and operators enclose this place.
    pub depth: usize,
    /// How many items `*` and `range` have made.
    pub made: usize,
    /// How many more items there is memory for, or `None` once it has run out.
    pub room: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim(), at: 0, depth: 0, made: 0, room: Some(usize::MAX) }
    }

    /// Counts items against the memory, before they are built.
    pub fn hold(&mut self, items: usize) -> Read<()> {
        self.room = self.room.and_then(|room| room.checked_sub(items));
        if self.room.is_some() { Ok(()) } else { mistake(self.at, "there is no memory for this") }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes white space, and returns the byte after it.
    pub fn peek(&mut self) -> Option<u8> {
        if !self.rest().as_bytes().first()?.is_ascii_graphic() {
            self.take_while(char::is_whitespace);
        }
        self.rest().bytes().next()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek().is_some() && self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    pub fn follows_space(&self) -> bool {
        self.text[..self.at].ends_with(char::is_whitespace)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    /// The name, if `name=` comes next. Nothing is consumed.
    pub fn label(&mut self) -> Option<&'a str> {
        self.peek().filter(|byte| !byte.is_ascii_digit())?;
        let at = self.at;
        let name = self.word();
        let found = !name.is_empty() && self.eat("=");
        self.at = at;
        found.then_some(name)
    }

    /// Consumes `name=` if it comes next.
    pub fn eat_label(&mut self, name: &str) -> bool {
        self.label() == Some(name) && self.eat(name) && self.eat("=")
    }

    pub fn expected<T>(&mut self, what: &str) -> Read<T> {
        self.peek();
        match self.rest().split_whitespace().next() {
            Some(found) => mistake(self.at, format!("expected {what}, found `{}`", excerpt(found, 0))),
            None => mistake(self.at, format!("expected {what}, but the text ends")),
        }
    }

    pub fn finish(&mut self) -> Read<()> {
        if self.peek().is_none() { Ok(()) } else { self.expected("nothing more") }
    }

    /// An integer literal, or a whole number in scientific notation, read exactly.
    pub fn number(&mut self) -> Read<i128> {
        let at = self.at;
        let token = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
        if let Some(plain) = token.parse::<u64>().ok().filter(|_| token.len() == 1 || !token.starts_with('0')) {
            return Ok(plain.into());
        }
        let mut token = token.replace('_', "").to_ascii_lowercase();
        let digits = |text: &str, radix| match i128::from_str_radix(text, radix) {
            Ok(value) => Ok(value),
            Err(_) if !text.is_empty() && text.chars().all(|c| c.is_digit(radix)) => mistake(at, TOO_LARGE),
            Err(_) => mistake(at, "this is not a number"),
        };
        match token.as_bytes() {
            [b'0', b'x', ..] => return digits(&token[2..], 16),
            [b'0', b'o', ..] => return digits(&token[2..], 8),
            [b'0', b'b', ..] => return digits(&token[2..], 2),
            [b'0', b'0'..=b'9', ..] => return mistake(at, "a number cannot start with 0; write 1,000 as 1000"),
            [.., b'e'] if self.eat("+") => token += self.word(),
            _ if token.contains("..") => return mistake(at, "expected one number, found a range"),
            _ => {}
        }
        let (mantissa, exponent) = token.split_once('e').unwrap_or((&token, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let value = digits(&format!("{whole}{fraction}"), 10)?;
        let zeros = digits(exponent, 10)? - fraction.len() as i128;
        if zeros < 0 {
            return mistake(at, "this is not a whole number");
        }
        let scaled = u32::try_from(zeros).ok().and_then(|zeros| 10i128.checked_pow(zeros)?.checked_mul(value));
        scaled.map_or_else(|| mistake(at, TOO_LARGE), Ok)
    }

    /// A string literal, at its opening quote.
    pub fn string(&mut self, quote: char) -> Read<String> {
        let (at, mut text) = (self.at, String::new());
        self.at += 1;
        loop {
            text += self.take_while(|c| c != quote && c != '\\');
            let mut rest = self.rest().chars();
            match (rest.next(), rest.next()) {
                (Some('\\'), Some(letter)) => self.escape(letter, &mut text)?,
                (Some(c), _) if c == quote => break self.at += 1,
                _ => return mistake(at, "this quote is never closed"),
            }
        }
        Ok(text)
    }

    fn escape(&mut self, letter: char, text: &mut String) -> Read<()> {
        let at = self.at;
        let (skip, digits, radix) = match letter {
            'x' => (2, 2, 16),
            'u' => (2, 4, 16),
            'U' => (2, 8, 16),
            '0'..='7' => (1, self.rest()[1..].chars().take(3).take_while(|c| c.is_digit(8)).count(), 8),
            _ => {
                let meaning = "\\'\"abfnrtv".find(letter).map(|index| b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index]);
                // Python keeps the backslash of an escape that it does not know.
                text.push(meaning.map_or('\\', char::from));
                self.at += 1 + usize::from(meaning.is_some());
                return Ok(());
            }
        };
        let code = self.rest().get(skip..skip + digits).and_then(|code| u32::from_str_radix(code, radix).ok());
        let Some(c) = code.and_then(char::from_u32) else { return mistake(at, "this escape names no character") };
        text.push(c);
        self.at += skip + digits;
        Ok(())
    }

    pub fn explain(&self, Mistake { at, cause }: &Mistake) -> Error {
        let column = self.text[..*at].chars().count();
        Error::Input(match (excerpt(self.text, column), column) {
            (text, _) if text.is_empty() => cause.clone(),
            (text, 0) => format!("in `{text}`: {cause}"),
            (text, _) => format!("in `{text}`, column {}: {cause}", column + 1),
        })
    }
}

/// The characters of `text` around `column`, fit to print.
fn excerpt(text: &str, column: usize) -> String {
    const REACH: usize = 30;
    let mut rest = text.chars().skip(column.saturating_sub(REACH));
    let shown: String = rest.by_ref().take(2 * REACH).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    let dots = |cut| if cut { "..." } else { "" };
    format!("{}{shown}{}", dots(column > REACH), dots(rest.next().is_some()))
}
