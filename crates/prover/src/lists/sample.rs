//! Small lists. They suggest where a winning move is, and on them the reader is compared with the compiled rules.
//!
//! No proof rests on them.

use itertools::Itertools;
use lastmove_game::{Kind, Sum};
use lastmove_reader::RuleFailure;
use lastmove_rules::{Listing, Machine};
use lastmove_terms::{Binder, Factor, Formula, Knowledge, Rewrite, Set, Subexpression, Symbolic, Term};

use super::game::{ListGame, Shape, State, successors};
use super::tally::{INDEX, at_index};
use super::weakening::Region;
use crate::heaps::{LENGTH, is_item};
use crate::sample::{MOST_MOVES, agree};
use crate::unproved::Result;

/// How many positions are drawn for each that is wanted, and after how many failures the lists may be one item longer.
const DRAWS: usize = 12;
const PATIENCE: usize = 100;
const MOST_BOARDS: usize = 10;
/// The most that a bound on the length is heeded for.
const MOST_SHORTEST: usize = 40;

/// The formula for lists of small items, in which a search through the columns ends.
pub fn with_few_columns(formula: &Formula) -> Formula {
    struct FewColumns;

    impl Rewrite for FewColumns {
        fn factor(&mut self, factor: &Factor) -> Term {
            factor.descend(self)
        }

        fn formula(&mut self, formula: &Formula) -> Formula {
            formula.descend(self)
        }

        fn bound<T: Symbolic>(&mut self, binder: &Binder, scope: &T) -> (Binder, T) {
            let set = if binder.set == Set::Powers(2) { Set::Divisors(16.into()) } else { binder.set.rewrite(self) };
            (Binder { var: binder.var, set }, scope.rewrite(self))
        }
    }

    formula.rewrite(&mut FewColumns)
}

/// Draws positions at random, and the same ones on every run.
pub struct Sampler {
    pub words: usize,
    /// The word that stands for the list, and is left zero.
    pub list_word: usize,
    pub alphabet: Vec<i128>,
    pub longest: usize,
}

impl Sampler {
    /// The items are the first `plain` numbers or letters, and those that the formulas compare an item with.
    pub fn new(shape: &Shape, plain: i128, formulas: &[Formula]) -> Self {
        let first = if *shape.kind() == Kind::Str { b'a'.into() } else { 0 };
        let mut alphabet = (first..first + plain).collect_vec();
        for formula in formulas {
            formula.find(&mut |node| {
                if let Subexpression::Formula(Formula::Zero(term) | Formula::NonNegative(term)) = node
                    && let [(factor, times)] = term.parts()
                    && is_item(factor)
                {
                    let edge = term.offset().saturating_mul(-times.signum());
                    alphabet.extend([edge, edge.saturating_sub(*times)].into_iter().filter(|&item| item >= 0));
                }
                false
            });
        }
        let alphabet = alphabet.into_iter().unique().collect();
        Self { words: shape.layout.names.len(), list_word: shape.list.word, alphabet, longest: 5 }
    }

    /// The alphabet, without the items that no list of the region can have.
    fn allowed(&self, region: &Region) -> Vec<i128> {
        let is_allowed = |&value: &i128| {
            let value = at_index(&INDEX.into(), &[value.into()]);
            region.everywhere.iter().all(|test| test.replace(&value) != Formula::FALSE)
        };
        let allowed = self.alphabet.iter().copied().filter(is_allowed).collect_vec();
        if allowed.is_empty() || allowed.len() == self.alphabet.len() {
            return self.alphabet.clone();
        }
        // What is left is mostly the ends of ranges, such as 0 and 9. Some of those between count too.
        let near = allowed.iter().flat_map(|&value| [1, 4, -2].map(|step| value.saturating_add(step)));
        allowed.iter().copied().chain(near.filter(is_allowed)).unique().collect()
    }

