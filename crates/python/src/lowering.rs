//! The state of a translation, and the means to write IR.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use lastmove_game::{Fault, Span};
use lastmove_ir::{self as ir, Arity, Atom, Block, Expr, FunctionId, Label, Local, Op, Program, Stmt, Temp, Use};
use ruff_text_size::Ranged;

use crate::changes::Changes;
use crate::scope::{Scope, ScopeId};
use crate::symbol::{Consumer, DefinitionId, Symbol};
use crate::{Result, syntax};

/// Past this many statements nothing more of the user's is inlined, which keeps the code linear in the source.
const INLINING_ENDS: usize = 4000;
const MOST_STATEMENTS: usize = 100_000;
/// The translation stops after this many refusals, repeats included.
const MOST_REFUSALS: usize = 20;
const DEEPEST_NESTING: usize = 1200;

/// What a translation is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Play,
    /// The file's `show` is translated too.
    Picture,
    /// `product` and `combinations` count through numbers whose digits say what is chosen. That is slow to run, but the
    /// prover can read it for a list of any length.
    Proof,
}

#[derive(Default)]
pub struct Lowering<'a> {
    pub program: Program,
    pub scopes: Vec<Scope<'a>>,
    pub libraries: HashMap<&'static str, ScopeId>,
    /// Functions that are called, not inlined.
    pub outlined: HashMap<(DefinitionId, ScopeId), FunctionId>,
    /// The values from `--set` that are still to be assigned.
    pub replacements: HashMap<&'a str, Replacement<'a>>,
    /// The module has run, so the values of its globals are known.
    pub globals_known: bool,
    pub purpose: Purpose,
    pub statements: usize,
    pub module_body: &'a [ruff_python_ast::Stmt],
    /// What the file can change, once that has been asked.
    pub changes: OnceCell<Changes<'a>>,
    /// The cells that stand for functions.
    pub identities: HashSet<Temp>,
    /// The temps that are views, each with its operation and its dict.
    pub views: HashMap<Temp, (Op, Atom)>,
    /// The block that is being written.
    pub code: Block,
    /// What has been refused so far. The translation goes on only to find more.
    refusals: Vec<Fault>,
    /// A limit has been reached, so that anything more would be refused too.
    is_exhausted: bool,
    depth: usize,
    labels: u32,
    used_labels: HashSet<Label>,
    /// The only temps that can be [`ir::Const::Unbound`].
    pub maybe_missing: HashSet<Temp>,
}

/// Takes the place of what the first of the module's statements to assign to a constant gives it, in every branch.
pub struct Replacement<'a> {
    pub value: &'a ruff_python_ast::Expr,
    pub is_used: bool,
}

/// Where in the source the translation is.
#[derive(Clone)]
pub struct Frame<'a> {
    pub scope: ScopeId,
    /// Inside the library, the user's code that is blamed for a failure.
    pub site: Option<Span>,
    /// The user's functions that are being inlined around this point.
    pub calls: Rc<[DefinitionId]>,
    pub exit: Option<Exit<'a>>,
    pub yields: Option<Consumer<'a>>,
    /// The targets of `break` and `continue`.
    pub looping: Option<(Label, Label)>,
}

/// What `return` does before it leaves the block with this label.
#[derive(Clone)]
pub struct Exit<'a> {
    pub label: Label,
    pub value: Returned<'a>,
}

#[derive(Clone)]
pub enum Returned<'a> {
    Ignored,
    Whole(Consumer<'a>),
    /// The value is a collection or `None`, and the consumer takes its items.
    Items(Consumer<'a>),
}

impl Frame<'_> {
    pub fn new(scope: ScopeId, site: Option<Span>) -> Self {
        Self { scope, site, calls: Rc::new([]), exit: None, yields: None, looping: None }
    }

    pub fn span(&self, node: &impl Ranged) -> Span {
        self.site.unwrap_or_else(|| syntax::span(node.range()))
    }

    pub fn refuse<T>(&self, node: &impl Ranged, cause: &str, instead: &str) -> Result<T> {
        Err(Fault::new(self.span(node), cause).help(instead).into())
    }
}

impl<'a> Lowering<'a> {
    pub fn emit(&mut self, stmt: Stmt) {
        self.statements += 1;
        if !self.is_unreachable() {
            self.code.push(stmt);
        }
    }

    pub fn is_unreachable(&self) -> bool {
        matches!(self.code.last(), Some(Stmt::Leave(_) | Stmt::Return(_)))
    }

    pub fn may_inline(&self) -> bool {
        self.statements < INLINING_ENDS && self.depth < DEEPEST_NESTING / 4
    }

    pub fn temp(&mut self) -> Temp {
        self.program.temps += 1;
        Temp(self.program.temps - 1)
    }

