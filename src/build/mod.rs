//! From a [`Submission`] to a [`Program`]. Compilers run in the sandbox, and their work is cached.

mod ahead;
mod artifact;
mod c_family;
pub mod class_file;
mod compile;
mod jvm;
mod program;
mod recipe;
mod toolchain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::program::{Call, Lease, Program, Run};
use self::recipe::{BINARY, Recipe};
pub use self::toolchain::InstalledTool;
use self::toolchain::Toolchains;
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob, Cache};
use crate::language::{Language, Languages};
use crate::sandbox::{PROGRAM_DIR, Sandbox, View};
use crate::submission::{NoProgram, SourceFile, Sources, Submission};

/// All that building and running programs takes.
#[derive(Clone)]
pub struct Builder {
    pub cancel: Cancel,
    // What holds folders comes before the sandbox, under whose folder they lie.
    ahead: Arc<ahead::Prepared>,
    probes: Arc<compile::Probes>,
    toolchains: Arc<Toolchains>,
    pub cache: Arc<Cache>,
    pub sandbox: Arc<Sandbox>,
}

impl Builder {
    pub fn new(sandbox: Sandbox, cache: Cache, cancel: Cancel) -> Self {
        let (ahead, probes, toolchains) = Default::default();
        Self {
            cancel,
            ahead,
            probes,
            toolchains,
            cache: Arc::new(cache),
            sandbox: Arc::new(sandbox),
        }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// The same builder, for work that can be cancelled without ending the rest.
    pub fn with_own_cancel(&self) -> Self {
        Self {
            cancel: self.cancel.child(),
            ..self.clone()
        }
    }

    pub fn build(
        &self,
        submission: &Submission,
        languages: &Languages,
    ) -> Result<Program, NoProgram> {
        match submission {
            Submission::Builtin(role) => Ok(Program {
                builtin: Some(*role),
                ..Program::default()
            }),
            Submission::Command(words) => Ok(users_command(words)?),
            Submission::Executable(content) => Ok(self.executable(content)?),
            Submission::Scripted(files) => self.scripted(files),
            Submission::Sources(sources) => {
                let built = self.build_sources(sources, languages);
                // Only after a failure, because a program that compiles means what it says.
                let respelled = is_rejected(&built).then(|| sources.respelled()).flatten();
                let built = respelled
                    .as_ref()
                    .map_or(built, |sources| self.build_sources(sources, languages));
                let program = or_second_try(built, || {
                    Some(self.build_sources(
                        &respelled.as_ref().unwrap_or(sources).without_drafts()?,
                        languages,
                    ))
                })?;
                let data = sources.files[1..]
                    .iter()
                    .filter(|file| !languages.is_code(file.path()));
                let data = data.map(|file| {
                    (
                        file.path().to_owned(),
                        file.text.clone().into_bytes().into(),
                    )
                });
                Ok(Program {
                    data: data.collect(),
                    ..program
                })
            }
        }
    }

    fn build_sources(
        &self,
        sources: &Sources,
        languages: &Languages,
    ) -> Result<Program, NoProgram> {
        or_second_try(
            self.compile(&self.recipe(&sources.language, &sources.files)?),
            || {
                let fallback = languages.get(sources.language.table.fallback.as_deref()?)?;
                Some(self.compile(&self.recipe(fallback, &sources.files).ok()?))
            },
        )
    }

    /// Changes with anything in a submission or its toolchain that can change its results.
    pub fn fingerprint(
        &self,
        submission: &Submission,
        languages: &Languages,
    ) -> Result<blake3::Hash> {
        let digest = |content: &Blob| content.digest().trying_to("read a program");
        let description = match submission {
            Submission::Builtin(role) => format!("{role:?}"),
            Submission::Command(words) => format!("{words:?}"),
            Submission::Executable(content) => return digest(content),
            Submission::Scripted(files) => {
                format!(
                    "{:?}",
                    files
                        .iter()
                        .map(|(name, content)| Ok((name, digest(content)?)))
                        .collect::<Result<Vec<_>>>()?
                )
            }
            Submission::Sources(sources) => {
                let (language, files) = (&sources.language, &sources.files);
                let fallback = language
                    .table
                    .fallback
                    .as_deref()
                    .and_then(|name| languages.get(name));
                let second =
                    fallback.and_then(|other| Some((self.recipe(other, files).ok()?.key(), other)));
                format!(
                    "{} {language:?} {second:?}",
                    self.recipe(language, files)?.key()
                )
            }
        };
        Ok(blake3::hash(description.as_bytes()))
    }

    /// The compiler and the runtime of a language, where its commands name any.
    pub fn tools(
        &self,
        language: &Language,
    ) -> Result<(Option<InstalledTool>, Option<InstalledTool>)> {
        let find = |command: &[String], beside: Option<&InstalledTool>| {
            let Some(name) = command.first().filter(|name| !name.contains('{')) else {
                return Ok(None);
            };
            let found = beside
                .and_then(|tool| tool.sibling(name))
                .or_else(|| self.toolchains.find(name, &self.cache));
            found.map(Some).ok_or_else(|| {
                let install = language
                    .table
                    .install
                    .as_deref()
                    .filter(|_| language.has_stock_compiler)
                    .unwrap_or("it");
                Error::internal(format!(
                    "{} needs `{name}`, which was not found; install {install}",
                    language.title()
                ))
            })
        };
        let compiler = find(language.compile(), None)?;
        let runtime = find(language.run(), compiler.as_ref())?;
        Ok((compiler, runtime))
    }

    fn recipe(&self, language: &Language, files: &[SourceFile]) -> Result<Recipe> {
        let (compiler, runtime) = self.tools(language)?;
        Ok(Recipe::new(language, files, compiler, runtime))
    }

    /// A copy is run, so that the original may be private, or be rebuilt meanwhile.
    fn executable(&self, content: &Blob) -> Result<Program> {
        let folder = self.sandbox.folder()?;
        files::place(folder.path(), Path::new(BINARY), content.reader())
            .trying_to("copy a program")?;
        Ok(Program::in_folder(
            folder,
            vec![format!("{PROGRAM_DIR}/{BINARY}").into()],
            View::default(),
        ))
    }

    /// Runs `build` if there is one; then `run` is the program.
    fn scripted(&self, files: &[(PathBuf, Blob)]) -> Result<Program, NoProgram> {
        let tools: Vec<_> = ["python3", "cc", "c++"]
            .iter()
            .filter_map(|name| self.toolchains.find(name, &self.cache))
            .collect();
        let view = View {
            toolchain: tools.iter().flat_map(|tool| tool.needs.clone()).collect(),
            search_path: tools
                .iter()
                .filter_map(|tool| tool.path.parent())
                .map(Path::to_owned)
                .collect(),
            ..View::default()
        };
        // Through the shell, which also takes a script without a `#!` line.
        let through_shell = |script: &str| {
            ["/bin/sh", "-c", "exec \"$0\" \"$@\"", script]
                .map(OsString::from)
                .to_vec()
        };
        let builder = files
            .iter()
            .any(|(name, _)| name == Path::new("build"))
            .then(|| through_shell("./build"));
        let folder = self.sandbox.folder()?;
        self.run_compiler(builder, view.clone(), compile::LIMITS, files, folder.path())?;
        if !folder.path().join("run").is_file() {
            return Err(NoProgram::DoesNotCompile(
                "its `build` script left no file named `run`".into(),
            ));
        }
        Ok(Program::in_folder(
            folder,
            through_shell(&format!("{PROGRAM_DIR}/run")),
            view,
        ))
    }
}

fn is_rejected(built: &Result<Program, NoProgram>) -> bool {
    matches!(built, Err(NoProgram::DoesNotCompile(_)))
}

/// Where both are rejected, the errors of the first are the ones that its author can use.
fn or_second_try(
    first: Result<Program, NoProgram>,
    second: impl FnOnce() -> Option<Result<Program, NoProgram>>,
) -> Result<Program, NoProgram> {
    is_rejected(&first)
        .then(second)
        .flatten()
        .filter(|second| !is_rejected(second))
        .unwrap_or(first)
}

fn users_command(words: &[OsString]) -> Result<Program> {
    let Some((name, arguments)) = words.split_first() else {
        refuse!("the command after `--` is empty")
    };
    let Ok(path) = which::which(name) else {
        let cause = if Path::new(name).exists() {
            "it is not executable, or needs ./ in front"
        } else {
            "there is no such program"
        };
        refuse!("cannot run {}: {cause}", name.display());
    };
    let command = [path.into()]
        .into_iter()
        .chain(arguments.iter().cloned())
        .collect();
    Ok(Program {
        command,
        view: View {
            users_own: true,
            ..View::default()
        },
        ..Program::default()
    })
}
