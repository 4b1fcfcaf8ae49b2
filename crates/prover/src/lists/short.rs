//! Proves a law of who wins for one short length at a time, and items of any size.
//!
//! With its length fixed a list is a few integers, and every loop over it can be written out. So neither need the moves
//! be edits, nor the law be made of tallies. That is a whole proof where `valid` bounds the length, and else a part of one.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_game::{Budget, Field, Kind, Position, Span, Sum};
use lastmove_reader::RuleFailure;
use lastmove_rules::{Entry, Game};
use lastmove_terms::{Binder, Decider, Factor, Formula, Function, Lemma, Rewrite, Set, Symbolic, Term, Var};

use super::game::{ListGame, State};
use super::sample::{Sampler, compare_rules};
use super::tally::always;
use super::weakening::Region;
use super::{COMPARED, is_natural};
use crate::claim::{Assertion, Reading};
use crate::heaps::LENGTH;
use crate::obligation::{ESCAPES, MAY_DRAW, MAY_NOT_END, NO_MOVE_LEFT, NO_WINNING_MOVE};
use crate::unproved::Result;
use crate::{Section, Unproved};

/// The longest list that is tried, the longest loop that is written out, and the most moves that this may make.
const LONGEST: usize = 4;
const MOST_ROUNDS: usize = 2 * LONGEST;
const MOST_MOVES: usize = 400;
/// A variable that a loop carries may grow manyfold in each round. It is written out up to so many nodes.
const LARGEST_CARRIED: usize = 200;

/// Puts terms in the place of the list's items, and writes out the short loops.
struct Unrolling<'a>(&'a [Term]);

/// The members of a set, if they are a few constants.
fn members(set: &Set) -> Option<Vec<i128>> {
    let Set::Range { start, stop: Some(stop), step } = set else { return None };
    let (start, stop) = (start.as_constant()?, stop.as_constant()?);
    let all = std::iter::successors(Some(start), |value| value.checked_add(*step));
    let all = all.take_while(|&value| if *step > 0 { value < stop } else { value > stop });
    Some(all.take(MOST_ROUNDS + 1).collect_vec()).filter(|all| all.len() <= MOST_ROUNDS)
}

impl Unrolling<'_> {
    fn rounds<T: Symbolic>(&mut self, binder: &Binder, body: &T) -> Option<Vec<(i128, T)>> {
        let values = members(&binder.set.rewrite(self))?;
        Some(values.into_iter().map(|value| (value, body.substitute(binder.var, value).rewrite(self))).collect())
    }
}

impl Rewrite for Unrolling<'_> {
    fn factor(&mut self, factor: &Factor) -> Term {
        match factor {
            Factor::Var(LENGTH) => (self.0.len() as i128).into(),
            Factor::Apply(Function::Item, index) => {
                let (index, items) = (index[0].rewrite(self), self.0.iter().enumerate());
                items.rfold(0.into(), |later, (at, it)| {
                    Term::choose(Formula::equal(&index, at as i128), it.clone(), later)
                })
            }
            Factor::Fold(function, fold) if let Some(rounds) = self.rounds(&fold.binder, &fold.body) => {
                rounds.into_iter().map(|round| round.1).reduce(|a, b| a.binary(*function, b)).unwrap_or_default()
            }
            Factor::First(search) if let Some(rounds) = self.rounds(&search.binder, &search.body) => {
                rounds.into_iter().rfold(0.into(), |later, (value, test)| Term::choose(test, value.into(), later))
            }
            Factor::Carried(recurrence) if let Some(rounds) = members(&recurrence.binder.set.rewrite(self)) => {
                let mut values = recurrence.first.iter().map(|value| value.rewrite(self)).collect_vec();
                for index in rounds {
                    if values.iter().any(|value| value.exceeds(LARGEST_CARRIED)) {
                        return factor.descend(self);
                    }
                    values = recurrence.round(&index.into(), &values).iter().map(|it| it.rewrite(self)).collect();
                }
                values.swap_remove(0)
            }
            _ => factor.descend(self),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Exists(search) if let Some(rounds) = self.rounds(&search.binder, &search.body) => {
                Formula::any(rounds.into_iter().map(|round| round.1))
            }
            _ => formula.descend(self),
        }
    }
}

