//! Rewrites the rules so that the ways of writing one game become the same plain loops, for every reader of the IR.
//!
//! ```text
//! def moves(a, b):                                   for k in range(1, a + 1):
//!     options = [(a - k, b) for k in ...]     ==>        yield a - k, b
//!     options += [(a, b - k) for k in ...]           for k in range(1, b + 1):
//!     return options                                     yield a, b - k
//! ```
//!
//! Each function gives the same results afterwards, and fails for the same arguments. Two things may differ: the order
//! and repeats of moves, and which of two failures is met first. The module's own code is left as it is.
//!
//! The program is analysed once. A statement that is copied takes its types along, so they stay true throughout.

mod dead;
pub(crate) mod editor;
mod fusion;
mod generators;
mod iterators;
mod records;
mod simplify;
mod streaming;
mod unrolling;

use editor::{Editor, rewrite, size};

use crate::{Atom, Block, Entry, Expr, Op, Program, Stmt, Tag, Temp, Types};

/// A function of more statements than this is left as it is, and none is made to grow past it.
const LARGEST_FUNCTION: usize = 4000;
/// One pass can open the way for another, as deep as helpers and collections are nested.
const MOST_ROUNDS: usize = 12;

/// A pass says whether it has changed the function.
type Pass = fn(&mut Editor<'_>, &mut Block) -> bool;

const RESTRUCTURING: [Pass; 7] = [
    generators::inline,
    generators::open_cells,
    iterators::count_places,
    streaming::stream_moves,
    unrolling::unroll,
    records::take_apart,
    fusion::fuse,
];

impl Program {
    /// The same rules, in fewer and plainer operations.
    pub fn optimised(mut self) -> Self {
        // The prover speaks of integers of any size, so nothing here may count on their fitting a word.
        let mut types = Types::unbounded(&self);
        if tells_equal_tuples_apart(&self, &types) {
            self.copy_slices(&types);
            return self;
        }
        let reached_from = |&entry: &Entry| self.reachable(self.entries[&entry]);
        let module: Vec<_> =
            self.entries.keys().filter(|&&entry| entry == Entry::Module).flat_map(reached_from).collect();
        let mut functions: Vec<_> = self.entries.keys().flat_map(reached_from).collect();
        functions.sort_unstable();
        functions.dedup();
        functions.retain(|id| !module.contains(id) && size(&self.functions[id.index()].body) <= LARGEST_FUNCTION);
        let mut labels = editor::unused_label(&self);
        // A function comes after the one that first names it, and is improved before it is inlined there.
        for id in functions.into_iter().rev() {
            let mut body = self.functions[id.index()].body.clone();
            let mut editor = Editor { program: &mut self, types: &mut types, labels: &mut labels, function: id };
            stacker::maybe_grow(1 << 20, 8 << 20, || improve(&mut editor, &mut body));
            self.functions[id.index()].body = body;
        }
        self
    }
}

impl Program {
    /// Gives each slice of a tuple items of its own. Two slices that shared theirs would pass for one object.
    fn copy_slices(&mut self, types: &Types) {
        for function in &mut self.functions {
            rewrite(&mut function.body, &mut |stmt, block| match stmt {
                Stmt::Let(copy, Expr::Op(Op::GetSlice, atoms), span)
                    if types.temp(copy).must_be(Tag::Tuple) && atoms[1..].iter().any(|bound| *bound != Atom::NONE) =>
                {
                    let [shared, list] = [0, 1].map(|nth| Temp(self.temps + nth));
                    self.temps += 2;
                    block.push(Stmt::Let(shared, Expr::Op(Op::GetSlice, atoms), span));
                    block.push(Stmt::Let(list, Expr::Op(Op::ToList, vec![Atom::Temp(shared)]), span));
                    block.push(Stmt::Let(copy, Expr::Op(Op::ToTuple, vec![Atom::Temp(list)]), span));
                }
                other => block.push(other),
            });
        }
    }
}

/// Whether the rules use `is` on tuples, which the passes make again at will.
fn tells_equal_tuples_apart(program: &Program, types: &Types) -> bool {
    program.entries.keys().flat_map(|&entry| program.statements(entry)).any(|stmt| {
        matches!(stmt, Stmt::Let(_, Expr::Op(Op::Is, atoms), _) if atoms.iter().all(|atom| types.atom(atom).may_be(Tag::Tuple)))
    })
}

fn improve(editor: &mut Editor<'_>, body: &mut Block) {
    tidy(editor, body);
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for pass in RESTRUCTURING {
            if size(body) <= LARGEST_FUNCTION && pass(editor, body) {
                tidy(editor, body);
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
}

fn tidy(editor: &mut Editor<'_>, body: &mut Block) {
    for _ in 0..MOST_ROUNDS {
        let has_changed = simplify::simplify(editor, body);
        if !(dead::remove(editor, body) || has_changed) {
            break;
        }
    }
}
