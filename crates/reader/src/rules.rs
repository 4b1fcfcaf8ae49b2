//! The rules of a game in clause normal form.

use std::collections::HashMap;
use std::rc::Rc;

use lastmove_game::{Kind, Outcome, Span};
use lastmove_ir::{Const, Entry, Program};
use lastmove_terms::{Assignment, Binder, Formula, Knowledge, Symbolic, Term, Var};

use crate::interpreter::{self, Behaviour, Container, Event, ItemOrder, Items, SymbolicValue};
use crate::{Obstacle, WordLayout};

const STRANGE_POSITION: &str = "the prover cannot follow what position this is";

/// One `yield`: for all values of the binders that satisfy the guard, there is this move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// Outermost first: a set may mention the fields and the variables before it.
    pub binders: Vec<Binder>,
    /// It includes every `if`, `continue`, `break` and `return` on the way, but not `result`.
    pub guard: Formula,
    /// The words of each position that the move leaves: one position, several for a `split`, or none for `END`.
    pub parts: Vec<Vec<Term>>,
    /// What the move earns. It is zero unless the game is for points.
    pub points: Term,
    pub span: Span,
}

/// A way in which a function can raise, never return or do what the reader cannot tell. Elsewhere it does none of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleFailure {
    /// A formula about the function's parameters alone.
    pub when: Formula,
    /// What happens, such as "divide by zero".
    pub what: &'static str,
    pub span: Span,
}

/// What `moves` and `result` do, exactly and for every position at which no failure applies.
///
/// Word `i` of the position is [`Term::field`]`(i)`. An integer or a truth value is one word, a record is the words
/// of its items, and a tree is two: its size and its root's degree.
#[derive(Clone, Debug)]
pub struct Rules {
    pub clauses: Vec<Clause>,
    /// Where `result` returns `WIN`. It is [`Formula::FALSE`] if there is no `result`, as are the next two.
    pub won: Formula,
    pub lost: Formula,
    /// In a game for points the last move wins nothing, so this is wherever `result` ends it.
    pub drawn: Formula,
    /// What the player to move earns there.
    pub final_points: Term,
    pub failures: Vec<RuleFailure>,
    /// The names that the file gives to fields and bound variables.
    pub names: HashMap<Var, String>,
}

impl RuleFailure {
    /// Whether it is certain that none of these failures happens at this position.
    pub fn none_applies(failures: &[Self], at: &mut Assignment) -> bool {
        failures.iter().all(|failure| at.holds(&failure.when) == Some(false))
    }

    /// What to say if it cannot be excluded.
    pub fn obstacle(&self) -> Obstacle {
        Obstacle::new(self.span, format!("the prover cannot show that this does not {}", self.what))
    }
}

impl From<Event<&'static str>> for RuleFailure {
    fn from(event: Event<&'static str>) -> Self {
        Self { when: Formula::exists(&event.binders, event.guard), what: event.what, span: event.span }
    }
}

impl Clause {
    /// Whether some move of this clause satisfies `test`.
    pub fn exists(&self, test: Formula) -> Formula {
        Formula::exists(&self.binders, self.guard.clone() & test)
    }

    /// The words of what each of its moves leaves from this position.
    pub fn moves(&self, at: &mut Assignment) -> Option<Vec<Vec<Vec<i128>>>> {
        self.each_move(at, |at| self.parts_at(at))
    }

    /// What `observe` says of each of its moves from this position.
    pub fn each_move<T>(&self, at: &mut Assignment, observe: impl Fn(&mut Assignment) -> Option<T>) -> Option<Vec<T>> {
        let mut seen = Vec::new();
        at.for_all(&self.binders, &self.guard, &mut |at| observe(at).map(|it| seen.push(it)))?;
        Some(seen)
    }

    /// The words of what one move leaves, once its variables have values.
    pub fn parts_at(&self, at: &mut Assignment) -> Option<Vec<Vec<i128>>> {
        self.parts.iter().map(|part| at.terms(part)).collect()
    }

    /// One that earns no points.
    pub fn new(binders: Vec<Binder>, guard: Formula, parts: Vec<Vec<Term>>, span: Span) -> Self {
        Self { binders, guard, parts, points: 0.into(), span }
    }

    /// The clauses of a `yield` of positions with this layout, each followed by the words of the board.
    pub fn of(event: &Event<SymbolicValue>, layout: &WordLayout, board: &[Term]) -> Result<Vec<Self>, Obstacle> {
        let strange = || Obstacle::new(event.span, STRANGE_POSITION);
        let clause = |(case, value): (Formula, SymbolicValue)| {
            let parts = parts_of(&value)?
                .into_iter()
                .map(|part| Some([&words_of(part, layout)?, board].concat()))
                .collect::<Option<_>>()?;
            Some(Self::new(event.binders.clone(), event.guard.clone() & case, parts, event.span))
        };
        let possible = |case: &(Formula, SymbolicValue)| event.guard.clone() & case.0.clone() != Formula::FALSE;
        let cases = event.what.cases().ok_or_else(strange)?;
        cases.into_iter().filter(possible).map(clause).collect::<Option<_>>().ok_or_else(strange)
    }

