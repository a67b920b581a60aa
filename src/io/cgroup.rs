//! The memory limit of a container or a batch job, on Linux.

use std::fs;
use std::path::Path;

use procfs::ProcessCGroup;

/// The lowest limit on `groups` and on those above them, in bytes. They lie under `mount`.
pub(super) fn memory_limit(groups: &[ProcessCGroup], mount: &Path) -> Option<u64> {
    let lowest = |group: &ProcessCGroup| {
        let (mount, file) = match &group.controllers[..] {
            // Version 2 names no controller.
            [] => (mount.to_owned(), "memory.max"),
            names => (mount.join(names.join(",")), "memory.limit_in_bytes"),
        };
        let above = Path::new(group.pathname.trim_start_matches('/')).ancestors();
        let limits = above.flat_map(|group| fs::read_to_string(mount.join(group).join(file)));
        limits.flat_map(|limit| limit.trim().parse::<u64>()).min()
    };
    let has_memory = |group: &&ProcessCGroup| {
        group.controllers.is_empty() || group.controllers.iter().any(|name| name == "memory")
    };
    groups.iter().filter(has_memory).filter_map(lowest).min()
}

#[cfg(test)]
mod tests {
    use procfs::{FromRead, ProcessCGroups};

    use super::*;

    #[test]
    fn the_lowest_limit_on_the_way_up_holds() {
        let limit = |groups: &str, files: &[(&str, &str)]| {
            let mount = tempfile::tempdir().unwrap();
            for (name, text) in files {
                fs::create_dir_all(mount.path().join(name).parent().unwrap()).unwrap();
                fs::write(mount.path().join(name), text).unwrap();
            }
            memory_limit(&ProcessCGroups::from_read(groups.as_bytes()).unwrap().0, mount.path())
        };
        let second = [
            ("job/memory.max", "500\n"),
            ("job/step/memory.max", "900\n"),
            ("job/step/task/memory.max", "max\n"),
            ("other/memory.max", "1\n"),
        ];
        assert_eq!(limit("0::/job/step/task\n", &second), Some(500));
        let first = [("memory/job/memory.limit_in_bytes", "700\n")];
        assert_eq!(limit("5:cpu:/\n4:memory:/job/task\n0::/\n", &first), Some(700));
        assert_eq!(limit("0::/\n", &[("memory.max", "300\n")]), Some(300));
        assert_eq!(limit("0::/\n", &[]), None);
    }
}
