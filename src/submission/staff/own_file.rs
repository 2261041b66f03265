//! Which of a student's files is the one that the staff's driver calls.

use std::collections::HashSet;

use super::{Staff, is_in};
use crate::language::{Language, TokenKind, is_aside};
use crate::problem::Problem;
use crate::submission::choose::{self as usual, narrow};
use crate::submission::{MOST_PROGRAMS_NAMED, NoProgram, SourceFile, Sources};
use crate::text;

/// The program among `files`. Where a driver starts it, a `main` says nothing of a file, and the
/// first of the sources is the one that the driver calls.
pub fn choose(mut files: Vec<SourceFile>, problem: &Problem) -> Result<Sources, NoProgram> {
    let languages = &problem.submissions.languages;
    let mut driven = Vec::new();
    for language in languages.iter() {
        if files.iter().any(|it| is_in(language, it.path(), problem)) {
            let staff = Staff::read(problem, language, language)?;
            if staff.driver(language)?.is_some() {
                driven.push((language, staff));
            }
        }
    }
    // A starter kit may bring every language's driver along.
    narrow(&mut driven, |(language, staff)| {
        let is_own =
            |it: &SourceFile| is_in(language, it.path(), problem) && !staff.has_namesake(it);
        files.iter().any(is_own)
    });
    let (language, staff) = match &driven[..] {
        [] => return usual::choose(files, languages, None),
        [only] => only,
        _ => {
            let sources = files.iter().filter(|it| languages.of(it.path()).is_some());
            return Err(NoProgram::two_programs(sources.map(|it| &it.name)));
        }
    };

    let calls = Calls::of(staff, language);
    let wants_header = staff
        .name
        .as_ref()
        .is_some_and(|it| language.is_header(it.as_ref()));
    files.retain(|it| is_in(language, it.path(), problem) || language.is_header(it.path()));
    let mut candidates: Vec<_> = files.iter().collect();
    narrow(&mut candidates, |it| {
        language.is_header(it.path()) == wants_header
    });
    let called = called_file(candidates, staff, &calls)?.clone();

    files.retain(|it| it.name != called.name && it.text != called.text);
    files.insert(0, called);
    files[0].is_unit = !language.is_header(files[0].path());
    for index in 1..files.len() {
        files[index].is_unit = is_unit(&files[index], &files, staff, &calls);
    }
    Ok(Sources::new((*language).clone(), files))
}

/// The names that the staff's code uses and leaves to the student.
struct Calls<'a> {
    language: &'a Language,
    names: HashSet<&'a str>,
}

impl<'a> Calls<'a> {
    fn of(staff: &'a Staff, language: &'a Language) -> Self {
        let tokens = staff.code.iter().flat_map(|it| language.tokens(&it.text));
        let words = tokens.filter(|token| token.kind == TokenKind::Word);
        let mut names: HashSet<_> = words.map(|token| token.text).collect();
        for file in &staff.code {
            for definition in language.definitions(&file.text) {
                names.remove(definition.name);
            }
        }
        names.remove("main");
        Self { language, names }
    }

    /// Those of them that `file` defines.
    fn met_by<'f>(&self, file: &'f SourceFile) -> HashSet<&'f str> {
        let definitions = self.language.definitions(&file.text).into_iter();
        definitions
            .filter(|it| it.is_outermost && self.names.contains(it.name))
            .map(|it| it.name)
            .collect()
    }

    /// Whether both define one of them, so that one is a draft of the other.
    fn are_rivals(&self, one: &SourceFile, other: &SourceFile) -> bool {
        one.text != other.text && !self.met_by(one).is_disjoint(&self.met_by(other))
    }
}

fn called_file<'f>(
    mut candidates: Vec<&'f SourceFile>,
    staff: &Staff,
    calls: &Calls<'_>,
) -> Result<&'f SourceFile, NoProgram> {
    match &staff.name {
        Some(name) => {
            let named = SourceFile::unit(name, "");
            narrow(&mut candidates, |it| it.base_name() == named.base_name());
        }
        None => narrow(&mut candidates, |it| {
            let is_user = |user| calls.language.is_used(it, user);
            !staff.has_namesake(it) && staff.code.iter().any(is_user)
        }),
    }
    narrow(&mut candidates, |it| !is_aside(it));
    narrow(&mut candidates, |it| !calls.met_by(it).is_empty());
    narrow(&mut candidates, |it| !staff.has_namesake(it));

    let first = candidates[0];
    let is_unclear = match staff.name {
        Some(_) => candidates.iter().any(|it| it.text != first.text),
        None => candidates.iter().any(|it| calls.are_rivals(first, it)),
    };
    if !is_unclear {
        return Ok(first);
    }
    let names = candidates.iter().map(|it| &it.name);
    Err(match &staff.name {
        Some(name) => NoProgram::Unclear(format!(
            "more than one file could be {name}: {}",
            text::some_of(names, MOST_PROGRAMS_NAMED)
        )),
        None => NoProgram::two_programs(names),
    })
}

/// Whether `file` is named on the compiler's command line. `all` starts with the called file.
fn is_unit(file: &SourceFile, all: &[SourceFile], staff: &Staff, calls: &Calls<'_>) -> bool {
    let language = calls.language;
    if language.is_header(file.path())
        || staff.has_namesake(file)
        || calls.are_rivals(file, &all[0])
    {
        return false;
    }
    // A test program that pastes a source in is not built, so it does not count as its user.
    let is_pasted = language.is_included(file, &all[0]);
    let is_needed = !calls.met_by(file).is_empty() && !is_aside(file) && !is_pasted;
    is_needed || usual::is_unit(file, all, language)
}
