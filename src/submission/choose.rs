//! Which files of a folder are the program.

use std::collections::HashSet;

use super::{NoProgram, SourceFile, Sources};
use crate::language::{Language, Languages, is_aside, is_marked_as_entry};

/// A source that the program might start in.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: usize,
    file: &'a SourceFile,
    language: &'a Language,
}

/// The program among `files`. `named_entry` settles which file it starts in.
pub fn choose(
    mut files: Vec<SourceFile>,
    languages: &Languages,
    named_entry: Option<&str>,
) -> Result<Sources, NoProgram> {
    let entry = find_entry(&files, languages, named_entry)?;
    let language = language_of_whole(entry, &files, languages).clone();
    let entry = files.remove(entry.index);
    files.retain(|file| file.text != entry.text && belongs_to(file, &language, languages));
    files.insert(0, entry);
    for index in 1..files.len() {
        files[index].is_unit = is_unit(&files[index], &files, &language);
    }
    Ok(Sources::new(language, files))
}

/// The entry's language, or its fallback where the entry calls a function that only a file in that
/// language defines: C that calls into C++.
fn language_of_whole<'a>(
    entry: Candidate<'a>,
    files: &[SourceFile],
    languages: &'a Languages,
) -> &'a Language {
    let own = entry.language;
    let Some(wider) = languages.fallback_of(own) else {
        return own;
    };
    let is_in = |language: &Language, file: &SourceFile| {
        languages
            .of(file.path())
            .is_some_and(|it| it.name == language.name)
    };
    let mut offered = HashSet::new();
    for file in files {
        if is_in(wider, file) && !wider.could_start(file) && !is_aside(file) {
            offered.extend(wider.definitions(&file.text).iter().map(|it| it.name));
        }
    }
    if offered.is_empty() {
        return own;
    }
    let own_files = || files.iter().filter(|file| is_in(own, file));
    for definition in own_files().flat_map(|file| own.definitions(&file.text)) {
        offered.remove(definition.name);
    }
    let mut tokens = own_files().flat_map(|file| own.tokens(&file.text));
    if tokens.any(|token| offered.contains(token.text)) {
        wider
    } else {
        own
    }
}

/// A file whose language falls back to the program's belongs to it too.
fn belongs_to(file: &SourceFile, language: &Language, languages: &Languages) -> bool {
    let is_kin = |other: &Language| {
        other.name == language.name || other.table.fallback.as_ref() == Some(&language.name)
    };
    language.is_header(file.path()) || languages.of(file.path()).is_some_and(is_kin)
}

/// Whether `file` is named on the compiler's command line. `all` starts with the entry.
pub fn is_unit(file: &SourceFile, all: &[SourceFile], language: &Language) -> bool {
    if language.is_header(file.path()) {
        return false;
    }
    let is_used = || {
        all.iter()
            .any(|user| user.name != file.name && language.is_used(file, user))
    };
    let stands_apart = (is_aside(file) && !is_aside(&all[0])) || language.could_start(file);
    if language.pastes_parts() {
        !stands_apart && !is_used()
    } else {
        !stands_apart || is_used()
    }
}

fn find_entry<'a>(
    files: &'a [SourceFile],
    languages: &'a Languages,
    named: Option<&str>,
) -> Result<Candidate<'a>, NoProgram> {
    let mut sources = Vec::new();
    for (index, file) in files.iter().enumerate() {
        if let Some(language) = languages.of(file.path()) {
            sources.push(Candidate {
                index,
                file,
                language,
            });
        }
    }
    let is_settled = |candidate: &&Candidate<'_>| match named {
        Some(name) => answers_to(candidate.file, name),
        None => is_marked_as_entry(candidate.file),
    };
    if let Some(settled) = sources.iter().find(is_settled) {
        return Ok(*settled);
    }

    let mut candidates = sources.clone();
    narrow(&mut candidates, |it| it.language.could_start(it.file));
    narrow(&mut candidates, |it| !it.language.is_secondary());
    narrow(&mut candidates, |it| !is_aside(it.file));
    narrow(&mut candidates, |it| !is_part_of_any(it, &sources));
    let Some((first, others)) = candidates.split_first() else {
        return Err(NoProgram::Missing("there is no source file".into()));
    };
    // Copies of one file are one program; and where no file can start, the compiler says so best.
    let are_copies = others
        .iter()
        .all(|other| other.file.text == first.file.text);
    if are_copies || !first.language.could_start(first.file) {
        return Ok(*first);
    }
    Err(NoProgram::two_programs(
        candidates.iter().map(|it| &it.file.name),
    ))
}

