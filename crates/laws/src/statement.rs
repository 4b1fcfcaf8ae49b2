//! A law as Python, compiled so that it can be asked and read by the prover.

use itertools::Itertools;
use lastmove_game::{Budget, Field, Position, Result};
use lastmove_prover::Claim;
use lastmove_reader::Obstacle;
use lastmove_rules::{Game, Machine, Settings, Source};

use crate::expr::{COUNTS, RESERVED};
use crate::{Expr, Goal, Subject};

/// The fields, renamed where they would hide a name that a law may use.
pub fn parameters(fields: &[Field]) -> Vec<Field> {
    let mut fields = fields.to_vec();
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

/// The Python that defines a law as `formula`, after `definitions` that it needs.
pub fn source(subject: Subject, fields: &[Field], formula: &Expr, definitions: Option<&str>) -> String {
    let names = fields.iter().map(|field| &field.name).join(", ");
    let mut law = format!("def {}({names}):\n    return {formula}", subject.name());
    if subject == Subject::Outcome {
        law += &format!("\n\n\ndef wins({names}):\n    return outcome({names}) > 0");
    }
    let imports = formula.imports();
    let blocks = [imports.trim_end()].into_iter().chain(formula.helpers().map(|it| it as &str)).chain(definitions);
    blocks.chain([law.as_str()]).filter(|block| !block.is_empty()).join("\n\n\n") + "\n"
}

/// A law, ready to run.
pub struct Statement {
    pub game: Game,
    pub subject: Subject,
    pub machine: Machine,
    /// For a law about a list, the greatest length up to which an attack on it has ended in a proof.
    pub longest_proved: Option<usize>,
    /// The same law in words that the reader can follow, where those differ.
    readable: Option<Game>,
}

impl Statement {
    /// The law that this file states.
    pub fn of(game: Game, subject: Subject, budget: &Budget) -> Result<Self> {
        Ok(Self { machine: game.machine(budget)?, game, subject, longest_proved: None, readable: None })
    }

    /// The law that a formula states, and its source.
    pub fn of_formula(formula: &Expr, subject: Subject, fields: &[Field], budget: &Budget) -> Result<(Self, String)> {
        let compile = |formula: &Expr, definitions| {
            let source = source(subject, fields, formula, definitions);
            Self::compile(&source, subject, fields, budget).map(|statement| (statement, source))
        };
        let (mut statement, source) = compile(formula, None)?;
        if let Some(counted) = formula.with_counts() {
            statement.readable = Some(compile(&counted, Some(COUNTS))?.0.game);
        }
        Ok((statement, source))
    }

    /// What the prover is to show.
    pub fn claim(&self) -> std::result::Result<Claim, Obstacle> {
        let read = if self.subject.values_like() == Goal::Score { Claim::read_score } else { Claim::read };
        read(self.readable.as_ref().unwrap_or(&self.game), self.subject.entry())
    }

    /// Compiles `source` in a file of its own, where no name of the user's can change its meaning.
    pub fn compile(source: &str, subject: Subject, fields: &[Field], budget: &Budget) -> Result<Self> {
        let annotated = fields.iter().join(", ");
        // `score` is read only in a game for points, and `answer` only where it calls `solve`.
        let moves = if subject == Subject::SCORE { "[_gain(0)]" } else { "[]" };
        let mut text = format!(
            "from lastmove import Heaps, Tree, gain as _gain\n{source}\ndef moves({annotated}):\n    return {moves}\n"
        );
        if !matches!(subject, Subject::Goal(_)) {
            let values = (0..fields.len()).map(|at| format!("_{at}")).join(", ");
            text += &format!("def {}({values}):\n    return {}({values})\n", subject.entry().name(), subject.name());
        }
        Self::of(Game::compile(Source::new("law", &text), &Settings::default(), budget)?, subject, budget)
    }

    /// Such as `wins(a, b)`.
    pub fn call(&self) -> String {
        format!("{}({})", self.subject.name(), self.game.question().iter().map(|field| &field.name).join(", "))
    }

    /// The number that it gives, which is 1 for a win and 0 otherwise if it says who wins.
    pub fn value(&mut self, question: &Position) -> Result<i128> {
        match self.subject.values_like() {
            Goal::Wins | Goal::Remoteness => self.machine.wins(question).map(i128::from),
            Goal::Grundy => self.machine.grundy(question).map(i128::from),
            Goal::Score => self.machine.integer(self.subject.entry(), question).map(i128::from),
        }
    }
}
