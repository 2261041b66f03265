//! A new folder for a task, under a name that is safe on every system.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::task::Task;
use crate::error::{Context, Result};
use crate::files;
use crate::model::MB;
use crate::problem::settings::PROBLEM_FILE;
use crate::text;

/// Short enough to type, and far from any file system's bound.
const LONGEST_NAME_BYTES: usize = 60;
/// Windows takes these for devices.
const RESERVED_NAMES: &str = "^(con|prn|aux|nul|(com|lpt)[0-9])$";

pub struct Saved {
    pub folder: PathBuf,
    /// Otherwise the problem was there already, and nothing has changed.
    pub is_new: bool,
}

/// Writes only into a folder that it has just made.
pub fn save(task: &Task, parent: &Path) -> Result<Saved> {
    let name = folder_name(&task.title());
    let mut folder = parent.join(&name);
    for number in 2.. {
        match fs::create_dir(&folder) {
            Ok(()) => break,
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                return Err(cause).writing(&folder);
            }
            Err(_) if holds(&folder, task) => {
                return Ok(Saved {
                    folder,
                    is_new: false,
                });
            }
            Err(_) => folder = parent.join(format!("{name}-{number}")),
        }
    }
    if let Err(cause) = fill(&folder, task) {
        files::remove_tree(&folder);
        return Err(cause).writing(&folder);
    }
    Ok(Saved {
        folder,
        is_new: true,
    })
}

fn holds(folder: &Path, task: &Task) -> bool {
    let settings = files::read_text(&folder.join(PROBLEM_FILE), MB).unwrap_or_default();
    let has_line = |wanted: &String| settings.lines().any(|line| line == wanted);
    task.identity().iter().all(has_line)
}

/// The settings come last, so a folder that a kill left unfinished never passes for the problem.
fn fill(folder: &Path, task: &Task) -> io::Result<()> {
    let samples = folder.join("sample");
    for (number, sample) in (1..).zip(task.samples()) {
        fs::create_dir_all(&samples)?;
        fs::write(samples.join(format!("{number}.in")), &sample.input)?;
        fs::write(samples.join(format!("{number}.out")), &sample.output)?;
    }
    files::replace(&folder.join(PROBLEM_FILE), task.settings().as_bytes())
}

/// The title's words in lower case and in their own script, with dashes between them.
fn folder_name(title: &str) -> String {
    let plain = title.nfkc().collect::<String>().to_lowercase();
    let words = plain.split(|it: char| !it.is_alphanumeric() && !is_combining_mark(it));
    let words: Vec<_> = words
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect();
    let name = words.join("-");
    let name = name[..name.floor_char_boundary(LONGEST_NAME_BYTES)].trim_end_matches('-');
    if name.is_empty() {
        "problem".to_owned()
    } else if text::pattern(RESERVED_NAMES).is_match(name) {
        format!("{name}-problem")
    } else {
        name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_the_words_of_any_script() {
        for (title, name) in [
            ("A. Two Sums", "a-two-sums"),
            ("미로 탐색", "미로-탐색"),
            ("Сумма (２)", "сумма-2"),
            ("संख्या", "संख्या"),
            ("Fa\u{301}cil", "fácil"),
        ] {
            assert_eq!(folder_name(title), name);
        }
    }

    #[test]
    fn a_name_is_never_a_path_a_flag_or_a_device() {
        for (title, name) in [
            ("../../up", "up"),
            ("C:\\up", "c-up"),
            (".git", "git"),
            ("--help", "help"),
            ("..", "problem"),
            ("NUL", "nul-problem"),
            ("COM¹.", "com1-problem"),
        ] {
            assert_eq!(folder_name(title), name);
        }
    }

    #[test]
    fn a_long_name_is_cut_between_characters() {
        assert_eq!(
            folder_name(&format!("a{}", "가".repeat(99))),
            format!("a{}", "가".repeat(19))
        );
    }
}
