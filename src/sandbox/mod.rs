//! Runs programs under limits and shut off from the machine. It reports facts, never verdicts.
//!
//! Programs are started by a small helper process, never by the grader: a child inherits its
//! parent's peak memory, and forking a large parent is slow. One helper, a [`Cell`], sets up its
//! confinement once and then runs one program on case after case.

mod cell;
mod execution;
mod helper;
mod piped;
mod scratch;
mod sys;
mod view;
mod wire;

// The seam between platforms: both modules offer the same items.
#[cfg_attr(all(target_os = "linux", not(portable_sandbox)), path = "linux/mod.rs")]
#[cfg_attr(
    not(all(target_os = "linux", not(portable_sandbox))),
    path = "posix.rs"
)]
mod platform;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::OnceLock;

use clap::ValueEnum;

pub use cell::{Cell, Launch};
pub use execution::{Breach, Execution, Status};
pub use piped::Pipes;
pub use platform::{available_memory, physical_cores};
pub use scratch::Folder;
pub use view::{PROGRAM_DIR, View};

use self::scratch::Scratch;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{Isolation, Limits, MB};

/// Processes and threads of one program, together.
pub const MOST_TASKS: u64 = 256;
const MOST_OPEN_FILES: u64 = 1024;
/// What a program may keep in its working and temporary folders.
pub const FOLDER_BYTES: u64 = 256 * MB;
/// Standard streams up to this size live in memory, and larger ones on disk.
const LARGEST_STREAM_IN_MEMORY: u64 = 64 * MB;
/// The user and group that programs run as when gradekit runs as root.
const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Policy {
    /// The best that this machine gives, with a warning below `full`
    #[default]
    Auto,
    /// Stop unless files and network are shut off
    Required,
    /// Landlock and seccomp without namespaces
    Partial,
    /// Only the limits
    None,
}

/// The isolation that programs get here.
#[derive(Debug, Clone)]
pub struct Protection {
    pub level: Isolation,
    pub shuts_off_files_and_network: bool,
    /// What `partial` leaves open.
    pub gaps: Vec<String>,
    /// Why the level is not `full`.
    pub obstacle: Option<String>,
}

impl Protection {
    fn none(obstacle: Option<String>) -> Self {
        Self {
            level: Isolation::None,
            shuts_off_files_and_network: false,
            gaps: Vec::new(),
            obstacle,
        }
    }
}

/// Nothing is set up until the first program needs it.
#[derive(Debug)]
pub struct Sandbox {
    policy: Policy,
    hidden: Vec<PathBuf>,
    scratch: OnceLock<Result<Scratch>>,
    protection: OnceLock<Protection>,
}

impl Sandbox {
    /// `hidden` stays out of sight even where it lies among the system's files. So does the home folder.
    pub fn new(policy: Policy, mut hidden: Vec<PathBuf>) -> Self {
        hidden.extend(std::env::home_dir());
        Self {
            policy,
            hidden,
            scratch: OnceLock::new(),
            protection: OnceLock::new(),
        }
    }

    fn scratch(&self) -> Result<&Scratch> {
        let create = || {
            Scratch::create().trying_to(&format!(
                "make a scratch folder in {}",
                std::env::temp_dir().display()
            ))
        };
        self.scratch
            .get_or_init(create)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// A fresh folder that does not outlive gradekit, however that ends.
    pub fn folder(&self) -> Result<Folder> {
        self.scratch()?.folder().trying_to("make a scratch folder")
    }

    pub fn protection(&self) -> &Protection {
        self.protection.get_or_init(|| {
            let attempt = |level| {
                Cell::open_at(self, &View::default(), level)
                    .and_then(|mut cell| cell.wait_until_ready())
            };
            let obstacle = match self.policy {
                Policy::None => return Protection::none(None),
                Policy::Partial => None,
                Policy::Auto | Policy::Required => match attempt(Isolation::Full) {
                    Ok(()) => {
                        return Protection {
                            level: Isolation::Full,
                            shuts_off_files_and_network: true,
                            ..Protection::none(None)
                        };
                    }
                    Err(obstacle) => Some(obstacle.to_string()),
                },
            };
            match attempt(Isolation::Partial) {
                Ok(()) => {
                    let (shuts_off_files_and_network, gaps) = platform::partial_protection();
                    Protection {
                        level: Isolation::Partial,
                        shuts_off_files_and_network,
                        gaps,
                        obstacle,
                    }
                }
                Err(last) => Protection::none(obstacle.or(Some(last.to_string()))),
            }
        })
    }

    /// Fails unless files and network are shut off, or the user chose to do without.
    pub fn require_protection(&self) -> Result<()> {
        if self.policy != Policy::None {
            self.scratch()?;
        }
        let protection = self.protection();
        if self.policy != Policy::None && !protection.shuts_off_files_and_network {
            refuse!(
                "this machine cannot shut programs off from your files and the network ({}).\n\
                 `gradekit doctor` says how to get isolation; `--isolation none` runs them with your own rights",
                protection.obstacle.as_deref().unwrap_or("no Landlock")
            );
        }
        Ok(())
    }

    pub fn level_of(&self, view: &View) -> Isolation {
        if view.users_own {
            Isolation::None
        } else {
            self.protection().level
        }
    }

    pub fn open(&self, view: &View) -> Result<Cell> {
        Cell::open_at(self, view, self.level_of(view))
    }

    /// A nameless file for a program to write up to `limit` bytes to. A file, as on judges: Node
    /// loses output that it writes to a pipe just before `process.exit()`.
    pub fn output_file(&self, limit: u64) -> Result<File> {
        let spool = &self.scratch()?.spool();
        let create = || -> io::Result<File> {
            if let Some(file) =
                platform::memory_file().filter(|_| limit <= LARGEST_STREAM_IN_MEMORY)
            {
                return Ok(file);
            }
            let file = tempfile::tempfile_in(spool)?;
            file.set_permissions(PermissionsExt::from_mode(0o666))?;
            Ok(file)
        };
        create().trying_to("make a file for a program's output")
    }

    /// Fails where a full disk may have cut a program's output or files short.
    pub fn check_room(&self, execution: &Execution, limits: &Limits) -> Result<()> {
        let uses_disk = limits.output > LARGEST_STREAM_IN_MEMORY
            || !platform::HAS_MEMORY_FILES
            || execution.used_disk;
        let root = self.scratch()?.root();
        if uses_disk
            && rustix::fs::statvfs(root).is_ok_and(|disk| disk.f_bavail * disk.f_frsize < 64 * 1024)
        {
            return Err("the disk is full")
                .trying_to(&format!("keep a program's files in {}", root.display()));
        }
        Ok(())
    }

    /// A nameless copy of `content`, so that a program can neither change nor locate the original.
    pub fn input_file(&self, content: &Blob) -> Result<File> {
        let mut file = self.output_file(content.len())?;
        let fill = move || -> io::Result<File> {
            content.each_chunk(|chunk| file.write_all(chunk))?;
            file.rewind()?;
            platform::seal(file)
        };
        fill().trying_to("copy a program's input")
    }
}
