//! From a [`Submission`] to a [`Program`]. Compilers run in the sandbox, and their work is cached.
//!
//! For sources, `plan` says which languages and repairs are tried in which order. Each try is a
//! `recipe`: staged files, commands and the `toolchain` that runs them. `compile` carries one out,
//! or finds its `artifact` in the cache. `ahead` does once what many recipes share, and `probe`
//! tells a toolchain's faults from a program's.
//!
//! A `project` is a whole tree that a course's own command builds.

mod ahead;
mod artifact;
mod compile;
mod complaint;
mod driver;
mod instrumented;
mod lease;
mod names;
mod plan;
mod probe;
mod program;
mod project;
mod ready_made;
mod recipe;
mod repeat;
mod run;
mod sampled;
mod script;
mod standards;
mod surroundings;
mod toolchain;
mod warm;

use std::sync::Arc;

pub use self::instrumented::with_debug_flags;
pub use self::lease::Lease;
use self::plan::BuildPlan;
pub use self::program::Program;
use self::recipe::Recipe;
pub use self::repeat::{Attempted, until_undisturbed};
pub use self::run::{Call, Run};
pub use self::toolchain::{MissingTool, Toolchain};
use self::toolchain::{Packages, Toolchains};
pub use self::warm::WarmRuntime;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::files::{Blob, Cache};
use crate::fingerprint::Fingerprint;
use crate::language::{Language, Languages, SourceFile};
use crate::problem::Surroundings;
use crate::sandbox::Sandbox;
use crate::submission::{NoProgram, Sources, Submission};

/// All that building and running programs takes. Its clones share their work.
#[derive(Clone)]
pub struct Builder {
    cancel: Cancel,
    /// Those of the course whose hand-in it builds. A problem's own tools get none.
    surroundings: Arc<Surroundings>,
    // What holds folders comes before the sandbox, under whose folder they lie.
    prepared: Arc<ahead::Prepared>,
    probes: Arc<probe::Probes>,
    toolchains: Arc<Toolchains>,
    packages: Arc<Packages>,
    cache: Arc<Cache>,
    sandbox: Arc<Sandbox>,
}

impl Builder {
    pub fn new(sandbox: Sandbox, cache: Cache, cancel: Cancel) -> Self {
        Self {
            cancel,
            surroundings: Arc::default(),
            prepared: Arc::default(),
            probes: Arc::default(),
            toolchains: Arc::default(),
            packages: Arc::default(),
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

    /// Makes a program of `submission`. `languages` are those that it may fall back to.
    pub fn build(
        &self,
        submission: &Submission,
        languages: &Languages,
    ) -> Result<Program, NoProgram> {
        match submission {
            Submission::Builtin(role) => Ok(Program::builtin(*role)),
            Submission::Command(words) => Ok(ready_made::users_command(words)?),
            Submission::Executable(content) => Ok(self.executable(content)?),
            Submission::Scripted(files) => self.scripted(files),
            Submission::Sources(sources) => self
                .within(&sources.commands.surroundings)?
                .sources(sources, languages),
            Submission::Project(project) => self
                .within(&project.commands.surroundings)?
                .project(project, languages),
        }
    }

    fn sources(&self, sources: &Sources, languages: &Languages) -> Result<Program, NoProgram> {
        let mut program = BuildPlan::new(sources, languages).carry_out(self)?;
        program.surroundings = Arc::clone(&self.surroundings);
        if sources.commands.names_matter() {
            let as_file = |file: &SourceFile| {
                (
                    file.placed_name().into(),
                    file.text.clone().into_bytes().into(),
                )
            };
            program.plain_sources = sources.files.iter().map(as_file).collect();
        }
        let Some(run) = &sources.commands.run else {
            return Ok(program);
        };
        let started = program.in_built_folder(self, run)?;
        Ok(Program {
            repairs: std::mem::take(&mut program.repairs),
            ..started
        })
    }

    /// Changes with anything in a submission or its toolchain that can change its results.
    pub fn fingerprint(
        &self,
        submission: &Submission,
        languages: &Languages,
    ) -> Result<Fingerprint> {
        Ok(match submission {
            Submission::Builtin(role) => Fingerprint::of_result("built-in")
                .value(&(*role as u8))
                .finish(),
            Submission::Command(words) => {
                let start = Fingerprint::of("command");
                words
                    .iter()
                    .fold(start, |print, word| print.path(word))
                    .finish()
            }
            Submission::Executable(content) => self.executable_fingerprint(content)?,
            Submission::Scripted(files) => {
                let mut print = Fingerprint::of("scripts");
                for (name, content) in files {
                    print = print.path(name).part(content_fingerprint(content)?);
                }
                print.finish()
            }
            Submission::Sources(sources) => {
                let builder = self.within(&sources.commands.surroundings)?;
                let plan = BuildPlan::new(sources, languages).fingerprint(&builder)?;
                Fingerprint::of("sources and commands")
                    .part(plan)
                    .value(&sources.commands)
                    .finish()
            }
            Submission::Project(project) => self
                .within(&project.commands.surroundings)?
                .project_fingerprint(project, languages)?,
        })
    }

    /// The compiler and the runtime of a language, as they are installed here.
    pub fn toolchain(&self, language: &Language) -> Result<Toolchain, MissingTool> {
        self.toolchains.of(language, &self.cache)
    }

    fn recipe(&self, language: &Language, files: &[SourceFile]) -> Result<Recipe, MissingTool> {
        let mut toolchain = self.toolchain(language)?;
        let mut language = language.clone();
        self.surround_language(&mut language, &mut toolchain);
        Ok(Recipe::new(&language, files, toolchain))
    }

    /// Changes when a package that `recipe` could use is installed, upgraded or removed.
    fn packages_of(&self, recipe: &Recipe) -> Fingerprint {
        self.packages
            .fingerprint(recipe.toolchain.tools(), &recipe.named_paths())
    }
}

fn content_fingerprint(content: &Blob) -> Result<Fingerprint> {
    let digest = content.digest().trying_to("read a program")?;
    Ok(Fingerprint::of("content").bytes(digest.as_bytes()).finish())
}
