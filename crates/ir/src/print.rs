//! A listing of a program with its types, for whoever wants to know what the compiler made of a game file.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use lastmove_game::quote;

use crate::{Atom, Const, Expr, Iterable, Program, Stmt, Tag, Tags, Type, Types};

/// The column at which types begin, and how many levels of items they show.
const TYPE_COLUMN: usize = 44;
const DEEPEST: usize = 4;

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Temp(temp) => write!(f, "t{}", temp.0),
            Self::Const(Const::Int(n)) => write!(f, "{n}"),
            Self::Const(Const::Big(n)) => write!(f, "{n}"),
            Self::Const(Const::Str(text)) => f.write_str(&quote(text)),
            Self::Const(other) => write!(f, "{other:?}"),
        }
    }
}

fn commas(atoms: &[Atom]) -> String {
    atoms.iter().map(Atom::to_string).collect::<Vec<_>>().join(", ")
}

impl Types {
    /// A type in words, such as `list[(int 0..9, str)] | None`.
    pub fn describe(&self, ty: &Type) -> String {
        self.describe_to(ty, DEEPEST)
    }

    fn describe_to(&self, ty: &Type, depth: usize) -> String {
        match ty.tags() {
            Tags::NONE => return "never".into(),
            tags if tags.is_unknown() => return "any".into(),
            _ if depth == 0 => return "...".into(),
            _ => {}
        }
        let inner = |ty: &Type| self.describe_to(ty, depth - 1);
        let one = |tag: Tag| {
            let (name, part) = (format!("{tag:?}").to_lowercase(), ty.only(tag));
            match tag {
                Tag::None => "None".into(),
                Tag::Int | Tag::Big => format!("int {}", ty.values()),
                Tag::Tuple | Tag::Split if let Some(items) = ty.record() => {
                    let items: Vec<_> = items.iter().map(inner).collect();
                    format!("{}({})", if tag == Tag::Split { "split" } else { "" }, items.join(", "))
                }
                Tag::Dict => format!("dict[{}, {}]", inner(&self.item(&part)), inner(&self.value(&part))),
                Tag::Cell | Tag::Closure => format!("{name}[{}]", inner(&self.value(&part))),
                _ if part.may_be(Tags::FIXED | Tags::OBJECT) => format!("{name}[{}]", inner(&self.item(&part))),
                _ => name,
            }
        };
        let tags = if ty.may_be(Tag::Int) { ty.tags().without(Tag::Big) } else { ty.tags() };
        tags.iter().map(one).collect::<Vec<_>>().join(" | ")
    }
}

impl Program {
    fn list(&self, f: &mut Formatter<'_>, types: &Types, block: &[Stmt], indent: usize) -> fmt::Result {
        let local = |local: &crate::Local| format!("{}#{}", self.locals[local.index()], local.0);
        for stmt in block {
            let (line, body): (String, &[Stmt]) = match stmt {
                Stmt::Let(temp, expr, _) => {
                    let value = match expr {
                        Expr::Load(from) => local(from),
                        Expr::Global(id) => format!("global {}", self.globals[id.index()].name),
                        Expr::Op(op, atoms) => format!("{op:?}({})", commas(atoms)),
                        Expr::Function(how, id, atoms) => format!("{how:?} f{}({})", id.0, commas(atoms)),
                    };
                    (format!("t{} = {value}", temp.0), &[])
                }
                Stmt::Declare(new) => (format!("declare {}", local(new)), &[]),
                Stmt::Store(to, atom) => (format!("{} := {atom}", local(to)), &[]),
                Stmt::StoreGlobal(id, atom) => (format!("global {} := {atom}", self.globals[id.index()].name), &[]),
                Stmt::If(test, then, _) => (format!("if {test}:"), then),
                Stmt::For(temp, Iterable::Range(bounds), body, _) => {
                    (format!("for t{} in range({}):", temp.0, commas(bounds)), body)
                }
                Stmt::For(temp, Iterable::Items(items), body, _) => (format!("for t{} in {items}:", temp.0), body),
                Stmt::Loop(body, _) => ("loop:".into(), body),
                Stmt::Block(label, body) => (format!("block b{}:", label.0), body),
                Stmt::Leave(label) => (format!("leave b{}", label.0), &[]),
                Stmt::Yield(atom, _) => (format!("yield {atom}"), &[]),
                Stmt::Return(atom) => (format!("return {atom}"), &[]),
            };
            let line = format!("{:indent$}{line}", "");
            match *stmt {
                Stmt::Let(temp, ..) | Stmt::For(temp, ..) if types.temp(temp).tags() != Tag::None.into() => {
                    writeln!(f, "{line:TYPE_COLUMN$} # {}", types.describe(types.temp(temp)))?;
                }
                _ => writeln!(f, "{line}")?,
            }
            self.list(f, types, body, indent + 2)?;
            if let Stmt::If(_, _, otherwise) = stmt
                && !otherwise.is_empty()
            {
                writeln!(f, "{:indent$}else:", "")?;
                self.list(f, types, otherwise, indent + 2)?;
            }
        }
        Ok(())
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let types = Types::of(self);
        let used: BTreeSet<_> = self.entries.values().flat_map(|&id| self.reachable(id)).collect();
        for id in used {
            let (id, function) = (id.0, &self.functions[id.index()]);
            let param = |&temp| format!("{}: {}", Atom::Temp(temp), types.describe(types.temp(temp)));
            let params: Vec<_> = function.params.iter().map(param).collect();
            writeln!(f, "f{id} {}({}):", function.name, params.join(", "))?;
            self.list(f, &types, &function.body, 2)?;
        }
        Ok(())
    }
}
