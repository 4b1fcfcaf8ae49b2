//! Shows where a move leads as a question. In Nim, `split(1, 4, 5)` becomes `(1, 4, 5)`, which can be asked about in
//! its turn.

use itertools::Itertools;
use lastmove_game::{Field, Kind, Position, Sum, Value};
use lastmove_solve::Move;

use crate::Session;

/// How a move's target is given, in a game whose questions are lists of parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Restate {
    /// As the sum that it is, from which play can go on.
    #[default]
    Never,
    /// As a question, with each heap where it stood. It is for showing only, as is the next.
    InPlace,
    /// As a question, with its heaps sorted.
    Sorted,
}

impl Session {
    pub(crate) fn restate(&mut self, play: &mut Move, how: Restate) {
        // To open another question would take the board away.
        if how == Restate::Never || play.to.is_empty() || self.engine.has_board() {
            return;
        }
        let is_heaps = match (self.game().question(), self.game().fields()) {
            ([Field { kind: Kind::Heaps, .. }], [part]) if part.kind == Kind::Int => true,
            ([Field { kind: Kind::Sequence(item), .. }], [part]) if part.kind == **item => false,
            _ => return,
        };
        let list = |sorted: bool| {
            let mut parts = play.to.iter().map(|part| part[0].clone()).collect_vec();
            if sorted {
                parts.sort_unstable();
            }
            Position(vec![Value::Tuple(parts)])
        };
        let is_same = |opening: Sum| opening.iter().sorted().eq(play.to.iter().sorted());
        if self.engine.opening(&list(is_heaps)).is_ok_and(is_same) && !self.engine.has_board() {
            play.to = list(is_heaps && how == Restate::Sorted).into();
        }
    }
}
