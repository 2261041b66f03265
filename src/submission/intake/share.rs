//! Which of a student's files are for which problem, and which of those are the program.

use std::path::PathBuf;

use super::matching::ProblemNames;
use super::{HandIn, Item, is_container, is_document};
use crate::language::Language;
use crate::model::Note;
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::submission::choose::{could_start, is_helper, is_included};
use crate::submission::read::source_file;
use crate::submission::{NoProgram, Reader, SourceFile, Submission, is_executable};
use crate::text;

/// A student's work on one problem.
pub struct Share {
    items: Vec<Item>,
    /// Why no file can be taken for it with certainty.
    doubt: Option<String>,
    mixes_attempts: bool,
}

/// One share for each problem, and the programs that belong to none.
pub fn shares(
    hand_in: &HandIn,
    problems: &[Problem],
    is_set: bool,
) -> (Vec<Share>, Vec<Unassigned>) {
    let share = |items, doubt| Share {
        items,
        doubt: hand_in.doubt.clone().or(doubt),
        mixes_attempts: hand_in.mixes_attempts,
    };
    if !is_set {
        return (vec![share(hand_in.items.clone(), None)], Vec::new());
    }
    let names = ProblemNames::new(problems);
    let named = Vec::from_iter(
        hand_in
            .items
            .iter()
            .map(|item| (item, names.named_in(&item.name))),
    );
    let is_source = |item: &Item| {
        problems
            .iter()
            .any(|it| it.submissions.languages.of(item.name.as_ref()).is_some())
    };
    let has_sources = hand_in.items.iter().any(is_source);
    let could_be_program = |item: &Item| {
        item.trouble.is_some()
            || is_source(item)
            || is_container(&item.name)
            || (!has_sources && !is_document(&item.name))
    };
    let unnamed = Vec::from_iter(
        named
            .iter()
            .filter(|(_, matches)| matches.is_empty())
            .map(|(item, _)| *item),
    );
    let files_for = |problem: usize| {
        let own = named.iter().filter(|(_, matches)| matches[..] == [problem]);
        with_helpers(
            own.map(|(item, _)| *item).collect(),
            &unnamed,
            &problems[problem],
        )
    };
    let files = Vec::from_iter((0..problems.len()).map(files_for));
    let is_placed = |item: &Item| {
        files
            .iter()
            .flatten()
            .any(|placed| placed.name == item.name)
    };
    let unclear = Vec::from_iter(
        named
            .iter()
            .filter(|(item, _)| could_be_program(item) && !is_placed(item)),
    );
    let shares = files.iter().enumerate().map(|(problem, items)| {
        let maybe = unclear
            .iter()
            .filter(|(_, matches)| matches.is_empty() || matches.contains(&problem));
        let maybe = Vec::from_iter(maybe.map(|(item, _)| &item.name));
        let is_open = !maybe.is_empty() && !items.iter().copied().any(could_be_program);
        let doubt = is_open.then(|| {
            format!(
                "no file is named for this problem alone; it might be {}",
                text::some_of(maybe, 4)
            )
        });
        share(items.iter().copied().cloned().collect(), doubt)
    });
    let unassigned = unclear
        .iter()
        .filter(|(item, _)| item.trouble.is_none())
        .map(|(item, matches)| Unassigned {
            path: format!("{}: {}", hand_in.student, item.name),
            reason: format!(
                "its name has {}",
                if matches.is_empty() {
                    "no problem in it"
                } else {
                    "several problems in it"
                }
            ),
        });
    (shares.collect(), unassigned.collect())
}

/// `own`, with the headers and the sources that it needs from those that name no problem.
fn with_helpers<'a>(
    mut own: Vec<&'a Item>,
    unnamed: &[&'a Item],
    problem: &Problem,
) -> Vec<&'a Item> {
    const MOST_HELPERS: usize = 100;
    if own.is_empty() || unnamed.is_empty() {
        return own;
    }
    let languages = &problem.submissions.languages;
    let read = |item: &Item| {
        Some((
            languages.of(item.name.as_ref())?,
            source_file(item.name.clone(), item.path.as_ref()?).ok()?,
        ))
    };
    let mut spare = Vec::from_iter(
        unnamed
            .iter()
            .filter_map(|item| Some((*item, read(item)?)))
            .take(MOST_HELPERS),
    );
    let mut users = Vec::from_iter(own.iter().filter_map(|item| read(item)).take(MOST_HELPERS));
    while let Some((language, user)) = users.pop() {
        let is_needed = |(_, (its_language, file)): &mut (_, (&Language, SourceFile))| {
            its_language.name == language.name && is_helper(file, &user, language)
        };
        for (item, helper) in spare.extract_if(.., is_needed) {
            own.push(item);
            users.push(helper);
        }
    }
    own.extend(unnamed.iter().filter(|item| {
        languages
            .iter()
            .any(|language| language.is_header(item.name.as_ref()))
    }));
    own
}

