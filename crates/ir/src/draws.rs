//! Whether the rules can end a game in a draw.

use lastmove_game::Outcome;

use crate::{Entry, Program, Tag, Types};

impl Program {
    /// Whether `result` may return `DRAW`, from wherever it has it, or a score may be zero. Draws by endless play are
    /// for search to find.
    pub fn may_declare_draw(&self) -> bool {
        let Some(&result) = self.entries.get(&Entry::Result).filter(|_| !self.scores) else { return self.scores };
        let types = Types::unbounded(self);
        let returned = types.returned(result);
        returned.may_be(Tag::Str)
            && returned.texts().is_none_or(|texts| texts.iter().any(|text| **text == *Outcome::Draw.name()))
    }
}
