//! The modules that a game file can import. What is not a primitive [`Op`] is written in Python, in `library/`,
//! and inlined like the user's own helpers.

use std::sync::{LazyLock, OnceLock};

use lastmove_game::{Fault, Span, did_you_mean};
use lastmove_ir::{Atom, Const, Op};
use ruff_python_ast::{self as ast, Stmt, Suite};

use crate::lowering::{Frame, Lowering};
use crate::meaning::Meaning;
use crate::names::{Names, Site};
use crate::scope::{Binding, ScopeId};
use crate::symbol::{Body, Symbol};
use crate::{Result, syntax};

macro_rules! modules {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../library/", $name, ".py")))),*]
    };
}

const MODULES: [(&str, &str); 13] = modules! {
    "lastmove" "math" "itertools" "functools" "operator" "collections" "bisect" "heapq" "string" "copy" "sys"
    "builtins" "_methods"
};

/// Modules whose names only ever stand in annotations.
const ANNOTATION_MODULES: [&str; 3] = ["typing", "collections.abc", "__future__"];

/// The operations whose path begins with `_`, as the library imports them.
const PRIMITIVES: &str = "_primitives";

/// What CPython's modules have and the library lacks. `import *` binds these too, over any function of the file's.
const LACKING: [(&str, &str); 8] = [
    (
        "math",
        "acos acosh asin asinh atan atan2 atanh cbrt cos cosh degrees dist erf erfc exp exp2 expm1 fma fmod frexp fsum \
         gamma hypot isfinite isnan ldexp lgamma log1p modf nan nextafter radians remainder sin sinh sumprod tan tanh \
         tau ulp",
    ),
    ("functools", "cached_property partialmethod singledispatch total_ordering update_wrapper wraps"),
    (
        "operator",
        "attrgetter call iconcat ifloordiv ilshift imatmul imod inv ipow irshift itruediv length_hint matmul \
         methodcaller",
    ),
    ("collections", "ChainMap UserDict UserList UserString namedtuple"),
    ("heapq", "merge"),
    ("typing", "Any Callable Dict FrozenSet Generator Iterable Iterator List Optional Sequence Set Tuple Union"),
    ("string", "Formatter Template capwords printable"),
    ("sys", "argv exit flags getrecursionlimit intern modules path platform prefix stderr stdin stdout version"),
];

/// What an `import` statement binds one name to.
#[derive(Clone, Copy, PartialEq)]
pub struct Import<'a> {
    /// It is empty for a relative import.
    pub module: &'a str,
    /// `None` is the module itself.
    pub member: Option<&'a str>,
}

impl<'a> Import<'a> {
    /// What a module of the library imports is its own affair, unless it is a builtin that it offers again.
    fn is_private(self) -> bool {
        self.module != "builtins"
    }

    /// Each part of the statement, the name that it binds, which can be `*`, and to what.
    pub fn all_in(stmt: &'a Stmt) -> impl Iterator<Item = (&'a ast::Alias, &'a str, Self)> {
        let (from, aliases) = match stmt {
            Stmt::ImportFrom(import) => {
                (Some(import.module.as_deref().filter(|_| import.level == 0).unwrap_or_default()), &import.names[..])
            }
            Stmt::Import(import) => (None, &import.names[..]),
            _ => (None, &[][..]),
        };
        aliases.iter().map(move |alias| {
            let (name, renamed) = (alias.name.as_str(), alias.asname.as_deref());
            // `import a.b` binds `a`.
            let first = name.split('.').next().unwrap_or(name);
            let import = match from {
                Some(module) => Self { module, member: Some(name) },
                None => Self { module: if renamed.is_some() { name } else { first }, member: None },
            };
            (alias, renamed.unwrap_or(first), import)
        })
    }
}

/// The module of this name that a game file can import.
fn available(module: &str) -> Option<&'static str> {
    let public = MODULES.iter().map(|&(name, _)| name).filter(|name| !name.starts_with('_'));
    public.chain(ANNOTATION_MODULES).find(|&name| name == module)
}

pub fn has(module: &str) -> bool {
    available(module).is_some()
}

