//! A flag for each of `report::EXPORTS`, and the files that they name.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::Exit;
use super::console::Console;
use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::model::results::{Outcome, Report};
use crate::report::gradebook::BOM;
use crate::report::{EXPORTS, Export};

/// The exports that the user asked for.
#[derive(Default)]
pub struct Exports(Vec<Destination>);

struct Destination {
    export: &'static Export,
    path: PathBuf,
}

impl clap::Args for Exports {
    fn augment_args(command: Command) -> Command {
        let flags = EXPORTS.iter().map(|export| {
            Arg::new(export.flag)
                .long(export.flag)
                .help(export.help)
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .action(ArgAction::Append)
        });
        command
            .next_help_heading("Exports (`-` is standard output)")
            .args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Exports {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut destinations = Vec::new();
        for export in EXPORTS {
            for path in matches.get_many::<PathBuf>(export.flag).unwrap_or_default() {
                let path = path.clone();
                destinations.push(Destination { export, path });
            }
        }
        Ok(Self(destinations))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Exports {
    /// For a command that has only some of them.
    pub fn of<const N: usize>(flags: [(&'static Export, &Option<PathBuf>); N]) -> Self {
        let destination = |(export, path): (_, &Option<PathBuf>)| {
            let path = path.clone()?;
            Some(Destination { export, path })
        };
        Self(flags.into_iter().filter_map(destination).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|destination| destination.path.as_path())
    }

    /// The flag of one that can describe only one submission.
    pub fn for_one_submission(&self) -> Option<&'static str> {
        let mut exports = self.0.iter().map(|destination| destination.export);
        Some(exports.find(|export| export.is_for_one_submission)?.flag)
    }

    /// Runs a command, having checked its destinations first. If it fails, the exports that have
    /// a form for a failure still get their file.
    pub fn around(
        &self,
        console: &mut Console,
        command: impl FnOnce(&Console) -> Result<Exit>,
    ) -> Result<Exit> {
        self.check_destinations()?;
        console.stdout_is_taken = self.0.iter().any(Destination::is_stdout);
        let outcome = command(console);
        if let Err(Error::Usage(_) | Error::Internal(_)) = outcome {
            for destination in &self.0 {
                if let Some(Ok(content)) = destination.export.on_failure() {
                    // The command's own failure is the one to report.
                    let _ = destination.deliver(&content, console);
                }
            }
        }
        outcome
    }

    fn check_destinations(&self) -> Result<()> {
        for (index, destination) in self.0.iter().enumerate() {
            let earlier = &self.0[..index];
            let path = &destination.path;
            if destination.is_stdout() {
                if earlier.iter().any(Destination::is_stdout) {
                    refuse!("two exports go to standard output; give each its own file");
                }
                continue;
            }
            if path != Path::new("/dev/null") && earlier.iter().any(|it| it.path == *path) {
                refuse!(
                    "two exports go to {}; give each its own file",
                    path.display()
                );
            }
            files::check_writable(path)?;
        }
        Ok(())
    }

    /// The files that are written, without the streams.
    pub fn files(&self) -> Vec<&Path> {
        let files = self.0.iter().filter(|it| it.is_file());
        files.map(|it| it.path.as_path()).collect()
    }

    /// Whether any is kept up to date while a run goes.
    pub fn follow_the_run(&self) -> bool {
        self.0.iter().any(Destination::follows_the_run)
    }

    /// Gives the marks so far to those that follow the run.
    pub fn write_interim(&self, report: &Report, console: &Console) {
        for destination in self.0.iter().filter(|it| it.follows_the_run()) {
            // The run goes on, and a lasting fault is reported with the final results.
            let _ = destination.write(report, console);
        }
    }

    /// [`Exports::write`], after [`Exports::write_interim`]. An unfinished grade has no score, so
    /// it does not replace the marks so far.
    pub fn write_final(&self, report: &Report, console: &Console) -> Result<()> {
        let mut results = report.results.iter();
        let is_unfinished = results.any(|it| it.grade.outcome == Outcome::Interrupted);
        let mut outcome = Ok(());
        for destination in &self.0 {
            if !(is_unfinished && destination.follows_the_run()) {
                outcome = outcome.and(destination.write(report, console));
            }
        }
        outcome
    }

    /// Passes a job's `outcome` on. Where that is our own failure, the exports first get what
    /// `report_of` makes of its cause.
    pub fn write_if_failed<T>(
        &self,
        outcome: Result<T>,
        console: &Console,
        report_of: impl FnOnce(&str) -> Report,
    ) -> Result<T> {
        if let Err(Error::Internal(cause)) = &outcome {
            let report = report_of(&cause.to_string());
            // `around` writes those that have a form for a failure.
            for destination in self.0.iter().filter(|it| it.export.on_failure().is_none()) {
                // The job's own failure is the one to report.
                let _ = destination.write(&report, console);
            }
        }
        outcome
    }

    /// One export that fails does not keep the others from being written.
    pub fn write(&self, report: &Report, console: &Console) -> Result<()> {
        let mut outcome = Ok(());
        for destination in &self.0 {
            outcome = outcome.and(destination.write(report, console));
        }
        outcome
    }
}

impl Destination {
    fn is_stdout(&self) -> bool {
        self.path == Path::new("-") || self.path == Path::new("/dev/stdout")
    }

    /// A device or a pipe, such as `/dev/null`, is no file.
    fn is_file(&self) -> bool {
        !self.is_stdout() && (self.path.is_file() || !self.path.exists())
    }

    /// Only a file can be written again.
    fn follows_the_run(&self) -> bool {
        self.export.follows_the_run && self.is_file()
    }

    fn write(&self, report: &Report, console: &Console) -> Result<()> {
        self.deliver(&self.export.render(report)?, console)
    }

    fn deliver(&self, content: &[u8], console: &Console) -> Result<()> {
        if self.is_stdout() {
            // The BOM is for Excel, and would only trouble the next command in a pipe.
            return console.write(content.strip_prefix(BOM).unwrap_or(content));
        }
        files::replace(&self.path, content).trying_to(&format!("write {}", self.path.display()))
    }
}
