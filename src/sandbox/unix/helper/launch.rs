//! Starting one program.

use std::convert::Infallible;
use std::ffi::{CString, OsStr, OsString};
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::reaper;
use crate::model::Limits;
use crate::sandbox::sys::{self, Strings};
use crate::sandbox::unix::ceilings::{self, MOST_OPEN_FILES};
use crate::sandbox::unix::kernel::Confinement;
use crate::sandbox::unix::wire::CellSetup;

/// The kernel's CPU limit counts in whole seconds, and must come well after the supervisor's.
const CPU_BACKSTOP_SECONDS: u64 = 2;
/// A file cannot be run while it is open for writing, as it is for a moment in any process that
/// the grader forked while it wrote the file. We try again for two seconds.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(10);

/// What is the same for every program of a cell, in a form that needs no allocation to use.
pub struct Launcher {
    environment: Strings,
    working_folder: CString,
    confinement: Option<Box<dyn Confinement>>,
}

impl Launcher {
    /// Also sets, on the supervisor, the limits that every program inherits.
    pub fn new(setup: &CellSetup, confinement: Option<Box<dyn Confinement>>) -> io::Result<Self> {
        lower_limit(Resource::Core, 0)?;
        lower_limit(Resource::Nofile, MOST_OPEN_FILES)?;
        lift_soft_limit(Resource::As)?;
        lift_soft_limit(Resource::Data)?;
        let assignments = setup
            .env
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join(OsStr::new("=")));
        Ok(Self {
            environment: Strings::new(assignments)?,
            working_folder: CString::new(setup.working_folder.as_bytes())?,
            confinement,
        })
    }

    /// Starts `command` in a process group of its own. `descriptors` become 0, 1, 2 and so on.
    pub fn start(
        &self,
        command: &[OsString],
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<Pid> {
        let arguments = Strings::new(command.iter().cloned())?;
        for _ in 0..BUSY_RETRIES {
            match self.try_start(&arguments, limits, descriptors) {
                Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(BUSY_PAUSE);
                }
                started => return started,
            }
        }
        self.try_start(&arguments, limits, descriptors)
    }

    /// A failure comes back on a pipe of its own, so that it is never taken for an exit code.
    fn try_start(
        &self,
        arguments: &Strings,
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<Pid> {
        let (mut failure_reader, failure_writer) = io::pipe()?;
        let pid = sys::spawn(&mut || {
            let Err(cause) = self.become_program(arguments, limits, descriptors);
            let code = cause.raw_os_error().unwrap_or(libc::EINVAL);
            let _ = rustix::io::write(&failure_writer, &code.to_ne_bytes());
        })?;
        drop(failure_writer);

        // The child's end closes with nothing written when the program starts.
        let mut code = [0; size_of::<i32>()];
        if failure_reader.read_exact(&mut code).is_err() {
            return Ok(pid);
        }
        reaper::wait_for(pid)?;
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code)))
    }

    /// Runs in the child, on its parent's memory: nothing here may allocate.
    fn become_program(
        &self,
        arguments: &Strings,
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<Infallible> {
        rustix::process::setpgid(None, None)?;
        for (number, descriptor) in descriptors.iter().enumerate() {
            sys::duplicate_as(*descriptor, number)?;
        }
        rustix::process::chdir(self.working_folder.as_c_str())?;
        allow_stack(ceilings::stack_bytes(limits))?;
        // The supervisor enforces time and output. These two hold between its looks.
        let cpu_seconds = limits.stop_time().as_secs() + CPU_BACKSTOP_SECONDS;
        lower_limit(Resource::Cpu, cpu_seconds)?;
        lower_limit(Resource::Fsize, ceilings::file_bytes(limits))?;
        if let Some(confinement) = &self.confinement {
            confinement.enter()?;
        }
        Err(sys::execute(arguments, &self.environment))
    }
}

/// Lets the stack grow to `bytes`, or as far as the system allows. A program may raise it further.
fn allow_stack(bytes: u64) -> io::Result<()> {
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(bytes.min(maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}

/// Allows as much as the hard limit does.
fn lift_soft_limit(resource: Resource) -> io::Result<()> {
    let Rlimit { current, maximum } = getrlimit(resource);
    if current != maximum {
        setrlimit(
            resource,
            Rlimit {
                current: maximum,
                maximum,
            },
        )?;
    }
    Ok(())
}

/// Sets a limit that no program can raise again. A lower one that is there already stays.
fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let ceiling = getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let limit = Some(limit.min(ceiling));
    let fixed = Rlimit {
        current: limit,
        maximum: limit,
    };
    Ok(setrlimit(resource, fixed)?)
}
