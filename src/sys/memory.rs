//! How much memory this process may use.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The machine's memory in bytes, or the limit of a container or a batch job if that is less.
pub(crate) fn usable() -> u64 {
    let only_ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let bytes = match System::new_with_specifics(only_ram).total_memory() {
        // Only Linux without `/proc` does not say, and then no bound is known.
        0 => u64::MAX,
        bytes => bytes,
    };
    #[cfg(target_os = "linux")]
    if let Some(limit) = cgroup::own_limit() {
        return bytes.min(limit);
    }
    bytes
}

/// A size as `--memory` reads it, rounded up: `900K`, `64M`, `4G`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    let (kibibytes, mebibytes) = (bytes.div_ceil(1 << 10), bytes.div_ceil(1 << 20));
    match mebibytes {
        _ if kibibytes < 1024 => format!("{kibibytes}K"),
        _ if mebibytes % 1024 == 0 => format!("{}G", mebibytes / 1024),
        _ => format!("{mebibytes}M"),
    }
}

/// Linux limits memory by control groups, which form a tree. A limit binds every group below it:
/// Slurm, for one, limits a job's group and runs the program in a group further down.
///
/// sysinfo's `cgroup_limits` reads only the root of the tree, and so would miss such a limit.
#[cfg(target_os = "linux")]
mod cgroup {
    use std::fs;
    use std::path::Path;

    use procfs::ProcessCGroup;
    use procfs::process::Process;

    /// The least limit that binds this process.
    pub(super) fn own_limit() -> Option<u64> {
        let groups = Process::myself().ok()?.cgroups().ok()?;
        groups.0.iter().filter_map(|group| limit(group, Path::new("/sys/fs/cgroup"))).min()
    }

    /// The least limit on `group` and its ancestors, with the groups mounted at `mount`.
    fn limit(group: &ProcessCGroup, mount: &Path) -> Option<u64> {
        // Version 2 has one tree, which names no controller. Version 1 has a tree for each.
        let (tree, file) = match group.controllers.join(",").as_str() {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        // A group without a limit has no such file, or the word `max` in it.
        let read =
            |group| fs::read_to_string(tree.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.pathname.trim_start_matches('/')).ancestors().filter_map(read).min()
    }

    #[cfg(test)]
    mod tests {
        use procfs::{FromRead, ProcessCGroups};

        use super::*;

        #[test]
        fn an_ancestor_group_bounds_its_children() {
            let mount = tempfile::tempdir().unwrap();
            for (file, text) in [
                ("batch/memory.max", "1048576\n"),
                ("batch/job/memory.max", "max\n"),
                ("memory/batch/memory.limit_in_bytes", "2097152\n"),
                ("memory/batch/job/memory.limit_in_bytes", "9223372036854771712\n"),
            ] {
                let path = mount.path().join(file);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            let limit_of = |line: &str| {
                limit(&ProcessCGroups::from_read(line.as_bytes()).unwrap().0[0], mount.path())
            };
            assert_eq!(limit_of("0::/batch/job"), Some(1 << 20));
            assert_eq!(limit_of("4:memory:/batch/job"), Some(2 << 20));
            assert_eq!(limit_of("0::/elsewhere"), None);
            assert_eq!(limit_of("1:cpu:/batch/job"), None);
        }
    }
}

#[test]
fn sizes_round_up() {
    assert_eq!([1, (64 << 20) + 1, 4 << 30].map(format_bytes), ["1K", "65M", "4G"]);
}
