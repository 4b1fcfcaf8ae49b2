//! Statements to be proved.

use std::sync::Arc;

use lastmove_automata::{Automaton, Numeration};
use lastmove_game::Budget;
use lastmove_reader::{Obstacle, RuleFailure, Rules, SequenceField, WordLayout, read_answer};
use lastmove_rules::{Entry, Game};
use lastmove_terms::{Factor, Formula, Function, Rewrite, Set, Symbolic, Term, Var, is_theorem};

use crate::scores::of_outcome;
use crate::tally::Tallies;
use crate::{Unproved, branches, heaps};

/// A statement of who wins, of the Grundy value or of the score.
#[derive(Clone, Debug)]
pub struct Claim {
    pub(crate) words: Result<WordClaim, Obstacle>,
    /// What it says of a whole list or tree, if the question has one.
    pub(crate) whole: Option<Reading>,
    spelling: Option<String>,
}

/// A claim as the reader gives it.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub law: Assertion,
    pub failures: Vec<RuleFailure>,
    /// For a tree: a node's value, in terms of its children's.
    pub node_value: Option<Term>,
}

/// A claim about the words of a question, or about those of each of its heaps.
#[derive(Clone, Debug)]
pub(crate) struct WordClaim {
    pub(crate) law: Assertion,
    pub(crate) failures: Vec<RuleFailure>,
    pub(crate) spelling: Option<String>,
    /// It is about the xor of many heaps' values, of which `law` gives one, and says only whether that is zero.
    pub(crate) outcome_of_heaps: bool,
    /// The same claim about tallies, for when that value is not the Grundy value.
    pub(crate) tallies: Option<Tallies>,
    /// Whether the prover itself fitted it to the positions.
    pub(crate) is_fitted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Assertion {
    /// Where the player to move wins.
    Wins(Formula),
    Grundy(Term),
    /// Who wins a list of heaps.
    Tallies(Tallies),
    /// The score of the player to move. Where there are no points, it is 1 for a win, 0 for a draw and -1 for a loss.
    Score(Term),
}

impl Assertion {
    /// That the player to move wins the sum of these parts. Only a Grundy law knows that of several.
    pub fn wins(&self, parts: &[Vec<Term>], misere: bool) -> Option<Formula> {
        match (self, parts) {
            (Self::Wins(_), []) => Some(Formula::Constant(misere)),
            (Self::Wins(wins), [only]) => Some(wins.at(only)),
            (Self::Wins(_) | Self::Score(_), _) => None,
            (Self::Tallies(tallies), _) => Some(tallies.wins(parts)),
            (Self::Grundy(value), [a, b]) => Some(Formula::unequal(value.at(a), value.at(b))),
            (Self::Grundy(value), _) => Some(Formula::unequal(xor(value, parts), 0)),
        }
    }

    /// Enough for the player to move to lose the sum of these parts. Without Grundy values, that is that each part is
    /// lost, or that there are two equal ones: then every move can be copied in the other.
    pub fn surely_loses(&self, parts: &[Vec<Term>], misere: bool) -> Formula {
        let mirrored = || match parts {
            [a, b] => Formula::all(a.iter().zip(b).map(|(a, b)| Formula::equal(a, b))),
            _ => Formula::FALSE,
        };
        match self.wins(parts, misere) {
            Some(wins) => !wins,
            None => Formula::all(parts.iter().map(|part| !self.winning().at(part))) | mirrored(),
        }
    }

    /// Enough to win it. Without Grundy values, that is that exactly one part is won.
    pub fn surely_wins(&self, parts: &[Vec<Term>], misere: bool) -> Formula {
        let won = || parts.iter().fold(Term::from(0), |count, part| count + self.winning().at(part));
        self.wins(parts, misere).unwrap_or_else(|| Formula::equal(won(), 1))
    }

    /// Where the player to move wins one position.
    pub fn winning(&self) -> Formula {
        match self {
            Self::Wins(wins) => wins.clone(),
            Self::Grundy(value) => Formula::unequal(value, 0),
            Self::Tallies(tallies) => tallies.wins(&[vec![Term::field(0)]]),
            Self::Score(score) => Formula::gt(score, 0),
        }
    }

    /// The Grundy value or the score of one position or, for a law of outcomes, 1 for a win and 0 for a loss.
    pub fn value(&self) -> Term {
        match self {
            Self::Grundy(value) | Self::Score(value) => value.clone(),
            _ => self.winning().into(),
        }
    }

    /// This law, said of these words. One about tallies has a single word.
    pub fn at(&self, words: &[Term]) -> Self {
        match self {
            Self::Wins(wins) => Self::Wins(wins.at(words)),
            Self::Grundy(value) => Self::Grundy(value.at(words)),
            Self::Score(score) => Self::Score(score.at(words)),
            Self::Tallies(_) => self.clone(),
        }
    }

    /// This law, but with the last word to `result`.
    pub fn with_result(&self, rules: &Rules) -> Self {
        match self.except(&rules.lost, false).except(&rules.won, true) {
            Self::Score(score) => Self::Score(Term::choose(rules.drawn.clone(), rules.final_points.clone(), score)),
            law => law,
        }
    }

