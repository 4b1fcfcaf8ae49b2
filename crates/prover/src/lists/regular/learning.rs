//! Learns the law of all positions, where search gives values and the induction finds mistakes.

use lastmove_automata::{Teacher, WordAutomaton, learn_words};
use lastmove_game::{Error, Limit};
use lastmove_rules::Machine;

use super::induction::{Case, Induction};
use super::{MOST_STATES, RegularLaw};
use crate::lists::game::{State, successors};
use crate::play::Play;

/// A value for each case.
type Values = Vec<Option<i128>>;

struct Search<'a, 'm> {
    induction: &'a mut Induction<'m>,
    play: Play<'a>,
}

impl Teacher for Search<'_, '_> {
    type Value = Values;
    type Error = Error;

    fn value(&mut self, word: &[usize]) -> Result<Values, Error> {
        let (shape, items) = (&self.induction.model.game.position, self.induction.alphabet().items(word));
        let value = |Case { words, lists }: &Case| {
            let position = shape.position(&State { words: words.clone(), items: items.clone() });
            position.filter(|_| *lists.value(word)).map(|it| self.play.value(&it, 0).map(i128::from)).transpose()
        };
        self.induction.positions.iter().map(value).collect()
    }

    /// Where the induction fails, the guess is wrong there or one move on.
    fn mistake(&mut self, guess: &WordAutomaton<Values>) -> Result<Option<Vec<usize>>, Error> {
        let law = self.induction.law_of(guess.clone());
        let Some(state) = self.induction.mistake(&law)? else { return Ok(None) };
        let later = successors(&self.induction.model.game.moves, &state).unwrap_or_default();
        for state in later.into_iter().flatten().chain([state]) {
            if let Some(word) = law.alphabet.word(&state.items)
                && *guess.value(&word) != self.value(&word)?
            {
                return Ok(Some(word));
            }
        }
        Err(Limit::Work.into())
    }
}

/// A law in which the induction finds no mistake.
pub fn learn(induction: &mut Induction<'_>, machine: &mut Machine) -> Result<Option<RegularLaw>, Limit> {
    let (game, letters) = (&induction.model.game, induction.alphabet().classes.len());
    if !game.position.layout.board.is_empty() {
        return Ok(None);
    }
    let play = Play::new(machine, game.misere);
    let play = if induction.gives_values { play } else { play.of_outcomes() };
    match learn_words(&mut Search { induction, play }, letters, MOST_STATES) {
        Err(Error::Limit(limit)) if limit != Limit::Work => Err(limit),
        learnt => Ok(learnt.ok().flatten().map(|automaton| induction.law_of(automaton))),
    }
}
