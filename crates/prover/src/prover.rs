//! From claims to proofs, by whichever reduction to integers suits the game.

use lastmove_game::{Budget, Kind, Limit, Position, Value};
use lastmove_rules::Game;

use crate::branches::TreeProver;
use crate::lists::game::ListGame;
use crate::lists::{ListProver, short};
use crate::unproved::Result;
use crate::words::{Stakes, WordProver};
use crate::{Claim, Proof, Theorem, Unproved, Window};

/// Proves laws about one game. It finds the domain and shows that play ends only once, so keep it for many claims.
pub struct Prover {
    game: Game,
    budget: Budget,
    /// It takes a position for a few integers, or for a sum of heaps.
    words: Result<WordProver>,
    /// It is made when a claim first needs it.
    folds: Option<Result<FoldProver>>,
}

/// A prover of laws that fold a whole list or tree.
enum FoldProver {
    List(ListProver),
    Tree(TreeProver),
}

fn is_folded(kind: &Kind) -> bool {
    matches!(kind, Kind::Tree | Kind::Heaps | Kind::Sequence(_) | Kind::Str)
}

/// The rules, if the only field is a list that `valid` keeps short.
fn short_game(game: &Game, budget: &Budget) -> Result<Option<ListGame>> {
    let Some(read) = short::read(game).filter(|read| short::is_bounded(read, budget)) else { return Ok(None) };
    short::compare(&read, game, budget).map(|()| Some(read))
}

/// What comes of proving a claim of who wins on a list for one short length after another, with items of any size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShortLists {
    /// The greatest length up to which it is proved, if some question with several items is that short.
    pub longest_proved: Option<usize>,
    /// A list of integers at which the proof fails. Search can tell whether the claim is false there.
    pub doubtful: Option<Position>,
}

impl ShortLists {
    pub fn tried(game: &Game, claim: &Claim, budget: &Budget) -> Self {
        let read = short::read(game).filter(|read| claim.whole.is_some() && short::compare(read, game, budget).is_ok());
        let Some((read, claim)) = read.zip(claim.whole.as_ref()) else { return Self::default() };
        let (longest_proved, items) = short::attempt(&read, claim, budget);
        let kind = read.position.kind();
        let list =
            items.filter(|_| *kind != Kind::Str).map(|items| kind.collect(items.into_iter().map(Value::Int).collect()));
        Self { longest_proved, doubtful: list.map(|list| Position(vec![list])) }
    }
}

