//! Rewrites `moves` to be the body of a table's loop. No reader but the code generator sees the result.

mod branching;
mod ending;
mod sums;

use crate::passes::editor::{size, unused_label};
use crate::{Entry, Label, Program, Temp, Types};

/// A longer function only has `result` joined to it.
const LARGEST_FUNCTION: usize = 1000;

/// Gives out what no function of a program uses yet.
struct Names {
    temps: u32,
    labels: u32,
}

impl Names {
    fn temp(&mut self) -> Temp {
        self.temps += 1;
        Temp(self.temps - 1)
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }
}

impl Program {
    /// The same rules without `result`. Where that says that the game is over, `moves` returns `True` at once. `types`
    /// are those of this program.
    pub fn for_table(&self, types: &Types) -> Program {
        let (mut program, mut names) = (self.clone(), Names { temps: self.temps, labels: unused_label(self) });
        let Some(moves) = self.entries.get(&Entry::Moves).map(|id| id.index()) else { return program };
        if let Some(result) = program.entries.remove(&Entry::Result) {
            let result = std::mem::take(&mut program.functions[result.index()]);
            ending::join(result, &mut program.functions[moves], &mut names);
        }
        let body = &mut program.functions[moves].body;
        if size(body) <= LARGEST_FUNCTION {
            sums::take_from_prefixes(body, types, &mut names);
            branching::branch_at_once(body, &mut names);
        }
        Program { temps: names.temps, ..program }
    }
}
