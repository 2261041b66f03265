//! Carrying out a recipe: from the cache, or by running its compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::artifact::{self, Artifact, Compiled, Rejection};
use super::complaint::complaint;
use super::recipe::Recipe;
use super::{Builder, Call, Program};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::language::NoMainClass;
use crate::model::{Limits, MB};
use crate::sandbox::{Folder, View};
use crate::submission::NoProgram;
use crate::text;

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

/// What came of a try at which nothing of ours failed.
pub enum Try {
    Built(Box<Program>),
    Rejected(Rejection),
}

/// What one run of a compiler said to its sources.
pub enum Reply {
    Accepted { warnings: String },
    Rejected(Rejection),
}

/// How a recipe's program is linked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Linking {
    AsWritten,
    /// Its command asks for static linking, which does not work here.
    Dynamic,
}

impl Builder {
    pub(super) fn compile(&self, recipe: &Recipe) -> Result<Try, NoProgram> {
        let artifact = self.cached_or_fresh(recipe)?;
        Ok(match artifact.compiled {
            Compiled::Built {
                main_class,
                warnings,
            } => Try::Built(Box::new(Program {
                warnings: warnings.into(),
                ..program(recipe, artifact.folder, &main_class)
            })),
            Compiled::Rejected { rejection, .. } => Try::Rejected(rejection),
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
        self.cache.has(&self.cache_key(recipe))
    }

    pub(super) fn cached_or_fresh(&self, recipe: &Recipe) -> Result<Artifact, NoProgram> {
        let key = self.cache_key(recipe);
        if let Some(artifact) = Artifact::restore(&self.cache, &key, self.sandbox.folder()?)
            && self.still_holds(&artifact.compiled, recipe)
        {
            return Ok(artifact);
        }
        // Where all compiles, no time goes into trying the toolchain out.
        let expected = self.expected_linking(recipe);
        let mut artifact = self.fresh(recipe, expected)?;
        if let Compiled::Rejected { .. } = artifact.compiled {
            let working = self.working_linking(&recipe.language)?;
            if working != expected {
                artifact = self.fresh(recipe, working)?;
            }
        }
        artifact.store(&self.cache, &key);
        Ok(artifact)
    }

    fn still_holds(&self, compiled: &Compiled, recipe: &Recipe) -> bool {
        match compiled {
            Compiled::Built { .. } => true,
            Compiled::Rejected { packages, .. } => *packages == self.packages_of(recipe),
        }
    }

    /// Compiles without the cache, and without asking whose fault a rejection is.
    pub(super) fn fresh(&self, recipe: &Recipe, linking: Linking) -> Result<Artifact, NoProgram> {
        let folder = self.sandbox.folder()?;
        let compiled = self.compile_into(recipe, linking, folder.path())?;
        Ok(Artifact { compiled, folder })
    }

    fn compile_into(
        &self,
        recipe: &Recipe,
        linking: Linking,
        folder: &Path,
    ) -> Result<Compiled, NoProgram> {
        let warnings = if let Some(compiled) = self.prepared.take_compiled(recipe) {
            copy_into(folder, &compiled)?;
            String::new()
        } else {
            match self.compile_alone(recipe, linking, folder)? {
                Reply::Accepted { warnings } => warnings,
                Reply::Rejected(rejection) => {
                    return Ok(self.rejected(recipe, &rejection.errors, rejection.broke_limit));
                }
            }
        };
        remove_staffs_sources(recipe, folder)?;
        match recipe.language.main_class(&recipe.staged, folder) {
            Ok(main_class) => Ok(Compiled::Built {
                main_class,
                warnings,
            }),
            Err(none @ NoMainClass::None) => Ok(self.rejected(recipe, &none.to_string(), false)),
            Err(several @ NoMainClass::Several(_)) => Err(NoProgram::Unclear(several.to_string())),
            Err(NoMainClass::Unreadable(cause)) => {
                Ok(Err(cause).trying_to("read the compiled classes")?)
            }
        }
    }

    fn rejected(&self, recipe: &Recipe, errors: &str, broke_limit: bool) -> Compiled {
        Compiled::Rejected {
            rejection: Rejection {
                errors: recipe.names.restore(errors),
                broke_limit,
            },
            packages: self.packages_of(recipe),
        }
    }

    fn compile_alone(&self, recipe: &Recipe, linking: Linking, folder: &Path) -> Result<Reply> {
        let mut sources: Vec<_> = recipe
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
            copy_into(folder, &sources)?;
            return Ok(Reply::Accepted {
                warnings: String::new(),
            });
        }
        if linking == Linking::Dynamic
            && let Some(flag) = recipe.language.optional_static_flag()
        {
            command.retain(|word| word != flag);
        }
        if let Some(library) = &recipe.staged.library {
            let compiler = CompilerRun {
                command: recipe.library_command(library),
                view: recipe.view(None),
                limits: recipe.language.limits(LIMITS),
            };
            let built = self.sandbox.folder()?;
            if let rejected @ Reply::Rejected(_) =
                self.run_compiler(compiler, &sources, built.path())?
            {
                return Ok(rejected);
            }
            let content = Blob::open(&built.path().join(&library.output))
                .trying_to("read a compiled library")?;
            sources.push((PathBuf::from(&library.output), content));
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

    /// Fills `folder` with `sources` and with what `compiler` makes of them, unless it rejects them.
    pub(super) fn run_compiler(
        &self,
        compiler: CompilerRun,
        sources: &[(PathBuf, Blob)],
        folder: &Path,
    ) -> Result<Reply> {
        let program = Program::new(compiler.command, compiler.view);
        let call = Call {
            placed: sources,
            ..Call::default()
        };
        let mut run = program.run(self, compiler.limits, call)?;
        if let Some(errors) = complaint(&run, &compiler.limits)? {
            return Ok(Reply::Rejected(Rejection {
                errors,
                broke_limit: run.execution.breach.is_some(),
            }));
        }
        if let Some(cell) = &mut run.cell {
            artifact::harvest(cell.working_folder()?, folder)
                .trying_to("keep a compiled program")?;
        }
        Ok(Reply::Accepted {
            warnings: text::escape_controls(&run.execution.stderr),
        })
    }
}

/// A compiled program has no need of them, and could print them. What a user's own commands need
/// is not known.
fn remove_staffs_sources(recipe: &Recipe, folder: &Path) -> Result<()> {
    if recipe.language.is_interpreted() || !recipe.language.has_stock_compiler {
        return Ok(());
    }
    for file in recipe.staged.files.iter().filter(|file| file.is_staffs) {
        let path = folder.join(&file.name);
        if path.exists() {
            std::fs::remove_file(path).trying_to("remove the staff's source from a program")?;
        }
    }
    Ok(())
}

/// The program that `recipe` has left in `folder`.
pub fn program(recipe: &Recipe, folder: Folder, main_class: &str) -> Program {
    let is_script = recipe.language.is_interpreted();
    let script_folder = match recipe.staged.files[0].path().parent() {
        Some(parent) if is_script => Some(folder.path().join(parent)),
        _ => None,
    };
    Program {
        language: Some(recipe.language.clone()),
        script_folder,
        names: recipe.names.clone(),
        ..Program::in_folder(folder, recipe.run_command(main_class), recipe.view(None))
    }
}

/// For files that are a program as they are.
pub fn copy_into(folder: &Path, files: &[(PathBuf, Blob)]) -> Result<()> {
    for (name, content) in files {
        files::place(folder, name, content.reader()).trying_to("copy a program")?;
    }
    Ok(())
}
