//! Writes branches, loops and the blocks that can be left.

use lastmove_ir::{Atom, Iterable, Label, Stmt, Temp};

use super::{Exits, Writer};
use crate::cpp::code::{Code, Held, Level, braced, indented};

impl Writer<'_> {
    pub(super) fn branch(&mut self, test: &Atom, then: &[Stmt], otherwise: &[Stmt], ending: &[Label]) {
        let mut test = self.value(test).truth();
        let [mut then, mut otherwise] = [then, otherwise].map(|branch| self.nested(|this| this.block(branch, ending)));
        if then.is_empty() {
            (test, then, otherwise) = (test.not(), otherwise, then);
        }
        let head = format!("if ({})", test.text);
        if otherwise.is_empty() {
            let lines = braced(&head, &then);
            if then == ["break;"] && lines.len() == 1 {
                self.conditions.insert(lines[0].clone(), test.not().text);
            }
            return self.lines.extend(lines);
        }
        self.lines.push(format!("{head} {{"));
        self.lines.extend(indented(&then).chain(["} else {".into()]).chain(indented(&otherwise)).chain(["}".into()]));
    }

    pub(super) fn labelled(&mut self, label: Label, body: &[Stmt], ending: &[Label]) {
        self.flush();
        let outer = std::mem::take(&mut self.lines);
        stacker::maybe_grow(256 << 10, 4 << 20, || self.block(body, &[ending, &[label]].concat()));
        self.flush();
        let body = std::mem::replace(&mut self.lines, outer);
        if self.jumped_to.remove(&label) {
            // A jump may not pass a declaration, so those have a scope of their own.
            self.lines.extend(braced("", &body).into_iter().chain([format!("done{}:;", label.0)]));
        } else {
            self.lines.extend(body);
        }
    }

    /// A `while`, whose condition is that of a `break` in its first line.
    pub(super) fn endless(&mut self, body: &[Stmt], ending: &[Label]) {
        let mut body = self.nested(|this| this.round(body, ending));
        let condition = body.first().and_then(|first| self.conditions.get(first)).cloned();
        body.drain(..usize::from(condition.is_some()));
        self.lines.extend(braced(&format!("while ({})", condition.as_deref().unwrap_or("true")), &body));
    }

    /// The body of a loop after which the blocks of `ending` end.
    fn round(&mut self, body: &[Stmt], ending: &[Label]) {
        let continues = if let Some(Stmt::Block(label, _)) = body.last() { vec![*label] } else { Vec::new() };
        let outer = std::mem::replace(&mut self.exits, Exits { breaks: ending.to_vec(), continues });
        self.block(body, &[]);
        self.exits = outer;
    }

    pub(super) fn each(&mut self, item: Temp, over: &Iterable, body: &[Stmt], ending: &[Label]) {
        let operands = match over {
            Iterable::Range(bounds) => bounds.iter().map(|bound| self.value(bound).to(Held::Int)).collect(),
            Iterable::Items(items) => vec![self.value(items)],
        };
        let mut head = String::new();
        let lines = self.nested(|this| {
            let (name, mut held) = (this.name_for(item), this.unit.held(this.unit.types.temp(item)));
            let mark = if this.uses(item) == 0 { "[[maybe_unused]] " } else { "" };
            head = match &operands[..] {
                [start, stop, step] => {
                    held = Held::Int;
                    this.counting(&name, start, stop, step)
                }
                [row] if row.held == Held::Row => format!("for ({mark}Int {name} : {})", row.text),
                _ => format!("for ({mark}{0} {name} : each<{0}>({1}))", held.name(), operands[0].given(Held::Val)),
            };
            this.temps.insert(item, Code::fixed(name, held));
            this.round(body, ending);
        });
        self.lines.extend(braced(&head, &lines));
    }

    /// The head of a loop over a range, whose bounds are computed once.
    fn counting(&mut self, name: &str, start: &Code, stop: &Code, step: &Code) -> String {
        let mut declared = vec![format!("{name} = {}", start.text)];
        let [stop, step] = [(stop, "stop"), (step, "step")].map(|(bound, wanted)| {
            if bound.is_fixed {
                return bound.within(Level::Sum);
            }
            let name = self.fresh(wanted);
            declared.push(format!("{name} = {}", bound.text));
            name
        });
        let test = match step.parse::<i64>() {
            Ok(1..) => format!("{name} < {stop}"),
            Ok(_) => format!("{name} > {stop}"),
            Err(_) => format!("{step} > 0 ? {name} < {stop} : {name} > {stop}"),
        };
        let advance = match &*step {
            "1" => format!("{name}++"),
            "-1" => format!("{name}--"),
            _ => format!("{name} = checked_add({name}, {step})"),
        };
        format!("for (Int {}; {test}; {advance})", declared.join(", "))
    }
}
