//! What is known of the law's variables and functions. It lasts from one pass to the next.

use std::collections::{HashMap, HashSet};

use ruff_python_ast::StmtFunctionDef;
use ruff_text_size::TextSize;

use super::Translation;
use super::code::Type;
use super::integer::Integer;

/// A variable that has grown this often is taken to have no bound.
const MOST_GROWTH: usize = 8;

/// C++'s keywords, common macros, and the names that a translation uses.
const RESERVED: &str = "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit decltype default delete \
    do double dynamic_cast enum explicit export extern false float friend goto inline int long mutable namespace new \
    noexcept not_eq nullptr operator or_eq private protected public register reinterpret_cast requires short signed \
    sizeof static static_assert static_cast struct switch template this thread_local throw true typedef typeid \
    typename typeof union unsigned using virtual void volatile wchar_t xor xor_eq \
    errno stdin stdout stderr linux unix NULL EOF BUFSIZ NAN INFINITY INT_MAX INT_MIN LLONG_MAX LLONG_MIN RAND_MAX \
    Int Tree law main std min max sort reverse vector set map pair string function abort cin cout ios \
    at absolute square power power_mod signed_power_mod isqrt is_prime divisors prime_factors decimal joined repeated \
    floor_div floor_mod gcd_of bit_length bit_count slice_of count_of index_of sorted_copy reversed_copy checked_add \
    checked_sub checked_mul checked_power checked_word read_int read_natural read_word is_over";

/// A Python name as C++ can spell it.
pub fn spelling(name: &str) -> String {
    let is_reserved =
        RESERVED.split_whitespace().any(|word| word == name.trim_end_matches('_')) || name.starts_with('_');
    if is_reserved { format!("{}{name}_", if name.starts_with('_') { "v" } else { "" }) } else { name.into() }
}

/// A variable: where its scope begins in the source, and its name.
pub type Key<'a> = (TextSize, &'a str);

#[derive(Clone, Default)]
pub struct Variable {
    /// Of all that is assigned to it.
    kind: Type,
    /// How far `+=` and `-=` can move it from there.
    drift: Option<Integer>,
    growth: usize,
    pub is_reassigned: bool,
    /// Whether Python may hold its list under another name too. C++ copies lists, so such a list must not change.
    pub is_shared: bool,
    pub is_mutated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Function,
    /// A loop, a comprehension or a lambda.
    Inner,
}

pub struct Scope<'a> {
    pub start: TextSize,
    pub extent: Extent,
    /// Those that are declared so far.
    pub variables: Vec<&'a str>,
    /// All that a function assigns. In Python they hide outer ones from its first line to its last.
    pub assigned: HashSet<&'a str>,
    pub functions: Vec<&'a StmtFunctionDef>,
    /// Declarations for the top of a function, of variables that are first assigned inside a branch or a loop.
    pub hoisted: Vec<String>,
}

#[derive(Default)]
pub struct Scopes<'a> {
    pub open: Vec<Scope<'a>>,
    variables: HashMap<Key<'a>, Variable>,
    changed: bool,
}

impl<'a> Scopes<'a> {
    pub fn enter(&mut self, start: TextSize, extent: Extent) {
        let (variables, assigned, functions, hoisted) = Default::default();
        self.open.push(Scope { start, extent, variables, assigned, functions, hoisted });
    }

    pub fn innermost(&mut self) -> &mut Scope<'a> {
        self.open.last_mut().expect("the module's scope is open")
    }

    /// The scopes of the function being translated, from the innermost out to its own.
    pub fn local(&mut self) -> impl Iterator<Item = &mut Scope<'a>> {
        let own = self.open.iter().rposition(|scope| scope.extent == Extent::Function).unwrap_or(0);
        self.open[own..].iter_mut().rev()
    }

    pub fn declare(&mut self, name: &'a str) -> Key<'a> {
        self.innermost().variables.push(name);
        (self.innermost().start, name)
    }

    pub fn find(&self, name: &'a str) -> Option<Key<'a>> {
        let owns = |scope: &&Scope| scope.variables.contains(&name) || scope.assigned.contains(name);
        let scope = self.open.iter().rev().find(owns)?;
        scope.variables.contains(&name).then_some((scope.start, name))
    }

    /// Whether the function being translated has declared this name.
    pub fn is_local(&mut self, name: &str) -> bool {
        self.local().any(|scope| scope.variables.contains(&name))
    }

    /// Where the function being translated begins.
    pub fn own_start(&mut self) -> TextSize {
        self.local().last().map(|scope| scope.start).unwrap_or_default()
    }

    pub fn function(&self, name: &str) -> Option<&'a StmtFunctionDef> {
        self.open.iter().flat_map(|scope| &scope.functions).copied().rfind(|function| function.name.as_str() == name)
    }

    pub fn variable(&mut self, key: Key<'a>) -> &mut Variable {
        self.variables.entry(key).or_default()
    }

    pub fn kind(&mut self, key: Key<'a>) -> Type {
        let Variable { kind, drift, .. } = self.variable(key);
        match (kind.interval(), drift) {
            (Some(interval), Some(drift)) => Type::Int(interval.plus(**drift).into()),
            _ => kind.clone(),
        }
    }

    /// Records that the variable may hold a value of this type.
    pub fn assign(&mut self, key: Key<'a>, kind: &Type) -> Translation<()> {
        let variable = self.variable(key);
        let joined =
            variable.kind.merge(kind, if variable.growth < MOST_GROWTH { Integer::join } else { Integer::widen })?;
        if joined != variable.kind {
            (variable.kind, variable.growth) = (joined, variable.growth + 1);
            self.changed = true;
        }
        Ok(())
    }

    /// Records that `step` may be added to the variable any number of times.
    pub fn accumulate(&mut self, key: Key<'a>, step: &Integer) {
        let (variable, drift) = (self.variable(key), Integer::from(step.times(*Integer::steps())));
        let merge = if variable.growth < MOST_GROWTH { Integer::join } else { Integer::widen };
        let joined = Some(variable.drift.as_ref().map_or(drift, |old| merge(old, &drift)));
        if joined != variable.drift {
            (variable.drift, variable.growth) = (joined, variable.growth + 1);
            self.changed = true;
        }
    }

    pub fn mark_reassigned(&mut self, key: Key<'a>) {
        self.changed |= !std::mem::replace(&mut self.variable(key).is_reassigned, true);
    }

    /// Records a use of a list, and fails once it is both shared and changed.
    pub fn mark(&mut self, key: Key<'a>, shared: bool, mutated: bool) -> Translation<()> {
        self.changed |= mutated && !self.variable(key).is_mutated;
        let variable = self.variable(key);
        variable.is_shared |= shared;
        variable.is_mutated |= mutated;
        if variable.is_shared && variable.is_mutated {
            return Err(format!("`{}` is changed in place, and may have another name too", key.1));
        }
        Ok(())
    }

    /// Whether anything was learnt since this was last called.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }
}
