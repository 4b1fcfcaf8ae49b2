//! Learns an automaton that reads a string or a list, where no formula fits.
//!
//! First the items are sorted into a few classes, such as odd and even, on which alone the survey's rows depend. Then
//! Angluin's algorithm runs over words of classes: two words lead to the same state until some ending tells them apart.
//! Search answers for each word, spelt with one item of each class, and the survey's rows supply the counterexamples.

use hashbrown::HashMap;
use itertools::Itertools;
use lastmove_game::{Kind, Position, Result, Value};

use super::Inquiry;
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

/// State 0 is the first.
struct Learnt {
    /// For each state, the next for each class.
    transitions: Vec<Vec<i64>>,
    /// There is none where the words that end in a state are not valid.
    values: Vec<Option<i64>>,
    /// The length of the longest word that it takes to reach a state.
    depth: usize,
}

impl Learnt {
    fn value(&self, word: &[i64]) -> Option<i64> {
        self.values[word.iter().fold(0, |state, &class| self.transitions[state][class as usize] as usize)]
    }

    fn formula(&self, subject: Subject, classes: &Fit) -> Fit {
        let table = Expr::op(Op::Tuple, self.transitions.iter().map(|row| Expr::Ints(row[..].into())));
        let state = table.with(Op::FinalState, &classes.expr);
        let values = self.values.iter().map(|value| value.unwrap_or(0));
        let expr = match subject {
            Subject::WINS => state.among(&values.positions(|wins| wins != 0).map(|at| at as i64).collect_vec()),
            _ => Expr::Ints(values.collect()).with(Op::Item, state),
        };
        Fit::new(classes.cost + 2 * self.transitions.iter().flatten().count() as u32, expr)
    }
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
            let learnt = self.survey.within(MILLISECONDS, |survey| learn(survey, &spelling, &words))?.flatten();
            // Any law is an automaton's on words that are short enough.
            let is_shown = |learnt: &Learnt| 2 * learnt.depth + 2 <= longest;
            return Ok(learnt.filter(is_shown).map(|learnt| learnt.formula(self.subject, &classes)));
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

/// The least automaton that agrees with search on the words that it asks about, and with `examples`.
fn learn(survey: &mut Survey, spelling: &[Option<i64>], examples: &[(Word, i64)]) -> Result<Option<Learnt>> {
    let is_text = survey.solver.game().question()[0].kind == Kind::Str;
    let mut ask = |word: Word| -> Result<Option<i64>> {
        survey.solver.budget().check()?;
        let items = word.iter().filter_map(|&class| spelling[class as usize]);
        let text = || items.clone().filter_map(|code| char::from_u32(code as u32)).collect();
        let question = Position(vec![if is_text { Value::Str(text()) } else { Value::ints(items.clone()) }]);
        Ok(survey.ask_if_valid(question)?.map(|row| survey.rows[row].value))
    };
    let mut endings = vec![Word::new()];
    loop {
        let mut fate =
            |word: &Word| -> Result<Vec<_>> { endings.iter().map(|end| ask([&word[..], end].concat())).collect() };
        let (mut states, mut transitions) = (vec![(Word::new(), fate(&Word::new())?)], Vec::new());
        while let Some((word, _)) = states.get(transitions.len()).cloned() {
            let mut row = Vec::new();
            for class in 0..spelling.len() as i64 {
                let longer = [&word[..], &[class]].concat();
                let fate = fate(&longer)?;
                let state = states.iter().position(|state| state.1 == fate).unwrap_or(states.len());
                states.extend((state == states.len()).then_some((longer, fate)));
                row.push(state as i64);
            }
            if states.len() > MOST_STATES {
                return Ok(None);
            }
            transitions.push(row);
        }
        let depth = states.last().map_or(0, |(word, _)| word.len());
        let learnt = Learnt { transitions, values: states.iter().map(|(_, fate)| fate[0]).collect(), depth };
        let wrong = examples.iter().filter(|(word, value)| learnt.value(word) != Some(*value));
        let Some((word, _)) = wrong.min_by_key(|(word, _)| word.len()) else { return Ok(Some(learnt)) };
        let new = (0..word.len()).map(|from| word[from..].to_vec()).filter(|end| !endings.contains(end)).collect_vec();
        if new.is_empty() {
            // The items that stand for their classes do not play as the others do.
            return Ok(None);
        }
        endings.extend(new);
    }
}
