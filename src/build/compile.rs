//! Running a compiler, and telling its complaints from its own failures.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::artifact::{self, Outcome};
use super::recipe::Recipe;
use super::{Builder, Call, Program, Run, jvm};
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::language::Language;
use crate::model::{Limits, MB, Size};
use crate::sandbox::{Breach, Folder, Status, View};
use crate::submission::{NoProgram, SourceFile};
use crate::text;

/// A language's allowances apply on top.
pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    wall: None,
    memory: 1000 * MB,
    output: 16 * MB,
};
const ERROR_LINES: usize = 25;
const ERROR_SIGNS: [&str; 5] = [
    "error:",
    "error[",
    "undefined reference",
    "multiple definition",
    "relocation truncated",
];

/// What each toolchain's probe showed.
#[derive(Default)]
pub struct Probes(Mutex<HashMap<String, Arc<OnceLock<Result<()>>>>>);

impl Builder {
    pub(super) fn compile(&self, recipe: &Recipe) -> Result<Program, NoProgram> {
        let (outcome, folder) = self.cached_or_fresh(recipe)?;
        match outcome {
            Outcome::Rejected { errors } => Err(NoProgram::DoesNotCompile(errors)),
            Outcome::Built { main_class } => Ok(Program {
                language: Some(recipe.language.clone()),
                names: recipe.names.clone(),
                ..Program::in_folder(folder, recipe.run_command(&main_class), recipe.view(None))
            }),
        }
    }

    /// A compiler that was not shut off may have built answers into the program, so the level counts.
    pub(super) fn cache_key(&self, recipe: &Recipe) -> Fingerprint {
        Fingerprint::of_result("compiled")
            .bytes(recipe.key().as_bytes())
            .value(&self.sandbox.protection().level)
            .finish()
    }

    pub(super) fn cached_or_fresh(&self, recipe: &Recipe) -> Result<(Outcome, Folder), NoProgram> {
        let key = self.cache_key(recipe);
        let folder = self.sandbox.folder()?;
        if let Some(outcome) = artifact::restore(&self.cache, &key, folder.path()) {
            return Ok((outcome, folder));
        }
        // A damaged entry may have filled the first folder halfway.
        let folder = self.sandbox.folder()?;
        let outcome = match self.compile_into(recipe, folder.path()) {
            Ok(main_class) => Outcome::Built { main_class },
            Err(NoProgram::DoesNotCompile(errors)) => {
                self.probe(&recipe.language, "compile", |probe| {
                    self.compile_into(probe, self.sandbox.folder()?.path())
                        .map(drop)
                })?;
                Outcome::Rejected {
                    errors: recipe.names.restore(&errors),
                }
            }
            Err(other) => return Err(other),
        };
        artifact::store(&self.cache, &key, &outcome, folder.path());
        Ok((outcome, folder))
    }

    /// Returns the main class, where the language has one.
    fn compile_into(&self, recipe: &Recipe, folder: &Path) -> Result<String, NoProgram> {
        if let Some(classes) = self.ahead.take_classes(&recipe.key()) {
            let place = |(name, bytes): &(PathBuf, Vec<u8>)| files::place(folder, name, &bytes[..]);
            classes
                .iter()
                .try_for_each(place)
                .trying_to("keep a compiled program")?;
        } else {
            let sources: Vec<_> = recipe
                .files
                .iter()
                .map(|file| {
                    (
                        file.path().to_owned(),
                        file.text.clone().into_bytes().into(),
                    )
                })
                .collect();
            let mut command = Some(recipe.compile_command()).filter(|command| !command.is_empty());
            let header = self.precompiled_header(recipe);
            if let (Some(command), Some(_)) = (&mut command, &header) {
                command.insert(1, format!("-I{}", crate::sandbox::PROGRAM_DIR).into());
            }
            let view = recipe.view(header.as_ref().map(|header| header.path()));
            self.run_compiler(
                command,
                view,
                recipe.language.limits(LIMITS),
                &sources,
                folder,
            )?;
        }
        if recipe.starts_in_class() {
            jvm::main_class(folder, recipe)
        } else {
            Ok(String::new())
        }
    }

