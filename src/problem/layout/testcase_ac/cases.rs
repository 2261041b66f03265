//! The fixed cases, and those that the generators are to make.

use std::path::Path;
use std::sync::Arc;

use super::FILE;
use super::listing::{self, Listing, Role};
use super::metadata::Metadata;
use crate::error::Result;
use crate::model::Comparison;
use crate::problem::layout::Contents;
use crate::problem::{Case, CaseFile, CaseOptions, Recipe};

/// A problem's generators share this many cases, which keeps a run short. `stress` tries more.
const GENERATED_CASES: usize = 20;
/// But each makes at least this many. Seeds count from 0, since the site checks those up to 99.
const FEWEST_SEEDS: usize = 5;

pub fn read(
    root: &Path,
    listing: &Listing,
    metadata: &Metadata,
    contents: &mut Contents,
) -> Result<()> {
    let mut cases = Vec::new();
    if metadata.is_output_only {
        let no_input = CaseFile::inline("", root.join(FILE));
        cases.push(Case::new(
            "output".into(),
            no_input,
            root.join("output.out"),
        ));
    } else {
        add_fixed(root, listing, &mut cases)?;
        add_generated(root, listing, &mut cases)?;
    }
    if !contents.authoring.makes_answers && cases.iter().any(Case::lacks_answer) {
        cases.retain(|case| !case.lacks_answer());
        contents.warnings.push(format!(
            "{} has no correct_* solution, so only the cases that have an answer file are graded",
            root.display()
        ));
    }
    let options = Arc::new(CaseOptions {
        comparison: Some(Comparison {
            joins_lines: true,
            ..Comparison::default()
        }),
        ..CaseOptions::default()
    });
    for case in &mut cases {
        case.options = Arc::clone(&options);
    }
    cases.sort_by_key(|case| !case.sample);
    contents.cases = cases;
    Ok(())
}

fn add_fixed(root: &Path, listing: &Listing, cases: &mut Vec<Case>) -> Result<()> {
    let mut inputs = listing.inputs.clone();
    alphanumeric_sort::sort_str_slice(&mut inputs);
    for file in &inputs {
        let name = case_name(file, &inputs);
        let input = root.join(file);
        cases.push(match listing::answer_name(file) {
            Some(answer) => Case::from_pair(name, input, root.join(answer))?,
            None => Case::new(
                name,
                CaseFile::find(input)?,
                root.join(format!("{file}.out")),
            ),
        });
    }
    Ok(())
}

fn add_generated(root: &Path, listing: &Listing, cases: &mut Vec<Case>) -> Result<()> {
    let files_of = |role| -> Vec<String> { listing.programs(role).map(listing::name_of).collect() };

    let files = files_of(Role::SingleGenerator);
    for (source, file) in listing.programs(Role::SingleGenerator).zip(&files) {
        let recipe = Recipe::new(source.clone(), Vec::new());
        let mut case = Case::to_be_made(case_name(file, &files), recipe, root);
        if let Some(answer) = listing::answer_name(file).map(|name| root.join(name))
            && answer.symlink_metadata().is_ok()
        {
            case.add_expected(answer)?;
        }
        cases.push(case);
    }

    let files = files_of(Role::Generator);
    for (source, file) in listing.programs(Role::Generator).zip(&files) {
        for seed in 0..(GENERATED_CASES / files.len()).max(FEWEST_SEEDS) {
            let name = format!("{}-{seed}", case_name(file, &files));
            let recipe = Recipe::new(source.clone(), vec![seed.to_string()]);
            cases.push(Case::to_be_made(name, recipe, root));
        }
    }
    Ok(())
}

/// `file` without its extensions, unless another of `files` would then have the same name.
fn case_name(file: &str, files: &[String]) -> String {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let is_shared = files.iter().any(|it| it != file && stem(it) == stem(file));
    if is_shared {
        file.to_owned()
    } else {
        stem(file)
    }
}
