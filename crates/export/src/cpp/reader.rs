//! The `main` that reads a judge's input, and prints an answer for each case.

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_contest::layout::{Cases, Layout, Measure, Part, Piece, Template};
use lastmove_game::{Kind, Operator};

use super::code::{Held, braced, string};
use super::runtime::spelling;
use crate::domain::Domain;
use crate::variables::{Arithmetic, Variables, bare};
use crate::{fresh, words};

/// The names of functions that `main` calls, which a field must not hide.
const CALLED: &str = "wins grundy score answer_to";

const NUMBER: &str = "read_int()";

struct Reader {
    taken: HashSet<String>,
    /// Whether the field being read stops the program at a negative integer.
    is_guarded: bool,
}

/// What `main` does beside reading.
pub struct Task<'a> {
    pub setting_up: Vec<String>,
    /// How the function that answers takes each field.
    pub params: &'a [Held],
    /// The expression to print, given the arguments.
    pub answer: &'a dyn Fn(&str) -> String,
}

pub fn main(layout: &Layout, domains: &[Domain], task: Task) -> String {
    let mut reader = Reader { taken: words(CALLED), is_guarded: false };
    let variables = Variables::new(layout, |name| fresh(&spelling(name), &mut reader.taken));
    let mut lines = vec!["ios::sync_with_stdio(false);".to_owned(), "cin.tie(nullptr);".to_owned()];
    lines.extend(task.setting_up);
    lines.extend(reader.statements(layout, &layout.header, &variables, domains));
    let mut case = reader.statements(layout, &layout.case, &variables, domains);

    let number = if layout.holds_many() { fresh("number", &mut reader.taken) } else { "1".into() };
    let argument = |(field, held): (usize, &Held)| match (variables.argument(field), held) {
        (tree, Held::Val) if layout.fields[field].kind == Kind::Tree => tree.replacen("Tree", "tree_from", 1),
        (plain, Held::Val) => format!("from_input({plain})"),
        (plain, _) => plain,
    };
    let arguments = task.params.iter().enumerate().map(argument).join(", ");
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => string(text),
        Piece::Case => number.clone(),
        Piece::Answer => (task.answer)(&arguments),
    };
    case.push(format!("cout << {} << '\\n';", layout.output.0.iter().map(spell).join(" << ")));

    let goes_on = match &layout.cases {
        Cases::One => None,
        &Cases::Counted(count) => Some(format!("{number} <= {}", variables.content(count))),
        Cases::Until(ending) => {
            Some(format!("!is_over({{{}}})", ending.iter().map(|word| format!("string({})", string(word))).join(", ")))
        }
    };
    lines.extend(match goes_on {
        Some(goes_on) if layout.output.is_numbered() || !matches!(layout.cases, Cases::Until(_)) => {
            braced(&format!("for (long long {number} = 1; {goes_on}; {number}++)"), &case)
        }
        Some(goes_on) => braced(&format!("while ({goes_on})"), &case),
        None => case,
    });
    braced("int main()", &lines).join("\n") + "\n"
}

/// The C++ type in which a field is read.
fn plain_type(kind: &Kind) -> String {
    match kind {
        Kind::Int | Kind::Tree => "long long".into(),
        Kind::Bool => "bool".into(),
        Kind::Str => "string".into(),
        Kind::Heaps => "vector<long long>".into(),
        Kind::Sequence(item) => format!("vector<{}>", plain_type(item)),
        Kind::Set(item) => format!("set<{}>", plain_type(item)),
        Kind::Record(kinds) if kinds.iter().all_equal() => format!("vector<{}>", plain_type(kind.item_at(0))),
        Kind::Record(kinds) => format!("tuple<{}>", kinds.iter().map(plain_type).join(", ")),
    }
}

impl Reader {
    fn statements(
        &mut self,
        layout: &Layout,
        template: &Template,
        variables: &Variables,
        domains: &[Domain],
    ) -> Vec<String> {
        let mut lines = Vec::new();
        for slot in template.slots() {
            let (field, name) = (slot.variable, variables.name(slot));
            if !slot.part.is_content() || field >= layout.fields.len() {
                let mark = if layout.is_unused(field) { "[[maybe_unused]] " } else { "" };
                lines.push(format!("{mark}long long {name} = {};", NUMBER));
                continue;
            }
            let (kind, lens) = (&layout.fields[field].kind, variables.lengths(field, self));
            if *kind == Kind::Tree {
                let ([u, v], len) = (["u", "v"].map(|end| fresh(end, &mut self.taken)), &lens[0]);
                lines.push(format!("vector<pair<int, int>> {name}({len} - 1);"));
                lines.push(match slot.part {
                    Part::Parents => {
                        format!("for (int {v} = 2; {v} <= {len}; {v}++) {name}[{v} - 2] = {{{}, {v}}};", NUMBER)
                    }
                    _ => format!("for (auto& [{u}, {v}] : {name}) cin >> {u} >> {v};"),
                });
            } else {
                self.is_guarded = domains.get(field).is_some_and(|domain| domain.is_guarded);
                lines.extend(self.declare(name, kind, &lens));
            }
        }
        lines
    }

