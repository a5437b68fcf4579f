//! How much memory a run may use: the user's limit, or the least of the machine's, its container's
//! and its job's.

use std::path::Path;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use std::{env, fmt, fs};

use cubenet_config::{InputError, Quantity};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// An amount of memory. It is written as any size is, or as Slurm writes it: `8G` is `8 GiB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let text = match text.trim() {
            bare if bare.ends_with(|letter| "kmgtKMGT".contains(letter)) => {
                bare.to_uppercase() + "iB"
            }
            text => text.to_owned(),
        };
        let bytes =
            Quantity::Bytes.value(&text).filter(|&bytes| bytes >= 1.0 && text.ends_with('B'));
        bytes.map(|bytes| Self(bytes as u64)).ok_or_else(|| {
            InputError::new("write a number and a unit, as in 500MB, 8GiB or, for the same, 8G")
        })
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.div_ceil(1 << 20) {
            ..2 => write!(f, "{} KiB", self.0.div_ceil(1 << 10)),
            megabytes @ 2..1024 => write!(f, "{megabytes} MiB"),
            megabytes => write!(f, "{:.1} GiB", megabytes as f64 / 1024.0),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// No point may need more.
    pub(crate) each: u64,
    /// Points run side by side only while they need no more than this together.
    pub(crate) together: u64,
}

impl Limits {
    /// The user's limit, or else that of the machine, its container, its job and the process.
    pub(crate) fn new(given: Option<Bytes>) -> Self {
        let (each, free) = given.map_or_else(recently_detected, |Bytes(bytes)| (bytes, bytes));
        // The estimates are rough, and the tables need room too.
        Self { each, together: free / 4 * 3 }
    }
}

/// A script may run thousands of small studies a second, and asking the system takes longer than some.
fn recently_detected() -> (u64, u64) {
    static LAST: Mutex<Option<(Instant, (u64, u64))>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|(when, _)| when.elapsed().as_secs() >= 1);
    last.get_or_insert_with(|| (Instant::now(), detect())).1
}

/// All the memory, and what is free of it.
fn detect() -> (u64, u64) {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    // A system that does not tell reports zero.
    let known = |bytes: u64| if bytes == 0 { u64::MAX } else { bytes };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = control_group(&groups, Path::new("/sys/fs/cgroup")).unwrap_or(0);
    let total = [system.total_memory(), container, slurm_job().unwrap_or(0), address_space()]
        .map(known)
        .into_iter()
        .fold(u64::MAX, u64::min);
    (total, total.min(known(system.available_memory())))
}

/// The least limit of the process's control group and of those above it. Slurm sets its own on the
/// job's group, several levels above the task's.
fn control_group(groups: &str, root: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(of_line).min()
}

/// What Slurm has granted, whether or not it enforces that.
fn slurm_job() -> Option<u64> {
    let number = |name: &str| env::var(name).ok()?.parse::<u64>().ok();
    let by_cores = || {
        let cores = number("SLURM_CPUS_ON_NODE").or(number("SLURM_CPUS_PER_TASK")).unwrap_or(1);
        number("SLURM_MEM_PER_CPU")?.checked_mul(cores)
    };
    number("SLURM_MEM_PER_NODE").or_else(by_cores)?.checked_mul(1 << 20)
}

/// What `ulimit -v` allows, or zero.
fn address_space() -> u64 {
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_a_job_is_found_above_its_task() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job_7/step_0/memory.max", "max"),
            ("slurm/job_7/memory.max", "500\n"),
            ("slurm/memory.max", "900\n"),
            ("memory/slurm/memory.limit_in_bytes", "300\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        assert_eq!(control_group("0::/slurm/job_7/step_0\n", root.path()), Some(500));
        assert_eq!(control_group("3:cpu:/other\n2:memory:/slurm/job_7\n", root.path()), Some(300));
        assert_eq!(control_group("0::/\n", root.path()), None);
    }

    #[test]
    fn a_size_needs_its_unit() {
        let read = |text: &str| text.parse::<Bytes>().ok().map(|bytes| bytes.0);
        assert_eq!(["500M", "1.5 GiB", "2MB"].map(read), [500 << 20, 3 << 29, 2_000_000].map(Some));
        assert_eq!(["500", "0G", "-1G", "G", "nanG", "8 bananas"].map(read), [None; 6]);
    }
}
