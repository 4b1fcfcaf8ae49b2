//! What to say when a question stays unknown.

use lastmove_game::Limit;
use lastmove_session::{Advice, Session};

/// What to try after `limit` was reached, a line each.
pub fn after(limit: Limit, session: &Session) -> String {
    let find = format!(
        "`lastmove find {}` looks for a law, which would reach any position; --trust uses one that is only checked",
        session.game().source().name()
    );
    let words = |advice| match advice {
        Advice::MoreTime => "allow more time with --time",
        Advice::MoreMemory => "allow more memory with --memory",
        Advice::SmallerPositions => "ask about smaller positions, and check that play cannot go on growing",
        Advice::AllowLaws => "leave out --search, so that a proved law can answer",
        Advice::TrustOwnLaw => "--trust answers from the file's own law, which is not proved",
        Advice::FindLaw => &find,
    };
    session.advice(limit).into_iter().map(words).fold("What to try:".into(), |text, idea| text + "\n  - " + idea)
}
