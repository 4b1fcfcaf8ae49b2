//! What makes `f is f` true, though a function becomes a new closure wherever it is used as a value.
//!
//! Each run of a `def` or a `lambda` has an identity, which its closures carry. For a function of a module that is a
//! number. Any other gets a new cell, and since few are ever used as values, the unused cells are then removed.

use std::collections::HashSet;

use lastmove_game::Span;
use lastmove_ir::{Atom, Block, Op, Stmt, Temp, walk};

use crate::lowering::Lowering;

impl Lowering<'_> {
    /// The identity of a function that is defined at most once.
    pub fn lasting_identity(&mut self) -> Atom {
        Atom::int(self.temp().0.into())
    }

    pub fn new_identity(&mut self) -> Atom {
        let cell = self.op(Op::Cell, [], Span::default());
        if let Atom::Temp(temp) = cell {
            self.identities.insert(temp);
        }
        cell
    }

    pub fn remove_unused_identities(&mut self) {
        let mut unused = std::mem::take(&mut self.identities);
        for function in &self.program.functions {
            walk(&function.body, &mut |stmt| {
                for atom in stmt.atoms() {
                    if let Atom::Temp(temp) = atom {
                        unused.remove(temp);
                    }
                }
            });
        }
        self.program.functions.iter_mut().for_each(|function| remove(&mut function.body, &unused));
    }
}

fn remove(block: &mut Block, unused: &HashSet<Temp>) {
    block.retain(|stmt| !matches!(stmt, Stmt::Let(temp, ..) if unused.contains(temp)));
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| remove(inner, unused));
}
