//! Gives generated questions their true answers, within the time allowed.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use lastmove_game::{Bounds, Budget, Error, Kind, Limit, Place, Position, Result};
use lastmove_laws::{Basis, Engine, Goal};
use lastmove_rules::Entry;
use lastmove_solve::{Oracle, Region};

use super::Printed;
use crate::Layout;

/// Far more than a law needs, even on a busy machine.
const LEAST_WITH_A_LAW: Duration = Duration::from_secs(2);

/// How long search is given.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub each: Duration,
    /// With this, a question that takes too long is passed over, and [`Referee::is_out_of_time`] tells when this much has
    /// been spent in all. Without it such a question is an error, so that no result depends on the machine's speed.
    pub total: Option<Duration>,
}

/// Says which questions may be asked, and what is true of them.
pub struct Referee<'a> {
    pub engine: &'a mut Engine,
    pub layout: &'a Layout,
    /// Those given, with an alphabet for each string.
    pub bounds: Bounds,
    /// The integers that start from 0, as the game has no `valid` and they have no range.
    naturals: Vec<Place>,
    pub basis: Basis,
    /// How many questions were beyond search.
    pub missed: usize,
    patience: Patience,
    spent: Duration,
    /// A slice of the budget, and when it began.
    timer: Option<(Budget, Instant)>,
}

impl<'a> Referee<'a> {
    pub fn new(engine: &'a mut Engine, layout: &'a Layout, bounds: &Bounds, patience: Patience) -> Result<Self> {
        layout.check_writable()?;
        engine.prefer_search();
        if !layout.holds_many() && bounds.cases.as_ref().is_some_and(|cases| !cases.contains(&1)) {
            return Err(Error::Input(
                "the range of `cases` leaves out 1, but TEST_COUNT = False allows one case".into(),
            ));
        }
        let basis = engine.seek_law(Goal::Wins)?.unwrap_or(Basis::Search);
        let (game, fields) = (engine.game(), &layout.fields);
        let bounds = Region::from(bounds.clone()).with_alphabets(game, engine.budget())?.bounds;
        let mut naturals = if game.has(Entry::Valid) { Vec::new() } else { Place::all(fields) };
        naturals.retain(|place| *place.kind(fields) == Kind::Int && bounds.at(place).values.is_none());
        Ok(Self { engine, layout, bounds, naturals, basis, missed: 0, patience, spent: Duration::ZERO, timer: None })
    }

    /// Once some questions are answered, gives up a law that they did not use, as the file's `answer` need not.
    pub fn confirm_basis(&mut self) {
        if self.engine.game().has(Entry::Answer) {
            self.basis = self.engine.basis();
        }
    }

    /// How many cases an input may hold.
    pub fn cases(&self) -> RangeInclusive<usize> {
        match &self.bounds.cases {
            _ if !self.layout.holds_many() => 1..=1,
            Some(cases) => *cases.start() as usize..=*cases.end() as usize,
            None => 1..=usize::MAX,
        }
    }

    /// How many cases most inputs hold, and how many the fullest does: as many as a range allows, if there is one.
    pub fn case_counts(&self, wanted: usize) -> (usize, usize) {
        let usual = wanted.clamp(*self.cases().start(), *self.cases().end());
        (usual, if self.bounds.cases.is_some() { *self.cases().end() } else { usual })
    }

    /// What the strings of its questions are spelt with, in words.
    pub fn alphabets(&self) -> Option<String> {
        Region::from(self.bounds.clone()).spelling(&self.layout.fields)
    }

    pub fn admits(&mut self, question: &Position) -> Result<bool> {
        self.engine.budget().check()?;
        let fields = &self.layout.fields;
        Ok(self.bounds.contains(fields, question)
            && self.naturals.iter().flat_map(|place| place.values(fields, question)).all(|n| n.measure() >= 0)
            && self.layout.fits(question)
            && self.engine.solver().machine().valid(question)?)
    }

    /// The answer to a question that may be asked, or `None` if it is beyond search.
    pub fn answer(&mut self, question: &Position) -> Result<Option<Printed>> {
        // A law can leave a question to search too, as where it does not tell a draw from a loss.
        let each = self.patience.each.max(if self.basis == Basis::Search { Duration::ZERO } else { LEAST_WITH_A_LAW });
        let (whole, began) = (self.engine.budget().clone(), Instant::now());
        // Starting a timer costs more than most questions, so one serves many.
        self.timer.take_if(|(_, started)| began - *started > each / 4);
        let (slice, _) = self.timer.get_or_insert_with(|| (whole.slice(Some(each + each / 4)), began));
        self.engine.set_budget(slice);
        let answer = self.engine.printed(question);
        self.engine.set_budget(&whole);
        if self.basis == Basis::Search || answer.is_err() {
            self.spent += began.elapsed();
        }
        whole.check()?;
        match answer {
            Err(Error::Limit(limit)) => {
                self.missed += 1;
                if limit == Limit::Memory {
                    self.engine.solver().forget();
                }
                self.patience.total.map(|_| None).ok_or(limit.into())
            }
            lines => Ok(Some(lines?.join("\n").into())),
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.patience.total.is_some_and(|total| self.spent > total)
    }

    /// Starts counting the time spent on search afresh.
    pub fn restart_clock(&mut self) {
        self.spent = Duration::ZERO;
    }
}
