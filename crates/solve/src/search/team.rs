//! Several threads searching one position through one table.
//!
//! All start from the root, and each puts off the moves that another is working on, as in Weill's ABDADA (1996).
//! Helpers only add true entries to the table, and the lead alone deals with loops and failures, so no answer depends
//! on how many there are.
//!
//! A Grundy value needs every position, so no helper's work is wasted. In a large table each thread then takes turns
//! between two searches, and one works while the other waits for memory.

use std::ops::Range;
use std::thread;

use lastmove_game::{Budget, Limit, Result};

use super::dive::{Company, Dive, Pause};
use super::frame::{MemoView, SumStatus, judge};
use super::keys::{Key, Keys};
use super::knowledge::{Knowledge, Need};
use super::lister::{Lister, Space};
use super::memo::{Claim, Memo};
use super::order::MoveOrder;

/// A smaller table stays in the cache.
const LARGE_TABLE: usize = 1 << 20;

pub struct Team {
    pub space: Space,
    order: MoveOrder,
    pub memo: Memo<Knowledge>,
    pub lead: Dive,
    /// `None` for a helper that has given up on the present question.
    helpers: Vec<Option<Dive>>,
    claim: Claim,
}

impl Team {
    pub fn new(space: Space, order: MoveOrder, budget: &Budget) -> Self {
        Self {
            space,
            order,
            memo: Memo::new(budget),
            lead: Dive::new(budget),
            helpers: Vec::new(),
            claim: Claim::default(),
        }
    }

    pub fn forget(&mut self, budget: &Budget) {
        *self = Self::new(self.space, self.order, budget);
    }

    /// What the table says of the sum of `keys[parts]`.
    pub fn judge(&self, keys: &Keys, parts: Range<usize>) -> SumStatus {
        judge(&self.memo, self.order, keys, parts, 0)
    }

    pub fn bytes(&self) -> usize {
        self.memo.bytes() + self.lead.bytes()
    }

    pub fn record(&mut self, key: Key, news: Knowledge, budget: &Budget) -> Result<(), Limit> {
        self.memo.record(key, news, &mut self.claim, budget)
    }

    /// Drops the paths of all threads. What they have finished stays in the table.
    pub fn drop_paths(&mut self) {
        self.drop_helper_paths();
        self.lead.retreat(&self.memo, Knowledge::LEAD, 0);
        self.lead.shrink();
    }

    pub fn drop_helper_paths(&mut self) {
        self.helpers.drain(..).flatten().for_each(|mut dive| dive.retreat(&self.memo, Knowledge::HELPER, 0));
    }

    /// Works on `task` until it is done or the lead's thread has listed about `work` moves. `helpers` has a lister for
    /// each other thread, and is `None` if the lead must do without any help.
    pub fn run(
        &mut self,
        lead: &mut Lister,
        helpers: Option<&mut [Lister]>,
        task: (Key, Need),
        work: u64,
    ) -> Result<()> {
        let may_take_turns = helpers.is_some() && task.1 == Need::Grundy && self.space != Space::Sums;
        let (until, helpers) = (self.lead.work + work, helpers.unwrap_or_default());
        loop {
            let seconds = if may_take_turns && self.memo.bytes() >= LARGE_TABLE { helpers.len() + 1 } else { 0 };
            while self.helpers.len() < helpers.len() + seconds {
                self.helpers.push(Some(Dive::new(&lead.budget)));
            }
            let Pause::Crowded(crowded) = self.round(lead, helpers, seconds, task, until)? else { return Ok(()) };
            self.memo.grow(crowded, &lead.budget)?;
        }
    }

    /// So many threads, from the lead's, have a second search.
    fn round(
        &mut self,
        lead: &mut Lister,
        listers: &mut [Lister],
        seconds: usize,
        task: (Key, Need),
        until: u64,
    ) -> Result<Pause> {
        let view = MemoView { memo: &self.memo, space: self.space, order: self.order, ending: lead.ending, rank: 0 };
        if let Some(crowded) = self.lead.begin(view, task)? {
            return Ok(Pause::Crowded(crowded));
        }
        let helpers = self.helpers[..listers.len() + seconds].iter_mut().zip(1..);
        let mut helpers = helpers.map(|(place, rank)| Helper::begin(place, MemoView { rank, ..view }, task));
        let firsts = Vec::from_iter(helpers.by_ref().take(listers.len()));
        let second = helpers.next().flatten();
        if firsts.iter().all(Option::is_none) {
            return take_turns(&mut self.lead, lead, view, until, Company::Alone, second);
        }
        // Stopping this slice brings a helper back even from an endless loop in the rules.
        let (round, stack) = (lead.budget.slice(None), lead.budget.stack_for_each(listers.len() + 1));
        thread::scope(|scope| {
            for (lister, first) in listers.iter_mut().zip(firsts) {
                let (Some(mut first), second) = (first, helpers.next().flatten()) else { continue };
                lister.set_budget(&round);
                let help = move || {
                    first.work(lister, |dive, lister, view| {
                        take_turns(dive, lister, view, u64::MAX, Company::Threads, second)
                    })
                };
                // Without a thread, the others do its share.
                let _ = thread::Builder::new().stack_size(stack).spawn_scoped(scope, help);
            }
            let pause = take_turns(&mut self.lead, lead, view, until, Company::Threads, second);
            round.stop(Limit::Work);
            pause
        })
    }
}

/// A helping search, during one round.
struct Helper<'a> {
    place: &'a mut Option<Dive>,
    view: MemoView<'a>,
}

impl<'a> Helper<'a> {
    /// `None` if it has given up, or must sit this round out.
    fn begin(place: &'a mut Option<Dive>, view: MemoView<'a>, task: (Key, Need)) -> Option<Self> {
        matches!(place.as_mut()?.begin(view, task), Ok(None)).then_some(Self { place, view })
    }

    /// Runs the search, and gives how much work it has done if it is ready for more. It gives up if it fails.
    #[inline]
    fn work(
        &mut self,
        lister: &mut Lister,
        run: impl FnOnce(&mut Dive, &mut Lister, MemoView) -> Result<Pause>,
    ) -> Option<u64> {
        let dive = self.place.as_mut()?;
        let before = dive.work;
        match run(dive, lister, self.view) {
            Ok(Pause::Fetching) => return Some(dive.work - before),
            Err(_) if lister.budget.check().is_ok() => {
                dive.retreat(self.view.memo, Knowledge::HELPER, 0);
                *self.place = None;
            }
            _ => {}
        }
        None
    }
}

/// Runs `first`, and the `second` whenever that waits for memory. The work of both counts as that of `first`.
fn take_turns(
    first: &mut Dive,
    lister: &mut Lister,
    view: MemoView,
    until: u64,
    company: Company,
    second: Option<Helper>,
) -> Result<Pause> {
    let Some(mut second) = second else { return first.run(lister, view, until, company) };
    loop {
        match first.run(lister, view, until, Company::Turns)? {
            Pause::Fetching => {}
            pause => return Ok(pause),
        }
        match second.work(lister, |dive, lister, view| dive.run(lister, view, u64::MAX, Company::Turns)) {
            Some(work) => first.work += work,
            None => return first.run(lister, view, until, Company::Threads),
        }
    }
}
