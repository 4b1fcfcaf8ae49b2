//! What is shown where no law was found.

use itertools::Itertools;
use lastmove_automata::Numeration;
use lastmove_game::{Limit, Outcome, Value};

use crate::inquiry::Inquiry;
use crate::{Goal, Subject, words};

const WIDTH: usize = 96;

/// What helps a person where no law was found.
#[derive(Clone, Debug, Default)]
pub struct Clues {
    /// What was tried, in a sentence.
    pub summary: String,
    /// Each a label and a line, such as `losses` and `0, 2, 5, 7, ...`.
    pub lines: Vec<(String, String)>,
    /// The limit that cut the work short, if one did.
    pub stopped: Option<Limit>,
    /// Whether some questions may be draws.
    pub may_draw: bool,
}

impl Clues {
    /// The clues when a limit came before any question was settled.
    pub fn stopped(limit: Limit) -> Self {
        Self { summary: "No question was settled.".to_owned(), stopped: Some(limit), ..Self::default() }
    }

    pub(crate) fn of(inquiry: &Inquiry, stopped: Option<Limit>) -> Self {
        let survey = &inquiry.survey;
        let mut clues = Self { stopped, may_draw: inquiry.may_draw(), ..Self::default() };
        let with = |outcome| survey.settled().filter(move |row| row.outcome == Some(outcome)).map(|row| &row.question);
        let (total, losses) = (survey.settled().len(), with(Outcome::Loss).count());
        let is_signed = inquiry.subject.values_like() == Goal::Score;
        clues.summary = match &survey.valueless {
            Some(question) if is_signed => format!(
                "At {} the file's `answer` does not print one integer, and only an integer can get a formula.",
                words::assignment(inquiry.game.question(), question)
            ),
            Some(_) if inquiry.game.misere() => "Misère play has no Grundy values.".to_owned(),
            Some(question) => format!(
                "There is no Grundy value at {}: play from there can loop, or reach a WIN or DRAW result.",
                words::assignment(inquiry.game.question(), question)
            ),
            None if total == 0 => "Search settled no question, so there was nothing to fit.".to_owned(),
            None if is_signed => {
                format!(
                    "Search settled {}, and no short formula gives the {}.",
                    survey.extent(),
                    inquiry.subject.name()
                )
            }
            None => {
                format!(
                    "Search settled {}, and the player to move loses {} of them.",
                    survey.extent(),
                    words::count(losses)
                )
            }
        };
        if survey.valueless.is_some() {
            return clues;
        }
        if let Some(near_miss) = &inquiry.near_miss {
            clues.summary += &format!(" {near_miss}");
        }
        if let Some(summaries) = inquiry.summaries() {
            clues.lines.push(("seen to depend only on".to_owned(), summaries.iter().join("; ")));
        }
        if let Some(heaps) = &inquiry.lone_heaps {
            clues.summary += " Small parts add up by xor, so what is missing is the Grundy value of one part.";
            clues.add_parts(&heaps.values());
        }
        if is_signed {
            clues.add_numbers(inquiry);
            return clues;
        }
        if inquiry.subject == Subject::GRUNDY {
            clues.add("values", survey.settled().map(|row| row.value));
            let (mut records, mut best) = (Vec::new(), 0);
            for row in survey.settled() {
                if row.value > best {
                    records.push(format!("{} at {}", row.value, row.question));
                    best = row.value;
                }
            }
            clues.add("records", records.iter().rev());
        }
        // The rarer outcome is the one with a pattern to see.
        let rare = if 2 * losses <= total || inquiry.subject == Subject::GRUNDY { Outcome::Loss } else { Outcome::Win };
        clues.add("losses", with(Outcome::Loss));
        if rare == Outcome::Win {
            clues.add("wins", with(rare));
        }
        clues.add_patterns(&with(rare).filter_map(|question| question.words()).take(WIDTH).collect_vec());
        clues.add("draws", with(Outcome::Draw));
        clues
    }

    /// The values of one part of a sum and, if they seldom change, where they do.
    fn add_parts(&mut self, values: &[(&Value, i64)]) {
        let Some((least, _)) = values.first() else { return };
        self.add(&format!("one part, from {least}"), values.iter().map(|(_, value)| value));
        let changes = values.iter().dedup_by(|a, b| a.1 == b.1).collect_vec();
        if changes.len() * 4 < values.len() {
            self.add("its steps", changes.iter().map(|(part, value)| format!("{value} from {part}")));
        }
    }

    /// The scores or answers, and for questions that are one number, how they grow.
    fn add_numbers(&mut self, inquiry: &Inquiry) {
        let (rows, label) = (inquiry.survey.settled(), format!("{}s", inquiry.subject.name()));
        if inquiry.survey.is_one_number() {
            self.add("questions", rows.clone().map(|row| &row.question));
            self.add(&label, rows.clone().map(|row| row.value));
            self.add("their gaps", rows.tuple_windows().map(|(a, b)| i128::from(b.value) - i128::from(a.value)));
        } else {
            self.add(&label, rows.map(|row| format!("{} at {}", row.value, row.question)));
        }
    }

    /// The forms in which questions of one or two numbers most often give their pattern away.
    fn add_patterns(&mut self, questions: &[Vec<i64>]) {
        let difference = |a: i64, b: i64| i128::from(b) - i128::from(a);
        match questions.first().map(Vec::len) {
            Some(1) => {
                let numbers = || questions.iter().map(|words| words[0]);
                self.add("their gaps", numbers().tuple_windows().map(|(a, b)| difference(a, b)));
                for numeration in [Numeration::BINARY, Numeration::Base(3), Numeration::Zeckendorf] {
                    let digits = |n: i64| format!("{:0>1}", numeration.digits(n.into()).iter().join(""));
                    self.add(&format!("in {numeration}"), numbers().filter(|&n| n >= 0).map(digits));
                }
            }
            Some(2) => self.add("their differences", questions.iter().map(|pair| difference(pair[0], pair[1]))),
            _ => {}
        }
    }

    fn add(&mut self, label: &str, items: impl IntoIterator<Item = impl std::fmt::Display>) {
        let line = words::list(items, WIDTH);
        if !line.is_empty() {
            self.lines.push((label.to_owned(), line));
        }
    }
}
