//! Which of a student's files for one problem are the program.

use std::path::Path;

use super::file_kind::{could_be_data, is_closed};
use super::matching::ProblemNames;
use super::{HandIn, Item, is_container, is_document};
use crate::error::Error;
use crate::model::Note;
use crate::problem::Problem;
use crate::submission::find;
use crate::submission::project::Handed;
use crate::submission::texts::is_wrapped;
use crate::submission::tree::TreeFile;
use crate::submission::{
    MOST_FILES_NAMED, NoProgram, Reader, Sources, Submission, Tree, is_executable,
};
use crate::text;

/// A student's work on one problem.
pub struct Share {
    pub(super) items: Vec<Item>,
    /// Files that name no problem and are no code. Any of the student's programs may open them.
    pub(super) common: Vec<TreeFile>,
    /// Why no file can be taken for it with certainty.
    pub(super) doubt: Option<String>,
    pub(super) mixes_attempts: bool,
}

pub(super) fn tree_file(item: &Item) -> Option<TreeFile> {
    Some(TreeFile {
        name: item.name.clone(),
        path: item.path.clone()?,
    })
}

impl Share {
    /// All its files, whether a program is among them or not.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Where its file is, if it has no other.
    pub fn only_file(&self) -> Option<&Path> {
        match (&self.items[..], &self.common[..]) {
            ([only], []) => only.path.as_deref(),
            _ => None,
        }
    }

    pub(super) fn new(hand_in: &HandIn, items: Vec<Item>) -> Self {
        Self {
            items,
            common: Vec::new(),
            doubt: hand_in.doubt.clone(),
            mixes_attempts: hand_in.mixes_attempts,
        }
    }

