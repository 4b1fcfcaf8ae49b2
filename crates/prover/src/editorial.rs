//! The wording of a proof.

use itertools::Itertools;
use lastmove_automata::Numeration;
use lastmove_game::{Budget, Field, Kind};
use lastmove_reader::{Clause, SequenceField, WordLayout};
use lastmove_terms::{Decider, Factor, Formula, Knowledge, Notation, Set, Subexpression, Symbolic, Term, Var};

use crate::claim::Assertion;
use crate::domain::without_repeats;
use crate::proof::Argument;
use crate::strategy::{self, Pick, residues};
use crate::termination::FallingQuantity;
use crate::{Claim, Proof, Section};

/// The longest formula that is written into a sentence.
const SHORT: usize = 70;

/// What the formula says beyond the types of the fields.
fn conditions(formula: &Formula, layout: &WordLayout) -> Formula {
    let typed = Knowledge::of([&layout.shape]);
    let heap = layout.sequence.map(|SequenceField { word, .. }| Formula::ge(Term::field(word), 0));
    let open = formula.conjuncts().iter().filter(|&part| !typed.shows(part) || Some(part) == heap.as_ref());
    without_repeats(open.cloned().collect())
}

/// Such as "n >= 1", "tree" or "(a, b) with a >= b", to follow "every".
fn members(formula: &Formula, layout: &WordLayout, notation: &Notation<'_>) -> String {
    let conditions = conditions(formula, layout);
    let name = |(at, field): (usize, &Field)| match layout.sequence {
        Some(SequenceField { field: sequence, word }) if sequence == at => notation.var(Var(word as u64)),
        _ => field.name.clone(),
    };
    let (names, text) = (layout.fields.iter().enumerate().map(name).join(", "), notation.formula(&conditions));
    let subject = match &layout.fields[..] {
        [only] if only.kind == Kind::Tree => "tree".into(),
        [_] => names,
        _ => format!("({names})"),
    };
    match conditions {
        Formula::Constant(true) => subject,
        Formula::NonNegative(_) if text.starts_with(&format!("{subject} >")) => text,
        _ => format!("{subject} with {text}"),
    }
}

fn automaton_states(law: &Assertion) -> Option<usize> {
    let mut states = None;
    let mut count = |node: Subexpression<'_>| {
        if let Subexpression::Formula(Formula::Accepts(acceptor, _)) = node {
            states = states.max(Some(acceptor.0.states()));
        }
        false
    };
    match law {
        Assertion::Wins(wins) => wins.find(&mut count),
        Assertion::Grundy(value) => value.find(&mut count),
        Assertion::Tallies(_) => false,
    };
    states
}

impl Proof {
    /// The questions that the claim is proved for, such as "for every n >= 1".
    pub fn domain(&self) -> String {
        let model = &self.theorem.model;
        let members = members(&model.asked, &model.question, &Notation(&model.question_names));
        match model.question.sequence {
            Some(_) if model.question.fields.len() == 1 => format!("for any number of heaps {members}"),
            Some(SequenceField { word, .. }) => {
                format!(
                    "for any number of heaps {}, and every {members}",
                    Notation(&model.question_names).var(Var(word as u64))
                )
            }
            None => format!("for every {members}"),
        }
    }

    /// The editorial. It looks for a formula for the winning move, which takes some milliseconds.
    pub fn sections(&self, budget: &Budget) -> Vec<Section> {
        let argument = &self.theorem.argument;
        let mut sections = match argument {
            Argument::Period(why) => vec![Section::new("The period", why)],
            Argument::Induction(measures) => vec![
                Section::new("The invariant", self.invariant()),
                Section::new("Why the loser cannot escape", self.no_escape(budget)),
                self.strategy(budget),
                self.ending(measures),
            ],
        };
        sections.extend(self.sums().map(|text| Section::new("Sums", text)));
        sections.extend(self.question().map(|text| Section::new("The question", text)));
        if !self.lemmas.is_empty() {
            sections.push(Section::new("Lemmas relied on", "").listing(self.lemmas()));
        }
        if let Argument::Induction(_) = argument {
            sections.push(Section::new("How it was checked", self.method()));
        }
        sections
    }

    fn method(&self) -> String {
        let digits = match self.numeration() {
            Numeration::Base(base) => format!("digits in base {base}"),
            Numeration::Zeckendorf => "Zeckendorf digits".into(),
        };
        format!("Each step was decided for all integers at once, by automata over their {digits}.")
    }

    /// The claim as its author wrote it. For a mere call of `wins`, what that comes to is better if it is short.
    fn spelling(claim: &Claim, notation: &Notation<'_>, per_heap: bool) -> String {
        let own = match &claim.law {
            Assertion::Wins(wins) => notation.formula(wins),
            Assertion::Grundy(value) => notation.term(value),
            Assertion::Tallies(_) => return claim.spelling.clone().unwrap_or_else(|| "wins".into()),
        };
        let is_call = |python: &str| python.starts_with("wins(") || python.starts_with("grundy(");
        let own_is_better = |python: &str| per_heap || (is_call(python) && own.len() <= SHORT);
        claim.spelling.clone().filter(|python| !own_is_better(python)).unwrap_or(own)
    }

