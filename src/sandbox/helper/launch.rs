//! Starting one program.

use std::ffi::{CString, OsString};
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStringExt;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, WaitOptions, getrlimit, setrlimit, waitpid};

use crate::model::{Limits, MB};
use crate::sandbox::platform::{Confinement, Footprint};
use crate::sandbox::sys::{self, Strings};
use crate::sandbox::wire::Plan;
use crate::sandbox::{FOLDER_BYTES, MOST_OPEN_FILES};

/// Runtimes that are told to use a deep stack expect this much under any memory limit.
const LEAST_STACK: u64 = 128 * MB;

pub struct Launcher {
    environment: Strings,
    working_folder: CString,
    footprint: Footprint,
    confinement: Confinement,
}

impl Launcher {
    pub fn new(plan: &Plan, footprint: Footprint, confinement: Confinement) -> io::Result<Self> {
        let pairs = plan
            .env
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join("=".as_ref()));
        // Inherited by every program.
        lower(Resource::Core, 0)?;
        lower(Resource::Nofile, MOST_OPEN_FILES)?;
        let working_folder = CString::new(plan.working_folder.clone().into_vec())?;
        Ok(Self {
            environment: Strings::new(pairs)?,
            working_folder,
            footprint,
            confinement,
        })
    }

    /// `descriptors` become 0, 1, 2 and so on.
    pub fn start(
        &self,
        command: &[OsString],
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<Pid> {
        let arguments = Strings::new(command.iter().cloned())?;
        let mut attempts = 0;
        loop {
            match self.try_start(&arguments, limits, descriptors) {
                // A process that the grader forked while it wrote this file still holds it open.
                Err(cause) if cause.raw_os_error() == Some(libc::ETXTBSY) && attempts < 200 => {
                    attempts += 1
                }
                started => return started,
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// A failure comes back on a pipe of its own, so that it is never taken for an exit code.
    fn try_start(
        &self,
        arguments: &Strings,
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<Pid> {
        let (mut failures, failure_writer) = io::pipe()?;
        let pid = sys::spawn(&mut || {
            let Err(cause) = self.become_program(arguments, limits, descriptors);
            let _ = rustix::io::write(
                &failure_writer,
                &cause.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes(),
            );
        })?;
        drop(failure_writer);
        let mut code = [0; 4];
        if failures.read_exact(&mut code).is_err() {
            return Ok(pid);
        }
        rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()))?;
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code)))
    }

    /// Runs in the child, on its parent's memory: nothing here may allocate.
    fn become_program(
        &self,
        arguments: &Strings,
        limits: &Limits,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<std::convert::Infallible> {
        rustix::process::setpgid(None, None)?;
        for (number, descriptor) in descriptors.iter().enumerate() {
            sys::duplicate_as(*descriptor, number)?;
        }
        rustix::process::chdir(&*self.working_folder)?;
        let ceiling = getrlimit(Resource::Stack).maximum;
        let stack = limits
            .memory
            .max(LEAST_STACK)
            .min(ceiling.unwrap_or(u64::MAX));
        setrlimit(
            Resource::Stack,
            Rlimit {
                current: Some(stack),
                maximum: ceiling,
            },
        )?;
        // The supervisor enforces time and output. These two hold between its looks.
        lower(Resource::Cpu, limits.stop_time().as_secs() + 2)?;
        lower(Resource::Fsize, (limits.output + 1).max(FOLDER_BYTES))?;
        self.confinement.enter()?;
        self.footprint.shrink();
        Err(sys::execute(arguments, &self.environment))
    }
}

fn lower(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Ok(setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}
