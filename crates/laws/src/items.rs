//! Finds the law of one heap in a game that is played on many.
//!
//! Where the heaps do not interact, the Grundy value is the xor of theirs (Sprague and Grundy). So the finder asks
//! for the values of lone heaps, fits a formula to those, and offers its xor over the collection as a feature.

use itertools::Itertools;
use lastmove_game::{Budget, Field, Kind, Position, Result, Value};

use crate::fit::{Constants, Effort, Features, Fit, FitTable, LoopNames, Periodic, xor_over};
use crate::survey::{Survey, SurveyRow};
use crate::{Expr, Goal, Op};

/// The feature is learnt from this game, so it is as likely as the plainest ones.
const COST: u32 = 4;
const MOST_ROWS: usize = 900;

/// Where a question keeps its heaps.
enum HeapPlace {
    Collection(usize),
    /// The runs of the first letter in a string. The second separates them.
    Runs(usize, char, char),
    /// The places in a string that hold the first letter rather than the second, as in a game of turning coins.
    Coins(usize, char, char),
    /// The places in a sequence, each as often as its number says.
    Tokens(usize),
    /// This many fields at the front, one heap each.
    Fields(usize),
}

/// The values of lone heaps.
pub struct LoneHeaps {
    place: HeapPlace,
    /// The heap, and the question's other fields.
    fields: Vec<Field>,
    rows: Vec<(Position, i64)>,
}

impl HeapPlace {
    /// The places worth trying in questions like `rows`, each with the kind of a heap there and the least heap.
    fn candidates(fields: &[Field], rows: &[SurveyRow]) -> Vec<(Self, Kind, Value)> {
        let mut places = Vec::new();
        for (at, field) in fields.iter().enumerate() {
            let values = || rows.iter().map(|row| &row.question[at]);
            let items =
                values().flat_map(|value| if let Value::Tuple(it) | Value::Set(it) = value { &it[..] } else { &[] });
            match (&field.kind, items.min()) {
                (Kind::Heaps, Some(least)) => places.push((Self::Collection(at), Kind::Int, least.clone())),
                (Kind::Sequence(kind) | Kind::Set(kind), Some(least)) => {
                    places.push((Self::Collection(at), (**kind).clone(), least.clone()));
                    let is_counts = field.kind == Kind::Sequence(Box::new(Kind::Int));
                    places.extend(is_counts.then_some((Self::Tokens(at), Kind::Int, Value::Int(0))));
                }
                (Kind::Str, _) => {
                    let text =
                        values().flat_map(|value| if let Value::Str(text) = value { text.chars() } else { "".chars() });
                    for pair in text.unique().take(3).permutations(2) {
                        places.push((Self::Runs(at, pair[0], pair[1]), Kind::Int, Value::Int(1)));
                        places.push((Self::Coins(at, pair[0], pair[1]), Kind::Int, Value::Int(0)));
                    }
                }
                _ => {}
            }
        }
        let numbers = fields.iter().take_while(|field| field.kind == Kind::Int).count();
        places.extend((2..=numbers).rev().map(|count| (Self::Fields(count), Kind::Int, rows[0].question[0].clone())));
        places
    }

    fn covers(&self, field: usize) -> bool {
        match *self {
            Self::Collection(at) | Self::Runs(at, ..) | Self::Coins(at, ..) | Self::Tokens(at) => field == at,
            Self::Fields(count) => field < count,
        }
    }

    /// `model` with these heaps. A field with no heap keeps the value that `smallest` has.
    fn filled(&self, model: &Position, smallest: &Position, kinds: &[Field], heaps: &[Value]) -> Position {
        let mut question = model.clone();
        let marks =
            || (0..=heaps.iter().filter_map(Value::word).max().unwrap_or(0)).map(|at| heaps.contains(&Value::Int(at)));
        match *self {
            Self::Collection(at) if matches!(kinds[at].kind, Kind::Set(_)) => {
                question.0[at] = Value::set(heaps.to_vec())
            }
            Self::Collection(at) => question.0[at] = Value::Tuple(heaps.to_vec()),
            Self::Runs(at, letter, gap) => {
                let run = |length: &Value| letter.to_string().repeat(length.word().unwrap_or(0) as usize);
                question.0[at] = Value::Str(heaps.iter().map(run).join(&gap.to_string()));
            }
            Self::Coins(at, head, tail) => {
                question.0[at] = Value::Str(marks().map(|it| if it { head } else { tail }).collect())
            }
            Self::Tokens(at) => question.0[at] = Value::ints(marks().map(i64::from)),
            Self::Fields(count) => {
                (0..count).for_each(|at| question.0[at] = heaps.get(at).unwrap_or(&smallest[at]).clone())
            }
        }
        question
    }
}

