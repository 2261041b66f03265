//! Which of the files beside a program it finds in its working folder.
//!
//! Only those that a literal in its sources names. Reports then make no difference between two
//! programs, and most programs leave their working folder empty, so that it serves the next case.
//!
//! A student's own test input must stay out: a program that prefers it to standard input would
//! answer that on every case. So in doubt a file is left out.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::Sources;
use super::tree::{LARGEST_FILE, TreeFile, is_executable, is_foreign};
use crate::files::{self, Blob};
use crate::model::MB;
use crate::problem::Problem;

/// They are copied for every case, and held in memory until then.
const MOST_BYTES: u64 = 32 * MB;
const MOST_FILES: usize = 500;

/// The words by which students name the inputs and outputs that they try their programs on.
const CASE_WORDS: [&str; 11] = [
    "in", "inp", "out", "ans", "answer", "case", "stdin", "stdout", "입력", "출력", "예제",
];
const CASE_WORD_STARTS: [&str; 8] = [
    "input", "output", "infile", "outfile", "expected", "sample", "example", "test",
];

/// A handed-in file that the program may open.
#[derive(Debug, Clone)]
pub struct DataFile {
    /// Its name in the hand-in.
    pub name: String,
    /// Its path from the working folder.
    pub placed_as: String,
    pub content: Blob,
}

/// The data files of `sources`, from its tree. One that is too large or unreadable is left out.
pub fn find(sources: &Sources, problem: &Problem) -> Vec<DataFile> {
    let languages = &problem.submissions.languages;
    let candidates: Vec<_> = sources
        .tree
        .files
        .iter()
        .filter(|file| !languages.is_code(file.name.as_ref()) && !is_foreign(&file.name))
        .collect();
    let mut found = Vec::new();
    let mut room = MOST_BYTES;
    for Placement { file, placed_as } in placements(sources, &candidates) {
        if found.len() < MOST_FILES
            && !is_the_problems(file, problem)
            && let Some(content) = read(file, room.min(LARGEST_FILE))
        {
            room -= content.len();
            found.push(DataFile {
                name: file.name.clone(),
                placed_as: placed_as.to_owned(),
                content,
            });
        }
    }
    found
}

struct Placement<'t> {
    file: &'t TreeFile,
    placed_as: &'t str,
}

/// Where the sources expect each of `candidates`, for those that they name.
fn placements<'t>(sources: &Sources, candidates: &[&'t TreeFile]) -> Vec<Placement<'t>> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let literals = literals(sources);
    let mut placements = Vec::new();
    let mut taken_paths = HashSet::new();
    let mut placed_files = HashSet::new();
    // Its author started it from its own folder, or from one above, as IDEs do.
    for start in folders_above(&sources.entry().name) {
        for file in candidates {
            let Some(path) = file.name.strip_prefix(start) else {
                continue;
            };
            // A path may be joined from its parts, of which we look only for the last.
            let is_joined =
                literals.contains(base_name(path)) && !placed_files.contains(&file.name);
            if (literals.contains(path) || is_joined)
                && files::stays_inside(path.as_ref())
                && !is_named_like_a_case(path)
                && taken_paths.insert(path)
            {
                placed_files.insert(&file.name);
                placements.push(Placement {
                    file,
                    placed_as: path,
                });
            }
        }
    }
    if !placements.is_empty() && may_swap_input_for_file(sources) {
        placements.clear();
    }
    placements
}

fn literals(sources: &Sources) -> HashSet<&str> {
    sources
        .files
        .iter()
        .flat_map(|file| sources.language.tokens(&file.text))
        .filter_map(|token| token.quoted())
        .map(|literal| literal.trim_start_matches("./").trim_start_matches('/'))
        .collect()
}

fn may_swap_input_for_file(sources: &Sources) -> bool {
    let language = &sources.language;
    sources
        .files
        .iter()
        .any(|file| language.may_swap_input_for_file(&file.text))
}

