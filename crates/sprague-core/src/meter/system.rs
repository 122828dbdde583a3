//! What the system lets this process use: the machine's memory, its cgroup and its `ulimit`s.
//!
//! Only Linux says. Elsewhere the files are missing, and nothing is known to bound the process.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;

const MIB: u64 = 1 << 20;
/// For the program itself, and the grain to which its size is rounded so that runs agree.
const PROGRAM: u64 = 16 * MIB;
/// The address space of one thread: the largest stack that an engine asks for, and malloc's arena.
const THREAD: u64 = (128 + 64) * MIB;

/// The most that a budget may allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ceiling {
    pub bytes: u64,
    pub threads: usize,
    /// What sets `bytes`, and its own size.
    pub source: Option<(&'static str, u64)>,
}

/// It is read once, when the first budget is made.
pub(super) static CEILING: LazyLock<Ceiling> = LazyLock::new(|| {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    Ceiling::read(&|path| read_to_string(path).ok(), ulimits(), &cores)
});

/// `ulimit -v` and `ulimit -d`.
type Ulimits = [Option<u64>; 2];

#[cfg(target_os = "linux")]
fn ulimits() -> Ulimits {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current)
}

#[cfg(not(target_os = "linux"))]
fn ulimits() -> Ulimits {
    [None; 2]
}

type Files<'a> = &'a dyn Fn(&Path) -> Option<String>;

impl Ceiling {
    pub fn read(files: Files, [space, data]: Ulimits, cores: &dyn Fn() -> usize) -> Self {
        let text = |path: &str| files(Path::new(path)).unwrap_or_default();
        let (status, machine) = (text("/proc/self/status"), text("/proc/meminfo"));
        let kib = |text: &str, label| number_after(text, label).map(|count| count << 10);
        let beside_program = |limit: u64, label| {
            let used = kib(&status, label).unwrap_or(0).next_multiple_of(PROGRAM);
            limit.saturating_sub(used.max(PROGRAM))
        };

        let mut ceiling = Self { bytes: u64::MAX, threads: usize::MAX, source: None };
        let swap = kib(&machine, "SwapTotal:").unwrap_or(0);
        for (name, limit) in [
            ("the machine's memory", kib(&machine, "MemTotal:").map(|bytes| bytes + swap)),
            ("the cgroup's limit", cgroup_limit(files)),
        ] {
            let Some(limit) = limit else { continue };
            ceiling.lower(beside_program(limit, "RssAnon:"), name, limit);
        }
        // These count what is mapped, touched or not, so threads get up to half.
        for (name, limit, used) in
            [("the `ulimit -v`", space, "VmSize:"), ("the `ulimit -d`", data, "VmData:")]
        {
            let Some(limit) = limit else { continue };
            let room = beside_program(limit, used);
            let threads = (room / 2 / THREAD).clamp(1, cores().max(2) as u64);
            ceiling.threads = ceiling.threads.min(threads as usize);
            ceiling.lower(room - (threads * THREAD).min(room / 2), name, limit);
        }
        ceiling
    }

    /// A question may pass its limit by a fifth before it is stopped, so a quarter stays free.
    fn lower(&mut self, room: u64, name: &'static str, limit: u64) {
        let bytes = (room / 4 * 3 / MIB).max(1) * MIB;
        if bytes < self.bytes {
            (self.bytes, self.source) = (bytes, Some((name, limit)));
        }
    }
}