    pub fn local(&mut self, name: &str) -> Local {
        self.program.locals.push(name.to_owned());
        let local = Local(self.program.locals.len() as u32 - 1);
        self.emit(Stmt::Declare(local));
        local
    }

    pub fn compute(&mut self, expr: Expr, span: Span) -> Atom {
        let temp = self.temp();
        self.emit(Stmt::Let(temp, expr, span));
        Atom::Temp(temp)
    }

    pub fn op(&mut self, op: Op, arguments: impl Into<Vec<Atom>>, span: Span) -> Atom {
        let arguments = arguments.into();
        if let Some(constant) = ir::fold(op, &arguments) {
            return Atom::Const(constant);
        }
        if let (Op::Is, [Atom::Temp(temp), Atom::Const(ir::Const::Unbound)]) = (op, &arguments[..])
            && !self.maybe_missing.contains(temp)
        {
            return Atom::bool(false);
        }
        let temp = self.temp();
        self.maybe_missing.extend(matches!(op, Op::Next | Op::Default | Op::Get).then_some(temp));
        if let (Op::Keys | Op::Values | Op::Items, [dict]) = (op, &arguments[..]) {
            self.views.insert(temp, (op, dict.clone()));
        }
        self.emit(Stmt::Let(temp, Expr::Op(op, arguments), span));
        Atom::Temp(temp)
    }

    /// Guards a recursive step of the translation.
    pub fn nested<T>(&mut self, span: Span, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.is_exhausted |= self.depth >= DEEPEST_NESTING || self.statements >= MOST_STATEMENTS;
        if self.depth >= DEEPEST_NESTING {
            let cause = format!("blocks, `elif` branches and expressions are nested more than {DEEPEST_NESTING} deep");
            return Err(Fault::new(span, cause).help("look the cases up in a dict or a list").into());
        }
        if self.statements >= MOST_STATEMENTS {
            let cause = format!("the rules take more than {MOST_STATEMENTS} operations to write, the limit");
            return Err(Fault::new(span, cause).help("build large tables with a loop").into());
        }
        self.depth += 1;
        let written = stacker::maybe_grow(256 << 10, 4 << 20, || write(self));
        self.depth -= 1;
        written
    }

    pub fn block(&mut self, span: Span, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        let outer = std::mem::take(&mut self.code);
        let written = self.nested(span, write);
        let block = std::mem::replace(&mut self.code, outer);
        written.map(|()| block)
    }

    /// Notes a refusal, so that the rest of the file can be checked in the same run.
    pub fn go_on_after(&mut self, written: Result<()>) -> Result<()> {
        match written {
            Err(fault) if !self.is_exhausted && self.refusals.len() < MOST_REFUSALS => {
                self.refusals.push(*fault);
                Ok(())
            }
            written => written,
        }
    }

