//! Operations on integers of 64 bits, inline.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use lastmove_ir::{Interval, Op, Tags, integer_result};
use lastmove_runtime::Tag;

use crate::emitter::{Emitter, Operand, Word};

fn condition(op: Op) -> Option<IntCC> {
    Some(match op {
        Op::Eq => IntCC::Equal,
        Op::Ne => IntCC::NotEqual,
        Op::Lt => IntCC::SignedLessThan,
        Op::Le => IntCC::SignedLessThanOrEqual,
        Op::Gt => IntCC::SignedGreaterThan,
        Op::Ge => IntCC::SignedGreaterThanOrEqual,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub fn inline_arithmetic(&mut self, op: Op, operands: &[Operand]) -> Option<Operand> {
        use Op::*;
        let is_inline = match operands {
            [_] => matches!(op, Neg | Pos | Int | Invert | Abs | Isqrt | BitLength | BitCount),
            [base, exponent] if op == Pow => base.number() == Some(2) || exponent.number() == Some(2),
            [_, _] => {
                matches!(op, Add | Sub | Mul | FloorDiv | Mod | Shl | Shr | And | Or | Xor | Min | Max)
                    || condition(op).is_some()
            }
            _ => matches!(op, Min | Max),
        };
        if !is_inline || !operands.iter().all(|operand| operand.ty.may_be(Tags::WORD)) {
            return None;
        }
        // An unknown value is nearly always an int and seldom a bool, and one tag is quicker to test than two.
        let word = |&operand: &Operand| {
            let word = self.require(operand, if operand.ty.is_unknown() { Tag::Int.into() } else { Tags::WORD });
            Operand { values: word.values.meet(Interval::WORD), ..word }
        };
        let operands: Vec<_> = operands.iter().map(word).collect();
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        Some(match op {
            Min | Max if operands.iter().all(|operand| operand.ty.must_be(Tag::Int)) => {
                let better = |best, other: &Operand| match op {
                    Min => self.b.ins().smin(best, other.data),
                    _ => self.b.ins().smax(best, other.data),
                };
                let best = operands[1..].iter().fold(a.data, better);
                self.tagged(Tag::Int, best)
            }
            Min | Max => operands[1..].iter().fold(a, |best, other| {
                let order = if op == Min { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                let better = self.b.ins().icmp(order, other.data, best.data);
                let head = self.b.ins().select(better, other.head, best.head);
                let data = self.b.ins().select(better, other.data, best.data);
                self.operand(head, data, best.ty | other.ty)
            }),
            And | Or | Xor => {
                let data = match op {
                    And => self.b.ins().band(a.data, b.data),
                    Or => self.b.ins().bor(a.data, b.data),
                    _ => self.b.ins().bxor(a.data, b.data),
                };
                // The result is a bool only if both are.
                const { assert!(Tag::Bool as u8 | Tag::Int as u8 == Tag::Int as u8) };
                Operand { head: self.b.ins().bor(a.head, b.head), data, ty: Tags::WORD, values: Interval::ALL }
            }
            _ if let Some(condition) = condition(op) => {
                let holds = self.b.ins().icmp(condition, a.data, b.data);
                self.boolean(holds)
            }
            _ => {
                let data = if operands.len() == 1 { self.unary(op, a) } else { self.binary(op, a, b) };
                let values = integer_result(op, &Vec::from_iter(operands.iter().map(|operand| operand.values)));
                Operand { values: values.unwrap_or(Interval::ALL), ..self.tagged(Tag::Int, data) }
            }
        })
    }

    fn unary(&mut self, op: Op, Operand { data: a, values, .. }: Operand) -> Word {
        let size = |this: &mut Self| if values.is_natural() { a } else { this.b.ins().iabs(a) };
        match op {
            Op::Neg | Op::Abs => {
                if values.contains(i64::MIN) {
                    let has_no_opposite = self.b.ins().icmp_imm_s(IntCC::Equal, a, i64::MIN);
                    self.overflow_if(has_no_opposite);
                }
                if op == Op::Neg { self.b.ins().ineg(a) } else { size(self) }
            }
            Op::Invert => self.b.ins().bnot(a),
            Op::Isqrt => {
                // Below 2^52 the correctly rounded root of a number under k * k stays under k.
                let is_large = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, a, 1 << 52);
                self.give_up_if(is_large);
                let real = self.b.ins().fcvt_from_sint(F64, a);
                let root = self.b.ins().sqrt(real);
                self.b.ins().fcvt_to_sint_sat(I64, root)
            }
            Op::BitLength => {
                let (size, bits) = (size(self), self.int(64));
                let zeros = self.b.ins().clz(size);
                self.b.ins().isub(bits, zeros)
            }
            Op::BitCount => {
                let size = size(self);
                self.b.ins().popcnt(size)
            }
            _ => a,
        }
    }

    fn binary(&mut self, op: Op, a: Operand, b: Operand) -> Word {
        let fits = integer_result(op, &[a.values, b.values]).is_some_and(|result| result.is_within(Interval::WORD));
        let (result, overflow) = match op {
            Op::Add if fits => return self.b.ins().iadd(a.data, b.data),
            Op::Sub if fits => return self.b.ins().isub(a.data, b.data),
            Op::Mul if fits => return self.b.ins().imul(a.data, b.data),
            Op::Add => self.b.ins().sadd_overflow(a.data, b.data),
            Op::Sub => self.b.ins().ssub_overflow(a.data, b.data),
            Op::Mul => self.b.ins().smul_overflow(a.data, b.data),
            Op::Pow if b.number() == Some(2) => return self.binary(Op::Mul, a, a),
            Op::Pow => {
                let one = self.literal(1i64.into(), Tag::Int.into());
                return self.binary(Op::Shl, one, b);
            }
            Op::Shl | Op::Shr => {
                if !b.values.is_within(Interval::new(0, 63)) {
                    let is_far = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, b.data, 63);
                    self.give_up_if(is_far);
                }
                if op == Op::Shr {
                    return self.b.ins().sshr(a.data, b.data);
                }
                let shifted = self.b.ins().ishl(a.data, b.data);
                if fits {
                    return shifted;
                }
                let back = self.b.ins().sshr(shifted, b.data);
                (shifted, self.b.ins().icmp(IntCC::NotEqual, back, a.data))
            }
            _ => return self.divide(op, a, b),
        };
        self.overflow_if(overflow);
        result
    }

    /// `//` or `%` by a positive number.
    fn divide(&mut self, op: Op, a: Operand, b: Operand) -> Word {
        match b.number() {
            Some(n @ 1..) if n.count_ones() == 1 && op == Op::Mod => return self.b.ins().band_imm_u(a.data, n - 1),
            Some(n @ 1..) if n.count_ones() == 1 => return self.b.ins().sshr_imm_u(a.data, i64::from(n.ilog2())),
            _ if b.values.low() > 0 => {}
            _ => {
                let is_not_positive = self.b.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, b.data, 0);
                self.give_up_if(is_not_positive);
            }
        }
        // Processors divide sooner in 32 bits. Division by a constant is turned into a product anyway.
        if b.number().is_none() && [a, b].iter().all(|n| n.values.is_within(Interval::new(0, u32::MAX))) {
            let [a, b] = [a, b].map(|n| self.b.ins().ireduce(I32, n.data));
            let result = if op == Op::Mod { self.b.ins().urem(a, b) } else { self.b.ins().udiv(a, b) };
            return self.b.ins().uextend(I64, result);
        }
        if a.values.is_natural() {
            return if op == Op::Mod { self.b.ins().urem(a.data, b.data) } else { self.b.ins().udiv(a.data, b.data) };
        }
        // For a negative a, the floor of a / b is ~(~a / b).
        let sign = self.b.ins().sshr_imm_u(a.data, 63);
        let size = self.b.ins().bxor(a.data, sign);
        let quotient = self.b.ins().udiv(size, b.data);
        let quotient = self.b.ins().bxor(quotient, sign);
        if op == Op::FloorDiv {
            return quotient;
        }
        let taken = self.b.ins().imul(quotient, b.data);
        self.b.ins().isub(a.data, taken)
    }
}
