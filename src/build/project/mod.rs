//! Building a whole tree with a course's own command, and running commands in what was built.

mod blame;
mod start;
mod tools;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use self::tools::Tools;
use super::artifact::{Artifact, Compiled, Rejection};
use super::complaint::complaint;
use super::names::Names;
use super::{Builder, Call, Program, compile, content_fingerprint};
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::fingerprint::Fingerprint;
use crate::language::Languages;
use crate::model::{Limits, MB};
use crate::sandbox::{Folder, View};
use crate::submission::{NoProgram, Project, SourceFile, is_build_file};

/// A build runs many compilers, and some of them side by side.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(180),
    memory: 2000 * MB,
    ..compile::LIMITS
};
/// The date of the oldest handed-in files. Archivers refuse one before 1980.
const HANDED_IN_AT: Duration = Duration::from_secs(1_000_000_000);
/// Far enough apart for any file system to tell.
const AGE_STEP: Duration = Duration::from_secs(60);
/// A longer file is no build script.
const LARGEST_SCRIPT: u64 = MB;

/// A project whose files are open, so that what is built is what its key covers.
struct Opened<'a> {
    project: &'a Project,
    files: Vec<(PathBuf, Blob)>,
    tools: Tools,
}

impl Builder {
    pub(super) fn project(
        &self,
        project: &Project,
        languages: &Languages,
    ) -> Result<Program, NoProgram> {
        let opened = self.open_project(project, languages)?;
        let view = opened.view();
        let build = project.commands.build.as_deref().unwrap_or_default();
        let folder = if build.is_empty() {
            opened.staged(self, languages)?
        } else {
            let artifact = self.cached_or_built(&opened, build, languages)?;
            if let Compiled::Rejected { rejection, .. } = artifact.compiled {
                return Err(blame::failed_build(project, rejection.errors));
            }
            artifact.folder
        };
        let command = start::command_of(project, folder.path())?;
        let built = Program {
            language: project.language.clone(),
            names: names_of(project),
            surroundings: Arc::clone(&self.surroundings),
            ..Program::in_folder(folder, Vec::new(), view)
        };
        match command {
            Some(command) => Ok(built.in_built_folder(self, &command)?),
            None => Ok(built),
        }
    }

    /// Covers the tree, the commands, and the tools that they may call.
    pub(super) fn project_fingerprint(
        &self,
        project: &Project,
        languages: &Languages,
    ) -> Result<Fingerprint> {
        let opened = self.open_project(project, languages)?;
        let language = project.language.as_ref().map(|it| it.fingerprint());
        Ok(Fingerprint::of_result("project")
            .part(opened.fingerprint(self)?)
            .value(&project.commands)
            .value(&project.entry)
            .value(&project.left_out)
            .value(&language)
            .finish())
    }

