//! Any Python expression, with its numbers read as those of a position are.

use super::cursor::{Cursor, Read, TOO_LARGE, mistake};
use super::expression::NO_POWER;

impl Cursor<'_> {
    /// The rest of the text, with each whole number written out in digits.
    pub fn with_exact_numbers(&mut self) -> Read<String> {
        let mut python = String::new();
        while let Some(next) = self.rest().chars().next() {
            let (start, rest) = (self.at, self.rest());
            match next {
                '0'..='9' if let Some(number) = self.whole_number()? => {
                    python += &number.to_string();
                    continue;
                }
                '0'..='9' => {}
                '^' => return mistake(start, NO_POWER),
                // What is wrong with a string is for Python's parser to say.
                '\'' | '"' if self.string(next).is_err() => return Ok(python + rest),
                '\'' | '"' => {}
                _ if is_in_name(next) => _ = self.take_while(is_in_name),
                _ => self.at += next.len_utf8(),
            }
            python += &rest[..self.at - start];
        }
        Ok(python)
    }

    /// Passes a number. It is `None` for one that Python must read itself: a fraction, or a long run of digits.
    fn whole_number(&mut self) -> Read<Option<i128>> {
        let (start, rest) = (self.at, self.rest());
        let failure = match self.number() {
            Ok(number) => return Ok(Some(number)),
            Err(failure) => failure,
        };
        match &rest.as_bytes()[..self.at - start] {
            [b'0', b'0'..=b'9', ..] => Err(failure),
            [b'0', b'x' | b'X', ..] => Ok(None),
            [.., b'e' | b'E'] if self.eat("-") => {
                self.word();
                Ok(None)
            }
            token if failure.cause == TOO_LARGE && token.iter().any(|byte| b"eE.".contains(byte)) => {
                mistake(start, "write so large a number with `**`, as in 10**100")
            }
            _ => Ok(None),
        }
    }
}

/// The dot keeps the digits of `.5` from being read as a number of their own.
fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

#[cfg(test)]
mod tests {
    use crate::notation::exact_python;

    #[test]
    fn whole_numbers_become_exact() {
        for (typed, python) in [
            ("1e18+1", "1000000000000000000+1"),
            ("(1e3, 2.5e+1, N1e3 * 2.0)", "(1000, 25, N1e3 * 2)"),
            ("[1e30]", "[1000000000000000000000000000000]"),
        ] {
            assert_eq!(exact_python(typed).unwrap(), python);
        }
    }

    #[test]
    fn all_else_is_left_to_python() {
        let long = "9".repeat(50);
        for text in ["0.5", ".5e1", "1e-05", "1 / 3", "'1e3 ^ é'", r#"("\"1e3", 'open"#, &long] {
            assert_eq!(exact_python(text).unwrap(), text);
        }
    }

    #[test]
    fn what_nobody_means_as_python_reads_it_is_refused() {
        for (typed, advice) in [("2 * 10^9", "`**`"), ("1,000", "as 1000"), ("1e100+1", "10**100")] {
            assert!(exact_python(typed).unwrap_err().to_string().contains(advice), "{typed}");
        }
    }
}
