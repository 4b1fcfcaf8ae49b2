//! Holds a regular law against the rules, for all lists at once.

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_automata::{Allowance, Output, WordAutomaton};
use lastmove_game::Budget;
use lastmove_terms::{Formula, Knowledge, Symbolic, Term};

use super::RegularLaw;
use super::alphabet::Alphabet;
use super::compiler::{Compiler, Grain, Partial, Result};
use super::loops::{Transitions, passing};
use crate::lists::ListModel;
use crate::lists::game::{Move, Run, Shape, State, Target};
use crate::lists::tally::everywhere;
use crate::lists::weakening::Region;

/// The values that another field may have, and the most ways that all of them may be.
const FIELD_VALUES: std::ops::RangeInclusive<i128> = -1..=4;
const MOST_CASES: usize = 12;
/// A fact about the domain that takes more states, as a bound on the length does, is left out.
const MOST_FACT_STATES: usize = 12;

/// A way that the other fields can be, and at least the lists that go with it.
pub struct Case {
    pub words: Vec<i128>,
    pub lists: WordAutomaton<bool>,
}

/// How a claim compares with a law.
pub enum Verdict {
    Agree,
    /// This is the shortest list at which they do not. It may be no valid question.
    Differ(State),
    Unknown,
}

pub struct Induction<'a> {
    pub model: &'a ListModel,
    compiler: Compiler,
    pub gives_values: bool,
    pub positions: Vec<Case>,
    questions: Vec<Case>,
}

fn constants(words: &[i128]) -> Vec<Term> {
    words.iter().map(|&word| word.into()).collect()
}

/// The cases of a region, if its other fields have few values.
fn cases(region: &Region, shape: &Shape, compiler: &mut Compiler) -> Option<Vec<Case>> {
    let known = Knowledge::of([&region.facts]);
    let values = |at: usize| {
        let word = Term::field(at);
        let least = FIELD_VALUES.rev().find(|&least| known.shows(&Formula::ge(&word, least)));
        let most = FIELD_VALUES.into_iter().find(|&most| known.shows(&Formula::le(&word, most)));
        if at == shape.list.word { Some(0..=0) } else { Some(least?..=most?) }
    };
    let all: Vec<_> = shape.layout.indices().map(values).collect::<Option<_>>()?;
    let all = all.into_iter().multi_cartesian_product().take(MOST_CASES + 1).collect_vec();
    let facts = region.facts.conjuncts().iter().cloned().chain(region.everywhere.iter().map(everywhere));
    let case = |words: Vec<i128>| {
        let mut lists = compiler.constant(true);
        for fact in facts.clone() {
            let may_hold =
                compiler.formula(&fact.at(&constants(&words)))?.map(&mut compiler.work, |&it| it != Some(false))?;
            if may_hold.values().len() <= MOST_FACT_STATES {
                lists = lists.zip(&may_hold, &mut compiler.work, |a, b| a & b)?;
            }
        }
        Ok(Case { words, lists })
    };
    (all.len() <= MOST_CASES).then(|| all.into_iter().map(case).collect::<Result<_>>().ok())?
}

impl Case {
    /// The shortest of its lists to which an automaton gives a value that passes the test.
    fn shortest<T: Output>(
        &self,
        automaton: &WordAutomaton<T>,
        work: &mut Allowance,
        test: impl Fn(&T) -> bool,
    ) -> Result<Option<Vec<usize>>> {
        let passes = automaton.zip(&self.lists, work, |value, &is_own| is_own && test(value))?;
        Ok(passes.examples().into_iter().find(|example| *example.1).map(|example| example.0))
    }
}

impl RegularLaw {
    /// What reading the item of a run, if it has one, does to each state.
    fn reading(&self, run: &Run, compiler: &mut Compiler) -> Result<Partial<Transitions>> {
        let states = 0..self.automaton.values().len();
        let column = |letter: usize| states.clone().map(|state| Some(self.automaton.next(state, letter))).collect();
        let read = |compiler: &mut Compiler| compiler.letter(&run.value)?.map(&mut compiler.work, |it| it.map(column));
        compiler.only_if(&run.guard, read, states.clone().map(Some).collect())
    }

