//! The module and the functions in it that lastmove calls.

use std::rc::Rc;

use lastmove_game::{Fault, Span, did_you_mean};
use lastmove_ir::{self as ir, Arity, Atom, Entry, Global, Op, Program, walk};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use crate::function::Call;
use crate::lowering::{Frame, Lowering, Purpose, Replacement, Returned};
use crate::meaning::meanings;
use crate::names::Names;
use crate::scope::{Binding, ScopeId};
use crate::symbol::{Body, Consumer, Definition, Symbol};
use crate::{Result, field, mentions, points, structure, syntax};

/// The constants that lastmove reads. `--set` can give them even if the file does not.
pub const SETTINGS: [&str; 7] = ["MISERE", "PLAYERS", "INPUT", "TEST_COUNT", "HEADER", "UNTIL", "OUTPUT"];

/// The values of `WIN`, `LOSE` and `DRAW`.
const OUTCOMES: [&str; 3] = ["win", "loss", "draw"];

impl<'a> Lowering<'a> {
    pub fn module(
        mut self,
        body: &'a [Stmt],
        constants: &'a [(String, Expr)],
        globals: Option<Vec<Global>>,
    ) -> Result<Program> {
        let names = Names::of(Body::Statements(body));
        if !names.bound.contains_key(Entry::Moves.name()) {
            return Err(missing_moves(&names).into());
        }
        let scope = self.checked(|this| this.own_statements(body, &names, constants))?;
        if let Some(name) = self.replacements.keys().min() {
            let help = did_you_mean(name, self.program.globals.iter().map(|global| global.name.as_str()));
            let fault = Fault::new(Span::default(), format!("the game has no constant `{name}` to set"));
            return Err(Fault { help, ..fault }.into());
        }
        if let Some(globals) = globals {
            self.checked(|this| this.rules(body, &names, scope, globals))?;
        }
        self.remove_unused_identities();
        Ok(self.program)
    }

    /// Writes [`Entry::Module`], and gives the module's scope.
    fn own_statements(
        &mut self,
        body: &'a [Stmt],
        names: &Names<'a>,
        constants: &'a [(String, Expr)],
    ) -> Result<ScopeId> {
        let nowhere = Span::default();
        self.module_body = body;
        let (scope, meanings) = (self.open_module(None), meanings(body, names));
        let replacement = |(name, value): &'a (String, Expr)| (name.as_str(), Replacement { value, is_used: false });
        self.replacements = constants.iter().map(replacement).collect();
        let id = self.declare_function(Entry::Module.name(), 0, Arity::default());
        self.program.entries.insert(Entry::Module, id);
        self.define_function(id, nowhere, |this, _| {
            for (name, meanings) in &meanings {
                this.declare_global(scope, name, meanings, names);
            }
            for name in SETTINGS.into_iter().filter(|&name| !names.bound.contains_key(name)) {
                if this.replacements.contains_key(name) {
                    this.declare(scope, name);
                    this.bind(name, Symbol::NONE, scope, nowhere)?;
                }
            }
            for stmt in body {
                this.body(std::slice::from_ref(stmt), &Frame::new(scope, None))?;
                this.replacements.retain(|_, replacement| !replacement.is_used);
            }
            Ok(Symbol::NONE)
        })?;
        // `:=` in a stored generator expression assigns to a global without declaring it.
        for function in &self.program.functions[id.index() + 1..] {
            walk(&function.body, &mut |stmt| {
                if let ir::Stmt::StoreGlobal(global, _) = stmt {
                    self.program.globals[global.index()].reassigned = true;
                }
            });
        }
        Ok(scope)
    }

    /// Writes the other entries, given the globals as the module has left them.
    fn rules(&mut self, body: &'a [Stmt], names: &Names<'a>, scope: ScopeId, globals: Vec<Global>) -> Result<()> {
        self.program.globals = globals;
        self.globals_known = true;
        self.outlined.clear();
        let moves = self.defined(Entry::Moves, scope)?.ok_or_else(|| missing_moves(names))?;
        (self.program.fields, self.program.field_conversions, _) = field::fields(moves, body)?;
        let promises;
        (self.program.question, self.program.question_conversions, promises) =
            field::fields(self.defined(Entry::Start, scope)?.unwrap_or(moves), body)?;
        self.program.structures = structure::tie(promises, &self.program.question)?;
        self.answer(body, scope)?;
        for entry in [Entry::Moves, Entry::Result, Entry::Start, Entry::Valid, Entry::Wins, Entry::Grundy] {
            let written = self.entry(entry, scope);
            self.go_on_after(written)?;
        }
        self.program.scores = points::is_for_points(&self.program, body)?;
        self.score(scope)?;
        self.show(scope)
    }