fn of_items<T: Symbolic>(expression: &T, items: &[Term]) -> T {
    expression.rewrite(&mut Unrolling(items))
}

/// One way to write out some loops: the values of the short ones, and the others.
#[derive(Clone, Default)]
struct Round {
    values: Vec<(Factor, Term)>,
    open: Vec<Binder>,
}

impl Round {
    fn of<T: Symbolic>(&self, expression: &T, items: &[Term]) -> T {
        of_items(&expression.replace(&self.values), items)
    }

    /// The rounds of these further loops.
    fn within(&self, binders: &[Binder], items: &[Term]) -> Option<Vec<Self>> {
        let [binder, inner @ ..] = binders else { return Some(vec![self.clone()]) };
        let (set, mut all) = (self.of(&binder.set, items), Vec::new());
        let Some(values) = members(&set) else {
            let open = [&self.open[..], &[Binder { var: binder.var, set }]].concat();
            return Self { open, values: self.values.clone() }.within(inner, items);
        };
        for value in values {
            let values = [&self.values[..], &[(Factor::Var(binder.var), value.into())]].concat();
            all.extend(Self { values, open: self.open.clone() }.within(inner, items)?);
            if all.len() > MOST_MOVES {
                return None;
            }
        }
        Some(all)
    }
}

/// For all values of the binders that satisfy the guard, a move to these items, or to `END`.
struct ShortMove {
    binders: Vec<Binder>,
    guard: Formula,
    after: Option<Vec<Term>>,
    span: Span,
}

impl ShortMove {
    fn exists(&self, test: Formula) -> Formula {
        Formula::exists(&self.binders, self.guard.clone() & test)
    }
}

/// The ways in which items that may be absent make a list, each with its condition.
fn lists(entries: &[(Formula, Term)], is_sorted: bool) -> Vec<(Formula, Vec<Term>)> {
    let ways = entries.iter().map(|(is_there, item)| {
        [(is_there.clone(), Some(item)), (!is_there, None)].into_iter().filter(|way| way.0 != Formula::FALSE)
    });
    let mut lists = Vec::new();
    for way in ways.multi_cartesian_product() {
        let (test, items) =
            (Formula::all(way.iter().map(|it| it.0.clone())), way.iter().filter_map(|it| it.1).collect_vec());
        for order in (0..items.len()).permutations(items.len()).take(if is_sorted { usize::MAX } else { 1 }) {
            // Equal items keep their order, so that exactly one order applies.
            let rises = |(&a, &b): (&usize, &usize)| Formula::ge(items[b] - items[a], i128::from(a > b));
            let is_in_order = Formula::all(order.iter().tuple_windows().filter(|_| is_sorted).map(rises));
            lists.push((test.clone() & is_in_order, order.iter().map(|&at| items[at].clone()).collect()));
        }
    }
    lists
}

#[derive(Debug)]
pub struct ShortProof {
    game: ListGame,
    wins: Formula,
    /// The law holds of all lists of these lengths in which no item is below `least`.
    lengths: BTreeSet<usize>,
    least: i128,
    spelling: String,
    pub lemmas: BTreeSet<Lemma>,
}

/// Reads a game whose only field is a list.
pub fn read(game: &Game) -> Option<ListGame> {
    let is_plain = game.fields().len() == 1 && !game.has(Entry::Start);
    is_plain.then(|| ListGame::read(game.program(), game.misere()).ok()).flatten()
}

/// Holds what was read against the compiled rules.
pub fn compare(read: &ListGame, game: &Game, budget: &Budget) -> Result<()> {
    let facts = Formula::le(LENGTH, LONGEST as i128);
    let short = Region { facts, everywhere: vec![is_natural()], is_sorted: read.position.is_sorted() };
    let guards = read.moves.iter().map(|rule| rule.guard.clone()).collect_vec();
    let states = Sampler::new(&read.position, 5, &guards).states(&short, COMPARED);
    let machine = &mut crate::sample::machine(game, budget)?;
    compare_rules(read, &states, machine)?;
    super::edges::compare(read, &states, machine, budget)
}

