//! A game's moves as logic, and what the recognisers of all classes ask of them.

use std::borrow::Cow;
use std::time::Duration;

use lastmove_game::{Budget, Kind, Span};
use lastmove_reader::{Clause, Rules};
use lastmove_rules::{Game, Listing, Machine};
use lastmove_terms::{Formula, Term, Var, is_theorem};

/// The field of a game that has one.
pub const HEAP: Var = Var(0);

/// No kernel for one heap solves a table that reaches this.
const HEAP_LIMIT: i128 = 1 << 32;

/// The rules of a class list a sample in microseconds. Others may need for ever, at positions that nobody asked about.
const LONGEST_SAMPLING: Duration = Duration::from_secs(1);

/// Why some rules are not taken to be in a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// A clause without a capital or a full stop.
    pub reason: Cow<'static, str>,
    /// The place in the game file, or nowhere.
    pub span: Span,
}

impl Mismatch {
    pub fn at(span: Span, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { reason: reason.into(), span }
    }

    /// One that no single place in the file is the cause of.
    pub fn because(reason: impl Into<Cow<'static, str>>) -> Self {
        Self::at(Span::default(), reason)
    }
}

/// All the moves of a game that never fails, and that ends only where a player is stuck.
pub struct Relation<'a> {
    pub game: &'a Game,
    pub fields: usize,
    pub clauses: Vec<Clause>,
    /// Whether the clauses are right only for heaps below [`HEAP_LIMIT`], and not for all.
    pub is_bounded: bool,
    budget: &'a Budget,
}

impl<'a> Relation<'a> {
    pub fn read(game: &'a Game, budget: &'a Budget) -> Result<Self, Mismatch> {
        if game.fields().iter().any(|field| field.kind != Kind::Int) {
            return Err(Mismatch::because("a field is not an `int`"));
        }
        let fields = game.fields().len();
        let (rules, is_bounded) = match Rules::read(game.program()) {
            Ok(rules) => (rules, false),
            Err(_)
                if fields == 1
                    && let Ok(rules) = Rules::read_below(game.program(), HEAP_LIMIT) =>
            {
                (rules, true)
            }
            Err(obstacle) => return Err(Mismatch::at(obstacle.span, obstacle.reason)),
        };

        // A result that is the same as being stuck only takes moves away.
        let (stuck, opposite) = if game.misere() { (&rules.won, &rules.lost) } else { (&rules.lost, &rules.won) };
        if *opposite != Formula::FALSE || rules.drawn != Formula::FALSE {
            return Err(Mismatch::because("`result` gives an outcome other than that of a player who cannot move"));
        }
        let natural = at_least((0..).map(Term::field), &vec![0; fields]);
        if let Some(failure) = rules.possible_failure(&natural) {
            return Err(Mismatch::at(failure.span, format!("it is not evident that this does not {}", failure.what)));
        }

        let during_play = |clause: &Clause| Clause { guard: clause.guard.clone() & !stuck, ..clause.clone() };
        Ok(Self { game, budget, fields, is_bounded, clauses: rules.clauses.iter().map(during_play).collect() })
    }

    /// Fails unless every move leaves exactly one position.
    pub fn require_no_splits(&self) -> Result<(), Mismatch> {
        if self.game.splits() { Err(Mismatch::because("the file uses `split` or `END`")) } else { Ok(()) }
    }

    pub fn require_one_heap(&self) -> Result<(), Mismatch> {
        if self.fields == 1 { Ok(()) } else { Err(Mismatch::because("a position has more than one field")) }
    }

    pub fn sampler(&self) -> Result<Sampler, Mismatch> {
        let machine = self.game.machine(&self.budget.slice(Some(LONGEST_SAMPLING)));
        machine.map(Sampler).map_err(|_| Mismatch::because("the file takes too long to start"))
    }

    /// Shows that, from `corner` up, `leaves` holds of the parts of some move exactly when `class` holds.
    pub fn prove_equal(
        &self,
        corner: &[i64],
        leaves: impl Fn(&[Vec<Term>]) -> Formula,
        class: &Formula,
    ) -> Result<(), Mismatch> {
        if self.is_bounded {
            return Err(Mismatch::because("the prover can follow the rules only up to some size"));
        }
        let by_rules = Formula::any(self.clauses.iter().map(|clause| clause.exists(leaves(&clause.parts))));
        let domain = at_least((0..).map(Term::field), corner);
        if is_theorem(&domain.implies(by_rules.iff(class)), self.budget) {
            return Ok(());
        }
        Err(Mismatch::because("some positions fit the class, but the prover cannot show that all do"))
    }
}

/// Lists the moves of a few positions, which suggest the parameters of a class.
pub struct Sampler(Machine);

impl Sampler {
    /// The words of a position's moves, unless there are more than `limit`.
    pub fn moves(&mut self, position: &[i64], limit: usize) -> Result<&[i64], Mismatch> {
        match self.0.word_moves(position, limit) {
            Ok((Listing::Cut, _)) => Err(Mismatch::because("a small position has too many moves")),
            Ok((_, words)) => Ok(words),
            Err(_) => Err(Mismatch::because("the moves of a small position could not be listed in time")),
        }
    }
}

/// That no field is below the corner's.
pub fn at_least(fields: impl Iterator<Item = Term>, corner: &[i64]) -> Formula {
    Formula::all(fields.zip(corner).map(|(field, &least)| Formula::ge(field, i128::from(least))))
}
