//! Outcomes of a subtraction game: the wins are the sums of a loss and a step.
//!
//! Marking forward from each loss scatters writes over the whole table. Here the table grows by waves. The sums
//! that earlier losses send into a wave are gathered one cache-sized segment at a time, on every thread; then the
//! wave is scanned, and each new loss marks the rest of it.

use lastmove_game::{Budget, Limit, Reservation};
use rayon::prelude::*;

use crate::cells::Cells;
use crate::grid::pieces;
use crate::lanes::{Lanes, Portable, WIDTH};
use crate::memory;
use crate::solution::Solution;

/// A byte for each of its heaps fits the first-level cache.
const SEGMENT: usize = if cfg!(test) { 128 } else { 1 << 15 };
const WAVE: usize = 32 * SEGMENT;

/// The outcomes of heaps `0..len`, where a move takes one of the ascending `steps` and leaves at least `floor`.
pub fn outcomes(steps: &[u32], floor: usize, len: usize, misere: bool, budget: &Budget) -> Result<Solution, Limit> {
    let mut memory = budget.reservation();
    let mut bits = Vec::new();
    let stopped = sift(steps, floor, len, misere, &mut bits, &mut memory, budget).err();
    let known = len.min(bits.len() * WIDTH);
    Ok(Solution { cells: Cells::Bits(bits, known), memory, method: "sieve from the losses", stopped })
}

fn sift(
    steps: &[u32],
    floor: usize,
    len: usize,
    misere: bool,
    bits: &mut Vec<u64>,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<(), Limit> {
    let mut scratch = budget.reservation();
    let first_with_a_move = steps.first().map_or(usize::MAX, |&step| floor + step as usize);
    let mut buffer = memory::filled(0u8, WAVE.min(len.next_multiple_of(WIDTH)), &mut scratch)?;
    let mut losses: Vec<u32> = Vec::new();
    for heaps in pieces(len, WAVE) {
        let wins = &mut buffer[..heaps.len().next_multiple_of(WIDTH)];
        let share = SEGMENT * (WAVE / SEGMENT).div_ceil(2 * rayon::current_num_threads());
        let gather =
            |(index, wins): (usize, &mut [u8])| mark_sums(&losses, steps, heaps.start + index * share, wins, budget);
        wins.par_chunks_mut(share).enumerate().try_for_each(gather)?;
        if misere {
            wins[..first_with_a_move.saturating_sub(heaps.start).min(heaps.len())].fill(1);
        }

        for at in floor.saturating_sub(heaps.start)..heaps.len() {
            if wins[at] == 0 {
                budget.check()?;
                scratch.make_room(&mut losses, 1)?;
                losses.push((heaps.start + at) as u32);
                let ahead = &mut wins[at..];
                for &step in steps {
                    let Some(win) = ahead.get_mut(step as usize) else { break };
                    *win = 1;
                }
            }
        }
        memory::grow(bits, wins.len() / WIDTH, memory)?;
        bits.extend(wins.as_chunks().0.iter().map(|row| !Portable.zeros(row)));
        let reach = steps.last().map_or(0, |&step| step as usize);
        losses.drain(..losses.partition_point(|&loss| loss as usize + reach < heaps.end));
        budget.advance(heaps.len());
    }
    Ok(())
}

/// Sets `marks[i]` to whether `first + i` is a sum of one number from each ascending list.
fn mark_sums(a: &[u32], b: &[u32], first: usize, marks: &mut [u8], budget: &Budget) -> Result<(), Limit> {
    let [a, b] = [a, b].map(|list| &list[..list.partition_point(|&x| (x as usize) < first + marks.len())]);
    // Each of the few has a cursor among the many, so the inner loop is the long one.
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let _memory = budget.reserve(size_of_val(few))?;
    let cursor = |&x: &u32| many.partition_point(|&y| (x as usize + y as usize) < first) as u32;
    let mut cursors: Vec<u32> = few.iter().map(cursor).collect();
    for (start, segment) in (first..).step_by(SEGMENT).zip(marks.chunks_mut(SEGMENT)) {
        budget.check()?;
        segment.fill(0);
        for (&x, cursor) in few.iter().zip(&mut cursors) {
            *cursor += mark_run(&many[*cursor as usize..], (x as usize).wrapping_sub(start), segment) as u32;
        }
    }
    Ok(())
}

/// Marks `y + shift` for each of the first `ys` that falls in the segment, and counts them.
#[inline]
fn mark_run(ys: &[u32], shift: usize, segment: &mut [u8]) -> usize {
    let mut mark = |y: &&u32| segment.get_mut((**y as usize).wrapping_add(shift)).map(|mark| *mark = 1).is_some();
    // Taken one at a time, the loop's speed varies by half with where the linker puts it.
    let (rows, rest) = ys.as_chunks::<8>();
    for (row, before) in rows.iter().zip((0..).step_by(8)) {
        if let Some(at) = row.iter().position(|y| !mark(&y)) {
            return before + at;
        }
    }
    8 * rows.len() + rest.iter().take_while(mark).count()
}
