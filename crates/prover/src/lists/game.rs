//! A game whose positions are a list, or a string, and some integers.
//!
//! Its formulas speak of the list's [`LENGTH`] and its items, and of the other fields as words. The list's own word is
//! not used.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_game::{Budget, Kind, Outcome, Position, Span, Sum, Value};
use lastmove_ir::{Entry, Program};
use lastmove_reader::{
    Container, Event, ItemOrder, Obstacle, Piece, RuleFailure, Rules, SequenceField, SymbolicValue, WordLayout,
    fields_of, push_words, read_answer, read_moves,
};
use lastmove_rules::Game;
use lastmove_terms::{
    Assignment, Binder, Formula, Function, Notation, Rewrite, Set, Subexpression, Symbolic, Term, Var,
};

use super::tally::{INDEX, indices, item};
use crate::editorial::numbered;
use crate::heaps::LENGTH;
use crate::model::start_failures;

/// The fields of a position or a question.
#[derive(Debug)]
pub struct Shape {
    pub layout: WordLayout,
    pub list: SequenceField,
    pub names: HashMap<Var, String>,
}

/// A position or a question as numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    pub words: Vec<i128>,
    pub items: Vec<i128>,
}

/// Some items of a new list: `value for binders if guard`.
#[derive(Clone, Debug)]
pub struct Run {
    pub binders: Vec<Binder>,
    pub guard: Formula,
    pub value: Term,
}

/// The position that a move leads to.
#[derive(Clone, Debug)]
pub struct Target {
    pub words: Vec<Term>,
    pub runs: Vec<Run>,
    /// Whether the runs make `Heaps`, which are sorted afterwards.
    pub is_sorted: bool,
}

/// One `yield`: for all values of the binders that satisfy the guard, there is this move.
#[derive(Clone, Debug)]
pub struct Move {
    pub binders: Vec<Binder>,
    pub guard: Formula,
    /// `None` is `END`.
    pub target: Option<Target>,
    pub span: Span,
}

#[derive(Debug)]
pub struct ListGame {
    pub position: Shape,
    pub question: Shape,
    pub moves: Vec<Move>,
    /// What `result` says, and how the rules can fail. It has no clauses.
    pub endings: Rules,
    pub misere: bool,
    /// Exactly one of these applies to each question.
    pub openings: Vec<Move>,
    pub start_failures: Vec<RuleFailure>,
    /// What a proof assumes of a question's words: without `valid`, that none is negative. No item may be either.
    pub assumed: Formula,
    /// All that is known of a question, `assumed` included.
    pub known: Formula,
}

impl State {
    pub fn assignment(&self) -> Assignment {
        let mut at = Assignment::new(&self.words);
        at.set(LENGTH, self.items.len() as i128);
        at.items.clone_from(&self.items);
        at.fuel += 256 * self.items.len();
        at
    }
}

impl Shape {
    pub fn new(layout: WordLayout) -> Result<Self, Obstacle> {
        let list = layout.sequence.ok_or_else(|| Obstacle::because("the question or the position has no list"))?;
        let mut names: HashMap<Var, String> = (0..).map(Var).zip(layout.names.iter().cloned()).collect();
        let own =
            [(LENGTH, &*layout.names[list.word]), (Notation::SEQUENCE, &layout.fields[list.field].name), (INDEX, "i")];
        names.extend(own.map(|(var, name)| (var, name.to_owned())));
        if layout.sequence_kind() == Some(&Kind::Str) {
            names.insert(Notation::TEXT, String::new());
        }
        Ok(Self { layout, list, names })
    }

    pub fn kind(&self) -> &Kind {
        &self.layout.fields[self.list.field].kind
    }

    pub fn is_sorted(&self) -> bool {
        *self.kind() == Kind::Heaps
    }

    /// What holds of the words and the length, by their types.
    pub fn shape(&self) -> Formula {
        self.own(&self.layout.shape)
    }

    /// The words, apart from that of the list.
    pub fn words(&self) -> Vec<Term> {
        self.layout.indices().filter(|&word| word != self.list.word).map(Term::field).collect()
    }

    /// What the reader has said of these fields, in terms of [`LENGTH`].
    pub fn own<T: Symbolic>(&self, expression: &T) -> T {
        expression.substitute(Var(self.list.word as u64), LENGTH)
    }

    pub fn failure(&self, failure: &RuleFailure) -> RuleFailure {
        RuleFailure { when: self.own(&failure.when), ..failure.clone() }
    }

