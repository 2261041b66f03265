//! Pairs of files that their names give away: `1.in` with `1.out`, `in/x` with `out/x`,
//! `input/input0.txt` with `output/output0.txt`, and `tests/01` with `tests/01.a`.

mod half;

use std::collections::HashMap;
use std::path::Path;

use self::half::{Half, Side};
use super::walk::{self, Entry};
use super::{Contents, Layout};
use crate::error::{Result, refuse_all};
use crate::problem::declared::Claims;
use crate::problem::settings::Layers;
use crate::problem::{Case, CaseFile};

/// The layout of every folder that is in no other.
pub struct Pairs;

impl Layout for Pairs {
    fn is_package(&self) -> bool {
        false
    }

    fn takes_new_cases(&self) -> bool {
        true
    }

    fn advice_without_cases(&self) -> Option<&'static str> {
        Some(
            "a case is a pair such as 1.in and 1.out. For other names, give patterns under [cases] \
         in problem.toml. With a [[generate]] table, `gradekit gen` makes them",
        )
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let listing = walk::list(root)?;
        let Pairing {
            pairs,
            mut orphans,
            mut faults,
        } = pair_up(&listing.files);
        let claims = Claims::of(layers, root);
        orphans.retain(|file| !claims.is_data(&file.path) && !claims.is_answer(&file.path));
        let mut cases = Vec::new();
        for pair in pairs {
            match pair.into_case(root) {
                Ok(case) => cases.push(case),
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        faults.sort();
        refuse_all(faults)?;
        walk::sort(&mut cases);
        Ok(Contents {
            layout_name: "pairs of files",
            cases,
            warnings: walk::orphan_warnings(&orphans),
            linked: listing.linked,
            ..Contents::default()
        })
    }
}

/// Whether this layout finds any case among `files`.
pub fn has_cases(files: &[Entry]) -> bool {
    // Nearly always the first input tells, which spares a large problem the pairing.
    let mut halves = files.iter().filter_map(Half::of);
    halves.any(|half| half.side == Side::Input && half.is_certain)
        || !pair_up(files).pairs.is_empty()
}

/// An input, and the files that hold its expected output.
struct Pair<'a> {
    input: Half<'a>,
    answers: Vec<&'a Path>,
}

impl Pair<'_> {
    fn into_case(mut self, root: &Path) -> Result<Case> {
        let input = CaseFile::find(self.input.entry.path.clone())?;
        let slot = root.join(self.input.name_for_answer());
        let mut case = Case::new(self.input.stem.to_owned(), input, slot);
        self.answers.sort();
        for answer in self.answers {
            case.add_expected(answer.to_owned())?;
        }
        Ok(case)
    }
}

/// What the names of some files come to.
struct Pairing<'a> {
    pairs: Vec<Pair<'a>>,
    /// The expected outputs without an input, by name.
    orphans: Vec<&'a Entry>,
    faults: Vec<String>,
}

/// Goes by names alone, and reads no file.
fn pair_up(files: &[Entry]) -> Pairing<'_> {
    let (inputs, answers): (Vec<Half<'_>>, Vec<Half<'_>>) = files
        .iter()
        .filter_map(Half::of)
        .partition(|half| half.side == Side::Input);

    let mut pairs: Vec<Pair<'_>> = Vec::new();
    let mut faults = Vec::new();
    let mut by_stem = HashMap::new();
    let mut by_neutral_stem = HashMap::new();
    for (index, input) in inputs.into_iter().enumerate() {
        by_neutral_stem.insert(input.neutral_stem(), index);
        if let Some(earlier) = by_stem.insert(input.stem, index) {
            faults.push(format!(
                "{} and {} are both the input of {}; remove one",
                pairs[earlier].input.entry.path.display(),
                input.entry.path.display(),
                input.stem
            ));
        }
        pairs.push(Pair {
            input,
            answers: Vec::new(),
        });
    }

    let mut orphans = Vec::new();
    for answer in answers {
        let beside = by_stem.get(answer.stem);
        match beside.or_else(|| by_neutral_stem.get(&answer.neutral_stem())) {
            Some(&index) => pairs[index].answers.push(&answer.entry.path),
            None if answer.is_certain => orphans.push(answer.entry),
            None => {}
        }
    }
    pairs.retain(|pair| pair.input.is_certain || !pair.answers.is_empty());
    orphans.sort_by_key(|entry| &entry.name);
    Pairing {
        pairs,
        orphans,
        faults,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case as `NAME: ANSWERS`.
    fn cases_of(names: &str) -> Vec<String> {
        let files = walk::entries_named(names);
        let mut cases = Vec::new();
        for pair in pair_up(&files).pairs {
            let answers: Vec<_> = pair.answers.iter().map(|it| it.to_string_lossy()).collect();
            cases.push(format!("{}: {}", pair.input.stem, answers.join(" ")));
        }
        cases
    }

    #[test]
    fn an_input_finds_its_answers() {
        for (names, case) in [
            ("1.in 1.out", "1: 1.out"),
            ("1.IN 1.Ans", "1: 1.Ans"),
            ("1.in 1.ans 1.expected", "1: 1.ans 1.expected"),
            ("a.in a.out", "a: a.out"),
            ("1.in.txt 1.out.txt", "1: 1.out.txt"),
            ("in/x out/x", "in/x: out/x"),
            ("in/1.in out/1.out", "in/1: out/1.out"),
            (
                "Inputs/big/1.txt Outputs/big/1.txt",
                "Inputs/big/1: Outputs/big/1.txt",
            ),
            (
                "input/input0.txt output/output0.txt",
                "input/input0: output/output0.txt",
            ),
            ("tests/01 tests/01.a", "tests/01: tests/01.a"),
            ("data/7 data/7.a", "data/7: data/7.a"),
        ] {
            assert_eq!(cases_of(names), [case], "{names}");
        }
    }

    #[test]
    fn a_file_alone_is_a_case_only_if_its_name_leaves_no_doubt() {
        for (name, is_case) in [
            ("1.in", true),
            ("in/x", true),
            ("tests/01", true),
            ("2024", false),
            ("tests/01.txt", false),
            ("in/README", false),
            ("in/make.py", false),
            ("notes.txt", false),
        ] {
            assert_eq!(!cases_of(name).is_empty(), is_case, "{name}");
        }
    }

    #[test]
    fn an_answer_without_an_input_is_an_orphan_but_a_compiled_program_is_not() {
        let files = walk::entries_named("small/1.in large/1.out 2.ans a.out bin/a.out libm.a");
        let orphans = pair_up(&files).orphans;
        let names: Vec<&str> = orphans.iter().map(|entry| entry.name.as_str()).collect();
        assert_eq!(names, ["2.ans", "large/1.out"]);
    }

    #[test]
    fn two_inputs_of_one_name_are_a_fault() {
        let files = walk::entries_named("1.in 1.in.txt 1.out");
        let fault = "1.in and 1.in.txt are both the input of 1; remove one";
        assert_eq!(pair_up(&files).faults, [fault]);
    }
}
