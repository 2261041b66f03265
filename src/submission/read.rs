//! From files on disk to a [`Submission`]. The files themselves are never changed.

use std::path::{Path, PathBuf};

use super::choose::choose;
use super::headers::HeaderSearch;
use super::tree::{Tree, TreeFile, is_executable, is_foreign};
use super::{NoProgram, SourceFile, Sources, Submission, data, staff};
use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob};
use crate::language::Languages;
use crate::model::{MB, Size};
use crate::problem::{Problem, Source, SourcePath};
use crate::text;

/// All sources of a program are held in memory, and compared with each other.
const LARGEST_PROGRAM: u64 = 32 * MB;
const MOST_SOURCES: usize = 500;
/// An executable is copied before it runs.
const LARGEST_EXECUTABLE: u64 = 1024 * MB;
/// An error lists this many extensions.
const MOST_EXTENSIONS: usize = 12;

/// Reads the programs of one problem.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    problem: &'a Problem,
    /// A solution gets the problem's included files; a checker or generator may bring scripts.
    is_solution: bool,
}

impl<'a> Reader<'a> {
    pub fn for_solutions(problem: &'a Problem) -> Self {
        Self {
            problem,
            is_solution: true,
        }
    }

    /// For the problem's own checkers, interactors, validators and generators.
    pub fn for_tools(problem: &'a Problem) -> Self {
        Self {
            problem,
            is_solution: false,
        }
    }

    fn languages(&self) -> &Languages {
        &self.problem.submissions.languages
    }

    pub fn read(&self, source: &Source) -> Result<Submission, NoProgram> {
        match source {
            Source::Builtin(role) => Ok(Submission::Builtin(*role)),
            Source::Command(words) => Ok(Submission::Command(words.clone())),
            Source::Path(source) if source.path.is_dir() => self.read_folder(source),
            Source::Path(source) => self.read_file(source),
        }
    }

    fn read_folder(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let tree = Tree::of_folder(&source.path)?;
        if !self.is_solution && tree.names().any(|name| name == "build" || name == "run") {
            return Ok(Submission::Scripted(tree.open_all()?));
        }
        let found = self.find_program(
            &tree.files,
            source.language.as_deref(),
            source.entry.as_deref(),
        );
        match found {
            Ok(sources) => self.complete(sources, tree),
            Err(NoProgram::Missing(_)) if !tree.files.is_empty() => {
                Err(NoProgram::no_source_among(tree.names()))
            }
            Err(other) => Err(other),
        }
    }

    /// Chooses and decodes the program among `files`. `language` and `entry` are the user's word
    /// on its language and on the file that it starts in.
    pub(super) fn find_program(
        &self,
        files: &[TreeFile],
        language: Option<&str>,
        entry: Option<&str>,
    ) -> Result<Sources, NoProgram> {
        let code: Vec<_> = files
            .iter()
            .filter(|file| !is_foreign(&file.name) && self.languages().is_code(file.name.as_ref()))
            .collect();
        let size: u64 = code.iter().map(|file| file.size()).sum();
        if code.len() > MOST_SOURCES || size > LARGEST_PROGRAM {
            return Err(NoProgram::Unclear(format!(
                "there are more than {MOST_SOURCES} source files or {} of them",
                Size(LARGEST_PROGRAM)
            )));
        }
        let decoded = code
            .into_iter()
            .map(TreeFile::decode)
            .collect::<Result<_>>()?;
        let mut sources = choose(decoded, self.languages(), entry)?;
        if let Some(name) = language {
            sources.language = self.languages().named(name)?.clone();
        }
        Ok(sources)
    }

    /// A single file brings only its headers: its folder may hold anything.
    fn read_file(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let path = &source.path;
        if !path.metadata().reading(path)?.is_file() {
            return Err(Error::usage(format!("{} is not a plain file", path.display())).into());
        }
        let language = match &source.language {
            Some(name) => Some(self.languages().named(name)?),
            None => self.languages().of(path),
        };
        let Some(language) = language else {
            return Ok(self.read_executable(path)?);
        };
        let mut folders = vec![path.parent().unwrap_or(path)];
        folders.extend(source.header_folders.iter().map(PathBuf::as_path));
        let search = HeaderSearch {
            folders,
            language,
            languages: self.languages(),
        };
        let entry = TreeFile {
            name: files::file_name(path),
            path: path.clone(),
        };
        let files = search.with_included(entry.decode()?, MOST_SOURCES)?;
        self.complete(
            Sources::new(language.clone(), files),
            Tree { files: vec![entry] },
        )
    }

    pub(super) fn read_executable(&self, path: &Path) -> Result<Submission> {
        let content = Blob::open(path).reading(path)?;
        if !is_executable(path) {
            let extensions = self
                .languages()
                .iter()
                .filter_map(|language| language.extensions().first())
                .map(|extension| format!(".{extension}"));
            refuse!(
                "{} is not executable here, and is not a source file ({}); name its language with --language",
                path.display(),
                text::some_of(extensions, MOST_EXTENSIONS)
            );
        }
        if content.len() > LARGEST_EXECUTABLE {
            refuse!(
                "{} is larger than {}, the limit for a program",
                path.display(),
                Size(LARGEST_EXECUTABLE)
            );
        }
        Ok(Submission::Executable(content))
    }

    /// Gives `sources` what they need from the `tree` that they are part of, and from the problem.
    pub(super) fn complete(
        &self,
        mut sources: Sources,
        tree: Tree,
    ) -> Result<Submission, NoProgram> {
        sources.tree = tree;
        if self.is_solution {
            self.check_size(&sources)?;
            sources.data = data::find(&sources, self.problem);
            staff::lay_over(&mut sources, &self.problem.submissions)?;
        } else {
            sources
                .files
                .extend(self.tables(&sources.tree, sources.entry()));
        }
        Ok(Submission::Sources(Box::new(sources)))
    }

    fn check_size(&self, sources: &Sources) -> Result<(), NoProgram> {
        let size = sources
            .files
            .iter()
            .map(|file| file.text.len() as u64)
            .sum();
        match self.problem.submissions.largest_source {
            Some(limit) if size > limit => Err(NoProgram::DoesNotCompile(format!(
                "the source has {}; this problem allows {}",
                Size(size),
                Size(limit)
            ))),
            _ => Ok(()),
        }
    }

    /// A checker may read or include a table that lies beside its source.
    fn tables(&self, tree: &Tree, entry: &SourceFile) -> Vec<SourceFile> {
        tree.files
            .iter()
            .filter(|file| file.name != entry.name && !self.languages().is_code(file.name.as_ref()))
            .filter(|file| !is_executable(&file.path))
            .take(MOST_SOURCES)
            .filter_map(|file| file.decode().ok())
            .map(SourceFile::into_part)
            .collect()
    }
}
