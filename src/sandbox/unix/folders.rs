//! The folders that a program can write to, and whether it has.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use crate::os::{self, Stamp};

/// The working folder, inside a cell's folder.
pub const WORK: &str = "work";
/// The program's own files, beside the working folder.
pub const PROGRAM: &str = "program";

/// A cell's folder and the working folder in it, with how they looked when new.
pub struct Folders {
    outer: File,
    working: File,
    when_new: [Option<Appearance>; 2],
}

/// All that changes when an entry is added to a folder, or the folder itself is altered.
#[derive(PartialEq)]
struct Appearance {
    stamp: Stamp,
    mode: u32,
}

impl Appearance {
    fn of(folder: &File) -> Option<Self> {
        let metadata = folder.metadata().ok()?;
        Some(Self {
            stamp: os::stamp(&metadata),
            mode: metadata.mode(),
        })
    }
}

impl Folders {
    /// Must come before the confinement, under which times cannot be set.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let outer = File::open(folder)?;
        let working = File::open(folder.join(WORK))?;
        // Time stamps are coarse, but any change moves them away from this one.
        outer.set_modified(SystemTime::UNIX_EPOCH)?;
        working.set_modified(SystemTime::UNIX_EPOCH)?;
        let when_new = [&outer, &working].map(Appearance::of);
        Ok(Self {
            outer,
            working,
            when_new,
        })
    }

    /// The open working folder.
    pub fn working(&self) -> &File {
        &self.working
    }

    /// Whether both are as they were made.
    pub fn are_untouched(&self) -> bool {
        [&self.outer, &self.working].map(Appearance::of) == self.when_new
    }
}
