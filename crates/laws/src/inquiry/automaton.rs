//! Learns an automaton that reads a string or a list, where no formula fits.
//!
//! First the items are sorted into a few classes, such as odd and even, on which alone the survey's rows depend. Then
//! [`learn_words`] runs over words of classes. Search answers for each word, spelt with one item of each class, and the
//! survey's rows supply the counterexamples.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_automata::{Teacher, WordAutomaton, learn_words};
use lastmove_game::{Error, Kind, Position, Result, Value};

use super::{Forms, Inquiry};
use crate::fit::{Fit, FitTable, LoopNames};
use crate::survey::Survey;
use crate::{Expr, Op, Subject};

const MOST_CLASSES: usize = 4;
const MOST_STATES: usize = 20;
/// So many rows of the survey are read, and the latest so many more, among which are the counterexamples.
const ROWS: usize = 3000;
const MILLISECONDS: u64 = 1000;

/// The classes of a sequence's items.
type Word = Vec<i64>;

/// It has no value for words that are not valid.
type Learnt = WordAutomaton<Option<i64>>;

fn formula(learnt: &Learnt, subject: Subject, classes: &Fit) -> Fit {
    let (states, letters) = (learnt.values().len(), learnt.letters());
    let row = |state| Expr::Ints((0..letters).map(|letter| learnt.next(state, letter) as i64).collect());
    let state = Expr::op(Op::Tuple, (0..states).map(row)).with(Op::FinalState, &classes.expr);
    let values = learnt.values().iter().map(|value| value.unwrap_or(0));
    let expr = match subject {
        Subject::WINS => state.among(&values.positions(|wins| wins != 0).map(|at| at as i64).collect_vec()),
        _ => Expr::Ints(values.collect()).with(Op::Item, state),
    };
    Fit::new(classes.cost + 2 * (states * letters) as u32, expr)
}

impl Inquiry {
    /// An automaton that fits the survey, if the question is one string or list.
    pub(super) fn learn_over_items(&mut self) -> Result<Option<Fit>> {
        let [field] = &self.fields[..] else { return Ok(None) };
        if !matches!(field.kind, Kind::Str | Kind::Sequence(_)) {
            return Ok(None);
        }
        let (name, item, rows) = (Expr::name(&field.name), LoopNames::new(&self.fields).item, &self.survey.rows);
        let read = rows.iter().take(ROWS).chain(rows.iter().skip(ROWS).rev().take(ROWS));
        let read = read.chain(self.fitted.iter().map(|&at| &rows[at]));
        let mut table = FitTable::new(&self.fields, read.map(|row| (&row.question[..], row.value)));
        let Some(items) = table.sequences(&name) else { return Ok(None) };
        let longest = items.iter().map(|(items, _)| items.len()).max().unwrap_or(0);

        for classifier in self.features().classifiers(&field.kind, &Expr::name(&item)) {
            self.budget.check()?;
            let classes = classifier.then(4, |class| name.each(&item, |_| class.clone()));
            let Some(words) = table.sequences(&classes.expr) else { continue };
            let Some(spelling) = spelling(&items, &words).filter(|_| decide(&words)) else { continue };
            let learnt = self.survey.within(MILLISECONDS, |survey| {
                learn_words(&mut Examples { survey, spelling: &spelling, words: &words }, spelling.len(), MOST_STATES)
            })?;
            // Any law is an automaton's on words that are short enough. That does no harm where only a proof will do.
            let is_shown = |learnt: &Learnt| {
                self.forms == Forms::Automata || learnt.examples().iter().all(|(word, _)| 2 * word.len() + 2 <= longest)
            };
            return Ok(learnt.flatten().filter(is_shown).map(|learnt| formula(&learnt, self.subject, &classes)));
        }
        Ok(None)
    }
}

/// Whether rows with the same word have the same value.
fn decide(words: &[(Word, i64)]) -> bool {
    let mut seen = HashMap::new();
    words.iter().all(|(word, value)| *seen.entry(word).or_insert(value) == value)
}

/// The least item of each class, if the classes are few. One that no item has gets none.
fn spelling(items: &[(Word, i64)], words: &[(Word, i64)]) -> Option<Vec<Option<i64>>> {
    let pairs = words.iter().zip(items).flat_map(|(word, items)| word.0.iter().copied().zip(items.0.iter().copied()));
    let least = pairs.into_grouping_map().min();
    let count = least.keys().map(|&class| usize::try_from(class).map_or(usize::MAX, |class| class + 1)).max()?;
    (count <= MOST_CLASSES).then(|| (0..count as i64).map(|class| least.get(&class).copied()).collect())
}

/// Search gives the values, and the survey's rows the mistakes.
struct Examples<'a> {
    survey: &'a mut Survey,
    spelling: &'a [Option<i64>],
    words: &'a [(Word, i64)],
}

impl Teacher for Examples<'_> {
    type Value = Option<i64>;
    type Error = Error;

    fn value(&mut self, word: &[usize]) -> Result<Option<i64>> {
        self.survey.solver.budget().check()?;
        let is_text = self.survey.solver.game().question()[0].kind == Kind::Str;
        let items = word.iter().filter_map(|&class| self.spelling[class]);
        let text = || items.clone().filter_map(|code| char::from_u32(code as u32)).collect();
        let question = Position(vec![if is_text { Value::Str(text()) } else { Value::ints(items.clone()) }]);
        Ok(self.survey.ask_if_valid(question)?.map(|row| self.survey.rows[row].value))
    }

    fn mistake(&mut self, guess: &Learnt) -> Result<Option<Vec<usize>>> {
        let words = self.words.iter().map(|(word, value)| (word.iter().map(|&it| it as usize).collect_vec(), value));
        Ok(words.filter(|(word, value)| *guess.value(word) != Some(**value)).map(|it| it.0).min_by_key(Vec::len))
    }
}