    /// The value of the position that a move leaves.
    fn after(&self, target: &Target, compiler: &mut Compiler) -> Result<Partial<i128>> {
        let mut state = compiler.constant(Some(0));
        for run in &target.runs {
            state = match &run.binders[..] {
                [] => {
                    let read = self.reading(run, compiler)?;
                    state.zip(&read, &mut compiler.work, |&state, read| read.as_ref()?[state?])?
                }
                [binder] => compiler.run(&state, &binder.set, &mut |compiler, at| {
                    self.reading(&run.substitute(binder.var, at), compiler)
                })?,
                _ => compiler.constant(None),
            };
        }
        let words = compiler.terms(&target.words, Grain::Exact)?;
        state.zip(&words, &mut compiler.work, |&state, words| {
            self.automaton.values()[state?][self.cases.iter().position(|case| Some(case) == words.as_ref())?]
        })
    }

    /// The values that one kind of move leads to. `at_end` is that of `END`.
    fn reached(&self, rule: &Move, at_end: i128, compiler: &mut Compiler) -> Result<Partial<BTreeSet<i128>>> {
        let [binder, inner @ ..] = &rule.binders[..] else {
            let only = |compiler: &mut Compiler| match &rule.target {
                Some(target) => self.after(target, compiler)?.map(&mut compiler.work, |&value| Some([value?].into())),
                None => Ok(compiler.constant(Some([at_end].into()))),
            };
            return compiler.only_if(&rule.guard, only, BTreeSet::new());
        };
        let rest = Move { binders: inner.to_vec(), ..rule.clone() };
        let body =
            &mut |compiler: &mut Compiler, at: &Term| self.reached(&rest.substitute(binder.var, at), at_end, compiler);
        let own = rule.guard.conjuncts().iter().filter(|part| !inner.iter().any(|other| part.mentions(other.var)));
        compiler
            .fold(&passing(binder, &Formula::all(own.cloned())), body, BTreeSet::new(), |some, more| Some(some | more))
    }
}

impl<'a> Induction<'a> {
    /// It is `None` unless the items fall into few classes, the other fields have few values, and the order counts.
    pub fn new(model: &'a ListModel, claim: &Term, gives_values: bool, budget: &Budget) -> Option<Self> {
        let game = &model.game;
        if game.position.is_sorted() || game.question.is_sorted() || gives_values && game.misere {
            return None;
        }
        let mut compiler = Compiler::new(Alphabet::new(model, claim, budget)?, budget);
        let positions = cases(&model.domain, &game.position, &mut compiler)?;
        let questions = cases(&model.asked, &game.question, &mut compiler)?;
        Some(Self { model, compiler, gives_values, positions, questions })
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.compiler.alphabet
    }

    /// All that a learnt law depends on.
    pub fn kind_of_law(&self) -> (Alphabet, bool) {
        (self.alphabet().clone(), self.gives_values)
    }

    pub fn law_of(&self, automaton: WordAutomaton<Vec<Option<i128>>>) -> RegularLaw {
        let cases = self.positions.iter().map(|case| case.words.clone()).collect();
        RegularLaw { alphabet: self.alphabet().clone(), cases, automaton, gives_values: self.gives_values }
    }

    /// The law that gives positions this value, unless `result` ends the game.
    pub fn law(&mut self, value: &Term) -> Result<RegularLaw> {
        let endings = &self.model.game.endings;
        let value = Term::choose(endings.over(), endings.won.clone().into(), value.clone());
        let by_case =
            self.positions.iter().map(|case| self.compiler.term(&value.at(&constants(&case.words)), Grain::Exact));
        let by_case: Vec<_> = by_case.try_collect()?;
        let automaton = self.compiler.together(&by_case)?;
        Ok(self.law_of(automaton))
    }

    /// The values that these moves lead to from the lists that have these words.
    fn reached(&mut self, law: &RegularLaw, moves: &[Move], words: &[i128]) -> Result<Partial<BTreeSet<i128>>> {
        moves.iter().try_fold(self.compiler.constant(Some(BTreeSet::new())), |some, rule| {
            let more = law.reached(&rule.at(&constants(words)), self.model.game.misere.into(), &mut self.compiler)?;
            some.zip(&more, &mut self.compiler.work, |some, more| Some(some.as_ref()? | more.as_ref()?))
        })
    }