/// Whether `valid` allows only short lists.
pub fn is_bounded(game: &ListGame, budget: &Budget) -> bool {
    let of_length = game.known.conjuncts().iter().filter(|fact| fact.factors() == [&Factor::Var(LENGTH)]);
    always(&Formula::all(of_length.cloned()).implies(Formula::le(LENGTH, LONGEST as i128)), budget)
}

/// Proves the claim for all questions, which must be [bounded](is_bounded).
pub fn prove(game: ListGame, claim: &Reading, spelling: &str, budget: &Budget) -> Result<ShortProof> {
    let mut induction = ShortInduction::new(&game, claim, Decider::new(budget))?;
    (0..=LONGEST).try_for_each(|length| induction.questions(length))?;
    let ShortInduction { wins, lengths, least, decider, .. } = induction;
    Ok(ShortProof { game, wins, lengths, least, spelling: spelling.into(), lemmas: decider.lemmas })
}

/// Proves the claim for as many lengths as it can. It gives the greatest, if some question with several items is that
/// short, and the items of a list at which the law fails to follow from the moves, if the proof stops for that reason.
pub fn attempt(game: &ListGame, claim: &Reading, budget: &Budget) -> (Option<usize>, Option<Vec<i64>>) {
    let Ok(mut induction) = ShortInduction::new(game, claim, Decider::light(budget)) else { return (None, None) };
    let proved = (0..=LONGEST).take_while(|&length| induction.questions(length).is_ok()).last();
    let longest = induction.lengths.last().copied().filter(|&longest| longest > 1);
    let doubtful = induction.failure.and_then(|(items, failure)| {
        let witness = induction.decider.suspect(&failure).ok()??;
        items.iter().map(|item| witness.get(item.as_var()?).try_into().ok()).collect()
    });
    (longest.min(proved), doubtful)
}

struct ShortInduction<'a> {
    game: &'a ListGame,
    wins: Formula,
    claim_failures: Vec<RuleFailure>,
    /// The lengths that are done.
    lengths: BTreeSet<usize>,
    least: i128,
    decider: Decider,
    /// The items of a list, and what was not ruled out for them, where the law did not follow from the moves.
    failure: Option<(Vec<Term>, Formula)>,
}

impl<'a> ShortInduction<'a> {
    fn new(game: &'a ListGame, claim: &Reading, decider: Decider) -> Result<Self> {
        let Assertion::Wins(wins) = &claim.law else {
            return Err(Unproved::because("of such short lists, the prover can show only who wins"));
        };
        let claim_failures = claim.failures.iter().map(|failure| game.question.failure(failure)).collect();
        let (wins, lengths) = (game.question.own(wins), BTreeSet::new());
        let mut induction = Self { game, wins, claim_failures, lengths, least: 1, decider, failure: None };
        // Where no question has a zero and no move makes one, the law need not be right about zeros.
        let (items, list) = induction.list(2);
        let has_zero = |items: &[Term]| Formula::any(items.iter().map(|item| Formula::equal(item, 0)));
        let made = induction
            .moves(&items, &list)?
            .into_iter()
            .map(|it| it.exists(has_zero(&it.after.clone().unwrap_or_default())));
        let zeros = (list & Formula::any(made))
            | (of_items(&game.known, &items) & induction.is_list(&items, 0) & has_zero(&items));
        induction.least = (induction.decider.refutes(&zeros) == Ok(true)).into();
        Ok(induction)
    }

    /// Variables for the items of a list, and what holds of them.
    fn list(&self, length: usize) -> (Vec<Term>, Formula) {
        let items = (0..length).map(|_| Term::from(Var::fresh())).collect_vec();
        let facts = self.is_list(&items, self.least);
        (items, facts)
    }

