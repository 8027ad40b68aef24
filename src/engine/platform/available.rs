//! How much more memory Linux would give this process before it ends one.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A version of control groups: its type of file system, its controller in `/proc/self/cgroup`, the
/// files of a group's limit and use, and what the names in `memory.stat` start with.
const VERSIONS: [[&str; 5]; 2] = [
    ["cgroup2", "", "memory.max", "memory.current", ""],
    [
        "cgroup",
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        "total_",
    ],
];

/// The least room in the machine and in each control group around the process. `/proc` and the
/// groups are looked for under `root`.
pub fn available(root: &Path) -> Option<u64> {
    let machine = number(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let groups = VERSIONS
        .iter()
        .flat_map(|&[kind, controller, limit, used, prefix]| {
            // A group need not have a limit of its own, and all the groups inside one share its limit.
            groups(root, kind, controller)
                .into_iter()
                .filter_map(move |group| {
                    let stat =
                        |name| number(&group.join("memory.stat"), &format!("{prefix}{name} "));
                    // The system gives back its cache of files on demand.
                    let cache: u64 = ["active_file", "inactive_file"]
                        .into_iter()
                        .filter_map(stat)
                        .sum();
                    let used = number(&group.join(used), "")?.saturating_sub(cache);
                    Some(number(&group.join(limit), "")?.saturating_sub(used))
                })
        });
    groups.chain(machine).min()
}

/// The number after `name` at the start of a line.
fn number(file: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The folder of the process's group, and of each around it that is mounted.
fn groups(root: &Path, kind: &str, controller: &str) -> Vec<PathBuf> {
    let read = |name| fs::read(root.join("proc/self").join(name)).unwrap_or_default();
    let [own, mounts] =
        ["cgroup", "mountinfo"].map(|name| String::from_utf8_lossy(&read(name)).into_owned());
    let has_controller = |list: &str| list.split(',').any(|name| name == controller);
    let own = own
        .lines()
        .find_map(|line| match Vec::from_iter(line.splitn(3, ':'))[..] {
            [_, controllers, path] if has_controller(controllers) => Some(Path::new(path)),
            _ => None,
        });
    let below_mount = |line: &str| match Vec::from_iter(line.split(' '))[..] {
        [_, _, _, top, point, .., "-", own_kind, _, options]
            if own_kind == kind && (controller.is_empty() || has_controller(options)) =>
        {
            let point = root.join(point.strip_prefix('/')?);
            let below = own?.strip_prefix(top).ok()?;
            Some(Vec::from_iter(
                below.ancestors().map(|group| point.join(group)),
            ))
        }
        _ => None,
    };
    mounts.lines().filter_map(below_mount).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The room in a machine with 8,192,000 bytes free and these files.
    fn room(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let machine = ("proc/meminfo", "MemFree: 1 kB\nMemAvailable:    8000 kB\n");
        for (path, text) in files.iter().chain([&machine]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available(root.path())
    }

    #[test]
    fn siblings_under_a_shared_limit_count_with_or_without_a_limit_file_in_the_leaf() {
        let mut files = vec![
            ("proc/self/cgroup", "0::/jobs/own\n"),
            (
                "proc/self/mountinfo",
                "46 36 0:42 / /groups rw,relatime shared:9 - cgroup2 cgroup2 rw\n",
            ),
            ("groups/jobs/memory.max", "1000\n"),
            ("groups/jobs/memory.current", "900\n"),
            (
                "groups/jobs/memory.stat",
                "anon 700\ninactive_file 150\nactive_file 50\n",
            ),
        ];
        assert_eq!(room(&files), Some(300));
        files.push(("groups/jobs/own/memory.current", "10\n"));
        for (limit, left) in [("max\n", 300), ("100\n", 90)] {
            files.push(("groups/jobs/own/memory.max", limit));
            assert_eq!(room(&files), Some(left));
        }
    }

    #[test]
    fn the_first_version_is_read_where_a_container_mounts_its_own_group() {
        let files = [
            (
                "proc/self/cgroup",
                "5:cpu,cpuacct:/\n4:memory:/box/own\n0::/\n",
            ),
            (
                "proc/self/mountinfo",
                "40 36 0:36 /box /groups/memory rw - cgroup cgroup rw,memory\n",
            ),
            ("groups/memory/memory.limit_in_bytes", "1000\n"),
            ("groups/memory/memory.usage_in_bytes", "900\n"),
            (
                "groups/memory/memory.stat",
                "inactive_file 5\ntotal_inactive_file 100\n",
            ),
            (
                "groups/memory/own/memory.limit_in_bytes",
                "9223372036854771712\n",
            ),
            ("groups/memory/own/memory.usage_in_bytes", "10\n"),
        ];
        assert_eq!(room(&files), Some(200));
        assert_eq!(room(&[]), Some(8_192_000));
    }
}
