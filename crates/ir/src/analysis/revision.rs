//! How the types keep up with a program that is being rewritten.

use super::{Type, Types};
use crate::{Atom, Tag, Temp};

impl Types {
    pub(crate) fn set(&mut self, temp: Temp, ty: Type) {
        self.found.temps[temp] = ty;
    }

    /// Notes that `temp` is now computed from these.
    pub(crate) fn set_operands(&mut self, temp: Temp, atoms: &[Atom]) {
        self.found.operands[temp] = atoms.iter().map(|atom| self.atom(atom)).collect();
    }

    /// Notes that `temp` now loads a local, which may have no value.
    pub(crate) fn doubt_assignment(&mut self, temp: Temp) {
        self.found.may_be_unassigned[temp] = true;
    }

    /// Notes that `new` is defined by a copy of the statement that defines `old`.
    pub(crate) fn copy(&mut self, old: Temp, new: Temp) {
        self.found.temps[new] = self.found.temps[old].clone();
        self.found.operands[new] = self.found.operands[old].clone();
        self.found.may_be_unassigned[new] = self.found.may_be_unassigned[old];
    }

    pub(crate) fn tuple_of(&mut self, items: &[Atom]) -> Type {
        let items = items.iter().map(|item| self.atom(item)).collect();
        self.heap.record(Tag::Tuple, items)
    }
}
