//! Which positions a table of scores holds, and in what order.
//!
//! Both are guessed from a few games that are played out: one at random, and others that drive each field as far as it
//! will go. The box is the least around all that they see. The order is one in which every move seen leads to an
//! earlier cell. Two fields that close in on each other, as the ends of a row do, get a wall a little past where they
//! were seen to stop. A wrong guess leaves cells unknown, and so costs only time.

use lastmove_game::{Error, Field, Kind, Result};
use lastmove_rules::{Layout, Machine, point_moves};
use tracing::info;

use super::TableStage;
use super::table::Plan;
use crate::drift::{Drift, Drifts, MOST_FIELDS};
use crate::search::dive::CALL;

/// A position with more moves is left to the search.
const MOST_MOVES: usize = 1 << 22;

/// What the games played out have shown.
struct Playouts {
    lows: Vec<i64>,
    highs: Vec<i64>,
    /// The most that one move has changed each field by.
    longest_steps: Vec<u64>,
    /// The least that each field has been above each other one.
    least_leads: [[i64; MOST_FIELDS]; MOST_FIELDS],
    drifts: Drifts,
    work_left: u64,
    random: fastrand::Rng,
}

/// Looks for a layout around all play from the `roots`, listing at most `work` moves.
pub(super) fn plan(machine: &mut Machine, fields: &[Field], roots: &[Vec<i64>], work: u64) -> Result<TableStage> {
    if fields.len() > MOST_FIELDS {
        return Ok(TableStage::Done);
    }
    let values = |field: usize| roots.iter().map(move |root| root[field]);
    let mut playouts = Playouts {
        lows: (0..fields.len()).filter_map(|field| values(field).min()).collect(),
        highs: (0..fields.len()).filter_map(|field| values(field).max()).collect(),
        longest_steps: vec![0; fields.len()],
        least_leads: [[i64::MAX; MOST_FIELDS]; MOST_FIELDS],
        drifts: Drifts::default(),
        work_left: work,
        random: fastrand::Rng::with_seed(0),
    };
    let mut is_whole = true;
    for root in roots {
        is_whole = is_whole && playouts.play(machine, root, |_| 0)?;
        for field in (0..fields.len()).filter(|&field| fields[field].kind == Kind::Int) {
            if is_whole && playouts.drifts.any().up >> field & 1 == 1 {
                is_whole = playouts.play(machine, root, |position| position[field])?;
            }
            if is_whole && playouts.drifts.any().down >> field & 1 == 1 {
                is_whole = playouts.play(machine, root, |position| !position[field])?;
            }
        }
    }
    Ok(match playouts.layout() {
        None => {
            info!(target: "lastmove", "no table of scores: no order of the fields has every move going one way");
            TableStage::Done
        }
        Some(layout) if is_whole => {
            let reach = playouts.longest_steps[layout.slowest()].saturating_mul(2).try_into().ok();
            TableStage::Planned(Plan { layout, reach })
        }
        Some(_) => TableStage::Unplanned,
    })
}

impl Playouts {
    /// Plays to the end, each time to a position for which `aim` is greatest. It is false if the work runs out first.
    fn play(&mut self, machine: &mut Machine, root: &[i64], aim: impl Fn(&[i64]) -> i64) -> Result<bool> {
        let mut position = root.to_vec();
        loop {
            let (mut chosen, mut count) = (None, 0);
            self.note_leads(&position);
            let words = match machine.word_moves(&position, MOST_MOVES) {
                Ok((_, words)) => words,
                // Pruning may never come here.
                Err(Error::Rules(_)) => &[],
                Err(error) => return Err(error),
            };
            for next in point_moves(words, root.len()).inspect(|_| count += 1).filter_map(|(_, next)| next) {
                self.note(&position, next);
                chosen = chosen.max(Some((aim(next), self.random.u32(..), next)));
            }
            let Some((.., next)) = chosen else { return Ok(true) };
            let Some(work_left) = self.work_left.checked_sub(count + CALL) else { return Ok(false) };
            self.work_left = work_left;
            position.copy_from_slice(next);
        }
    }

    fn note(&mut self, from: &[i64], to: &[i64]) {
        for (field, (&before, &after)) in from.iter().zip(to).enumerate() {
            self.lows[field] = self.lows[field].min(after);
            self.highs[field] = self.highs[field].max(after);
            self.longest_steps[field] = self.longest_steps[field].max(before.abs_diff(after));
        }
        self.drifts.note(from, to);
    }

    fn note_leads(&mut self, position: &[i64]) {
        for (leads, ahead) in self.least_leads.iter_mut().zip(position) {
            for (lead, behind) in leads.iter_mut().zip(position) {
                *lead = ahead.saturating_sub(*behind).min(*lead);
            }
        }
    }

    /// A field that closes in on the fastest one, and the least lead to allow over it.
    fn wall(&self, (fastest, counts_down): (usize, bool)) -> Option<(usize, i64)> {
        let Drift { up, down } = self.drifts.any();
        let (rising, falling) = (up & !down, down & !up);
        (0..self.lows.len()).find_map(|field| {
            let (ahead, behind) = if counts_down { (field, fastest) } else { (fastest, field) };
            let margin = self.longest_steps[ahead].saturating_add(self.longest_steps[behind]);
            let least = self.least_leads[ahead][behind].saturating_sub_unsigned(margin);
            let cuts = least > self.lows[ahead].saturating_sub(self.highs[behind]);
            (falling >> ahead & rising >> behind & 1 == 1 && cuts).then_some((field, least))
        })
    }

    /// `None` if no order suits the moves, or if the box is beyond any memory.
    fn layout(&self) -> Option<Layout> {
        let ranges = Vec::from_iter((0..self.lows.len()).map(|field| self.range(field)));
        let order = self.drifts.order(self.lows.len())?;
        let layout = Layout::new(&ranges, &order)?;
        Some(match self.wall(*order.last()?) {
            Some((field, least_lead)) => layout.with_wall(field, least_lead),
            None => layout,
        })
    }

    /// The values seen, and a step more on each side that moves go towards, since other play may stop a little later.
    fn range(&self, field: usize) -> (i64, i64) {
        let (low, high, Drift { up, down }) = (self.lows[field], self.highs[field], self.drifts.any());
        let margin = self.longest_steps[field].min(high.abs_diff(low) / 8) as i64;
        let lower = if down >> field & 1 == 1 { low.saturating_sub(margin) } else { low };
        let higher = if up >> field & 1 == 1 { high.saturating_add(margin) } else { high };
        (if low >= 0 { lower.max(0) } else { lower }, higher)
    }
}
