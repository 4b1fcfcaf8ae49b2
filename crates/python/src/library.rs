//! The modules that a game file can import. What is not a primitive [`Op`] is written in Python, in `library/`,
//! and inlined like the user's own helpers.

use std::sync::OnceLock;

use lastmove_game::{Fault, Span, did_you_mean};
use lastmove_ir::{Atom, Const, Op};
use ruff_python_ast::{self as ast, Stmt, Suite};

use crate::lowering::{Frame, Lowering};
use crate::names::Names;
use crate::scope::{Binding, ScopeId};
use crate::symbol::{Body, Symbol};
use crate::{Result, syntax};

macro_rules! modules {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../library/", $name, ".py")))),*]
    };
}

const MODULES: [(&str, &str); 12] = modules! {
    "lastmove" "math" "itertools" "functools" "operator" "collections" "bisect" "heapq" "string" "sys"
    "builtins" "_methods"
};

/// Modules whose names only ever stand in annotations.
const ANNOTATION_MODULES: [&str; 3] = ["typing", "collections.abc", "__future__"];

/// The operations whose path begins with `_`, as the library imports them.
const PRIMITIVES: &str = "_primitives";

fn statements(module: &str) -> &'static [Stmt] {
    static PARSED: [OnceLock<Suite>; MODULES.len()] = [const { OnceLock::new() }; MODULES.len()];
    let Some(at) = MODULES.iter().position(|&(name, _)| name == module) else { return &[] };
    PARSED[at].get_or_init(|| syntax::module(MODULES[at].1).expect("the library is valid Python"))
}

/// The names that a user can take from `module`.
fn public_names(module: &str) -> impl Iterator<Item = &'static str> {
    let prefix = if module == "_methods" { "" } else { module };
    let primitives = Op::ALL.iter().filter_map(move |op| op.signature().path.strip_prefix(prefix)?.strip_prefix('.'));
    let names = Names::of(Body::Statements(statements(module))).bound.into_iter();
    let defined = names.filter(|(_, sites)| !matches!(sites[0].0, crate::names::Site::Import)).map(|(name, _)| name);
    defined.filter(|name| !name.starts_with('_')).chain(primitives)
}

pub fn unknown_name<'n>(name: &str, known: impl Iterator<Item = &'n str>, span: Span) -> Fault {
    if matches!(name, "print" | "input" | "open" | "exit" | "quit") {
        return Fault::new(span, format!("a game file has no input or output, so `{name}` is not available"))
            .help("move this code under `if __name__ == \"__main__\":`, which lastmove skips");
    }
    let mut importable = MODULES.iter().map(|&(module, _)| module).take_while(|&module| module != "builtins");
    let import = importable.find_map(|module| match module == name {
        true => Some(format!("add `import {module}`")),
        false => public_names(module).any(|n| n == name).then(|| format!("add `from {module} import {name}`")),
    });
    let builtins = public_names("builtins").map(|name| -> &'n str { name });
    let help = import.or_else(|| did_you_mean(name, known.chain(builtins)));
    Fault { help, ..Fault::new(span, format!("unknown name `{name}`")) }
}

impl<'a> Lowering<'a> {
    pub fn library(&mut self, module: &'static str) -> Result<ScopeId> {
        if let Some(&scope) = self.libraries.get(module) {
            return Ok(scope);
        }
        let body = statements(module);
        let scope = self.open_scope(None, Some(module), &Names::default(), &[]);
        self.libraries.insert(module, scope);
        let frame = Frame::new(scope, Some(Span::default()));
        for stmt in body {
            match stmt {
                Stmt::FunctionDef(def) => self.define(scope, &def.name, crate::symbol::Definition::Def(def)),
                Stmt::Assign(assign) if let [ast::Expr::Name(name)] = &assign.targets[..] => {
                    let value = self.expression(&assign.value, &frame)?;
                    self.scope(scope).bindings.insert(&name.id, Binding::Fixed(value));
                }
                _ => self.statement(stmt, &frame)?,
            }
        }
        Ok(scope)
    }

    pub fn member(&mut self, module: &'static str, name: &str, span: Span) -> Result<Option<Symbol<'a>>> {
        let path = match (module, name) {
            (PRIMITIVES, "_MISSING") => return Ok(Some(Atom::Const(Const::Unbound).into())),
            (PRIMITIVES, _) => name.to_owned(),
            ("lastmove", "END") => return Ok(Some(Symbol::End)),
            ("_methods", _) => format!(".{name}"),
            _ if ANNOTATION_MODULES.contains(&module) => return Ok(Some(Symbol::NONE)),
            _ => format!("{module}.{name}"),
        };
        if let Some(op) = Op::named(&path) {
            return Ok(Some(op.into()));
        }
        let scope = self.library(module)?;
        let binding = self.binding(scope, name).filter(|_| !name.starts_with('_') || name.starts_with("__"));
        binding.map(|binding| self.value_of(binding, span)).transpose()
    }

    pub fn required_member(&mut self, module: &'static str, name: &str, span: Span) -> Result<Symbol<'a>> {
        self.member(module, name, span)?.ok_or_else(|| {
            let cause = match module {
                "_methods" => format!("nothing in a game file has the attribute `{name}`"),
                _ => format!("`{module}.{name}` is not available in a game file"),
            };
            let instead = if name == "namedtuple" { "use a plain tuple" } else { "write it as a helper function" };
            Fault::new(span, cause).help(did_you_mean(name, public_names(module)).unwrap_or(instead.into())).into()
        })
    }

    fn module_named(&mut self, name: &ast::Identifier, frame: &Frame<'a>) -> Result<&'static str> {
        let all = MODULES.iter().map(|&(module, _)| module).chain(ANNOTATION_MODULES).chain([PRIMITIVES]);
        let in_library = self.scope(frame.scope).library.is_some();
        match all
            .filter(|module| in_library || !module.starts_with('_') || module.starts_with("__"))
            .find(|&m| name == m)
        {
            Some(module) => Ok(module),
            None => {
                let offered: Vec<_> = MODULES.iter().map(|&(name, _)| name).take_while(|&n| n != "builtins").collect();
                let instead = format!("a game file can import {}", offered.join(", "));
                frame.refuse(name, &format!("the module `{name}` is not available"), &instead)
            }
        }
    }

    fn bind_import(&mut self, alias: &'a ast::Alias, value: Symbol<'a>, frame: &Frame<'a>) -> Result<()> {
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        if let Some(Binding::Variable(_)) = self.scope(frame.scope).bindings.get(name.as_str()) {
            return self.bind(name, value, frame.scope, frame.span(alias));
        }
        self.scope(frame.scope).bindings.insert(name, Binding::Fixed(value));
        Ok(())
    }

    pub fn import(&mut self, import: &'a ast::StmtImport, frame: &Frame<'a>) -> Result<()> {
        for alias in &import.names {
            let module = self.module_named(&alias.name, frame)?;
            self.bind_import(alias, Symbol::Module(module), frame)?;
        }
        Ok(())
    }

    pub fn import_from(&mut self, import: &'a ast::StmtImportFrom, frame: &Frame<'a>) -> Result<()> {
        let Some(module) = &import.module else {
            return frame.refuse(import, "a game is one file", "copy the helpers that you need into it");
        };
        let module = self.module_named(module, frame)?;
        for alias in &import.names {
            if alias.name.as_str() != "*" {
                let value = self.required_member(module, &alias.name, frame.span(alias))?;
                self.bind_import(alias, value, frame)?;
            } else if !ANNOTATION_MODULES.contains(&module) {
                self.scope(frame.scope).stars.push(module);
            }
        }
        Ok(())
    }
}