    /// Runs `write`, and gives all that it has refused as one fault.
    pub fn checked<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.refusals);
        let written = write(self);
        let mut refusals = std::mem::replace(&mut self.refusals, outer);
        if refusals.is_empty() {
            return written;
        }
        refusals.extend(written.err().map(|fault| *fault));
        refusals.sort_by_key(|fault| (fault.span.start, fault.span.end));
        refusals.dedup();
        let first = refusals.remove(0);
        Err(Fault { others: refusals, ..first }.into())
    }

    /// Writes code, or nothing at all if it is refused.
    pub fn attempt(&mut self, span: Span, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (functions, written) = (self.program.functions.len(), self.checked(|this| this.block(span, write)));
        let mut block = written.inspect_err(|_| self.outlined.retain(|_, id| id.index() < functions))?;
        if !self.is_unreachable() {
            self.code.append(&mut block);
        }
        Ok(())
    }

    /// Writes code that fails with `fault`.
    pub fn fail(&mut self, fault: Fault) {
        let texts: Vec<_> = [fault.message].iter().chain(&fault.help).map(|text| Atom::str(text)).collect();
        self.op(Op::Fail, texts, fault.span);
    }

    pub fn fail_if(&mut self, test: Atom, fault: Fault) -> Result<()> {
        let span = fault.span;
        let fail = |this: &mut Self| {
            this.fail(fault);
            Ok(())
        };
        self.branch(test, span, fail, |_| Ok(()))
    }

    /// Writes an `if`, or only the branch taken if `test` is constant.
    pub fn branch(
        &mut self,
        test: Atom,
        span: Span,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match test {
            Atom::Const(ir::Const::Bool(true)) => self.nested(span, then),
            Atom::Const(ir::Const::Bool(false)) => self.nested(span, otherwise),
            test => {
                let stmt = Stmt::If(test, self.block(span, then)?, self.block(span, otherwise)?);
                self.emit(stmt);
                Ok(())
            }
        }
    }

    /// The value of `then if test else otherwise`.
    pub fn choose(
        &mut self,
        test: Atom,
        span: Span,
        then: impl FnOnce(&mut Self) -> Result<Symbol<'a>>,
        otherwise: impl FnOnce(&mut Self) -> Result<Symbol<'a>>,
    ) -> Result<Symbol<'a>> {
        if let Atom::Const(ir::Const::Bool(test)) = test {
            return self.nested(span, |this| if test { then(this) } else { otherwise(this) });
        }
        let chosen = self.local("value");
        self.branch(
            test,
            span,
            |this| then(this).and_then(|value| this.store(chosen, value, span)),
            |this| otherwise(this).and_then(|value| this.store(chosen, value, span)),
        )?;
        Ok(self.compute(Expr::Load(chosen), span).into())
    }

    pub fn store(&mut self, local: Local, value: Symbol<'a>, span: Span) -> Result<()> {
        let value = self.atom(value, span)?;
        self.emit(Stmt::Store(local, value));
        Ok(())
    }

    /// Writes code that may [`Lowering::leave`] early. The block is kept only if it does.
    pub fn labelled(&mut self, span: Span, write: impl FnOnce(&mut Self, Label) -> Result<()>) -> Result<()> {
        self.labels += 1;
        let label = Label(self.labels);
        let mut body = self.block(span, |this| write(this, label))?;
        if self.used_labels.remove(&label) {
            body.pop_if(|last| matches!(last, Stmt::Leave(left) if *left == label));
            self.emit(Stmt::Block(label, body));
        } else if !self.is_unreachable() {
            self.code.append(&mut body);
        }
        Ok(())
    }

    pub fn leave(&mut self, label: Label) {
        self.used_labels.insert(label);
        self.emit(Stmt::Leave(label));
    }

    /// Adds a function whose body is written later, so that it can call itself.
    pub fn declare_function(&mut self, name: &str, parameters: usize, arity: Arity) -> FunctionId {
        let params = (0..parameters).map(|_| self.temp()).collect();
        self.program.functions.push(ir::Function { name: name.to_owned(), params, arity, ..Default::default() });
        FunctionId(self.program.functions.len() as u32 - 1)
    }

    /// Writes the body, given the parameters. It may use any variable in scope: see [`crate::capture`].
    pub fn define_function(
        &mut self,
        id: FunctionId,
        span: Span,
        write: impl FnOnce(&mut Self, Vec<Symbol<'a>>) -> Result<Symbol<'a>>,
    ) -> Result<()> {
        let params = self.program.functions[id.index()].params.iter().map(|&temp| Atom::Temp(temp).into()).collect();
        self.program.functions[id.index()].span = span;
        self.program.functions[id.index()].body = self.block(span, |this| {
            let value = write(this, params)?;
            let value = this.atom(value, span)?;
            if value != Atom::NONE {
                this.emit(Stmt::Return(value));
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Builds at run time what was known while compiling.
    pub fn atom(&mut self, symbol: Symbol<'a>, span: Span) -> Result<Atom> {
        Ok(match symbol {
            Symbol::Atom(atom) => atom,
            Symbol::Tuple(items) => {
                let items = self.atoms(items.iter().cloned(), span)?;
                self.op(Op::Tuple, items, span)
            }
            Symbol::Range(bounds) => self.op(Op::Range, bounds, span),
            Symbol::End => self.op(Op::Split, [], span),
            Symbol::Lazy(produce) => {
                let id = self.declare_function("generator", 0, Arity::default());
                let consumer = Consumer::new(Self::yield_value);
                self.define_function(id, span, |this, _| produce(this, &consumer).map(|()| Symbol::NONE))?;
                self.compute(Expr::Function(Use::Generator, id, Vec::new()), span)
            }
            Symbol::Function(_) | Symbol::Method(..) => self.closure(symbol, span)?,
            Symbol::Either(either) => self.chosen(&either, span)?,
            Symbol::Module(name) => {
                let fault = Fault::new(span, format!("the module `{name}` cannot be used as a value"));
                return Err(fault.help(format!("name what you need from it, as in `{name}.name`")).into());
            }
        })
    }

    pub fn atoms(&mut self, symbols: impl IntoIterator<Item = Symbol<'a>>, span: Span) -> Result<Vec<Atom>> {
        symbols.into_iter().map(|symbol| self.atom(symbol, span)).collect()
    }

    pub fn yield_value(&mut self, value: Symbol<'a>, span: Span) -> Result<()> {
        let value = self.atom(value, span)?;
        self.emit(Stmt::Yield(value, span));
        Ok(())
    }
}
