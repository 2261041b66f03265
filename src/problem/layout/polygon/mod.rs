//! Polygon packages, which `problem.xml` describes.

mod cases;
mod programs;
mod scoring;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::xml::{Element, XmlFile};
use super::{Contents, Layout, package};
use crate::error::Result;
use crate::model::{Size, Time};
use crate::problem::Checking;
use crate::problem::settings::{Layer, Layers, Settings};
use crate::protocol::ScoreUnit;

const FILE: &str = "problem.xml";
const CONTEST_FILE: &str = "contest.xml";

pub struct Polygon;

impl Layout for Polygon {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE]
    }

    fn is_package(&self) -> bool {
        true
    }

    fn contest_problems(&self, folder: &Path) -> Option<PathBuf> {
        let is_contest = folder.join(CONTEST_FILE).is_file();
        is_contest.then(|| folder.join("problems"))
    }

    fn read(&self, root: &Path, _layers: &Layers) -> Result<Contents> {
        let file = XmlFile::read(root, FILE)?;
        let document = file.parse()?;
        read_problem(Element::top(&file, &document))
    }
}

fn read_problem(problem: Element<'_>) -> Result<Contents> {
    let judging = problem.required("judging")?;
    let Some(testset) = judging.preferred("testset", "name", "tests") else {
        return Err(judging.missing("testset"));
    };
    if let Some(feature) = unsupported_feature(problem, judging) {
        return Err(problem.unsupported(feature));
    }
    let settings = settings(problem, judging, testset)?;

    let mut cases = cases::read(problem, testset)?;
    let scoring = scoring::read(testset, &mut cases)?;
    let score_unit = if judging.has("treat-points-from-checker-as-percent", "true") {
        ScoreUnit::Percent
    } else if scoring.is_some() {
        ScoreUnit::Points
    } else {
        ScoreUnit::Share
    };
    let checking = Checking {
        checker: programs::optional(problem, "assets/checker")?,
        interactor: programs::optional(problem, "assets/interactor")?,
        score_unit,
        ..Checking::default()
    };
    cases::add_group_arguments(testset, &mut cases, &checking)?;

    Ok(Contents {
        layout_name: "a Polygon package",
        cases,
        settings: Some(Layer::new(FILE, settings)),
        scoring,
        checking,
        authoring: programs::authoring(problem)?,
        ..Contents::default()
    })
}

/// The first feature of the package that we cannot grade by.
fn unsupported_feature(problem: Element<'_>, judging: Element<'_>) -> Option<&'static str> {
    if judging.attribute("run-count").is_some_and(|it| it != "1") {
        return Some("`run-count` (running a solution twice)");
    }
    if let Some(checker) = problem.first("assets/checker")
        && checker.attribute("type").is_some_and(|it| it != "testlib")
    {
        return Some("a checker whose type is not testlib");
    }
    let resource_users = problem.all("files/resources/file/assets/asset");
    if resource_users.iter().any(|it| it.has("name", "solution")) {
        return Some("graders (resources that are compiled with a solution)");
    }
    if problem.first("assets/scorer").is_some() {
        return Some("a scorer");
    }
    let mut testsets = judging.all("testset");
    testsets.retain(|set| !set.has("name", "pretests") && set.first("tests/test").is_some());
    if testsets.len() > 1 {
        return Some("more than one testset");
    }
    None
}

fn settings(problem: Element<'_>, judging: Element<'_>, testset: Element<'_>) -> Result<Settings> {
    let mut settings = package::base_settings();
    if let Some(name) = problem.preferred("names/name", "language", "english") {
        settings.title = name.attribute("value").map(str::to_owned);
    }
    let milliseconds = testset.whole_number("time-limit")?;
    settings.limits.time = Some(Time(Duration::from_millis(milliseconds)));
    settings.limits.memory = Some(Size(testset.whole_number("memory-limit")?));
    settings.io.input = file_for_stream(judging, "input-file")?;
    settings.io.output = file_for_stream(judging, "output-file")?;
    Ok(settings)
}

/// The file that a solution uses instead of standard input or output, if it uses one.
fn file_for_stream(judging: Element<'_>, attribute: &str) -> Result<Option<String>> {
    match judging.attribute(attribute) {
        None | Some("" | "stdin" | "stdout") => Ok(None),
        Some(name) => {
            // Like any other path, it must not lead out of its folder.
            judging.resolve(name)?;
            Ok(Some(name.to_owned()))
        }
    }
}