    fn is_list(&self, items: &[Term], least: i128) -> Formula {
        let rises =
            items.iter().tuple_windows().filter(|_| self.game.position.is_sorted()).map(|(a, b)| Formula::le(a, b));
        Formula::all(items.iter().map(|item| Formula::ge(item, least)).chain(rises))
    }

    fn exclude(&mut self, formula: &Formula, span: Span, reason: &str) -> Result<()> {
        if self.decider.refutes(formula)? { Ok(()) } else { Err(Unproved::at(span, reason)) }
    }

    /// The same for a way in which the law could be false at the list of these items.
    fn exclude_at(&mut self, items: &[Term], formula: Formula, span: Span, reason: &str) -> Result<()> {
        self.exclude(&formula, span, reason).inspect_err(|_| self.failure = Some((items.to_vec(), formula)))
    }

    fn exclude_failures(&mut self, failures: &[RuleFailure], items: &[Term], within: &Formula) -> Result<()> {
        failures.iter().try_for_each(|it| {
            self.exclude(&(within.clone() & of_items(&it.when, items)), it.span, &it.obstacle().reason)
        })
    }

    /// The moves from where `within` holds.
    fn moves(&mut self, items: &[Term], within: &Formula) -> Result<Vec<ShortMove>> {
        let mut moves = Vec::new();
        for rule in &self.game.moves {
            let too_many = || Unproved::at(rule.span, "the prover cannot write this move out for a short list");
            for round in Round::default().within(&rule.binders, items).ok_or_else(too_many)? {
                let mut entries = Vec::new();
                for run in rule.target.iter().flat_map(|target| &target.runs) {
                    let inner =
                        round.within(&run.binders, items).filter(|all| all.iter().all(|it| it.open == round.open));
                    entries.extend(
                        inner
                            .ok_or_else(too_many)?
                            .iter()
                            .map(|it| (it.of(&run.guard, items), it.of(&run.value, items))),
                    );
                }
                entries.retain(|entry| entry.0 != Formula::FALSE);
                if entries.len() > LONGEST || moves.len() > MOST_MOVES {
                    return Err(too_many());
                }
                for (test, after) in lists(&entries, self.game.position.is_sorted()) {
                    let (guard, after) = (round.of(&rule.guard, items) & test, rule.target.is_some().then_some(after));
                    let found = ShortMove { binders: round.open.clone(), guard, after, span: rule.span };
                    if self.decider.refutes(&(within.clone() & found.exists(Formula::TRUE))) != Ok(true) {
                        moves.push(found);
                    }
                }
            }
        }
        Ok(moves)
    }

    /// The law, with the last word to `result`. `None` is `END`.
    fn law(&self, items: Option<&[Term]>) -> Formula {
        let Some(items) = items else { return Formula::Constant(self.game.misere) };
        of_items(&law(self.game, &self.wins), items)
    }

    /// Proves the claim for the questions of one length.
    fn questions(&mut self, length: usize) -> Result<()> {
        let (items, list) = self.list(length);
        let asked = of_items(&self.game.known, &items) & self.is_list(&items, 0);
        if self.decider.refutes(&asked) == Ok(true) {
            return Ok(());
        }
        let differs = self.law(Some(&items)).iff(&!of_items(&self.wins, &items));
        let reason = "the claim may be wrong where the game is over, or the list is empty or has a zero";
        if self.law(Some(&items)) != of_items(&self.wins, &items) {
            self.exclude(&(asked.clone() & differs), Span::default(), reason)?;
        }
        self.exclude(&(asked.clone() & !list), Span::default(), reason)?;
        self.exclude_failures(&self.claim_failures.clone(), &items, &asked)?;
        self.positions(length)
    }

