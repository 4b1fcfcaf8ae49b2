//! Search without the fields that no move changes.
//!
//! In `moves(a, i)`, where every move passes `a` on, the positions of one game differ in `i` alone. Such a game is
//! searched in a second instance, whose rules find `a` on the board (`Program::narrowed`). Keys are then short, and if
//! what is left is words, the dense tables take it. Users never see the narrowed positions.

use lastmove_game::{Position, Result, Sum, Value};
use lastmove_rules::{Game, Question};

use crate::Options;
use crate::instance::Instance;
use crate::moves::cells;

/// The narrowed rules must be compiled, so a search on small positions first lists this many moves without them.
const LEAST_WORK: u64 = 1 << 14;
/// The most integers, characters and nodes in such a position.
const SMALL_POSITION: usize = 64;

pub(crate) struct Narrowing {
    /// The places of the fixed fields.
    fixed: Vec<usize>,
    options: Options,
    /// Made when it is first needed.
    pub instance: Option<Instance>,
    /// The values of the fixed fields that the instance is on. It is empty if the instance is on none.
    held: Vec<Value>,
    /// Whether the latest sum had those values.
    is_current: bool,
    /// The caller knows that the next sums have them too.
    pub is_vouched_for: bool,
}

impl Narrowing {
    /// `None` if the game has no fixed field.
    pub fn new(game: &Game, options: Options) -> Option<Self> {
        let fixed = game.program().fixed_fields();
        (!fixed.is_empty()).then(|| Self {
            fixed,
            options,
            instance: None,
            held: Vec::new(),
            is_current: false,
            is_vouched_for: false,
        })
    }

    /// Notes that the whole game has moved to another board.
    pub fn leave_board(&mut self) {
        (self.held, self.is_current) = (Vec::new(), false);
    }

    /// Whether a sum has the held values, given the bit mask of the fields in which it is like the latest sum.
    pub fn still_holds(&self, unchanged: u64) -> bool {
        self.is_current && self.fixed.iter().all(|at| unchanged >> at & 1 == 1)
    }

    /// Runs a search that gives `None` if it needs more than `work`: on the narrowed sum where that is worth while,
    /// and otherwise in the `whole` instance, which keeps the count of all work.
    pub fn run<T>(
        &mut self,
        whole: &mut Instance,
        sum: &Sum,
        work: u64,
        search: impl Fn(&mut Instance, &Sum, u64) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if !self.is_vouched_for {
            self.is_current = false;
            let Some(delay) = self.delay(whole, sum).filter(|&delay| delay < work || self.instance.is_some()) else {
                return search(whole, sum, work);
            };
            if delay > 0
                && let Some(found) = search(whole, sum, delay)?
            {
                return Ok(Some(found));
            }
            self.hold(whole, &sum[0])?;
        }
        let narrowed = self.narrow(sum);
        let Some(instance) = &mut self.instance else { return search(whole, sum, work) };
        let before = instance.search.work;
        let found = search(instance, &narrowed, work);
        whole.search.work += instance.search.work - before;
        whole.search.may_not_end |= instance.search.may_not_end;
        found
    }

    /// How much more work is done on `sum` before it is narrowed. It is `None` if the parts differ in a fixed field.
    fn delay(&self, whole: &Instance, sum: &Sum) -> Option<u64> {
        let (first, others) = sum.split_first()?;
        if others.iter().any(|part| !self.fixed_values(part).eq(self.fixed_values(first))) {
            return None;
        }
        let is_due = self.instance.is_some() || cells(sum) > SMALL_POSITION;
        Some(if is_due { 0 } else { LEAST_WORK.saturating_sub(whole.search.work) })
    }

    /// Puts the instance on the board of the `whole` one, with the fixed fields of `part`.
    fn hold(&mut self, whole: &Instance, part: &Position) -> Result<()> {
        if !self.fixed_values(part).eq(&self.held) {
            self.held.clear();
            let (game, values) = (whole.game(), Vec::from_iter(self.fixed_values(part).cloned()));
            let fields = Vec::from_iter(self.fixed.iter().map(|&at| game.fields()[at].clone()));
            let own = Question::new(&fields, &values, whole.search.budget())?;
            let question = game.board().map_or(own.clone(), |board| board.followed_by(&own));
            let width = fields.len() + game.board().map_or(0, |_| game.question().len());
            let instance = match self.instance.take_if(|instance| instance.game().question().len() == width) {
                Some(instance) => instance,
                None => Instance::new(&game.narrowed(), self.options, whole.search.budget())?,
            };
            self.instance.insert(instance).open(|machine| machine.open_held(&question))?;
            self.held = values;
        }
        self.is_current = true;
        Ok(())
    }

    /// `sum` without its fixed fields.
    fn narrow(&self, sum: &Sum) -> Sum {
        let narrow = |part: &Position| {
            let others = part.iter().enumerate().filter(|(at, _)| !self.fixed.contains(at));
            Position(others.map(|(_, value)| value.clone()).collect())
        };
        Sum(sum.iter().map(narrow).collect())
    }

    fn fixed_values<'a>(&self, part: &'a Position) -> impl Iterator<Item = &'a Value> {
        self.fixed.iter().filter_map(|&at| part.get(at))
    }
}