    /// `answer` is a common name, and a function that has it for another reason may hold any Python at all. So it is read
    /// only in a file that uses lastmove's `solve`.
    fn answer(&mut self, body: &[Stmt], module: ScopeId) -> Result<()> {
        if mentions::uses_member(body, "solve") {
            return self.entry(Entry::Answer, module);
        }
        if self.defined(Entry::Answer, module).is_ok_and(|definition| definition.is_some()) {
            self.program.notes.push("`answer` is not used, since it does not call lastmove's `solve`".to_owned());
        }
        Ok(())
    }

    /// `score` is a likely name for a table or a helper, so it is the law only as a function of the question.
    fn score(&mut self, module: ScopeId) -> Result<()> {
        let Ok(Some(definition)) = self.defined(Entry::Score, module) else { return Ok(()) };
        let reason = match definition.positional() == self.program.question.len() {
            true if self.program.scores => return self.entry(Entry::Score, module),
            true => "the rules do not call lastmove's `gain`",
            false if self.program.scores => "it does not take the fields of a question",
            false => return Ok(()),
        };
        self.program.notes.push(format!("`score` is not read as a law, since {reason}"));
        Ok(())
    }

    /// `show` may be any Python at all, so it is read only when pictures are wanted, and never with the rules proper.
    fn show(&mut self, module: ScopeId) -> Result<()> {
        let Ok(Some(definition)) = self.defined(Entry::Show, module) else { return Ok(()) };
        self.program.has_show = definition.positional() == self.program.fields.len();
        if !self.program.has_show {
            self.program.notes.push("`show` is not used, since it does not take the fields of `moves`".to_owned());
        }
        if self.program.has_show && self.purpose == Purpose::Picture { self.entry(Entry::Show, module) } else { Ok(()) }
    }

    /// Yields what `start` returns, unless that is `None`.
    fn yield_opening(&mut self, opening: Symbol<'a>, span: Span) -> Result<()> {
        let is_none = match &opening {
            Symbol::Atom(atom) => self.op(Op::Is, [atom.clone(), Atom::NONE], span),
            _ => Atom::bool(false),
        };
        self.branch(is_none, span, |_| Ok(()), |this| this.yield_value(opening, span))
    }

