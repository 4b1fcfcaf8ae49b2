//! One position: who wins and with which moves, and the engine's move from it.

use lastmove_game::{Budget, Goal, Outcome, Result, Sum, notation};
use lastmove_laws::{Engine, Options};
use lastmove_rules::{Game, Listing};
use lastmove_solve::Detail;
use serde::{Deserialize, Serialize};

use crate::picture::{self, Picture};
use crate::target::{self, Target};

#[derive(Deserialize)]
pub struct Details {
    at: At,
    #[serde(default)]
    grundy: bool,
    /// Whether losing moves get the reply that beats them.
    #[serde(default)]
    replies: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum At {
    /// As the user writes it, in the fields of `start`.
    Question(String),
    /// As an earlier answer gave them, in the fields of `moves`.
    Parts(Vec<String>),
}

#[derive(Serialize)]
pub struct Standing {
    text: String,
    parts: Vec<Picture>,
    outcome: &'static str,
    grundy: Option<String>,
    basis: &'static str,
    choices: Vec<Choice>,
    /// Whether there are more moves than `choices`.
    cut: bool,
}

#[derive(Serialize)]
pub struct Move {
    description: String,
    text: String,
    parts: Vec<String>,
}

#[derive(Serialize)]
struct Choice {
    #[serde(flatten)]
    play: Move,
    /// For the player who makes the move.
    outcome: Option<&'static str>,
    grundy: Option<String>,
    reply: Option<Move>,
    targets: Vec<Target>,
}

impl At {
    fn open(&self, game: &Game, budget: &Budget) -> Result<(Engine, Sum)> {
        let mut engine = Engine::new(game, Options::default(), budget)?;
        let sum = match self {
            Self::Question(text) => engine.opening(&notation::position(text, game.question())?)?,
            Self::Parts(parts) => {
                Sum(parts.iter().map(|part| notation::position(part, game.fields())).collect::<Result<_>>()?)
            }
        };
        picture::text(&sum)?;
        Ok((engine, sum))
    }
}

impl Move {
    fn of(play: &lastmove_solve::Move) -> Result<Self> {
        let (text, parts) = (picture::text(&play.to)?, play.to.iter().map(ToString::to_string).collect());
        Ok(Self { description: play.description.clone(), text, parts })
    }
}

pub fn explain(game: &Game, Details { at, grundy, replies }: Details, budget: &Budget) -> Result<Standing> {
    let (mut engine, sum) = at.open(game, budget)?;
    let usual = Detail::default();
    let detail = Detail { goal: Goal::grundy_if(grundy), replies: if replies { usual.replies } else { 0 }, ..usual };
    let explanation = lastmove_solve::explain(&mut engine, &sum, detail)?;
    let plays: Vec<_> = explanation.choices.iter().map(|choice| &choice.play).collect();
    let choices =
        explanation.choices.iter().zip(target::assign(&sum, game.fields(), &plays)).map(|(choice, targets)| {
            Ok(Choice {
                play: Move::of(&choice.play)?,
                outcome: choice.outcome.map(Outcome::name),
                grundy: choice.grundy.map(|value| value.to_string()),
                reply: choice.reply.as_ref().map(Move::of).transpose()?,
                targets,
            })
        });
    Ok(Standing {
        text: sum.to_string(),
        parts: sum.iter().map(|part| Picture::of(part, game.fields())).collect::<Result<_>>()?,
        outcome: explanation.outcome.name(),
        grundy: explanation.grundy.map(|value| value.to_string()),
        basis: engine.basis().name(),
        choices: choices.collect::<Result<_>>()?,
        cut: explanation.listing == Listing::Cut,
    })
}

pub fn reply(game: &Game, details: Details, budget: &Budget) -> Result<Option<Move>> {
    let (mut engine, sum) = details.at.open(game, budget)?;
    lastmove_solve::best_move(&mut engine, &sum)?.as_ref().map(Move::of).transpose()
}
