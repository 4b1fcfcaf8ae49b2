//! Finds each case's part of a sample's answer, though the answers to some cases are unknown.
//!
//! An unknown answer can be any number of lines, so it hides where the next one begins. Where the sample has the same
//! number of lines for every case, that says where. Otherwise the cases before the first unknown one are compared from
//! the top, those after the last from the bottom, and any between cannot be compared.

use std::ops::Range;

use itertools::Itertools;

use crate::Difference;

/// Compares `official` with the `answers` that are known. It gives the cases that it cannot place, or a difference.
pub fn align(answers: &[Option<String>], official: &str) -> Result<Range<usize>, Difference> {
    let known = || answers.iter().flatten().map(String::as_str);
    let Some((first, last)) = answers.iter().positions(Option::is_none).minmax().into_option() else {
        return Difference::between(known(), official).map_or(Ok(0..0), Err);
    };

    let lines = lines_with_text(official).collect_vec();
    if let Ok(height @ 1..) = known().map(|answer| lines_with_text(answer).count()).all_equal_value()
        && lines.len() == height * answers.len()
    {
        for (case, (answer, piece)) in answers.iter().zip(lines.chunks(height)).enumerate() {
            answer.as_ref().map_or(Ok(()), |answer| compare_one(case, answer, &piece.join(" ")))?;
        }
        return Ok(0..0);
    }

    if let Some(difference) = Difference::between(known().take(first), official).filter(|found| found.case().is_some())
    {
        return Err(difference);
    }
    let taken = known().take(first).flat_map(str::split_ascii_whitespace).count();
    let mut tokens = official.split_ascii_whitespace().skip(taken).collect_vec();
    for (case, answer) in answers.iter().enumerate().skip(last + 1).rev() {
        let answer = answer.as_deref().unwrap_or_default();
        let piece = tokens.split_off(tokens.len().saturating_sub(answer.split_ascii_whitespace().count()));
        compare_one(case, answer, &piece.join(" "))?;
    }
    Ok(first..last)
}

fn lines_with_text(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// Compares one case's answer with its own `piece` of the sample.
fn compare_one(case: usize, answer: &str, piece: &str) -> Result<(), Difference> {
    let found = piece.split_ascii_whitespace().join(" ");
    match Difference::between([answer], piece) {
        None => Ok(()),
        Some(Difference::Capitals { .. }) => Err(Difference::Capitals { case, found }),
        Some(Difference::Missing { .. }) => Err(Difference::Missing { case }),
        Some(_) => Err(Difference::Wrong { case, found }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aligned(answers: &[&str], official: &str) -> Result<Range<usize>, Option<usize>> {
        let answers = answers.iter().map(|&answer| (answer != "?").then(|| answer.to_owned())).collect_vec();
        align(&answers, official).map_err(|difference| difference.case())
    }

    #[test]
    fn answers_of_one_height_are_all_placed() {
        assert_eq!(aligned(&["?", "A", "?", "B 2"], "X Y\nA\n\nZ\nB  2\n"), Ok(0..0));
        assert_eq!(aligned(&["?", "A", "?"], "A\nB\nA\n"), Err(Some(1)));
        assert_eq!(aligned(&["?", "A\n1", "?"], "B\n2\nA\n1\nC\n3\n"), Ok(0..0));
        assert_eq!(aligned(&["?", "A", "?"], "B\nA 1\nB\n"), Err(Some(1)));
    }

    #[test]
    fn others_are_compared_from_both_ends() {
        let official = "YES\n1 2\nNO\nYES\n3 4\nNO\nYES\n5 6\n";
        assert_eq!(aligned(&["YES\n1 2", "?", "YES\n9 9", "?", "YES\n5 6"], official), Ok(1..3));
        assert_eq!(aligned(&["YES\n1 3", "?", "?", "NO", "YES\n5 6"], official), Err(Some(0)));
        assert_eq!(aligned(&["YES\n1 2", "?", "?", "YES\n0 0", "YES\n5 6"], official), Err(Some(3)));
        assert_eq!(aligned(&["A\nB", "?", "B"], "A\nB\n"), Err(Some(2)));
    }
}
