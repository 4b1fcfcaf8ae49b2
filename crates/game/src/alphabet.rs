//! The characters of which strings are listed and generated.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::ops::Deref;

/// The characters that strings are made of, in ascending order.
///
/// It is read and printed like a class in a regular expression, without the brackets.
///
/// ```
/// use lastmove_game::Alphabet;
///
/// assert_eq!(Alphabet::from_iter("cab#.de".chars()).to_string(), "#.a-e");
/// assert_eq!(Alphabet::parse("0-2+-").unwrap()[..], ['+', '-', '0', '1', '2']);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alphabet(Vec<char>);

/// A shorter run of neighbouring characters is spelt out.
const SHORTEST_SPAN: usize = 4;

impl Alphabet {
    /// `-` or `..` between two letters or digits stands for all from the one to the other. The error is the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        let characters: Vec<char> = text.chars().collect();
        let (mut rest, mut letters) = (&characters[..], Vec::new());
        while let [first, after @ ..] = rest {
            rest = match after {
                ['-', last, after @ ..] | ['.', '.', last, after @ ..]
                    if first.is_alphanumeric() && last.is_alphanumeric() =>
                {
                    if first > last {
                        return Err(format!("`{first}` comes after `{last}`"));
                    }
                    letters.extend(*first..=*last);
                    after
                }
                _ => {
                    letters.push(*first);
                    after
                }
            };
        }
        if letters.is_empty() {
            return Err("the alphabet is empty".into());
        }
        Ok(Self::from_iter(letters))
    }

    pub fn has(&self, letter: char) -> bool {
        self.0.binary_search(&letter).is_ok()
    }
}

impl FromIterator<char> for Alphabet {
    fn from_iter<I: IntoIterator<Item = char>>(letters: I) -> Self {
        Self(BTreeSet::from_iter(letters).into_iter().collect())
    }
}

impl Deref for Alphabet {
    type Target = [char];

    fn deref(&self) -> &[char] {
        &self.0
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let follows = |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32;
        for run in self.0.chunk_by(follows) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_SPAN => write!(f, "{first}-{last}")?,
                [letter] if letter.is_control() => write!(f, "{}", letter.escape_default())?,
                _ => run.iter().try_for_each(|&letter| f.write_char(letter))?,
            }
        }
        Ok(())
    }
}
