//! What to try when a question stays unknown.

use lastmove_game::{Goal, Limit};
use lastmove_rules::Entry;

use crate::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    MoreTime,
    MoreMemory,
    /// Or play may go on growing for ever.
    SmallerPositions,
    /// The options allow search alone.
    AllowLaws,
    /// The file states a law that is not proved.
    TrustOwnLaw,
    FindLaw,
}

impl Session {
    /// What may help now that `limit` has been reached.
    pub fn advice(&self, limit: Limit) -> Vec<Advice> {
        let (game, options) = (self.game(), self.engine.options());
        let states_a_law = [Entry::Wins, Entry::Grundy, Entry::Score].into_iter().any(|law| game.has(law));
        let needs_a_law = !(options.search_only || options.trust || self.law(Goal::Wins).is_some());
        let candidates = [
            (limit == Limit::Time, Advice::MoreTime),
            (limit == Limit::Memory, Advice::MoreMemory),
            (true, Advice::SmallerPositions),
            (options.search_only, Advice::AllowLaws),
            (needs_a_law && states_a_law, Advice::TrustOwnLaw),
            (needs_a_law && !states_a_law, Advice::FindLaw),
        ];
        candidates.into_iter().filter_map(|(applies, advice)| applies.then_some(advice)).collect()
    }
}
