//! What the translation knows about a value while it compiles.

use std::rc::Rc;

use lastmove_game::Span;
use lastmove_ir::{Atom, Const, Op};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::Result;
use crate::lowering::Lowering;
use crate::rebinding::Either;
use crate::scope::ScopeId;

/// A value, with as much of it known as possible. [`Lowering::atom`] turns any of them into a run-time value.
#[derive(Clone)]
pub enum Symbol<'a> {
    Atom(Atom),
    Tuple(Rc<[Symbol<'a>]>),
    Range([Atom; 3]),
    /// An iterator that has not started. It must be used at most once on each path.
    Lazy(Lazy<'a>),
    Function(Rc<Function<'a>>),
    /// A method with its receiver.
    Method(Rc<Symbol<'a>>, Atom),
    Module(&'static str),
    /// What a name of the module means, where only running the module can tell.
    Either(Rc<Either<'a>>),
    /// `END`.
    End,
}

impl Symbol<'_> {
    pub const NONE: Self = Self::Atom(Atom::NONE);
}

impl From<Atom> for Symbol<'_> {
    fn from(atom: Atom) -> Self {
        Self::Atom(atom)
    }
}

impl From<Op> for Symbol<'_> {
    fn from(op: Op) -> Self {
        Self::Atom(Atom::Const(Const::Op(op)))
    }
}

/// Writes the code that produces an iterator's items, with the consumer's code in place of each `yield`.
pub type Lazy<'a> = Rc<dyn Fn(&mut Lowering<'a>, &Consumer<'a>) -> Result<()> + 'a>;

type Take<'a> = dyn Fn(&mut Lowering<'a>, Symbol<'a>, Span) -> Result<()> + 'a;

/// Writes the code that takes one value.
#[derive(Clone)]
pub struct Consumer<'a> {
    pub take: Rc<Take<'a>>,
    /// The values are moves. The code is so short that each branch of `a if c else b` gets a copy.
    pub moves: bool,
}

impl<'a> Consumer<'a> {
    pub fn new(take: impl Fn(&mut Lowering<'a>, Symbol<'a>, Span) -> Result<()> + 'a) -> Self {
        Self { take: Rc::new(take), moves: false }
    }
}

/// A function with all that its definition evaluated.
pub struct Function<'a> {
    pub definition: Definition<'a>,
    pub scope: ScopeId,
    /// One for each parameter apart from `*args`.
    pub defaults: Vec<Option<Atom>>,
    /// The dict behind `@cache`.
    pub cache: Option<Atom>,
    /// See [`crate::identity`].
    pub identity: Option<Atom>,
}

#[derive(Clone, Copy)]
pub enum Definition<'a> {
    Def(&'a ast::StmtFunctionDef),
    Lambda(&'a ast::ExprLambda),
}

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

/// Tells definitions apart.
pub type DefinitionId = *const ();

impl<'a> Definition<'a> {
    pub fn id(self) -> DefinitionId {
        match self {
            Self::Def(def) => std::ptr::from_ref(def).cast(),
            Self::Lambda(lambda) => std::ptr::from_ref(lambda).cast(),
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Def(def) => &def.name,
            Self::Lambda(_) => "lambda",
        }
    }

    /// Where to point in a message about the function.
    pub fn range(self) -> TextRange {
        match self {
            Self::Def(def) => def.name.range(),
            Self::Lambda(lambda) => lambda.range(),
        }
    }

    pub fn body(self) -> Body<'a> {
        match self {
            Self::Def(def) => Body::Statements(&def.body),
            Self::Lambda(lambda) => Body::Expression(&lambda.body),
        }
    }

    /// What it returns, if it does nothing else.
    pub fn formula(self) -> Option<&'a Expr> {
        match self.body() {
            Body::Expression(value) => Some(value),
            Body::Statements([Stmt::Return(only)]) => only.value.as_deref(),
            Body::Statements([Stmt::Expr(doc), Stmt::Return(only)]) if doc.value.is_string_literal_expr() => {
                only.value.as_deref()
            }
            Body::Statements(_) => None,
        }
    }

    pub fn decorators(self) -> &'a [ast::Decorator] {
        match self {
            Self::Def(def) => &def.decorator_list,
            Self::Lambda(_) => &[],
        }
    }

    /// What is evaluated where the function is defined: its decorators and defaults.
    pub fn evaluated(self) -> impl Iterator<Item = &'a Expr> {
        let decorators = self.decorators().iter().map(|decorator| &decorator.expression);
        decorators.chain(self.named().filter_map(|parameter| parameter.default.as_deref()))
    }

    pub fn parameters(self) -> Option<&'a ast::Parameters> {
        match self {
            Self::Def(def) => Some(&def.parameters),
            Self::Lambda(lambda) => lambda.parameters.as_deref(),
        }
    }

    /// The parameters apart from `*args`: those that can be given by position, then the others.
    pub fn named(self) -> impl Iterator<Item = &'a ast::ParameterWithDefault> {
        self.parameters().into_iter().flat_map(ast::Parameters::iter_non_variadic_params)
    }

    /// How many parameters can be given by position.
    pub fn positional(self) -> usize {
        self.parameters().map_or(0, |parameters| parameters.posonlyargs.len() + parameters.args.len())
    }

    /// The name of `*args`.
    pub fn rest(self) -> Option<&'a str> {
        Some(&self.parameters()?.vararg.as_ref()?.name)
    }

    /// The names of all parameters, `*args` last.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.named().map(|parameter| parameter.name().as_str()).chain(self.rest())
    }
}