impl LoneHeaps {
    /// The first place whose heaps behave as independent games.
    pub fn find(survey: &mut Survey, fields: &[Field]) -> Result<Option<Self>> {
        if survey.rows.is_empty() || survey.solver.game().misere() {
            return Ok(None);
        }
        let smallest = survey.rows[0].question.clone();
        for (place, kind, least) in HeapPlace::candidates(fields, &survey.rows) {
            let others = fields.iter().enumerate().filter(|(at, _)| !place.covers(*at)).map(|(_, field)| field.clone());
            let fields = [Field { name: LoopNames::new(fields).item, kind }].into_iter().chain(others).collect();
            let mut heap = Self { place, fields, rows: Vec::new() };
            survey.within(100, |survey| heap.tabulate(survey, &smallest, &least))?;
            if heap.rows.len() >= 10 && !heap.rows.iter().map(|row| row.1).all_equal() {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }

    /// Each heap with its Grundy value, where the other fields are at their least.
    pub fn values(&self) -> Vec<(&Value, i64)> {
        let alike = self.rows.iter().filter(|(question, _)| question[1..] == self.rows[0].0[1..]);
        alike.map(|(question, value)| (&question[0], *value)).collect()
    }

    fn others(&self, question: &Position) -> Vec<Value> {
        question.iter().enumerate().filter(|(at, _)| !self.place.covers(*at)).map(|(_, value)| value.clone()).collect()
    }

    /// Fills in the rows, unless some pair of small heaps does not have the xor of their values.
    fn tabulate(&mut self, survey: &mut Survey, smallest: &Position, least: &Value) -> Result<()> {
        let models = survey.rows.iter().map(|row| &row.question).unique_by(|question| self.others(question));
        let (models, kinds) = (models.take(24).cloned().collect_vec(), survey.solver.game().question().to_vec());
        let from = |least: &Value, count: i64| {
            (0..count).filter_map(|more| Some(Value::Int(least.word()? + more))).collect_vec()
        };
        let heaps = match least {
            Value::Tuple(parts) if parts.len() == 2 && matches!(self.fields[0].kind, Kind::Record(_)) => {
                let pairs = from(&parts[0], 24).into_iter().cartesian_product(from(&parts[1], 24));
                pairs.sorted_by_key(|(a, b)| a.max(b).clone()).map(|(a, b)| Value::Tuple(vec![a, b])).collect()
            }
            _ => from(least, 512),
        };
        let question = |model: &Position, heaps: &[Value]| self.place.filled(model, smallest, &kinds, heaps);
        // `valid` may refuse some heaps, such as a pair out of order, or else every heap that is alone.
        let lone = heaps.iter().cartesian_product(&models).take(2 * MOST_ROWS);
        let (valid, refused): (Vec<_>, Vec<_>) = lone.partition(|(heap, model)| {
            survey.solver.machine().valid(&question(model, std::slice::from_ref(heap))) == Ok(true)
        });
        let lone = if valid.is_empty() { refused } else { valid };
        let mut value = |model: &Position, heaps: &[Value]| {
            let opening = survey.solver.start(&question(model, heaps))?;
            survey.solver.sum_grundy(&opening)
        };
        let few = lone.iter().map(|it| it.0).dedup().take(7).cloned().collect_vec();
        for (model, pair) in models.iter().take(4).cartesian_product(few.into_iter().combinations(2)) {
            let parts = value(model, &pair[..1])?.zip(value(model, &pair[1..])?);
            if parts.is_none() || value(model, &pair)? != parts.map(|(a, b)| a ^ b) {
                return Ok(());
            }
        }
        for (heap, model) in lone.into_iter().take(MOST_ROWS) {
            let Some(value) = value(model, std::slice::from_ref(heap))? else { break };
            self.rows.push((Position([vec![heap.clone()], self.others(model)].concat()), value as i64));
        }
        Ok(())
    }

    /// The xor over the heaps of a question with these fields, if a formula fits the lone ones.
    pub fn feature(&self, fields: &[Field], effort: Effort, budget: &Budget) -> Result<Option<Fit>> {
        let (item, questions) = (Expr::name(&self.fields[0].name), self.rows.iter().map(|row| &row.0).collect_vec());
        let is_run = |&first: &i64| {
            (first..).zip(&questions).all(|(n, it)| it[0] == Value::Int(n) && it[1..] == questions[0][1..])
        };
        let first = questions[0][0].word().filter(is_run);
        let periodic = first.and_then(|first| Periodic::guess(first, &self.rows.iter().map(|row| row.1).collect_vec()));
        let periodic = periodic.map(|periodic| periodic.formula(Goal::Grundy, &item));
        let mut table = FitTable::new(&self.fields, self.rows.iter().map(|(question, value)| (&question[..], *value)));
        let limit = periodic.as_ref().map_or(u32::MAX, |fit| fit.cost);
        let features = Features::new(&self.fields, &questions, &Constants::default());
        let chosen = table.choose(Goal::Grundy, &features, effort, budget)?;
        let term = table.fit(Goal::Grundy, &chosen, effort, limit, budget)?.or(periodic);
        let field = |at: usize| Expr::name(&fields[at].name);
        Ok(term.map(|Fit { expr: term, .. }| {
            let of_field = |at| term.replaced(&item, &field(at));
            let (name, inner) = (self.fields[0].name.as_str(), LoopNames::new(fields).inner);
            let xor = match self.place {
                HeapPlace::Collection(at) => xor_over(&field(at), name, &term),
                HeapPlace::Runs(at, letter, _) => xor_over(&field(at).with(Op::Runs, Expr::Char(letter)), name, &term),
                HeapPlace::Coins(at, head, _) => {
                    xor_over(&field(at).places([name, &inner], |coin| coin.with(Op::Eq, Expr::Char(head))), name, &term)
                }
                HeapPlace::Tokens(at) => {
                    xor_over(&field(at).places([name, &inner], |count| count.with(Op::Mod, 2)), name, &term)
                }
                HeapPlace::Fields(count) => (1..count).fold(of_field(0), |xor, at| xor.with(Op::Xor, of_field(at))),
            };
            Fit::new(COST, xor)
        }))
    }
}