impl Share {
    pub fn read(&self, problem: &Problem, language: Option<&str>) -> Result<Submission, NoProgram> {
        if let Some(doubt) = &self.doubt {
            return Err(NoProgram::Unclear(doubt.clone()));
        }
        let reader = Reader::for_solutions(problem);
        let listed: Vec<(String, PathBuf)> = self
            .items
            .iter()
            .filter_map(|item| Some((item.name.clone(), item.path.clone()?)))
            .collect();
        let read = match reader.read_files(&listed, language, None) {
            // Someone who hands in the whole week's work has still named this problem's file.
            Err(NoProgram::Unclear(reason)) if !self.mixes_attempts => {
                let names = ProblemNames::of([problem.name()]);
                let named = Vec::from_iter(
                    listed
                        .iter()
                        .filter(|(name, _)| !names.named_in(name).is_empty())
                        .cloned(),
                );
                reader
                    .read_files(&named, language, None)
                    .map_err(|_| NoProgram::Unclear(reason))
            }
            Err(NoProgram::Missing(_)) => {
                match &Vec::from_iter(listed.iter().filter(|(_, path)| is_executable(path)))[..] {
                    [] => Err(self.without_program()),
                    [(_, only)] => reader.read_executable(only).map_err(Into::into),
                    several => Err(NoProgram::two_programs(
                        several.iter().map(|(name, _)| name),
                    )),
                }
            }
            read => read,
        };
        // One student's unreadable file must not stop the class.
        read.map_err(|no_program| match no_program {
            NoProgram::Failed(crate::error::Error::Usage(reason)) => NoProgram::Unclear(
                listed
                    .iter()
                    .fold(reason.to_string(), |reason, (name, path)| {
                        reason.replace(&*path.to_string_lossy(), name)
                    }),
            ),
            other => other,
        })
    }

    fn without_program(&self) -> NoProgram {
        let names = || text::some_of(self.items.iter().map(|item| &item.name), 4);
        match self
            .items
            .iter()
            .find_map(|item| Some((&item.name, item.trouble.clone()?)))
        {
            Some((name, NoProgram::Unclear(reason))) => {
                NoProgram::Unclear(format!("{name}: {reason}"))
            }
            Some((_, ours)) => ours,
            None if self.items.is_empty() => NoProgram::Missing("nothing handed in".into()),
            None if self.items.iter().all(|item| is_document(&item.name)) => {
                NoProgram::Missing(format!("no program handed in, only {}", names()))
            }
            None => NoProgram::no_source_among(self.items.iter().map(|item| &item.name)),
        }
    }

    /// Names the files that played no part, and first those that could have been the program.
    pub fn leftovers(&self, submission: &Submission, problem: &Problem) -> Vec<Note> {
        let Some(sources) = submission.sources() else {
            return Vec::new();
        };
        let is_used = |file: &SourceFile| {
            let is_included = || sources.files.iter().any(|user| is_included(file, user));
            file.is_unit || !could_start(file, &sources.language) || is_included()
        };
        let names = self.items.iter().map(|item| &item.name);
        let unused = names.filter(|name| {
            !sources
                .files
                .iter()
                .any(|file| file.name == **name && is_used(file))
        });
        let (programs, others): (Vec<_>, Vec<_>) = unused.partition(|name| {
            problem.submissions.languages.of(name.as_ref()).is_some() || is_container(name)
        });
        let mut notes = Vec::new();
        if !programs.is_empty() {
            notes.push(Note::PassedOver {
                graded: sources.files[0].name.clone(),
                files: programs.into_iter().cloned().collect(),
            });
        }
        if !others.is_empty() {
            notes.push(Note::NotGraded {
                files: others.into_iter().cloned().collect(),
            });
        }
        notes
    }
}