    pub fn board<'s>(&self, state: &'s State) -> &'s [i128] {
        &state.words[self.layout.own_words()..]
    }

    /// A position does not know its board, so there is no state unless the words of that are given.
    pub fn state(&self, position: &Position, board: &[i128]) -> Option<State> {
        let items = match position.get(self.list.field)? {
            Value::Str(text) => text.chars().map(|letter| u32::from(letter).into()).collect(),
            Value::Tuple(items) => items.iter().map(|item| item.word().map(i128::from)).collect::<Option<_>>()?,
            _ => return None,
        };
        let mut rest = position.clone();
        rest.0[self.list.field] = Value::ints([0]);
        Some(State { words: self.layout.parts(&rest, board)?.pop()?, items })
    }

    pub fn position(&self, state: &State) -> Option<Position> {
        let mut position = self.layout.position(&state.words)?;
        let items = state.items.iter();
        position.0[self.list.field] = match self.kind() {
            Kind::Str => Value::Str(items.map(|&code| char::from_u32(code.try_into().ok()?)).collect::<Option<_>>()?),
            _ => Value::ints(items.map(|&item| item.try_into().ok()).collect::<Option<Vec<_>>>()?),
        };
        Some(position)
    }

    /// The position that `value` is, said in the terms of `source`. It is `Some(None)` for `END`.
    fn target(&self, value: &SymbolicValue, board: &[Term], source: &Self) -> Option<Option<Target>> {
        if matches!(value, SymbolicValue::Items(items) if items.class == Container::Split && items.pieces.is_empty()) {
            return Some(None);
        }
        let (fields, mut words) = (fields_of(value, &self.layout)?, Vec::new());
        for (at, (field, value)) in self.layout.fields.iter().zip(&fields).enumerate() {
            if at == self.list.field { words.push(0.into()) } else { push_words(&field.kind, value, &mut words)? }
        }
        let is_text = *self.kind() == Kind::Str;
        let items = match fields[self.list.field] {
            text if is_text => text.letters()?,
            SymbolicValue::Items(items) if matches!(items.class, Container::Tuple | Container::List) => {
                (**items).clone()
            }
            _ => return None,
        };
        if items.order > if self.is_sorted() { ItemOrder::Shuffled } else { ItemOrder::Exact } {
            return None;
        }
        let run = |piece: &Piece| {
            let value = if is_text { piece.value.code()? } else { piece.value.term()? };
            Some(Run {
                binders: source.binders(&piece.binders),
                guard: source.own(&piece.guard),
                value: source.own(&value),
            })
        };
        let words = words.iter().chain(board).map(|word| source.own(word)).collect();
        Some(Some(Target {
            words,
            runs: items.pieces.iter().map(run).collect::<Option<_>>()?,
            is_sorted: self.is_sorted(),
        }))
    }

    fn binders(&self, binders: &[Binder]) -> Vec<Binder> {
        binders.iter().map(|binder| Binder { var: binder.var, set: self.own(&binder.set) }).collect()
    }

    /// The moves from `source` to positions of this shape.
    fn moves(&self, events: &[Event<SymbolicValue>], board: &[Term], source: &Self) -> Result<Vec<Move>, Obstacle> {
        let mut moves = Vec::new();
        for event in events {
            let strange = || Obstacle::new(event.span, "the prover cannot follow what list this move leaves");
            for (case, value) in event.what.cases().ok_or_else(strange)? {
                let guard = source.own(&(event.guard.clone() & case));
                if guard != Formula::FALSE {
                    let target = self.target(&value, board, source).ok_or_else(strange)?;
                    moves.push(Move { binders: source.binders(&event.binders), guard, target, span: event.span });
                }
            }
        }
        Ok(moves)
    }
}

/// The variables of a run or a move are its own, so they are left as they are.
fn rewritten(binders: &[Binder], how: &mut impl Rewrite) -> Vec<Binder> {
    binders.iter().map(|binder| Binder { var: binder.var, set: binder.set.rewrite(how) }).collect()
}

impl Symbolic for Run {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        self.binders.iter().any(|binder| binder.set.find(test)) || self.guard.find(test) || self.value.find(test)
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        Self { binders: rewritten(&self.binders, how), guard: self.guard.rewrite(how), value: self.value.rewrite(how) }
    }
}

impl Symbolic for Move {
    fn find<'a>(&'a self, test: &mut dyn FnMut(Subexpression<'a>) -> bool) -> bool {
        self.binders.iter().any(|binder| binder.set.find(test))
            || self.guard.find(test)
            || self.target.iter().any(|target| {
                target.words.iter().any(|word| word.find(test)) || target.runs.iter().any(|run| run.find(test))
            })
    }

