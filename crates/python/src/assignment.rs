//! Assignment, unpacking and `del`.

use lastmove_game::{Fault, Span};
use lastmove_ir::{Atom, Op};
use ruff_python_ast::{self as ast, Expr, Operator};

use crate::Result;
use crate::expression::operator;
use crate::lowering::{Frame, Lowering};
use crate::meaning::Meaning;
use crate::symbol::Symbol;

/// The evaluated parts of `a[i]` or `a[i:j:k]`, in the order that the operations take them.
pub struct Subscript(Vec<Atom>);

impl Subscript {
    fn apply(&self, lowering: &mut Lowering<'_>, [item, slice]: [Op; 2], value: Option<Atom>, span: Span) -> Atom {
        let op = if self.0.len() == 2 { item } else { slice };
        lowering.op(op, self.0.iter().cloned().chain(value).collect::<Vec<_>>(), span)
    }

    pub fn get(&self, lowering: &mut Lowering<'_>, span: Span) -> Atom {
        self.apply(lowering, [Op::GetItem, Op::GetSlice], None, span)
    }

    fn set(&self, lowering: &mut Lowering<'_>, value: Atom, span: Span) {
        self.apply(lowering, [Op::SetItem, Op::SetSlice], Some(value), span);
    }
}

impl<'a> Lowering<'a> {
    pub fn subscript(&mut self, of: Symbol<'a>, index: &'a Expr, frame: &Frame<'a>) -> Result<Subscript> {
        let mut parts = vec![self.atom(of, frame.span(index))?];
        match index {
            Expr::Slice(slice) => {
                for bound in [&slice.lower, &slice.upper, &slice.step] {
                    parts.push(bound.as_ref().map_or(Ok(Atom::NONE), |bound| self.value(bound, frame))?);
                }
            }
            _ => parts.push(self.value(index, frame)?),
        }
        Ok(Subscript(parts))
    }

    fn item_target(&mut self, item: &'a ast::ExprSubscript, frame: &Frame<'a>) -> Result<Subscript> {
        let of = self.expression(&item.value, frame)?;
        self.subscript(of, &item.slice, frame)
    }

    pub fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr, frame: &Frame<'a>) -> Result<()> {
        let value = match targets {
            [Expr::Name(name)] if self.scope(frame.scope).parent.is_none() => {
                // The value is never computed if `--set` replaces it. A type alias has no value to compute.
                let span = frame.span(value);
                let is_needed = match crate::field::generic_type(value) {
                    _ if self.replacements.contains_key(name.id.as_str()) => Atom::bool(false),
                    Some(generic) => self.means(generic, Meaning::Variable, frame.scope, span),
                    None => Atom::bool(true),
                };
                self.choose(is_needed, span, |this| this.expression(value, frame), |_| Ok(Symbol::NONE))?
            }
            [_] => self.expression(value, frame)?,
            _ => self.value(value, frame)?.into(),
        };
        targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))
    }

    pub fn assign(&mut self, target: &'a Expr, value: Symbol<'a>, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(target);
        match target {
            Expr::Name(name) => self.bind(&name.id, value, frame.scope, span),
            Expr::Subscript(item) => {
                let value = self.atom(value, span)?;
                self.item_target(item, frame)?.set(self, value, span);
                Ok(())
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let star = elts.iter().position(Expr::is_starred_expr);
                let items = self.unpack(value, elts.len(), star, span)?;
                elts.iter().zip(items).try_for_each(|(target, item)| {
                    self.assign(target.as_starred_expr().map_or(target, |starred| &starred.value), item, frame)
                })
            }
            _ => frame.refuse(target, "cannot assign to this", "use a variable, or an item of a list or dict"),
        }
    }

    /// Takes `value` apart into `count` values, of which the one at `star` is the list of those left over.
    pub fn unpack(
        &mut self,
        value: Symbol<'a>,
        count: usize,
        star: Option<usize>,
        span: Span,
    ) -> Result<Vec<Symbol<'a>>> {
        if let (Symbol::Tuple(items), None) = (&value, star)
            && items.len() == count
        {
            return Ok(items.to_vec());
        }
        let fixed = (count - usize::from(star.is_some())) as i64;
        let value = self.whole(value, span)?;
        let all = self.op(Op::Unpack, [value, Atom::int(fixed), Atom::bool(star.is_some())], span);
        let item = |at: usize| {
            let from_end = at as i64 - count as i64;
            match star {
                Some(star) if at == star => {
                    let end = if from_end == -1 { Atom::NONE } else { Atom::int(from_end + 1) };
                    let middle = self.op(Op::GetSlice, [all.clone(), Atom::int(at as i64), end, Atom::NONE], span);
                    self.op(Op::ToList, [middle], span)
                }
                Some(star) if at > star => self.op(Op::GetItem, [all.clone(), Atom::int(from_end)], span),
                _ => self.op(Op::GetItem, [all.clone(), Atom::int(at as i64)], span),
            }
        };
        Ok((0..count).map(item).map(Symbol::Atom).collect())
    }

    pub fn augmented(&mut self, assign: &'a ast::StmtAugAssign, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(assign);
        let op = match assign.op {
            Operator::Add => Op::AddAssign,
            Operator::Sub => Op::SubAssign,
            Operator::Mult => Op::MulAssign,
            Operator::BitAnd => Op::AndAssign,
            Operator::BitOr => Op::OrAssign,
            Operator::BitXor => Op::XorAssign,
            other => operator(other, span)?,
        };
        let item = assign.target.as_subscript_expr().map(|item| self.item_target(item, frame)).transpose()?;
        let before = match &item {
            Some(item) => item.get(self, frame.span(&*assign.target)),
            None => self.value(&assign.target, frame)?,
        };
        let operand = self.value(&assign.value, frame)?;
        let after = self.op(op, [before, operand], span);
        match item {
            Some(item) => item.set(self, after, span),
            None => self.assign(&assign.target, after.into(), frame)?,
        }
        Ok(())
    }

    pub fn delete(&mut self, target: &'a Expr, frame: &Frame<'a>) -> Result<()> {
        let span = frame.span(target);
        match target {
            Expr::Name(name) => self.unbind(&name.id, frame.scope, span),
            Expr::Subscript(item) => {
                self.item_target(item, frame)?.apply(self, [Op::DelItem, Op::DelSlice], None, span);
                Ok(())
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().try_for_each(|target| self.delete(target, frame))
            }
            _ => Err(Fault::new(span, "cannot delete this").into()),
        }
    }
}
