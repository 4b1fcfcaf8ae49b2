//! Cuts from a Python module the statements that some of its functions depend on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::slice;

use itertools::Itertools;
use lastmove_game::quote;
use lastmove_ir::{Const, Data};
use lastmove_rules::{Game, is_main_guard, names_in};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::Translation;
use super::names::Names;

pub struct Module<'a> {
    pub text: &'a str,
    pub body: Vec<Stmt>,
    /// The compiled module, if this is a game file. It knows the values of the constants.
    game: Option<&'a Game>,
}

/// A module that defines the functions wanted and nothing needless.
pub struct Excerpt {
    /// A statement for each import that the code uses, apart from those of `lastmove`.
    pub imports: Vec<String>,
    /// The names that it takes from `lastmove`: each as the code spells it, and as `lastmove` does.
    pub library: Vec<(String, String)>,
    /// What it calls the module `lastmove`.
    pub library_names: Vec<String>,
    /// Constants and functions.
    pub code: String,
}

/// What an excerpt has in the place of one statement.
#[derive(Clone, Default)]
struct Cut {
    is_kept: bool,
    /// Assignments of plain values.
    values: BTreeSet<String>,
}

/// The statements of the game file that lastmove runs, with each constant that is set written into its first assignment.
pub fn source(game: &Game, roots: &[&str]) -> Translation<String> {
    let mut text = game.source().text().to_owned();
    for skipped in game.program().skipped.iter().rev() {
        text.replace_range(skipped.start as usize..skipped.end as usize, "pass");
    }
    for (name, value) in game.overrides().constants.iter().rev().unique_by(|(name, _)| name) {
        let body = Module::parse(&text, None)?.body;
        let binds = |stmt: &&Stmt| !is_inert(stmt) && Names::of(slice::from_ref(stmt)).stored.contains(name.as_str());
        match body.iter().find(binds) {
            Some(stmt) if let Some(old) = assigned(stmt) => {
                text.replace_range(old.start().to_usize()..old.end().to_usize(), value);
            }
            Some(stmt @ Stmt::Assign(_)) => text.insert_str(stmt.end().to_usize(), &format!("; {name} = {value}")),
            Some(_) => return Err(format!("`{name}` is set from outside, but its first assignment is inside a block")),
            // It is one of the settings, which a file need not mention.
            None => text.insert_str(0, &format!("{name} = {value}\n")),
        }
    }
    Module::parse(&text, None)?.check_imports_can_go_first(roots)?;
    Ok(text)
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str, game: Option<&'a Game>) -> Translation<Self> {
        let parsed = ruff_python_parser::parse_module(text).map_err(|error| error.to_string())?;
        Ok(Self { text, body: parsed.into_syntax().body.into_iter().collect(), game })
    }

    /// The value of a variable once the module has run.
    pub fn value(&self, name: &str) -> Option<&'a Data> {
        self.game?.program().globals.iter().find(|global| global.name == name)?.value.as_ref()
    }

    /// What the functions named `roots` need.
    pub fn excerpt(&self, roots: &[&str]) -> Excerpt {
        let (cuts, read) = self.cut(roots);
        let (mut code, mut after_function) = (String::new(), false);
        for (cut, stmt) in cuts.iter().zip(&self.body).filter(|(cut, _)| cut.is_kept || !cut.values.is_empty()) {
            let own = cut.is_kept.then(|| &self.text[stmt.range()]);
            let text = &own.into_iter().chain(cut.values.iter().map(String::as_str)).join("\n");
            let spaced = !code.is_empty() && (after_function || stmt.is_function_def_stmt());
            code.extend([if spaced { "\n\n" } else { "" }, text, "\n"]);
            after_function = stmt.is_function_def_stmt();
        }
        let mut excerpt = Excerpt { imports: Vec::new(), library: Vec::new(), library_names: Vec::new(), code };
        self.body.iter().for_each(|stmt| excerpt.import(stmt, self.text, &read));
        excerpt
    }

    /// An excerpt begins with its imports, which is wrong for one that rebinds a name that the law has used by then.
    fn check_imports_can_go_first(&self, roots: &[&str]) -> Translation<()> {
        let (cuts, read) = self.cut(roots);
        // The module from which each name has come, if any, and the names that the code has used.
        let (mut origins, mut used) = (HashMap::new(), HashSet::<&str>::new());
        for (stmt, cut) in self.body.iter().zip(cuts) {
            let names = Names::of(slice::from_ref(stmt));
            if cut.is_kept {
                used.extend(names.stored.iter().chain(names.read.iter().filter(|_| !stmt.is_function_def_stmt())));
                origins.retain(|name, _| !names.stored.contains(name));
            } else if matches!(stmt, Stmt::Import(_) | Stmt::ImportFrom(_)) {
                let module = stmt.as_import_from_stmt().and_then(|import| import.module.as_deref());
                let starred = module.filter(|_| names.stored.contains("*")).into_iter().flat_map(names_in);
                for name in names.stored.iter().copied().chain(starred).sorted() {
                    if origins.insert(name, module) != Some(module) && used.contains(name) && read.contains(name) {
                        return Err(format!("an import rebinds `{name}`; put the import first"));
                    }
                }
            }
        }
        Ok(())
    }

    /// What becomes of each statement, and the names that the result reads.
    fn cut<'s>(&'s self, roots: &[&'s str]) -> (Vec<Cut>, HashSet<&'s str>) {
        let names = self.body.iter().map(|stmt| Names::of(slice::from_ref(stmt))).collect_vec();
        let live = || (0..self.body.len()).filter(|&at| !is_inert(&self.body[at]));
        let mut cuts = vec![Cut::default(); self.body.len()];
        let (mut waiting, mut read) = (roots.to_vec(), HashSet::from_iter(roots.iter().copied()));
        while let Some(name) = waiting.pop() {
            let binds = |&at: &usize| names[at].stored.contains(name) || names[at].globals.contains(name);
            let mut needed = live().filter(binds).collect_vec();
            let Some(&first) = needed.first() else { continue };
            let is_simple = needed.len() == 1 && assigned(&self.body[first]).is_some();
            let value = self.value(name).filter(|_| is_simple);
            let defines = |&at: &usize| self.body[at].as_function_def_stmt().is_some_and(|def| &def.name == name);
            if needed.iter().all(defines) {
                // A function needs nothing but the names in it.
            } else if let Some(value) = value.and_then(literal) {
                cuts[first].values.insert(format!("{name} = {value}"));
                continue;
            } else {
                // Any loop or call at the top level may be what fills a table.
                let may_change = |&at: &usize| names[at].has_call || assigned(&self.body[at]).is_none();
                needed.extend(live().filter(|&at| !self.body[at].is_function_def_stmt()).filter(may_change));
            }
            for at in needed {
                cuts[at].is_kept = true;
                waiting.extend(names[at].read.iter().filter(|&&name| read.insert(name)));
            }
        }
        (cuts, read)
    }
}