    /// The same for a `yield` that may be of a `gain`.
    fn with_points(event: &Event<SymbolicValue>, layout: &WordLayout, board: &[Term]) -> Result<Vec<Self>, Obstacle> {
        let mut clauses = Vec::new();
        for (case, value) in event.what.cases().ok_or_else(|| Obstacle::new(event.span, STRANGE_POSITION))? {
            let (points, what) = match value {
                SymbolicValue::Gain(points, position) => (points, Rc::unwrap_or_clone(position)),
                position => (0.into(), position),
            };
            let plain = Self::of(&Event { guard: event.guard.clone() & case, what, ..event.clone() }, layout, board)?;
            clauses.extend(plain.into_iter().map(|clause| Self { points: points.clone(), ..clause }));
        }
        Ok(clauses)
    }
}

/// The points of a `gain` that `result` returns. It is zero wherever that returns something else.
fn points_of(returned: &SymbolicValue) -> Term {
    match returned {
        SymbolicValue::Gain(points, _) => points.clone(),
        SymbolicValue::Choice(choice) => {
            Term::choose(choice.test.clone(), points_of(&choice.then), points_of(&choice.otherwise))
        }
        _ => 0.into(),
    }
}

/// The positions of a move.
fn parts_of(value: &SymbolicValue) -> Option<Vec<&SymbolicValue>> {
    match value {
        SymbolicValue::Items(items) if items.class == Container::Split => {
            Some(items.listed()?.into_iter().map(parts_of).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => Some(vec![value]),
    }
}

/// The items of a tuple or a list that has exactly `count`.
fn record(value: &SymbolicValue, count: usize) -> Option<Vec<&SymbolicValue>> {
    match value {
        SymbolicValue::Items(items)
            if matches!(**items, Items { class: Container::Tuple | Container::List, order: ItemOrder::Exact, .. }) =>
        {
            items.fixed().filter(|all| all.len() == count)
        }
        _ => None,
    }
}

/// The value of each field of a position.
pub fn fields_of<'v>(position: &'v SymbolicValue, layout: &WordLayout) -> Option<Vec<&'v SymbolicValue>> {
    if layout.fields.len() == 1 { Some(vec![position]) } else { record(position, layout.fields.len()) }
}

/// The words of a position that has no sequence.
pub fn words_of(position: &SymbolicValue, layout: &WordLayout) -> Option<Vec<Term>> {
    let mut words = Vec::new();
    for (field, value) in layout.fields.iter().zip(fields_of(position, layout)?) {
        push_words(&field.kind, value, &mut words)?;
    }
    Some(words)
}

/// Appends the words of a value of this kind.
pub fn push_words(kind: &Kind, value: &SymbolicValue, words: &mut Vec<Term>) -> Option<()> {
    match (kind, value) {
        (Kind::Int, _) | (Kind::Bool, SymbolicValue::Bool(_)) => words.push(value.term()?),
        (Kind::Tree, SymbolicValue::Tree { size, degree, .. }) => words.extend([size.clone(), degree.clone()]),
        (Kind::Record(kinds), _) => {
            kinds.iter().zip(record(value, kinds.len())?).try_for_each(|(kind, item)| push_words(kind, item, words))?;
        }
        _ => return None,
    }
    Some(())
}

impl Rules {
    /// Reads a game for the last move whose fields are integers, truth values, records of those, or one tree, and whose
    /// rules read no board.
    pub fn read(program: &Program) -> Result<Self, Obstacle> {
        check_last_move(program)?;
        Self::with_layout(program, &WordLayout::new(&program.fields)?)
    }

    /// Rules that are right only at the positions whose words all lie in `0..limit`. A loop through the Fibonacci
    /// numbers or the factorials has no general round, but it has few below a limit.
    pub fn read_below(program: &Program, limit: i128) -> Result<Self, Obstacle> {
        check_last_move(program)?;
        Self::with_layout(program, &WordLayout::new(&program.fields)?.below(limit))
    }

    /// Like [`Rules::read`], but the game may be for points, and may read the board that `layout` has words for.
    pub fn with_layout(program: &Program, layout: &WordLayout) -> Result<Self, Obstacle> {
        let board = &layout.terms()[layout.own_words()..];
        if layout.sequence.is_some() {
            return Err(Obstacle::because("a position that is a sequence has no clause form"));
        }
        let moves = read_yields(program, layout)?;
        let read = if program.scores { Clause::with_points } else { Clause::of };
        let clauses = moves.yields.iter().map(|event| read(event, layout, board)).collect::<Result<Vec<_>, _>>()?;
        Self::with_result(program, layout, clauses.concat(), moves)
    }

