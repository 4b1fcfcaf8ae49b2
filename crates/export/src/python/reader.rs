//! The `main` that reads a judge's input and prints an answer for each case.

use itertools::Itertools;
use lastmove_contest::layout::{Cases, Layout, Measure, Part, Piece, Template};
use lastmove_game::{Kind, Operator, quote};

use crate::domain::Domain;
use crate::variables::{Arithmetic, Variables, bare};
use crate::{fresh, words};

/// The names that the reader uses, which a field must not hide.
const CALLED: &str = "int next range tuple sorted frozenset print iter len sum min max abs list sys collections \
    itertools wins score answer _answer_to Tree read_natural _";

/// `answer` gives the expression to print, from the arguments.
pub fn main_body(layout: &Layout, domains: &[Domain], answer: &dyn Fn(&str) -> String) -> String {
    let mut taken = words(CALLED);
    let variables = Variables::new(layout, |name| fresh(name, &mut taken));
    let tokens = fresh("tokens", &mut taken);
    let number = if layout.output.is_numbered() { fresh("case", &mut taken) } else { "_".into() };
    // Only an input with no count needs a look ahead.
    let (source, word) = match layout.cases {
        Cases::Until(_) => ("collections.deque", format!("{tokens}.popleft()")),
        _ => ("iter", format!("next({tokens})")),
    };
    let reader = Reader { layout, variables: &variables, domains, word };

    let mut lines = vec![format!("{tokens} = {source}(sys.stdin.read().split())")];
    lines.extend(reader.statements(&layout.header));
    let mut case = reader.statements(&layout.case);
    case.push(printing(answer, layout, &variables, if layout.holds_many() { &number } else { "1" }));
    match &layout.cases {
        Cases::One => lines.append(&mut case),
        &Cases::Counted(count) => lines.push(match (variables.content(count), layout.output.is_numbered()) {
            (count, true) => format!("for {number} in range(1, {count} + 1):"),
            (count, false) => format!("for _ in range({count}):"),
        }),
        Cases::Until(ending) => {
            let (len, words) = (ending.len(), ending.iter().map(|word| quote(word)).join(", "));
            let is_ending = format!(" or list(itertools.islice({tokens}, {len})) == [{words}]");
            let is_over = format!("not {tokens}{}", if len == 0 { "" } else { &is_ending });
            lines.push(format!("for {number} in itertools.count(1):"));
            case.splice(..0, [format!("if {is_over}:"), "    break".into()]);
        }
    }
    lines.extend(case.iter().map(|line| format!("    {line}")));
    lines.iter().flat_map(|line| ["    ", line, "\n"]).collect()
}

/// The statement that prints the answer to the case with this `number`.
fn printing(answer: &dyn Fn(&str) -> String, layout: &Layout, variables: &Variables, number: &str) -> String {
    let arguments = (0..layout.fields.len()).map(|field| variables.argument(field)).join(", ");
    let spell = |piece: &Piece| match piece {
        Piece::Text(text) => quote(text),
        Piece::Case => number.into(),
        Piece::Answer => answer(&arguments),
    };
    let pieces = &layout.output.0;
    format!("print({}{})", pieces.iter().map(spell).join(", "), if pieces.len() > 1 { ", sep=''" } else { "" })
}

struct Reader<'a> {
    layout: &'a Layout,
    variables: &'a Variables<'a>,
    domains: &'a [Domain],
    /// The expression that takes the next token.
    word: String,
}

impl Reader<'_> {
    fn statements(&self, template: &Template) -> Vec<String> {
        let number = format!("int({})", self.word);
        let natural = format!("read_natural({})", self.word);
        let assignments = template.slots().map(|slot| {
            let lens = self.variables.lengths(slot.variable, &mut Python);
            let is_guarded = self.domains.get(slot.variable).is_some_and(|domain| domain.is_guarded);
            let value = match (slot.part, &self.layout.variable(slot.variable).kind) {
                (Part::Len | Part::Width | Part::Root, _) => number.clone(),
                (Part::Parents, _) => format!("[({number}, _ + 2) for _ in range({} - 1)]", lens[0]),
                (_, Kind::Tree) => format!("[({number}, {number}) for _ in range({} - 1)]", lens[0]),
                (_, kind) => self.value(kind, &lens, if is_guarded { &natural } else { &number }),
            };
            format!("{} = {value}", self.variables.name(slot))
        });
        assignments.collect()
    }

    /// The expression that reads a value with these stated lengths. `integer` reads each integer in it.
    fn value(&self, kind: &Kind, lens: &[String], integer: &str) -> String {
        let word = &self.word;
        match (kind, kind.item(), lens.first()) {
            (_, Some(item), len) => {
                let len = len.map_or_else(|| format!("int({word})"), |len| bare(len).into());
                let items =
                    format!("{} for _ in range({len})", self.value(item, lens.get(1..).unwrap_or(lens), integer));
                match kind {
                    Kind::Heaps => format!("tuple(sorted({items}))"),
                    Kind::Set(_) => format!("frozenset({items})"),
                    _ => format!("tuple({items})"),
                }
            }
            (Kind::Record(kinds), ..) => {
                let items = kinds.iter().map(|kind| self.value(kind, &[], integer)).join(", ");
                format!("({items}{})", if kinds.len() == 1 { "," } else { "" })
            }
            (Kind::Str, _, Some(len)) => format!("{word} if {len} else ''"),
            (Kind::Str, ..) => word.clone(),
            (Kind::Bool, ..) => format!("{word}[0] in '1tT'"),
            _ => integer.into(),
        }
    }
}

struct Python;

impl Arithmetic for Python {
    fn measure(&mut self, measure: Measure, list: &str) -> String {
        match measure {
            Measure::Value => list.into(),
            Measure::Len => format!("len({list})"),
            Measure::Width => format!("len(next(iter({list}), ()))"),
            Measure::Item(index) => format!("{list}[{index}]"),
            Measure::Sum => format!("sum({list})"),
            Measure::Min => format!("min({list})"),
            Measure::Max => format!("max({list})"),
        }
    }

    fn absolute(&mut self, number: &str) -> String {
        format!("abs({})", bare(number))
    }

    fn operation(&mut self, left: &str, operator: Operator, right: &str) -> String {
        let sign = match operator {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::FloorDivide => "//",
            Operator::Modulo => "%",
            Operator::Power => "**",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::And => "&",
            Operator::Or => "|",
            Operator::Xor => "^",
            Operator::Min => return format!("min({}, {})", bare(left), bare(right)),
            Operator::Max => return format!("max({}, {})", bare(left), bare(right)),
        };
        format!("({left} {sign} {right})")
    }
}