/// `name` is a file's, or a class's with its package.
fn answers_to(file: &SourceFile, name: &str) -> bool {
    file.name == name || Some(file.stem()) == name.rsplit('.').next()
}

/// Keeps only the likely candidates, if there is a choice and any is likely.
pub fn narrow<T>(candidates: &mut Vec<T>, is_likely: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&is_likely) {
        candidates.retain(is_likely);
    }
}

fn is_part_of_any(part: &Candidate<'_>, sources: &[Candidate<'_>]) -> bool {
    sources
        .iter()
        .filter(|user| user.index != part.index && user.language.name == part.language.name)
        .any(|user| !is_aside(user.file) && part.language.is_part(part.file, user.file))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "int main() {}";

    fn choose_among(files: &[(&str, &str)], entry: Option<&str>) -> Result<Sources, NoProgram> {
        let files = files
            .iter()
            .map(|(name, text)| SourceFile::unit(*name, *text));
        choose(files.collect(), &Languages::built_in(), entry)
    }

    #[test]
    fn the_entry_is_the_file_that_starts_and_is_no_test_and_no_part() {
        for (other, entry) in [
            (("a.c", "int f() {}"), ("b.c", MAIN)),
            (("test/a.c", "int main() { f(); }"), ("b.c", MAIN)),
            (("a.py", "x = 1"), ("b.py", "import a")),
            (("a.ts", "let x: number"), ("a.js", "let x")),
            (("a.rb", "x = 1"), ("test.py", "y = 2")),
            (("a.py", "x = 1"), ("__main__.py", "y = 2")),
            (
                ("a.py", "if __name__ == '__main__': f()"),
                ("main.py", "import a"),
            ),
        ] {
            let sources = choose_among(&[other, entry], None).unwrap();
            assert_eq!(sources.entry().name, entry.0, "{other:?}");
        }
    }

    #[test]
    fn two_programs_are_not_guessed_between() {
        for files in [
            [("a.c", MAIN), ("b.py", "x = 1")],
            [
                ("a.py", "if __name__ == '__main__': f()"),
                ("b.py", "import a"),
            ],
        ] {
            let chosen = choose_among(&files, None);
            assert!(matches!(chosen, Err(NoProgram::Unclear(_))), "{files:?}");
        }
    }

    #[test]
    fn a_named_class_settles_the_entry() {
        let files = [("A.java", "void main() {}"), ("B.java", "void main() { }")];
        assert_eq!(
            choose_among(&files, Some("p.B")).unwrap().entry().name,
            "B.java"
        );
    }

    #[test]
    fn a_header_an_included_source_and_a_test_are_no_units() {
        let files = [
            ("main.c", "#include \"pasted.c\"\nint main() {}"),
            ("pasted.c", "int f;"),
            ("linked.c", "int g;"),
            ("linked.h", "extern int g;"),
            ("tests/check.c", "int h;"),
        ];
        let sources = choose_among(&files, None).unwrap();
        let units: Vec<_> = sources
            .files
            .iter()
            .filter(|file| file.is_unit)
            .map(|file| &file.name)
            .collect();
        assert_eq!(units, ["main.c", "linked.c"]);
    }
}