    /// The rules that have these clauses for what `moves` does, and the file's `result`.
    pub fn with_result(
        program: &Program,
        layout: &WordLayout,
        clauses: Vec<Clause>,
        moves: Behaviour,
    ) -> Result<Self, Obstacle> {
        let mut rules = Self::without_result(clauses, Vec::new(), moves.names);
        rules.names.extend((0..).map(Var).zip(layout.names.iter().cloned()));
        if let Some(result) = interpreter::read(program, Entry::Result, layout)? {
            let says = |value: &SymbolicValue, outcome: Outcome| match value {
                SymbolicValue::Gain(_, left) => outcome == Outcome::Draw && **left == SymbolicValue::end(),
                _ => !program.scores && *value == SymbolicValue::Other(Const::Str(outcome.name().into())),
            };
            let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
            [rules.won, rules.lost, rules.drawn] =
                outcomes.map(|outcome| result.returned.when(&|value| says(value, outcome)));
            rules.final_points = points_of(&result.returned);
            let is_result = |value: &SymbolicValue| outcomes.into_iter().any(|outcome| says(value, outcome));
            let when = result.returned.when(&|value| *value != SymbolicValue::NONE && !is_result(value));
            rules.failures.extend(result.failures.into_iter().map(RuleFailure::from));
            rules.failures.push(RuleFailure { when, what: "return something that is no result", span: result.span });
        }
        let playing = !rules.over();
        let during_play = |failure: RuleFailure| RuleFailure { when: playing.clone() & failure.when, ..failure };
        rules.failures.extend(moves.failures.into_iter().map(RuleFailure::from).map(during_play));
        rules.failures.retain(|failure| failure.when != Formula::FALSE);
        Ok(rules)
    }

    pub fn without_result(clauses: Vec<Clause>, failures: Vec<RuleFailure>, names: HashMap<Var, String>) -> Self {
        let [won, lost, drawn] = [Formula::FALSE; 3];
        Self { clauses, won, lost, drawn, final_points: 0.into(), failures, names }
    }

    /// The first failure that is not evidently impossible, without automata, at the positions that satisfy `domain`.
    pub fn possible_failure(&self, domain: &Formula) -> Option<&RuleFailure> {
        let known = Knowledge::of([domain]);
        self.failures.iter().find(|failure| !known.shows(&!&failure.when))
    }

    /// Where `result` says that the game is over.
    pub fn over(&self) -> Formula {
        Formula::any([&self.won, &self.lost, &self.drawn].map(Formula::clone))
    }
}

fn check_last_move(program: &Program) -> Result<(), Obstacle> {
    match program.scores {
        true => Err(Obstacle::because("the prover reads a game for points only where a position is a few integers")),
        false => Ok(()),
    }
}

/// What `moves` does in a game for the last move.
pub fn read_moves(program: &Program, layout: &WordLayout) -> Result<Behaviour, Obstacle> {
    check_last_move(program)?;
    read_yields(program, layout)
}

fn read_yields(program: &Program, layout: &WordLayout) -> Result<Behaviour, Obstacle> {
    interpreter::read(program, Entry::Moves, layout)?.ok_or_else(|| Obstacle::because("the game has no `moves`"))
}

/// The value that `valid` or a law returns, and the ways in which it can fail instead. Of a question
/// with a string, `valid` may come out true in more places than it is, and fail in fewer.
pub fn read_answer(program: &Program, entry: Entry) -> Result<Option<(Term, Vec<RuleFailure>)>, Obstacle> {
    let Some(reading) = interpreter::read(program, entry, &WordLayout::new(&program.question)?)? else {
        return Ok(None);
    };
    let strange = || Obstacle::new(reading.span, format!("the prover cannot follow what `{}` returns", entry.name()));
    let mut answer = reading.returned.term().ok_or_else(strange)?;
    let is_known = |formula: &Formula| !reading.unknowns.iter().any(|&var| formula.mentions(var));
    if !reading.unknowns.is_empty() {
        answer = Formula::all(Formula::unequal(answer, 0).conjuncts().iter().filter(|it| is_known(it)).cloned()).into();
    }
    Ok(Some((answer, reading.failures.into_iter().map(RuleFailure::from).filter(|it| is_known(&it.when)).collect())))
}

/// The file's `valid` as a formula about the question's words, if it cannot fail. Without one, it is `TRUE`.
pub fn valid_formula(program: &Program) -> Result<Formula, Obstacle> {
    let Some((answer, failures)) = read_answer(program, Entry::Valid)? else { return Ok(Formula::TRUE) };
    match failures.first() {
        Some(failure) => Err(Obstacle::new(failure.span, format!("`valid` may {}", failure.what))),
        None => Ok(Formula::unequal(answer, 0)),
    }
}
