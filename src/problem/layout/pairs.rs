//! Pairs of files that their names give away: `1.in` with `1.out`, `in/x` with `out/x`,
//! `input/input0.txt` with `output/output0.txt`, and `tests/01` with `tests/01.a`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Contents;
use super::walk::{self, Entry};
use crate::error::{Error, Result, refuse_all};
use crate::problem::{Case, CaseFile};

const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const OUTPUT_FOLDERS: [&str; 3] = ["out", "output", "outputs"];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Expected,
}

struct Part<'a> {
    entry: &'a Entry,
    side: Side,
    /// The path without the extension.
    stem: &'a str,
    /// Alone, it is half a case and not just some file.
    is_certain: bool,
}

fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    (end.eq_ignore_ascii_case(suffix) && !stem.is_empty()).then_some(stem)
}

fn side_of_folder(folder: &str) -> Option<Side> {
    let among = |names: [&str; 3]| names.iter().any(|name| folder.eq_ignore_ascii_case(name));
    among(INPUT_FOLDERS)
        .then_some(Side::Input)
        .or(among(OUTPUT_FOLDERS).then_some(Side::Expected))
}

fn classify(entry: &Entry) -> Option<Part<'_>> {
    let plain = without_suffix(&entry.name, ".txt").unwrap_or(&entry.name);
    let part = |side, stem, is_certain| {
        Some(Part {
            entry,
            side,
            stem,
            is_certain,
        })
    };
    if let Some(stem) = without_suffix(plain, ".in") {
        return part(Side::Input, stem, true);
    }
    if let Some(stem) = [".out", ".ans", ".expected"]
        .iter()
        .find_map(|suffix| without_suffix(plain, suffix))
    {
        // A compiler's `a.out` is no lost answer.
        return part(Side::Expected, stem, stem.rsplit('/').next() != Some("a"));
    }
    let (folders, file) = plain.rsplit_once('/').unwrap_or(("", plain));
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match folders.rsplit('/').find_map(side_of_folder) {
        Some(side) => part(
            side,
            plain,
            !file.contains('.') && !file.eq_ignore_ascii_case("readme"),
        ),
        None if file.strip_suffix(".a").is_some_and(is_number) => {
            part(Side::Expected, without_suffix(plain, ".a")?, true)
        }
        None if is_number(file) && plain == entry.name => {
            part(Side::Input, plain, folders == "tests")
        }
        None => None,
    }
}

/// What is left of a path when all that says "input" or "output" is taken out.
fn neutral(stem: &str) -> String {
    let mut parts: Vec<_> = stem.split('/').collect();
    let file = parts.pop().unwrap_or_default();
    match parts
        .iter()
        .rposition(|folder| side_of_folder(folder).is_some())
    {
        Some(folder) => parts[folder] = "\0",
        None => return stem.to_owned(),
    }
    parts.push(
        file.strip_prefix("input")
            .or(file.strip_prefix("output"))
            .unwrap_or(file),
    );
    parts.join("/")
}

/// Where an input's expected output goes when it has none.
fn slot(root: &Path, input: &Part<'_>) -> PathBuf {
    let extension = &input.entry.name[input.stem.len()..];
    let by_extension = extension.to_lowercase().starts_with(".in");
    let mut parts: Vec<_> = input.stem.split('/').map(str::to_owned).collect();
    let file = parts.pop().unwrap_or_default();
    let Some(folder) = parts
        .iter_mut()
        .rfind(|folder| side_of_folder(folder) == Some(Side::Input))
    else {
        return root.join(format!(
            "{}{}",
            input.stem,
            if by_extension { ".out" } else { ".a" }
        ));
    };
    *folder = folder.to_lowercase().replacen("in", "out", 1);
    let file = file
        .strip_prefix("input")
        .map_or(file.clone(), |rest| format!("output{rest}"));
    root.join(parts.join("/"))
        .join(file + if by_extension { ".out" } else { extension })
}

pub fn read(root: &Path) -> Result<Contents> {
    let mut contents = Contents {
        layout: super::PAIRS,
        ..Contents::default()
    };
    let entries = walk::files(root, &mut contents)?;
    let (inputs, outputs): (Vec<_>, Vec<_>) = entries
        .iter()
        .filter_map(classify)
        .partition(|part| part.side == Side::Input);

    let mut faults = Vec::new();
    let (mut by_stem, mut by_neutral) = (HashMap::new(), HashMap::new());
    for (index, input) in inputs.iter().enumerate() {
        by_neutral.insert(neutral(input.stem), index);
        if let Some(other) = by_stem.insert(input.stem, index) {
            let (first, second) = (
                inputs[other].entry.path.display(),
                input.entry.path.display(),
            );
            faults.push(format!(
                "{first} and {second} are both the input of {}; remove one",
                input.stem
            ));
        }
    }
    let mut answers = vec![Vec::new(); inputs.len()];
    let mut orphans = Vec::new();
    for output in &outputs {
        match by_stem
            .get(output.stem)
            .or_else(|| by_neutral.get(&neutral(output.stem)))
        {
            Some(input) => answers[*input].push(&output.entry.path),
            None => orphans.extend(output.is_certain.then_some(output.entry)),
        }
    }
    for (input, mut answers) in inputs
        .iter()
        .zip(answers)
        .filter(|(input, answers)| input.is_certain || !answers.is_empty())
    {
        answers.sort();
        let case = || -> Result<Case, Error> {
            let mut case = Case::new(
                input.stem.to_owned(),
                CaseFile::find(input.entry.path.clone())?,
                slot(root, input),
            );
            answers
                .into_iter()
                .try_for_each(|path| walk::add_expected(&mut case, path.clone()))?;
            Ok(case)
        };
        match case() {
            Ok(case) => contents.cases.push(case),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    faults.sort();
    refuse_all(faults)?;
    orphans.sort_by_key(|entry| &entry.name);
    contents.warnings.extend(walk::orphan_warning(&orphans));
    walk::sort(&mut contents.cases);
    Ok(contents)
}
