//! Something that can be run: a submission, a reference, a checker, a generator.

use std::ffi::OsString;
use std::fs::{self, File};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::Builder;
use super::names::Names;
use super::repeat::{Attempted, until_undisturbed};
use crate::builtin::{self, Role};
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::language::{self, Language, Trace};
use crate::model::{Limits, MB, Repair};
use crate::problem::Surroundings;
use crate::sandbox::Disturbance;
use crate::sandbox::{Cell, Execution, Folder, PROGRAM_DIR, Sandbox, Status, Trap, View};
use crate::{os, text};
use std::collections::HashMap;
use std::io::{self, Seek};

/// A built-in program takes its input in memory, and no valid one is larger.
const LARGEST_BUILTIN_INPUT: u64 = 16 * MB;

/// Keeps the names of our links apart from those of a program's own files.
const LINK_PREFIX: &str = "gradekit-";

/// A built program. It can run any number of times, and on several threads at once.
#[derive(Debug, Default)]
pub struct Program {
    /// The language that it was built as, where it was built from sources.
    pub language: Option<Language>,
    /// The problem's own files that are no code, for its working folder.
    pub(super) data: Vec<(PathBuf, Blob)>,
    /// The files that were handed in with it and that it names, for the same folder.
    pub(super) handed_in: Vec<(PathBuf, Blob)>,
    /// Where the script lies that it starts in, if it is one.
    pub(super) script_folder: Option<PathBuf>,
    /// It expects its input as this file of its working folder too.
    pub input_path: Option<&'static str>,
    /// What had to be done before it compiled, in order.
    pub repairs: Vec<Repair>,
    /// What its compiler said, before `names` are restored.
    pub(super) warnings: Arc<str>,
    pub(super) builtin: Option<Role>,
    pub(super) command: Vec<OsString>,
    /// A tool that watches it, such as valgrind, with that tool's arguments.
    pub(super) watcher: Vec<OsString>,
    pub(super) view: View,
    pub(super) names: Names,
    /// Cells that are ready for another case, by the memory limit that their environment names.
    /// They go before the files that they show.
    pub(super) idle: Mutex<HashMap<u64, Vec<Cell>>>,
    pub(super) start: Start,
    /// The sources that it was compiled from, the entry first, where commands may ask for them.
    pub(super) plain_sources: Arc<[(PathBuf, Blob)]>,
    /// The course's, for commands in its folder.
    pub(super) surroundings: Arc<Surroundings>,
    pub(super) _folder: Option<Arc<Folder>>,
}

/// What a program's working folder holds before a case adds to it.
#[derive(Debug, Clone, Default)]
pub(super) enum Start {
    #[default]
    Empty,
    /// A copy of its built folder, and the `renamed` files that commands look for there.
    InCopy { renamed: Vec<(PathBuf, Blob)> },
}

/// What a program gets for one run.
#[derive(Default)]
pub struct Call<'a> {
    pub args: &'a [String],
    pub stdin: Blob,
    /// Readable as `/dev/fd/3`, `/dev/fd/4` and `/dev/fd/5`.
    pub attached: &'a [&'a File],
    /// Put in the working folder.
    pub placed: &'a [(PathBuf, Blob)],
    /// It is to write these, so the copy of its built folder comes without them.
    pub awaited: &'a [&'a PathBuf],
    /// It replies by its exit code, as a checker does, so one that is not 0 is no crash.
    pub replies_by_exit_code: bool,
}

/// One finished run.
pub struct Run<'a> {
    pub execution: Execution,
    pub stdout: Blob,
    /// Holds what the program left in its working folder.
    pub cell: Option<Lease<'a>>,
}

impl Attempted for Run<'_> {
    fn execution(&self) -> &Execution {
        &self.execution
    }

    fn has_failed(&self) -> bool {
        self.execution.breach.is_some() || self.execution.status != Status::Exited(0)
    }
}

impl Program {
    pub(super) fn new(command: Vec<OsString>, view: View) -> Self {
        Self {
            command,
            view,
            ..Self::default()
        }
    }

    pub(super) fn builtin(role: Role) -> Self {
        Self {
            builtin: Some(role),
            ..Self::default()
        }
    }

    /// A program whose files are in `folder`, which lasts as long as it does.
    pub(super) fn in_folder(folder: Folder, command: Vec<OsString>, view: View) -> Self {
        let view = View {
            program: Some(folder.path().to_owned()),
            ..view
        };
        Self {
            _folder: Some(Arc::new(folder)),
            ..Self::new(command, view)
        }
    }