/// The number that follows `label` at the start of a line.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The least limit on this process's cgroup and those around it, in either version.
fn cgroup_limit(files: Files) -> Option<u64> {
    let groups = files(Path::new("/proc/self/cgroup"))?;
    let mounts = files(Path::new("/proc/self/mountinfo"))?;
    let has_memory = |list: &str| list.split(',').any(|name| name == "memory");
    let limit_under = |mount: &str| {
        let (place, filesystem) = mount.split_once(" - ")?;
        let mut place = place.split(' ').skip(3);
        let (root, folder) = (place.next()?, Path::new(place.next()?));
        let (is_v2, names): (_, &[_]) = match filesystem.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => (true, &["memory.max", "memory.high"]),
            ["cgroup", _, options] if has_memory(options) => (false, &["memory.limit_in_bytes"]),
            _ => return None,
        };
        let group = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            (if is_v2 { controllers.is_empty() } else { has_memory(controllers) }).then_some(group)
        })?;
        // A container has only its own part of the tree mounted.
        let below = Path::new(group).strip_prefix(root).ok()?;
        let paths = below
            .ancestors()
            .flat_map(|group| names.iter().map(move |name| folder.join(group).join(name)));
        paths.filter_map(|path| files(&path)?.trim().parse::<u64>().ok()).min()
    };
    mounts.lines().filter_map(limit_under).min()
}

#[cfg(test)]
mod tests {
    use super::{Ceiling, MIB, Ulimits};

    fn ceiling(files: &[(&str, &str)]) -> Ceiling {
        ceiling_under([None; 2], files)
    }

    fn ceiling_under(ulimits: Ulimits, files: &[(&str, &str)]) -> Ceiling {
        let machine = [
            ("/proc/meminfo", "MemTotal:  8388608 kB\nSwapTotal:  0 kB\n"),
            ("/proc/self/status", "VmSize:\t 30000 kB\nRssAnon:\t 900 kB\nVmData:\t 2000 kB\n"),
        ];
        let read = |path: &std::path::Path| {
            let file = files.iter().chain(&machine).find(|(name, _)| path == *name)?;
            Some(file.1.to_owned())
        };
        Ceiling::read(&read, ulimits, &|| 64)
    }

    #[test]
    fn the_tightest_of_nested_cgroups_counts() {
        let found = ceiling(&[
            ("/proc/self/cgroup", "0::/job/step/task\n"),
            ("/proc/self/mountinfo", "30 2 0:5 / /cg rw shared:9 - cgroup2 cgroup2 rw\n"),
            ("/cg/job/step/task/memory.max", "max\n"),
            ("/cg/job/step/memory.max", "2147483648\n"),
            ("/cg/job/memory.max", "1073741824\n"),
            ("/cg/other/memory.max", "1000\n"),
        ]);
        assert_eq!((found.bytes, found.source), (756 * MIB, Some(("the cgroup's limit", 1 << 30))));
        assert_eq!(found.threads, usize::MAX);
    }

    #[test]
    fn a_container_of_version_1_sees_its_group_at_the_mount() {
        let mounts = "37 3 0:3 /box/7 /cg/cpu rw - cgroup cgroup rw,cpu\n\
                      40 3 0:6 /box/7 /cg/memory rw - cgroup cgroup rw,memory\n\
                      46 3 0:9 / /cg/unified rw - cgroup2 cgroup2 rw\n";
        let under = |limit| {
            ceiling(&[
                ("/proc/self/cgroup", "5:cpu:/elsewhere\n4:memory:/box/7\n0::/\n"),
                ("/proc/self/mountinfo", mounts),
                ("/cg/memory/memory.limit_in_bytes", limit),
            ])
        };
        assert_eq!(under("268435456\n").bytes, 180 * MIB);
        assert_eq!(under("9223372036854771712\n").source, Some(("the machine's memory", 8 << 30)));
    }

    #[test]
    fn a_ulimit_leaves_room_for_threads() {
        let under = |space, data| {
            let found = ceiling_under([space, data], &[]);
            (found.bytes / MIB, found.threads, found.source.unwrap().0)
        };
        assert_eq!(under(Some(2 << 30), None), (792, 5, "the `ulimit -v`"));
        assert_eq!(under(Some(2 << 30), Some(272 * MIB)), (96, 1, "the `ulimit -d`"));
        assert_eq!(under(Some(1000), None), (1, 1, "the `ulimit -v`"));
    }

    #[test]
    fn a_system_that_says_nothing_bounds_nothing() {
        assert_eq!(Ceiling::read(&|_| None, [None; 2], &|| 1).bytes, u64::MAX);
    }
}
