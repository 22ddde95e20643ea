//! The memory that this process may take on the host.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes: the machine's, or less in a container or under `ulimit -v`.
pub(crate) fn limit() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.total_memory() + system.total_swap()).filter(|&it| it > 0);
    let container = system.cgroup_limits().map(|it| it.total_memory + it.free_swap);
    let unmapped =
        address_space().map(|limit| limit.saturating_sub(mapped(&mut system).unwrap_or(0)));
    [machine, container, unmapped].into_iter().flatten().min().unwrap_or(u64::MAX)
}

fn mapped(system: &mut System) -> Option<u64> {
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    Some(system.process(own)?.virtual_memory())
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
