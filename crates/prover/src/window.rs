//! The window theorem, for games on one heap and some flags.
//!
//! Suppose that from `reach` stones on the game never ends by `result`, that a move takes between 0 and `reach` stones,
//! and that adding `step` stones to a position adds them to each of its moves. Then the values of the positions with n
//! stones follow from those with n - `reach` to n - 1, in a way that depends only on n modulo `step`. So if `reach`
//! heaps in a row have the values of those a multiple of `step` before them, every later heap has too.

use itertools::Itertools;
use lastmove_game::{Kind, Limit};
use lastmove_reader::Clause;
use lastmove_terms::{Decider, Formula, NoVerdict, Symbolic, Term};

use crate::model::Model;

const REACHES: [usize; 4] = [16, 128, 1024, 8192];
const STEPS: [usize; 4] = [1, 2, 12, 60];
const MOST_FLAGS: usize = 4;

/// The premises of the window theorem, shown for one game. Its question is one integer, which opens play at that heap
/// with flags that do not depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The field of a position that is the heap. The others are truth values.
    pub heap: usize,
    pub reach: usize,
    pub step: usize,
}

pub fn find(model: &Model, decider: &mut Decider) -> Result<Option<Window>, Limit> {
    let Some(heap) = heap_of(model) else { return Ok(None) };
    let (rules, words, n) = (&model.rules, model.layout.terms(), Term::field(heap));
    let mut shows = |reach: usize, statement: Formula| {
        let far = model.layout.shape.clone() & Formula::ge(&n, Term::from(reach as i128));
        match decider.valid(&far.implies(statement)) {
            Err(NoVerdict::Limit(limit)) => Err(limit),
            verdict => Ok(verdict.unwrap_or(false)),
        }
    };
    let is_near = |reach: usize| {
        let lowest = n.clone() - Term::from(reach as i128);
        let strays = |part: &Vec<Term>| Formula::lt(&part[heap], &lowest) | Formula::gt(&part[heap], &n);
        let leaves = rules.clauses.iter().map(|clause| clause.exists(Formula::any(clause.parts.iter().map(strays))));
        !Formula::any(leaves.chain(rules.failures.iter().map(|failure| failure.when.clone())).chain([rules.over()]))
    };
    // The words of a position are followed by those of one that it may move to.
    let both = (0..2 * words.len()).map(Term::field).collect_vec();
    let shifts = |clause: &Clause, step: usize| {
        let same = clause.parts.iter().flatten().zip(&both[words.len()..]).map(|(word, to)| Formula::equal(word, to));
        let (moves, mut shifted) = (clause.exists(Formula::all(same)), both.clone());
        for at in [heap, words.len() + heap] {
            shifted[at] = both[at].clone() + Term::from(step as i128);
        }
        moves.iff(&moves.at(&shifted))
    };
    for reach in REACHES {
        if !shows(reach, is_near(reach))? {
            continue;
        }
        for step in STEPS {
            let verdicts = rules.clauses.iter().map(|clause| shows(reach, shifts(clause, step)));
            if verdicts.process_results(|mut verdicts| verdicts.all(|holds| holds))? {
                return Ok(Some(Window { heap, reach, step }));
            }
        }
    }
    Ok(None)
}

/// The field that is the heap, if positions and questions have the shape that the theorem speaks of.
fn heap_of(model: &Model) -> Option<usize> {
    let fields = &model.layout.fields;
    let heap = fields.iter().positions(|field| field.kind != Kind::Bool).exactly_one().ok()?;
    let ([asked], [Clause { parts, .. }]) = (&model.question.fields[..], &model.openings[..]) else { return None };
    let [opening] = &parts[..] else { return None };
    let is_fixed =
        |(at, word): (usize, &Term)| if at == heap { *word == Term::field(0) } else { word.as_constant().is_some() };
    let is_one_heap = asked.kind == Kind::Int && fields[heap].kind == Kind::Int && fields.len() <= 1 + MOST_FLAGS;
    let is_plain = model.layout.board.is_empty() && !model.has_sums();
    (is_one_heap && is_plain && opening.iter().enumerate().all(is_fixed)).then_some(heap)
}