    /// At most `count` positions of the region, the shortest first.
    pub fn states(&self, region: &Region, count: usize) -> Vec<State> {
        let (rng, within) = (&mut fastrand::Rng::with_seed(0), with_few_columns(&region.formula()));
        let known = Knowledge::of([&region.facts]);
        let shortest = (1..=MOST_SHORTEST).take_while(|&it| known.at_least(&LENGTH.into(), it as i128)).count();
        let longest = self.longest.max(shortest + self.longest / 2);
        let (mut states, mut failures, mut longest) = (std::collections::BTreeSet::new(), 0, longest);
        let alphabet = self.allowed(region);
        for _ in 0..DRAWS * count {
            let letters = rng.choose_multiple(alphabet.iter().copied(), rng.clone().usize(1..=5));
            let mut items =
                (0..rng.usize(shortest..=longest)).map(|_| letters[rng.usize(..letters.len())]).collect_vec();
            // Random items seldom rise, as the places of coins on a strip must.
            if failures % 4 == 3 {
                (1..items.len()).for_each(|at| items[at] = items[at - 1] + rng.i128(1..=4));
            }
            if region.is_sorted {
                items.sort_unstable();
            }
            let mut word = |at| match at == self.list_word {
                true => 0,
                false if rng.bool() => rng.i128(0..=1),
                false => rng.i128(-1..=items.len() as i128 + 1),
            };
            let state = State { words: (0..self.words).map(&mut word).collect(), items };
            failures += 1;
            if state.assignment().holds(&within) == Some(true) && states.insert((state.items.len(), state)) {
                failures = 0;
            } else if failures % PATIENCE == 0 && longest < 4 * self.longest {
                longest += 1;
            }
            if states.len() == count {
                break;
            }
        }
        states.into_iter().map(|(_, state)| state).collect()
    }
}

/// Each sum as a position, or `None` for `END`.
fn states_of(shape: &Shape, sums: &[Sum], board: &[i128]) -> Option<Vec<Option<State>>> {
    let state = |sum: &Sum| match &sum[..] {
        [] => Some(None),
        [only] => shape.state(only, board).map(Some),
        _ => None,
    };
    Some(sums.iter().map(state).collect::<Option<Vec<_>>>()?.into_iter().sorted().dedup().collect())
}

/// Visits the positions board by board, with the machine on each. Only a question makes a board, so the positions whose
/// board none of these questions makes are left out.
pub fn on_each_board(
    game: &ListGame,
    states: Vec<State>,
    questions: &[State],
    machine: &mut Machine,
    mut visit: impl FnMut(&[State], &mut Machine) -> Result<()>,
) -> Result<()> {
    if game.position.layout.board.is_empty() {
        return visit(&states, machine);
    }
    let made = |question: &State| {
        let opening = successors(&game.openings, question)?.pop()??;
        Some((game.position.board(&opening).to_vec(), game.question.position(question)?))
    };
    for (board, question) in questions.iter().filter_map(made).unique_by(|made| made.0.clone()).take(MOST_BOARDS) {
        if machine.start(&question).is_ok() {
            visit(&states.iter().filter(|state| game.position.board(state) == board).cloned().collect_vec(), machine)?;
        }
    }
    Ok(())
}

pub fn compare_rules(game: &ListGame, states: &[State], machine: &mut Machine) -> Result<()> {
    for state in states {
        let (Some(position), Some(ending)) = (game.position.position(state), game.ending(state)) else { continue };
        let expected = if ending.is_some() { Some(Vec::new()) } else { successors(&game.moves, state) };
        let Some(expected) = expected else { continue };
        agree(&position, || {
            let (listing, moves) = machine.moves(&position, MOST_MOVES)?;
            let moves = states_of(&game.position, &moves, game.position.board(state));
            Ok(match listing {
                Listing::Over(outcome) => ending == Some(outcome),
                Listing::Complete => ending.is_none() && moves == Some(expected),
                Listing::Cut => moves.is_some_and(|moves| moves.iter().all(|it| expected.contains(it))),
            })
        })?;
    }
    Ok(())
}

/// Also checks that `asked` leaves out no valid question.
pub fn compare_openings(game: &ListGame, asked: &Region, states: &[State], machine: &mut Machine) -> Result<()> {
    let asked = with_few_columns(&asked.formula());
    for state in states {
        let (mut at, Some(question)) = (state.assignment(), game.question.position(state)) else { continue };
        if machine.valid(&question) != Ok(true) || !RuleFailure::none_applies(&game.start_failures, &mut at) {
            continue;
        }
        if let Some((expected, is_asked)) = successors(&game.openings, state).zip(at.holds(&asked)) {
            let board =
                expected.iter().flatten().flat_map(|opening| game.position.board(opening)).copied().collect_vec();
            agree(&question, || {
                Ok(is_asked && states_of(&game.position, &[machine.start(&question)?], &board) == Some(expected))
            })?;
        }
    }
    Ok(())
}
