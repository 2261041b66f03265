//! Carrying out a recipe: from the cache, or by running its compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::artifact::{self, Artifact, Compiled};
use super::complaint::complaint;
use super::recipe::Recipe;
use super::{Builder, Call, Program};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::language::NoMainClass;
use crate::model::{Limits, MB};
use crate::sandbox::View;
use crate::submission::NoProgram;

/// Far more than an honest program needs. A language's allowances apply on top.
pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    wall: None,
    memory: 1000 * MB,
    output: 16 * MB,
};

/// A command that makes a program of the files in its working folder.
pub struct CompilerRun {
    pub command: Vec<OsString>,
    pub view: View,
    pub limits: Limits,
}

impl Builder {
    pub(super) fn compile(&self, recipe: &Recipe) -> Result<Program, NoProgram> {
        let artifact = self.cached_or_fresh(recipe)?;
        let command = match artifact.compiled {
            Compiled::Built { main_class } => recipe.run_command(&main_class),
            Compiled::Rejected { errors } => return Err(NoProgram::DoesNotCompile(errors)),
        };
        Ok(Program {
            language: Some(recipe.language.clone()),
            names: recipe.names.clone(),
            ..Program::in_folder(artifact.folder, command, recipe.view(None))
        })
    }

    /// A compiler that was not shut off may have built answers into the program, so the level counts.
    fn cache_key(&self, recipe: &Recipe) -> Fingerprint {
        Fingerprint::of_result("compiled")
            .part(recipe.fingerprint())
            .value(&self.sandbox.protection().level)
            .finish()
    }

    pub(super) fn is_cached(&self, recipe: &Recipe) -> bool {
        self.cache.get(&self.cache_key(recipe)).is_some()
    }

    pub(super) fn cached_or_fresh(&self, recipe: &Recipe) -> Result<Artifact, NoProgram> {
        let key = self.cache_key(recipe);
        if let Some(artifact) = Artifact::restore(&self.cache, &key, self.sandbox.folder()?) {
            return Ok(artifact);
        }
        let folder = self.sandbox.folder()?;
        let compiled = match self.compile_into(recipe, folder.path()) {
            Ok(main_class) => Compiled::Built { main_class },
            Err(NoProgram::DoesNotCompile(errors)) => {
                self.check_compiler(&recipe.language)?;
                Compiled::Rejected {
                    errors: recipe.names.restore(&errors),
                }
            }
            Err(other) => return Err(other),
        };
        let artifact = Artifact { compiled, folder };
        artifact.store(&self.cache, &key);
        Ok(artifact)
    }

    /// Fills `folder` with the program, and returns what `{main_class}` stands for.
    pub(super) fn compile_into(&self, recipe: &Recipe, folder: &Path) -> Result<String, NoProgram> {
        match self.prepared.take_compiled(recipe) {
            Some(compiled) => copy_into(folder, &compiled)?,
            None => self.compile_alone(recipe, folder)?,
        }
        match recipe.language.main_class(&recipe.staged, folder) {
            Ok(main_class) => Ok(main_class),
            Err(none @ NoMainClass::None) => Err(NoProgram::DoesNotCompile(none.to_string())),
            Err(several @ NoMainClass::Several(_)) => Err(NoProgram::Unclear(several.to_string())),
            Err(NoMainClass::Unreadable(cause)) => {
                Ok(Err(cause).trying_to("read the compiled classes")?)
            }
        }
    }

    fn compile_alone(&self, recipe: &Recipe, folder: &Path) -> Result<(), NoProgram> {
        let sources: Vec<_> = recipe
            .staged
            .files
            .iter()
            .map(|file| {
                (
                    file.path().to_owned(),
                    file.text.clone().into_bytes().into(),
                )
            })
            .collect();
        let mut command = recipe.compile_command();
        if command.is_empty() {
            return Ok(copy_into(folder, &sources)?);
        }
        let header = self.precompiled_header(recipe);
        if let Some(header) = &header {
            command.insert(1, header.flag.clone().into());
        }
        let compiler = CompilerRun {
            command,
            view: recipe.view(header.as_ref().map(|header| header.folder.path())),
            limits: recipe.language.limits(LIMITS),
        };
        self.run_compiler(compiler, &sources, folder)
    }

    /// Fills `folder` with `sources` and with what `compiler` makes of them.
    pub(super) fn run_compiler(
        &self,
        compiler: CompilerRun,
        sources: &[(PathBuf, Blob)],
        folder: &Path,
    ) -> Result<(), NoProgram> {
        let program = Program::new(compiler.command, compiler.view);
        let call = Call {
            placed: sources,
            ..Call::default()
        };
        let mut run = program.run(self, compiler.limits, call)?;
        if let Some(errors) = complaint(&run, &compiler.limits)? {
            return Err(NoProgram::DoesNotCompile(errors));
        }
        if let Some(cell) = &mut run.cell {
            artifact::harvest(cell.working_folder()?, folder)
                .trying_to("keep a compiled program")?;
        }
        Ok(())
    }
}

/// For files that are a program as they are.
pub fn copy_into(folder: &Path, files: &[(PathBuf, Blob)]) -> Result<()> {
    for (name, content) in files {
        files::place(folder, name, content.reader()).trying_to("copy a program")?;
    }
    Ok(())
}
