//! From files on disk to a [`Submission`]. The files themselves are never changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::find::{self, MOST_SOURCES};
use super::headers::HeaderSearch;
use super::project::{self, Handed, Project};
use super::texts::{Texts, is_wrapped};
use super::tree::{Links, Tree, TreeFile, is_executable};
use super::{NoProgram, SourceFile, Sources, Submission, data, package_rules, packed, staff};
use crate::error::{Context, Error, Result, refuse};
use crate::files::archive::is_archive;
use crate::files::{self, Blob};
use crate::language::Languages;
use crate::model::{MB, Note, Size};
use crate::problem::{Problem, Source, SourcePath};
use crate::text;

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
            Source::Path(source) if !source.bundle.is_empty() => self.read_bundle(source),
            Source::Path(source) if source.path.is_dir() => self.read_folder(source),
            Source::Path(source) if is_archive(&source.path) => self.read_archive(source),
            Source::Path(source) => self.read_file(source),
        }
    }

    fn links_in(&self, source: &SourcePath) -> Links {
        if !self.is_solution || self.problem.has_solution_at(&source.path) {
            Links::Follow
        } else {
            Links::PassOver
        }
    }

    fn read_folder(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        self.read_files(
            Tree::of_folder(&source.path, self.links_in(source))?,
            source,
        )
    }

    fn read_files(&self, tree: Tree, source: &SourcePath) -> Result<Submission, NoProgram> {
        if !self.is_solution && tree.names().any(|name| name == "build" || name == "run") {
            let files = package_rules::fill_in_files(tree.open_all()?, self.problem)?;
            return Ok(Submission::Scripted(files));
        }
        self.read_tree(tree, source)
    }

    fn read_bundle(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let mut tree = Tree::default();
        for path in std::iter::once(&source.path).chain(&source.bundle) {
            let name = files::file_name(path);
            let path = path.clone();
            tree.files.push(TreeFile { name, path });
        }
        self.read_files(tree, source)
    }

    fn read_archive(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let (tree, folder) = packed::unpack(&source.path, self.problem)?;
        let mut submission = self.read_tree(tree, source)?;
        match &mut submission {
            // The program has all that it needs in memory, and these files go with their folder.
            Submission::Sources(sources) => sources.tree = Tree::default(),
            Submission::Project(project) => project._unpacked = Some(Arc::new(folder)),
            _ => {}
        }
        Ok(submission)
    }

    /// Whether a solution with these files is taken whole.
    pub(super) fn takes_tree(&self, files: &[TreeFile]) -> bool {
        self.is_solution && project::is_wanted(self.problem, files)
    }

    pub(super) fn read_project(&self, handed: Handed<'_>) -> Result<Submission, NoProgram> {
        let project = Project::read(handed, self.problem)?;
        self.check_size(project.sources.iter().map(|(_, file)| file))?;
        Ok(Submission::Project(Box::new(project)))
    }

    fn read_tree(&self, tree: Tree, source: &SourcePath) -> Result<Submission, NoProgram> {
        if self.takes_tree(&tree.files) {
            return self.read_project(Handed {
                tree,
                is_folder: true,
                language: source.language.as_deref(),
                ..Handed::default()
            });
        }
        let found = self.find_program(
            &tree.files,
            source.language.as_deref(),
            source.entry.as_deref(),
        );
        match found {
            Ok(sources) => self.complete(sources, tree),
            Err(NoProgram::Missing(_)) if !tree.links.is_empty() => {
                Err(NoProgram::only_links(&tree.links))
            }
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
        let mut sources = find::program(files, self.problem, entry)?;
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
        let entry = TreeFile {
            name: files::file_name(path),
            path: path.clone(),
        };
        let is_source = source.language.is_some()
            || self.languages().of(path).is_some()
            || is_wrapped(&entry.name, self.languages());
        if !is_source && !is_executable(path) && self.takes_tree(std::slice::from_ref(&entry)) {
            return self.read_lone_project(vec![entry], source);
        }
        if !is_source {
            return Ok(self.read_executable(path)?);
        }
        let mut texts = Texts::new(self.problem);
        let entry_text = texts.read_unwrapped(&entry)?;
        let language = match &source.language {
            Some(name) => Some(self.languages().named(name)?),
            None => self.languages().of(entry_text.path()),
        };
        let Some(language) = language else {
            return Err(NoProgram::no_source_among([entry.name]));
        };
        let mut folders = vec![path.parent().unwrap_or(path)];
        folders.extend(source.header_folders.iter().map(PathBuf::as_path));
        let takes_tree = self.takes_tree(std::slice::from_ref(&entry));
        let mut search = HeaderSearch {
            folders,
            made_header: source.made_header.as_ref(),
            may_climb: self.links_in(source) == Links::Follow && !takes_tree,
            language,
            languages: self.languages(),
            links: self.links_in(source),
            passed_over: Vec::new(),
        };
        let mut units = vec![entry_text];
        for path in &source.companions {
            let name = files::file_name(path);
            units.push(texts.read(&TreeFile {
                name,
                path: path.clone(),
            })?);
        }
        let files = search.with_included(units, &mut texts, MOST_SOURCES)?;
        if takes_tree {
            let mut tree = vec![entry];
            for header in &files[1..] {
                let mut places = search.folders.iter().map(|it| it.join(&header.name));
                if let Some(path) = places.find(|path| path.is_file()) {
                    let name = header.name.clone();
                    tree.push(TreeFile { name, path });
                }
            }
            return self.read_lone_project(tree, source);
        }
        let mut sources = Sources::new(language.clone(), files);
        texts.add_notes_to(&mut sources);
        let tree = Tree {
            files: vec![entry],
            links: search.passed_over,
        };
        self.complete(sources, tree)
    }

    fn read_lone_project(
        &self,
        files: Vec<TreeFile>,
        source: &SourcePath,
    ) -> Result<Submission, NoProgram> {
        self.read_project(Handed {
            tree: Tree {
                files,
                links: Vec::new(),
            },
            language: source.language.as_deref(),
            ..Handed::default()
        })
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
        if !tree.links.is_empty() {
            let files = tree.links.clone();
            sources.notes.push(Note::LinksNotFollowed { files });
        }
        sources.tree = tree;
        if self.is_solution {
            self.check_size(sources.files.iter())?;
            package_rules::apply(&mut sources, false, self.problem)?;
            sources.commands = self.problem.submissions.commands.clone();
            sources.data = data::find(&sources, self.problem);
            staff::lay_over(&mut sources, self.problem)?;
        } else {
            sources
                .files
                .extend(self.tables(&sources.tree, sources.entry()));
            package_rules::apply(&mut sources, true, self.problem)?;
        }
        Ok(Submission::Sources(Box::new(sources)))
    }

    fn check_size<'f>(&self, files: impl Iterator<Item = &'f SourceFile>) -> Result<(), NoProgram> {
        let size = files.map(|file| file.text.len() as u64).sum();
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
            .filter_map(|file| Texts::new(self.problem).read(file).ok())
            .map(SourceFile::into_part)
            .collect()
    }
}
