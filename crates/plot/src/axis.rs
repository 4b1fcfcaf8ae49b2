//! The axes of a picture, and the numbers along them.

use std::ops::RangeInclusive;

/// A field and the values that it takes.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) name: String,
    /// Wide enough for any field, any Grundy value and the length of any range.
    pub(crate) first: i128,
    pub(crate) len: i128,
    /// What one step adds to the label: the rows of a strip go up by its width.
    pub(crate) stride: i128,
}

impl Axis {
    pub fn new(name: &str, range: RangeInclusive<i64>) -> Self {
        Self::between(name, (*range.start()).into(), (*range.end()).into())
    }

    pub(crate) fn between(name: &str, first: i128, last: i128) -> Self {
        Self { name: name.into(), first, len: (last - first + 1).max(1), stride: 1 }
    }

    /// How far along the axis `value` is, if it is on it.
    #[inline]
    pub(crate) fn offset(&self, value: i64) -> Option<u64> {
        let offset = i128::from(value) - self.first;
        (0..self.len).contains(&offset).then_some(offset as u64)
    }

    /// At most `most` round values, each with its offset and its label.
    pub(crate) fn ticks(&self, most: i32) -> Vec<(i128, String)> {
        let step = round_above((self.len - 1) / i128::from(most.max(2)) + 1);
        let offsets = std::iter::successors(Some((-self.first).rem_euclid(step)), |offset| Some(offset + step));
        offsets.take_while(|&offset| offset < self.len).map(|offset| (offset, self.label(offset))).collect()
    }

    pub(crate) fn label(&self, offset: i128) -> String {
        grouped((self.first + offset) * self.stride)
    }
}

/// The least of 1, 2, 5, 10, 20, 50, ... that is at least `n`.
pub(crate) fn round_above(n: i128) -> i128 {
    let power = 10i128.pow(n.max(1).ilog10());
    [1, 2, 5].into_iter().map(|digit| digit * power).find(|&round| round >= n).unwrap_or(10 * power)
}

/// A number with commas between its thousands, from five digits on.
pub(crate) fn grouped(n: i128) -> String {
    let mut text = n.unsigned_abs().to_string();
    if text.len() > 4 {
        (1..=text.len() - 3).rev().step_by(3).for_each(|at| text.insert(at, ','));
    }
    if n < 0 { format!("−{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_exact_at_any_size() {
        let labels = |range, most| Axis::new("n", range).ticks(most).into_iter().map(|tick| tick.1).collect::<Vec<_>>();
        assert_eq!(labels(-7..=12, 5), ["−5", "0", "5", "10"]);
        assert_eq!(labels(0..=100_000, 3), ["0", "50,000", "100,000"]);
        assert_eq!(labels(i64::MAX - 1..=i64::MAX, 9), ["9,223,372,036,854,775,806", "9,223,372,036,854,775,807"]);
        assert_eq!(labels(i64::MIN..=i64::MAX, 2), ["0"]);
    }
}
