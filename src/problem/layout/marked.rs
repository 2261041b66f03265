//! Pairs of files whose names differ in one word, the *marker*: `input1.txt` with `output1.txt`,
//! `01/SUM.INP` with `01/SUM.OUT`, and `3/in.txt` with `3/expected.txt`.
//!
//! Such names are also those of a setter's scratch files. So they count only in a folder that has
//! no other cases, and that is not going to generate any.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::walk::{self, Entry};
use super::{Contents, Layout, pairs};
use crate::error::{Result, refuse};
use crate::problem::declared::Claims;
use crate::problem::settings::Layers;
use crate::problem::{Case, CaseFile};

const INPUT_MARKERS: [&str; 3] = ["in", "inp", "input"];
const ANSWER_MARKERS: [&str; 5] = ["out", "output", "ans", "answer", "expected"];
/// Any other extension, as in `input1.py`, is that of a file which is no case.
const DATA_EXTENSIONS: [&str; 2] = ["txt", "dat"];

/// The layout of a folder whose only cases are marked so.
pub struct Marked;

impl Layout for Marked {
    fn recognises(&self, root: &Path, layers: &Layers) -> bool {
        if layers.get(|it| it.generate.as_ref()).is_some() {
            return false;
        }
        // The layout that then reads the folder says why it cannot be listed.
        let Ok(mut listing) = walk::list(root) else {
            return false;
        };
        let claims = Claims::of(layers, root);
        listing.files.retain(|file| !claims.is_data(&file.path));
        !pairs::has_cases(&listing.files) && !pair_up(&listing.files).pairs.is_empty()
    }

    fn is_package(&self) -> bool {
        false
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let listing = walk::list(root)?;
        let Pairing { pairs, mut orphans } = pair_up(&listing.files);
        let claims = Claims::of(layers, root);
        orphans.retain(|file| !claims.is_data(&file.path) && !claims.is_answer(&file.path));
        let mut inputs_by_key = HashMap::new();
        let mut cases = Vec::new();
        for Pair { input, answers } in pairs {
            let path = &input.entry.path;
            if let Some(earlier) = inputs_by_key.insert(input.key(), path) {
                refuse!(
                    "{} and {} are both the input of one case; remove one",
                    earlier.display(),
                    path.display()
                );
            }
            let name = input.case_name().to_owned();
            let slot = root.join(input.name_for_answer());
            let mut case = Case::new(name, CaseFile::find(path.clone())?, slot);
            for answer in answers {
                case.add_expected(answer.path.clone())?;
            }
            cases.push(case);
        }
        walk::sort(&mut cases);
        Ok(Contents {
            layout_name: "pairs of files marked as input and output",
            cases,
            warnings: walk::orphan_warnings(&orphans),
            linked: listing.linked,
            ..Contents::default()
        })
    }
}

/// A file whose name has a marker.
struct MarkedFile<'a> {
    entry: &'a Entry,
    /// Where the last marker stands in the entry's name.
    marker: Range<usize>,
}

impl<'a> MarkedFile<'a> {
    fn of(entry: &'a Entry) -> Option<Self> {
        let name = &entry.name;
        let file_start = name.rfind('/').map_or(0, |slash| slash + 1);
        if let Some((_, extension)) = name[file_start..].rsplit_once('.')
            && !is_among(extension, &DATA_EXTENSIONS)
            && !is_marker(extension)
            && !extension.bytes().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let mut marker = None;
        let mut start = file_start;
        for piece in name[file_start..].split_inclusive(|it: char| !it.is_ascii_alphabetic()) {
            let word = piece.trim_end_matches(|it: char| !it.is_ascii_alphabetic());
            if is_marker(word) {
                marker = Some(start..start + word.len());
            }
            start += piece.len();
        }
        Some(Self {
            entry,
            marker: marker?,
        })
    }

