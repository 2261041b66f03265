//! The staff's files for a hand-in that is built as a whole, by the problem's own command.

use std::path::Path;

use super::package;
use crate::files;
use crate::language::{Language, Secrets, is_aside};
use crate::problem::Problem;
use crate::submission::choose::narrow;
use crate::submission::tree::{LARGEST_FILE, Links, Tree, TreeFile, is_foreign};
use crate::submission::{MOST_PROGRAMS_NAMED, NoProgram, SourceFile};
use crate::text;

/// What the problem changes in a tree. The renaming comes first.
#[derive(Debug, Clone, Default)]
pub struct Overlay {
    /// Each replaces the student's file of its name.
    pub files: Vec<TreeFile>,
    pub renaming: Option<Renaming>,
}

/// The student's file that `[submission] name` means, and that name.
#[derive(Debug, Clone, PartialEq)]
pub struct Renaming {
    pub from: String,
    pub to: String,
}

/// What `problem` lays over `tree`, going by the language that most of its sources are in.
pub fn overlay_for_tree(tree: &Tree, problem: &Problem) -> Result<Overlay, NoProgram> {
    let rules = &problem.submissions;
    let language = main_language(tree, problem);
    let driver = rules
        .drivers
        .for_languages(language.map(|it| it.name.as_str()).as_slice());
    let packages = language.and_then(|it| package::included_for(it, rules));
    let mut overlay = Overlay::default();
    if let Some(folder) = driver.folder.or(packages.map(|it| it.folder.clone())) {
        overlay.files = Tree::of_folder(&folder, Links::Follow)?.files;
    }
    if let Some(name) = driver.name
        && tree.names().all(|own| own != name)
    {
        overlay.renaming = renaming(tree, &overlay.files, name)?;
    }
    Ok(overlay)
}

fn main_language<'p>(tree: &Tree, problem: &'p Problem) -> Option<&'p Language> {
    let languages = &problem.submissions.languages;
    let used: Vec<_> = tree
        .names()
        .filter_map(|name| languages.of(name.as_ref()))
        .collect();
    let count = |language: &Language| used.iter().filter(|it| it.name == language.name).count();
    languages
        .iter()
        .filter(|it| count(it) > 0)
        .max_by_key(|it| count(it))
}

fn renaming(tree: &Tree, staffs: &[TreeFile], to: String) -> Result<Option<Renaming>, NoProgram> {
    let wanted = Path::new(&to);
    let mut candidates: Vec<_> = tree.names().map(|it| SourceFile::unit(it, "")).collect();
    candidates.retain(|it| it.path().extension() == wanted.extension() && !is_foreign(&it.name));
    narrow(&mut candidates, |it| {
        it.path().file_name() == wanted.file_name()
    });
    narrow(&mut candidates, |it| {
        staffs.iter().all(|theirs| theirs.name != it.name)
    });
    narrow(&mut candidates, |it| !is_aside(it));
    if candidates.len() > 1 {
        let names = text::some_of(candidates.iter().map(|it| &it.name), MOST_PROGRAMS_NAMED);
        return Err(NoProgram::Unclear(format!(
            "more than one file could be {to}: {names}"
        )));
    }
    Ok(candidates.pop().map(|it| Renaming { from: it.name, to }))
}

impl Overlay {
    /// What must not be quoted when this is laid over the student's `tree`.
    pub fn secrets(&self, tree: &Tree) -> Secrets {
        if self.files.is_empty() {
            return Secrets::default();
        }
        let mut all = Vec::new();
        for file in self.files.iter().filter_map(as_text) {
            all.push(SourceFile {
                is_staffs: true,
                ..file
            });
        }
        for mut file in tree.files.iter().filter_map(as_text) {
            if let Some(renaming) = &self.renaming
                && renaming.from == file.name
            {
                file.name.clone_from(&renaming.to);
            }
            if self.files.iter().all(|theirs| theirs.name != file.name) {
                all.push(file);
            }
        }
        Secrets::of(&all, &all)
    }
}

/// `None` for what no compiler would quote.
fn as_text(file: &TreeFile) -> Option<SourceFile> {
    let bytes = files::read(&file.path, LARGEST_FILE).ok()?;
    if bytes.contains(&0) {
        return None;
    }
    Some(SourceFile::unit(&file.name, text::decode(&bytes)))
}
