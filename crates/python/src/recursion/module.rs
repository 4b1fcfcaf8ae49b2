//! The file around a recursion: its recursive functions, what they depend on, and the names that are free.

use std::collections::BTreeSet;

use lastmove_game::did_you_mean;
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Identifier, ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange};

use super::refuse;
use crate::changes::{Effects, Scan};
use crate::names::{Names, Site, defined_by};
use crate::script::ENTRIES;
use crate::symbol::{Body, Definition};
use crate::{Result, field, library, syntax, validity};

/// The words in the annotation of a parameter that cannot be changed in place.
const FIXED_TYPES: [&str; 8] = ["int", "bool", "str", "tuple", "Tuple", "frozenset", "Heaps", "Tree"];

pub struct Module<'a> {
    text: &'a str,
    parsed: &'a Parsed<ModModule>,
    pub body: &'a [Stmt],
    names: Names<'a>,
    /// Those of each statement.
    parts: Vec<Names<'a>>,
    scan: Scan<'a>,
}

/// A function of the module that calls itself.
pub struct Recursion<'a> {
    pub name: &'a str,
    pub definition: Definition<'a>,
    pub stmt: &'a Stmt,
    /// Those of its body.
    pub names: Names<'a>,
}

impl Recursion<'_> {
    pub fn is_parameter(&self, name: &str) -> bool {
        self.definition.names().any(|own| own == name)
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.is_parameter(name) || self.names.bound.contains_key(name)
    }
}

/// `None` for what the translation will refuse.
pub fn parse(text: &str) -> Option<Parsed<ModModule>> {
    syntax::parsed(text).ok().filter(|parsed| validity::check(text, parsed.suite()).is_ok())
}

impl<'a> Module<'a> {
    pub fn new(text: &'a str, parsed: &'a Parsed<ModModule>) -> Self {
        let body = &parsed.suite()[..];
        let (names, scan) = (Names::of(Body::Statements(body)), Scan::of(Body::Statements(body)));
        Self { text, parsed, body, names, parts: body.iter().map(Names::of_statement).collect(), scan }
    }

