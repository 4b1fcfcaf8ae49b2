//! The wording of a proof by an automaton. Each state is named by the shortest list that leads to it.

use itertools::Itertools;
use lastmove_game::Kind;
use lastmove_terms::Formula;

use super::RegularProof;
use crate::Section;
use crate::editorial::and_list;
use crate::lists::game::{State, successors};
use crate::lists::step::Step;
use crate::lists::tally::{INDEX, item};
use crate::lists::wording::Wording;

pub const COMPARED: &str = "The law, and the value that the moves demand of it, are both finite automata. They were \
                            compared state by state, which covers every length.";

/// The states of a larger automaton are not listed.
const MOST_LISTED: usize = 12;
/// How many of the shortest lists are searched for an example.
const MOST_TRIED: usize = 2000;

impl RegularProof {
    pub fn sections(&self) -> Vec<Section> {
        let wording = Wording::of(&self.model.game.position, &Formula::TRUE);
        let mut sections = vec![self.invariant(&wording), self.no_escape(&wording), self.strategy()];
        sections.push(self.model.ending(&wording));
        if self.is_learnt {
            let text = format!("At the opening of every question, that law comes to `{}`.", self.spelling);
            sections.push(Section::new("The question", text));
        }
        sections
    }

    fn noun(&self) -> &'static str {
        if *self.model.game.position.kind() == Kind::Str { "string" } else { "list" }
    }

    /// A position as Python.
    fn quoted(&self, state: &State) -> String {
        self.model.game.position.position(state).map(|position| format!("`{position}`")).unwrap_or_default()
    }

    /// The list alone.
    fn spelt(&self, word: &[usize]) -> String {
        let shape = &self.model.game.position;
        let position =
            shape.position(&State { words: self.law.cases[0].clone(), items: self.law.alphabet.items(word) });
        position.map(|position| format!("`{}`", position[shape.list.field])).unwrap_or_default()
    }

    /// Such as "winning", or "of value 2 where `turn == 1`". It is `None` for lists that never occur.
    fn verdict(&self, values: &[Option<i128>], wording: &Wording) -> Option<String> {
        let named = |value: i128| match (self.gives_values(), value) {
            (true, _) => format!("of value {value}"),
            (_, 0) => "losing".into(),
            _ => "winning".into(),
        };
        if let Ok(value) = values.iter().all_equal_value() {
            return value.map(named);
        }
        let fields = self.model.game.position.words();
        let case = |(words, value): (&Vec<i128>, &Option<i128>)| {
            let own = fields.iter().filter_map(|field| Some(Formula::equal(field, words[field.as_var()?.0 as usize])));
            Some(format!("{} where `{}`", named((*value)?), wording.notation().formula(&Formula::all(own))))
        };
        Some(and_list(self.law.cases.iter().zip(values).filter_map(case)))
    }

    /// What each kind of list is worth, and which kind one more item makes of it.
    fn kinds(&self, wording: &Wording) -> Vec<String> {
        let (automaton, alphabet) = (&self.law.automaton, &self.law.alphabet);
        let state = |word: &[usize]| word.iter().fold(0, |state, &letter| automaton.next(state, letter));
        let examples = automaton.examples();
        let describe = |(word, values): &(Vec<usize>, &Vec<Option<i128>>)| {
            let leads_to =
                |letter: usize| examples.iter().position(|it| state(&it.0) == automaton.next(state(word), letter));
            let groups = (0..automaton.letters()).into_group_map_by(|&letter| leads_to(letter));
            let ways = groups.into_iter().sorted_by_key(|group| group.1[0]).filter_map(|(to, letters)| {
                let item = |&letter: &usize| {
                    format!("`{}`", wording.notation().item(&alphabet.classes[letter].example.into()))
                };
                let items = if letters.len() == automaton.letters() {
                    "anything".into()
                } else {
                    letters.iter().map(item).join(", ")
                };
                Some(format!("with {items} it becomes {}", self.spelt(&examples[to?].0)))
            });
            let verdict = self.verdict(values, wording).unwrap_or_else(|| "no position".into());
            format!("{} is {verdict}; {}.", self.spelt(word), and_list(ways))
        };
        examples.iter().map(describe).collect()
    }

    /// Which items the examples stand for.
    fn classes(&self, wording: &Wording) -> String {
        let (alphabet, notation) = (&self.law.alphabet, wording.notation());
        let class = |letter: usize| {
            let (test, example) = (alphabet.test(letter), alphabet.classes[letter].example);
            let is_one = test.conjuncts().contains(&Formula::equal(item(INDEX), example));
            let is_rest =
                test.conjuncts().iter().all(|it| matches!(it, Formula::Not(it) if matches!(**it, Formula::Zero(_))));
            let others =
                if is_rest { "that is not named".into() } else { format!("with `{}`", notation.formula(&test)) };
            (!is_one).then(|| format!("`{}` stands for any {} {others}", notation.item(&example.into()), wording.one))
        };
        match and_list((0..alphabet.classes.len()).filter_map(class)) {
            text if text.is_empty() => text,
            text => format!(" Here {text}."),
        }
    }

    fn invariant(&self, wording: &Wording) -> Section {
        let (noun, states) = (self.noun(), self.law.automaton.values().len());
        let mut text = match (self.is_learnt, self.gives_values()) {
            (true, _) => String::new(),
            (_, true) => format!("Give each position the value `{}`. ", self.spelling),
            _ => format!("Call a position winning if `{}`, and losing otherwise. ", self.spelling),
        };
        text += &match states {
            1 => format!("The {noun} makes no difference."),
            _ => format!(
                "Read the {noun} from the left. All that matters of what has been read is which of {states} kinds it is."
            ),
        };
        if self.model.playing() != Formula::TRUE && !self.is_learnt {
            text += " Where `result` ends the game, it has the last word.";
        }
        if !(2..=MOST_LISTED).contains(&states) {
            return Section::new("The invariant", text);
        }
        text += &format!("{} Each kind is named by its shortest {noun}:", self.classes(wording));
        Section::new("The invariant", text).listing(self.kinds(wording))
    }

    /// The moves of one kind from a position in play, with their values.
    fn moves(&self, steps: &[Step], from: &State) -> Vec<(State, i128)> {
        let rules = steps.iter().map(|step| step.rule.clone()).collect_vec();
        let later = successors(&rules, from).filter(|_| self.model.game.ending(from) == Some(None));
        later.into_iter().flatten().flatten().filter_map(|to| self.law.value(&to).map(|value| (to, value))).collect()
    }

    fn no_escape(&self, wording: &Wording) -> Section {
        let letters = 0..self.law.automaton.letters();
        let words = (0..MOST_LISTED).flat_map(|length| (0..length).map(|_| letters.clone()).multi_cartesian_product());
        let states = words.take(MOST_TRIED).flat_map(|word| self.states(&word));
        let losing = states.filter(|state| self.law.value(state) == Some(0)).collect_vec();
        let example = |step: &Step| {
            let (from, (to, _)) =
                losing.iter().find_map(|from| Some((from, self.moves(std::slice::from_ref(step), from).pop()?)))?;
            Some(format!(
                "{} takes the losing {} to the winning {}.",
                wording.step(step),
                self.quoted(from),
                self.quoted(&to)
            ))
        };
        let examples = self.model.steps.iter().filter_map(example).unique().collect_vec();
        let outcome = match (self.gives_values(), self.model.game.misere) {
            (true, _) => "In none does a move keep the value.",
            (_, true) => "In each, a losing position has a move, but none to another losing one.",
            _ => "In none does a move lead from a losing position to another.",
        };
        let text = format!(
            "One reading of a {} also tells which kinds its moves leave, so there are finitely many cases. {outcome}{}",
            self.noun(),
            if examples.is_empty() { "" } else { " For example:" },
        );
        Section::new("Why the loser cannot escape", text).listing(examples)
    }

    fn strategy(&self) -> Section {
        let from = if self.model.game.misere { "a winning position that has a move" } else { "a winning position" };
        if self.is_forced {
            let text = format!("Any move will do: from {from}, each leads to a losing one.");
            return Section::new("The winning move", text);
        }
        let example = |state: State| {
            let (to, _) = self.moves(&self.model.steps, &state).into_iter().find(|(_, value)| *value == 0)?;
            Some(format!("From {}, move to {}.", self.quoted(&state), self.quoted(&to)))
        };
        let shortest = self.law.automaton.examples().into_iter().flat_map(|(word, _)| self.states(&word));
        let examples = shortest.filter_map(example).take(MOST_LISTED / 2).collect_vec();
        let claim = match self.gives_values() {
            true => "The same cases show that each smaller value is one move away.".into(),
            false => format!("The same cases show that {from} has a move to a losing one."),
        };
        let more = if examples.is_empty() { "" } else { " For the shortest of some kinds:" };
        let text = format!("{claim} To find it, try each move and read what it leaves.{more}");
        Section::new("The winning move", text).listing(examples)
    }
}
