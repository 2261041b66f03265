//! Finds the program among a hand-in's files, and reads it.

use std::path::Path;

use super::choose::choose;
use super::texts::{Texts, is_wrapped};
use super::tree::{TreeFile, is_foreign};
use super::{NoProgram, SourceFile, Sources, staff};
use crate::files::archive::{is_archive, is_zip};
use crate::language::Languages;
use crate::model::{MB, Size};
use crate::problem::Problem;

/// All sources of a program are held in memory, and compared with each other.
const LARGEST_PROGRAM: u64 = 32 * MB;
pub const MOST_SOURCES: usize = 500;

/// `entry` is the user's word on the file that the program starts in.
///
/// Beside a plain program, a notebook, a `.py.txt` or a tar or 7z file is mostly a draft or a
/// backup of it. So those count only where the plain files are no program by themselves.
pub fn program(
    files: &[TreeFile],
    problem: &Problem,
    entry: Option<&str>,
) -> Result<Sources, NoProgram> {
    let languages = &problem.submissions.languages;
    let (wrapped, others): (Vec<_>, Vec<_>) = files
        .iter()
        .filter(|file| !is_foreign(&file.name))
        .partition(|file| is_wrapped(&file.name, languages));
    let (packed, plain): (Vec<_>, Vec<_>) = others
        .into_iter()
        .filter(|file| languages.is_code(file.name.as_ref()))
        .partition(|file| lies_in_tar_or_7z(&file.name));

    let found = choose_among(&plain, problem, entry);
    let may_lie_elsewhere = match &found {
        _ if wrapped.is_empty() && packed.is_empty() => false,
        Ok(sources) => !stands_alone(sources, &wrapped, problem),
        Err(reason) => matches!(reason, NoProgram::Missing(_)),
    };
    let mut sources = if may_lie_elsewhere {
        choose_among(&[plain, packed, wrapped].concat(), problem, entry)?
    } else {
        found?
    };
    add_manifest(&mut sources, files, problem)?;
    Ok(sources)
}

/// Adds the nearest manifest above the entry, where a program has parts that it could name.
fn add_manifest(
    sources: &mut Sources,
    files: &[TreeFile],
    problem: &Problem,
) -> Result<(), NoProgram> {
    let Some(manifest) = sources.language.manifest() else {
        return Ok(());
    };
    let mut folders = sources.entry().path().ancestors().skip(1);
    let in_folder = |folder: &Path| {
        files
            .iter()
            .find(|it| folder.join(manifest) == Path::new(&it.name))
    };
    if sources.files.len() > 1
        && let Some(file) = folders.find_map(in_folder)
    {
        sources
            .files
            .push(Texts::new(problem).read(file)?.into_part());
    }
    Ok(())
}

/// Whether a file of this name gives way to another program, only because of its kind.
pub fn ranks_low(name: &str, languages: &Languages) -> bool {
    match languages.of(name.as_ref()) {
        Some(language) => language.is_secondary() || lies_in_tar_or_7z(name),
        None => is_wrapped(name, languages),
    }
}

fn lies_in_tar_or_7z(name: &str) -> bool {
    let mut folders = Path::new(name).ancestors().skip(1);
    folders.any(|folder| is_archive(folder) && !is_zip(folder))
}

/// Whether `sources` can start, and are no module that one of the `wrapped` files imports.
fn stands_alone(sources: &Sources, wrapped: &[&TreeFile], problem: &Problem) -> bool {
    let language = &sources.language;
    let mut users = wrapped
        .iter()
        .take(MOST_SOURCES)
        .filter_map(|file| Texts::new(problem).read_unwrapped(file).ok());
    let is_user = |user: SourceFile| {
        user.name != sources.entry().name && language.is_part(sources.entry(), &user)
    };
    language.could_start(sources.entry()) && !users.any(is_user)
}

fn choose_among(
    code: &[&TreeFile],
    problem: &Problem,
    entry: Option<&str>,
) -> Result<Sources, NoProgram> {
    let size: u64 = code.iter().map(|file| file.size()).sum();
    if code.len() > MOST_SOURCES || size > LARGEST_PROGRAM {
        return Err(NoProgram::Unclear(format!(
            "there are more than {MOST_SOURCES} source files or {} of them",
            Size(LARGEST_PROGRAM)
        )));
    }
    let mut texts = Texts::new(problem);
    let mut files: Vec<SourceFile> = Vec::new();
    for file in code {
        let source = texts.read_unwrapped(file)?;
        // An empty `sum.py` beside `sum.py.txt` gives way to it.
        files.retain(|earlier| earlier.name != source.name || !earlier.text.trim().is_empty());
        if files.iter().all(|earlier| earlier.name != source.name) {
            files.push(source);
        }
    }
    let rules = &problem.submissions;
    let mut sources = if rules.drivers.is_empty() || entry.is_some() {
        choose(files, &rules.languages, entry)?
    } else {
        staff::choose(files, problem)?
    };
    texts.add_notes_to(&mut sources);
    Ok(sources)
}
