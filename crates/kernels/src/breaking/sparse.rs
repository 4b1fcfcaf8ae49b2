//! The sparse-space method, 64 heaps at a time.
//!
//! The splits with a rare part are few, and they give every common value that a heap can reach. The least common
//! value that they miss is the guess. It is right if every smaller rare value can be reached, which is then shown
//! for each: by the splits likeliest to have that value, and failing those by all. Nothing is assumed of where rare
//! heaps end. The first wrong guess is put right and those after it are dropped.

use std::array;
use std::cmp::Reverse;
use std::ops::Range;

use lastmove_game::{Budget, Limit, Reservation};
use rayon::prelude::*;

use super::filter;
use super::rules::TakeAndBreak;
use super::space::{BOUND, Space};
use crate::lanes::{Bytes, Isa, Lanes, WIDTH, vectorised};
use crate::recurrence::{ABSENT, Offset, Recurrence, Rows};

/// Witnesses tried between two looks at which heaps still need one.
const GROUP: usize = 8;
const MOST_WITNESSES: usize = 4096;
/// How many fixed parts of each code serve as witnesses. The smallest are taken, so that rows stay in the cache.
const MOST_FIXED_PARTS: usize = 128;

/// Splits that each have one fixed part. They have the value sought where the other part has this code.
#[derive(Clone, Copy)]
struct Witnesses {
    distances: [u32; GROUP],
    code: u8,
}

pub struct Sparse<'a> {
    rules: &'a TakeAndBreak,
    space: Space,
    /// The code of each common heap. Each rare heap is absent, and gives an offset for each break.
    guesses: Recurrence,
    /// The first heap that may be guessed. A take that changes the class makes a common value of a rare heap,
    /// which the offsets do not cover.
    resume: usize,
    decoding: Box<[Decoding; 2]>,
    census: Box<Census>,
    /// For each rare code, the likeliest first.
    witnesses: Vec<Vec<Witnesses>>,
    memory: Reservation,
}

/// What each code means at heaps of one parity.
struct Decoding {
    common: [u16; 256],
    rare: [u16; 256],
    /// How many rare values lie below the common one.
    rarer: [u16; 256],
}

/// How many even and how many odd heaps have each value, among the first `heaps`.
struct Census {
    counts: [[i64; BOUND]; 2],
    heaps: usize,
}

impl<'a> Sparse<'a> {
    /// Looks for a sparse space, keeping the work of the `earlier` plan if its space is still the best.
    pub fn plan(
        rules: &'a TakeAndBreak,
        values: &[u16],
        bound: usize,
        earlier: Option<Self>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        if bound > BOUND || rules.breaks.is_empty() {
            return Ok(None);
        }
        let (mut counts, counted) =
            earlier.as_ref().map_or(([[0; BOUND]; 2], 1), |e| (e.census.counts, e.census.heaps));
        (counted..values.len()).for_each(|heap| counts[heap % 2][usize::from(values[heap])] += 1);
        let Some(space) = Space::choose(rules, &counts) else { return Ok(None) };
        let mut sparse = match earlier.filter(|earlier| earlier.space == space) {
            Some(earlier) => earlier,
            None => Self::new(rules, space, budget)?,
        };
        *sparse.census = Census { counts, heaps: values.len() };
        if !sparse.catch_up(values)? {
            return Ok(None);
        }
        sparse.list_witnesses(values.len())?;
        Ok(Some(sparse))
    }

    fn new(rules: &'a TakeAndBreak, space: Space, budget: &Budget) -> Result<Self, Limit> {
        let mut guesses = Recurrence::new(budget.reservation());
        guesses.push(ABSENT)?;
        for &taken in rules.takes.iter().filter(|&&taken| space.keeps_class(taken)) {
            guesses.add(Offset { distance: taken as u32, key: 0 })?;
        }
        let decoding = Box::new([0, 1].map(|parity| Decoding::new(space, parity)));
        let census = Box::new(Census { counts: [[0; BOUND]; 2], heaps: 1 });
        Ok(Self {
            rules,
            space,
            guesses,
            resume: 0,
            decoding,
            census,
            witnesses: Vec::new(),
            memory: budget.reservation(),
        })
    }

    /// Records values that were found some other way. False if one of them has no code, which ends the plan.
    pub fn catch_up(&mut self, values: &[u16]) -> Result<bool, Limit> {
        for (heap, &value) in values.iter().enumerate().skip(self.guesses.codes().len()) {
            let (code, common) = (self.space.code(value), self.space.is_common(heap, value));
            if usize::from(value) >= BOUND || common && code == ABSENT {
                return Ok(false);
            }
            self.guesses.push(if common { code } else { ABSENT })?;
            if !common {
                for cut in &self.rules.breaks {
                    self.guesses.add(Offset { distance: (heap + cut.taken) as u32, key: code })?;
                }
                let changing = self.rules.takes.iter().filter(|&&taken| !self.space.keeps_class(taken));
                self.resume = changing.max().map_or(0, |taken| heap + taken + 1);
            }
        }
        Ok(true)
    }

