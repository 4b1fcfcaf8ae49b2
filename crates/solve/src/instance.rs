//! A game on one board, and all that is known of its positions.
//!
//! What a file's `start` stores is the question's board. A position means nothing without it, so the memo and the
//! tables are emptied whenever the board changes. Where `start` stores nothing, all questions share them.

use lastmove_game::{Budget, Goal, Result, Sum};
use lastmove_rules::{Game, Machine};
use tracing::info;

use crate::Options;
use crate::dense::Dense;
use crate::search::{Finding, Search};

/// A step down a path counts as this many moves against a cap on work, so that an endless branch is soon left.
const DEPTH_COST: u64 = 64;

pub(crate) struct Instance {
    pub search: Search,
    pub dense: Option<Dense>,
    /// As [`Options::kernels`].
    pub uses_tables: bool,
}

impl Instance {
    pub fn new(game: &Game, options: Options, budget: &Budget) -> Result<Self> {
        Ok(Self {
            search: Search::new(game, options.threads, budget)?,
            dense: options.kernels.then(|| Dense::new(game, options.threads)).flatten(),
            uses_tables: options.kernels,
        })
    }

    /// The game, on the board of the latest question.
    pub fn game(&self) -> &Game {
        self.search.game()
    }

    pub fn forget(&mut self) {
        self.search.forget();
        self.dense.iter_mut().for_each(Dense::forget);
    }

    /// Has the machine `open` a question, and moves to its board. Gives the opening, and whether the board is another.
    pub fn open(&mut self, open: impl FnOnce(&mut Machine) -> Result<Option<Sum>>) -> Result<(Option<Sum>, bool)> {
        let opening = open(self.search.machine());
        if opening.is_err() {
            let board = self.game().board().cloned();
            self.search.machine().set_board(board);
        }
        let board = self.search.machine().board().cloned();
        let is_another = board.as_ref() != self.game().board();
        if is_another {
            let game = self.game().on_board(board);
            self.search.play_on(&game);
            self.dense.iter_mut().for_each(|dense| dense.play_on(&game, self.search.work));
        }
        Ok((opening?, is_another))
    }

    /// Works on `sum` until it is settled. It gives `None` if that takes more than `work` moves.
    pub fn find(&mut self, sum: &Sum, goal: Goal, work: u64) -> Result<Option<Finding>> {
        let (end, mut asked) = (self.search.work.saturating_add(work), false);
        loop {
            if let Some(finding) = self.dense.as_ref().and_then(|dense| dense.finding(sum, goal)) {
                return Ok(Some(finding));
            }
            if !std::mem::replace(&mut asked, true) {
                if self.search.work == 0 {
                    info!(target: "lastmove", "search begins, depth first with a hash table, for `{}`", goal.name());
                }
                self.search.ask(sum, goal)?;
            }
            let allowed = end.saturating_sub(self.search.work + DEPTH_COST * self.search.depth() as u64);
            let finding = self.search.advance(allowed)?;
            if finding.is_none() && allowed == 0 {
                return Ok(None);
            }
            // Many small questions can pay for a table as well as one large one.
            let offered =
                self.dense.as_mut().map_or(Ok(()), |dense| dense.offer(sum, goal, finding.is_some(), &mut self.search));
            if finding.is_some() {
                return Ok(finding);
            }
            offered?;
        }
    }
}
