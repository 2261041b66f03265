//! Trying a toolchain on its language's own right program. Where even that fails, the fault is
//! the machine's and not a student's.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::artifact::{Artifact, Compiled};
use super::compile::{self, LIMITS, Linking};
use super::recipe::Recipe;
use super::{Builder, Call, Program};
use crate::error::{Context, Error, Result};
use crate::fingerprint::Fingerprint;
use crate::language::{Language, SourceFile};
use crate::sandbox::Status;
use crate::submission::NoProgram;
use crate::text;

/// A right program prints next to nothing, and a broken runtime says why in a few lines.
const MOST_STDOUT_BYTES: u64 = 4096;
const MOST_LINES: usize = 25;
const MOST_COLUMNS: usize = 240;

/// What each probe showed.
#[derive(Default)]
pub struct Probes {
    compilers: Findings<CompilerFinding>,
    /// How the right program failed, where it did by the toolchain's fault.
    runtimes: Findings<Option<Failure>>,
}

#[derive(Clone)]
enum CompilerFinding {
    Works(Linking),
    Rejects { errors: String },
}

/// All that can be seen of a run that failed.
#[derive(Clone, PartialEq)]
struct Failure {
    status: Status,
    output: String,
}

/// What one kind of probe showed for each language.
struct Findings<T>(Mutex<HashMap<Fingerprint, Arc<OnceLock<Result<T>>>>>);

impl<T> Default for Findings<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Findings<T> {
    fn once(&self, language: &Language, probe: impl FnOnce() -> Result<T>) -> Result<T> {
        let key = language.fingerprint();
        let slot = self.0.lock().entry(key).or_default().clone();
        let finding = slot.get_or_init(probe);
        // A probe that was cancelled or disturbed showed nothing, so later work tries for itself.
        if finding.is_err() {
            self.0.lock().remove(&key);
        }
        finding.clone()
    }

    fn so_far(&self, language: &Language) -> Option<T> {
        let slot = self.0.lock().get(&language.fingerprint())?.clone();
        slot.get()?.clone().ok()
    }
}

impl Builder {
    /// How `recipe` had best be linked, by what this command and earlier ones have found out.
    pub(super) fn expected_linking(&self, recipe: &Recipe) -> Linking {
        if recipe.language.optional_static_flag().is_none() {
            return Linking::AsWritten;
        }
        match self.probes.compilers.so_far(&recipe.language) {
            Some(CompilerFinding::Works(linking)) => linking,
            _ if self.cache.has(&no_static_key(recipe)) => Linking::Dynamic,
            _ => Linking::AsWritten,
        }
    }

    /// How a right program in this language can be linked here. Fails if it cannot be compiled.
    pub(super) fn working_linking(&self, language: &Language) -> Result<Linking> {
        match self.probe_compiler(language)? {
            CompilerFinding::Works(linking) => Ok(linking),
            CompilerFinding::Rejects { errors } => Err(broken(language, "compile", &errors)),
        }
    }

    fn probe_compiler(&self, language: &Language) -> Result<CompilerFinding> {
        self.probes.compilers.once(language, || {
            let Some(recipe) = self.right_program(language)? else {
                return Ok(CompilerFinding::Works(Linking::AsWritten));
            };
            let mut finding = self.try_linking(&recipe, Linking::AsWritten)?;
            if language.optional_static_flag().is_some() {
                if let CompilerFinding::Rejects { .. } = finding {
                    finding = self.try_linking(&recipe, Linking::Dynamic)?;
                }
                // Only the lack is remembered, since linking dynamically is never wrong.
                match finding {
                    CompilerFinding::Works(Linking::Dynamic) => {
                        self.cache.put_value(&no_static_key(&recipe), &());
                    }
                    _ => self.cache.remove(&no_static_key(&recipe)),
                }
            }
            Ok(finding)
        })
    }

    fn try_linking(&self, recipe: &Recipe, linking: Linking) -> Result<CompilerFinding> {
        let artifact = self.fresh(recipe, linking).map_err(ours)?;
        Ok(match artifact.compiled {
            Compiled::Built { .. } => CompilerFinding::Works(linking),
            Compiled::Rejected { rejection, .. } => CompilerFinding::Rejects {
                errors: rejection.errors,
            },
        })
    }

    /// Fails if a right program in this language cannot run here. Then no crash is a student's fault.
    pub fn check_runtime(&self, language: &Language) -> Result<()> {
        let runtimes = &self.probes.runtimes;
        let Some(failure) = runtimes.once(language, || self.probe_runtime(language))? else {
            return Ok(());
        };
        let output = text::first_lines(&failure.output, MOST_LINES, MOST_COLUMNS);
        let mut cause = format!("{}\n{}", output.trim(), failure.status.describe());
        if language.probes_own_run.is_some() {
            cause += "\nif `run` is as you mean it, set `probe` to a program that it can run";
        }
        Err(broken(language, "run", cause.trim()))
    }