    /// The expression that reads a value of one token.
    fn token(&mut self, kind: &Kind, lens: &[String]) -> Option<String> {
        match (kind, lens.first()) {
            (Kind::Int, _) if self.is_guarded => Some("read_natural()".into()),
            (Kind::Int, _) => Some(NUMBER.into()),
            (Kind::Bool, _) => Some("read_word().find_first_of(\"1tT\") == 0".into()),
            (Kind::Str, None) => Some("read_word()".into()),
            (Kind::Str, Some(len)) => Some(format!("{len} == 0 ? \"\" : read_word()")),
            _ => None,
        }
    }

    /// The statements that read a value into a new variable.
    fn declare(&mut self, name: &str, kind: &Kind, lens: &[String]) -> Vec<String> {
        if let Some(token) = self.token(kind, lens) {
            return vec![format!("{} {name} = {token};", plain_type(kind))];
        }
        let mut lines = vec![format!("{} {name};", plain_type(kind))];
        let add = |reader: &mut Self, at: usize, item: &Kind, lens: &[String]| {
            let (mut lines, value) = match reader.token(item, lens) {
                Some(token) => (Vec::new(), token),
                None => {
                    let row = fresh("row", &mut reader.taken);
                    (reader.declare(&row, item, lens), row)
                }
            };
            lines.push(match kind {
                Kind::Set(_) => format!("{name}.insert({value});"),
                Kind::Record(kinds) if !kinds.iter().all_equal() => format!("std::get<{at}>({name}) = {value};"),
                _ => format!("{name}.push_back({value});"),
            });
            lines
        };
        if let Kind::Record(kinds) = kind {
            lines.extend(kinds.iter().enumerate().flat_map(|(at, kind)| add(self, at, kind, &[])));
        } else if let Some(item) = kind.item() {
            let (left, len) = (fresh("i", &mut self.taken), lens.first().map_or(NUMBER, |len| bare(len)));
            let body = add(self, 0, item, lens.get(1..).unwrap_or(lens));
            lines.extend(braced(&format!("for (int {left} = {len}; {left} > 0; {left}--)"), &body));
        }
        lines.extend((*kind == Kind::Heaps).then(|| format!("sort({name}.begin(), {name}.end());")));
        lines
    }
}

/// A length is a `long long`, whatever the law's `Int` is.
impl Arithmetic for Reader {
    fn measure(&mut self, measure: Measure, list: &str) -> String {
        let number = match measure {
            Measure::Value => return list.into(),
            Measure::Len => format!("{list}.size()"),
            Measure::Width => format!("{list}.empty() ? 0 : {list}.begin()->size()"),
            Measure::Item(index) => {
                format!("item_of({list}, {index})")
            }
            Measure::Sum => format!("std::accumulate({list}.begin(), {list}.end(), Int(0))"),
            Measure::Min => format!("*std::min_element({list}.begin(), {list}.end())"),
            Measure::Max => format!("*std::max_element({list}.begin(), {list}.end())"),
        };
        format!("static_cast<long long>({number})")
    }

    fn absolute(&mut self, number: &str) -> String {
        format!("std::llabs({})", bare(number))
    }

    fn operation(&mut self, left: &str, operator: Operator, right: &str) -> String {
        let operands = format!("{}, {}", bare(left), bare(right));
        let helper = match operator {
            Operator::Add => return format!("({left} + {right})"),
            Operator::Subtract => return format!("({left} - {right})"),
            Operator::Multiply => return format!("({left} * {right})"),
            Operator::And => return format!("({left} & {right})"),
            Operator::Or => return format!("({left} | {right})"),
            Operator::Xor => return format!("({left} ^ {right})"),
            Operator::Min => return format!("min<long long>({operands})"),
            Operator::Max => return format!("max<long long>({operands})"),
            Operator::FloorDivide => "floor_div",
            Operator::Modulo => "floor_mod",
            Operator::Power => "power",
            Operator::ShiftLeft => "checked_shl",
            Operator::ShiftRight => "shift_right",
        };
        format!("static_cast<long long>({helper}({operands}))")
    }
}