    fn defined(&self, entry: Entry, module: ScopeId) -> Result<Option<Definition<'a>>> {
        match self.binding(module, entry.name()) {
            Some(Binding::Defined(defined)) => Ok(Some(defined.definition)),
            None | Some(Binding::Unbound(_)) => Ok(None),
            Some(_) => {
                let name = entry.name();
                let fault = Fault::new(Span::default(), format!("`{name}` must be a function that a `def` gives"));
                Err(fault.help(format!("lastmove calls `{name}`, so give any other variable another name")).into())
            }
        }
    }

    fn entry(&mut self, entry: Entry, module: ScopeId) -> Result<()> {
        let Some(definition) = self.defined(entry, module)? else { return Ok(()) };
        let span = syntax::span(definition.range());
        let fields = self.program.parameters(entry).to_vec();
        let id = self.declare_function(entry.name(), fields.len(), Arity::default());
        self.program.entries.insert(entry, id);
        self.program.functions[id.index()].formula = definition.formula().map(|value| syntax::span(value.range()));
        self.statements = 0;
        self.define_function(id, span, |this, params| {
            let Symbol::Function(function) = this.look_up(entry.name(), module, span)? else { return Ok(Symbol::NONE) };
            let conversions = match entry {
                Entry::Moves | Entry::Result | Entry::Show => this.program.field_conversions.clone(),
                Entry::Start | Entry::Answer | Entry::Valid => this.program.question_conversions.clone(),
                // A law gets tuples, as it does when it is found, or exported.
                _ => vec![Vec::new(); params.len()],
            };
            let convert = |(param, conversions): (_, Vec<_>)| this.converted(param, conversions.into(), span);
            let params = params.into_iter().zip(conversions).map(convert).collect::<Result<Vec<_>>>()?;
            let values = this.match_arguments(&function, params.into(), span).map_err(|fault| {
                let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
                fault.help(format!("write `def {}({})`", entry.name(), names.join(", ")))
            })?;
            let call = Call::new(&function, values, span, &[]);
            let moves = Consumer { take: Rc::new(Self::yield_value), moves: true };
            match entry {
                Entry::Moves => this.inline_items(&call, &moves).map(|()| Symbol::NONE),
                Entry::Start if this.program.entries.contains_key(&Entry::Answer) => {
                    let opening = Consumer { take: Rc::new(Self::yield_opening), moves: true };
                    this.inline_into(&call, Returned::Whole(opening), None).map(|()| Symbol::NONE)
                }
                Entry::Start => this.inline_into(&call, Returned::Whole(moves), None).map(|()| Symbol::NONE),
                Entry::Valid | Entry::Wins => {
                    let value = this.inline(call)?;
                    this.verdict(entry, value, span).map(Symbol::Atom)
                }
                Entry::Show => match this.inline(call)? {
                    lines @ Symbol::Lazy(_) => this.converted(lines, [Op::ToList].into(), span),
                    picture => Ok(picture),
                },
                _ => this.inline(call),
            }
        })
    }

    /// See [`field::Conversions`].
    fn converted(&mut self, value: Symbol<'a>, conversions: Rc<[Op]>, span: Span) -> Result<Symbol<'a>> {
        let list = match *conversions {
            [] => return Ok(value),
            [only] => return self.atom(value, span).map(|value| self.op(only, [value], span).into()),
            _ => self.op(Op::List, [], span),
        };
        let target = list.clone();
        let append = Consumer::new(move |this, item, _| {
            let item = this.converted(item, conversions[1..].into(), span).and_then(|item| this.atom(item, span))?;
            this.op(Op::Append, [target.clone(), item], span);
            Ok(())
        });
        self.each(value, &append, span).map(|()| list.into())
    }

    /// The truth of what `valid` or `wins` has returned. It is a mistake to return what is true whatever it says.
    fn verdict(&mut self, entry: Entry, value: Symbol<'a>, span: Span) -> Result<Atom> {
        let refusal = |what: &str, help: &str| Fault::new(span, format!("`{}` {what}", entry.name())).help(help);
        if matches!(value, Symbol::Lazy(_)) {
            let help = "`return` True or False, with `any(...)` or `all(...)` if there are many tests";
            return Err(refusal("returns an iterator, which is always true", help).into());
        }
        let value = self.atom(value, span)?;
        if matches!(value, Atom::Const(_)) || self.names_outcome() {
            for outcome in OUTCOMES {
                let is_outcome = self.op(Op::Eq, [value.clone(), Atom::str(outcome)], span);
                let fault = refusal("returns WIN, LOSE or DRAW, all of which are true", "return True or False");
                self.fail_if(is_outcome, fault)?;
            }
        }
        Ok(self.op(Op::Bool, [value], span))
    }

    /// Whether the entry that is being written can come by `WIN`, `LOSE` or `DRAW`, itself or from the module's data.
    fn names_outcome(&self) -> bool {
        let is_outcome = |atom: &Atom| OUTCOMES.iter().any(|outcome| *atom == Atom::str(outcome));
        let module = self.program.statements(Entry::Module);
        let called = self.outlined.values();
        let mut found = module.iter().any(|stmt| stmt.atoms().iter().any(is_outcome));
        for block in called.map(|id| &self.program.functions[id.index()].body).chain([&self.code]) {
            walk(block, &mut |stmt| found |= stmt.atoms().iter().any(is_outcome));
        }
        found
    }
}

fn missing_moves(names: &Names<'_>) -> Fault {
    let example = "write `def moves(n):` and yield every position that is one move away";
    let mistyped = names.bound.iter().find_map(|(&name, sites)| match sites[0] {
        crate::names::Site::Definition(definition) if name != "moves" => {
            did_you_mean(name, ["moves"]).zip(Some(definition))
        }
        _ => None,
    });
    let (help, span) =
        mistyped.map_or((example.into(), Span::default()), |(help, at)| (help, syntax::span(at.range())));
    Fault::new(span, "the game has no function `moves`").help(help)
}