    /// The first case, and in it the shortest list of the domain, that is wrong. The test is given the law's value, what
    /// `result` says, and the values that the moves reach.
    fn find(
        &mut self,
        law: &RegularLaw,
        is_wrong: impl Fn(Option<i128>, Option<Option<bool>>, Option<&BTreeSet<i128>>) -> bool,
    ) -> Result<Option<State>> {
        let game = &self.model.game;
        for at in 0..self.positions.len() {
            let words = self.positions[at].words.clone();
            let endings =
                [game.endings.over(), game.endings.won.clone()].map(|it| Term::from(it.at(&constants(&words))));
            let (endings, reached) =
                (self.compiler.terms(&endings, Grain::Exact)?, self.reached(law, &game.moves, &words)?);
            let work = &mut self.compiler.work;
            let own = law.automaton.zip(&endings, work, |values, endings| {
                (values[at], endings.as_ref().map(|endings| (endings[0] == 1).then_some(endings[1] == 1)))
            })?;
            let wrong =
                own.zip(&reached, work, |&(value, ending), reached| is_wrong(value, ending, reached.as_ref()))?;
            if let Some(word) = self.positions[at].shortest(&wrong, work, |&is_wrong| is_wrong)? {
                return Ok(Some(State { words, items: self.alphabet().items(&word) }));
            }
        }
        Ok(None)
    }

    /// Whether it is shown that the formula holds of no position of the domain at which play goes on.
    pub fn never_in_play(&mut self, formula: &Formula) -> Result<bool> {
        let formula = !self.model.game.endings.over() & formula.clone();
        for case in &self.positions {
            let holds = self.compiler.formula(&formula.at(&constants(&case.words)))?;
            if case.shortest(&holds, &mut self.compiler.work, |&holds| holds != Some(false))?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the moves of every position are known.
    pub fn follows_moves(&mut self) -> Result<bool> {
        let law = self.law_of(self.compiler.constant(vec![Some(0); self.positions.len()]));
        Ok(self.find(&law, |_, ending, reached| ending.is_none_or(|it| it.is_none() && reached.is_none()))?.is_none())
    }

    /// A position whose value is not shown to follow from those one move on. If there is none, the law is true.
    pub fn mistake(&mut self, law: &RegularLaw) -> Result<Option<State>> {
        let (gives_values, misere) = (self.gives_values, self.model.game.misere);
        let demanded = |ending: Option<Option<bool>>, reached: Option<&BTreeSet<i128>>| match ending? {
            Some(true) if gives_values => None,
            Some(wins) => Some(wins.into()),
            None if gives_values => reached.and_then(|reached| (0..).find(|value| !reached.contains(value))),
            None => reached.map(|reached| if reached.is_empty() { misere } else { reached.contains(&0) }.into()),
        };
        self.find(law, |value, ending, reached| value.is_none() || value != demanded(ending, reached))
    }

    /// Whether, under a true law, no move leads from a win to a win.
    pub fn is_forced(&mut self, law: &RegularLaw) -> Result<bool> {
        let keeps_winning = |value, ending, reached: Option<&BTreeSet<i128>>| {
            value != Some(0) && ending == Some(None) && reached.is_some_and(|all| all.iter().any(|&it| it != 0))
        };
        Ok(self.find(law, keeps_winning)?.is_none())
    }

    /// What a claim gives in each case of the questions, unless that is not always known, or the claim may fail.
    pub fn answers(&mut self, claimed: &Term, fails: &Formula) -> Result<Option<Vec<Partial<i128>>>> {
        let mut answers = Vec::new();
        for case @ Case { words, .. } in &self.questions {
            let value = self.compiler.term(&claimed.at(&constants(words)), Grain::Exact)?;
            let (fails, work) = (self.compiler.formula(&fails.at(&constants(words)))?, &mut self.compiler.work);
            let answer = value.zip(&fails, work, |&value, &fails| value.filter(|_| fails == Some(false)))?;
            if case.shortest(&answer, work, Option::is_none)?.is_some() {
                return Ok(None);
            }
            answers.push(answer);
        }
        Ok(Some(answers))
    }

    /// Compares a claim's [answers](Self::answers) with what a true law says of each opening.
    pub fn conclude(&mut self, law: &RegularLaw, answers: &[Partial<i128>]) -> Result<Verdict> {
        for (at, answer) in answers.iter().enumerate() {
            let words = self.questions[at].words.clone();
            let (opened, work) = (self.reached(law, &self.model.game.openings, &words)?, &mut self.compiler.work);
            let agrees = opened.zip(answer, work, |opened, &answer| Some(*opened.as_ref()? == [answer?].into()))?;
            let agrees = agrees.zip(
                &self.questions[at].lists,
                work,
                |&agrees, &is_asked| if is_asked { agrees } else { Some(true) },
            )?;
            match agrees.examples().into_iter().find(|example| *example.1 != Some(true)) {
                Some((word, Some(_))) => {
                    return Ok(Verdict::Differ(State { words, items: self.alphabet().items(&word) }));
                }
                Some((_, None)) => return Ok(Verdict::Unknown),
                None => {}
            }
        }
        Ok(Verdict::Agree)
    }
}
