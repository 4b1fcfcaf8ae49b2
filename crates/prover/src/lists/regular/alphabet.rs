//! The letters of an automaton that reads a list: a few classes of items, whose members all play alike.
//!
//! Where `valid` allows only a few items, each is a class. Otherwise the classes are those that the tests of one item
//! tell apart, such as `"x"` and any other letter, or odd and even.

use itertools::Itertools;
use lastmove_game::{Budget, Kind};
use lastmove_terms::{Assignment, Factor, Formula, Subexpression, Symbolic, Term};

use crate::heaps::is_item;
use crate::lists::ListModel;
use crate::lists::tally::{INDEX, always, at_index, item, item_tests, of_one_item, remainders};
use crate::lists::weakening::Region;

const MOST_LETTERS: usize = 32;
/// A member of each class is sought below this, and beside each constant.
const SMALL_ITEMS: i128 = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Alphabet {
    /// What holds of every item. Like the features, it speaks of the item at [`INDEX`].
    universe: Formula,
    /// Two items are of one class if these have the same values for them.
    pub features: Vec<Term>,
    pub classes: Vec<Class>,
    /// If not, it has only the items of the questions and those that moves are seen to write.
    pub covers_domain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub features: Vec<i128>,
    pub example: i128,
}

/// The value of a term about the item at [`INDEX`].
pub fn value_for(term: &Term, item: i128) -> Option<i128> {
    term.replace(&at_index(&INDEX.into(), &[item.into()])).as_constant()
}

/// What a region says of each item by itself.
fn of_each(region: &Region) -> Formula {
    let is_own = |test: &&Formula| of_one_item(&(*test).clone().into()).is_some_and(|(_, place)| place == INDEX.into());
    Formula::all(region.everywhere.iter().filter(is_own).cloned())
}

/// Whether an item is a part of a sum, or of a sum in that.
fn adds_items(term: &Term) -> bool {
    term.parts()
        .iter()
        .any(|(factor, _)| if let Factor::Fold(_, fold) = factor { adds_items(&fold.body) } else { is_item(factor) })
}

/// The tests of one item in an expression, and the remainders that it takes of items.
fn features_of(expression: &impl Symbolic) -> Vec<Term> {
    let of_items = remainders(expression).into_iter().filter(|(_, term)| adds_items(term));
    let of_items = of_items.map(|(modulus, _)| item(INDEX).modulo(modulus)).collect_vec();
    let is_new =
        |test: &Formula| !matches!(test, Formula::Divides(modulus, term) if of_items.contains(&term.modulo(modulus)));
    item_tests(expression).into_iter().filter(is_new).map(Term::from).chain(of_items.iter().cloned()).collect()
}

/// The items that a move may write whatever it reads.
fn constants_written(value: &Term) -> Vec<i128> {
    match value.as_factor() {
        Some(Factor::If(choice)) => [constants_written(&choice.then), constants_written(&choice.otherwise)].concat(),
        _ => value.as_constant().into_iter().collect(),
    }
}

impl Alphabet {
    /// One for the rules and a claim. It covers the items of every question.
    ///
    /// Either each class is one item, so that a move which writes another is seen to, or it covers the domain too.
    pub fn new(model: &ListModel, claim: &Term, budget: &Budget) -> Option<Self> {
        let (game, asked) = (&model.game, of_each(&model.asked));
        let moves = || game.moves.iter().chain(&game.openings);
        let runs = moves().filter_map(|rule| rule.target.as_ref()).flat_map(|target| &target.runs);
        let written = runs.flat_map(|run| constants_written(&run.value)).map(|it| Formula::equal(item(INDEX), it));
        let (in_play, closed) = (asked.clone() | of_each(&model.domain), asked | Formula::any(written));

        let features = moves().flat_map(features_of).chain(features_of(&(claim + game.endings.over())));
        let first = if *game.position.kind() == Kind::Str { b'a'.into() } else { 0 };
        let sorted = |universe: &Formula, features| Self::sorted(universe.clone(), features, first, budget);
        sorted(&in_play, vec![item(INDEX)])
            .or_else(|| sorted(&closed, vec![item(INDEX)]).map(|it| Self { covers_domain: false, ..it }))
            .or_else(|| sorted(&in_play, features.unique().collect()))
    }

    /// Sorts all items of the universe by their features. Examples are sought from `first` up.
    fn sorted(universe: Formula, features: Vec<Term>, first: i128, budget: &Budget) -> Option<Self> {
        let mut tried = (first..SMALL_ITEMS).chain(0..first).collect_vec();
        let is_allowed = Term::from(universe.clone());
        for term in features.iter().chain([&is_allowed]) {
            term.find(&mut |node| {
                if let Subexpression::Formula(Formula::Zero(term) | Formula::NonNegative(term)) = node {
                    tried.extend([0, 1, -1].map(|step| term.offset().saturating_abs().saturating_add(step)));
                }
                false
            });
        }
        let class = |example: i128| {
            let features = features.iter().map(|feature| value_for(feature, example)).collect::<Option<_>>()?;
            Some(Class { features, example })
        };
        let classes = tried.into_iter().filter(|&it| value_for(&is_allowed, it) == Some(1)).filter_map(class);
        let classes = classes.unique_by(|class| class.features.clone()).take(MOST_LETTERS + 1);
        let alphabet = Self {
            classes: classes.sorted_by_key(|class| class.example).collect(),
            universe,
            features,
            covers_domain: true,
        };
        let is_whole = || {
            let some = Formula::any((0..alphabet.classes.len()).map(|letter| alphabet.test(letter)));
            always(&alphabet.universe.implies(some), budget)
        };
        ((1..=MOST_LETTERS).contains(&alphabet.classes.len()) && is_whole()).then_some(alphabet)
    }

    /// Whether each class is one item.
    pub fn is_exact(&self) -> bool {
        self.features == [item(INDEX)]
    }

    /// That the item at [`INDEX`] is of this class, given that it is of any.
    pub fn test(&self, letter: usize) -> Formula {
        let own = self.features.iter().zip(&self.classes[letter].features);
        Formula::all(own.map(|(feature, &value)| Formula::equal(feature, value)))
    }

    pub fn with_features(&self, features: &[i128]) -> Option<usize> {
        self.classes.iter().position(|class| class.features == features)
    }

    /// The letters for a list of the domain.
    pub fn word(&self, items: &[i128]) -> Option<Vec<usize>> {
        let mut at = Assignment::new(&[]);
        at.set(INDEX, 0);
        let letter = |&item: &i128| {
            at.items = vec![item];
            self.with_features(&at.terms(&self.features)?)
        };
        items.iter().map(letter).collect()
    }

    /// A list with these letters.
    pub fn items(&self, word: &[usize]) -> Vec<i128> {
        word.iter().map(|&letter| self.classes[letter].example).collect()
    }

    /// The value that a term about the item at [`INDEX`] has for every member of a class, if it has one.
    pub fn value(&self, term: &Term, letter: usize, budget: &Budget) -> Option<i128> {
        let value = value_for(term, self.classes[letter].example)?;
        let follows =
            || always(&(self.universe.clone() & self.test(letter)).implies(Formula::equal(term, value)), budget);
        (self.is_exact() || self.features.contains(term) || follows()).then_some(value)
    }
}
