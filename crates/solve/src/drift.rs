//! The order in which a table is best filled: a lexicographic one in which every move seen leads to an earlier cell.
//!
//! Where `(i, j)` becomes `(i + 1, j)` or `(i, j - 1)`, `i` counts down and within that `j` counts up.

use std::cmp::Ordering;

/// With more fields, a box is hardly ever dense.
pub const MOST_FIELDS: usize = 8;

/// The fields that a move raises and those that it lowers, as bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Drift {
    pub up: u8,
    pub down: u8,
}

/// Those of the moves seen so far, which are few.
#[derive(Default)]
pub struct Drifts(Vec<Drift>);

impl Drifts {
    pub fn note(&mut self, from: &[i64], to: &[i64]) {
        let mut drift = Drift::default();
        for (field, (before, after)) in from.iter().zip(to).enumerate().take(MOST_FIELDS) {
            match after.cmp(before) {
                Ordering::Greater => drift.up |= 1 << field,
                Ordering::Less => drift.down |= 1 << field,
                Ordering::Equal => {}
            }
        }
        if !self.0.contains(&drift) {
            self.0.push(drift);
        }
    }

    /// What any of the moves does.
    pub fn any(&self) -> Drift {
        union(self.0.iter())
    }

    /// The fields from the most significant, each with whether it counts down. `None` if no order suits the moves.
    pub fn order(&self, fields: usize) -> Option<Vec<(usize, bool)>> {
        let (mut undecided, mut order) = (Vec::from_iter(&self.0), Vec::new());
        let mut fields = (fields <= MOST_FIELDS).then(|| Vec::from_iter(0..fields))?;
        while !fields.is_empty() {
            // A field can come next if the moves that the earlier ones leave undecided take it one way only.
            let Drift { up, down } = union(undecided.iter().copied());
            let field = fields.remove(fields.iter().position(|field| (up & down) >> field & 1 == 0)?);
            undecided.retain(|drift| (drift.up | drift.down) >> field & 1 == 0);
            order.push((field, up >> field & 1 == 1));
        }
        undecided.is_empty().then_some(order)
    }
}

fn union<'a>(drifts: impl Iterator<Item = &'a Drift>) -> Drift {
    drifts.fold(Drift::default(), |all, drift| Drift { up: all.up | drift.up, down: all.down | drift.down })
}
