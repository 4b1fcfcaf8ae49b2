//! The `main` that reads a judge's input and prints the winners.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use lastmove_contest::layout::{Layout, Part};
use lastmove_game::{Kind, Outcome};
use lastmove_rules::Game;

use super::braced;
use super::code::{Type, string};
use super::scope::spelling;
use crate::domain::Domain;
use crate::fresh;
use crate::variables::Variables;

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
    let (mut lines, mut arguments) = (Vec::new(), Vec::new());
    for slot in layout.slots() {
        let (field, name, len) = (slot.field, variables.name(slot), variables.length(slot.field));
        match (slot.part, &layout.fields[field].kind, len) {
            (Part::Len | Part::Width | Part::Root, ..) => lines.push(format!("int {name} = {};", reader.number())),
            (part, Kind::Tree, Some(len)) => {
                let ([u, v], number) = (["u", "v"].map(|end| fresh(end, &mut reader.taken)), reader.number());
                lines.push(format!("vector<pair<int, int>> {name}({len} - 1);"));
                lines.push(match part {
                    Part::Parents => {
                        format!("for (int {v} = 2; {v} <= {len}; {v}++) {name}[{v} - 2] = {{{number}, {v}}};")
                    }
                    _ => format!("for (auto& [{u}, {v}] : {name}) cin >> {u} >> {v};"),
                });
                arguments.push((field, format!("Tree({name}, {})", variables.root(field))));
            }
            (_, kind, len) => {
                reader.is_guarded = domains[field].is_guarded;
                lines.extend(reader.declare(name, kind, &types[field], len, variables.width(field)));
                arguments.push((field, name.to_owned()));
            }
        }
    }
    let [first, second] = [Outcome::Win, Outcome::Loss].map(|outcome| string(game.player(outcome)));
    let arguments = arguments.into_iter().sorted().map(|(_, argument)| argument).join(", ");
    lines.push(format!("cout << ({wins}({arguments}) ? {first} : {second}) << '\\n';"));
    if layout.counted {
        let cases = fresh("cases", &mut reader.taken);
        lines = braced(&format!("for (long long {cases} = {}; {cases} > 0; {cases}--)", reader.number()), &lines);
    }
    lines.splice(..0, ["ios::sync_with_stdio(false);".to_owned(), "cin.tie(nullptr);".to_owned()]);
    braced("int main()", &lines).join("\n") + "\n"
}

impl Reader<'_> {
    fn number(&mut self) -> &'static str {
        self.helpers.insert("read_int");
        "read_int()"
    }

    /// The expression that reads a value of one token.
    fn token(&mut self, kind: &Kind, len: Option<&str>) -> Option<String> {
        if matches!(kind, Kind::Str | Kind::Bool) {
            self.helpers.insert("read_word");
        }
        match (kind, len) {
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
    fn declare(&mut self, name: &str, kind: &Kind, held: &Type, len: Option<&str>, width: Option<&str>) -> Vec<String> {
        if let Some(token) = self.token(kind, len) {
            // An integer may be the length of a later field, which the widest `Int` cannot be.
            let held = if *kind == Kind::Int { "long long".into() } else { held.name() };
            return vec![format!("{held} {name} = {token};")];
        }
        let mut lines = vec![format!("{} {name};", held.name())];
        let add = |reader: &mut Self, item: &Kind, len: Option<&str>| {
            let verb = if matches!(kind, Kind::Set(_)) { "insert" } else { "push_back" };
            let (mut lines, value) = match reader.token(item, len) {
                Some(token) => (Vec::new(), token),
                None => {
                    let row = fresh("row", &mut reader.taken);
                    (reader.declare(&row, item, &held.item().unwrap_or_default(), len, None), row)
                }
            };
            lines.push(format!("{name}.{verb}({value});"));
            lines
        };
        if let Kind::Record(kinds) = kind {
            lines.extend(kinds.iter().flat_map(|kind| add(self, kind, None)));
        } else if let Some(item) = kind.item() {
            let (left, len) = (fresh("i", &mut self.taken), len.unwrap_or_else(|| self.number()));
            lines.extend(braced(&format!("for (int {left} = {len}; {left} > 0; {left}--)"), &add(self, item, width)));
        }
        lines.extend((*kind == Kind::Heaps).then(|| format!("sort({name}.begin(), {name}.end());")));
        lines
    }
}
