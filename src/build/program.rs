//! Something that can be run: a submission, a reference, a checker, a generator.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::names::Names;
use crate::builtin::{self, Role};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::language::{self, Language, Trace};
use crate::model::{Limits, Repair};
use crate::problem::Surroundings;
use crate::sandbox::{Cell, Execution, Folder, PROGRAM_DIR, Trap, View};
use crate::{os, text};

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

    /// The same program, with a `file` of ours in its working folder. Its runtime gets `options`
    /// and that file before the last word of the command.
    pub(super) fn started_by(&self, file: &str, source: &str, options: &[&str]) -> Option<Self> {
        let mut variant = self.variant();
        let start = variant.command.pop()?;
        variant.command.extend(options.iter().map(OsString::from));
        variant.command.push(format!("./{file}").into());
        variant.command.push(start);
        let source = Blob::from(source.as_bytes().to_vec());
        variant.data.push((PathBuf::from(file), source));
        Some(variant)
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

    pub(super) fn is_builtin(&self) -> bool {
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
    pub(super) fn view_within(&self, limits: &Limits) -> View {
        let mut view = self.view.clone();
        for (_, value) in &mut view.env {
            *value = language::fill_in_memory(value, limits.memory);
        }
        view
    }
}
