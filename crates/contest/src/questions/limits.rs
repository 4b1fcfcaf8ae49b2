//! Questions that grow towards a problem's limits, for trying how far a solver gets.

use std::time::Duration;

use itertools::Itertools;
use lastmove_game::{Bounds, Position, Result};
use lastmove_laws::Engine;

use super::{Aim, Patience, Referee, Sampler, TestFile, weight};
use crate::Layout;

/// How far towards the limits the smaller questions go, counted in digits.
const SCALES: [f64; 6] = [0.15, 0.3, 0.45, 0.6, 0.75, 0.9];
/// How many random questions are at the limits. Many come in a style, such as sorted or of two letters, that is easy.
const DRAWS: usize = 10;
const PATIENCE: Patience = Patience { each: Duration::from_millis(200), total: Some(Duration::from_secs(1)) };

impl Layout {
    /// Valid questions below the limits, the smallest first, and then those at the limits, if any can be made.
    pub fn towards_limits(&self, engine: &mut Engine, bounds: &Bounds) -> Result<[Vec<Position>; 2]> {
        let (mut sampler, _) = Sampler::new(Referee::new(engine, self, bounds, PATIENCE)?, 1, 1)?;
        let aim = |scale| Aim { scale, ..Aim::default() };
        // The corner has every value at its greatest, which can be far easier than a random input of that size.
        let greatest = sampler.boundaries().into_iter().take(1).chain(vec![aim(1.0); DRAWS]).collect_vec();
        let mut draw = |aims: &[Aim]| -> Result<Vec<Position>> {
            let drawn: Vec<_> = aims.iter().map(|aim| sampler.draw(aim, &TestFile::default())).try_collect()?;
            Ok(drawn.into_iter().flatten().unique().sorted_by_key(weight).collect())
        };
        Ok([draw(&SCALES.map(aim))?, draw(&greatest)?])
    }
}
