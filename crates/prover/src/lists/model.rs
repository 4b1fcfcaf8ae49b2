//! A game on a list with all that is shown of it before any law, and the steps that then make a law true.

use itertools::Itertools;
use lastmove_game::{Budget, Position, Span, Sum};
use lastmove_reader::RuleFailure;
use lastmove_rules::Machine;
use lastmove_terms::{Decider, Factor, Formula, Function, Rewrite, Symbolic, Term, Var};

use super::domain::Measure;
use super::game::{ListGame, Move, Shape, State};
use super::induction::{Induction, Pick};
use super::sample::Sampler;
use super::step::{Goal, Step};
use super::tally::{ByTally, COLUMN, INDEX, Tally, item};
use super::tallying::tallied;
use super::weakening::Region;
use super::witness::Witness;
use crate::Unproved;
use crate::claim::Assertion;
use crate::heaps::LENGTH;
use crate::middle::Table;
use crate::obligation::{
    ESCAPES, KEEPS_VALUE, MAY_DRAW, MISERE_VALUES, MISSES_VALUE, NEGATIVE_VALUE, NO_MOVE_LEFT, NO_WINNING_MOVE,
    WIN_VALUES,
};
use crate::play::Play;
use crate::unproved::Result;

use super::{COMPARED, EXAMPLES, digits, domain, regular, sample, tally};

/// How many positions a law for the middle of the game is fitted to, if it has no other fields, and their greatest length.
const FITTED: usize = 600;
const LONGEST_FITTED: usize = 11;
/// A plan for a move on a subset is cheap to try on a long list, and only there do some of them fail.
const LONGEST_PLANNED: usize = 16;

/// All that is known of a game before any law.
#[derive(Debug)]
pub struct ListModel {
    pub(super) game: ListGame,
    pub(super) asked: Region,
    pub(super) openings: Vec<Step>,
    /// It holds every position that play reaches, the endings included.
    pub(super) domain: Region,
    pub(super) steps: Vec<Step>,
    pub(super) measures: Vec<Measure>,
    /// Where `result` says `WIN`, and `LOSE`, in tallies.
    pub(super) won: Formula,
    pub(super) lost: Formula,
}

/// The ends of `Heaps` are the least and the greatest, which is what a move can be seen to change.
struct SortedEnds;

impl Rewrite for SortedEnds {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor.as_applied(Function::Item) {
            Some([index]) if *index == 0.into() => Tally::over_all(Function::Min, item(INDEX)).term(),
            Some([index]) if index + 1 == LENGTH.into() => Tally::over_all(Function::Max, item(INDEX)).term(),
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

fn in_tallies<T: Symbolic>(expression: &T, shape: &Shape, budget: &Budget) -> T {
    let tallied = tallied(expression, budget);
    if shape.is_sorted() { tallied.rewrite(&mut SortedEnds) } else { tallied }
}

impl Assertion {
    pub(super) fn in_tallies(&self, shape: &Shape, budget: &Budget) -> Self {
        match self {
            Self::Grundy(value) => Self::Grundy(in_tallies(value, shape, budget)),
            _ => Self::Wins(in_tallies(&self.winning(), shape, budget)),
        }
    }

    /// Refuses a law that has a loop which is no tally, before any work is spent on it.
    pub(super) fn check_tallies(&self) -> Result<()> {
        let (law, mut is_whole) = (self.winning(), true);
        law.find(&mut |node| {
            is_whole &= node.binder().is_none_or(|binder| {
                let reads = |place: &Term| place.mentions(binder.var);
                [INDEX, COLUMN].contains(&binder.var) || !tally::places_read(&law).iter().any(reads)
            });
            false
        });
        let reason = "the law is not made of sums, counts, xors and extremes of items and their neighbours";
        if is_whole { Ok(()) } else { Err(Unproved::because(reason)) }
    }
}

pub(super) fn exclude_failures(region: &Region, failures: &[RuleFailure], decider: &mut Decider) -> Result<()> {
    failures.iter().try_for_each(|failure| {
        let (when, reason) = (digits::opened(&failure.when, decider.budget()), failure.obstacle().reason);
        let shown = region.exclude(&when, failure.span, &reason, decider);
        shown.or_else(|_| region.exclude(&tallied(&when, decider.budget()), failure.span, &reason, decider))
    })
}

impl ListModel {
    pub(super) fn read(game: ListGame, decider: &mut Decider) -> Result<Self> {
        let budget = &decider.budget().clone();
        let read = |moves: &[Move], shape: &Shape| -> Result<Vec<Step>> {
            moves.iter().map(|rule| Step::read(rule, &shape.shape(), budget)).collect()
        };
        let (openings, steps) = (read(&game.openings, &game.question)?, read(&game.moves, &game.position)?);
        let asked = domain::of_questions(&game.known, game.question.is_sorted(), budget);
        exclude_failures(&asked, &game.start_failures, decider)?;

        let domain = domain::find(&game, &asked, &openings, &steps, decider)?;
        exclude_failures(&domain, &game.endings.failures, decider)?;
        let [won, lost, drawn] = [&game.endings.won, &game.endings.lost, &game.endings.drawn]
            .map(|it| in_tallies(it, &game.position, budget));
        domain.exclude(&drawn, Span::default(), MAY_DRAW, decider)?;
        let measures = domain::measures(&game, &domain, &steps, decider);
        let model = Self { game, asked, openings, domain, steps, measures: Vec::new(), won, lost };
        let measures = measures.or_else(|why| regular::termination::measures(&model, budget).ok_or(why))?;
        Ok(Self { measures, ..model })
    }

