//! A game as the prover sees it: its rules, its questions, and how a question opens play.

use std::collections::HashMap;

use lastmove_game::{Budget, Kind, Position, Span, Sum};
use lastmove_ir::{Entry, Program};
use lastmove_reader::{Behaviour, Clause, Obstacle, RuleFailure, Rules, SequenceField, WordLayout, read_answer};
use lastmove_terms::{Formula, Knowledge, Notation, Symbolic, Term, Var};

use crate::heaps::{self, Rebuilding};
use crate::multiples::without_products;

/// Where a position or a question has a sequence, its formulas speak of one heap at a time.
#[derive(Debug)]
pub struct Model {
    pub layout: WordLayout,
    pub rules: Rules,
    pub misere: bool,
    pub is_for_points: bool,
    /// For a game on a sequence, one for each clause.
    pub rebuildings: Vec<Rebuilding>,
    pub drops_zeros: bool,
    pub question: WordLayout,
    pub question_names: HashMap<Var, String>,
    /// What a proof assumes of a question beyond `valid`: that numbers which it leaves open are not negative.
    pub assumed: Formula,
    /// All that is known of a question, `assumed` included.
    pub asked: Formula,
    /// Whether `valid` refuses a question without heaps.
    pub nonempty: bool,
    /// Exactly one of these applies to each question. They have no binders.
    pub openings: Vec<Clause>,
    pub start_failures: Vec<RuleFailure>,
    pub has_start: bool,
    /// It stands for a Grundy value below that of the position.
    pub smaller: Var,
}

/// The names of the words, with a name for one heap in the place of a sequence.
fn names(layout: &WordLayout) -> HashMap<Var, String> {
    let mut names: HashMap<Var, String> = (0..).map(Var).zip(layout.names.iter().cloned()).collect();
    if let Some(SequenceField { word, .. }) = layout.sequence {
        let unused =
            ["h", "heap", "pile"].into_iter().find(|name| layout.fields.iter().all(|field| field.name != *name));
        names.insert(Var(word as u64), unused.unwrap_or("one_heap").into());
    }
    names
}

/// What is known of a question from `valid`, what is assumed beyond that, and whether it has a heap.
fn read_valid(program: &Program, question: &WordLayout) -> Result<(Formula, Formula, bool), Obstacle> {
    let natural = |word: usize| Formula::ge(Term::field(word), 0);
    let word = question.sequence.map(|sequence| sequence.word);
    let heap = word.map_or(Formula::TRUE, natural);
    match read_answer(program, Entry::Valid) {
        Ok(Some((answer, failures))) => {
            // A question for which `valid` fails is never answered.
            let returns = Formula::all(failures.into_iter().map(|failure| !failure.when));
            let valid = Formula::unequal(answer, 0);
            let known = Knowledge::of([&question.shape, &returns, &valid]);
            let nonempty = word.is_some_and(|word| known.at_least(&Term::field(word), 1));
            Ok((heaps::valid_of_one(&valid, question), heap, nonempty))
        }
        Ok(None) => Ok((Formula::TRUE, Formula::all(question.indices().map(natural)), false)),
        Err(_) if word.is_some() => Ok((Formula::TRUE, heap, false)),
        Err(obstacle) => Err(obstacle),
    }
}

/// Beside an `answer`, `start` may return nothing. No law is true of such a question, so that counts as a failure.
pub fn start_failures(program: &Program, start: &Behaviour) -> Vec<RuleFailure> {
    let when = !Formula::either(start.yields.iter().map(|event| event.guard.clone()));
    let unopened = RuleFailure { when, what: "fail to give an opening", span: start.span };
    let failures = start.failures.iter().cloned().map(RuleFailure::from);
    failures.chain(program.entry(Entry::Answer).map(|_| unopened)).collect()
}

/// The openings, and the ways in which `start` can fail.
fn read_start(
    program: &Program,
    question: &WordLayout,
    layout: &WordLayout,
) -> Result<(Vec<Clause>, Vec<RuleFailure>), Obstacle> {
    let only = |words| vec![Clause::new(Vec::new(), Formula::TRUE, vec![words], Span::default())];
    let Some(start) = lastmove_reader::read(program, Entry::Start, &WordLayout::of(program, Entry::Start)?)? else {
        return Ok((only(layout.terms()), Vec::new()));
    };
    let strange = || Obstacle::new(start.span, "the prover cannot follow what position `start` gives");
    let failures = start_failures(program, &start);
    match (question.sequence, &start.yields[..]) {
        _ if layout.sequence.is_some() || start.yields.iter().any(|event| !event.binders.is_empty()) => Err(strange()),
        (Some(SequenceField { word, .. }), [event]) => {
            let words = heaps::opening(event, &start.board, question, layout).ok_or_else(strange)?;
            Ok((only(words), failures.iter().map(|failure| heaps::failure_of_one(failure, word)).collect()))
        }
        (Some(_), _) => Err(strange()),
        (None, events) => {
            let clauses = events.iter().map(|event| Clause::of(event, layout, &start.board));
            Ok((clauses.collect::<Result<Vec<_>, _>>()?.concat(), failures))
        }
    }
}

