//! Which files of a folder are the program.

use std::path::Path;

use regex_lite::Regex;

use super::{NoProgram, SourceFile, Sources, code};
use crate::language::{Language, Languages};

/// What tools download or generate. It is never the program, and can be huge.
const FOREIGN_NAMES: [&str; 8] = [
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "cmake-build-debug",
    "cmake-build-release",
    "module-info.java",
    "pyvenv.cfg",
    "lib64",
];
/// These hold the program only if nothing else does.
const SIDE_FOLDERS: [&str; 14] = [
    "target", "build", "out", "bin", "obj", "dist", "debug", "release", "x64", "test", "tests",
    "backup", "scripts", "venv",
];
const SIDE_FILES: [&str; 4] = ["test", "tests", "conftest", "setup"];
const ENTRY_NAMES: [&str; 4] = ["main", "app", "index", "program"];

/// `name` is a relative path, with a `/` at the end of a folder's. Beginners do save their work
/// right in `venv`, so only the folders in it are passed over.
pub fn is_foreign(name: &str) -> bool {
    let mut parts = name.split('/');
    parts
        .clone()
        .any(|part| crate::files::is_litter(part) || FOREIGN_NAMES.contains(&part))
        || (parts.any(|part| part == "venv") && parts.count() > 1)
}

/// For `WalkDir::filter_entry`.
pub fn is_worth_a_look(entry: &walkdir::DirEntry) -> bool {
    let end = if entry.file_type().is_dir() { "/" } else { "" };
    entry.depth() == 0 || !is_foreign(&(entry.relative_path().to_string_lossy() + end))
}

/// Whether `user` needs `file`, which is no program of its own.
pub fn is_helper(file: &SourceFile, user: &SourceFile, language: &Language) -> bool {
    let mentions = || {
        user.text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == file.stem())
    };
    if language.table.main.is_some() {
        mentions() && !could_start(file, language)
    } else {
        is_used(file, user, language)
    }
}

fn is_aside(file: &SourceFile) -> bool {
    let stem = file.stem();
    let is_test = stem.starts_with("test_")
        || SIDE_FILES.contains(&stem)
        || (stem.len() > 4
            && ["Test", "_test", ".test", ".config"]
                .iter()
                .any(|end| stem.ends_with(end)));
    is_test
        || file
            .name
            .split('/')
            .rev()
            .skip(1)
            .any(|folder| SIDE_FOLDERS.contains(&folder.to_lowercase().as_str()))
}

/// Whether a program could start in this file.
pub fn could_start(file: &SourceFile, language: &Language) -> bool {
    match language.table.main.as_deref().map(Regex::new) {
        Some(Ok(main)) => main.is_match(&code::without_comments(&file.text, "//", false)),
        _ => !file.text.trim().is_empty() && file.stem() != "__init__",
    }
}

/// Whether `file` is only a part of `user`. One with a start of its own may just as well be the
/// solution, which `user` tests or compares with.
fn is_part(file: &SourceFile, user: &SourceFile, language: &Language) -> bool {
    let has_own_start = match language.table.main {
        Some(_) => !language.has_headers() && could_start(file, language),
        None => ["__main__", "require.main"]
            .iter()
            .any(|guard| file.text.contains(guard)),
    };
    is_used(file, user, language)
        && (!has_own_start || ENTRY_NAMES.contains(&user.stem().to_lowercase().as_str()))
}

pub fn is_included(file: &SourceFile, user: &SourceFile) -> bool {
    code::includes(&user.text).any(|name| Path::new(name).file_name() == file.path().file_name())
}

