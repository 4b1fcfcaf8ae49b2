//! The module's names, and above all those with several [meanings](crate::meaning).
//!
//! Such a name has a hidden global, which each statement that binds it sets to the number of its meaning. Code that
//! the module runs tests that global wherever it uses the name. The rules are translated after the module has run, so
//! for them it is a constant, and the name costs nothing and can be read by the prover.

use std::rc::Rc;

use lastmove_game::Span;
use lastmove_ir::{Atom, Const, Op};

use crate::lowering::Lowering;
use crate::meaning::Meaning;
use crate::names::Names;
use crate::scope::{Binding, Place, ScopeId};
use crate::symbol::Symbol;
use crate::{Result, library};

/// A name with several meanings.
pub struct Rebound<'a> {
    /// Holds the index of the present meaning.
    which: Place,
    meanings: Vec<(Meaning<'a>, Binding<'a>)>,
}

impl<'a> Rebound<'a> {
    fn index(&self, meaning: Meaning<'a>) -> Option<usize> {
        self.meanings.iter().position(|known| known.0 == meaning)
    }
}

/// Writes the code for one of the things that a name can be.
type Alternative<'a> = Rc<dyn Fn(&mut Lowering<'a>) -> Result<Symbol<'a>> + 'a>;

/// Whichever of the alternatives has the index `which`.
pub struct Either<'a> {
    which: Atom,
    alternatives: Vec<Alternative<'a>>,
}

impl<'a> Either<'a> {
    /// The same choice, with `then` done to what is chosen.
    pub fn map(&self, then: impl Fn(&mut Lowering<'a>, Symbol<'a>) -> Result<Symbol<'a>> + 'a) -> Self {
        let then = Rc::new(then);
        let followed = |first: &Alternative<'a>| -> Alternative<'a> {
            let (first, then) = (first.clone(), then.clone());
            Rc::new(move |this| first(this).and_then(|chosen| then(this, chosen)))
        };
        Self { which: self.which.clone(), alternatives: self.alternatives.iter().map(followed).collect() }
    }
}

impl<'a> Lowering<'a> {
    /// Gives one of the module's names its meanings.
    pub fn declare_global(&mut self, module: ScopeId, name: &'a str, meanings: &[Meaning<'a>], names: &Names<'a>) {
        let (shared, is_looped) = (names.inner_globals.contains(name), names.looped.contains(name));
        let mut binding = |meaning| match meaning {
            Meaning::Unbound => Binding::Unbound(name),
            Meaning::Variable => Binding::Variable(self.place(module, name, shared)),
            Meaning::Definition(definition) => self.defined_as(module, name, definition, is_looped),
            Meaning::Import(import) => Binding::Imported(import),
        };
        let is_plain = |meaning: &Meaning<'_>| matches!(meaning, Meaning::Unbound | Meaning::Variable);
        let binding = match *meanings {
            [only] => binding(only),
            // A variable knows by itself when it has no value.
            _ if meanings.iter().all(is_plain) && !library::is_builtin(name) => binding(Meaning::Variable),
            _ => {
                let meanings = meanings.iter().map(|&meaning| (meaning, binding(meaning))).collect();
                let which = self.place(module, &format!("<meaning of {name}>"), shared);
                self.save(which, Atom::int(0));
                Binding::Rebound(Rc::new(Rebound { which, meanings }))
            }
        };
        self.scope(module).bindings.insert(name, binding);
    }

    /// Makes a name take a meaning, and gives the binding for that. There is none where the name is sure to be bound
    /// again before it is read.
    pub fn rebind(&mut self, name: &str, meaning: Meaning<'a>, scope: ScopeId) -> Option<Binding<'a>> {
        match (self.binding(scope, name)?, meaning) {
            (Binding::Rebound(rebound), _) => {
                let at = rebound.index(meaning)?;
                self.save(rebound.which, Atom::int(at as i64));
                // Whoever asks for the module's constants must not find a value that the name has lost.
                if let Some((_, Binding::Variable(place))) =
                    rebound.index(Meaning::Variable).map(|at| &rebound.meanings[at])
                    && meaning != Meaning::Variable
                {
                    self.save(*place, Atom::Const(Const::Unbound));
                }
                Some(rebound.meanings[at].1.clone())
            }
            (variable @ Binding::Variable(_), Meaning::Variable | Meaning::Unbound) => Some(variable),
            (Binding::Defined(defined), Meaning::Definition(definition)) if defined.definition == definition => {
                Some(Binding::Defined(defined))
            }
            _ => None,
        }
    }

    /// The binding itself or, once the module has run, the meaning with which it was left.
    pub fn settled(&self, binding: Binding<'a>) -> Binding<'a> {
        match &binding {
            Binding::Rebound(rebound) if let Some(Const::Int(at)) = self.constant(rebound.which) => {
                rebound.meanings[at as usize].1.clone()
            }
            _ => binding,
        }
    }

    /// Whether `name` is a variable, or is unbound, just now, as a `bool`.
    pub fn means(&mut self, name: &str, meaning: Meaning<'a>, scope: ScopeId, span: Span) -> Atom {
        match self.binding(scope, name) {
            Some(Binding::Rebound(rebound)) if let Some(at) = rebound.index(meaning) => {
                let which = self.load(rebound.which, span);
                self.op(Op::Eq, [which, Atom::int(at as i64)], span)
            }
            Some(Binding::Variable(_)) => Atom::bool(meaning == Meaning::Variable),
            Some(Binding::Unbound(_)) => Atom::bool(meaning == Meaning::Unbound),
            _ => Atom::bool(false),
        }
    }

    /// What the name means just now.
    pub fn either(&mut self, rebound: &Rebound<'a>, span: Span) -> Result<Symbol<'a>> {
        let (which, mut alternatives) = (self.load(rebound.which, span), Vec::<Alternative<'a>>::new());
        for (at, (_, binding)) in (0..).zip(&rebound.meanings) {
            let binding = match *binding {
                // It is read now, since it may be assigned before it is used.
                Binding::Variable(place) => {
                    let is_variable = self.op(Op::Eq, [which.clone(), Atom::int(at)], span);
                    let load = |this: &mut Self| Ok(this.load(place, span).into());
                    Binding::Fixed(self.choose(is_variable, span, load, |_| Ok(Symbol::NONE))?)
                }
                _ => binding.clone(),
            };
            alternatives.push(Rc::new(move |this| this.value_of(binding.clone(), span)));
        }
        Ok(Symbol::Either(Rc::new(Either { which, alternatives })))
    }

    /// The value of the alternative that is chosen. What is wrong with another is no mistake, since it is not run.
    pub fn chosen(&mut self, either: &Either<'a>, span: Span) -> Result<Atom> {
        let value = self.local("value");
        self.store(value, Symbol::NONE, span)?;
        for (at, alternative) in (0..).zip(&either.alternatives) {
            let is_chosen = self.op(Op::Eq, [either.which.clone(), Atom::int(at)], span);
            let write = |this: &mut Self| alternative(this).and_then(|chosen| this.store(value, chosen, span));
            let write_or_fail = |this: &mut Self| {
                if let Err(fault) = this.attempt(span, write) {
                    this.fail(*fault);
                }
                Ok(())
            };
            self.branch(is_chosen, span, write_or_fail, |_| Ok(()))?;
        }
        Ok(self.load(Place::Local(value), span))
    }
}
