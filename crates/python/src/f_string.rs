//! f-strings.

use lastmove_game::Span;
use lastmove_ir::{Atom, Op};
use ruff_python_ast as ast;

use crate::Result;
use crate::lowering::{Frame, Lowering};

impl<'a> Lowering<'a> {
    pub fn f_string(&mut self, text: &'a ast::ExprFString, span: Span, frame: &Frame<'a>) -> Result<Atom> {
        let mut pieces = Vec::new();
        for part in text.value.as_slice() {
            pieces.push(match part {
                ast::FStringPart::Literal(literal) => Atom::str(&literal.value),
                ast::FStringPart::FString(part) => self.interpolate(&part.elements, span, frame)?,
            });
        }
        Ok(self.concatenate(pieces, span))
    }

    fn interpolate(
        &mut self,
        elements: &'a ast::InterpolatedStringElements,
        span: Span,
        frame: &Frame<'a>,
    ) -> Result<Atom> {
        let mut pieces = Vec::new();
        for element in elements {
            let field = match element {
                ast::InterpolatedStringElement::Literal(literal) => {
                    pieces.push(Atom::str(&literal.value));
                    continue;
                }
                ast::InterpolatedStringElement::Interpolation(field) => field,
            };
            let value = self.value(&field.expression, frame)?;
            let mut operands = vec![match (field.conversion, &field.debug_text) {
                (ast::ConversionFlag::None, None) => value,
                (ast::ConversionFlag::Str, None) => self.op(Op::Str, [value], span),
                (ast::ConversionFlag::Repr, None) => self.op(Op::Repr, [value], span),
                _ => frame.refuse(field, "`=` and `!a` are not supported in an f-string", "write the text out")?,
            }];
            if let Some(spec) = &field.format_spec {
                operands.push(self.interpolate(&spec.elements, span, frame)?);
            }
            pieces.push(self.op(Op::Format, operands, frame.span(field)));
        }
        Ok(self.concatenate(pieces, span))
    }

    fn concatenate(&mut self, pieces: Vec<Atom>, span: Span) -> Atom {
        pieces.into_iter().reduce(|text, piece| self.op(Op::Add, [text, piece], span)).unwrap_or(Atom::str(""))
    }
}
