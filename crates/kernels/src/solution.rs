//! What a kernel hands back.

use lastmove_game::{Limit, Reservation};

use crate::cells::Cells;
use crate::decline::Decline;

pub struct Solution {
    pub cells: Cells,
    /// Counts the cells for as long as they live.
    pub memory: Reservation,
    /// The method's name in words.
    pub method: &'static str,
    /// The limit that cut the work short, if one did.
    pub stopped: Option<Limit>,
}

/// The limit at which some work stopped, if it did. What was finished by then can be kept, as it cannot after any
/// other decline.
pub fn limit_reached(work: Result<(), Decline>) -> Result<Option<Limit>, Decline> {
    match work {
        Ok(()) => Ok(None),
        Err(Decline::Limit(limit)) => Ok(Some(limit)),
        Err(decline) => Err(decline),
    }
}
