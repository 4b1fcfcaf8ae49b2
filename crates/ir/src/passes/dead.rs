//! Removes what has no effect, cannot fail, and gives a value that nothing reads.
//!
//! A store of an integer stays even if it is never loaded, for as long as the integer does. It costs nothing, and it is
//! where a proof finds the name of a variable.

use std::collections::{HashMap, HashSet};

use super::editor::{Editor, Uses, rewrite};
use crate::{Atom, Block, Expr, Local, Stmt, Tags, Temp, walk};

pub fn remove(editor: &mut Editor<'_>, body: &mut Block) -> bool {
    let (uses, mut readers) = (Uses::of(body), HashMap::new());
    walk(body, &mut |stmt| {
        let read = stmt.atoms().iter().filter_map(Atom::temp).filter(|_| !uses.only_names(stmt));
        read.for_each(|temp| *readers.entry(temp).or_default() += 1);
    });
    let mut sweep = Sweep { editor, readers, loaded: uses.loaded, gone: HashSet::new(), has_changed: false };
    sweep.backwards(body);

    let Sweep { editor, loaded, gone, mut has_changed, .. } = sweep;
    let mut needed = loaded.clone();
    let is_a_name = |value: &Atom| {
        value.temp().is_some_and(|temp| !gone.contains(&temp) && editor.types.temp(temp).may_be(Tags::INTEGER))
    };
    rewrite(body, &mut |stmt, out| match &stmt {
        Stmt::Store(local, value) if !loaded.contains(local) && !is_a_name(value) => has_changed = true,
        _ => {
            needed.extend(if let Stmt::Store(local, _) = stmt { Some(local) } else { None });
            out.push(stmt);
        }
    });
    rewrite(body, &mut |stmt, out| {
        out.extend((!matches!(&stmt, Stmt::Declare(local) if !needed.contains(local))).then_some(stmt))
    });
    has_changed
}

struct Sweep<'a, 'e> {
    editor: &'a Editor<'e>,
    readers: HashMap<Temp, usize>,
    loaded: HashSet<Local>,
    gone: HashSet<Temp>,
    has_changed: bool,
}

impl Sweep<'_, '_> {
    fn backwards(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block).into_iter().rev() {
            stmt.blocks_mut().for_each(|inner| self.backwards(inner));
            if !self.is_dead(&stmt) {
                block.push(stmt);
                continue;
            }
            stmt.atoms().iter().filter_map(Atom::temp).for_each(|temp| *self.readers.entry(temp).or_insert(1) -= 1);
            self.gone.extend(if let Stmt::Let(temp, ..) = stmt { Some(temp) } else { None });
            self.has_changed = true;
        }
        block.reverse();
    }

    fn is_dead(&self, stmt: &Stmt) -> bool {
        let Editor { program, types, .. } = self.editor;
        match stmt {
            Stmt::Let(temp, ..) if self.readers.get(temp).is_some_and(|&readers| readers > 0) => false,
            Stmt::Let(_, Expr::Global(id), _) => program.globals[id.index()].value.is_some(),
            Stmt::Let(_, Expr::Op(op, _), _) if op.changes_its_receiver() => false,
            Stmt::Let(..) => !types.may_fail(stmt),
            Stmt::If(..) | Stmt::For(..) => stmt.blocks().iter().all(|block| block.is_empty()) && !types.may_fail(stmt),
            _ => false,
        }
    }
}
