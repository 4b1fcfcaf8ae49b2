//! The `main` that reads a judge's input and prints the winners.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use lastmove_contest::layout::{Cases, Layout, Measure, Operator, Part, Piece, Template};
use lastmove_game::{Kind, Outcome};
use lastmove_rules::Game;

use super::braced;
use super::code::{Type, string};
use super::scope::spelling;
use crate::domain::Domain;
use crate::fresh;
use crate::variables::{Arithmetic, Variables, bare};

struct Reader<'a> {
    taken: HashSet<String>,
    helpers: &'a mut BTreeSet<&'static str>,
    /// Whether the field being read stops the program at a negative integer.
    is_guarded: bool,
}

pub fn main(
    game: &Game,
    layout: &Layout,
    types: &[Type],
    domains: &[Domain],
    wins: &str,
    helpers: &mut BTreeSet<&'static str>,
) -> String {
    let mut reader = Reader { taken: HashSet::from(["wins".to_owned()]), helpers, is_guarded: false };
    let variables = Variables::new(layout, |name| fresh(&spelling(name), &mut reader.taken));
    let mut lines = vec!["ios::sync_with_stdio(false);".to_owned(), "cin.tie(nullptr);".to_owned()];
    lines.extend(reader.statements(layout, &layout.header, &variables, types, domains));
    let mut case = reader.statements(layout, &layout.case, &variables, types, domains);

    let number = if layout.holds_many() { fresh("number", &mut reader.taken) } else { "1".into() };
    let [first, second] = [Outcome::Win, Outcome::Loss].map(|outcome| string(game.player(outcome)));
    let arguments = (0..layout.fields.len()).map(|field| variables.argument(field)).join(", ");
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => string(text),
        Piece::Case => number.clone(),
        Piece::Answer => format!("({wins}({arguments}) ? {first} : {second})"),
    };
    case.push(format!("cout << {} << '\\n';", layout.output.0.iter().map(spell).join(" << ")));

    let goes_on = match &layout.cases {
        Cases::One => None,
        &Cases::Counted(count) => Some(format!("{number} <= {}", variables.content(count))),
        Cases::Until(ending) => {
            reader.helpers.insert("is_over");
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

impl Reader<'_> {
    fn statements(
        &mut self,
        layout: &Layout,
        template: &Template,
        variables: &Variables,
        types: &[Type],
        domains: &[Domain],
    ) -> Vec<String> {
        let mut lines = Vec::new();
        for slot in template.slots() {
            let (field, name) = (slot.variable, variables.name(slot));
            if !slot.part.is_content() || field >= layout.fields.len() {
                let mark = if layout.is_unused(field) { "[[maybe_unused]] " } else { "" };
                lines.push(format!("{mark}long long {name} = {};", self.number()));
                continue;
            }
            let (kind, lens) = (&layout.fields[field].kind, variables.lengths(field, self));
            if *kind == Kind::Tree {
                let ([u, v], len) = (["u", "v"].map(|end| fresh(end, &mut self.taken)), &lens[0]);
                lines.push(format!("vector<pair<int, int>> {name}({len} - 1);"));
                lines.push(match slot.part {
                    Part::Parents => {
                        format!("for (int {v} = 2; {v} <= {len}; {v}++) {name}[{v} - 2] = {{{}, {v}}};", self.number())
                    }
                    _ => format!("for (auto& [{u}, {v}] : {name}) cin >> {u} >> {v};"),
                });
            } else {
                self.is_guarded = domains[field].is_guarded;
                lines.extend(self.declare(name, kind, &types[field], &lens));
            }
        }
        lines
    }

    fn number(&mut self) -> &'static str {
        self.helpers.insert("read_int");
        "read_int()"
    }

    /// The expression that reads a value of one token.
    fn token(&mut self, kind: &Kind, lens: &[String]) -> Option<String> {
        if matches!(kind, Kind::Str | Kind::Bool) {
            self.helpers.insert("read_word");
        }
        match (kind, lens.first()) {
            (Kind::Int, _) if self.is_guarded => {
                self.helpers.insert("read_natural");
                Some("read_natural()".into())
            }
            (Kind::Int, _) => Some(self.number().into()),
            (Kind::Bool, _) => Some("read_word().find_first_of(\"1tT\") == 0".into()),
            (Kind::Str, None) => Some("read_word()".into()),
            (Kind::Str, Some(len)) => Some(format!("{len} == 0 ? \"\" : read_word()")),
            _ => None,
        }
    }

    /// The statements that read a value into a new variable.
    fn declare(&mut self, name: &str, kind: &Kind, held: &Type, lens: &[String]) -> Vec<String> {
        if let Some(token) = self.token(kind, lens) {
            // An integer may be the length of a later field, which the widest `Int` cannot be.
            let held = if *kind == Kind::Int { "long long".into() } else { held.name() };
            return vec![format!("{held} {name} = {token};")];
        }
        let mut lines = vec![format!("{} {name};", held.name())];
        let add = |reader: &mut Self, item: &Kind, lens: &[String]| {
            let verb = if matches!(kind, Kind::Set(_)) { "insert" } else { "push_back" };
            let (mut lines, value) = match reader.token(item, lens) {
                Some(token) => (Vec::new(), token),
                None => {
                    let row = fresh("row", &mut reader.taken);
                    (reader.declare(&row, item, &held.item().unwrap_or_default(), lens), row)
                }
            };
            lines.push(format!("{name}.{verb}({value});"));
            lines
        };
        if let Kind::Record(kinds) = kind {
            lines.extend(kinds.iter().flat_map(|kind| add(self, kind, &[])));
        } else if let Some(item) = kind.item() {
            let (left, len) =
                (fresh("i", &mut self.taken), lens.first().map_or_else(|| self.number(), |len| bare(len)));
            let body = add(self, item, lens.get(1..).unwrap_or(lens));
            lines.extend(braced(&format!("for (int {left} = {len}; {left} > 0; {left}--)"), &body));
        }
        lines.extend((*kind == Kind::Heaps).then(|| format!("sort({name}.begin(), {name}.end());")));
        lines
    }
}

/// A length is a `long long`, whatever the law's `Int` is.
impl Arithmetic for Reader<'_> {
    fn measure(&mut self, measure: Measure, list: &str) -> String {
        let number = match measure {
            Measure::Value => return list.into(),
            Measure::Len => format!("{list}.size()"),
            Measure::Width => format!("{list}.empty() ? 0 : {list}.begin()->size()"),
            Measure::Item(index) => {
                self.helpers.insert("at");
                format!("at({list}, {index})")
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
            Operator::Min => return format!("min<long long>({operands})"),
            Operator::Max => return format!("max<long long>({operands})"),
            Operator::FloorDivide => "floor_div",
            Operator::Modulo => "floor_mod",
            Operator::Power => "power",
        };
        self.helpers.insert(helper);
        format!("static_cast<long long>({helper}({operands}))")
    }
}