impl Excerpt {
    /// Adds what `stmt` imports of the names that are `read`.
    fn import(&mut self, stmt: &Stmt, text: &str, read: &HashSet<&str>) {
        let (module, aliases) = match stmt {
            Stmt::Import(import) => (None, &import.names),
            Stmt::ImportFrom(import) => (import.module.as_deref(), &import.names),
            _ => return,
        };
        let mut others = Vec::new();
        for alias in aliases {
            let (name, original) = (alias.asname.as_ref().unwrap_or(&alias.name).as_str(), alias.name.as_str());
            match (module, original) {
                _ if original != "*" && !read.contains(name) => {}
                (None, "lastmove") => self.library_names.push(name.into()),
                (Some("lastmove"), _) => self.library.push((name.into(), original.into())),
                _ => others.push(&text[alias.range()]),
            }
        }
        let from = module.map(|module| format!("from {module} ")).unwrap_or_default();
        self.imports.extend((!others.is_empty()).then(|| format!("{from}import {}", others.join(", "))));
    }
}

/// The value, if this assigns to one name.
fn assigned(stmt: &Stmt) -> Option<&Expr> {
    match stmt {
        Stmt::Assign(assign) if matches!(assign.targets[..], [Expr::Name(_)]) => Some(&assign.value),
        Stmt::AnnAssign(assign) if assign.target.is_name_expr() => assign.value.as_deref(),
        _ => None,
    }
}

/// Whether a statement cannot matter to a law: a docstring, a check, a type, or the block of `if __name__ == ...`.
fn is_inert(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Expr(expr) => expr.value.is_literal_expr(),
        Stmt::AnnAssign(assign) => assign.value.is_none(),
        Stmt::If(guard) => guard.elif_else_clauses.is_empty() && is_main_guard(&guard.test),
        _ => {
            matches!(stmt, Stmt::Assert(_) | Stmt::Pass(_) | Stmt::TypeAlias(_) | Stmt::Import(_) | Stmt::ImportFrom(_))
        }
    }
}

fn literal(data: &Data) -> Option<String> {
    let Data::Const(constant) = data else { return None };
    Some(match constant {
        Const::Int(n) => n.to_string(),
        Const::Big(n) => n.to_string(),
        Const::Float(x) if x.is_finite() => format!("{x:?}"),
        Const::Bool(b) => if *b { "True" } else { "False" }.to_owned(),
        Const::Str(text) => quote(text),
        Const::None => "None".to_owned(),
        _ => return None,
    })
}