    /// The same program with cells of its own.
    pub(super) fn variant(&self) -> Self {
        Self {
            language: self.language.clone(),
            data: self.data.clone(),
            handed_in: self.handed_in.clone(),
            input_path: self.input_path,
            warnings: Arc::clone(&self.warnings),
            watcher: self.watcher.clone(),
            names: self.names.clone(),
            start: self.start.clone(),
            plain_sources: Arc::clone(&self.plain_sources),
            surroundings: Arc::clone(&self.surroundings),
            _folder: self._folder.clone(),
            ..Self::new(self.command.clone(), self.view.clone())
        }
    }

    pub(super) fn with_trap(&self, trap: Trap) -> Self {
        let mut variant = self.variant();
        variant.view.trap = Some(trap);
        variant
    }

    /// The same program with no handed-in file in its working folder, if it has any there.
    pub fn without_handed_in_files(&self) -> Option<Self> {
        if self.handed_in.is_empty() {
            return None;
        }
        let mut variant = self.variant();
        variant.handed_in.clear();
        Some(variant)
    }

    /// Whether its runs keep megabytes of standard error, and not only its start and its end.
    pub fn keep_long_stderr(&mut self, keeps: bool) {
        self.view.keeps_long_stderr = keeps;
        self.close_cells();
    }

    /// Ends the processes that wait to run it again.
    pub fn close_cells(&self) {
        self.idle.lock().clear();
    }

    /// What it finds in its working folder on every case.
    pub fn data(&self) -> impl Iterator<Item = &(PathBuf, Blob)> {
        self.data.iter().chain(&self.handed_in)
    }

    fn is_builtin(&self) -> bool {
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
        let text = text::escape_controls(&execution.stderr);
        if self.language.is_some() && !text.is_empty() {
            self.names.restore(&text)
        } else {
            self.names.hide(&text)
        }
    }

    /// Something that it wrote, such as a stack trace, without the lines of the staff's files.
    pub fn hide_staff_source(&self, text: &str) -> String {
        self.names.hide(text)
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
    pub fn own_svg(&self, input: &[u8]) -> Option<String> {
        if self.is_builtin() {
            builtin::draw_svg(input)
        } else {
            None
        }
    }

    /// The command that starts it under `limits`.
    pub fn command(&self, limits: &Limits, args: &[String]) -> Vec<OsString> {
        let mut command = self.command.clone();
        if self.language.is_some() {
            for word in &mut command {
                if let Some(text) = word.to_str() {
                    *word = language::fill_in_memory(text, limits.memory).into();
                }
            }
        }
        command.extend(args.iter().map(OsString::from));
        command.splice(..0, self.watcher.iter().cloned());
        command
    }

    /// A path that ends in `name`, and by which it reaches `target`. The link lies with its own
    /// files, so that its working folder stays untouched. A program without files gets `target`.
    pub fn link_to(&self, target: &str, name: &str) -> Result<String> {
        let Some(folder) = &self.view.program else {
            return Ok(target.to_owned());
        };
        let link = format!("{LINK_PREFIX}{name}");
        match os::link(Path::new(target), &folder.join(&link)) {
            // An earlier case has made it.
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            made => made.trying_to("name a checker's files")?,
        }
        Ok(format!("{PROGRAM_DIR}/{link}"))
    }

    /// What it sees, with the memory limit filled into its environment.
    fn view_within(&self, limits: &Limits) -> View {
        let mut view = self.view.clone();
        for (_, value) in &mut view.env {
            *value = language::fill_in_memory(value, limits.memory);
        }
        view
    }

    /// A cell for a run under `limits`, with a fresh working folder that holds `placed`.
    pub fn lease(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        placed: &[(PathBuf, Blob)],
    ) -> Result<Lease<'_>> {
        self.lease_without(sandbox, limits, placed, &[])
    }