    /// The functions that may describe the game. There are none where `moves` does.
    pub fn recursions(&self) -> Vec<Recursion<'a>> {
        let is_data = |value: &Expr| !matches!(value, Expr::Name(_) | Expr::Lambda(_) | Expr::If(_));
        let is_variable = self.sites("moves").iter().all(|site| matches!(site, Site::Value));
        if !(is_variable && self.scan.values("moves").all(is_data)) {
            return Vec::new();
        }
        let recursion = |stmt| {
            let (name, definition) = defined_by(stmt)?;
            let names = Names::of(definition.body());
            let is_recursive = !names.yields && names.free(definition).contains(&name);
            is_recursive.then_some(Recursion { name, definition, stmt, names })
        };
        let mut all = Vec::from_iter(self.body.iter().filter_map(recursion));
        // One that another calls is its helper, unless that other is a dialogue with the user.
        let callers = all.iter().filter(|it| !it.names.read().any(|name| matches!(name, "input" | "print")));
        let helpers = BTreeSet::from_iter(callers.flat_map(|caller| self.reached(caller)));
        if all.iter().any(|recursion| !helpers.contains(recursion.name)) {
            all.retain(|recursion| !helpers.contains(recursion.name));
        }
        all
    }

    /// In a file with no `moves` at all, a method or an inner function that calls itself.
    pub fn inner_recursion(&self) -> Option<&'a Identifier> {
        if !self.sites("moves").is_empty() {
            return None;
        }
        let mut inner = InnerRecursion(None);
        StatementVisitor::visit_body(&mut inner, self.body);
        inner.0.filter(|name| self.sites(name).is_empty())
    }

    /// Whether a function's name looks like a slip of the pen for `moves`.
    pub fn may_mean_moves(&self) -> bool {
        self.body.iter().filter_map(defined_by).any(|(name, _)| did_you_mean(name, ["moves"]).is_some())
    }

    /// The function that a name means in the body of `within`, if it is defined once and plainly.
    pub fn helper(&self, name: &str, within: &Recursion<'_>) -> Option<Definition<'a>> {
        match self.sites(name) {
            [Site::Definition(helper)] if !within.is_local(name) && helper.decorators().is_empty() => Some(*helper),
            _ => None,
        }
    }

    /// Whether a name means, there, what Python or its library means by it.
    pub fn is_standard(&self, name: &str, within: &Recursion<'_>) -> bool {
        let is_import = |site: &Site<'_>| match site {
            Site::Import(import) => library::has(import.module) && import.member.unwrap_or(import.module) == name,
            _ => false,
        };
        !within.is_local(name) && self.sites(name).iter().all(is_import)
    }

    fn sites(&self, name: &str) -> &[Site<'a>] {
        self.names.bound.get(name).map_or(&[], Vec::as_slice)
    }

    /// The statements that bind a name.
    fn makers(&self, name: &str) -> impl Iterator<Item = (&'a Stmt, &Names<'a>)> {
        self.body.iter().zip(&self.parts).filter(move |(_, names)| names.bound.contains_key(name))
    }

    /// The module's other names that the function reads, itself or through other functions.
    fn reached(&self, recursion: &Recursion<'a>) -> BTreeSet<&'a str> {
        let (mut waiting, mut reached) = (recursion.names.free(recursion.definition), BTreeSet::new());
        while let Some(name) = waiting.pop() {
            if name != recursion.name && reached.insert(name) {
                let functions = self.makers(name).filter(|(stmt, _)| defined_by(stmt).is_some());
                waiting.extend(functions.flat_map(|(_, names)| names.read()));
            }
        }
        reached
    }

    /// What a statement can change, if the variable `spared` is not counted.
    pub fn effects(&self, stmt: &'a Stmt, spared: Option<&'a str>) -> Effects<'a> {
        Effects::apart_from(spared, stmt, &self.scan)
    }

    /// Refuses a function whose calls can depend on anything but their arguments, as with a board that it changes and
    /// restores.
    pub fn check_is_pure(&self, recursion: &Recursion<'a>, memo: Option<&'a str>) -> Result<()> {
        let Recursion { name, definition, stmt, .. } = *recursion;
        if self.sites(name).len() > 1 || self.names.inner_globals.contains(name) {
            return refuse(definition.range(), "it is defined more than once");
        }
        for decorator in definition.decorators().iter().map(|decorator| &decorator.expression) {
            let word = field::word(decorator.as_call_expr().map_or(decorator, |call| &call.func));
            if !word.is_some_and(|word| matches!(word, "cache" | "lru_cache") && self.is_standard(word, recursion)) {
                return refuse(decorator.range(), "this decorator may change what it returns");
            }
        }
        let reached = Vec::from_iter(self.reached(recursion).into_iter().filter(|&other| Some(other) != memo));
        let annotations =
            definition.named().filter(|it| Some(it.name().as_str()) != memo).filter_map(|it| it.annotation());
        let mut types = annotations.flat_map(|it| Vec::from_iter(Names::of(Body::Expression(it)).read()));
        let has_changeable = reached.iter().any(|other| self.scan.may_hold_changeable(other))
            || types.any(|word| !FIXED_TYPES.contains(&word));

        let helpers = reached.iter().flat_map(|other| self.makers(other)).filter(|it| defined_by(it.0).is_some());
        for (function, names) in helpers.map(|(helper, names)| (helper, Some(names))).chain([(stmt, None)]) {
            let Some((own, definition)) = defined_by(function) else { continue };
            if let Some(used) = names.and_then(|names| names.read().find(|&read| read == name || Some(read) == memo)) {
                return refuse(definition.range(), format!("it calls `{own}`, which also uses `{used}`"));
            }
            let effects = self.effects(function, memo);
            if let Some(changed) = effects.changed.first() {
                return refuse(definition.range(), format!("`{own}` changes `{changed}`, which is no parameter"));
            }
            if effects.is_unknown && has_changeable {
                return refuse(definition.range(), format!("`{own}` may change its caller's data in place"));
            }
        }
        Ok(())
    }

    /// The file's text, with a capital for each name that lastmove would call but that the script has another use for.
    pub fn with_entries_free(&self, recursions: &[Recursion<'a>]) -> String {
        let used = Vec::from_iter(recursions.iter().flat_map(|it| self.reached(it).into_iter().chain([it.name])));
        let mut text = self.text.to_owned();
        for name in ENTRIES.into_iter().filter(|name| !self.sites(name).is_empty()) {
            let is_variable = self.sites(name).iter().any(|site| matches!(site, Site::Value));
            let spellings = [name[..1].to_uppercase() + &name[1..], name.to_uppercase()];
            if (is_variable || name == "result" || used.contains(&name))
                && let Some(other) = spellings.iter().find(|other| !self.has_word(other))
            {
                let mut uses = Uses { name, ranges: Vec::new() };
                uses.visit_body(self.body);
                // Python takes some letters that are not ASCII for those that are.
                for range in uses.ranges.into_iter().filter(|&range| &self.text[range] == name) {
                    text.replace_range(std::ops::Range::<usize>::from(range), other);
                }
            }
        }
        text
    }

    /// `name`, or a longer one, that means nothing in the file.
    pub fn fresh(&self, name: &str) -> String {
        if self.has_word(name) { self.fresh(&format!("{name}_")) } else { name.to_owned() }
    }

    fn has_word(&self, word: &str) -> bool {
        let words = self.words(TextRange::up_to((self.text.len() as u32).into()));
        words.first() == Some(&word) || words.windows(2).any(|pair| pair[0] != "." && pair[1] == word)
    }

    /// The tokens of a piece of the file, without comments and layout.
    pub fn words(&self, range: TextRange) -> Vec<&'a str> {
        let tokens = self.parsed.tokens().iter().filter(|token| range.contains_range(token.range()));
        let words = tokens.filter(|token| token.kind() != TokenKind::Comment).map(|token| &self.text[token.range()]);
        words.filter(|word| !word.trim().is_empty()).collect()
    }

    pub fn text(&self, node: &impl Ranged) -> &'a str {
        &self.text[node.range()]
    }

    /// An expression's text, fit to stand after `if`, `in` or `yield`, or in a list.
    pub fn operand(&self, expr: &Expr) -> String {
        let text = self.text(expr);
        let is_loose = text.contains('\n') || matches!(expr, Expr::Named(_) | Expr::Lambda(_) | Expr::If(_));
        let is_bare_tuple = expr.as_tuple_expr().is_some_and(|tuple| !tuple.parenthesized);
        if is_loose || is_bare_tuple { format!("({text})") } else { text.to_owned() }
    }
}

