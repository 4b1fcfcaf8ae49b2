//! Learns a [`WordAutomaton`] by asking, with Angluin's algorithm.
//!
//! Two words lead to the same state until some ending tells them apart. Each guess is shown to a teacher, and the
//! endings of a word on which it is wrong join those that are tried.

use crate::{Output, WordAutomaton};

/// Knows the value of every word.
pub trait Teacher {
    type Value: Output;
    type Error;

    fn value(&mut self, word: &[usize]) -> Result<Self::Value, Self::Error>;

    /// A word on which the guess is wrong, or `None` to accept it.
    fn mistake(&mut self, guess: &WordAutomaton<Self::Value>) -> Result<Option<Vec<usize>>, Self::Error>;
}

/// The least automaton that the teacher accepts. It is `None` if that needs too many states, or if the teacher's
/// mistakes do not agree with its values.
pub fn learn_words<T: Teacher>(
    teacher: &mut T,
    letters: usize,
    most_states: usize,
) -> Result<Option<WordAutomaton<T::Value>>, T::Error> {
    let mut endings = vec![Vec::new()];
    loop {
        let Some(guess) = guess(teacher, letters, most_states, &endings)? else { return Ok(None) };
        let Some(word) = teacher.mistake(&guess)? else { return Ok(Some(guess)) };
        let new: Vec<_> =
            (0..word.len()).map(|from| word[from..].to_vec()).filter(|it| !endings.contains(it)).collect();
        if new.is_empty() {
            return Ok(None);
        }
        endings.extend(new);
    }
}

/// The automaton whose states are told apart by these endings, of which the first is empty.
fn guess<T: Teacher>(
    teacher: &mut T,
    letters: usize,
    most_states: usize,
    endings: &[Vec<usize>],
) -> Result<Option<WordAutomaton<T::Value>>, T::Error> {
    let mut fate = |word: &[usize]| -> Result<Vec<T::Value>, T::Error> {
        endings.iter().map(|ending| teacher.value(&[word, ending].concat())).collect()
    };
    let (mut states, mut next) = (vec![(Vec::new(), fate(&[])?)], Vec::new());
    while let Some((word, _)) = states.get(next.len() / letters) {
        let longer = [&word[..], &[next.len() % letters]].concat();
        let fate = fate(&longer)?;
        let state = states.iter().position(|state| state.1 == fate).unwrap_or(states.len());
        if state == most_states {
            return Ok(None);
        }
        states.extend((state == states.len()).then_some((longer, fate)));
        next.push(state as u32);
    }
    Ok(Some(WordAutomaton::from_table(next, states.into_iter().map(|(_, mut fate)| fate.swap_remove(0)).collect())))
}
