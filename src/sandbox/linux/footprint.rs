//! A program's peak memory starts at the resident size of the process that starts it. So the
//! supervisor keeps its own small, by giving back the code that it has finished with.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::ops::Range;

use crate::sandbox::sys;

/// An optimised build stays below this from case to case, and so pays for no page twice.
const TOLERATED: u64 = 2 * crate::model::MB;
const STRIPE: usize = 32 * 1024;

pub struct Footprint {
    /// Mapped from files and never written, so the kernel can bring any page back.
    code: Vec<Range<usize>>,
    peak_control: Option<File>,
}

impl Footprint {
    /// Must come before the confinement, which shuts these files off.
    pub fn new() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let is_code = |line: &&str| {
            line.contains(" /") && (line.contains(" r-xp ") || line.contains(" r--p 00000000 "))
        };
        let ranges = maps
            .lines()
            .filter(is_code)
            .filter_map(super::meter::address_range);
        let code = Vec::from_iter(ranges.map(|(start, end)| start as usize..end as usize));
        // One fault maps up to 2 MB of a cached file, but never more than one mapping.
        let stripe = STRIPE.max(rustix::param::page_size());
        for range in &code {
            range
                .clone()
                .step_by(2 * stripe)
                .for_each(|start| sys::set_apart(&(start..range.end.min(start + stripe))));
        }
        let peak_control = OpenOptions::new()
            .write(true)
            .open("/proc/self/clear_refs")
            .ok();
        Self { code, peak_control }
    }

    /// Runs just before each program starts, on the supervisor's memory: nothing here may allocate.
    pub fn shrink(&self) {
        if sys::own_peak_memory() <= TOLERATED {
            return;
        }
        self.code.iter().for_each(sys::release_code);
        // 5 resets the peak to the present size; see proc_pid_clear_refs(5).
        let _ = self
            .peak_control
            .as_ref()
            .map(|mut control| control.write(b"5"));
    }
}
