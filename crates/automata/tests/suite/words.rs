//! Automata over words, against plain loops over all short words.

use lastmove_automata::{Allowance, Teacher, Var, WordAutomaton, learn_words};

const LETTERS: usize = 2;

fn short_words() -> Vec<Vec<usize>> {
    let word = |length: usize, code: usize| (0..length).map(|at| code >> at & 1).collect();
    (0..=8).flat_map(|length| (0..1 << length).map(move |code| word(length, code))).collect()
}

/// Knows a function, and looks for mistakes among the short words.
struct Knowing<F>(F);

impl<F: Fn(&[usize]) -> usize> Teacher for Knowing<F> {
    type Value = usize;
    type Error = ();

    fn value(&mut self, word: &[usize]) -> Result<usize, ()> {
        Ok(self.0(word))
    }

    fn mistake(&mut self, guess: &WordAutomaton<usize>) -> Result<Option<Vec<usize>>, ()> {
        Ok(short_words().into_iter().find(|word| *guess.value(word) != self.0(word)))
    }
}

#[test]
fn a_regular_function_is_learnt_with_its_fewest_states_and_another_is_not() {
    let remainder = |word: &[usize]| word.iter().fold(0, |number, digit| (2 * number + digit) % 5);
    let learnt = learn_words(&mut Knowing(remainder), LETTERS, 8).unwrap().unwrap();
    assert_eq!((learnt.values().len(), *learnt.value(&[1; 101])), (5, remainder(&[1; 101])));

    let is_mirrored = |word: &[usize]| usize::from(word.iter().eq(word.iter().rev()));
    assert_eq!(learn_words(&mut Knowing(is_mirrored), LETTERS, 8), Ok(None));
}

/// Each value depends on two places and on the last letter, which lies ahead of both.
#[test]
fn folds_over_two_places_give_what_two_loops_do() {
    let (work, [i, j]) = (&mut Allowance::unlimited(), [Var(0), Var(1)]);
    let last_letter = |word: &[usize]| word.last().copied().unwrap_or(0);
    let last = learn_words(&mut Knowing(last_letter), LETTERS, 2).unwrap().unwrap();
    for seed in 0..12 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let [table, inner, outer] = [36, 9, 9].map(|size| Vec::from_iter((0..size).map(|_| rng.usize(..3))));
        let (first, second) = if rng.bool() { (i, j) } else { (j, i) };
        let value = |a: Option<usize>, b: Option<usize>, precedes: bool, last: usize| {
            table[a.unwrap_or(2) + 3 * b.unwrap_or(2) + 9 * usize::from(precedes) + 18 * last]
        };

        let [a, b] = [first, second].map(|place| WordAutomaton::letter_at(LETTERS, place));
        let letters = a.zip(&b, work, |&a, &b| (a, b)).unwrap();
        let rest = WordAutomaton::precedes(LETTERS, first, second).zip(&last, work, |&is, &last| (is, last)).unwrap();
        let each = letters.zip(&rest, work, |&(a, b), &(precedes, last)| value(a, b, precedes, last)).unwrap();
        let folded = each.fold(second, work, 0, |total, value| inner[3 * total + value]).unwrap();
        let folded = folded.fold(first, work, 0, |total, value| outer[3 * total + value]).unwrap();

        for word in short_words() {
            let at = |a: usize, b: usize| value(word.get(a).copied(), word.get(b).copied(), a < b, last_letter(&word));
            let row = |a| (0..=word.len()).fold(0, |total, b| inner[3 * total + at(a, b)]);
            let expected = (0..=word.len()).fold(0, |total, a| outer[3 * total + row(a)]);
            assert_eq!(*folded.value(&word), expected, "seed {seed} at {word:?}");
        }
    }
}
