//! Code that tests the inferred types as it runs: see [`crate::Compiled::checked`].

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use lastmove_ir::{Const, Op, Tags, Type};
use lastmove_runtime::native;

use crate::emitter::{Emitter, Operand};

impl Emitter<'_> {
    /// Fails unless the value has one of the type's tags and, if it is a word, is in its interval.
    pub fn check_type(&mut self, value: Operand, ty: &Type) {
        if !self.is_checked {
            return;
        }
        let Ok(message) = self.constant(&Const::Str("an inferred type is wrong".into())) else { return };
        let (value, (low, high)) = (Operand { ty: Tags::ANY | ty.tags(), ..value }, ty.values().words().into_inner());
        let (wrong, right) = (self.cold_block(), self.next_block());
        let has_other_tag = self.is_not(value, ty.tags());
        self.branch_if(has_other_tag, wrong);
        let is_no_word = self.is_not(value, Tags::WORD);
        self.branch_if(is_no_word, right);
        for (condition, end) in [(IntCC::SignedLessThan, low), (IntCC::SignedGreaterThan, high)] {
            let is_outside = self.b.ins().icmp_imm_s(condition, value.data, end);
            self.branch_if(is_outside, wrong);
        }
        self.b.ins().jump(right, &[]);
        self.enter(wrong);
        self.native(native(Op::Fail), &[message], Tags::ANY);
        self.impossible();
        self.enter(right);
    }
}