    /// A split into common heaps has the rare code `code[i] ^ code[j]`. With `i` fixed it is likeliest where the
    /// code needed of `j` is a frequent one. Heaps that miss one code tend to miss it again, so codes take turns.
    fn list_witnesses(&mut self, heaps: usize) -> Result<(), Limit> {
        let mut fixed_parts = vec![Vec::new(); 256];
        for (heap, &code) in self.guesses.codes()[..heaps - self.rules.most_taken() - 1].iter().enumerate() {
            if code != ABSENT && fixed_parts[usize::from(code)].len() < MOST_FIXED_PARTS {
                fixed_parts[usize::from(code)].extend(self.rules.breaks.iter().map(|cut| (heap + cut.taken) as u32));
            }
        }
        let frequency = |code: u8| -> i64 {
            let count = |(decoding, counts): (&Decoding, &[i64; BOUND])| {
                counts[usize::from(decoding.common[usize::from(code)])]
            };
            self.decoding.iter().zip(&self.census.counts).map(count).sum()
        };
        let codes = (0..ABSENT).filter(|&code| frequency(code) > 0);
        let mut turns: Vec<(u8, usize)> =
            codes.flat_map(|code| (0..MOST_FIXED_PARTS / GROUP).map(move |turn| (code, turn))).collect();
        turns.sort_by_cached_key(|&(code, turn)| Reverse(frequency(code) / (turn as i64 + 1)));

        let list = |rare: u8| {
            let group = |&(code, turn): &(u8, usize)| {
                let some = fixed_parts[usize::from(code ^ rare)].chunks(GROUP).nth(turn)?;
                // Equal parts, which a break may forbid, have code 0. They lie half a heap away.
                let allowed = rare != 0 || some.iter().all(|&distance| (distance as usize) < heaps / 2);
                allowed.then(|| Witnesses { distances: array::from_fn(|i| some[i.min(some.len() - 1)]), code })
            };
            turns.iter().filter_map(group).take(MOST_WITNESSES.min(heaps / 8) / GROUP).collect()
        };
        self.witnesses = (0..=u8::MAX).map(list).collect();
        self.memory.resize(self.witnesses.iter().map(|groups| size_of_val(&groups[..])).sum())
    }

    /// Computes values towards heap `end`. It stops early after a rare heap, or before one that it cannot guess.
    pub fn extend(&mut self, isa: Isa, values: &mut Vec<u16>, end: usize, budget: &Budget) -> Result<(), Limit> {
        let start = values.len();
        if start < self.resume {
            return Ok(());
        }
        self.guesses.extend(isa, end)?;
        let guessed = self.guesses.codes().iter().enumerate().skip(start);
        values.extend(guessed.map(|(heap, &code)| self.decoding[heap % 2].common[usize::from(code)]));

        let check = |block: usize| {
            let heaps = start + block * WIDTH..values.len().min(start + (block + 1) * WIDTH);
            if budget.check().is_err() {
                return Some((heaps.start, None));
            }
            let (heap, value) = vectorised!(isa, |lanes| self.first_rare(lanes, values, heaps))?;
            Some((heap, Some(value)))
        };
        let blocks = (values.len() - start).div_ceil(WIDTH);
        if let Some((heap, value)) = (0..blocks).into_par_iter().with_min_len(4).find_map_first(check) {
            self.guesses.truncate(heap);
            values.truncate(heap);
            values.extend(value);
            self.catch_up(values)?;
        }
        Ok(())
    }

    /// The first heap of a block that cannot reach some rare value below its guess, and the least such value.
    #[inline(always)]
    fn first_rare<L: Lanes>(&self, lanes: L, values: &[u16], heaps: Range<usize>) -> Option<(usize, u16)> {
        let (rows, mut first) = (self.guesses.behind(heaps.start), None);
        let mut rarer = [0; WIDTH];
        for (rarer, heap) in rarer.iter_mut().zip(heaps.clone()) {
            *rarer = self.decoding[heap % 2].rarer[usize::from(self.guesses.codes()[heap])];
        }
        let most = rarer.iter().fold(0, |most, &count| count.max(most));
        for (rare, groups) in (0..most).zip(&self.witnesses) {
            // Zero in the lanes that need no witness, or have one.
            let mut open = [0; WIDTH];
            for (open, &rarer) in open.iter_mut().zip(&rarer) {
                *open = u8::from(rare < rarer);
            }
            if L::NARROW {
                witness::<16>(rows, groups, &mut open, |open| *open == [0; 16]);
            } else {
                witness(
                    rows,
                    groups,
                    &mut open,
                    #[inline(always)]
                    |open| lanes.zeros(open) == u64::MAX,
                );
            }
            let mut unproved = !lanes.zeros(&open);
            while unproved != 0 {
                let lane = unproved.trailing_zeros() as usize;
                let heap = heaps.start + lane;
                let value = self.decoding[heap % 2].rare[usize::from(rare)];
                if !filter::reaches(self.rules, values, heap, value) {
                    first = Some((heap, value));
                    rarer[lane..].fill(0);
                    break;
                }
                unproved &= unproved - 1;
            }
        }
        first
    }
}

/// Zeroes the `open` lanes that have a witness, `LANES` at a time. Those wait for the last of them.
#[inline(always)]
fn witness<const LANES: usize>(
    rows: Rows,
    groups: &[Witnesses],
    open: &mut Bytes,
    all_zero: impl Fn(&[u8; LANES]) -> bool,
) {
    for (part, lanes) in open.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut open = *lanes;
        for group in groups {
            if all_zero(&open) {
                break;
            }
            for distance in group.distances {
                let codes = &rows.at(distance).as_chunks::<LANES>().0[part];
                for lane in 0..LANES {
                    open[lane] = (codes[lane] ^ group.code).min(open[lane]);
                }
            }
        }
        *lanes = open;
    }
}

impl Decoding {
    fn new(space: Space, parity: usize) -> Self {
        let (mut decoding, mut rarer) = (Self { common: [0; 256], rare: [0; 256], rarer: [0; 256] }, 0);
        for value in 0..BOUND as u16 {
            let code = usize::from(space.code(value));
            if space.is_common(parity, value) {
                (decoding.common[code], decoding.rarer[code]) = (value, rarer);
            } else {
                decoding.rare[code] = value;
                rarer += 1;
            }
        }
        decoding
    }
}