    fn invariant(&self) -> String {
        let (theorem, model) = (&*self.theorem, &*self.theorem.model);
        let (notation, heaps) = (model.notation(), model.question.sequence.is_some());
        let (law, digits) = (Self::spelling(&theorem.claim, &notation, heaps), self.numeration());
        let position = if heaps {
            format!("heap `{}`", notation.words(&model.layout.terms()[..model.layout.own_words()]))
        } else {
            "position".into()
        };
        let mut text = match (&theorem.law, automaton_states(&theorem.claim.law)) {
            (Assertion::Wins(_), Some(states)) => format!(
                "Call a position winning if an automaton of {states} states, learnt from the table, accepts it in {digits}, and losing otherwise."
            ),
            (Assertion::Grundy(_), Some(_)) => {
                format!("Give each {position} the value that automata learnt from the table read from it in {digits}.")
            }
            (Assertion::Tallies(_), _) | (Assertion::Wins(_), None) => {
                format!("Call a position winning if `{law}`, and losing otherwise.")
            }
            (Assertion::Grundy(_), None) => format!("Give each {position} the value `{law}`."),
        };
        if model.rules.over() != Formula::FALSE {
            text += " Where `result` ends the game, it has the last word.";
        }
        if theorem.law != theorem.claim.law.with_result(&model.rules) {
            text += if model.misere {
                " A position without moves is winning."
            } else {
                " A position without moves is losing."
            };
        }
        let within = conditions(&theorem.domain, &model.layout);
        if within != Formula::TRUE {
            let each = if heaps { " for each heap" } else { "" };
            text += &format!(" Play starts with `{}`{each}, and moves keep it so.", notation.formula(&within));
        }
        text
    }

    fn no_escape(&self, budget: &Budget) -> String {
        let (theorem, model) = (&*self.theorem, &*self.theorem.model);
        let losing = match &theorem.claim.law {
            Assertion::Grundy(_) => {
                return "No move keeps the value. So from zero, every move leads to a value that is not zero.".into();
            }
            Assertion::Wins(wins) if automaton_states(&theorem.claim.law).is_none() => model.notation().formula(&!wins),
            _ => String::new(),
        };
        let mut text = String::new();
        if (1..=SHORT).contains(&losing.len()) {
            text += &format!("A losing position has `{losing}`. {}", self.reason(budget).unwrap_or_default());
        }
        let never_stuck = if model.misere { ", and there always is one" } else { "" };
        text + &format!("Every move from a losing position leads to a winning one{never_stuck}.")
    }

    /// What all moves from a losing position have in common, where that is simple.
    fn reason(&self, budget: &Budget) -> Option<String> {
        let (theorem, model) = (&*self.theorem, &*self.theorem.model);
        let notation = model.notation();
        let losing = theorem.domain.clone() & !model.rules.over() & !theorem.law.winning();
        let mut decider = Decider::light(budget);
        decider.attend_to(&losing);
        let mut never = |test: &dyn Fn(&Clause) -> Formula| {
            model
                .rules
                .clauses
                .iter()
                .all(|clause| decider.suspect(&(losing.clone() & clause.exists(test(clause)))) == Ok(None))
        };
        // For each quantity of which the law takes a remainder, what a move takes from it.
        residues(&theorem.claim.law.winning()).into_iter().take(3).find_map(|(quantity, modulus)| {
            let mut taken_never = |test: &dyn Fn(Term) -> Formula| {
                never(&|clause| match &clause.parts[..] {
                    [only] => test(&quantity - quantity.at(only)),
                    _ => Formula::TRUE,
                })
            };
            let amount = if taken_never(&|taken| Formula::unequal(taken, 1)) {
                "exactly 1".into()
            } else if !taken_never(&|taken| Formula::divides(&modulus, taken)) {
                return None;
            } else if modulus == 2.into() {
                "an odd amount".into()
            } else {
                format!("an amount that is no multiple of `{}`", notation.term(&modulus))
            };
            Some(format!("A move from there can only change `{}` by {amount}. ", notation.term(&quantity)))
        })
    }

    fn describe(&self, clause: &Clause, pick: &Pick) -> String {
        let model = &self.theorem.model;
        let notation = model.notation();
        let position = |words: &[Term]| notation.words(&words[..model.layout.own_words()]);
        let target = |parts: &[Vec<Term>]| match parts {
            [] => "END".into(),
            [only] => position(only),
            _ => format!("split({})", parts.iter().map(|part| position(part)).join(", ")),
        };
        match (pick, clause.binders.first()) {
            (Pick::Value(value), Some(binder)) => {
                let part = |part: &Vec<Term>| part.iter().map(|word| word.substitute(binder.var, value)).collect();
                format!("move to `{}`", target(&clause.parts.iter().map(part).collect_vec()))
            }
            (Pick::Top(top), Some(binder)) => {
                let node = if matches!(binder.set, Set::Nodes { leaves: true, .. }) { "leaf" } else { "inner node" };
                format!("play any {node} that is {} child of the root", if *top { "a" } else { "no" })
            }
            _ if clause.parts.is_empty() => "make the move that ends the game".into(),
            _ => format!("move to `{}`", target(&clause.parts)),
        }
    }

