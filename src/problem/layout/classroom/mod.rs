//! A repository of GitHub Classroom's, whose tests are shell commands in `autograding.json`.
//!
//! `steps.rs` makes each test's commands fit to run alone and offline, and `staff_files.rs` tells
//! the tests' files from the starter code.

mod staff_files;
mod steps;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use self::steps::Scripts;
use super::{Contents, Layout, package, walk};
use crate::error::{Error, Result, refuse};
use crate::model::{Comparison, ExpectedExit, MB, Mode, Size};
use crate::problem::settings::{Layer, Layers};
use crate::problem::{Case, CaseFile};
use crate::score::{Group, Member, Stop, Total};
use crate::{files, text};

const FILE: &str = ".github/classroom/autograding.json";
const LARGEST_FILE: u64 = 16 * MB;
/// A test's commands include compilers and build tools.
const MEMORY: u64 = 2048 * MB;
/// For a test that names none, and the most that Classroom allows.
const USUAL_MINUTES: f64 = 1.0;
const MOST_MINUTES: f64 = 360.0;

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<Test>,
}

/// Classroom writes `null` or an empty text for what is not set.
#[derive(Deserialize)]
struct Test {
    name: String,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    /// In minutes, for `setup` and `run` together.
    timeout: Option<f64>,
    points: Option<f64>,
}

pub struct Classroom;

impl Layout for Classroom {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE]
    }

    fn is_package(&self) -> bool {
        true
    }

    fn advice_without_cases(&self) -> Option<&'static str> {
        Some("its autograding.json lists no tests")
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let file = root.join(FILE);
        let tests = read_tests(&file)?;
        let listing = walk::list(root)?;
        let mut contents = Contents {
            layout_name: "GitHub Classroom",
            settings: Some(settings()),
            scoring: scoring(&tests),
            linked: listing.linked,
            ..Contents::default()
        };
        let mut staffs = Vec::new();
        if layers.get(|it| it.submission.include.as_ref()).is_none() {
            staffs = staff_files::choose(listing.files, &tests);
            contents.notes.push(staff_files::describe(&staffs));
        }
        let placed = staff_files::placed(&staffs)?;

        let mut scripts = Scripts::default();
        let mut names = BTreeSet::new();
        for test in &tests {
            let mut case = test.case(unused_name(&test.name, &mut names), &file);
            let script = scripts.next(test.setup.as_deref().unwrap_or_default(), &test.run);
            let options = case.options_mut();
            options.command = Some(vec!["sh".to_owned(), "-c".to_owned(), script]);
            options.skipped_steps = scripts.skipped().to_vec();
            options.placed = placed.clone();
            if layers.get(|it| it.limits.time).is_none() {
                options.time = Some(test.time());
            }
            contents.cases.push(case);
        }
        if let Some(warning) = scripts.warning() {
            contents.warnings.push(warning);
        }
        Ok(contents)
    }
}

fn read_tests(file: &Path) -> Result<Vec<Test>> {
    let json = files::read_text(file, LARGEST_FILE)?;
    let Autograding { tests } = serde_json::from_str(&json)
        .map_err(|cause| Error::usage(format!("{}: {cause}", file.display())))?;
    for test in &tests {
        let place = format!("{}: the test `{}`", file.display(), test.name);
        if test.run.trim().is_empty() {
            refuse!("{place} has no command; give it a `run`");
        }
        if test.points.is_some_and(|points| points < 0.0) {
            refuse!("{place} has negative `points`; write 0 or more");
        }
    }
    Ok(tests)
}

/// The hand-in is taken as it is, since the tests compile what they need.
fn settings() -> Layer {
    let mut settings = package::base_settings();
    settings.submission.build = Some(Vec::new());
    settings.limits.memory = Some(Size(MEMORY));
    Layer::new("autograding.json", settings)
}

/// `None` where no test has points, so that all count alike.
fn scoring(tests: &[Test]) -> Option<Group> {
    let points = tests.iter().map(|test| test.points.unwrap_or(0.0));
    if points.clone().sum::<f64>() == 0.0 {
        return None;
    }
    let members = points
        .enumerate()
        .map(|(index, points)| Member::case(index, points));
    Some(Group::new("", members.collect(), Total::Sum, Stop::Never))
}

/// Classroom lets two tests have one name.
fn unused_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let name = match name.trim() {
        "" => "test".to_owned(),
        name => text::one_line(name),
    };
    let mut unused = name.clone();
    let mut number = 1;
    while !taken.insert(unused.clone()) {
        number += 1;
        unused = format!("{name} ({number})");
    }
    unused
}

impl Test {
    /// The case with its texts and its way to compare them.
    fn case(&self, name: String, file: &Path) -> Case {
        let input = self.input.as_deref().unwrap_or_default();
        let output = self.output.as_deref().unwrap_or_default();
        let mode = match self.comparison.as_deref() {
            Some("exact") => Mode::Exact,
            Some("regex") => Mode::Regex,
            _ => Mode::Contains,
        };
        // Without an input, even `exact` does not ask for an empty output.
        let ignores_output = output.is_empty() && (input.is_empty() || mode != Mode::Exact);

        let mut case = Case::new(name, CaseFile::inline(input, file.into()), file.into());
        if !ignores_output {
            case.expected.push(CaseFile::inline(output, file.into()));
        }
        let options = case.options_mut();
        options.ignores_output = ignores_output;
        options.exit = Some(ExpectedExit::Code(0));
        options.comparison = Some(Comparison {
            mode,
            reads_like_classroom: true,
            ..Comparison::default()
        });
        case
    }

    fn time(&self) -> Duration {
        let minutes = self.timeout.filter(|it| *it > 0.0).unwrap_or(USUAL_MINUTES);
        Duration::from_secs_f64(minutes.min(MOST_MINUTES) * 60.0)
    }
}
