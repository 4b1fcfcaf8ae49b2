//! Guesses which of two positions is the shorter game. That one is searched first, as it is the cheaper to settle,
//! and its search is the less likely to be endless. A wrong guess costs only time.

use lastmove_game::are_words;
use lastmove_ir::{Expr, Op, Stmt};
use lastmove_rules::{Entry, Game};

use super::keys::Key;

#[derive(Clone, Copy)]
pub enum MoveOrder {
    /// By the length of the key and then its bytes, which is numeric order for natural numbers.
    Size,
    /// For a board that is held as bits and falls apart into regions: by the number of cells. Of two boards with as
    /// many, the larger number has them further apart, so it has fewer moves and splits sooner.
    Cells,
}

impl MoveOrder {
    pub fn of(game: &Game) -> Self {
        let statements = game.program().statements(Entry::Moves);
        let uses = |ops: &[Op]| {
            statements.iter().any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Op(op, _), _) if ops.contains(&op.plain())))
        };
        let words = are_words(game.fields());
        if game.splits() && words && uses(&[Op::And]) && uses(&[Op::Shl, Op::Shr]) { Self::Cells } else { Self::Size }
    }

    #[inline]
    pub fn weigh(self, key: Key) -> u128 {
        let size = (key.bytes.len() as u128) << 80 | key.head.swap_bytes() >> 48;
        match self {
            Self::Size => size,
            Self::Cells => (u128::from(key.head.count_ones() + 1) << 112) - size,
        }
    }
}