impl Prover {
    /// Reads the rules and compares them with the compiled ones on small positions. If this fails, so would every proof.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        if game.scores() {
            return Err(Unproved::because("in a game for points only the score can be proved, and not its sign alone"));
        }
        let mut prover = Self::with(game, WordProver::new(game, Stakes::LastMove, budget), budget);
        match prover.words.as_ref().err().cloned() {
            None => Ok(prover),
            Some(why @ Unproved::Limit(_)) => Err(why),
            Some(why) => match prover.folds() {
                Some(Ok(_)) => Ok(prover),
                _ if short_game(game, budget)?.is_some() => Ok(prover),
                Some(Err(closer)) if game.fields().iter().all(|field| field.kind != Kind::Tree) => Err(closer),
                _ => budget.check().map_err(Unproved::from).and(Err(why)),
            },
        }
    }

    /// The same for [claims of a score](Claim::read_score), where positions are a few integers. A game that is not for
    /// points scores 1 for a win, 0 for a draw and -1 for a loss.
    pub fn of_scores(game: &Game, budget: &Budget) -> Result<Self> {
        if game.fields().iter().chain(game.question()).any(|field| is_folded(&field.kind)) {
            return Err(Unproved::because("scores and draws are proved only of games on a few integers"));
        }
        Ok(Self::with(game, Ok(WordProver::new(game, Stakes::Score, budget)?), budget))
    }

    fn with(game: &Game, words: Result<WordProver>, budget: &Budget) -> Self {
        Self { game: game.clone(), budget: budget.clone(), words, folds: None }
    }

    fn words(&mut self) -> Result<&mut WordProver> {
        self.words.as_mut().map_err(|why| why.clone())
    }

    /// `None` if a position has neither a list nor a tree.
    fn folds(&mut self) -> Option<Result<&mut FoldProver>> {
        let (game, budget) = (&self.game, &self.budget);
        let kind = game.fields().iter().map(|field| &field.kind).find(|kind| is_folded(kind))?;
        let folds = self.folds.get_or_insert_with(|| match kind {
            Kind::Tree => TreeProver::new(game, budget).map(FoldProver::Tree),
            _ => ListProver::new(game, budget).map(FoldProver::List),
        });
        Some(folds.as_mut().map_err(|why| why.clone()))
    }

    /// Whether play is ever in several parts, so that a law about positions should give Grundy values.
    pub fn needs_grundy(&self) -> bool {
        self.words.as_ref().is_ok_and(WordProver::needs_grundy)
    }

    /// The words of a position that are always 0 or 1 in play, such as a turn.
    pub fn flags(&self) -> Vec<usize> {
        self.words.as_ref().map(WordProver::flags).unwrap_or_default()
    }

    /// Proves a claim about questions. It is compared with every [`Theorem`] that this prover has so far, and tried as
    /// the law of positions where those have the fields of the question, or one heap of it.
    pub fn prove(&mut self, claim: &Claim) -> Result<Proof> {
        let is_about_words = self.words.is_ok() && claim.words.is_ok();
        let stuck = match claim.about_words().and_then(|claim| self.words()?.prove(&claim)) {
            Err(stuck @ Unproved::Stuck { .. }) => stuck,
            settled => return settled.map(Proof::from),
        };
        let (Some(whole), spelling) = (&claim.whole, claim.spelling()) else { return Err(stuck) };
        let proof = match self.folds() {
            None => return Err(stuck),
            Some(Err(why)) => Err(why),
            Some(Ok(FoldProver::List(prover))) => prover.prove(whole, spelling).map(Proof::from),
            Some(Ok(FoldProver::Tree(prover))) => prover.prove(whole, spelling).map(Proof::from),
        };
        let proof = match proof {
            Err(Unproved::Stuck { .. }) if let Some(game) = short_game(&self.game, &self.budget)? => {
                short::prove(game, whole, spelling, &self.budget).map(Proof::from)
            }
            proof => proof,
        };
        self.budget.check()?;
        proof.map_err(|why| if is_about_words { stuck } else { why })
    }

    /// Proves a claim of who wins that is no law of the positions in the middle of the game, by fitting one to those.
    /// It is `None` if the claim is not proved so.
    pub fn prove_in_play(&mut self, claim: &Claim) -> Result<Option<Proof>> {
        let proof = match (self.folds(), &claim.whole) {
            (Some(Ok(FoldProver::List(prover))), Some(whole)) => {
                prover.prove_in_play(whole, claim.spelling()).map(|proof| proof.map(Proof::from))
            }
            (Some(_), _) => Ok(None),
            (None, _) => {
                claim.about_words().and_then(|claim| Ok(self.words()?.prove_in_play(&claim)?.map(Proof::from)))
            }
        };
        self.budget.check()?;
        if let Err(Unproved::Stuck { .. }) = proof { Ok(None) } else { proof }
    }

    /// Whether positions are strings, or lists of few kinds of item, whose moves a finite automaton can follow.
    pub fn is_regular(&mut self) -> bool {
        if let Some(Ok(FoldProver::List(prover))) = self.folds() { prover.is_regular() } else { false }
    }

    /// Proves a claim about such a game by an automaton for all its positions, which is learnt if the claim is none. It
    /// is `None` if that tells nothing. Where the proof is stuck, `near` is a question at which the claim is false,
    /// unless `valid` refuses it.
    pub fn prove_by_automaton(&mut self, claim: &Claim) -> Result<Option<Proof>> {
        let (Some(Ok(FoldProver::List(prover))), Some(whole)) = (self.folds(), &claim.whole) else { return Ok(None) };
        Ok(prover.prove_by_automaton(whole, claim.spelling())?.map(Proof::from))
    }

    /// Proves a law about positions, which are the parameters of `moves`: typically a learnt automaton. A game that
    /// splits needs a Grundy law. Where each move changes one of many heaps, a position is one heap.
    ///
    /// The law need not be right where `result` ends the game, nor at a position without moves that is no question.
    pub fn establish(&mut self, claim: &Claim) -> Result<Theorem> {
        self.words()?.establish(&claim.about_words()?)
    }

    /// The premises of the window theorem, if this game meets them.
    pub fn window(&mut self) -> Result<Option<Window>, Limit> {
        self.words.as_mut().map_or(Ok(None), WordProver::window)
    }

    /// Takes on trust that for all n >= 0 the Grundy values (or, without `grundy`, 1 for a win and 0 for a loss) of a
    /// game with one field are `values`, and then their last `period` for ever. `why` is the argument, in full sentences.
    pub fn periodic(&mut self, values: &[u32], period: usize, grundy: bool, why: &str) -> Result<Theorem> {
        self.words()?.periodic(values, period, grundy, why)
    }

    /// The theorem itself as an answer to every question, through `start`.
    pub fn adopt(&mut self, theorem: &Theorem) -> Result<Proof> {
        self.words()?.adopt(theorem).map(Proof::from)
    }

    /// Proves a claim about questions from a theorem about positions, through `start` and Sprague-Grundy, or refutes it.
    pub fn conclude(&mut self, theorem: &Theorem, claim: &Claim) -> Result<Proof> {
        self.words()?.conclude(theorem, &claim.about_words()?).map(Proof::from)
    }
}
