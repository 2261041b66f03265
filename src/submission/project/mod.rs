//! A hand-in that is taken as a whole tree, for a course's own commands to build and run.
//!
//! `root` finds the folder that the student meant, `unlisted` brings back what no search for
//! sources looks at, `products` takes out what an earlier build left, and `naming` gives a lone
//! source the name that the staff's files expect.

mod naming;
mod products;
mod root;
mod unlisted;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

pub use self::naming::local_programs;
pub use self::products::is_compiled;
pub use self::root::{is_aside, is_build_file};
pub use self::unlisted::belongs_to_a_project;
use super::find::{self, MOST_SOURCES};
use super::texts::{Texts, without_added_extension};
use super::tree::{LARGEST_FILE, Tree, TreeFile};
use super::{MOST_FILES_NAMED, NoProgram, SourceFile, staff};
use crate::error::Result;
use crate::language::builds::SELF_CONTAINED;
use crate::language::{Language, Secrets};
use crate::model::{MB, Note, Size};
use crate::problem::{Commands, Problem};
use crate::sandbox::FOLDER_BYTES;
use crate::{files, text};

/// A build needs the rest of its working folder for what it makes.
const LARGEST_TREE: u64 = FOLDER_BYTES / 2;
const MOST_FILES: usize = 8000;
/// A larger file of the staff's is data, and names no source.
const LARGEST_INSTRUCTIONS: u64 = MB;

/// A tree of files, with the staff's laid over the student's.
#[derive(Debug, Clone)]
pub struct Project {
    /// The student's, under their names in the tree.
    pub own: Vec<TreeFile>,
    /// No name is in both lists.
    pub staff: Vec<TreeFile>,
    /// What no message may quote of the staff's files.
    pub secrets: Secrets,
    /// Those that a build may count on, though no file of the tree lies in them.
    pub folders: BTreeSet<PathBuf>,
    /// The student's sources and headers, decoded.
    pub sources: Vec<(Language, SourceFile)>,
    /// That of its entry, or else of most of its sources. Its allowances apply.
    pub language: Option<Language>,
    /// The file that its language would start it in, where that is plain.
    pub entry: Option<String>,
    pub commands: Commands,
    /// Files of the hand-in that could not be taken, and that a failing build may have needed.
    pub left_out: Vec<String>,
    pub notes: Vec<Note>,
    /// Holds the files, where they came from an archive.
    pub(super) _unpacked: Option<Arc<TempDir>>,
}

/// What a project is read from.
#[derive(Default)]
pub struct Handed<'a> {
    pub tree: Tree,
    /// Files for all of a student's problems. Those that lie in the project's folder belong to it.
    pub shared: &'a [TreeFile],
    /// The files came out of a folder, which may hold unlisted ones too.
    pub is_folder: bool,
    /// The names of the files that could not be taken.
    pub left_out: Vec<String>,
    /// The user's word on its language.
    pub language: Option<&'a str>,
}

/// Whether `problem` takes a hand-in with these files as a tree. A `run` with no `build` does, unless
/// it starts what only the language's compiler makes.
pub fn is_wanted(problem: &Problem, files: &[TreeFile]) -> bool {
    let commands = &problem.submissions.commands;
    if commands.build.is_some() {
        return true;
    }
    let Some(run) = &commands.run else {
        return false;
    };
    let Ok(sources) = find::program(files, problem, None) else {
        return true;
    };
    let language = &sources.language;
    if language.starts_in_class() {
        let names_a_file = run
            .iter()
            .any(|word| SELF_CONTAINED.iter().any(|end| word.ends_with(end)));
        return run.first() != language.run().first() || names_a_file;
    }
    !naming::makes_a_binary(language) || naming::local_programs(run).is_empty()
}

impl Project {
    pub fn read(handed: Handed<'_>, problem: &Problem) -> Result<Self, NoProgram> {
        let rules = &problem.submissions;
        let listed = without_the_problem(handed.tree.files, problem.root());
        let language = match handed.language {
            Some(name) => Some(rules.languages.named(name)?.clone()),
            None => commonest_language(&listed, problem),
        };
        // A doubt about `name` may be gone once the project's folder is found.
        let first_look = staff::overlay_for_tree(&tree_of(&listed), problem).unwrap_or_default();
        let instructions = instructions(&first_look.files, &rules.commands);

        let mut written = listed.clone();
        products::remove(&mut written, &mut BTreeSet::new());
        let prefix = root::find(&written, &first_look.files, &instructions)?;
        let mut own = root::step_into(&prefix, &listed);
        let mut folders = BTreeSet::new();
        if handed.is_folder {
            unlisted::add(&mut own, &mut folders)?;
        }
        own.extend(root::step_into(&prefix, handed.shared));
        products::remove(&mut own, &mut folders);
        refuse_without_work(&own, &listed)?;

        let mut notes = Vec::new();
        if !handed.tree.links.is_empty() {
            let files = handed.tree.links.clone();
            notes.push(Note::LinksNotFollowed { files });
        }
        for file in &mut own {
            file.name = without_added_extension(&file.name, &rules.languages).to_owned();
        }
        let mut seen = BTreeSet::new();
        own.retain(|file| seen.insert(file.name.clone()));
        let mut overlay = staff::overlay_for_tree(&tree_of(&own), problem)?;
        unlisted::add(&mut overlay.files, &mut folders)?;
        own.retain(|file| !folders.contains(Path::new(&file.name)));
        if let Some(note) = naming::rename(&mut own, &overlay, problem) {
            notes.push(note);
        }
        let secrets = overlay.secrets(&tree_of(&own));
        own.retain(|file| {
            !overlay
                .files
                .iter()
                .any(|theirs| clashes(&file.name, &theirs.name))
        });
        folders.retain(|folder| !overlay.files.iter().any(|it| folder.starts_with(&it.name)));
        if own.iter().all(|file| root::is_aside(&file.name)) {
            return Err(NoProgram::Unclear(
                "the staff's files replace all that was handed in; rename it, or set `[submission] name`".into(),
            ));
        }
        check_size(&own)?;

        let all = [&own[..], &overlay.files].concat();
        let entry = find::program(&all, problem, None).ok();
        Ok(Self {
            sources: decode(&own, language.as_ref(), problem),
            own,
            staff: overlay.files,
            secrets,
            folders,
            language,
            entry: entry.map(|sources| sources.entry().name.clone()),
            commands: rules.commands.clone(),
            left_out: [handed.tree.links, handed.left_out].concat(),
            notes,
            _unpacked: None,
        })
    }

