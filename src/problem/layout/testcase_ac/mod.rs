//! testcase.ac's problems: one flat folder, in which a file's name says what it is for.

mod cases;
mod listing;
mod metadata;

use std::path::Path;

use self::listing::{Listing, Role};
use self::metadata::Metadata;
use super::{Contents, Layout};
use crate::error::{Result, refuse};
use crate::files;
use crate::model::Verdict::Accepted;
use crate::problem::settings::{Layer, Layers, PROBLEM_FILE, Settings};
use crate::problem::solution::FAILURES;
use crate::problem::{Authoring, Checking, Expectation, Generator, Solution, Source, Validator};

const FILE: &str = "metadata.yaml";
/// In a clone, the problems lie at `testcase/TYPE/…`.
const COLLECTION_FOLDER: &str = "testcase";
/// And `testlib.h` lies here.
const HEADER_FOLDER: &str = "third_party/testlib";

pub struct TestcaseAc;

impl Layout for TestcaseAc {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE]
    }

    /// Other tools have a `metadata.yaml` too, and a plain problem may have a `correct.cpp`.
    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        if metadata::has_own_key(&root.join(FILE)) {
            return true;
        }
        let real = root.canonicalize().unwrap_or_default();
        problem_type(&real).is_some()
            && listing::header_folder(&real).is_some()
            && listing::has_right_solution(root)
    }

    fn is_package(&self) -> bool {
        true
    }

    fn advice_without_cases(&self) -> Option<&'static str> {
        Some("it needs a pair such as sample_1.in and sample_1.out, or correct_* and generator_*")
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let metadata = Metadata::read(&root.join(FILE))?;
        let listing = Listing::read(root, &metadata)?;
        let checker = listing.programs(Role::Checker).next().cloned();
        let says_how_to_judge = |it: &Settings| {
            let compare = &it.compare;
            let tolerance = compare.float_tolerance.or(compare.float_absolute_tolerance);
            compare.checker.is_some() || tolerance.or(compare.float_relative_tolerance).is_some()
        };
        if metadata.is_special_judge
            && checker.is_none()
            && !is_overridden(root, layers, says_how_to_judge)
        {
            refuse!(
                "{} has `isSpecialJudge: true` and no checker.cpp, so a right output could be \
                 refused; add checker.cpp, or a checker or a tolerance in {PROBLEM_FILE}",
                root.join(FILE).display()
            );
        }

        let real = root.canonicalize().unwrap_or_default();
        let settings = metadata.settings(problem_type(&real).as_deref());
        let mut contents = Contents {
            layout_name: "a testcase.ac problem",
            settings: Some(Layer::new(FILE, settings)),
            checking: Checking {
                trims_texts: checker.is_some(),
                checker,
                ..Checking::default()
            },
            authoring: authoring(&listing),
            ..Contents::default()
        };
        contents.authoring.makes_answers = contents.authoring.reference.is_some()
            || is_overridden(root, layers, |it| it.reference.is_some());
        cases::read(root, &listing, &metadata, &mut contents)?;
        Ok(contents)
    }
}

/// The name of the folder under `testcase/` that the problem lies in, such as `boj`.
fn problem_type(real_root: &Path) -> Option<String> {
    let mut above = real_root.ancestors().skip(1);
    let folder = above.find(|it| {
        it.parent()
            .is_some_and(|it| it.ends_with(COLLECTION_FOLDER))
    })?;
    Some(files::file_name(folder))
}

/// Whether the flags or the problem's own file set something. A course's file has no say here.
fn is_overridden(root: &Path, layers: &Layers, is_set: impl Fn(&Settings) -> bool) -> bool {
    let own_file = root.join(PROBLEM_FILE);
    let is_override = |layer: &Layer| layer.path().is_none_or(|path| path == own_file);
    let mut layers = layers.0.iter();
    layers.any(|layer| is_override(layer) && is_set(&layer.settings))
}

fn authoring(listing: &Listing) -> Authoring {
    let validator = |source: &Source| Validator {
        valid_codes: &[0],
        ..Validator::new(source.clone())
    };
    let mut solutions = Vec::new();
    for (role, verdicts) in [
        (Role::Correct, &[Accepted][..]),
        (Role::Rejected, &FAILURES),
    ] {
        for source in listing.programs(role) {
            let mut solution = Solution::new(listing::name_of(source), source.clone());
            let expectation = Expectation::Verdict(verdicts.to_vec());
            solution.expectations.push(expectation);
            solution.bounds_time = solution.is_right();
            solutions.push(solution);
        }
    }
    let generators = listing.programs(Role::Generator).cloned();
    Authoring {
        reference: listing.programs(Role::Correct).next().cloned(),
        validators: listing.programs(Role::Validator).map(validator).collect(),
        stress: generators.map(Generator::of_seed_alone).collect(),
        solutions: Some(solutions),
        ..Authoring::default()
    }
}