    pub(super) fn has(&self, item: &Item) -> bool {
        self.items.iter().any(|own| own.name == item.name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(|item| item.name.as_str())
    }

    /// The program in it. `language` is the user's word on its language.
    pub fn read(&self, problem: &Problem, language: Option<&str>) -> Result<Submission, NoProgram> {
        if let Some(doubt) = &self.doubt {
            return Err(NoProgram::Unclear(doubt.clone()));
        }
        let files: Vec<_> = self.items.iter().filter_map(tree_file).collect();
        match self.read_among(&files, problem, language) {
            // One student's unreadable file must not stop the class.
            Err(NoProgram::Failed(Error::Usage(cause))) => {
                let mut reason = cause.to_string();
                for file in &files {
                    reason = reason.replace(&*file.path.to_string_lossy(), &file.name);
                }
                Err(NoProgram::Unclear(reason))
            }
            read => read,
        }
    }

    fn read_among(
        &self,
        files: &[TreeFile],
        problem: &Problem,
        language: Option<&str>,
    ) -> Result<Submission, NoProgram> {
        let reader = Reader::for_solutions(problem);
        if reader.takes_tree(files) {
            return self.read_project(files, reader, language);
        }
        let tree = Tree {
            files: [files, &self.common].concat(),
            links: Vec::new(),
        };
        match reader.find_program(files, language, None) {
            Ok(sources) => reader.complete(sources, tree),
            // Someone who hands in the whole week's work has still named this problem's file.
            Err(NoProgram::Unclear(reason)) if !self.mixes_attempts => {
                let names = ProblemNames::of([problem.name()]);
                let mut named = files.to_vec();
                named.retain(|file| !names.named_in(&file.name).is_empty());
                reader
                    .find_program(&named, language, None)
                    .and_then(|sources| reader.complete(sources, tree))
                    .map_err(|_| NoProgram::Unclear(reason))
            }
            Err(NoProgram::Missing(_)) => self.read_only_executable(files, reader),
            Err(other) => Err(other),
        }
    }

    fn read_project(
        &self,
        files: &[TreeFile],
        reader: Reader<'_>,
        language: Option<&str>,
    ) -> Result<Submission, NoProgram> {
        if files
            .iter()
            .all(|file| is_document(&file.name) || is_closed(&file.name))
        {
            return Err(self.why_no_program());
        }
        let mut left_out = Vec::new();
        for item in &self.items {
            match &item.trouble {
                Some(ours @ NoProgram::Failed(_)) => return Err(ours.clone()),
                Some(_) => left_out.push(item.name.clone()),
                None if is_closed(&item.name) && could_be_data(&item.name) => {
                    left_out.push(item.name.clone());
                }
                None => {}
            }
        }
        reader.read_project(Handed {
            tree: Tree {
                files: files.to_vec(),
                links: Vec::new(),
            },
            shared: &self.common,
            // A lone file may lie among other students' files, or among the TA's.
            is_folder: files.len() > 1,
            language,
            left_out,
        })
    }

    fn read_only_executable(
        &self,
        files: &[TreeFile],
        reader: Reader<'_>,
    ) -> Result<Submission, NoProgram> {
        let executables: Vec<_> = files
            .iter()
            .filter(|file| is_executable(&file.path))
            .collect();
        match &executables[..] {
            [] => Err(self.why_no_program()),
            [only] => Ok(reader.read_executable(&only.path)?),
            several => Err(NoProgram::two_programs(
                several.iter().map(|file| &file.name),
            )),
        }
    }

    fn why_no_program(&self) -> NoProgram {
        for item in &self.items {
            match &item.trouble {
                Some(NoProgram::Unclear(reason)) => {
                    return NoProgram::Unclear(format!("{}: {reason}", item.name));
                }
                Some(ours) => return ours.clone(),
                None => {}
            }
        }
        if self.items.is_empty() {
            NoProgram::Missing("nothing handed in".into())
        } else if self.names().all(is_document) {
            let names = text::some_of(self.names(), MOST_FILES_NAMED);
            NoProgram::Missing(format!("no program handed in, only {names}"))
        } else if let Some(name) = self.names().find(|name| is_closed(name)) {
            NoProgram::Unclear(format!(
                "{name}: gradekit does not open this kind of file; take the program out of it"
            ))
        } else {
            NoProgram::no_source_among(self.names())
        }
    }

    /// Why a failure of `submission` could be no mark: it was taken before another program only by
    /// their kinds. One of the same name is a copy, unless it may be a later attempt.
    pub fn doubt_if_it_fails(&self, submission: &Submission, problem: &Problem) -> Option<String> {
        let sources = submission.sources()?;
        let languages = &problem.submissions.languages;
        let graded = sources.own_entry();
        let is_namesake = |name: &str| {
            let stem = Path::new(name).file_prefix();
            stem == Path::new(&graded.name).file_prefix()
        };
        let rival = self.names().find(|name| {
            !plays_a_part(name, sources)
                && find::ranks_low(name, languages)
                && (self.mixes_attempts || !is_namesake(name))
        })?;
        Some(text::one_line(format!(
            "{} does not pass, but {rival} could be the program; remove one of them",
            graded.name
        )))
    }

    /// Names the files that played no part, and first those that could have been the program.
    pub fn leftovers(&self, submission: &Submission, problem: &Problem) -> Vec<Note> {
        let Some(sources) = submission.sources() else {
            return Vec::new();
        };
        let languages = &problem.submissions.languages;
        let (programs, others): (Vec<_>, Vec<_>) = self
            .names()
            .filter(|name| !plays_a_part(name, sources))
            .map(str::to_owned)
            .partition(|name| {
                languages.of(name.as_ref()).is_some()
                    || is_wrapped(name, languages)
                    || is_container(name)
            });
        let mut notes = Vec::new();
        if !programs.is_empty() {
            notes.push(Note::PassedOver {
                graded: sources.own_entry().name.clone(),
                files: programs,
            });
        }
        if !others.is_empty() {
            notes.push(Note::NotGraded { files: others });
        }
        notes
    }
}

/// The name in the program of the hand-in's file `name`, which differs for a notebook or the like.
fn source_name<'a>(name: &'a str, sources: &'a Sources) -> &'a str {
    for note in &sources.notes {
        if let Note::ReadAs { file, source } = note
            && file == name
        {
            return source;
        }
    }
    name
}

fn plays_a_part(name: &str, sources: &Sources) -> bool {
    let name = source_name(name, sources);
    let Some(file) = sources.own_files().find(|file| file.name == name) else {
        return sources.data.iter().any(|data| data.name == name);
    };
    let language = &sources.language;
    file.is_unit
        || file.name == sources.own_entry().name
        || !language.could_start(file)
        || sources
            .files
            .iter()
            .any(|user| language.is_included(file, user))
}
