//! Takes the module's data back to how the module left it, in time that depends on what has changed since.
//!
//! Each question must find the module fresh, but ten thousand questions cannot each run its sieve again. So once the
//! module has run, the context takes a *checkpoint*. An object from before it has its bytes saved in a journal when it
//! is first changed, and is then stamped as born at the checkpoint, so that later changes cost nothing more. To roll
//! back, the saved bytes are written back, newest first, and all that was allocated since the checkpoint is freed.

use std::cell::Cell;
use std::mem::MaybeUninit;

use lastmove_game::{Budget, Reservation};

use crate::arena::Mark;
use crate::{Context, Value};

/// An object in the arena whose bytes can change.
pub(crate) trait Changeable: Sized {
    /// The call in which it was made.
    fn born(&self) -> &Cell<u64>;

    /// Saves the memory outside the object itself that a change to it can overwrite.
    fn save_contents(&self, _journal: &mut Journal) {}
}

pub(crate) struct Journal {
    /// The start and the length of each run of `bytes`, in the order saved.
    places: Vec<(*mut MaybeUninit<u8>, usize)>,
    bytes: Vec<MaybeUninit<u8>>,
    memory: Reservation,
    /// Something could not be saved, for want of memory.
    is_incomplete: bool,
}

impl Journal {
    pub fn new(budget: &Budget) -> Self {
        Self { places: Vec::new(), bytes: Vec::new(), memory: budget.reservation(), is_incomplete: false }
    }

    /// How many runs of bytes are saved.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Saves `count` items, which must lie in the arena from before the checkpoint.
    pub fn save<T>(&mut self, start: *const T, count: usize) {
        let (start, length) = (start.cast_mut().cast::<MaybeUninit<u8>>(), count * size_of::<T>());
        let room = self.memory.make_room(&mut self.places, 1).and(self.memory.make_room(&mut self.bytes, length));
        if room.is_err() {
            self.is_incomplete = true;
            return;
        }
        self.places.push((start, length));
        // SAFETY: the items are in the arena, and any byte of it can be read as one that may be uninitialised.
        self.bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(start, length) });
    }

    fn undo(&mut self) {
        while let Some((start, length)) = self.places.pop() {
            let rest = self.bytes.len() - length;
            // SAFETY: what lies before the checkpoint is never freed, and between calls nothing refers to it.
            unsafe { start.copy_from_nonoverlapping(self.bytes[rest..].as_ptr(), length) };
            self.bytes.truncate(rest);
        }
    }
}

/// The state of a context to which it can go back, apart from what the journal holds.
pub(crate) struct Checkpoint {
    arena: Mark,
    lasting: Mark,
    globals: Vec<Value>,
    trees: usize,
}

impl Context {
    /// Makes the present state the one to go back to. It is to be called once, between calls.
    pub fn take_checkpoint(&mut self) {
        let (arena, lasting) = (self.arena.mark(), self.lasting.mark());
        self.checkpoint = Some(Checkpoint { arena, lasting, globals: self.globals.clone(), trees: self.trees.len() });
        self.checkpoint_call = self.call;
        self.call += 1;
    }

    /// Goes back to the checkpoint, between calls, and says whether it could.
    #[must_use]
    pub fn roll_back(&mut self) -> bool {
        let Some(checkpoint) = self.checkpoint.as_ref().filter(|_| !self.journal.is_incomplete) else { return false };
        self.journal.undo();
        self.arena.free_since(checkpoint.arena);
        self.lasting.free_since(checkpoint.lasting);
        self.globals.copy_from_slice(&checkpoint.globals);
        self.trees.truncate(checkpoint.trees);
        self.kept_trees = checkpoint.trees;
        self.totals = Default::default();
        true
    }

    /// To be called before any bytes of `object` change.
    #[inline]
    pub(crate) fn preserve(&mut self, object: &impl Changeable) {
        if object.born().get() < self.checkpoint_call {
            self.journal.save(object, 1);
            object.save_contents(&mut self.journal);
            object.born().set(self.checkpoint_call);
        }
    }
}
