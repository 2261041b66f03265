//! Runs programs under limits and shut off from the machine. It reports facts, never verdicts.
//!
//! # Theory of operation
//!
//! The grader never starts a program itself: a child inherits its parent's peak memory, and
//! forking a large parent is slow. It asks a [`Cell`] to. A cell sets up its isolation once and
//! then runs one program on case after case. One case goes like this:
//!
//! 1. [`Sandbox::open`] gives a cell that sees what a [`View`] names. The first call makes the
//!    scratch folder, and finds out how much isolation the machine gives.
//! 2. [`Sandbox::input_file`] and [`Sandbox::output_file`] make the standard streams. They are
//!    files, as on judges, so no pipe can fill up and block.
//! 3. [`Cell::start_on_files`] starts the program, and the cell holds it to its limits. In a
//!    dialogue, [`Cell::start_piped`] connects it to [`Pipes`] instead.
//! 4. [`Cell::finish`] returns an [`Execution`], once the program and all that it started are gone.
//! 5. A cell that [is clean](Cell::is_clean) serves the next case. One whose folders were touched
//!    is dropped, so that every case starts in an empty folder.
//!
//! What depends on the operating system lies behind the traits in [`backend`]. [`unix`] implements
//! them for Linux and macOS, and another system would be one more folder beside it.

mod backend;
mod cell;
mod disturbance;
mod execution;
mod inputs;
mod pause;
mod piped;
mod protection;
mod scratch;
mod sys;
#[cfg(test)]
mod tests;
mod unix;
mod view;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use cell::Cell;
pub use disturbance::{Ceiling, Disturbance, Resource, Trap};
pub use execution::{Breach, Execution, Status};
pub use pause::PauseClock;
pub use piped::Pipes;
pub use protection::{Policy, Protection};
pub use scratch::Folder;
pub use sys::ignores_hang_up;
pub use view::{LONG_STDERR, PROGRAM_DIR, View};

use self::backend::Backend;
use self::inputs::{Input, SpareInputs};
use self::scratch::Scratch;
use crate::error::{Context, Error, Result, refuse};
use crate::files::Blob;
use crate::model::{Isolation, Limits, MB};

/// The backend for the system that this build runs on.
type Native = unix::Unix;

/// Processes and threads of one program, together.
pub const MOST_TASKS: u64 = 256;
/// What a program may keep in its working and temporary folders.
pub const FOLDER_BYTES: u64 = 256 * MB;
/// A disk with less room than this may already have refused a write.
const LEAST_FREE_DISK: u64 = 64 * 1024;

/// The bytes of memory that programs can still take, where the system tells.
pub fn available_memory() -> Option<u64> {
    Native::available_memory()
}

/// The cores that we may use, with the hardware threads of one core counted once, where the
/// system tells.
pub fn physical_cores() -> Option<usize> {
    Native::physical_cores()
}

/// The user's own limits that leave programs less than `limits` promise.
pub fn ceilings_below(limits: &Limits) -> Vec<Ceiling> {
    Native::ceilings_below(limits)
}

/// Hands out cells, folders and streams. Nothing is set up until the first program needs it.
#[derive(Debug)]
pub struct Sandbox {
    policy: Policy,
    hidden: Vec<PathBuf>,
    resources: OnceLock<Result<Resources>>,
    protection: OnceLock<Protection>,
    spare_inputs: SpareInputs,
}

/// What a sandbox holds from its first use on.
#[derive(Debug)]
struct Resources {
    // Dropped first: the backend's clean-up then finds nothing left to do.
    scratch: Scratch,
    backend: Native,
}

impl Resources {
    fn create(parent: &Path) -> io::Result<Self> {
        let scratch = Scratch::create(parent)?;
        let backend = Native::start(&scratch)?;
        Ok(Self { scratch, backend })
    }
}

impl Sandbox {
    /// A sandbox that keeps `hidden` and the home folder out of sight, even where they lie among
    /// the system's files.
    pub fn new(policy: Policy, mut hidden: Vec<PathBuf>) -> Self {
        if let Some(home) = std::env::home_dir() {
            hidden.push(home);
        }
        Self {
            policy,
            hidden,
            resources: OnceLock::new(),
            protection: OnceLock::new(),
            spare_inputs: SpareInputs::default(),
        }
    }

    fn resources(&self) -> Result<&Resources> {
        let created = self.resources.get_or_init(|| {
            let parent = std::env::temp_dir();
            Resources::create(&parent)
                .trying_to(&format!("make a scratch folder in {}", parent.display()))
        });
        created.as_ref().map_err(Clone::clone)
    }

