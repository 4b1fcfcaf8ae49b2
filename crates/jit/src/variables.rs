//! Cranelift's variables, each used again once its value is no longer needed.
//!
//! Cranelift keeps a word for every pair of a variable and a block, so a variable for each temp would take memory
//! that grows as the square of a function's length.

use cranelift_codegen::ir::types::I64;
use cranelift_frontend::{FunctionBuilder, Variable};

#[derive(Default)]
pub struct Variables {
    /// Those whose values are needed later, which a generator keeps in its frame while it waits.
    pub live: Vec<Variable>,
    spare: Vec<Variable>,
}

impl Variables {
    pub fn take(&mut self, b: &mut FunctionBuilder) -> Variable {
        let variable = self.spare.pop().unwrap_or_else(|| b.declare_var(I64));
        self.live.push(variable);
        variable
    }

    /// The order of those taken before `variable` stays as it is.
    pub fn release(&mut self, variable: Variable) {
        let at = self.live.iter().rposition(|&other| other == variable);
        self.spare.extend(at.map(|at| self.live.swap_remove(at)));
    }

    /// How many have been declared.
    pub fn count(&self) -> usize {
        self.live.len() + self.spare.len()
    }
}
