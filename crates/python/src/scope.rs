//! What each name means.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{Atom, Const, Data, Expr, Global, GlobalId, Local, Stmt};
use ruff_python_ast as ast;

use crate::library::Import;
use crate::lowering::{Frame, Lowering};
use crate::meaning::Meaning;
use crate::names::{Names, Site};
use crate::rebinding::Rebound;
use crate::symbol::{Definition, Function, Symbol};
use crate::{Result, library};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(usize);

/// The names of a module, or of one inlined call or comprehension.
#[derive(Default)]
pub struct Scope<'a> {
    pub bindings: BTreeMap<&'a str, Binding<'a>>,
    /// A module has none.
    pub parent: Option<ScopeId>,
    /// The library module that the code is in.
    pub library: Option<&'static str>,
    /// Names declared `global`.
    globals: BTreeSet<&'a str>,
    /// For each function that may be used before its `def` has run, a variable that has a value only after.
    witnesses: BTreeMap<&'a str, Place>,
}

#[derive(Clone)]
pub enum Binding<'a> {
    Variable(Place),
    /// The name always means this.
    Fixed(Symbol<'a>),
    /// The name always means this function, whose defaults and cache are kept in variables of their own.
    Defined(Rc<Defined<'a>>),
    Imported(Import<'a>),
    /// The module has not bound this name, so it is the builtin or nothing.
    Unbound(&'a str),
    Rebound(Rc<Rebound<'a>>),
}

#[derive(Clone, Copy)]
pub enum Place {
    Local(Local),
    Global(GlobalId),
}

pub struct Defined<'a> {
    pub definition: Definition<'a>,
    scope: ScopeId,
    /// A default that is a constant needs no place.
    pub defaults: Vec<Option<Place>>,
    pub cache: Option<Place>,
    /// A function that a loop defines again and again has none.
    identity: Option<Atom>,
}

fn no_value(name: &str, span: Span) -> Fault {
    Fault::new(span, format!("`{name}` has no value yet")).help("define it first, on every path that leads here")
}

impl<'a> Lowering<'a> {
    pub fn scope(&mut self, id: ScopeId) -> &mut Scope<'a> {
        &mut self.scopes[id.0]
    }

    /// Opens the scope of the game's module, or of this one of the library.
    pub fn open_module(&mut self, library: Option<&'static str>) -> ScopeId {
        self.scopes.push(Scope { library, ..Scope::default() });
        ScopeId(self.scopes.len() - 1)
    }

    /// Opens a scope with a new variable for each name that `names` binds, unless it can only mean one thing.
    pub fn open_scope(&mut self, parent: ScopeId, names: &Names<'a>, parameters: &[&'a str]) -> ScopeId {
        let (id, library) = (ScopeId(self.scopes.len()), self.scope(parent).library);
        let globals = names.globals.keys().copied().collect();
        self.scopes.push(Scope { parent: Some(parent), library, globals, ..Scope::default() });
        for (&name, sites) in &names.bound {
            if names.globals.contains_key(name) || names.nonlocals.contains_key(name) {
                continue;
            }
            let is_rebound = names.inner_nonlocals.contains(name) || parameters.contains(&name);
            let binding = match sites[..] {
                [Site::Definition(definition)] if !is_rebound => {
                    self.defined_as(id, name, definition, names.looped.contains(name))
                }
                [Site::Import(import)] if !is_rebound => Binding::Imported(import),
                _ => Binding::Variable(self.place(id, name, false)),
            };
            if matches!(binding, Binding::Defined(_)) && !names.defined_in_time.contains(name) {
                let witness = self.place(id, name, false);
                self.scope(id).witnesses.insert(name, witness);
            }
            self.scope(id).bindings.insert(name, binding);
        }
        id
    }

    pub fn declare(&mut self, scope: ScopeId, name: &'a str) {
        let place = self.place(scope, name, false);
        self.scope(scope).bindings.insert(name, Binding::Variable(place));
    }

    /// The binding of a name to `definition`.
    pub fn defined_as(
        &mut self,
        scope: ScopeId,
        name: &str,
        definition: Definition<'a>,
        is_looped: bool,
    ) -> Binding<'a> {
        let in_library = self.scope(scope).library.is_some();
        let computed = |default: &&ast::Expr| !in_library && !default.is_literal_expr();
        let defaults = definition.named().map(|parameter| parameter.default.as_deref().filter(computed));
        let mut place = |_| self.place(scope, &format!("<default of {name}>"), false);
        let defaults = defaults.map(|default| default.map(&mut place)).collect();
        let cache = (!definition.decorators().is_empty()).then(|| self.place(scope, name, true));
        let identity = match self.scope(scope).parent {
            _ if is_looped => None,
            Some(_) => Some(self.new_identity()),
            None => Some(self.lasting_identity()),
        };
        Binding::Defined(Rc::new(Defined { definition, scope, defaults, cache, identity }))
    }

    pub fn place(&mut self, scope: ScopeId, name: &str, reassigned: bool) -> Place {
        if self.scope(scope).parent.is_some() {
            return Place::Local(self.local(name));
        }
        self.program.globals.push(Global { name: name.to_owned(), reassigned, value: None });
        Place::Global(GlobalId(self.program.globals.len() as u32 - 1))
    }

    /// The value of a global that has its last one, if that is a number, a string or the like.
    pub fn constant(&self, place: Place) -> Option<Const> {
        let Place::Global(id) = place else { return None };
        match &self.program.globals[id.index()].value {
            Some(Data::Const(constant)) if self.globals_known => Some(constant.clone()),
            _ => None,
        }
    }

    pub fn load(&mut self, place: Place, span: Span) -> Atom {
        match place {
            _ if let Some(constant) = self.constant(place) => Atom::Const(constant),
            Place::Local(local) => self.compute(Expr::Load(local), span),
            Place::Global(id) => self.compute(Expr::Global(id), span),
        }
    }

    pub fn save(&mut self, place: Place, value: Atom) {
        self.emit(match place {
            Place::Local(local) => Stmt::Store(local, value),
            Place::Global(id) => Stmt::StoreGlobal(id, value),
        });
    }

    /// The scopes that can hold `name`, innermost first.
    fn chain(&self, from: ScopeId, name: &str) -> Vec<ScopeId> {
        let mut chain: Vec<_> = std::iter::successors(Some(from), |id| self.scopes[id.0].parent).collect();
        if let Some(at) = chain.iter().position(|id| self.scopes[id.0].globals.contains(name)) {
            chain.drain(at..chain.len() - 1);
        }
        chain
    }

    pub fn binding(&self, from: ScopeId, name: &str) -> Option<Binding<'a>> {
        let binding = self.chain(from, name).iter().find_map(|id| self.scopes[id.0].bindings.get(name).cloned());
        binding.map(|binding| self.settled(binding))
    }

    pub fn value_of(&mut self, binding: Binding<'a>, span: Span) -> Result<Symbol<'a>> {
        let defined = match binding {
            Binding::Variable(place) => return Ok(self.load(place, span).into()),
            Binding::Fixed(symbol) => return Ok(symbol),
            Binding::Imported(import) => return self.imported(import, span),
            Binding::Rebound(rebound) => return self.either(&rebound, span),
            Binding::Unbound(name) if let Some(builtin) = self.member("builtins", name, span)? => return Ok(builtin),
            Binding::Unbound(name) => {
                self.fail(no_value(name, span));
                return Ok(Symbol::NONE);
            }
            Binding::Defined(defined) => defined,
        };
        let Defined { definition, scope, .. } = *defined;
        let mut defaults = Vec::new();
        for (parameter, place) in definition.named().zip(&defined.defaults) {
            defaults.push(match (&parameter.default, place) {
                (_, Some(place)) => Some(self.load(*place, span)),
                (Some(constant), None) => Some(self.value(constant, &Frame::new(scope, Some(span)))?),
                (None, None) => None,
            });
        }
        let cache = defined.cache.map(|place| self.load(place, span));
        Ok(Symbol::Function(Rc::new(Function {
            definition,
            scope,
            defaults,
            cache,
            identity: defined.identity.clone(),
        })))
    }

    pub fn look_up(&mut self, name: &str, from: ScopeId, span: Span) -> Result<Symbol<'a>> {
        if let Some(&witness) = self.scope(from).witnesses.get(name) {
            self.load(witness, span);
        }
        if let Some(binding) = self.binding(from, name) {
            return self.value_of(binding, span);
        }
        if let Some(builtin) = self.member("builtins", name, span)? {
            return Ok(builtin);
        }
        if name == "__name__" {
            return Ok(Atom::str("game").into());
        }
        let known = self.chain(from, name).into_iter().flat_map(|id| self.scopes[id.0].bindings.keys().copied());
        Err(library::unknown_name(name, known, span).into())
    }

    /// Assigns to a name.
    pub fn bind(&mut self, name: &'a str, value: Symbol<'a>, scope: ScopeId, span: Span) -> Result<()> {
        let is_global = self.chain(scope, name).iter().all(|id| {
            let scope = &self.scopes[id.0];
            scope.parent.is_none() || !scope.bindings.contains_key(name)
        });
        let value = match self.replacements.get_mut(name).filter(|_| is_global) {
            Some(replacement) => {
                replacement.is_used = true;
                let (replacement, frame) = (replacement.value, Frame::new(scope, Some(span)));
                let blame = |fault: Box<Fault>| {
                    Fault::new(span, format!("cannot set {name}: {}", fault.message)).help("text needs quotes")
                };
                self.value(replacement, &frame).map_err(blame)?
            }
            None => self.atom(value, span)?,
        };
        if let Some(Binding::Variable(place)) = self.rebind(name, Meaning::Variable, scope) {
            self.save(place, value);
        }
        Ok(())
    }

    /// `del name`
    pub fn unbind(&mut self, name: &str, scope: ScopeId, span: Span) -> Result<()> {
        if let Some(Binding::Variable(place)) = self.binding(scope, name) {
            self.load(place, span);
        }
        let is_unbound = self.means(name, Meaning::Unbound, scope, span);
        self.fail_if(is_unbound, no_value(name, span))?;
        if let Some(Binding::Variable(place)) = self.rebind(name, Meaning::Unbound, scope) {
            self.save(place, Atom::Const(Const::Unbound));
        }
        Ok(())
    }

    /// Whether a `def` or an `import` here has to store a value, because a function binds the name in other ways too
    /// or has declared it `global`.
    pub fn holds_values(&self, name: &str, scope: ScopeId) -> bool {
        let Scope { parent, bindings, .. } = &self.scopes[scope.0];
        parent.is_some() && matches!(bindings.get(name), None | Some(Binding::Variable(_)))
    }

    /// Runs a `def` or a `lambda`: evaluates its defaults and decorators.
    pub fn function(&mut self, definition: Definition<'a>, frame: &Frame<'a>) -> Result<Rc<Function<'a>>> {
        if let Some(keywords) = definition.parameters().and_then(|parameters| parameters.kwarg.as_ref()) {
            return frame.refuse(&**keywords, "`**` parameters are not supported", "name each parameter");
        }
        let mut cache = None;
        for decorator in definition.decorators() {
            cache = Some(self.decorate(definition, decorator, frame)?);
        }
        let default = |parameter: &'a ast::ParameterWithDefault| {
            parameter.default.as_ref().map(|default| self.value(default, frame)).transpose()
        };
        let defaults = definition.named().map(default).collect::<Result<_>>()?;
        Ok(Rc::new(Function { definition, scope: frame.scope, defaults, cache, identity: Some(self.new_identity()) }))
    }

    pub fn definition(&mut self, name: &'a str, definition: Definition<'a>, frame: &Frame<'a>) -> Result<()> {
        let function = self.function(definition, frame)?;
        if let Some(&witness) = self.scope(frame.scope).witnesses.get(name) {
            self.save(witness, Atom::NONE);
        }
        if self.holds_values(name, frame.scope) {
            return self.bind(name, Symbol::Function(function), frame.scope, frame.span(&definition.range()));
        }
        if let Some(Binding::Defined(defined)) = self.rebind(name, Meaning::Definition(definition), frame.scope) {
            let places = defined.defaults.iter().chain([&defined.cache]);
            for (place, value) in places.zip(function.defaults.iter().chain([&function.cache])) {
                if let Some(place) = place {
                    self.save(*place, value.clone().unwrap_or(Atom::Const(Const::None)));
                }
            }
        }
        Ok(())
    }
}
