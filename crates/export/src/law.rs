//! Finds the law that says what a judge prints.

use itertools::Itertools;
use lastmove_game::{Budget, Error, Result};
use lastmove_laws::{Evidence, Finding, Judgement, Subject, find, prove};
use lastmove_rules::{Entry, Game, Settings, Source};

use crate::{board, stand_in};

/// A law, and the reason to believe it.
#[derive(Clone, Debug)]
pub struct Claim {
    pub subject: Subject,
    /// A Python module that defines it under the name of its subject, or `None` for the game file's own.
    pub source: Option<String>,
    pub evidence: Evidence,
    /// Whether `valid` may accept negative heaps, of which the period that proves the law says nothing.
    pub omits_negatives: bool,
}

pub enum Best<T> {
    Written(T),
    /// No proved law could be written. This is the law that is only checked, if there is one.
    Checked(Option<Claim>),
}

/// Offers `write` the file's own law if it can be proved, and then one that is found and proved.
pub fn best<T>(game: &Game, write: &mut impl FnMut(&Claim) -> Option<T>, budget: &Budget) -> Result<Best<T>> {
    let subject = Subject::sought(game, budget);
    let suffices =
        |subject| !game.has(Entry::Answer) || subject == Subject::Answer || stand_in::suffices(game, subject);
    if !suffices(subject) {
        return Ok(Best::Checked(None));
    }
    let mut own = None;
    if stated_by(subject).is_some_and(|entry| game.has(entry))
        && check_needs_no_board(game, subject).is_ok()
        && let Judgement::Holds(evidence) = prove(game, None, subject, budget)?
    {
        own = Some(Claim { subject, source: None, evidence, omits_negatives: false });
    }
    if let Some(written) = own.as_ref().filter(|own| own.evidence.proved).and_then(&mut *write) {
        return Ok(Best::Written(written));
    }
    let (found, may_draw) = match find(game, subject, budget)? {
        // Such a law does not tell draws from losses.
        Finding::Law(law) if law.draws && law.subject == Subject::WINS => return Ok(Best::Checked(None)),
        Finding::Law(law) if !suffices(law.subject) => (None, false),
        Finding::Law(law) => {
            let claim = Claim {
                subject: law.subject,
                source: Some(law.source),
                evidence: law.evidence,
                omits_negatives: law.omits_negatives,
            };
            (Some(claim), law.may_draw)
        }
        Finding::Nothing(clues) => (None, clues.may_draw),
    };
    if let Some(written) = found.as_ref().filter(|found| found.evidence.proved).and_then(write) {
        return Ok(Best::Written(written));
    }
    // The file's own law comes first, since it is the one that `judge --trust` answers by.
    let is_usable = |claim: &Claim| !(claim.evidence.proved || may_draw && subject == Subject::WINS);
    Ok(Best::Checked(own.or(found).filter(is_usable)))
}

/// The function of a game file that states such a law.
fn stated_by(subject: Subject) -> Option<Entry> {
    if let Subject::Goal(goal) = subject { Some(Entry::law(goal)) } else { None }
}

pub fn check_needs_no_board(game: &Game, subject: Subject) -> Result<()> {
    let Some(name) = stated_by(subject).and_then(|entry| board::used_by(game.program(), entry)) else { return Ok(()) };
    let law = subject.name();
    Err(Error::Input(format!(
        "cannot export this law: `{law}` uses `{name}`, which `start` stores; compute it from the parameters of `{law}`"
    )))
}

impl Claim {
    /// A game that has the law as an entry. One that was found is compiled alone, so no name of the file's hides any of
    /// its own.
    pub(crate) fn compiled(&self, game: &Game, budget: &Budget) -> Result<(Game, Entry)> {
        let Some(source) = &self.source else {
            return Ok((game.clone(), stated_by(self.subject).unwrap_or(Entry::Answer)));
        };
        let fields = game.question().iter().join(", ");
        let names = game.question().iter().map(|field| &field.name).join(", ");
        let mut text = format!("from lastmove import Heaps, Tree\n{source}\ndef moves({fields}):\n    return []\n");
        // Only `grundy` returns any number in any game.
        let entry = if self.subject == Subject::WINS { Entry::Wins } else { Entry::Grundy };
        if entry == Entry::Grundy {
            text += &format!("def grundy({names}, *, law_={}):\n    return law_({names})\n", self.subject.name());
        }
        Ok((Game::compile(Source::new("law.py", &text), &Settings::default(), budget)?, entry))
    }
}