    /// This law, but with a win or a loss where `test` holds.
    pub fn except(&self, test: &Formula, wins: bool) -> Self {
        match self {
            Self::Wins(law) => Self::Wins(Formula::choose(test.clone(), Formula::Constant(wins), law.clone())),
            Self::Grundy(value) => Self::Grundy(Term::choose(test.clone(), 0.into(), value.clone())),
            Self::Score(score) => Self::Score(Term::choose(test.clone(), of_outcome(wins), score.clone())),
            Self::Tallies(_) => self.clone(),
        }
    }
}

/// The Grundy value of a sum.
pub(crate) fn xor(value: &Term, parts: &[Vec<Term>]) -> Term {
    parts.iter().map(|part| value.at(part)).reduce(|a, b| a.binary(Function::Xor, b)).unwrap_or_default()
}

/// The parity of a sum is the xor of the parities.
struct Parities;

impl Rewrite for Parities {
    fn factor(&mut self, factor: &Factor) -> Term {
        let even_modulus = factor.as_applied(Function::Mod).filter(|pair| pair[1] == 2.into());
        even_modulus.and_then(|pair| parity(&pair[0])).unwrap_or_else(|| factor.descend(self))
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Divides(two, sum) if let (Some(2), Some(odd)) = (two.as_constant(), parity(sum)) => {
                Formula::equal(odd, 0)
            }
            _ => formula.descend(self),
        }
    }
}

fn parity(sum: &Term) -> Option<Term> {
    let [(Factor::Fold(Function::Add, fold), 1 | -1)] = sum.parts() else { return None };
    let odd = Term::fold(Function::Xor, fold.binder.clone(), fold.body.modulo(2));
    Some(if sum.offset() % 2 == 0 { odd } else { -odd + 1 })
}

/// The value of one heap, if the law says that the game's value is the xor of those, or that it is won unless that is zero.
fn of_one_heap(law: &Assertion, word: usize) -> Option<Term> {
    let law = match law {
        Assertion::Wins(wins) => wins.rewrite(&mut Parities),
        Assertion::Tallies(_) | Assertion::Score(_) => return None,
        Assertion::Grundy(value) => {
            let value = value.rewrite(&mut Parities);
            let Factor::Fold(Function::Xor, fold) = value.as_factor()? else { return None };
            return heaps::folded(fold, word);
        }
    };
    let (factor, fold) = law.factors().into_iter().find_map(|factor| match factor {
        Factor::Fold(Function::Xor, fold) => Some((factor, fold)),
        _ => None,
    })?;
    let (value, total) = (heaps::folded(fold, word)?, Var::fresh());
    let is_bit = value.as_applied(Function::Mod).is_some_and(|pair| pair[1] == 2.into());
    let possible = Formula::ge(total, 0) & (Formula::Constant(!is_bit) | Formula::le(total, 1));
    let same = law.replace(&[(factor.clone(), total.into())]).iff(&Formula::unequal(total, 0));
    is_theorem(&possible.implies(same), &Budget::unlimited()).then_some(value)
}

/// What the function returns, and the ways in which it can fail instead.
fn read_law(game: &Game, entry: Entry) -> Result<(Term, Vec<RuleFailure>), Obstacle> {
    read_answer(game.program(), entry)?.ok_or_else(|| Obstacle::because(format!("the game has no `{}`", entry.name())))
}

impl Reading {
    fn new(entry: Entry, answer: Term, failures: Vec<RuleFailure>) -> Self {
        let law = if entry == Entry::Grundy {
            Assertion::Grundy(answer)
        } else {
            Assertion::Wins(Formula::unequal(answer, 0))
        };
        Self { law, failures, node_value: None }
    }

    /// The claim of a question with a tree, if it gives each node a value.
    fn by_branches(game: &Game, entry: Entry) -> Option<Self> {
        let layout = branches::layout(game.program(), entry).ok().filter(|layout| layout.tree.is_some())?;
        let read = lastmove_reader::read(game.program(), entry, &layout).ok()??;
        let failures = read.failures.into_iter().map(RuleFailure::from).collect();
        Some(Self { node_value: Some(read.node_value?), ..Self::new(entry, read.returned.term()?, failures) })
    }
}

impl From<WordClaim> for Claim {
    fn from(words: WordClaim) -> Self {
        Self { words: Ok(words), whole: None, spelling: None }
    }
}

impl Claim {
    /// Reads `Entry::Wins` or `Entry::Grundy`. Only the parameters tie a claim to a game, so `game` may be the prover's
    /// game with Python appended or, much quicker to compile, a stub with the same parameters and a trivial `moves`.
    pub fn read(game: &Game, entry: Entry) -> Result<Self, Obstacle> {
        let layout = WordLayout::new(game.question())?;
        let read = read_law(game, entry).map(|(answer, failures)| Reading::new(entry, answer, failures));
        let words = read.clone().and_then(|read| WordClaim::of(read, &layout));
        let whole = match layout.sequence {
            Some(_) => read.ok(),
            None => words.is_err().then(|| Reading::by_branches(game, entry)).flatten(),
        };
        match (words, whole) {
            (Err(obstacle), None) => Err(obstacle),
            (words, whole) => Ok(Self { words, whole, spelling: None }),
        }
    }

