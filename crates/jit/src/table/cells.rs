//! The cells of a table, while compiled code fills them on one thread or several.

use std::sync::atomic::{AtomicI64, AtomicU8, AtomicU16, AtomicU32, Ordering::Relaxed};

/// Cells that threads may read and write at once. Each access is to one whole cell, and a cell is only ever given its
/// final value, so a reader finds that or else the mark for an unknown one.
pub struct SharedCells<'a, C: TableCell>(&'a [C::Atomic]);

impl<C: TableCell> Clone for SharedCells<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: TableCell> Copy for SharedCells<'_, C> {}

impl<'a, C: TableCell> SharedCells<'a, C> {
    pub fn new(cells: &'a mut [C]) -> Self {
        const { assert!(size_of::<C>() == size_of::<C::Atomic>() && align_of::<C>() == align_of::<C::Atomic>()) };
        // SAFETY: an integer and its atomic type have the same layout, and the cells stay borrowed exclusively.
        Self(unsafe { std::slice::from_raw_parts(cells.as_mut_ptr().cast(), cells.len()) })
    }

    pub fn get(self, cell: usize) -> C {
        C::load(&self.0[cell])
    }

    pub(crate) fn set(self, cell: usize, value: C) {
        value.put(&self.0[cell]);
    }

    /// The address of the first cell, for code that touches at most `len` of them.
    pub(crate) fn address(self, len: usize) -> usize {
        self.0[..len].as_ptr().expose_provenance()
    }
}

/// An integer that compiled code can keep in a table.
pub trait TableCell: sealed::Sealed {}

mod sealed {
    pub trait Sealed: Copy {
        type Atomic: Sync;

        fn load(cell: &Self::Atomic) -> Self;

        fn put(self, cell: &Self::Atomic);
    }
}

macro_rules! cells {
    ($($cell:ty => $atomic:ty),*) => {$(
        impl TableCell for $cell {}

        impl sealed::Sealed for $cell {
            type Atomic = $atomic;

            #[inline]
            fn load(cell: &$atomic) -> Self {
                cell.load(Relaxed)
            }

            #[inline]
            fn put(self, cell: &$atomic) {
                cell.store(self, Relaxed);
            }
        }
    )*};
}

cells!(u8 => AtomicU8, u16 => AtomicU16, u32 => AtomicU32, i64 => AtomicI64);