    fn rewrite(&self, how: &mut impl Rewrite) -> Self {
        let target = self.target.as_ref().map(|target| Target {
            words: target.words.iter().map(|word| word.rewrite(how)).collect(),
            runs: target.runs.iter().map(|run| run.rewrite(how)).collect(),
            is_sorted: target.is_sorted,
        });
        Self { binders: rewritten(&self.binders, how), guard: self.guard.rewrite(how), target, span: self.span }
    }
}

impl Run {
    pub fn range(&self) -> Option<(&Term, &Term)> {
        match &self.binders[..] {
            [Binder { set: Set::Range { start, stop: Some(stop), step: 1 }, .. }] => Some((start, stop)),
            _ => None,
        }
    }

    /// How many items it has.
    fn count(&self) -> Term {
        let sum = |inner, binder: &Binder| Term::fold(Function::Add, binder.clone(), inner);
        self.binders.iter().rfold(self.guard.clone().into(), sum)
    }
}

impl Target {
    pub fn length(&self) -> Term {
        self.runs.iter().fold(0.into(), |length: Term, run| length + run.count())
    }

    /// The index at which each run begins and then the length, if each is one item or has one for each of a range.
    pub fn offsets(&self) -> Option<Vec<Term>> {
        let mut offsets = vec![Term::from(0)];
        for run in &self.runs {
            let count = match run.range() {
                _ if self.is_sorted || run.guard != Formula::TRUE => return None,
                Some((start, stop)) => (stop - start).binary(Function::Max, 0),
                None => run.binders.is_empty().then(|| 1.into())?,
            };
            offsets.push(&offsets[offsets.len() - 1] + count);
        }
        Some(offsets)
    }

    /// The item at an index of the new list, given where the runs begin.
    pub fn item_at(&self, offsets: &[Term], index: &Term) -> Term {
        let inside = self.runs.iter().enumerate().rfold(0.into(), |later, (at, run)| {
            let here = match run.range() {
                Some((start, _)) => run.value.substitute(run.binders[0].var, index - &offsets[at] + start),
                None => run.value.clone(),
            };
            Term::choose(Formula::lt(index, &offsets[at + 1]), here, later)
        });
        Term::choose(Formula::lt(index, 0), 0.into(), inside)
    }

    /// The position, for these values of the move's variables.
    pub fn state(&self, at: &mut Assignment) -> Option<State> {
        let mut items = Vec::new();
        for run in &self.runs {
            at.for_all(&run.binders, &run.guard, &mut |at| at.term(&run.value).map(|value| items.push(value)))?;
        }
        if self.is_sorted {
            items.sort_unstable();
        }
        Some(State { words: at.terms(&self.words)?, items })
    }
}

/// What all these moves leave from one position, with `None` for `END`, unless that is too long to list.
pub fn successors(moves: &[Move], from: &State) -> Option<Vec<Option<State>>> {
    let (mut at, mut found) = (from.assignment(), Vec::new());
    for Move { binders, guard, target, .. } in moves {
        at.for_all(binders, guard, &mut |at| {
            found.push(if let Some(target) = target { Some(target.state(at)?) } else { None });
            Some(())
        })?;
    }
    Some(found.into_iter().sorted().dedup().collect())
}

impl ListGame {
    /// Where the compiled `product` or `combinations` is beyond the reader, it is given their definitions.
    pub fn of(game: &Game, budget: &Budget) -> Result<Self, Obstacle> {
        Self::read(game.program(), game.misere()).or_else(|obstacle| match game.program_for_proof(budget) {
            Ok(Some(program)) => Self::read(&program, game.misere()),
            _ => Err(obstacle),
        })
    }

