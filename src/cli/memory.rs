//! The memory that the system allows: the machine's, a control group's, and address space under `ulimit -v`.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process can use before it is killed. A container limits the root control group, and Slurm or
/// systemd limits the process's own.
pub fn available() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let groups = own.into_iter().chain(system.cgroup_limits()).map(|group| group.total_memory);
    usize::try_from(groups.fold(system.total_memory(), u64::min)).ok().filter(|&bytes| bytes > 0)
}

/// The most memory that a budget may hand out. The rest is for code, stacks and tables as they are copied to grow.
pub fn room_in_address_space() -> usize {
    limit().map_or(usize::MAX, |limit| (limit.saturating_sub(64 << 20) / 4).max(2 << 20))
}

/// glibc reserves 64 MiB of addresses for each thread's heap, which can leave none to allocate from. A setting that
/// it reads at start-up makes threads share one heap, so under a limit the program starts again with that setting.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if limit().is_some()
        && std::env::var_os("MALLOC_ARENA_MAX").is_none()
        && let Ok(program) = std::env::current_exe()
    {
        use std::os::unix::process::CommandExt;
        // This returns only if it fails, and then the program goes on as it is.
        let _ =
            std::process::Command::new(program).args(std::env::args_os().skip(1)).env("MALLOC_ARENA_MAX", "1").exec();
    }
}

#[cfg(unix)]
fn limit() -> Option<usize> {
    rlimit::Resource::AS.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)?.try_into().ok()
}

#[cfg(not(unix))]
fn limit() -> Option<usize> {
    None
}