    fn probe_runtime(&self, language: &Language) -> Result<Option<Failure>> {
        let Some(recipe) = self.right_program(language)? else {
            return Ok(None);
        };
        if recipe.toolchain.runtime.is_none() && !self.loads_libraries(&recipe) {
            return Ok(None);
        }
        // A course's own compile command may want more of a program than the probe has.
        if !language.has_stock_compiler
            && let CompilerFinding::Rejects { .. } = self.probe_compiler(language)?
        {
            return Ok(None);
        }
        let Some(failure) = self.compile_and_run(&recipe)? else {
            return Ok(None);
        };
        let Some(own_run) = &language.probes_own_run else {
            return Ok(Some(failure));
        };
        // So may its run command, such as a driver that calls a function. But one that fails in
        // the same way with no program at all never got as far as the program.
        let nothing = compile::program(&recipe, self.sandbox.folder()?, "");
        if recipe.toolchain.runtime.is_some()
            && self.failure_of(&nothing)?.as_ref() == Some(&failure)
        {
            return Ok(Some(failure));
        }
        self.probe_with_run(recipe, own_run)
    }

    /// Whether our own command links it dynamically, so that it may compile and yet not start.
    fn loads_libraries(&self, recipe: &Recipe) -> bool {
        let language = &recipe.language;
        language.has_stock_compiler
            && language.can_link_statically()
            && (language.table.is_static == Some(false)
                || self.expected_linking(recipe) == Linking::Dynamic)
    }

    /// Tries the runtime alone, by the command `run` that the probe was written for.
    fn probe_with_run(&self, recipe: Recipe, run: &[String]) -> Result<Option<Failure>> {
        let mut language = recipe.language;
        let is_same_runtime = language.run().first() == run.first();
        if !language.has_stock_compiler || !is_same_runtime {
            return Ok(None);
        }
        language.table.run = Some(run.to_vec());
        self.compile_and_run(&Recipe { language, ..recipe })
    }

    fn compile_and_run(&self, recipe: &Recipe) -> Result<Option<Failure>> {
        let Artifact { compiled, folder } = self.cached_or_fresh(recipe).map_err(ours)?;
        match compiled {
            Compiled::Built { main_class, .. } => {
                self.failure_of(&compile::program(recipe, folder, &main_class))
            }
            Compiled::Rejected { rejection, .. } => {
                Err(broken(&recipe.language, "compile", &rejection.errors))
            }
        }
    }

    fn failure_of(&self, program: &Program) -> Result<Option<Failure>> {
        let run = program.run(self, LIMITS, Call::default())?;
        let status = run.execution.status;
        if status == Status::Exited(0) && run.execution.breach.is_none() {
            return Ok(None);
        }
        let stdout = run.stdout.head(MOST_STDOUT_BYTES);
        let stdout = stdout.trying_to("read a program's output")?;
        let output = program.stderr(&run.execution) + &text::escape_controls(stdout);
        Ok(Some(Failure { status, output }))
    }

    fn right_program(&self, language: &Language) -> Result<Option<Recipe>> {
        let text = language.table.probe.as_deref().unwrap_or_default();
        if text.is_empty() {
            return Ok(None);
        }
        let extension = language.extensions().first().map_or("", String::as_str);
        let source = SourceFile::unit(format!("probe.{extension}"), format!("{text}\n"));
        Ok(Some(self.recipe(&language.for_probe(), &[source])?))
    }
}

/// The cache has this key where the compiler of `recipe` cannot link statically with its flags.
fn no_static_key(recipe: &Recipe) -> Fingerprint {
    let compiler = recipe.toolchain.compiler.as_ref();
    Fingerprint::of_result("no static linking")
        .value(&compiler.map(|tool| tool.identity))
        .part(recipe.language.for_probe().fingerprint())
        .finish()
}

/// `task` completes "cannot …".
fn broken(language: &Language, task: &str, cause: &str) -> Error {
    Error::internal(format!(
        "the {} toolchain cannot {task} even a trivial program:\n{cause}",
        language.title()
    ))
}

/// Whatever is wrong with a probe is no student's doing.
fn ours(reason: NoProgram) -> Error {
    match reason {
        NoProgram::Failed(cause) => cause,
        other => Error::internal(format!("a language's `probe` is no program: {other}")),
    }
}