/// The first function that calls itself, by its name or as a method.
struct InnerRecursion<'a>(Option<&'a Identifier>);

impl<'a> StatementVisitor<'a> for InnerRecursion<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        if let (None, Stmt::FunctionDef(def)) = (self.0, stmt) {
            let is_own =
                |expr: &Expr| expr.as_call_expr().is_some_and(|call| field::word(&call.func) == Some(&def.name));
            self.0 = any_over_body(&def.body, is_own).then_some(&def.name);
        }
        statement_visitor::walk_stmt(self, stmt);
    }
}

/// The places where a name means the module's variable.
struct Uses<'a> {
    name: &'a str,
    ranges: Vec<TextRange>,
}

impl<'a> Uses<'a> {
    fn function(&mut self, definition: Definition<'a>) {
        definition.evaluated().for_each(|expr| self.visit_expr(expr));
        let names = Names::of(definition.body());
        match definition.body() {
            _ if !(names.free(definition).contains(&self.name) || names.globals.contains_key(self.name)) => {}
            Body::Statements(body) => self.visit_body(body),
            Body::Expression(body) => self.visit_expr(body),
        }
    }
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::FunctionDef(def) => {
                self.ranges.extend((&def.name == self.name).then_some(def.name.range));
                self.function(Definition::Def(def));
            }
            Stmt::Global(global) => {
                self.ranges.extend(global.names.iter().filter(|name| *name == self.name).map(Ranged::range));
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.id == self.name => self.ranges.push(name.range),
            Expr::Lambda(lambda) => self.function(Definition::Lambda(lambda)),
            _ => visitor::walk_expr(self, expr),
        }
    }
}