    /// Proves the law for all positions of one length, and for the shorter ones that they lead to.
    fn positions(&mut self, length: usize) -> Result<()> {
        if self.lengths.contains(&length) {
            return Ok(());
        }
        let ((items, list), game, nowhere) = (self.list(length), self.game, Span::default());
        self.exclude_failures(&game.endings.failures, &items, &list)?;
        self.exclude(&(list.clone() & of_items(&game.endings.drawn, &items)), nowhere, MAY_DRAW)?;
        let (playing, wins) = (list & !of_items(&game.endings.over(), &items), self.law(Some(&items)));
        let moves = self.moves(&items, &playing)?;

        let sum = |items: &[Term]| items.iter().fold(Term::from(0), |sum, item| sum + item);
        for (rule, after) in moves.iter().filter_map(|rule| Some((rule, rule.after.as_ref()?))) {
            let lasts = Formula::Constant(after.len() > length)
                | (Formula::Constant(after.len() == length) & Formula::ge(sum(after), sum(&items)));
            self.exclude(&(playing.clone() & rule.exists(lasts)), rule.span, MAY_NOT_END)?;
            let is_low = Formula::any(after.iter().map(|item| Formula::lt(item, self.least)));
            self.exclude(
                &(playing.clone() & rule.exists(is_low)),
                rule.span,
                "this move may make an item too small for the law",
            )?;
            if after.len() < length {
                self.positions(after.len())?;
            }
        }

        let to_loss = moves.iter().map(|rule| rule.exists(!self.law(rule.after.as_deref()))).collect_vec();
        for (rule, to_loss) in moves.iter().zip(&to_loss) {
            self.exclude_at(&items, playing.clone() & !&wins & to_loss.clone(), rule.span, ESCAPES)?;
        }
        let is_stuck =
            Formula::Constant(game.misere) & !Formula::any(moves.iter().map(|rule| rule.exists(Formula::TRUE)));
        self.exclude_at(&items, playing.clone() & !&wins & is_stuck.clone(), nowhere, NO_MOVE_LEFT)?;
        self.exclude_at(&items, playing & wins & !is_stuck & !Formula::any(to_loss), nowhere, NO_WINNING_MOVE)?;
        self.lengths.insert(length);
        Ok(())
    }
}

/// The claim as a law of positions. An empty list is seldom a question, so it is taken to have no move.
fn law(game: &ListGame, wins: &Formula) -> Formula {
    Assertion::Wins(wins.clone()).except(&Formula::equal(LENGTH, 0), game.misere).with_result(&game.endings).winning()
}

impl ShortProof {
    pub fn covers(&self, question: &Position) -> bool {
        self.game.question.state(question, &[]).is_some_and(|state| state.items.iter().all(|&item| item >= 0))
    }

    fn wins_at(&self, state: Option<&State>) -> Option<bool> {
        let Some(state) = state else { return Some(self.game.misere) };
        let is_known = self.lengths.contains(&state.items.len()) && state.items.iter().all(|&item| item >= self.least);
        state.assignment().holds(&law(&self.game, &self.wins)).filter(|_| is_known)
    }

    pub fn wins(&self, sum: &Sum) -> Option<bool> {
        let [only] = &sum[..] else { return sum.is_empty().then_some(self.game.misere) };
        self.wins_at(Some(&self.game.position.state(only, &[])?))
    }

    pub fn winning_move(&self, from: &Sum) -> Option<Sum> {
        self.wins(from)?;
        self.game.move_to(from, |after| self.wins_at(after) == Some(false))
    }

    pub fn domain(&self) -> String {
        let Field { name, kind } = &self.game.question.layout.fields[0];
        let natural = if *kind == Kind::Str { String::new() } else { format!(" with {name}[i] >= 0 for each i") };
        format!("for every valid {name}{natural}")
    }

    /// The argument, up to the lemmas on integers.
    pub fn sections(&self) -> Vec<Section> {
        let lengths = crate::editorial::and_list(self.lengths.iter().map(usize::to_string));
        let invariant = format!(
            "Call a position winning if `{}`, and losing otherwise. Play reaches only the lengths {lengths}, and for \
             each of those a list is a few integers.",
            self.spelling
        );
        let steps = "For each length, every move from a losing position leads to a winning one, and a winning position \
                     that has a move has one to a losing position.";
        vec![
            Section::new("The invariant", invariant),
            Section::new("The induction", steps),
            Section::new("Why play ends", "Every move shortens the list, or keeps its length and lowers its sum."),
        ]
    }
}
