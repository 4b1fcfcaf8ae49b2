//! A file that is also a script: the statements of it that the rules depend on.
//!
//! A module that lastmove can run is run whole. But people's files also read input, print, time themselves and define
//! classes. Then only a slice of the module is kept. It begins with the functions and settings that lastmove reads,
//! and takes in every statement that may bind or change a name that those read, then what that reads, and so on. Where
//! the syntax leaves a doubt, the statement is kept, and so is refused if lastmove cannot run it.
//!
//! A call of `moves` or another entry is taken to change nothing, since the rules may not remember what they were asked.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use ruff_python_ast::{Expr, Stmt};

use crate::changes::{Effects, Scan};
use crate::entry::SETTINGS;
use crate::names::{Names, Site, defined_by};
use crate::symbol::{Body, Definition};
use crate::{library, mentions};

pub const ENTRIES: [&str; 7] = ["moves", "result", "start", "valid", "wins", "grundy", "show"];
/// Each of these is an entry only if the file uses that member of `lastmove`.
const OTHER_ENTRIES: [(&str, &str); 2] = [("answer", "solve"), ("score", "gain")];
/// With these a statement can bind any name.
const REFLECTION: [&str; 5] = ["exec", "globals", "locals", "setattr", "vars"];
/// The builtins that only CPython has, apart from those of reflection and those whose names end in `Error`.
const OTHER_BUILTINS: &str = "BaseException Ellipsis Exception KeyboardInterrupt NotImplemented StopIteration SystemExit \
    __doc__ __file__ __import__ __name__ ascii breakpoint bytearray bytes callable classmethod complex dir eval exit \
    getattr hasattr hash help id input issubclass memoryview object open print property quit slice staticmethod super";

type Set<'a> = BTreeSet<&'a str>;

/// One of the module's statements.
struct Part<'a> {
    binds: Set<'a>,
    reads: Set<'a>,
    effects: Effects<'a>,
    /// It defines a function or a class, whose code runs only once its name is read.
    is_definition: bool,
}

struct Script<'a> {
    parts: Vec<Part<'a>>,
    entries: Set<'a>,
    /// For each name, the statements that bind it or plainly change it.
    makers: BTreeMap<&'a str, Vec<usize>>,
    /// The names that a star import or a function can bind.
    outside: Set<'a>,
    module: Scan<'a>,
}

/// Whether each statement of the module is needed. Without `moves` there is no telling.
pub fn needed(body: &[Stmt]) -> Vec<bool> {
    let script = Script::of(body);
    if !script.makers.contains_key("moves") {
        return vec![true; body.len()];
    }
    let mut changers = script.makers.clone();
    let mut waiting = Vec::new();
    for (at, (stmt, part)) in body.iter().zip(&script.parts).enumerate() {
        let reached = script.reached(part);
        script.changed_by(part, &reached).into_iter().for_each(|name| changers.entry(name).or_default().push(at));
        let is_import = matches!(stmt, Stmt::Import(_) | Stmt::ImportFrom(_));
        let has_star = !Names::of_statement(stmt).stars.is_empty();
        // Neither a slip of the pen nor reflection shows what it is meant to change.
        let is_obscure = !part.is_definition && part.reads.iter().any(|name| !script.knows(name))
            || REFLECTION.iter().any(|name| reached.contains(name));
        if is_import || has_star || is_obscure {
            waiting.push(at);
        }
    }
    // A script's own `start = time.time()` or `result = solve(n)` is no function for lastmove to call.
    for entry in &script.entries {
        changers.entry(entry).or_default().retain(|&at| may_bind_function(&body[at], entry, body));
    }
    let mut wanted: Vec<_> = script.entries.iter().copied().chain(SETTINGS).collect();
    let mut needed = vec![false; body.len()];
    while !wanted.is_empty() || !waiting.is_empty() {
        waiting.extend(wanted.drain(..).filter_map(|name| changers.remove(name)).flatten());
        for at in waiting.drain(..) {
            if !std::mem::replace(&mut needed[at], true) {
                wanted.extend(script.parts[at].reads.iter().copied().chain(annotated(&body[at])));
            }
        }
    }
    needed
}