    fn open_project<'a>(&self, project: &'a Project, languages: &Languages) -> Result<Opened<'a>> {
        let mut files = Vec::new();
        let mut scripts = String::new();
        for file in project.files() {
            let content = Blob::open(&file.path).reading(&file.path)?;
            if is_script(&file.name) {
                let text = content.head(LARGEST_SCRIPT).reading(&file.path)?;
                scripts.push_str(&String::from_utf8_lossy(&text));
                scripts.push('\n');
            }
            files.push((PathBuf::from(&file.name), content));
        }
        let mut tools = Tools::default();
        let commands = &project.commands;
        for command in commands.build.iter().chain(&commands.run) {
            tools.add_called_by(command, self);
        }
        tools.add_known_in(&scripts, languages, self);
        if let Some(language) = &project.language {
            tools.add_those_of(language, self);
        }
        Ok(Opened {
            project,
            files,
            tools,
        })
    }

    fn cached_or_built(
        &self,
        opened: &Opened<'_>,
        build: &[String],
        languages: &Languages,
    ) -> Result<Artifact, NoProgram> {
        let key = Fingerprint::of_result("built project")
            .part(opened.fingerprint(self)?)
            .value(&self.sandbox.protection().level)
            .finish();
        if let Some(artifact) = Artifact::restore(&self.cache, &key, self.sandbox.folder()?) {
            return Ok(artifact);
        }
        let staged = opened.staged(self, languages)?;
        let tree = Program {
            surroundings: Arc::clone(&self.surroundings),
            ..Program::in_folder(staged, Vec::new(), opened.view())
        };
        let builder = tree.in_built_folder(self, build)?;
        let mut run = builder.run(self, LIMITS, Call::default())?;

        let folder = self.sandbox.folder()?;
        let compiled = if let Some(errors) = complaint(&run, &LIMITS)? {
            blame::check_machine(&run, opened.project, languages)?;
            let rejection = Rejection {
                errors: names_of(opened.project).restore(&errors),
                broke_limit: run.execution.breach.is_some(),
            };
            let packages = opened.tools.fingerprint(self);
            Compiled::Rejected {
                rejection,
                packages,
            }
        } else {
            if let Some(cell) = &mut run.cell {
                files::copy_tree(cell.working_folder()?, folder.path())
                    .trying_to("keep what a build made")?;
            }
            Compiled::Built {
                main_class: String::new(),
                warnings: String::new(),
            }
        };
        let artifact = Artifact { compiled, folder };
        artifact.store(&self.cache, &key);
        Ok(artifact)
    }
}

impl Opened<'_> {
    /// Covers all that its build depends on.
    fn fingerprint(&self, builder: &Builder) -> Result<Fingerprint> {
        let mut print = Fingerprint::of("tree")
            .value(&self.project.commands.build)
            .value(&self.project.folders)
            .value(&self.project.own.len())
            .value(&self.view().env)
            .part(self.tools.fingerprint(builder))
            .part(builder.surroundings_fingerprint());
        for (name, content) in &self.files {
            print = print.path(name).part(content_fingerprint(content)?);
        }
        Ok(print.finish())
    }

    fn view(&self) -> View {
        let mut view = View::default();
        let language = self.project.language.as_ref();
        if let Some(variables) = language.and_then(|it| it.table.env.clone()) {
            view.env.extend(variables);
        }
        // A Go project says for itself whether it is a module.
        view.env.retain(|(name, _)| name != "GO111MODULE");
        self.tools.show_in(&mut view);
        view
    }

    /// A folder with the tree in it.
    fn staged(&self, builder: &Builder, languages: &Languages) -> Result<Folder> {
        let folder = builder.sandbox.folder()?;
        let stage = || -> std::io::Result<()> {
            for name in &self.project.folders {
                files::make_folders(folder.path(), name)?;
            }
            for (name, content) in &self.files {
                files::place(folder.path(), name, content.reader())?;
                File::open(folder.path().join(name))?.set_modified(date_of(name, languages))?;
            }
            Ok(())
        };
        stage().trying_to("copy a project")?;
        Ok(folder)
    }
}

/// `make` goes by dates, and a hand-in's own are lost or wrong. Here whatever may have been made from
/// another file is older than that, and so is made again: a program before its sources, and a
/// source before the grammar or the template that it may come from.
fn date_of(name: &Path, languages: &Languages) -> SystemTime {
    let steps = match name.extension() {
        None => 0,
        Some(extension) if extension == "jar" || extension == "out" => 0,
        Some(_) if languages.is_code(name) => 1,
        Some(_) => 2,
    };
    SystemTime::UNIX_EPOCH + HANDED_IN_AT + AGE_STEP * steps
}

fn is_script(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    is_build_file(name) || ["sh", "mk", "cmake"].iter().any(|it| extension == *it)
}

fn names_of(project: &Project) -> Names {
    let sources: Vec<SourceFile> = project.sources.iter().map(|it| it.1.clone()).collect();
    let mut names = Names::hiding(project.secrets.clone());
    names.own = Names::new(&sources, &sources).own;
    names
}
