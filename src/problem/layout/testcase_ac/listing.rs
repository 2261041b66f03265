//! What each file of a problem is for.

use std::path::{Path, PathBuf};

use super::HEADER_FOLDER;
use super::metadata::{Metadata, NEWEST_CPP};
use crate::error::Result;
use crate::files::{children, file_name};
use crate::problem::Source;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Correct,
    Rejected,
    /// It is called with a seed.
    Generator,
    /// It prints one input.
    SingleGenerator,
    Validator,
    Checker,
    Input,
}

/// A problem's files, in the order of their names' bytes. That order chooses the reference.
pub struct Listing {
    programs: Vec<(Role, Source)>,
    pub inputs: Vec<String>,
}

impl Listing {
    pub fn read(root: &Path, metadata: &Metadata) -> Result<Self> {
        let mut paths = children(root)?;
        paths.retain(|path| !path.is_dir());
        let mut names: Vec<String> = paths.iter().map(|path| file_name(path)).collect();
        names.sort();
        let answers: Vec<String> = names.iter().filter_map(|it| answer_name(it)).collect();
        let headers = header_folder(&root.canonicalize().unwrap_or_default());

        let mut listing = Self {
            programs: Vec::new(),
            inputs: Vec::new(),
        };
        for name in names.into_iter().filter(|name| !answers.contains(name)) {
            match role_of(&name) {
                Some(Role::Input) => listing.inputs.push(name),
                Some(role) => {
                    let usual = name.ends_with(".cpp").then_some(NEWEST_CPP);
                    let language = metadata.languages.get(&name).copied().or(usual);
                    let mut source = Source::at(root.join(name)).in_language(language);
                    if let Some(folder) = &headers {
                        source = source.with_headers_from(folder);
                    }
                    listing.programs.push((role, source));
                }
                None => {}
            }
        }
        // These take no input.
        if metadata.is_output_only {
            let is_used = |role| matches!(role, Role::Correct | Role::Rejected | Role::Checker);
            listing.programs.retain(|(role, _)| is_used(*role));
        }
        Ok(listing)
    }

    pub fn programs(&self, wanted: Role) -> impl Iterator<Item = &Source> {
        let programs = self.programs.iter();
        programs.filter_map(move |(role, source)| (*role == wanted).then_some(source))
    }
}

/// The folder with `testlib.h` in the clone that the problem lies in.
pub fn header_folder(real_root: &Path) -> Option<PathBuf> {
    let mut folders = real_root.ancestors().map(|it| it.join(HEADER_FOLDER));
    folders.find(|folder| folder.is_dir())
}

pub fn has_right_solution(root: &Path) -> bool {
    let paths = children(root).unwrap_or_default();
    paths
        .iter()
        .any(|path| role_of(&file_name(path)) == Some(Role::Correct))
}

/// The name of a program's file.
pub fn name_of(program: &Source) -> String {
    program.path().map(file_name).unwrap_or_default()
}

/// Where the answer to a fixed input or a single generator is, if the problem has it.
pub fn answer_name(name: &str) -> Option<String> {
    match role_of(name)? {
        Role::SingleGenerator => Some(format!("{name}.out")),
        Role::Input if name.contains(".in") => Some(name.replacen(".in", ".out", 1)),
        _ => None,
    }
}

fn role_of(name: &str) -> Option<Role> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let first_word = stem.split('_').next().unwrap_or_default();
    match (name, first_word) {
        ("validator.cpp", _) => Some(Role::Validator),
        ("checker.cpp", _) => Some(Role::Checker),
        (_, "correct") => Some(Role::Correct),
        (_, "rejected") => Some(Role::Rejected),
        (_, "generator") => Some(Role::Generator),
        (_, "singlegen") => Some(Role::SingleGenerator),
        _ if name.starts_with("testcase") || name.contains(".in") => Some(Role::Input),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_a_files_role_and_its_answer() {
        for (name, role, answer) in [
            ("correct.py", Some(Role::Correct), None),
            ("correctness.md", None, None),
            ("generator_a.in.cpp", Some(Role::Generator), None),
            ("validator.py", None, None),
            ("testcase_1.txt", Some(Role::Input), None),
            ("a.in.txt", Some(Role::Input), Some("a.out.txt")),
            (
                "singlegen_1.py",
                Some(Role::SingleGenerator),
                Some("singlegen_1.py.out"),
            ),
        ] {
            assert_eq!(role_of(name), role, "{name}");
            assert_eq!(answer_name(name).as_deref(), answer, "{name}");
        }
    }
}