/// The folders that hold the file `name`, the nearest first. Each ends with `/`, or is empty.
fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/')
        .map(|(slash, _)| &name[..=slash])
        .chain([""])
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_named_like_a_case(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_case_word = |word: &str| {
        CASE_WORDS.contains(&word) || CASE_WORD_STARTS.iter().any(|start| word.starts_with(start))
    };
    let stem = base_name(&path).split('.').next().unwrap_or_default();
    let is_numbered = !stem.contains(char::is_alphabetic);
    is_numbered || path.split(|it: char| !it.is_alphabetic()).any(is_case_word)
}

/// Whether it is named like the problem's input or output file, or is a file of one of its cases.
fn is_the_problems(file: &TreeFile, problem: &Problem) -> bool {
    let mut io_files = [&problem.rules.input_file, &problem.rules.output_file]
        .into_iter()
        .flatten();
    if io_files.any(|given| given.file_name() == Path::new(&file.name).file_name()) {
        return true;
    }
    let real = fs::canonicalize(&file.path).ok();
    problem
        .cases
        .iter()
        .flat_map(|case| case.expected.iter().chain([&case.input]))
        .filter(|theirs| theirs.path.file_name() == file.path.file_name())
        .any(|theirs| fs::canonicalize(&theirs.path).ok() == real)
}

/// A link could lead to anyone's files, and a program is no data.
fn read(file: &TreeFile, limit: u64) -> Option<Blob> {
    if file.path.is_symlink() || file.size() > limit || is_executable(&file.path) {
        return None;
    }
    files::read(&file.path, limit).ok().map(Blob::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{SourceFile, built_in};

    /// Each placed file's name and place.
    fn placed(entry: &str, text: &str, names: &[&str]) -> Vec<String> {
        let sources = Sources::new(built_in("python"), vec![SourceFile::unit(entry, text)]);
        let files: Vec<_> = names
            .iter()
            .map(|name| TreeFile {
                name: (*name).into(),
                path: name.into(),
            })
            .collect();
        placements(&sources, &files.iter().collect::<Vec<_>>())
            .iter()
            .map(|it| format!("{} at {}", it.file.name, it.placed_as))
            .collect()
    }

    #[test]
    fn a_file_is_placed_where_its_literal_expects_it() {
        for (text, name, expected) in [
            ("open('./k.txt')", "hw/src/k.txt", "hw/src/k.txt at k.txt"),
            ("open('k.txt')", "hw/k.txt", "hw/k.txt at k.txt"),
            (
                "open('src/k.txt')",
                "hw/src/k.txt",
                "hw/src/k.txt at src/k.txt",
            ),
            (
                "open(join('d', 'k.txt'))",
                "hw/src/d/k.txt",
                "hw/src/d/k.txt at d/k.txt",
            ),
        ] {
            assert_eq!(placed("hw/src/main.py", text, &[name]), [expected]);
        }
    }

    #[test]
    fn the_nearest_file_of_a_name_is_the_one() {
        let found = placed("src/main.py", "open('k.txt')", &["k.txt", "src/k.txt"]);
        assert_eq!(found, ["src/k.txt at k.txt"]);
    }

    #[test]
    fn a_file_that_no_literal_names_is_left_out() {
        let text = "# 'k.txt'\nprint('see k.txt')";
        assert!(placed("main.py", text, &["k.txt"]).is_empty());
    }

    #[test]
    fn a_file_that_would_stand_in_for_standard_input_is_left_out() {
        let text = "if os.path.exists('k.txt'):\n  sys.stdin = open('k.txt')";
        assert!(placed("main.py", text, &["k.txt"]).is_empty());
    }

    #[test]
    fn a_case_is_known_by_the_words_of_its_name() {
        for name in [
            "input.txt",
            "Output2.TXT",
            "sum.in",
            "my_in.txt",
            "1260.txt",
            "tests/a.txt",
        ] {
            assert!(is_named_like_a_case(name), "{name}");
        }
        for name in ["k.txt", "index.csv", "routes.bin", "primes1000.txt"] {
            assert!(!is_named_like_a_case(name), "{name}");
        }
    }
}