    pub fn covers(&self, question: &Position) -> bool {
        let is_assumed = |state: State| {
            state.items.iter().all(|&item| item >= 0) && state.assignment().holds(&self.game.assumed) == Some(true)
        };
        self.game.question.state(question, &[]).is_some_and(is_assumed)
    }

    /// Whether a position lies in the domain.
    pub(super) fn has(&self, state: &State) -> bool {
        state.assignment().holds(&self.domain.formula()) == Some(true)
    }

    /// What a law of the domain gives: the Grundy value, or else 1 for a win and 0 for a loss. `None` is `END`.
    pub(super) fn value_of(&self, state: Option<&State>, law: impl Fn(&State) -> Option<i128>) -> Option<i128> {
        state.map_or(Some(self.game.misere.into()), |state| self.has(state).then(|| law(state))?)
    }

    pub(super) fn value(&self, sum: &Sum, law: impl Fn(&State) -> Option<i128>) -> Option<i128> {
        match &sum[..] {
            [] => self.value_of(None, law),
            [only] => self.value_of(Some(&self.game.position.state(only, &[])?), law),
            _ => None,
        }
    }

    pub(super) fn winning_move(&self, from: &Sum, law: impl Fn(&State) -> Option<i128>) -> Option<Sum> {
        self.value(from, &law)?;
        self.game.move_to(from, |after| self.value_of(after, &law) == Some(0))
    }

    pub(super) fn has_choices(&self) -> bool {
        self.steps.iter().any(Step::has_choices)
    }

    pub(super) fn playing(&self) -> Formula {
        !&self.won & !&self.lost
    }

    pub(super) fn with_result(&self, law: &Assertion) -> Assertion {
        law.except(&self.lost, false).except(&self.won, true)
    }

    /// The formulas in which the rules test a position.
    pub(super) fn tests(&self) -> Vec<Formula> {
        let guards = self.steps.iter().map(Step::is_legal);
        guards.chain([self.won.clone(), self.lost.clone(), self.domain.formula(), self.asked.formula()]).collect()
    }

    /// The claim, said of an item that a field points to in the place of each of its extremes. Where the last move
    /// bars a heap, it matters whether that is the greatest.
    pub(super) fn of_marked_items(&self, claim: &Formula) -> Vec<Formula> {
        let is_mark = |&word: &usize| {
            let marks = |step: &Step| {
                let mark = step.rule.target.as_ref().and_then(|target| target.words[word].as_var());
                mark.is_some_and(|var| step.indices().contains(&var))
            };
            self.steps.iter().any(marks)
        };
        let of_item = |word: usize| {
            let mark = Term::field(word);
            claim.rewrite(&mut ByTally(|tally: &Tally| if tally.is_extreme() { tally.at(&mark) } else { tally.term() }))
        };
        self.game.position.layout.indices().filter(is_mark).map(of_item).collect()
    }

    /// Small positions in play, and who wins them.
    pub(super) fn table(&self, machine: &mut Machine) -> Result<Table> {
        let (game, shape, mut table) = (&self.game, &self.game.position, Table::new());
        let sampler = |shape| Sampler { longest: LONGEST_FITTED, ..Sampler::new(shape, 3, &self.tests()) };
        let states = sampler(shape).states(&self.domain, FITTED * (1 + 2 * shape.words().len().min(2)));
        let questions = sampler(&game.question).states(&self.asked, COMPARED);
        sample::on_each_board(game, states, &questions, machine, |states, machine| {
            let rows = states.iter().filter(|state| game.ending(state) == Some(None));
            let rows = rows.filter_map(|state| Some((shape.position(state)?, state.assignment())));
            table.extend(Play::new(machine, game.misere).of_outcomes().table(rows)?);
            Ok(())
        })?;
        Ok(table)
    }

