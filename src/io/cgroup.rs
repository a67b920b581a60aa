//! The memory limit of a container or a batch job, on Linux.

use std::fs;
use std::path::Path;

use procfs::ProcessCGroup;

/// The lowest limit on `groups` and on those above them, in bytes. They lie under `mount`.
pub(super) fn memory_limit(groups: &[ProcessCGroup], mount: &Path) -> Option<u64> {
    groups.iter().filter_map(|group| limit_on(group, mount)).min()
}

/// The lowest limit on one group and on those above it. `None` if it does not control memory.
fn limit_on(group: &ProcessCGroup, mount: &Path) -> Option<u64> {
    let (root, file) = match &group.controllers[..] {
        // Version 2 names no controller.
        [] => (mount.to_owned(), "memory.max"),
        names if names.iter().any(|name| name == "memory") => {
            (mount.join(names.join(",")), "memory.limit_in_bytes")
        }
        _ => return None,
    };
    let folders = Path::new(group.pathname.trim_start_matches('/')).ancestors();
    folders.filter_map(|folder| read_limit(&root.join(folder).join(file))).min()
}

/// The number of bytes in a limit's file. `None` if the file is missing, or says `max`.
fn read_limit(path: &Path) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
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
