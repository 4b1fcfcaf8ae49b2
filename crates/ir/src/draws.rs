//! Whether the rules can end a game in a draw.

use lastmove_game::Outcome;

use crate::{Atom, Const, Entry, Program};

impl Program {
    /// Whether `result` may return `DRAW`, under any name. It need not name the constant itself: a table that the module
    /// made, a board or a field of the position can hold it. Draws by endless play are for search to find.
    pub fn may_declare_draw(&self) -> bool {
        let is_draw = |atom: &Atom| matches!(atom, Atom::Const(Const::Str(text)) if **text == *Outcome::Draw.name());
        let names_draw = |entry| self.statements(entry).iter().any(|stmt| stmt.atoms().iter().any(is_draw));
        let sources = [Entry::Result, Entry::Module, Entry::Start, Entry::Moves];
        self.entry(Entry::Result).is_some() && sources.into_iter().any(names_draw)
    }
}
