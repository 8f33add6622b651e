//! How much memory this process may use.

use std::path::Path;

/// Assumed where the operating system does not say.
const FALLBACK_BYTES: u64 = 4 << 30;

/// The machine's memory or the container's limit, whichever is less.
pub(crate) fn installed() -> u64 {
    physical().unwrap_or(FALLBACK_BYTES).min(container_limit().unwrap_or(u64::MAX))
}

#[cfg(unix)]
fn physical() -> Option<u64> {
    // SAFETY: `sysconf` only reads its argument.
    let query = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    query(libc::_SC_PHYS_PAGES)?.checked_mul(query(libc::_SC_PAGESIZE)?)
}

#[cfg(not(unix))]
fn physical() -> Option<u64> {
    None
}

fn container_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    cgroup_limit(&groups, Path::new("/sys/fs/cgroup"))
}

/// The least limit on this process's control groups and their ancestors, in version 1 or 2.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (folder, file) = match controllers {
            "" => ("", "memory.max"),
            "memory" => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(root.join(folder).join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ancestor_group_bounds_its_children() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("batch/job")).unwrap();
        std::fs::write(root.path().join("batch/memory.max"), "1048576\n").unwrap();
        std::fs::write(root.path().join("batch/job/memory.max"), "max\n").unwrap();
        assert_eq!(cgroup_limit("0::/batch/job\n", root.path()), Some(1 << 20));
        assert_eq!(cgroup_limit("0::/elsewhere\n", root.path()), None);
    }
}