/// Whether `user` builds on `file`, which is then a part and not the whole.
fn is_used(file: &SourceFile, user: &SourceFile, language: &Language) -> bool {
    let stem = regex_lite::escape(file.stem());
    let pattern = match language.table.main {
        _ if language.has_headers() => return is_included(file, user),
        None => format!(
            r"(?m)^[^#\n]*\b(import|from|require)\b[^#\n]*?[\s./'\x22,]{stem}($|[\s.'\x22,;])"
        ),
        Some(_)
            if file.stem() == user.stem()
                || code::public_type(&user.text).as_deref() == Some(file.stem()) =>
        {
            return false;
        }
        Some(_) => format!(
            r"\b(new\s+{stem}\s*[(<]|(mod\s+|import\s[\w.\s]*\.){stem}\s*;)|[^\w.]{stem}\.\w+\("
        ),
    };
    Regex::new(&pattern).is_ok_and(|usage| usage.is_match(&user.text))
}

/// `named_entry` settles which file the program starts in.
pub fn choose(
    mut files: Vec<SourceFile>,
    languages: &Languages,
    named_entry: Option<&str>,
) -> Result<Sources, NoProgram> {
    let entry = entry(&files, languages, named_entry)?;
    let entry = files.remove(entry);
    let language = languages
        .of(entry.path())
        .ok_or_else(|| NoProgram::Missing(format!("{} is in no known language", entry.name)))?;
    let belongs = |file: &SourceFile| {
        let is_kin = |other: &Language| {
            other.name == language.name || other.table.fallback.as_ref() == Some(&language.name)
        };
        language.is_header(file.path()) || languages.of(file.path()).is_some_and(is_kin)
    };
    files.retain(|file| belongs(file) && file.text != entry.text);
    files.insert(0, entry);
    let is_unit = |file: &SourceFile| {
        let is_needed = || {
            files
                .iter()
                .any(|user| user != file && is_used(file, user, language))
        };
        let only_if_needed = is_aside(file) && !is_aside(&files[0]) || could_start(file, language);
        !language.is_header(file.path())
            && if language.has_headers() {
                !only_if_needed && !is_needed()
            } else {
                !only_if_needed || is_needed()
            }
    };
    let units: Vec<_> = files
        .iter()
        .enumerate()
        .map(|(index, file)| index == 0 || is_unit(file))
        .collect();
    files
        .iter_mut()
        .zip(units)
        .for_each(|(file, is_unit)| file.is_unit = is_unit);
    Ok(Sources {
        language: language.clone(),
        files,
    })
}

fn entry(
    files: &[SourceFile],
    languages: &Languages,
    named: Option<&str>,
) -> Result<usize, NoProgram> {
    let sources: Vec<_> = files
        .iter()
        .enumerate()
        .filter_map(|(index, file)| Some((index, file, languages.of(file.path())?)))
        .collect();
    let is_named = |file: &SourceFile, name: &str| {
        file.name == name || file.stem() == name.rsplit('.').next().unwrap_or(name)
    };
    if let Some((index, ..)) = sources
        .iter()
        .find(|(_, file, _)| is_named(file, named.unwrap_or("__main__")))
    {
        return Ok(*index);
    }
    let mut candidates = sources.clone();
    let mut narrow = |keep: &dyn Fn(&SourceFile, &Language) -> bool| {
        let kept: Vec<_> = candidates
            .iter()
            .filter(|(_, file, language)| candidates.len() > 1 && keep(file, language))
            .copied()
            .collect();
        if !kept.is_empty() {
            candidates = kept;
        }
    };
    narrow(&could_start);
    narrow(&|file, _| !is_aside(file));
    narrow(&|file, language| {
        let users = sources.iter().filter(|(_, user, theirs)| {
            *user != file && theirs.name == language.name && !is_aside(user)
        });
        !users
            .into_iter()
            .any(|(_, user, _)| is_part(file, user, language))
    });
    match &candidates[..] {
        [] => Err(NoProgram::Missing("there is no source file".into())),
        // Copies of one file are one program; and where no file can start, the compiler says so best.
        [(index, first, language), rest @ ..]
            if rest.iter().all(|other| other.1.text == first.text)
                || !could_start(first, language) =>
        {
            Ok(*index)
        }
        _ => Err(NoProgram::two_programs(
            candidates.iter().map(|(_, file, _)| &file.name),
        )),
    }
}
