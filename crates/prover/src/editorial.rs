//! The wording of a proof.

use itertools::Itertools;
use lastmove_automata::Numeration;
use lastmove_game::{Budget, Field, Kind};
use lastmove_reader::{Clause, SequenceField, WordLayout};
use lastmove_terms::{
    Choice, Decider, Factor, Formula, Function, Knowledge, Lemma, Notation, Set, Subexpression, Symbolic, Term, Var,
    numeration,
};

use crate::claim::{Assertion, WordClaim};
use crate::domain::{Choices, without_repeats};
use crate::effect::effect;
use crate::obligation::independent_terms;
use crate::proof::{Argument, WordProof};
use crate::strategy::{self, Pick, residues};
use crate::termination::FallingQuantity;
use crate::{Section, scores};

/// The longest formula that is written into a sentence.
pub const SHORT: usize = 70;
/// The same for a law that is the subject of its sentence.
const LONG: usize = 400;
/// The most kinds of move, and quantities of a law, of which a proof speaks one by one.
pub const MOST_KINDS: usize = 6;
const MOST_QUANTITIES: usize = 3;

pub const DECIDED: &str =
    "Each step was decided for all integers at once, by elimination where it is linear and else by automata.";

const TO_WIN_A_SUM: &str =
    "To win, pick a part whose value has the highest bit of the xor, and move it to the xor of the others.";

/// "a", "a and b" or "a, b and c".
pub fn and_list(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = parts.into_iter().collect_vec();
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// "x", "x2", "x3" and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |count| if count == 1 { name.to_owned() } else { format!("{name}{count}") })
}

/// The sentences that bring in a law which the prover has fitted to the positions.
pub fn fitted_law(law: &Formula, notation: &Notation<'_>) -> String {
    let (text, mut tests) = (notation.formula(law), Vec::new());
    let opening = "The claim is about openings, and an induction needs a law for every position in play.";
    if text.len() <= LONG {
        return format!("{opening} Call one winning if `{text}`, and losing otherwise.");
    }
    let mut parts = vec![law];
    while let Some(part) = parts.pop() {
        match part {
            Formula::All(inner) | Formula::Any(inner) => parts.extend(inner.iter()),
            Formula::Not(inner) => parts.push(inner),
            _ if tests.contains(part) || tests.contains(&!part) => {}
            _ => tests.push(part.clone()),
        }
    }
    let tests = and_list(tests.iter().map(|test| format!("`{}`", notation.formula(test))).sorted());
    format!("{opening} Whether one is called winning or losing is read from a table, by which of these hold: {tests}.")
}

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

/// The terms that a law compares with a constant, or takes a remainder of.
fn quantities(law: &Formula) -> Vec<Term> {
    let term = match law {
        Formula::All(parts) | Formula::Any(parts) => return parts.iter().flat_map(quantities).unique().collect(),
        Formula::Not(inner) => return quantities(inner),
        Formula::Zero(term) | Formula::NonNegative(term) | Formula::Divides(_, term) => term,
        _ => return Vec::new(),
    };
    let term = (term - term.offset()) * term.parts().first().map_or(1, |(_, times)| times.signum());
    vec![term.as_applied(Function::Mod).map_or(term.clone(), |pair| pair[0].clone())]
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
        Assertion::Grundy(value) | Assertion::Score(value) => value.find(&mut count),
        Assertion::Tallies(_) => false,
    };
    states
}

impl WordProof {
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

    /// The argument, up to its lemmas.
    pub fn sections(&self, budget: &Budget) -> Vec<Section> {
        let argument = &self.theorem.argument;
        let mut sections = match argument {
            Argument::Period(why) => vec![Section::new("The period", why)],
            Argument::Induction { measures, choices } => vec![
                Section::new("The invariant", self.invariant()),
                self.no_escape(budget),
                self.strategy(choices, budget),
                self.ending(measures),
            ],
        };
        sections.extend(self.sums().map(|text| Section::new("Sums", text)));
        sections.extend(self.question().map(|text| Section::new("The question", text)));
        sections
    }

    /// The digits in which the law was checked.
    fn numeration(&self) -> Numeration {
        numeration(&(self.theorem.law.winning() & self.theorem.model.can_move()))
    }

    pub fn method(&self) -> Option<String> {
        let digits = match self.numeration() {
            Numeration::Base(base) => format!("digits in base {base}"),
            Numeration::Zeckendorf => "Zeckendorf digits".into(),
        };
        match &self.theorem.argument {
            Argument::Period(_) => None,
            _ if self.lemmas.contains(&Lemma::Multiples) => Some(DECIDED.to_owned()),
            _ => Some(format!("Each step was decided for all integers at once, by automata over their {digits}.")),
        }
    }