    pub fn read(program: &Program, misere: bool) -> Result<Self, Obstacle> {
        let mut position = Shape::new(WordLayout::of(program, Entry::Moves)?)?;
        let question = Shape::new(WordLayout::new(&program.question)?)?;
        let behaviour = read_moves(program, &position.layout)?;
        let board = &position.layout.terms()[position.layout.own_words()..];
        let moves = position.moves(&behaviour.yields, board, &position)?;
        let mut endings = Rules::with_result(program, &position.layout, Vec::new(), behaviour)?;
        for ending in [&mut endings.won, &mut endings.lost, &mut endings.drawn] {
            *ending = position.own(ending);
        }
        endings.failures = endings.failures.iter().map(|failure| position.failure(failure)).collect();
        for Move { binders, .. } in &moves {
            let mut taken = Vec::new();
            for Binder { var, .. } in binders {
                let name = endings.names.get(var).map_or("x", String::as_str);
                taken.extend(numbered(name).find(|name| !taken.contains(name)));
            }
            position.names.extend(binders.iter().map(|binder| binder.var).zip(taken));
        }

        let (openings, start_failures) = Self::read_start(program, &position, &question)?;
        let (valid, assumed) = match read_answer(program, Entry::Valid) {
            // A question for which `valid` fails is never answered.
            Ok(Some((answer, failures))) => {
                (Formula::all(failures.into_iter().map(|it| !it.when)) & Formula::unequal(answer, 0), Formula::TRUE)
            }
            Ok(None) => (Formula::TRUE, Formula::all(question.words().iter().map(|word| Formula::ge(word, 0)))),
            Err(_) => (Formula::TRUE, Formula::TRUE),
        };
        let known = question.shape() & question.own(&valid) & assumed.clone();
        Ok(Self { position, question, moves, endings, misere, openings, start_failures, assumed, known })
    }

    fn read_start(
        program: &Program,
        position: &Shape,
        question: &Shape,
    ) -> Result<(Vec<Move>, Vec<RuleFailure>), Obstacle> {
        let Some(start) = lastmove_reader::read(program, Entry::Start, &WordLayout::of(program, Entry::Start)?)? else {
            let (index, mut words) = (Binder::fresh(indices()), position.layout.terms());
            words[position.list.word] = 0.into();
            let runs = vec![Run { value: item(index.var), guard: Formula::TRUE, binders: vec![index] }];
            let target = Some(Target { words, runs, is_sorted: position.is_sorted() });
            return Ok((
                vec![Move { binders: Vec::new(), guard: Formula::TRUE, target, span: Span::default() }],
                Vec::new(),
            ));
        };
        let openings = position.moves(&start.yields, &start.board, question)?;
        if openings.iter().any(|opening| !opening.binders.is_empty()) {
            return Err(Obstacle::new(start.span, "the prover cannot follow what position `start` gives"));
        }
        Ok((openings, start_failures(program, &start).iter().map(|failure| question.failure(failure)).collect()))
    }

    /// What `result` says of a position. It is `None` if the rules may fail there.
    pub fn ending(&self, state: &State) -> Option<Option<Outcome>> {
        RuleFailure::none_applies(&self.endings.failures, &mut state.assignment()).then(|| self.result(state))?
    }

    /// The same where the rules are known not to fail.
    fn result(&self, state: &State) -> Option<Option<Outcome>> {
        let (mut at, rules) = (state.assignment(), &self.endings);
        for (outcome, when) in [(Outcome::Win, &rules.won), (Outcome::Loss, &rules.lost), (Outcome::Draw, &rules.drawn)]
        {
            if at.holds(when)? {
                return Some(Some(outcome));
            }
        }
        Some(None)
    }

    /// A move to a position that passes the test, if the moves are few enough to list. `None` is `END`.
    pub fn move_to(&self, from: &Sum, test: impl Fn(Option<&State>) -> bool) -> Option<Sum> {
        let after = successors(&self.moves, &self.in_play(from)?)?.into_iter().find(|after| test(after.as_ref()))?;
        self.sum(after.as_ref())
    }

    /// The one position of a sum, unless `result` ends the game there. The rules must not fail at it.
    pub fn in_play(&self, sum: &Sum) -> Option<State> {
        let [position] = &sum[..] else { return None };
        self.position.state(position, &[]).filter(|state| self.result(state) == Some(None))
    }

    /// What a move leaves, where `None` is `END`.
    pub fn sum(&self, after: Option<&State>) -> Option<Sum> {
        after.iter().map(|after| self.position.position(after)).collect::<Option<_>>().map(Sum)
    }

    /// Something about a question, said of the position that it opens. It is `None` unless `start` passes on each
    /// field that it speaks of. Nothing rests on this: it only suggests what may be true in play.
    pub fn passed_on<T: Symbolic>(&self, expression: &T) -> Option<T> {
        let (opened, lost) = (&self.openings.first()?.target.as_ref()?.words, Var::fresh());
        let place = |word: &Term| opened.iter().position(|it| it == word).map_or(lost.into(), Term::field);
        Some(expression.at(&self.question.layout.terms().iter().map(place).collect_vec()))
            .filter(|it| !it.mentions(lost))
    }
}
