//! Builds and runs that report a program's faults as they happen. They never decide a verdict.

use std::ffi::OsString;

use super::{Builder, Program};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::submission::{Sources, Submission};

impl Builder {
    /// The same program, run by the installed `tool` with these arguments.
    pub fn watched(&self, mut program: Program, tool: &str, args: &[&str]) -> Result<Program> {
        let Some(installed) = self.toolchains.find(tool, &self.cache) else {
            return Err(Error::internal(format!(
                "`{tool}` was not found; install it, for example with `apt install {tool}`"
            )));
        };
        program.watcher = vec![installed.path.into_os_string()];
        program.watcher.extend(args.iter().map(OsString::from));
        program.view.toolchain.extend(installed.needs);
        Ok(program)
    }
}

impl Program {
    /// What its compiler warned of, under its author's file names and without the staff's source.
    pub fn compiler_warnings(&self) -> String {
        self.names.restore(&self.warnings)
    }

    /// The same program with cells of its own, and with these variables in its environment.
    pub fn with_variables(&self, variables: &[(&str, &str)]) -> Self {
        let mut variant = self.variant();
        for (name, value) in variables {
            variant.view.env.retain(|(other, _)| other != name);
            variant.view.env.push(((*name).into(), (*value).into()));
        }
        variant
    }

    /// The same program with a stack that ends before its memory does, so that it can report a full
    /// one by itself.
    pub fn with_stack_of(mut self, bytes: u64) -> Self {
        let script = format!(r#"ulimit -s {} 2>/dev/null; exec "$@""#, bytes / 1024);
        self.watcher = ["/bin/sh", "-c", &script, "sh"].map(OsString::from).into();
        self
    }
}

/// C or C++ `sources` as they are to be built for a tool to look at: in the `language` that they
/// did compile in, with line numbers, linked dynamically, and with `flags` after the course's.
pub fn with_debug_flags(sources: &Sources, language: &Language, flags: &[&str]) -> Submission {
    let mut language = language.clone();
    let table = &mut language.table;
    let all_flags = table.flags.get_or_insert_default();
    all_flags.retain(|flag| flag != "-static" && !flag.starts_with("-fsanitize"));
    // Other flags bring other warnings, which a course's `-Werror` would make errors. And older
    // versions of valgrind cannot read the newest format of line numbers.
    all_flags.extend(
        ["-gdwarf-4", "-w"]
            .iter()
            .chain(flags)
            .map(|it| (*it).to_owned()),
    );
    table.is_static = Some(false);
    table.fallback = None;
    Submission::Sources(Box::new(Sources {
        language,
        ..sources.clone()
    }))
}

impl Program {
    /// The same program, which also reports its variables at an uncaught exception.
    pub fn showing_variables(&self) -> Option<Self> {
        let mut variant = self.variant();
        variant.command = self.language.as_ref()?.showing_variables(&self.command)?;
        Some(variant)
    }
}
