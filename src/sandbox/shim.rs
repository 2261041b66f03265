// SHIM: the whole file, with `pub use shim::Launch` and `UnixCell::start_on_descriptors` being `pub`.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};

use super::Cell;
use crate::error::Result;
use crate::model::Limits;

pub struct Launch<'a> {
    pub command: Vec<OsString>,
    pub limits: Limits,
    pub descriptors: &'a [BorrowedFd<'a>],
}

impl Cell {
    pub fn start(&mut self, launch: Launch<'_>) -> Result<()> {
        self.begin_run()?
            .start_on_descriptors(launch.command, launch.limits, launch.descriptors)
    }

    pub fn has_finished(&self) -> bool {
        self.has_ended()
    }
}

impl AsFd for Cell {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.native().as_fd()
    }
}
