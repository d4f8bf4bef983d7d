//! Refusing work that would not fit in memory, before it is allocated.

use std::fs;

use crate::error::{Error, Result};

/// Requests below this are granted without asking the system.
const NEGLIGIBLE: f64 = 64e6;
/// What is assumed to be free where the system does not say.
const ASSUMED: f64 = 16e9;

/// Fails if `bytes` more would not fit. `what` is the subject of "... would take 30 GB".
pub(crate) fn ensure(bytes: f64, what: &str) -> Result<()> {
    if bytes < NEGLIGIBLE {
        return Ok(());
    }
    let free = free_bytes();
    if bytes <= free {
        return Ok(());
    }
    let (needed, free) = (bytes / 1e9, free / 1e9);
    Err(Error::limit(format!(
        "{what} would take {needed:.1} GB, past the limit of {free:.1} GB of free memory"
    )))
}

/// The least of the machine's, the container's and the process's allowance, as Linux tells them.
fn free_bytes() -> f64 {
    let number_after = |file: &str, key: &str| {
        let text = fs::read_to_string(file).ok()?;
        let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
        rest.split_whitespace().next()?.parse::<f64>().ok()
    };
    let in_use = |key| number_after("/proc/self/status", key).unwrap_or(0.0) * 1024.0;
    let allowances = [
        number_after("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes * 1024.0),
        number_after("/sys/fs/cgroup/memory.max", "").map(|cap| cap - in_use("VmRSS:")),
        number_after("/proc/self/limits", "Max address space").map(|cap| cap - in_use("VmSize:")),
    ];
    allowances.into_iter().flatten().reduce(f64::min).unwrap_or(ASSUMED)
}