    /// A fresh folder that does not outlive gradekit, however that ends.
    pub fn folder(&self) -> Result<Folder> {
        let scratch = &self.resources()?.scratch;
        scratch.folder().trying_to("make a scratch folder")
    }

    /// The isolation that programs get here. The first call finds it by opening trial cells.
    pub fn protection(&self) -> &Protection {
        self.protection.get_or_init(|| {
            let try_level = |level| self.open_at(&View::default(), level)?.wait_until_ready();
            Protection::find(self.policy, try_level, Native::partial_isolation)
        })
    }

    /// Fails unless files and network are shut off, or the user chose to do without.
    pub fn require_protection(&self) -> Result<()> {
        if self.policy == Policy::None {
            return Ok(());
        }
        // Without a scratch folder no level works, and that is not for want of isolation.
        self.resources()?;
        let protection = self.protection();
        if !protection.shuts_off_files_and_network {
            refuse!(
                "this machine cannot shut programs off from your files and the network ({}).\n\
                 `gradekit doctor` says how to get isolation; `--isolation none` runs them with your own rights",
                protection.obstacle.as_deref().unwrap_or("no Landlock")
            );
        }
        Ok(())
    }

    /// For where permissions alone keep programs from the answers. A toolchain that only root can
    /// reach then cannot be started.
    pub fn obey_permissions(&self) -> Result<()> {
        self.resources()?.backend.obey_permissions();
        Ok(())
    }

    /// The isolation that a program with this view gets.
    pub fn level_of(&self, view: &View) -> Isolation {
        if view.users_own {
            Isolation::None
        } else {
            self.protection().level
        }
    }

    /// Refuses a `folder` of a course's that is hidden, or part of something hidden. Libraries may lie
    /// inside the home folder. What is hidden inside `folder` stays so.
    pub fn check_may_show(&self, folder: &Path) -> Result<()> {
        let home = std::env::home_dir();
        for hidden in &self.hidden {
            let Ok(real) = hidden.canonicalize() else {
                continue;
            };
            let is_home = home.as_ref() == Some(hidden);
            if folder == real || (folder.starts_with(&real) && !is_home) {
                refuse!(
                    "`read_only` names {}, but programs must not see {}; name a folder that holds only libraries",
                    folder.display(),
                    hidden.display()
                );
            }
        }
        Ok(())
    }

    /// A new cell. It is returned while it still sets itself up.
    pub fn open(&self, view: &View) -> Result<Cell> {
        self.open_at(view, self.level_of(view))
    }

    fn open_at(&self, view: &View, level: Isolation) -> Result<Cell> {
        let Resources { scratch, backend } = self.resources()?;
        let opened = backend.open_cell(scratch, view, &self.hidden, level);
        opened.map(Cell::new).trying_to("start the sandbox")
    }

    /// A nameless file for a program to write up to `limit` bytes to. A file, as on judges: Node
    /// loses output that it writes to a pipe just before `process.exit()`.
    pub fn output_file(&self, limit: u64) -> Result<File> {
        let file = self.resources()?.backend.stream_file(limit);
        file.trying_to("make a file for a program's output")
    }

    /// A nameless copy of `content`, so that a program can neither change nor locate the original.
    pub fn input_file(&self, content: &Blob) -> Result<File> {
        let file = self.output_file(content.len())?;
        fill_and_seal(file, content).trying_to("copy a program's input")
    }

    /// As [`Sandbox::input_file`], but a large `content` that is given again is not copied again.
    pub fn lend_input(&self, content: &Blob) -> Result<Input<'_>> {
        self.spare_inputs.lend(content, || self.input_file(content))
    }

    /// Fails where a program's output or files may have been cut short, even if it ended well.
    pub fn check_room(&self, execution: &Execution, limits: &Limits) -> Result<()> {
        if let Some(cut @ Disturbance::Ceiling(ceiling)) = execution.disturbance
            && ceiling.on == Resource::FileSize
            && execution.output_bytes >= ceiling.amount
        {
            return Err(Error::internal(cut.to_string()));
        }
        let root = self.resources()?.scratch.root();
        let used_disk = execution.used_disk || !Native::keeps_stream_in_memory(limits.output);
        if used_disk && Native::free_disk(root).is_some_and(|free| free < LEAST_FREE_DISK) {
            return Err("the disk is full")
                .trying_to(&format!("keep a program's files in {}", root.display()));
        }
        Ok(())
    }
}

fn fill_and_seal(mut file: File, content: &Blob) -> io::Result<File> {
    content.each_chunk(|chunk| file.write_all(chunk))?;
    file.rewind()?;
    Native::seal(file)
}
