//! The memory limit of a container or a batch job, on Linux.

use std::fs;
use std::path::Path;

/// The lowest limit on our control group and those above it, in bytes. `root` is `/`.
pub(super) fn memory_limit(root: &Path) -> Option<u64> {
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    // Version 2 names no controller.
    let versions = [("", "memory.max"), ("memory", "memory.limit_in_bytes")];
    let lowest = |(controller, file): (&str, &str)| {
        let ours = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|it| it == controller).then_some(path)
        });
        let mount = root.join("sys/fs/cgroup").join(controller);
        let limit = |group| fs::read_to_string(mount.join(group).join(file)).ok();
        let above = Path::new(ours.unwrap_or_default().trim_start_matches('/')).ancestors();
        above.filter_map(|group| limit(group)?.trim().parse::<u64>().ok()).min()
    };
    versions.into_iter().filter_map(lowest).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_on_the_way_up_holds() {
        let limit = |files: &[(&str, &str)]| {
            let root = tempfile::tempdir().unwrap();
            for (name, text) in files {
                fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
                fs::write(root.path().join(name), text).unwrap();
            }
            memory_limit(root.path())
        };
        let second = [
            ("proc/self/cgroup", "0::/job/step/task\n"),
            ("sys/fs/cgroup/job/memory.max", "500\n"),
            ("sys/fs/cgroup/job/step/memory.max", "900\n"),
            ("sys/fs/cgroup/job/step/task/memory.max", "max\n"),
            ("sys/fs/cgroup/other/memory.max", "1\n"),
        ];
        let first = [
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/job/task\n0::/\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "700\n"),
        ];
        let container = [("sys/fs/cgroup/memory.max", "300\n")];
        assert_eq!([limit(&second), limit(&first), limit(&container)], [500, 700, 300].map(Some));
        assert_eq!(limit(&[]), None);
    }
}
