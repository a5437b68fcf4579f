//! How much memory a run may use.

use std::fmt;
use std::str::FromStr;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::InputError;

/// An amount of memory. It is written as `500M` or `8G`, in powers of 1,024.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let lower = text.trim().to_ascii_lowercase();
        let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
        let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
        let power = ["k", "m", "g", "t"].iter().position(|name| *name == unit);
        match (number.trim().parse::<f64>(), power) {
            (Ok(number), Some(power)) if number > 0.0 => {
                Ok(Self((number * 1024f64.powi(power as i32 + 1)) as u64))
            }
            _ => Err(InputError::new("write a number and a unit, as in 500M or 8G")),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.div_ceil(1 << 20) {
            ..2 => write!(f, "{} kB", self.0.div_ceil(1 << 10)),
            megabytes @ 2..1024 => write!(f, "{megabytes} MB"),
            megabytes => write!(f, "{:.1} GB", megabytes as f64 / 1024.0),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// No point may need more.
    pub(super) each: u64,
    /// Points run side by side only while they need no more than this together.
    pub(super) together: u64,
}

impl Limits {
    /// The user's limit, or else that of the machine, its container and the process.
    pub(super) fn new(given: Option<Bytes>) -> Self {
        let (each, free) = given.map_or_else(detect, |Bytes(bytes)| (bytes, bytes));
        // The estimates are rough, and the tables need room too.
        Self { each, together: free / 4 * 3 }
    }
}

/// All the memory, and what is free of it.
fn detect() -> (u64, u64) {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    // A system that does not tell reports zero.
    let known = |bytes: u64| if bytes == 0 { u64::MAX } else { bytes };
    let container = system.cgroup_limits().map_or(0, |limits| limits.total_memory);
    let total = [system.total_memory(), container, address_space()]
        .map(known)
        .into_iter()
        .fold(u64::MAX, u64::min);
    (total, total.min(known(system.available_memory())))
}

/// What `ulimit -v` allows, or zero.
fn address_space() -> u64 {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_needs_its_unit() {
        let read = |text: &str| text.parse::<Bytes>().ok().map(|bytes| bytes.0);
        assert_eq!(["500M", "1.5 GiB", "2gb"].map(read), [500 << 20, 3 << 29, 2 << 30].map(Some));
        assert_eq!(["500", "0G", "-1G", "G", "nanG", "8 bananas"].map(read), [None; 6]);
    }
}