    /// [`Self::lease`], with none of the `awaited` files taken from its built folder.
    fn lease_without(
        &self,
        sandbox: &Sandbox,
        limits: &Limits,
        placed: &[(PathBuf, Blob)],
        awaited: &[&PathBuf],
    ) -> Result<Lease<'_>> {
        if self.is_builtin() {
            return Err(Error::internal(
                "a built-in program cannot take part in a dialogue",
            ));
        }
        if self.command.is_empty() {
            return Err(Error::usage(
                "nothing says how to start this program; add `run` under [submission]",
            ));
        }
        let idle = self.idle.lock().get_mut(&limits.memory).and_then(Vec::pop);
        let mut cell = match idle {
            Some(cell) => cell,
            None => sandbox.open(&self.view_within(limits))?,
        };
        if self.is_sandboxed() {
            self.copy_built_folder(cell.working_folder()?, awaited)
                .trying_to("copy a program's folder")?;
            for (name, content) in placed {
                files::place(cell.working_folder()?, name, content.reader())
                    .trying_to("fill a program's working folder")?;
            }
        }
        Ok(Lease {
            cell: Some(cell),
            memory_limit: limits.memory,
            program: self,
        })
    }

    fn copy_built_folder(&self, working_folder: &Path, awaited: &[&PathBuf]) -> io::Result<()> {
        let (Start::InCopy { renamed }, Some(built)) = (&self.start, &self.view.program) else {
            return Ok(());
        };
        files::copy_tree(built, working_folder)?;
        for (name, content) in renamed {
            files::place(working_folder, name, content.reader())?;
        }
        for name in awaited {
            let path = working_folder.join(name);
            if path.is_file() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// Runs it to its end. That it fails or breaks a limit is in the result, and is no error,
    /// unless the machine is to blame.
    pub fn run(&self, builder: &Builder, limits: Limits, call: Call<'_>) -> Result<Run<'_>> {
        let rewind = || -> Result<()> {
            for mut file in call.attached.iter().copied() {
                file.rewind().trying_to("read a program's files again")?;
            }
            Ok(())
        };
        let again = || {
            rewind()?;
            self.run_once(builder, limits, &call)
        };
        let run_instead = |trapped: &Program| {
            rewind()?;
            Ok(trapped.run_once(builder, limits, &call)?.execution)
        };
        until_undisturbed(
            self,
            self.run_once(builder, limits, &call)?,
            again,
            run_instead,
        )
    }

    /// Whether it chose its exit code, and did not crash.
    fn has_replied(&self, execution: &Execution) -> bool {
        execution.status.signal_or_childs().is_none() && !self.trace(execution).has_crashed
    }

    /// For a caller that alone can tell whether the run failed, and so must repeat a disturbed one.
    pub fn run_once(&self, builder: &Builder, limits: Limits, call: &Call<'_>) -> Result<Run<'_>> {
        builder.cancel.check()?;
        if let Some(role) = self.builtin {
            return run_builtin(role, call);
        }
        let sandbox = &builder.sandbox;
        let mut cell = self.lease_without(sandbox, &limits, call.placed, call.awaited)?;
        let stdin = sandbox.input_file(&call.stdin)?;
        let stdout = sandbox.output_file(limits.output)?;
        let files = [&[&stdin, &stdout], call.attached].concat();
        cell.start_on_files(self.command(&limits, call.args), limits, &files)?;
        let mut execution = cell.finish(&builder.cancel)?;
        if call.replies_by_exit_code
            && execution
                .disturbance
                .is_some_and(Disturbance::only_causes_crashes)
            && self.has_replied(&execution)
        {
            execution.disturbance = None;
        }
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

/// A built-in program runs on the calling thread, and is measured like any other.
fn run_builtin<'a>(role: Role, call: &Call<'_>) -> Result<Run<'a>> {
    let started = Instant::now();
    let cpu_before = os::thread_cpu_time();
    let answer = match call.stdin.in_memory() {
        Some(input) => builtin::run(role, call.args, input),
        None => {
            let input = call
                .stdin
                .head(LARGEST_BUILTIN_INPUT)
                .trying_to("read an input")?;
            builtin::run(role, call.args, &input)
        }
    };
    let mut execution = Execution {
        cpu: os::thread_cpu_time().saturating_sub(cpu_before),
        wall: started.elapsed(),
        ..Execution::default()
    };
    let mut stdout = Blob::default();
    match answer {
        Ok(output) => stdout = output.into_bytes().into(),
        Err(message) => {
            execution.status = Status::Exited(1);
            execution.stderr = message.into_bytes();
        }
    }
    execution.output_bytes = stdout.len();
    Ok(Run {
        execution,
        stdout,
        cell: None,
    })
}

/// A cell on loan. It goes back to its program if the case left nothing in it.
pub struct Lease<'a> {
    cell: Option<Cell>,
    memory_limit: u64,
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
        if let Some(cell) = self.cell.take()
            && cell.is_clean()
        {
            let mut idle = self.program.idle.lock();
            idle.entry(self.memory_limit).or_default().push(cell);
        }
    }
}