impl Model {
    pub fn read(program: &Program, misere: bool, budget: &Budget) -> Result<Self, Obstacle> {
        let (layout, question) = (WordLayout::of(program, Entry::Moves)?, WordLayout::new(&program.question)?);
        if [&layout, &question].iter().any(|layout| layout.sequence_kind() == Some(&Kind::Str)) {
            return Err(Obstacle::because(
                "the prover reads a string only where both the question and the position have one",
            ));
        }
        let heaps::OneHeap { rules, rebuildings, drops_zeros } = match layout.sequence {
            Some(_) => heaps::read(program, &layout, budget)?,
            None => {
                let rules = without_products(Rules::with_layout(program, &layout)?);
                heaps::OneHeap { rules, rebuildings: Vec::new(), drops_zeros: false }
            }
        };
        let (valid, assumed, nonempty) = read_valid(program, &question)?;
        let (openings, start_failures) = read_start(program, &question, &layout)?;
        let mut model = Self {
            asked: valid & assumed.clone() & question.shape.clone(),
            has_start: program.entry(Entry::Start).is_some(),
            is_for_points: program.scores,
            question_names: names(&question),
            layout,
            rules,
            misere,
            rebuildings,
            drops_zeros,
            question,
            assumed,
            nonempty,
            openings,
            start_failures,
            smaller: Var::fresh(),
        };
        model.rules.names.insert(model.smaller, "v".into());
        // Where a position is one heap of the question, the two go by one name.
        let is_heap = model.question.sequence.is_some() && model.opens_as_asked();
        model.rules.names.extend(names(if is_heap { &model.question } else { &model.layout }));
        // So do a word of the board and the word of the question that is stored there.
        for (asked, word) in (0..).map(Var).zip(model.renaming().unwrap_or_default()) {
            if let Some(word) = word.as_var().filter(|word| word.0 as usize >= model.layout.own_words()) {
                model.rules.names.insert(word, model.question_names[&asked].clone());
            }
        }
        Ok(model)
    }

    pub fn notation(&self) -> Notation<'_> {
        Notation(&self.rules.names)
    }

    /// Whether play is ever in several parts, so that only a Grundy law can be proved.
    pub fn has_sums(&self) -> bool {
        let several = |clause: &Clause| clause.parts.len() > 1;
        self.question.sequence.is_some() || self.rules.clauses.iter().chain(&self.openings).any(several)
    }

    /// Whether each question, or each of its heaps, opens at the position with the same words.
    pub fn opens_as_asked(&self) -> bool {
        matches!(&self.openings[..], [only] if only.parts == [self.question.terms()])
    }

    /// For each word of the question, the word of the opening that it becomes, if the two differ at most in their order.
    pub fn renaming(&self) -> Option<Vec<Term>> {
        let [Clause { parts, .. }] = &self.openings[..] else { return None };
        let [opening] = &parts[..] else { return None };
        let place = |asked: &Term| opening.iter().position(|word| word == asked).map(Term::field);
        self.question.terms().iter().map(place).collect::<Option<Vec<_>>>().filter(|all| all.len() == opening.len())
    }

    /// Something about a question, said of the position that it opens. A word that `start` does not pass on becomes a
    /// fresh variable. Nothing rests on this: it only suggests what may be true in play.
    pub fn passed_on(&self, formula: &Formula) -> Formula {
        let opening = self.openings.iter().find_map(|opening| opening.parts.first());
        let place = |word: &Term| opening?.iter().position(|opened| opened == word).map(Term::field);
        formula.at(&self
            .question
            .terms()
            .iter()
            .map(|word| place(word).unwrap_or_else(|| Var::fresh().into()))
            .collect::<Vec<_>>())
    }

    pub fn can_move(&self) -> Formula {
        Formula::any(self.rules.clauses.iter().map(|clause| clause.exists(Formula::TRUE)))
    }

    /// The words of each game that is played side by side in a sum, on a board with these words.
    pub fn parts(&self, sum: &[Position], board: &[i128]) -> Option<Vec<Vec<i128>>> {
        Some(sum.iter().map(|position| self.layout.parts(position, board)).collect::<Option<Vec<_>>>()?.concat())
    }

    pub fn sum(&self, parts: &[Vec<i128>]) -> Option<Sum> {
        parts.iter().map(|words| self.layout.position(words)).collect::<Option<_>>().map(Sum)
    }
}
