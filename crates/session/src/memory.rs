//! How much memory to use where the user has not said.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Half of what this process can use before it is killed, in bytes.
pub fn default_memory() -> usize {
    available().map_or(2 << 30, |bytes| bytes / 2)
}

/// A container limits the root control group, and Slurm or systemd limits the process's own.
fn available() -> Option<usize> {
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