    /// Every file of the tree.
    pub fn files(&self) -> impl Iterator<Item = &TreeFile> {
        self.own.iter().chain(&self.staff)
    }
}

fn tree_of(files: &[TreeFile]) -> Tree {
    Tree {
        files: files.to_vec(),
        links: Vec::new(),
    }
}

/// A student who keeps the problem inside their project has not handed in its answers.
fn without_the_problem(mut files: Vec<TreeFile>, root: &Path) -> Vec<TreeFile> {
    let Ok(root) = root.canonicalize() else {
        return files;
    };
    let is_inside = |file: &TreeFile| {
        let folder = std::path::absolute(&file.path).ok();
        let folder = folder.and_then(|path| path.parent()?.canonicalize().ok());
        folder.is_some_and(|folder| folder.starts_with(&root))
    };
    if !files.iter().all(is_inside) {
        files.retain(|file| !is_inside(file));
    }
    files
}

fn commonest_language(files: &[TreeFile], problem: &Problem) -> Option<Language> {
    let languages = &problem.submissions.languages;
    let of_files: Vec<&Language> = files
        .iter()
        .filter_map(|file| languages.of(without_added_extension(&file.name, languages).as_ref()))
        .collect();
    let count = |language: &Language| {
        of_files
            .iter()
            .filter(|it| it.name == language.name)
            .count()
    };
    // A project's scripts do not make it a shell program.
    languages
        .iter()
        .filter(|language| count(language) > 0)
        .max_by_key(|language| (!language.is_secondary(), count(language)))
        .cloned()
}

/// All the text by which the staff tell what a tree must hold: their commands and their files.
fn instructions(staff: &[TreeFile], commands: &Commands) -> String {
    let words = commands.build.iter().chain(&commands.run).flatten();
    let mut parts: Vec<String> = words.cloned().collect();
    for file in staff {
        if let Ok(bytes) = files::read(&file.path, LARGEST_INSTRUCTIONS) {
            parts.push(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    parts.join("\n")
}

/// Whether two files cannot both be in one tree.
fn clashes(one: &str, other: &str) -> bool {
    // `make` takes the first of these that it finds.
    const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
    Path::new(one).starts_with(other)
        || Path::new(other).starts_with(one)
        || (MAKEFILES.contains(&one) && MAKEFILES.contains(&other))
}

fn refuse_without_work(own: &[TreeFile], listed: &[TreeFile]) -> Result<(), NoProgram> {
    if own.iter().any(|file| !root::is_aside(&file.name)) {
        Ok(())
    } else if listed.is_empty() {
        Err(NoProgram::Missing("nothing handed in".into()))
    } else {
        Err(NoProgram::no_source_among(listed.iter().map(|it| &it.name)))
    }
}

fn check_size(own: &[TreeFile]) -> Result<(), NoProgram> {
    if own.len() <= MOST_FILES && own.iter().map(TreeFile::size).sum::<u64>() <= LARGEST_TREE {
        return Ok(());
    }
    let mut by_size: Vec<&TreeFile> = own.iter().collect();
    by_size.sort_by_cached_key(|file| std::cmp::Reverse(file.size()));
    Err(NoProgram::Unclear(format!(
        "it has more than {MOST_FILES} files or {}; the largest are {}",
        Size(LARGEST_TREE),
        text::some_of(by_size.iter().map(|file| &file.name), MOST_FILES_NAMED)
    )))
}

/// A header is in the project's `language`, where that has such headers.
fn decode(
    own: &[TreeFile],
    language: Option<&Language>,
    problem: &Problem,
) -> Vec<(Language, SourceFile)> {
    let languages = &problem.submissions.languages;
    let mut sources = Vec::new();
    for file in own {
        let path = Path::new(&file.name);
        let mut with_headers = language.into_iter().chain(languages.iter());
        let its_language = languages
            .of(path)
            .or_else(|| with_headers.find(|it| it.is_header(path)));
        if let Some(its_language) = its_language
            && sources.len() < MOST_SOURCES
            && file.size() <= LARGEST_FILE
            && let Ok(source) = Texts::new(problem).read(file)
        {
            sources.push((its_language.clone(), source));
        }
    }
    sources
}
