//! Something that can be run: a submission, a reference, a checker, a generator.

use std::ffi::OsString;
use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::Builder;
use super::recipe::Names;
use crate::builtin::{self, Role};
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::language::{Language, Trace};
use crate::model::{Limits, MB, Repair};
use crate::sandbox::{Cell, Execution, Folder, Launch, Sandbox, Status, View};

#[derive(Debug, Default)]
pub struct Program {
    pub language: Option<Language>,
    /// Files that came with its sources and are not code.
    pub data: Vec<(PathBuf, Blob)>,
    /// What had to be done before it compiled, in order.
    pub repairs: Vec<Repair>,
    pub(super) builtin: Option<Role>,
    pub(super) command: Vec<OsString>,
    pub(super) view: View,
    pub(super) names: Names,
    /// Cells that are ready for another case. They go before the files that they show.
    pub(super) idle: Mutex<Vec<Cell>>,
    pub(super) _folder: Option<Folder>,
}

#[derive(Default)]
pub struct Call<'a> {
    pub args: &'a [String],
    pub stdin: Blob,
    /// Readable as `/dev/fd/3`, `/dev/fd/4` and `/dev/fd/5`.
    pub attached: &'a [&'a File],
    /// Put in the working folder.
    pub placed: &'a [(PathBuf, Blob)],
}

pub struct Run<'a> {
    pub execution: Execution,
    pub stdout: Blob,
    /// Holds what the program left in its working folder.
    pub cell: Option<Lease<'a>>,
}

impl Program {
    pub(super) fn in_folder(folder: Folder, command: Vec<OsString>, view: View) -> Self {
        let view = View {
            program: Some(folder.path().to_owned()),
            ..view
        };
        Self {
            command,
            view,
            _folder: Some(folder),
            ..Self::default()
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.builtin.is_some()
    }

    /// Whether it gets a working folder and the isolation that the machine offers.
    pub fn is_sandboxed(&self) -> bool {
        !self.is_builtin() && !self.view.users_own
    }

    /// The limits that hold for this program where the problem says `base`.
    pub fn limits(&self, base: Limits) -> Limits {
        self.language
            .as_ref()
            .map_or(base, |language| language.limits(base))
    }

    /// What it wrote to standard error, under its author's own file names.
    pub fn stderr(&self, execution: &Execution) -> String {
        let text = crate::text::escape_controls(&execution.stderr);
        if self.language.is_some() && !text.is_empty() {
            self.names.restore(&text)
        } else {
            text
        }
    }

    /// What it wrote to standard error, and what that says of a crash.
    pub fn trace(&self, execution: &Execution) -> Trace {
        Trace::read(
            self.stderr(execution),
            self.language.as_ref(),
            &self.names.own,
        )
    }

    /// A drawing of `input` as SVG, where this is a built-in program that can make one.
    pub fn builtin_picture(&self, input: &[u8]) -> Option<String> {
        self.builtin?;
        builtin::draw_svg(input)
    }

    /// The names that [`Program::stderr`] may call its source files.
    pub fn file_names(&self) -> &[String] {
        &self.names.own
    }

    pub fn command(&self, limits: &Limits, args: &[String]) -> Vec<OsString> {
        let megabytes = limits.memory / MB;
        // The rest is for the runtime itself, so that a full heap is collected before the limit is met.
        let heap = (megabytes - (megabytes / 4).min(64)).max(16);
        let fill = |word: &OsString| match word.to_str().filter(|_| self.language.is_some()) {
            Some(word) => word
                .replace("{memory}", &megabytes.to_string())
                .replace("{heap}", &heap.to_string())
                .into(),
            None => word.clone(),
        };
        self.command
            .iter()
            .map(fill)
            .chain(args.iter().map(Into::into))
            .collect()
    }

    /// A cell with a fresh working folder that holds `placed`.
    pub fn lease(&self, sandbox: &Sandbox, placed: &[(PathBuf, Blob)]) -> Result<Lease<'_>> {
        if self.is_builtin() {
            return Err(Error::internal(
                "a built-in program cannot take part in a dialogue",
            ));
        }
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut cell = idle.map_or_else(|| sandbox.open(&self.view), Ok)?;
        for (name, content) in placed.iter().filter(|_| self.is_sandboxed()) {
            files::place(cell.working_folder()?, name, content.reader())
                .trying_to("fill a program's working folder")?;
        }
        Ok(Lease {
            cell: Some(cell),
            program: self,
        })
    }

    pub fn run(&self, builder: &Builder, limits: Limits, call: Call<'_>) -> Result<Run<'_>> {
        builder.cancel.check()?;
        if let Some(role) = self.builtin {
            return run_builtin(role, &call);
        }
        let sandbox = &builder.sandbox;
        let mut cell = self.lease(sandbox, call.placed)?;
        let (stdin, stdout) = (
            sandbox.input_file(&call.stdin)?,
            sandbox.output_file(limits.output)?,
        );
        let descriptors: Vec<_> = [&stdin, &stdout]
            .into_iter()
            .chain(call.attached.iter().copied())
            .map(AsFd::as_fd)
            .collect();
        cell.start(Launch {
            command: self.command(&limits, call.args),
            limits,
            descriptors: &descriptors,
        })?;
        let execution = cell.finish(&builder.cancel)?;
        sandbox.check_room(&execution, &limits)?;
        let stdout = Blob::from_file_of_size(stdout, execution.output_bytes)
            .trying_to("read a program's output")?;
        Ok(Run {
            execution,
            stdout,
            cell: Some(cell),
        })
    }
}

fn run_builtin<'a>(role: Role, call: &Call<'_>) -> Result<Run<'a>> {
    let cpu_clock =
        || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (started, cpu_before) = (Instant::now(), cpu_clock());
    let answer = match call.stdin.in_memory() {
        Some(input) => builtin::run(role, call.args, input),
        None => builtin::run(
            role,
            call.args,
            &call.stdin.head(16 * MB).trying_to("read an input")?,
        ),
    };
    let (code, stdout, stderr) = answer.map_or_else(
        |message| (1, String::new(), message),
        |stdout| (0, stdout, String::new()),
    );
    let execution = Execution {
        status: Status::Exited(code),
        cpu: cpu_clock().saturating_sub(cpu_before),
        wall: started.elapsed(),
        output_bytes: stdout.len() as u64,
        stderr: stderr.into_bytes(),
        ..Execution::default()
    };
    Ok(Run {
        execution,
        stdout: stdout.into_bytes().into(),
        cell: None,
    })
}

/// A cell on loan. It goes back to its program if the case left nothing in it.
pub struct Lease<'a> {
    cell: Option<Cell>,
    program: &'a Program,
}

impl Deref for Lease<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        self.cell
            .as_ref()
            .expect("the cell is there until the lease ends")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        self.cell
            .as_mut()
            .expect("the cell is there until the lease ends")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let (Some(cell), Ok(mut idle)) = (
            self.cell.take().filter(Cell::is_clean),
            self.program.idle.lock(),
        ) {
            idle.push(cell);
        }
    }
}