    /// The claim as its author wrote it. For a mere call of `wins`, what that comes to is better if it is short.
    fn spelling(claim: &WordClaim, notation: &Notation<'_>, per_heap: bool) -> String {
        let own = match &claim.law {
            Assertion::Wins(wins) => notation.formula(wins),
            Assertion::Grundy(value) | Assertion::Score(value) => notation.term(value),
            Assertion::Tallies(_) => return claim.spelling.clone().unwrap_or_else(|| "wins".into()),
        };
        let is_call = |python: &str| ["wins(", "grundy(", "score("].iter().any(|call| python.starts_with(call));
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
            _ if theorem.claim.is_fitted => fitted_law(&theorem.claim.law.winning(), &notation),
            (Assertion::Wins(_), Some(states)) => format!(
                "Call a position winning if an automaton of {states} states, learnt from the table, accepts it in {digits}, and losing otherwise."
            ),
            (Assertion::Grundy(_), Some(_)) => {
                format!("Give each {position} the value that automata learnt from the table read from it in {digits}.")
            }
            (Assertion::Tallies(_), _) if let Assertion::Tallies(tallies) = &theorem.claim.law => {
                let (law, letters) = tallies.in_letters(&notation.var(Var(0)));
                format!("Call a position winning if `{law}`, and losing otherwise. Here {}.", and_list(letters))
            }
            (Assertion::Tallies(_), _) | (Assertion::Wins(_), None) => {
                format!("Call a position winning if `{law}`, and losing otherwise.")
            }
            (Assertion::Grundy(_), None) => format!("Give each {position} the value `{law}`."),
            (Assertion::Score(_), _) => scores::invariant(model, &law),
        };
        if model.rules.over() != Formula::FALSE {
            text += " Where `result` ends the game, it has the last word.";
        }
        if theorem.law != theorem.claim.law.with_result(&model.rules) {
            text += match (model.is_for_points, model.misere) {
                (true, _) => " A position without moves has the score 0.",
                (false, true) => " A position without moves is winning.",
                (false, false) => " A position without moves is losing.",
            };
        }
        let within = conditions(&theorem.domain, &model.layout);
        if within != Formula::TRUE {
            let each = if heaps { " for each heap" } else { "" };
            text += &format!(" Play starts with `{}`{each}, and moves keep it so.", notation.formula(&within));
        }
        text
    }

    fn no_escape(&self, budget: &Budget) -> Section {
        let (theorem, model) = (&*self.theorem, &*self.theorem.model);
        let section = |text: String, moves: Vec<String>| {
            Section::new("Why the loser cannot escape", text + if moves.is_empty() { "." } else { ":" }).listing(moves)
        };
        let (is_formula, playing) =
            (automaton_states(&theorem.claim.law).is_none(), theorem.domain.clone() & !model.rules.over());
        if let Assertion::Score(score) = &theorem.claim.law {
            return scores::no_better_move(model, score, |parts| self.target(parts));
        }
        if let Assertion::Grundy(value) = &theorem.claim.law {
            let terms = independent_terms(value, &model.rules.clauses);
            let terms = terms.map_or_else(|| vec![value.clone()], |terms| terms.into_iter().map(|it| it.0).collect());
            let is_readable = is_formula && model.notation().term(value).len() <= SHORT;
            let moves = if is_readable { self.effects(&playing, &terms, budget) } else { Vec::new() };
            return section(
                "No move keeps the value, so from zero every move leads to a value that is not zero".into(),
                moves,
            );
        }
        let (mut text, mut moves) = (String::new(), Vec::new());
        if let Some(losing) = self.losing() {
            let (reason, quantities) = (self.reason(budget), quantities(&theorem.claim.law.winning()));
            if reason.is_none() || quantities.len() > 1 {
                moves = self.effects(&(playing & !theorem.law.winning()), &quantities, budget);
            }
            text = format!(
                "A losing position has `{losing}`. {}",
                reason.filter(|_| moves.is_empty()).unwrap_or_default()
            );
        }
        let never_stuck = if model.misere { ", and there always is one" } else { "" };
        section(text + &format!("Every move from a losing position leads to a winning one{never_stuck}"), moves)
    }

    /// The test for a losing position, if it is short.
    fn losing(&self) -> Option<String> {
        let law = &self.theorem.claim.law;
        let is_formula = matches!(law, Assertion::Wins(_)) && automaton_states(law).is_none();
        is_formula.then(|| self.theorem.model.notation().formula(&!law.winning())).filter(|text| text.len() <= SHORT)
    }

    /// For each kind of move, what it does to the quantities when it is made where `from` holds.
    fn effects(&self, from: &Formula, quantities: &[Term], budget: &Budget) -> Vec<String> {
        let (model, mut decider) = (&self.theorem.model, Decider::light(budget));
        let notation = model.notation();
        decider.work /= MOST_KINDS as u64;
        decider.attend_to(from);
        let reduced = if let Assertion::Wins(wins) = &self.theorem.claim.law { residues(wins) } else { Vec::new() };
        let describe = |clause: &Clause| {
            let mut never = |test: Formula| decider.suspect(&(from.clone() & clause.exists(test))) == Ok(None);
            let subject = match clause.binders.first().map(|binder| &binder.set) {
                _ if clause.parts.is_empty() => "The move that ends the game".into(),
                Some(Set::Nodes { leaves, .. }) => {
                    format!("A move at {}", if *leaves { "a leaf" } else { "an inner node" })
                }
                _ => format!("A move to `{}`", self.target(&clause.parts)),
            };
            if never(Formula::TRUE) {
                return Some(match notation.formula(&clause.guard) {
                    guard if clause.binders.is_empty() && guard.len() <= SHORT => {
                        format!("{subject} needs `{guard}`, which is false there.")
                    }
                    _ => format!("{subject} is not possible there."),
                });
            }
            let [after] = &clause.parts[..] else { return None };
            let change = |quantity: &Term| {
                let is_amount = quantity.factors().iter().all(|it| it.as_applied(Function::Xor).is_none());
                let is_amount = is_amount && quantity.as_applied(Function::Mod).is_none();
                effect(&format!("`{}`", notation.term(quantity)), quantity, &quantity.at(after), is_amount, &mut never)
            };
            // That a quantity falls says nothing of its remainder.
            let is_telling = |(quantity, change): &(&Term, String)| {
                !change.ends_with('`') || change.starts_with("keeps") || !reduced.iter().any(|it| it.0 == **quantity)
            };
            let changes = quantities.iter().map(change).zip(quantities).filter_map(|(change, it)| Some((it, change?)));
            let changes = changes.filter(is_telling).map(|(_, change)| change).collect_vec();
            match &self.theorem.claim.law {
                _ if !changes.is_empty() => Some(format!("{subject} {}.", and_list(changes))),
                Assertion::Wins(wins) if never(!wins.at(after)) => {
                    let losing = notation.formula(&!wins.at(after));
                    (losing.len() <= SHORT).then(|| format!("{subject} cannot leave `{losing}`."))
                }
                _ => None,
            }
        };
        let is_short = model.rules.clauses.len() <= MOST_KINDS && quantities.len() <= MOST_QUANTITIES;
        model.rules.clauses.iter().filter(|_| is_short).filter_map(describe).unique().collect()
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

    /// What a move leaves, as Python.
    fn target(&self, parts: &[Vec<Term>]) -> String {
        let model = &self.theorem.model;
        let position = |words: &[Term]| model.notation().words(&words[..model.layout.own_words()]);
        match parts {
            [] => "END".into(),
            [only] => position(only),
            _ => format!("split({})", parts.iter().map(|part| position(part)).join(", ")),
        }
    }

    /// One case of a strategy in which the first legal move wins. `open` is where no earlier one is legal.
    fn case(&self, clause: &Clause, pick: &Pick, open: &Formula, budget: &Budget) -> String {
        let (model, advice) = (&self.theorem.model, self.describe(clause, pick));
        let (notation, legal) = (model.notation(), pick.exists(clause, Formula::TRUE));
        match (pick, model.layout.tree) {
            (Pick::Top(false), _) if matches!(clause.binders[0].set, Set::Nodes { leaves: true, .. }) => {
                format!("{advice}: there is one unless every other node is a child of the root")
            }
            (Pick::Top(true), Some(tree)) => {
                let (degree, mut decider) = (Term::field(tree + 1), Decider::light(budget));
                let has = |least: &i128| {
                    decider.suspect(&(open.clone() & legal.clone() & Formula::lt(&degree, *least))) == Ok(None)
                };
                match (2..=MOST_KINDS as i128).take_while(has).last() {
                    Some(least) => {
                        format!("{advice}: in the cases that are left, the root has at least {least} neighbours")
                    }
                    None => advice,
                }
            }
            _ => match Knowledge::of([&self.theorem.domain]).simplify(&legal) {
                test @ (Formula::Zero(_) | Formula::NonNegative(_)) if notation.formula(&test).len() <= SHORT => {
                    format!("if `{}`, {advice}", notation.formula(&test))
                }
                _ => advice,
            },
        }
    }

    /// What the law asks of a winning move in a tree, if that is that the root keeps some neighbours.
    fn neighbours_to_keep(&self) -> Option<String> {
        let (degree, losing) = (Term::field(self.theorem.model.layout.tree? + 1), !self.theorem.claim.law.winning());
        let least =
            (1..=MOST_KINDS as i128).take_while(|&least| Knowledge::of([&losing]).at_least(&degree, least)).last()?;
        let neighbours = if least == 1 { "a neighbour".into() } else { format!("{least} neighbours") };
        Some(format!(
            "Unless a move ends the game, it has to leave `{}`: the root must keep {neighbours}. ",
            self.losing()?
        ))
    }

    fn describe(&self, clause: &Clause, pick: &Pick) -> String {
        let target = |parts: &[Vec<Term>]| self.target(parts);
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

    /// The moves that the choices make, and those that need none.
    fn chosen_moves(&self, choices: &Choices) -> Vec<String> {
        let (model, mut moves) = (&self.theorem.model, Vec::new());
        for clause in &model.rules.clauses {
            let own = choices.iter().filter(|(var, _)| clause.binders.first().is_some_and(|it| it.var == *var));
            for (_, choice) in own {
                moves.push(match choice {
                    Choice::Value(value) => self.describe(clause, &Pick::Value(value.clone())),
                    Choice::Divisor { of, test, .. } => format!(
                        "move to `{}`, for any divisor `{}` of `{}` with `{}`",
                        self.target(&clause.parts),
                        model.notation().var(clause.binders[0].var),
                        model.notation().term(of),
                        model.notation().formula(test),
                    ),
                });
            }
            moves.extend(clause.binders.is_empty().then(|| self.describe(clause, &Pick::Only)));
        }
        moves
    }

    fn strategy(&self, choices: &Choices, budget: &Budget) -> Section {
        let theorem = &*self.theorem;
        let (opening, from, goal) = match theorem.law {
            Assertion::Grundy(_) => (
                "Every smaller value is one move away, so the value is the Grundy value. ",
                "a value that is not zero",
                "zero",
            ),
            Assertion::Score(_) if theorem.model.is_for_points => ("", "a position with a move", "exactly that score"),
            Assertion::Score(_) => ("", "a win or a draw that has a move", "the same outcome for its player"),
            _ if theorem.model.misere => {
                ("A player without a move has won. ", "any other winning position", "a losing position")
            }
            _ => ("", "a winning position", "a losing position"),
        };
        let aim = self.neighbours_to_keep().unwrap_or_default();
        let heading = if matches!(theorem.law, Assertion::Score(_)) { "The best move" } else { "The winning move" };
        let section = |advice: String| Section::new(heading, format!("{opening}{aim}From {from}, {advice}"));

        if !choices.is_empty() {
            let section = match theorem.law {
                Assertion::Grundy(_) => {
                    let text = format!("{opening}For a smaller value `v`, one of these is legal and reaches it:");
                    Section::new("The winning move", text)
                }
                _ => section(format!("at least one of these is legal and leads to {goal}:")),
            };
            return section.listing(self.chosen_moves(choices));
        }
        if let Some((clause, pick)) = strategy::to_each_value(theorem, budget) {
            let text = format!("{opening}For a smaller value `v`, {}.", self.describe(clause, &pick));
            return Section::new("The winning move", text);
        }
        let rule = if matches!(theorem.law, Assertion::Tallies(_)) { None } else { strategy::rule(theorem, budget) };
        let Some(rule) = rule else { return section(format!("some move leads to {goal}.")) };
        let moves = rule.moves.iter().map(|(clause, pick)| self.describe(clause, pick)).collect_vec();
        match &moves[..] {
            [only] => section(format!("{only}. That is always legal, and leads to {goal}.")),
            _ if rule.in_order => {
                let mut open = strategy::needs_move(theorem);
                let cases = rule.moves.iter().map(|(clause, pick)| {
                    let case = self.case(clause, pick, &open, budget);
                    open = open.clone() & !pick.exists(clause, Formula::TRUE);
                    case
                });
                section(format!("the first of these that is legal leads to {goal}, and one always is:")).listing(cases)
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
        if let Assertion::Grundy(value) = &self.theorem.law
            && independent_terms(value, &model.rules.clauses).is_some()
            && !model.has_sums()
        {
            return Some(format!("Each move changes one term of the xor. {TO_WIN_A_SUM}"));
        }
        if model.has_sums() && matches!(self.theorem.law, Assertion::Wins(_)) {
            return Some("Parts that are all lost are lost together, and so are two equal parts: the second player copies each move in the other part. Where exactly one part is won, the whole is won.".into());
        }
        model.has_sums().then(|| format!(
            "{heaps}By the Sprague-Grundy theorem, games played side by side have the xor of their values, and are lost exactly when that is zero. {TO_WIN_A_SUM}"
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
            (Assertion::Score(_), _) => format!("{opened} that comes to `{law}`."),
            (_, Assertion::Grundy(_)) => format!("{opened} the value is not zero exactly when `{law}`."),
            _ => format!("{opened} the position is winning exactly when `{law}`."),
        })
    }
}