    /// Shows that a law in tallies is true of the whole domain, wherever `result` does not end the game.
    pub(super) fn discharge(&self, law: &Assertion, decider: &mut Decider) -> Result<Vec<Pick>> {
        let (shape, playing, misere) = (&self.game.position, self.playing(), self.game.misere);
        let mut induction = Induction { region: &self.domain, steps: &self.steps, decider };
        let mut sampler = Sampler::new(shape, 8, &[self.tests(), vec![law.winning()]].concat());
        if self.has_choices() {
            sampler.longest = LONGEST_PLANNED;
        }
        let samples = sampler.states(&self.domain, EXAMPLES);
        let sum = Tally::over_all(Function::Add, item(INDEX)).term();
        let tests = [law.winning(), playing.clone(), Formula::ge(sum, 1), self.domain.facts.clone()];
        let witnesses = |less: &Term| Witness::suggested_by(&tests, less);

        if let Assertion::Grundy(value) = &self.with_result(law) {
            if misere {
                return Err(Unproved::because(MISERE_VALUES));
            }
            induction.exclude(&self.won, Span::default(), WIN_VALUES)?;
            let other = Term::field(sampler.words);
            return values(&mut induction, &self.steps, &playing, value, &other, &witnesses(&other), &samples);
        }
        let (wins, witnesses) = (law.winning(), witnesses(&0.into()));
        let (losing, to_loss) = (playing.clone() & !&wins, Goal::new(!self.with_result(law).winning(), !misere));
        induction.avoids(&losing, &to_loss, ESCAPES)?;
        let mut winning = playing & wins;
        if misere {
            induction.reaches(&losing, &Goal::new(Formula::TRUE, true), &witnesses, &samples, NO_MOVE_LEFT)?;
            winning = winning & Formula::any(self.steps.iter().map(Step::is_possible));
        }
        induction.reaches(&winning, &to_loss, &witnesses, &samples, NO_WINNING_MOVE)
    }

    /// Shows that the claim is what the law says of each opening. Both are in tallies.
    pub(super) fn conclude(&self, law: &Assertion, claim: &Assertion, decider: &mut Decider) -> Result<()> {
        let mut openings = Induction { region: &self.asked, steps: &self.openings, decider };
        let reason = "the claim may not be a law of the position that a question opens at";
        if let (Assertion::Grundy(value), Assertion::Grundy(claimed)) = (law, claim) {
            let other = Term::from(Var::fresh());
            let differs = Goal { test: Formula::unequal(value, &other), at_end: Formula::unequal(&other, 0) };
            return openings.avoids(&Formula::equal(claimed, other), &differs, reason);
        }
        let to_loss = Goal::new(!law.winning(), !self.game.misere);
        openings.avoids(&claim.winning(), &to_loss, reason)?;
        openings.avoids(&!claim.winning(), &to_loss.opposite(), reason)
    }
}

/// Shows that `value` is the Grundy value. The induction has at least all the moves, and `sure` has only real ones.
/// `other` is the word after those of a position.
pub fn values(
    induction: &mut Induction<'_>,
    sure: &[Step],
    playing: &Formula,
    value: &Term,
    other: &Term,
    witnesses: &[Witness],
    samples: &[State],
) -> Result<Vec<Pick>> {
    induction.exclude(&(playing.clone() & Formula::lt(value, 0)), Span::default(), NEGATIVE_VALUE)?;
    let to_other = Goal { test: Formula::equal(value, other), at_end: Formula::equal(other, 0) };
    induction.avoids(&(playing.clone() & to_other.test.clone()), &to_other, KEEPS_VALUE)?;

    let with_smaller = |(at, state): (usize, &State)| {
        let smaller = (at as i128).checked_rem(state.assignment().term(value)?)?;
        Some(State { words: [&state.words[..], &[smaller]].concat(), items: state.items.clone() })
    };
    let samples = samples.iter().enumerate().filter_map(with_smaller).collect_vec();
    let from = playing.clone() & Formula::ge(other, 0) & Formula::lt(other, value);
    Induction { steps: sure, region: induction.region, decider: induction.decider }.reaches(
        &from,
        &to_other,
        witnesses,
        &samples,
        MISSES_VALUE,
    )
}
