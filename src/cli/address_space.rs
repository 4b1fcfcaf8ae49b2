//! Running under a limit on address space, such as `ulimit -v`.

use std::process::Command;

/// The most memory that a budget may hand out. The rest is for code, stacks and tables as they are copied to grow.
pub fn room() -> usize {
    limit().map_or(usize::MAX, |limit| (limit.saturating_sub(64 << 20) / 4).max(2 << 20))
}

/// glibc reserves 64 MiB of addresses for each thread's heap, which can leave none to allocate from. A setting that
/// it reads at start-up makes threads share one heap, so under a limit the program starts again with that setting.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn share_one_heap(again: Option<Command>) {
    use std::os::unix::process::CommandExt;
    if let Some(mut again) = again.filter(|_| limit().is_some() && std::env::var_os("MALLOC_ARENA_MAX").is_none()) {
        // This returns only if it fails, and then the program goes on as it is.
        let _ = again.env("MALLOC_ARENA_MAX", "1").exec();
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn share_one_heap(_: Option<Command>) {}

#[cfg(unix)]
fn limit() -> Option<usize> {
    rlimit::Resource::AS.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)?.try_into().ok()
}

#[cfg(not(unix))]
fn limit() -> Option<usize> {
    None
}