    /// Reads the integer that `entry` returns as a claim for [`Prover::of_scores`](crate::Prover::of_scores).
    pub fn read_score(game: &Game, entry: Entry) -> Result<Self, Obstacle> {
        let (score, failures) = read_law(game, entry)?;
        Ok(WordClaim { failures, ..WordClaim::new(Assertion::Score(score)) }.into())
    }

    /// The player to move wins exactly where the formula holds.
    pub fn wins(formula: Formula) -> Self {
        WordClaim::wins(formula).into()
    }

    /// The player to move wins exactly where the automaton accepts the words of the position.
    pub fn winning_set(automaton: &Arc<Automaton>) -> Self {
        WordClaim::winning_set(automaton).into()
    }

    /// The Grundy value is the index of the first automaton that accepts, or their number if none does.
    pub fn grundy_classes(automata: &[Arc<Automaton>]) -> Self {
        WordClaim::grundy_classes(automata).into()
    }

    /// How the claim is written in the text of a proof: a Python expression.
    #[must_use]
    pub fn spelled(self, python: &str) -> Self {
        Self { spelling: Some(python.into()), ..self }
    }

    pub(crate) fn spelling(&self) -> &str {
        let is_grundy = self.whole.as_ref().is_some_and(|whole| matches!(whole.law, Assertion::Grundy(_)));
        self.spelling.as_deref().unwrap_or(if is_grundy { "grundy" } else { "wins" })
    }

    pub(crate) fn about_words(&self) -> Result<WordClaim, Unproved> {
        Ok(WordClaim { spelling: self.spelling.clone(), ..self.words.clone()? })
    }
}

impl WordClaim {
    fn of(Reading { law, failures, .. }: Reading, layout: &WordLayout) -> Result<Self, Obstacle> {
        if law.winning().find(&mut |node| node.binder().is_some_and(|binder| matches!(binder.set, Set::Nodes { .. }))) {
            return Err(Obstacle::because(
                "of a tree, a law that is proved can use only its size and its root's degree",
            ));
        }
        let Some(SequenceField { word, .. }) = layout.sequence else { return Ok(Self { failures, ..Self::new(law) }) };
        let failures = failures.iter().map(|failure| heaps::failure_of_one(failure, word)).collect();
        let outcomes = matches!(law, Assertion::Wins(_));
        let tallies = Tallies::read(&law.winning()).filter(|_| outcomes && layout.names.len() == 1);
        Ok(match (of_one_heap(&law, word), tallies) {
            (Some(value), tallies) => Self { failures, outcome_of_heaps: outcomes, tallies, ..Self::grundy(value) },
            (None, Some(tallies)) => Self { failures, ..Self::new(Assertion::Tallies(tallies)) },
            (None, None) => {
                return Err(Obstacle::because(
                    "a law about many heaps can be proved only if it uses their xor, parities and counts",
                ));
            }
        })
    }

    fn new(law: Assertion) -> Self {
        Self { law, failures: Vec::new(), spelling: None, outcome_of_heaps: false, tallies: None, is_fitted: false }
    }

    pub fn wins(formula: Formula) -> Self {
        Self::new(Assertion::Wins(formula))
    }

    /// For a game on many heaps, this is the value of one heap.
    pub fn grundy(value: Term) -> Self {
        Self::new(Assertion::Grundy(value))
    }

    pub fn winning_set(automaton: &Arc<Automaton>) -> Self {
        Self::wins(Formula::accepts(automaton, (0..automaton.arity()).map(Term::field)))
    }

    pub fn grundy_classes(automata: &[Arc<Automaton>]) -> Self {
        let class = |rest, (value, automaton): (usize, &Arc<Automaton>)| {
            Term::choose(Self::winning_set(automaton).law.winning(), (value as i128).into(), rest)
        };
        Self::grundy(automata.iter().enumerate().rfold((automata.len() as i128).into(), class))
    }

    /// The values of one field from zero up, and then the last `period` of them for ever.
    pub(crate) fn periodic(values: &[u32], period: usize, grundy: bool) -> Self {
        let first = values.len() - period;
        // A number past the table stands for the one in the last period that leaves the same remainder.
        let step = |&n: &usize, digits: &[u8]| match 2 * n + usize::from(digits[0]) {
            n if n < values.len() => n,
            n => first + (n - first) % period,
        };
        let class =
            |test: &dyn Fn(u32) -> bool| Automaton::of_naturals(Numeration::BINARY, 1, 0, step, |&n| test(values[n]));
        if grundy {
            let largest = values.iter().copied().max().unwrap_or(0);
            Self::grundy_classes(&(0..largest).map(|wanted| class(&|value| value == wanted)).collect::<Vec<_>>())
        } else {
            Self::winning_set(&class(&|value| value != 0))
        }
    }
}
