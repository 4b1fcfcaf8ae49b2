//! Decides which kernel a game's rules fall under.
//!
//! Every verdict rests on the rules as logic, and holds for all positions that a kernel is given. For two classes
//! a few listings suggest the parameters, and the prover's automata then show the rules equivalent to the class.

mod breaking;
mod divisors;
mod inequality;
mod polynomial;
mod relation;
mod slides;
mod steps;

use lastmove_game::Budget;
use lastmove_rules::{Game, Source};

use crate::breaking::TakeAndBreak;
use crate::divisors::Divisors;
use crate::slides::Slides;
use relation::{Mismatch, Relation};
pub use steps::StepRule;

pub enum Class {
    Steps(StepRule),
    Divisors(Divisors),
    TakeAndBreak(TakeAndBreak),
    Slides(Slides),
}

type Recogniser = fn(&Relation) -> Result<Class, Mismatch>;

/// Each class by the name of its kernel. Those that need no automata come first.
const RECOGNISERS: [(&str, Recogniser); 4] = [
    ("steps", |relation| steps::recognise(relation).map(Class::Steps)),
    ("divisors", |relation| divisors::recognise(relation).map(Class::Divisors)),
    ("take-and-break", |relation| breaking::recognise(relation).map(Class::TakeAndBreak)),
    ("slides", |relation| slides::recognise(relation).map(Class::Slides)),
];

/// The class of some rules, if they have one, and why they are not in those that were tried before it.
pub struct Verdict {
    pub class: Option<Class>,
    /// Each with its kernel's name, or with none if it rules out all kernels.
    mismatches: Vec<(Option<&'static str>, Mismatch)>,
}

impl Class {
    /// There is also no class if the budget runs out.
    pub fn of(game: &Game, budget: &Budget) -> Verdict {
        let relation = match Relation::read(game, budget) {
            Ok(relation) => relation,
            Err(mismatch) => return Verdict { class: None, mismatches: vec![(None, mismatch)] },
        };
        let mut mismatches = Vec::new();
        for (kernel, recognise) in RECOGNISERS {
            match recognise(&relation) {
                Ok(class) => return Verdict { class: Some(class.or_cheaper(&relation)), mismatches },
                Err(mismatch) => mismatches.push((Some(kernel), mismatch)),
            }
        }
        Verdict { class: None, mismatches }
    }

    /// Taking any number is both a set of steps and a slide, which is the cheaper.
    fn or_cheaper(self, relation: &Relation) -> Self {
        match self {
            Self::Steps(StepRule { is_linear: true, largest: None, .. }) => {
                slides::recognise(relation).map_or(self, Self::Slides)
            }
            _ => self,
        }
    }

    fn sentence(&self) -> String {
        let (kernel, because) = match self {
            Self::Steps(_) => ("steps", "every heap subtracts from the same set of numbers".into()),
            Self::Divisors(_) => ("divisors", "the moves go by the divisors of the heap".into()),
            Self::Slides(_) => ("slides", "the moves go along lines towards a corner".into()),
            Self::TakeAndBreak(rules) => match rules.octal_code() {
                Some(code) => ("take-and-break", format!("the moves are those of the octal game {code}")),
                None => ("take-and-break", "a move takes a fixed number and leaves up to two heaps".into()),
            },
        };
        format!("the {kernel} kernel applies: {because}")
    }
}

impl Verdict {
    /// The verdict in a user's words.
    pub fn sentences(&self, source: &Source) -> impl Iterator<Item = String> {
        let declined = |(kernel, Mismatch { reason, span }): &(Option<&str>, Mismatch)| {
            let place = if span.is_nowhere() { String::new() } else { format!(" (line {})", source.line(*span)) };
            match kernel {
                Some(kernel) => format!("the {kernel} kernel declines: {reason}{place}"),
                None => format!("every kernel declines: {reason}{place}"),
            }
        };
        self.mismatches.iter().map(declined).chain(self.class.as_ref().map(Class::sentence))
    }
}