    fn strategy(&self, budget: &Budget) -> Section {
        let theorem = &*self.theorem;
        let (opening, from, goal) = match theorem.law {
            Assertion::Grundy(_) => (
                "Every smaller value is one move away, so the value is the Grundy value. ",
                "a value that is not zero",
                "zero",
            ),
            _ if theorem.model.misere => {
                ("A player without a move has won. ", "any other winning position", "a losing position")
            }
            _ => ("", "a winning position", "a losing position"),
        };
        let section = |advice: String| Section::new("The winning move", format!("{opening}From {from}, {advice}"));

        let rule = if matches!(theorem.law, Assertion::Tallies(_)) { None } else { strategy::rule(theorem, budget) };
        let Some(rule) = rule else { return section(format!("some move leads to {goal}.")) };
        let moves = rule.moves.iter().map(|(clause, pick)| self.describe(clause, pick)).collect_vec();
        match &moves[..] {
            [only] => section(format!("{only}. That is always legal, and leads to {goal}.")),
            _ if rule.in_order => {
                section(format!("the first of these that is legal leads to {goal}, and one always is:")).listing(moves)
            }
            _ => section(format!("at least one of these is legal and leads to {goal}:")).listing(moves),
        }
    }

    fn ending(&self, measures: &[FallingQuantity]) -> Section {
        let model = &self.theorem.model;
        let falls = |measure: &FallingQuantity| {
            let rises = measure.term.parts().iter().all(|part| part.1 < 0 && matches!(part.0, Factor::Var(_)));
            let term = model.notation().term(&if rises { -&measure.term } else { measure.term.clone() });
            match (rises, measure.natural) {
                (true, _) => format!("raises `{term}`, which has an upper bound"),
                (false, true) => format!("lowers `{term}`, which is not negative while there is such a move"),
                (false, false) => format!("lowers `{term}`, which has a lower bound"),
            }
        };
        let subject =
            if model.rules.over() == Formula::FALSE { "Every move" } else { "Every move that does not end the game" };
        let parts = if model.rules.clauses.iter().any(|clause| clause.parts.len() > 1) {
            " That holds of each part that a move leaves."
        } else {
            ""
        };
        let section = |text: String| Section::new("Why play ends", text);
        match measures {
            [] => section("Every move ends the game.".into()),
            [only] => section(format!("{subject} {}.{parts}", falls(only))),
            _ => section(format!("{subject} does one of these, and undoes none that comes before it.{parts}"))
                .listing(measures.iter().map(falls)),
        }
    }

    fn sums(&self) -> Option<String> {
        let model = &self.theorem.model;
        let heaps =
            if model.layout.sequence.is_some() { "Each move changes one heap, whatever the others are. " } else { "" };
        if let Assertion::Tallies(_) = self.theorem.law {
            return Some(format!(
                "{heaps}The law reads the heaps only through a few tallies, which a move changes by what it changes in one heap. The steps above were shown for all the tallies that any number of heaps can have."
            ));
        }
        model.has_sums().then(|| format!(
            "{heaps}By the Sprague-Grundy theorem, games played side by side have the xor of their values, and are lost exactly when that is zero. To win, pick a part whose value has the highest bit of the xor, and move it to the xor of the others."
        ))
    }

    fn question(&self) -> Option<String> {
        let (claim, theorem) = (self.claim.as_ref()?, &*self.theorem);
        let (model, per_heap) = (&theorem.model, theorem.model.question.sequence.is_some());
        let notation = Notation(&model.question_names);
        let is_renamed = |words: Vec<Term>| claim.law.at(&words) == theorem.claim.law;
        let opened = match &model.openings[..] {
            _ if !model.layout.board.is_empty() && model.renaming().is_some_and(is_renamed) => return None,
            [Clause { parts, .. }]
                if parts.len() == 1 && model.layout.board.is_empty() && parts[0] != model.question.terms() =>
            {
                format!("The question opens at `{}`. There", notation.words(&parts[0]))
            }
            _ if claim.law == theorem.claim.law => return None,
            _ if model.has_start && !per_heap => "At the position that `start` gives,".into(),
            _ => "For every question,".into(),
        };
        let law = Self::spelling(claim, &notation, per_heap);
        Some(match (&claim.law, &theorem.law) {
            (Assertion::Grundy(_), _) => {
                format!("{opened} the value of {} equals `{law}`.", if per_heap { "a heap" } else { "the position" })
            }
            (_, Assertion::Grundy(_)) => format!("{opened} the value is not zero exactly when `{law}`."),
            _ => format!("{opened} the position is winning exactly when `{law}`."),
        })
    }
}