impl<'a> Script<'a> {
    fn of(body: &'a [Stmt]) -> Self {
        let all = Names::of(Body::Statements(body));
        let is_foreign = |site: &Site<'_>| matches!(site, Site::Import(import) if !library::has(import.module));
        let imported = all.bound.iter().filter(|(_, sites)| sites.iter().any(is_foreign)).map(|(&name, _)| name);
        let foreign: Set<'_> = imported.collect();
        let module = Scan::of(Body::Statements(body));
        let part = |stmt| {
            let body = Body::Statements(slice::from_ref(stmt));
            let (names, is_definition) = (Names::of(body), stmt.is_class_def_stmt() || defined_by(stmt).is_some());
            let effects = Effects::of_statement(stmt, &module, &foreign);
            Part { binds: names.bound.keys().copied().collect(), reads: names.read().collect(), effects, is_definition }
        };
        let parts: Vec<_> = body.iter().map(part).collect();
        let mut makers = BTreeMap::<_, Vec<_>>::new();
        for (at, part) in parts.iter().enumerate() {
            let changed = part.effects.changed.iter().filter(|_| !part.is_definition);
            part.binds.iter().chain(changed).for_each(|&name| makers.entry(name).or_default().push(at));
        }
        let others = OTHER_ENTRIES.iter().filter(|(_, member)| mentions::uses_member(body, member));
        let entries = ENTRIES.into_iter().chain(others.map(|other| other.0)).collect();
        let outside = all.stars.iter().flat_map(|module| library::names_in(module)).chain(all.inner_globals).collect();
        Self { parts, entries, makers, outside, module }
    }

    fn knows(&self, name: &str) -> bool {
        let is_builtin = library::is_builtin(name) || OTHER_BUILTINS.split_whitespace().any(|other| other == name);
        is_builtin || name.ends_with("Error") || self.outside.contains(name) || self.makers.contains_key(name)
    }

    fn makers_of(&self, name: &str) -> impl Iterator<Item = &Part<'a>> {
        self.makers.get(name).into_iter().flatten().map(|&at| &self.parts[at])
    }

    /// The names whose values the statement can get at, but for those that only the rules read.
    fn reached(&self, part: &Part<'a>) -> Set<'a> {
        let mut waiting = Vec::from_iter(part.reads.iter().copied().filter(|_| !part.is_definition));
        let mut reached = Set::new();
        while let Some(name) = waiting.pop() {
            if !self.entries.contains(name) && reached.insert(name) {
                waiting.extend(self.makers_of(name).flat_map(|maker| &maker.reads));
            }
        }
        reached
    }

    fn changed_by(&self, part: &Part<'a>, reached: &Set<'a>) -> Set<'a> {
        let called = reached.iter().flat_map(|name| self.makers_of(name)).filter(|maker| maker.effects.has_functions);
        let mut changed = Set::new();
        for effects in called.chain((!part.is_definition).then_some(part)).map(|part| &part.effects) {
            changed.extend(&effects.changed);
            changed.extend(reached.iter().filter(|name| effects.is_unknown && self.module.may_hold_changeable(name)));
        }
        changed
    }
}

/// The names in the annotations of a function's parameters, which may be aliases.
fn annotated(stmt: &Stmt) -> Vec<&str> {
    let parameters = stmt.as_function_def_stmt().into_iter().flat_map(|def| Definition::Def(def).named());
    let names = parameters.filter_map(|parameter| parameter.annotation()).map(|annotation| match annotation {
        Expr::StringLiteral(quoted) => {
            quoted.value.to_str().split(|c: char| !c.is_alphanumeric() && c != '_').collect()
        }
        _ => Vec::from_iter(Names::of(Body::Expression(annotation)).read()),
    });
    names.flatten().collect()
}

/// Whether the statement may give `name` a function: by defining one, or as in `valid = is_legal`.
fn may_bind_function(stmt: &Stmt, name: &str, module: &[Stmt]) -> bool {
    let definition = |name: &str| module.iter().filter_map(defined_by).find(|defined| defined.0 == name);
    let gives_function = |value: &Expr| match value {
        Expr::Name(other) => definition(&other.id).is_some(),
        Expr::Call(call) => crate::field::word(&call.func).is_none_or(|callee| {
            let defines_others = |(_, maker): (_, Definition<'_>)| Scan::of(maker.body()).defines_functions();
            matches!(callee, "partial" | "cache" | "lru_cache") || definition(callee).is_some_and(defines_others)
        }),
        _ => matches!(value, Expr::Lambda(_) | Expr::If(_)),
    };
    let body = Body::Statements(slice::from_ref(stmt));
    let is_defined = |site: &Site<'_>| matches!(site, Site::Definition(_) | Site::Import(_));
    Names::of(body).bound.get(name).into_iter().flatten().any(is_defined)
        || Scan::of(body).values(name).any(gives_function)
}