    fn marker(&self) -> &'a str {
        &self.entry.name[self.marker.clone()]
    }

    fn before_marker(&self) -> &'a str {
        &self.entry.name[..self.marker.start]
    }

    fn after_marker(&self) -> &'a str {
        &self.entry.name[self.marker.end..]
    }

    fn marker_is_extension(&self) -> bool {
        self.before_marker().ends_with('.') && self.after_marker().is_empty()
    }

    /// What an input and its answers have in common. No name holds a NUL.
    fn key(&self) -> String {
        format!("{}\0{}", self.before_marker(), self.after_marker()).to_lowercase()
    }

    /// Its name, without an extension that tells no case from another.
    fn case_name(&self) -> &'a str {
        match self.entry.name.rsplit_once('.') {
            Some((stem, end)) if self.marker_is_extension() || is_among(end, &DATA_EXTENSIONS) => {
                stem
            }
            _ => &self.entry.name,
        }
    }

    /// A plain `input.txt` beside the settings is what a program was tried on.
    fn is_scratch(&self) -> bool {
        self.case_name() == self.marker() && !self.marker_is_extension()
    }

    /// Even without its other half, it is part of a case and not just some file.
    fn is_certain(&self) -> bool {
        let is_numbered = self.entry.name.bytes().any(|byte| byte.is_ascii_digit());
        is_numbered || self.marker_is_extension()
    }

    /// For an input: what to name its expected output, in the style of its own name.
    fn name_for_answer(&self) -> String {
        let marker = match self.marker() {
            "INPUT" => "OUTPUT",
            "Input" => "Output",
            "input" => "output",
            "IN" | "INP" => "OUT",
            _ => "out",
        };
        format!("{}{marker}{}", self.before_marker(), self.after_marker())
    }
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| word.eq_ignore_ascii_case(it))
}

fn is_marker(word: &str) -> bool {
    is_among(word, &INPUT_MARKERS) || is_among(word, &ANSWER_MARKERS)
}

struct Pair<'a> {
    input: MarkedFile<'a>,
    answers: Vec<&'a Entry>,
}

struct Pairing<'a> {
    pairs: Vec<Pair<'a>>,
    /// The expected outputs without an input, by name.
    orphans: Vec<&'a Entry>,
}

/// Goes by names alone, and reads no file.
fn pair_up(files: &[Entry]) -> Pairing<'_> {
    let mut marked: Vec<_> = files.iter().filter_map(MarkedFile::of).collect();
    marked.retain(|file| !file.is_scratch());
    marked.sort_by_key(|file| &file.entry.name);
    let (inputs, answers): (Vec<_>, Vec<_>) = marked
        .into_iter()
        .partition(|file| is_among(file.marker(), &INPUT_MARKERS));

    let mut pairs = Vec::new();
    let mut by_key = HashMap::new();
    for input in inputs {
        by_key.insert(input.key(), pairs.len());
        pairs.push(Pair {
            input,
            answers: Vec::new(),
        });
    }
    let mut orphans = Vec::new();
    for answer in answers {
        match by_key.get(&answer.key()) {
            Some(&index) => pairs[index].answers.push(answer.entry),
            // A compiler's `a.out` is no lost answer.
            None if answer.is_certain() && answer.case_name() != "a" => orphans.push(answer.entry),
            None => {}
        }
    }
    pairs.retain(|pair| pair.input.is_certain() || !pair.answers.is_empty());
    Pairing { pairs, orphans }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case as `NAME: ANSWERS`.
    fn cases_of(names: &str) -> Vec<String> {
        let files = walk::entries_named(names);
        let mut cases = Vec::new();
        for pair in pair_up(&files).pairs {
            let answers: Vec<_> = pair.answers.iter().map(|it| it.name.as_str()).collect();
            cases.push(format!("{}: {}", pair.input.case_name(), answers.join(" ")));
        }
        cases
    }

    #[test]
    fn an_input_finds_the_answer_that_differs_in_its_marker() {
        for (names, case) in [
            ("input1.txt output1.txt output11.txt", "input1: output1.txt"),
            ("01/SUM.INP 01/sum.out", "01/SUM: 01/sum.out"),
            ("big/in.txt big/expected.txt", "big/in: big/expected.txt"),
            ("t3_input.dat t3_answer.dat", "t3_input: t3_answer.dat"),
            ("input.7 output.7", "input.7: output.7"),
            ("합1.input 합1.output", "합1: 합1.output"),
            ("input2.txt", "input2: "),
        ] {
            assert_eq!(cases_of(names), [case], "{names}");
        }
    }

    #[test]
    fn other_files_are_no_cases() {
        for names in [
            "input.txt output.txt",
            "input1.py output1.py",
            "main1.txt maout1.txt",
            "how-to-log-in.txt",
        ] {
            assert_eq!(cases_of(names), [""; 0], "{names}");
        }
    }
}