fn unavailable(module: &str, span: Span) -> Fault {
    if module.is_empty() {
        return Fault::new(span, "a game is one file").help("copy the helpers that you need into it");
    }
    let offered: Vec<_> = MODULES.iter().map(|&(name, _)| name).take_while(|&name| name != "builtins").collect();
    let help = format!("a game file can import {}", offered.join(", "));
    Fault::new(span, format!("the module `{module}` is not available")).help(help)
}

fn lacking(module: &str) -> impl Iterator<Item = &'static str> {
    LACKING.iter().filter(move |lacking| lacking.0 == module).flat_map(|lacking| lacking.1.split_whitespace())
}

/// The names that `from module import *` binds.
pub fn starred(module: &str) -> impl Iterator<Item = (&str, Import<'_>)> {
    let names = available(module).into_iter().flat_map(|module| public_names(module).chain(lacking(module)));
    names.map(move |name| -> (&str, _) { (name, Import { module, member: Some(name) }) })
}

/// The same, without what they are bound to.
pub fn names_in(module: &str) -> impl Iterator<Item = &str> {
    starred(module).map(|(name, _)| name)
}

pub fn is_method(name: &str) -> bool {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| public_names("_methods").collect());
    NAMES.contains(&name)
}

pub fn is_builtin(name: &str) -> bool {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| public_names("builtins").collect());
    NAMES.contains(&name)
}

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
    let is_own = |site: Site<'_>| !matches!(site, Site::Import(import) if import.is_private());
    let defined = names.filter(move |(_, sites)| is_own(sites[0])).map(|(name, _)| name);
    defined.filter(|name| !name.starts_with('_')).chain(primitives).chain((module == "lastmove").then_some("END"))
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
        let scope = self.open_module(Some(module));
        self.libraries.insert(module, scope);
        let frame = Frame::new(scope, Some(Span::default()));
        for stmt in body {
            match stmt {
                Stmt::FunctionDef(def) => {
                    let binding = self.defined_as(scope, &def.name, crate::symbol::Definition::Def(def), false);
                    self.scope(scope).bindings.insert(&def.name, binding);
                }
                Stmt::ImportFrom(from) if from.module.as_ref().is_some_and(|module| module == PRIMITIVES) => {
                    for alias in &from.names {
                        let primitive = self.required_member(PRIMITIVES, &alias.name, Span::default())?;
                        self.scope(scope).bindings.insert(&alias.name, Binding::Fixed(primitive));
                    }
                }
                Stmt::ImportFrom(_) => {
                    let imports = Import::all_in(stmt).map(|(_, name, import)| (name, Binding::Imported(import)));
                    self.scope(scope).bindings.extend(imports);
                }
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
        let binding = binding.filter(|binding| !matches!(binding, Binding::Imported(import) if import.is_private()));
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

    /// The value of a name that an `import` has bound.
    pub fn imported(&mut self, import: Import<'a>, span: Span) -> Result<Symbol<'a>> {
        let module = available(import.module).ok_or_else(|| unavailable(import.module, span))?;
        import.member.map_or(Ok(Symbol::Module(module)), |member| self.required_member(module, member, span))
    }

    /// What only CPython has is refused where it is used, so that a script may import it for its other work.
    pub fn import(&mut self, stmt: &'a Stmt, frame: &Frame<'a>) -> Result<()> {
        for (alias, name, import) in Import::all_in(stmt) {
            let span = frame.span(alias);
            if name == "*" {
                // There is no telling which names another module would bind.
                available(import.module).ok_or_else(|| unavailable(import.module, frame.span(stmt)))?;
                starred(import.module).for_each(|(name, to)| _ = self.rebind(name, Meaning::Import(to), frame.scope));
            } else if self.holds_values(name, frame.scope) {
                let value = self.imported(import, span)?;
                self.bind(name, value, frame.scope, span)?;
            } else {
                let is_lacking = import.module == "sys" || lacking(import.module).any(|n| import.member == Some(n));
                if has(import.module) && !is_lacking {
                    self.imported(import, span)?;
                }
                self.rebind(name, Meaning::Import(import), frame.scope);
            }
        }
        Ok(())
    }
}
