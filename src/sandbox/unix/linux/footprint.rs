//! A program's peak memory starts at the resident size of the process that starts it. So the
//! supervisor keeps its own small, by giving back the code that it has finished with.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::ops::Range;

use super::procfs;
use crate::model::MB;
use crate::sandbox::sys;

/// An optimised build stays below this from case to case, and so pays for no page twice. It needs
/// about 2.3 MB. Once it outgrows this, each case takes a third longer; `cargo bench -- start`
/// shows that.
const TOLERATED: u64 = 3 * MB;
/// The most code that one page fault is to bring back.
const STRIPE: usize = 32 * 1024;
/// Resets the peak to the present size; see proc_pid_clear_refs(5).
const RESET_PEAK: &[u8] = b"5";

/// The means to shrink the supervisor.
pub struct Footprint {
    /// Mapped from files and never written, so the kernel can bring any page back.
    code: Vec<Range<usize>>,
    clear_refs: Option<File>,
}

impl Footprint {
    /// Must come before the confinement, which shuts these files off.
    pub fn new() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let code: Vec<_> = maps
            .lines()
            .filter(|line| is_code(line))
            .filter_map(procfs::address_range)
            .collect();
        for mapping in &code {
            split_into_stripes(mapping);
        }
        let clear_refs = OpenOptions::new().write(true).open("/proc/self/clear_refs");
        Self {
            code,
            clear_refs: clear_refs.ok(),
        }
    }

    /// Runs just before each program starts, on the supervisor's memory: nothing here may allocate.
    pub fn shrink(&self) {
        if sys::linux::own_peak_memory() <= TOLERATED {
            return;
        }
        for mapping in &self.code {
            sys::linux::release_code(mapping);
        }
        if let Some(mut clear_refs) = self.clear_refs.as_ref() {
            let _ = clear_refs.write(RESET_PEAK);
        }
    }
}

/// Whether a line of `maps` is a file's code, or the constants at its start. Later read-only parts
/// were written to by the loader, and would lose that.
fn is_code(line: &str) -> bool {
    let is_from_file = line.contains(" /");
    is_from_file && (line.contains(" r-xp ") || line.contains(" r--p 00000000 "))
}

/// One fault maps up to 2 MB of a cached file, but never more than one mapping. Setting every
/// other stripe apart makes each stripe a mapping.
fn split_into_stripes(mapping: &Range<usize>) {
    let stripe = STRIPE.max(rustix::param::page_size());
    for start in mapping.clone().step_by(2 * stripe) {
        let end = mapping.end.min(start + stripe);
        sys::linux::set_apart(&(start..end));
    }
}
