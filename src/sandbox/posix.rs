//! The platform that plain POSIX gives: limits through process groups and `wait4`, and no
//! isolation. Time and memory are known only once a program has ended.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::execution::Usage;
use super::sys;
use super::wire::Plan;
use crate::model::Isolation;

pub const ADOPTS_ORPHANS: bool = false;
pub const HAS_MEMORY_FILES: bool = false;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn available_memory() -> Option<u64> {
    None
}

pub fn physical_cores() -> Option<usize> {
    None
}

pub fn can_become_nobody() -> bool {
    false
}

pub fn partial_protection() -> (bool, Vec<String>) {
    (false, Vec::new())
}

pub fn memory_file() -> Option<File> {
    None
}

/// The file is a nameless copy, so a program that changes it harms nothing.
pub fn seal(file: File) -> io::Result<File> {
    Ok(file)
}

pub fn fork_supervisor(plan: &Plan) -> io::Result<Option<Pid>> {
    if plan.level == Isolation::None {
        sys::fork()
    } else {
        Err(io::Error::other("isolation needs Linux"))
    }
}

pub fn build_file_system(plan: &Plan) -> io::Result<PathBuf> {
    Ok(plan.folder.clone().into())
}

pub struct Footprint;

impl Footprint {
    pub fn new() -> Self {
        Self
    }

    pub fn shrink(&self) {}
}

pub struct Confinement;

pub fn confine(_: &Plan) -> io::Result<Confinement> {
    Ok(Confinement)
}

impl Confinement {
    pub fn enter(&self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Meter {}

impl Meter {
    pub fn measure(&mut self, reaped_cpu: Duration, _memory_limit: u64) -> Usage {
        Usage {
            cpu: reaped_cpu,
            ..Usage::default()
        }
    }

    pub fn waited(&self) -> Duration {
        Duration::ZERO
    }
}

pub fn signal_descendants(_: Signal) {}

pub fn freeze_and_measure_stack() -> u64 {
    0
}

pub fn is_reading() -> bool {
    true
}
