//! What one file's name says about its part in a case.

use std::path::PathBuf;

use crate::problem::layout::walk::Entry;

const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const OUTPUT_FOLDERS: [&str; 3] = ["out", "output", "outputs"];
const ANSWER_EXTENSIONS: [&str; 3] = [".out", ".ans", ".expected"];
/// Stands for an input or an output folder alike. No real folder has this name.
const EITHER_FOLDER: &str = "\0";

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Input,
    Expected,
}

/// A file that is named like one half of a case.
pub struct Half<'a> {
    pub entry: &'a Entry,
    pub side: Side,
    /// Its name without the extension. That of an input is the case's name.
    pub stem: &'a str,
    /// Even without its other half, it is part of a case and not just some file.
    pub is_certain: bool,
}

impl<'a> Half<'a> {
    /// `None` for a file whose name says nothing.
    pub fn of(entry: &'a Entry) -> Option<Self> {
        // Some editors add `.txt` to whatever they save.
        let name = without_suffix(&entry.name, ".txt").unwrap_or(&entry.name);
        Self::by_extension(entry, name)
            .or_else(|| Self::by_folder(entry, name))
            .or_else(|| Self::by_number(entry, name))
    }

    /// `1.in` and `1.out`.
    fn by_extension(entry: &'a Entry, name: &'a str) -> Option<Self> {
        if let Some(stem) = without_suffix(name, ".in") {
            return Some(Self {
                entry,
                side: Side::Input,
                stem,
                is_certain: true,
            });
        }
        let stem = ANSWER_EXTENSIONS
            .iter()
            .find_map(|extension| without_suffix(name, extension))?;
        let (_, file) = split_file(stem);
        Some(Self {
            entry,
            side: Side::Expected,
            stem,
            // A compiler's `a.out` is no lost answer.
            is_certain: file != "a",
        })
    }

    /// `in/x` and `out/x`. The innermost such folder decides.
    fn by_folder(entry: &'a Entry, name: &'a str) -> Option<Self> {
        let (folders, file) = split_file(name);
        Some(Self {
            entry,
            side: folders.rsplit('/').find_map(side_of_folder)?,
            stem: name,
            is_certain: !file.contains('.') && !file.eq_ignore_ascii_case("readme"),
        })
    }

    /// `tests/01` and `tests/01.a`.
    fn by_number(entry: &'a Entry, name: &'a str) -> Option<Self> {
        let (folders, file) = split_file(name);
        if file.strip_suffix(".a").is_some_and(is_number) {
            return Some(Self {
                entry,
                side: Side::Expected,
                stem: without_suffix(name, ".a")?,
                is_certain: true,
            });
        }
        // `1.txt` could be anything.
        if !is_number(file) || name != entry.name {
            return None;
        }
        Some(Self {
            entry,
            side: Side::Input,
            stem: name,
            is_certain: folders == "tests",
        })
    }

    /// Its stem without all that says "input" or "output", which is the same for both halves.
    pub fn neutral_stem(&self) -> String {
        let mut parts: Vec<&str> = self.stem.split('/').collect();
        let file = parts.pop().unwrap_or_default();
        let Some(folder) = parts.iter_mut().rfind(|it| side_of_folder(it).is_some()) else {
            return self.stem.to_owned();
        };
        *folder = EITHER_FOLDER;
        let rest = file.strip_prefix("input").or(file.strip_prefix("output"));
        parts.push(rest.unwrap_or(file));
        parts.join("/")
    }

    /// For an input: what to name its expected output, in the style of its own name.
    pub fn name_for_answer(&self) -> PathBuf {
        let own_extension = &self.entry.name[self.stem.len()..];
        let is_dot_in = own_extension.to_lowercase().starts_with(".in");
        let mut folders: Vec<String> = self.stem.split('/').map(str::to_owned).collect();
        let file = folders.pop().unwrap_or_default();
        let input_folder = folders
            .iter_mut()
            .rfind(|folder| side_of_folder(folder) == Some(Side::Input));
        let Some(folder) = input_folder else {
            let extension = if is_dot_in { ".out" } else { ".a" };
            return format!("{}{extension}", self.stem).into();
        };
        *folder = folder.to_lowercase().replacen("in", "out", 1);
        let file = match file.strip_prefix("input") {
            Some(rest) => format!("output{rest}"),
            None => file,
        };
        let extension = if is_dot_in { ".out" } else { own_extension };
        format!("{}/{file}{extension}", folders.join("/")).into()
    }
}

fn side_of_folder(folder: &str) -> Option<Side> {
    let folder = folder.to_ascii_lowercase();
    if INPUT_FOLDERS.contains(&folder.as_str()) {
        Some(Side::Input)
    } else if OUTPUT_FOLDERS.contains(&folder.as_str()) {
        Some(Side::Expected)
    } else {
        None
    }
}

/// What is left of `name` without `suffix`, in any letter case, if that is anything.
fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
}

/// The folders of a name, which may be none, and its last part.
fn split_file(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::layout::walk::entries_named;

    #[test]
    fn a_new_answer_is_named_in_the_style_of_its_input() {
        for (input, answer) in [
            ("1.in", "1.out"),
            ("secret/1.IN.txt", "secret/1.out"),
            ("tests/01", "tests/01.a"),
            ("in/x", "out/x"),
            ("in/1.in", "out/1.out"),
            ("Inputs/big/1.txt", "outputs/big/1.txt"),
            ("input/input0.txt", "output/output0.txt"),
        ] {
            let entries = entries_named(input);
            let half = Half::of(&entries[0]).unwrap();
            assert_eq!(half.name_for_answer(), PathBuf::from(answer), "{input}");
        }
    }
}
