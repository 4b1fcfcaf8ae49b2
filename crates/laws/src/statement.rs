//! A law as Python, compiled so that it can be asked and read by the prover.

use itertools::Itertools;
use lastmove_game::{Budget, Field, Position, Result};
use lastmove_rules::{Game, Machine, Settings, Source};

use crate::expr::RESERVED;
use crate::{Expr, Goal};

/// The question's fields, renamed where they would hide a name that a law may use.
pub fn parameters(game: &Game) -> Vec<Field> {
    let mut fields = game.question().to_vec();
    for at in 0..fields.len() {
        let mut name = fields[at].name.clone();
        if RESERVED.split_whitespace().contains(&name.as_str()) {
            while fields.iter().any(|field| field.name == name) {
                name.push('_');
            }
            fields[at].name = name;
        }
    }
    fields
}

/// The Python that defines `wins` or `grundy` as `formula`, after `definitions` that it needs.
pub fn source(goal: Goal, fields: &[Field], formula: &Expr, definitions: Option<&str>) -> String {
    let names = fields.iter().map(|field| &field.name).join(", ");
    let law = format!("def {}({names}):\n    return {formula}", goal.name());
    let imports = formula.imports();
    let blocks = [imports.trim_end()].into_iter().chain(formula.helpers().map(|it| it as &str)).chain(definitions);
    blocks.chain([law.as_str()]).filter(|block| !block.is_empty()).join("\n\n\n") + "\n"
}

/// A file's `wins` or `grundy`, ready to run.
pub struct Statement {
    pub game: Game,
    pub goal: Goal,
    pub machine: Machine,
}

impl Statement {
    pub fn of(game: Game, goal: Goal, budget: &Budget) -> Result<Self> {
        Ok(Self { machine: game.machine(budget)?, game, goal })
    }

    /// Compiles `source` in a file of its own, where no name of the user's can change its meaning.
    pub fn compile(source: &str, goal: Goal, fields: &[Field], budget: &Budget) -> Result<Self> {
        let annotated = fields.iter().map(|field| format!("{}: {}", field.name, field.kind)).join(", ");
        let text = format!("from lastmove import Heaps, Tree\n{source}\ndef moves({annotated}):\n    return []\n");
        Self::of(Game::compile(Source::new("law", &text), &Settings::default(), budget)?, goal, budget)
    }

    /// Such as `wins(a, b)`.
    pub fn call(&self) -> String {
        format!("{}({})", self.goal.name(), self.game.question().iter().map(|field| &field.name).join(", "))
    }

    /// The Grundy value, or 1 for a win and 0 otherwise.
    pub fn value(&mut self, question: &Position) -> Result<u64> {
        match self.goal {
            Goal::Wins | Goal::Remoteness => self.machine.wins(question).map(u64::from),
            Goal::Grundy => self.machine.grundy(question),
            Goal::Score => self.machine.score(question).map(i64::cast_unsigned),
        }
    }
}
