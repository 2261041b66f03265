//! The seam between the sandbox and an operating system.
//!
//! A [`Backend`] opens cells, a [`BackendCell`] runs programs, and [`BackendPipes`] connect a
//! running program to the grader. No descriptor, handle or process id crosses the seam.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::disturbance::Ceiling;
use super::execution::{Breach, Execution};
use super::protection::PartialIsolation;
use super::scratch::Scratch;
use super::view::View;
use crate::error::Result;
use crate::model::{Isolation, Limits};

/// One operating system's way to isolate programs.
///
/// However the grader ends, even when it is killed, the backend ends every program and removes
/// the scratch folder. An error from a backend is always ours or the machine's: whatever a program
/// does comes back as an [`Execution`].
pub trait Backend: Sized + Send + Sync {
    type Cell: BackendCell;

    /// Takes charge of a new, empty scratch folder.
    fn start(scratch: &Scratch) -> io::Result<Self>;

    /// Begins to set up a cell whose programs see `view`, and nothing of `hidden` or of the rest
    /// of the scratch folder. A level that the machine cannot give is an error, here or in
    /// [`BackendCell::wait_until_ready`], and never a weaker cell.
    fn open_cell(
        &self,
        scratch: &Scratch,
        view: &View,
        hidden: &[PathBuf],
        level: Isolation,
    ) -> io::Result<Self::Cell>;

    /// From now on, no program gets past a file's permissions, not even to reach its toolchain.
    fn obey_permissions(&self);

    /// What a cell at [`Isolation::Partial`] achieves on this machine.
    fn partial_isolation() -> PartialIsolation;

    /// An empty, nameless file for up to `size` bytes, which a program in any cell can use.
    fn stream_file(&self, size: u64) -> io::Result<File>;

    /// Whether such a file takes no room on the disk.
    fn keeps_stream_in_memory(size: u64) -> bool;

    /// Makes a filled stream file read-only, as far as the system can.
    fn seal(file: File) -> io::Result<File>;

    /// A sealed file for another program, as it was when it was sealed. `None` where the program
    /// before may have changed it.
    fn reopen_sealed(file: &File) -> Option<File>;

    /// The bytes that can still be written under `folder`.
    fn free_disk(folder: &Path) -> Option<u64>;

    /// The limits that the grader was started under and that leave less than `limits` promise.
    fn ceilings_below(limits: &Limits) -> Vec<Ceiling>;

    /// The bytes of memory that programs can still take.
    fn available_memory() -> Option<u64>;

    /// The cores that we may use, with the hardware threads of one core counted once.
    fn physical_cores() -> Option<usize>;
}

/// A place that runs one program at a time, and holds it to its limits unasked.
///
/// The caller keeps to this order: `wait_until_ready` once, and then for each run a `start_…`
/// followed by `finish` or `abandon`. The other calls about a run come between those two.
pub trait BackendCell: Sized + Send {
    type Pipes: BackendPipes;

    /// Returns when the cell is set up, or says why it cannot be.
    fn wait_until_ready(&mut self) -> Result<()>;

    /// Where the grader finds the program's working folder.
    fn working_folder(&self) -> &Path;

    /// Starts a program on `files`: its standard input, its standard output, and up to three more.
    fn start_on_files(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        files: &[&File],
    ) -> Result<()>;

    /// Starts a program whose standard input and output are pipes, with up to three more files.
    fn start_piped(
        &mut self,
        command: Vec<OsString>,
        limits: Limits,
        attached: &[&File],
    ) -> Result<Self::Pipes>;

    /// Waits until the program has ended, for `timeout` at most, and tells whether it has.
    fn wait_for_end(&self, timeout: Duration) -> bool;

    /// Waits, for `timeout` at most, until one of the programs has printed, has ended, or has
    /// room for input that waits. It may return early.
    fn wait_for_any(programs: &[Awaited<'_, Self>], timeout: Duration);

    /// Whether the program waits for its standard input. Where the system cannot tell, it does.
    fn is_reading(&mut self) -> Result<bool>;

    /// Ends the program, with `reason` as its breach. It does no harm if it has just ended.
    fn stop(&self, reason: Breach) -> Result<()>;

    /// Waits until the program and all that it started are gone.
    fn finish(&mut self) -> Result<Finished>;

    /// Ends the program and all that it started, with no result. The cell is of no use afterwards.
    fn abandon(&mut self);
}

/// The grader's ends of one program's standard input and output. No call blocks, and neither side
/// ever writes to a closed pipe.
pub trait BackendPipes {
    /// What the program has printed since the last call.
    fn read_available(&mut self) -> Vec<u8>;

    /// Whether the program has closed its output, and all of that has been read.
    fn is_output_closed(&self) -> bool;

    /// Passes on as much of `bytes` as fits, and returns how much that was.
    fn write_some(&mut self, bytes: &[u8]) -> usize;

    /// Lets the program read the end of its input.
    fn close_input(&mut self);
}

/// One program that [`BackendCell::wait_for_any`] waits for.
pub struct Awaited<'a, C: BackendCell> {
    pub pipes: &'a C::Pipes,
    /// `None` where its end is known already, so that only its last output is of interest.
    pub running_in: Option<&'a C>,
    pub has_input_waiting: bool,
}

/// How a run ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub execution: Execution,
    /// The cell's folders are as they were made, so it can serve another case.
    pub is_clean: bool,
}