    /// Fills `folder` with `sources` and with what `command` makes of them.
    pub(super) fn run_compiler(
        &self,
        command: Option<Vec<OsString>>,
        view: View,
        limits: Limits,
        sources: &[(PathBuf, Blob)],
        folder: &Path,
    ) -> Result<(), NoProgram> {
        let Some(command) = command else {
            let place =
                |(name, content): &(PathBuf, Blob)| files::place(folder, name, content.reader());
            return Ok(sources
                .iter()
                .try_for_each(place)
                .trying_to("copy a program")?);
        };
        let compiler = Program {
            command,
            view,
            ..Program::default()
        };
        let mut run = compiler.run(
            self,
            limits,
            Call {
                placed: sources,
                ..Call::default()
            },
        )?;
        if let Some(errors) = complaint(&run, &limits)? {
            return Err(NoProgram::DoesNotCompile(errors));
        }
        for cell in &mut run.cell.iter_mut() {
            artifact::harvest(cell.working_folder()?, folder)
                .trying_to("keep a compiled program")?;
        }
        Ok(())
    }

    /// Fails if a right program in this language cannot run here. Then no crash is a student's fault.
    pub fn check_runtime(&self, language: &Language) -> Result<()> {
        self.probe(language, "run", |probe| {
            if probe.runtime.is_none() {
                return Ok(());
            }
            let program = self.compile(probe)?;
            let run = program.run(self, LIMITS, Call::default())?;
            complaint(&run, &LIMITS)?
                .map_or(Ok(()), |errors| Err(NoProgram::DoesNotCompile(errors)))
        })
    }

    /// Tries the language's own right program, once.
    fn probe(
        &self,
        language: &Language,
        task: &str,
        attempt: impl FnOnce(&Recipe) -> Result<(), NoProgram>,
    ) -> Result<()> {
        let Some(text) = language.table.probe.clone().filter(|text| !text.is_empty()) else {
            return Ok(());
        };
        let key = format!("{task} {language:?}");
        let slot = self.probes.0.lock().entry(key.clone()).or_default().clone();
        let name = format!(
            "probe.{}",
            language.extensions().first().map_or("", String::as_str)
        );
        let outcome = slot.get_or_init(|| {
            match attempt(&self.recipe(
                language,
                &[SourceFile {
                    name,
                    text,
                    is_unit: true,
                }],
            )?) {
                Ok(()) => Ok(()),
                Err(NoProgram::Failed(cause)) => Err(cause),
                Err(errors) => Err(Error::internal(format!(
                    "the {} toolchain cannot {task} even a trivial program:\n{errors}",
                    language.title()
                ))),
            }
        });
        if let Err(Error::Interrupted) = outcome {
            self.probes.0.lock().remove(&key);
        }
        outcome.clone()
    }
}

/// What a failed run said, from the top: the first errors are the ones that help.
fn complaint(run: &Run<'_>, limits: &Limits) -> Result<Option<String>> {
    let execution = &run.execution;
    let ending = match (execution.breach, execution.status) {
        (None, Status::Exited(0)) => return Ok(None),
        (Some(Breach::Starved), _) => {
            return Err(Error::internal(
                "the machine was too busy to run the compiler",
            ));
        }
        (None, Status::Signaled(libc::SIGKILL | libc::SIGTERM)) => {
            return Err(Error::internal(
                "the compiler was killed from outside; is the machine out of memory?",
            ));
        }
        (Some(Breach::Memory), _) => {
            format!("compiling took more than {} of memory", Size(limits.memory))
        }
        (Some(Breach::Time | Breach::Wall), _) => {
            format!("compiling took more than {} s", limits.time.as_secs())
        }
        (Some(_), _) => "compiling made too much output or too many processes".to_owned(),
        (None, _) if execution.stderr.is_empty() && run.stdout.len() == 0 => {
            format!("the compiler {}", execution.status.describe())
        }
        (None, _) => String::new(),
    };
    let said = text::escape_controls(
        [
            &execution.stderr[..],
            &run.stdout
                .head(16 * 1024)
                .trying_to("read a compiler's output")?,
        ]
        .concat(),
    );
    // Warnings come first and can crowd the error out; the runtime's own stack helps nobody.
    let lines: Vec<_> = said
        .lines()
        .filter(|line| !line.trim_start().starts_with("at ") || !line.contains("node:"))
        .collect();
    let is_error = |line: &&str| ERROR_SIGNS.iter().any(|sign| line.contains(sign));
    let first_error = lines
        .iter()
        .position(is_error)
        .filter(|first| *first > 4)
        .unwrap_or(0);
    Ok(Some(
        format!(
            "{}\n{ending}",
            text::first_lines(&lines[first_error..].join("\n"), ERROR_LINES, 240)
        )
        .trim()
        .to_owned(),
    ))
}
