//! Several threads searching one position through one table.
//!
//! All start from the root, and each puts off the moves that another is working on, as in Weill's ABDADA (1996).
//! Helpers only add true entries to the table, and the lead alone deals with loops and failures, so no answer depends
//! on how many there are.

use std::ops::Range;
use std::thread;

use lastmove_game::{Budget, Limit, Result};

use super::dive::{Dive, Pause};
use super::frame::{MemoView, SumStatus, judge};
use super::keys::{Key, Keys};
use super::knowledge::{Knowledge, Need};
use super::lister::{Lister, Space};
use super::memo::{Claim, Memo};
use super::order::MoveOrder;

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

    /// Works on `task` until it is done or the lead has listed about `work` moves.
    pub fn run(&mut self, lead: &mut Lister, helpers: &mut [Lister], task: (Key, Need), work: u64) -> Result<()> {
        let until = self.lead.work + work;
        while self.helpers.len() < helpers.len() {
            self.helpers.push(Some(Dive::new(&lead.budget)));
        }
        while let Pause::Crowded(crowded) = self.round(lead, helpers, task, until)? {
            self.memo.grow(crowded, &lead.budget)?;
        }
        Ok(())
    }

    fn round(&mut self, lead: &mut Lister, helpers: &mut [Lister], task: (Key, Need), until: u64) -> Result<Pause> {
        let view = MemoView { memo: &self.memo, space: self.space, order: self.order, ending: lead.ending, rank: 0 };
        if helpers.is_empty() || self.helpers.iter().all(Option::is_none) {
            return self.lead.run(lead, view, task, until, false);
        }
        // Stopping this slice brings a helper back even from an endless loop in the rules.
        let (round, stack) = (lead.budget.slice(None), lead.budget.stack_for_each(helpers.len() + 1));
        thread::scope(|scope| {
            for ((lister, place), rank) in helpers.iter_mut().zip(&mut self.helpers).zip(1..) {
                lister.set_budget(&round);
                let help = move || {
                    let Some(dive) = place else { return };
                    if dive.run(lister, MemoView { rank, ..view }, task, u64::MAX, true).is_err()
                        && lister.budget.check().is_ok()
                    {
                        dive.retreat(view.memo, Knowledge::HELPER, 0);
                        *place = None;
                    }
                };
                // Without a thread, the others do its share.
                let _ = thread::Builder::new().stack_size(stack).spawn_scoped(scope, help);
            }
            let pause = self.lead.run(lead, view, task, until, true);
            round.stop(Limit::Work);
            pause
        })
    }
}
