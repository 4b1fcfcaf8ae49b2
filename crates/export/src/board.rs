//! Finds a law that depends on a question's board.
//!
//! A program holds the law alone. It never runs `start`, and nothing clears the module's variables between its cases.

use lastmove_ir::{Entry, Expr, GlobalId, Program, Stmt, Tag, Types};

/// The name of a variable that `start` may store into and that the file's `law` uses, if there is one.
pub fn used_by(program: &Program, law: Entry) -> Option<&str> {
    let of_start = globals(program, Entry::Start);
    let mut shared = globals(program, law).into_iter().filter(|id| of_start.contains(id)).peekable();
    shared.peek()?;
    let types = Types::of(program);
    let may_change = |&id: &GlobalId| {
        let held = types.global(id);
        // What changes inside a function is its cache, which is the same for every question.
        let is_changed =
            !held.must_be(Tag::Closure) && types.objects_within(held).iter().any(|object| types.is_changed(object));
        program.globals[id.index()].reassigned || is_changed
    };
    shared.find(may_change).map(|id| program.globals[id.index()].name.as_str())
}

fn globals(program: &Program, entry: Entry) -> Vec<GlobalId> {
    let global = |stmt: &Stmt| match *stmt {
        Stmt::StoreGlobal(id, _) | Stmt::Let(_, Expr::Global(id), _) => Some(id),
        _ => None,
    };
    program.statements(entry).into_iter().filter_map(global).collect()
}
