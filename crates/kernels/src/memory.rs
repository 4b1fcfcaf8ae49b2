//! Large arrays, counted against the budget.

use lastmove_game::{Limit, Reservation};
use rayon::prelude::*;

/// Fewer bytes are written sooner than a thread is woken.
const LEAST_SHARE: usize = 4 << 20;

/// An empty vector with room for `len` items.
pub fn room<T>(len: usize, memory: &mut Reservation) -> Result<Vec<T>, Limit> {
    let mut items = Vec::new();
    grow(&mut items, len, memory)?;
    Ok(items)
}

/// Most of its time goes on fresh pages, which the threads of a pool share if it is called from one.
pub fn filled<T: Clone + Send>(item: T, len: usize, memory: &mut Reservation) -> Result<Vec<T>, Limit> {
    let (mut items, share) = (room(len, memory)?, LEAST_SHARE / size_of::<T>());
    match rayon::current_thread_index() {
        Some(_) if len > share => items.par_extend(rayon::iter::repeat_n(item, len).with_min_len(share)),
        _ => items.resize(len, item),
    }
    Ok(items)
}

/// Like [`filled`], but the pages that are never written cost nothing.
pub fn zeroed<T: Clone + From<u8>>(len: usize, memory: &mut Reservation) -> Result<Vec<T>, Limit> {
    // `vec!` aborts where the system has no memory, so that is tried first.
    drop(room::<T>(len, memory)?);
    let zeros = vec![T::from(0); len];
    prefer_huge_pages(zeros.as_ptr().addr(), size_of_val(&zeros[..]));
    Ok(zeros)
}

/// Makes room for `more` items.
#[inline]
pub fn grow<T>(items: &mut Vec<T>, more: usize, memory: &mut Reservation) -> Result<(), Limit> {
    if items.capacity() - items.len() < more {
        memory.make_room(items, more)?;
        prefer_huge_pages(items.as_ptr().addr(), items.capacity() * size_of::<T>());
    }
    Ok(())
}

/// Where a position takes nanoseconds, faulting its memory in by small pages is a third of the time.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages(address: usize, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 4 << 20 {
        // Whole pages, so that the allocator's mapping is not cut in two and can still be moved without a copy.
        let (start, length) = (std::ptr::without_provenance_mut(address / PAGE * PAGE), bytes + address % PAGE);
        // SAFETY: this advice changes no byte and no permission, and a refusal is harmless.
        unsafe { libc::madvise(start, length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_address: usize, _bytes: usize) {}
