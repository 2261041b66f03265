//! `index.html`: the whole class. The grid is drawn by `grid.js`, a screenful at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use askama::Template;
use serde_json::{Value, json};

use super::adjusting::{self, Adjusting};
use super::groups::Groups;
use super::parts::{InputPart, ResultPart};
use super::similar::SimilarPart;
use super::{STYLE, script_data};
use crate::error::{Context, Result};
use crate::model::Verdict;
use crate::model::results::{CaseInfo, ProblemInfo, Report, SubmissionResult};
use crate::report::analysis::{self, Difficulty, ProblemResults, Student};
use crate::text;

/// These keep the cards above the grid short.
const MOST_HARDEST: usize = 8;
const MOST_TITLES: usize = 4;
const TALLEST_BAR_PIXELS: usize = 100;
/// The failing students share this many, which keeps a large class's page quick to open.
const MOST_FAILURES: usize = 2500;

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("data.js"),
    include_str!("search.js"),
    include_str!("grid.js"),
    include_str!("dialog.js"),
    include_str!("overview.js")
);

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "overview.html")]
struct Overview<'a> {
    style: &'a str,
    own_style: &'a str,
    script: &'a str,
    title: String,
    students: String,
    report: &'a Report,
    sections: Vec<Section<'a>>,
    /// The grids, as JSON for the script.
    data: String,
    adjusting: Option<Adjusting>,
    similar: Option<SimilarPart<'a>>,
}

/// One problem's cards.
struct Section<'a> {
    name: &'a str,
    counts: String,
    bars: Vec<Bar>,
    hardest: Vec<Difficulty<'a>>,
    groups: Groups<'a>,
    /// The verdicts that its grid shows by their codes.
    legend: Vec<Verdict>,
}

/// The scores from `percent` up to the next bar's.
struct Bar {
    percent: usize,
    count: usize,
    height: usize,
}

/// `way_back` leads from the page to the folder that gradekit ran in. With it, inputs are linked.
pub fn render(report: &Report, way_back: Option<&Path>) -> Result<String> {
    let problems = analysis::by_problem(report);
    let failing = report
        .results
        .iter()
        .filter(|it| it.grade.failures().next().is_some());
    let most_failures = (MOST_FAILURES / failing.count().max(1)).max(1);
    let mut grids = Vec::new();
    let mut titles = Vec::new();
    for problem in &problems {
        let info = report.problem(problem.name);
        let grid = grid(info, &problem.results, most_failures, way_back);
        grids.push(grid.trying_to("write HTML")?);
        titles.push(match info.and_then(|info| info.title.as_ref()) {
            Some(title) => format!("{} {title}", problem.name),
            None => problem.name.to_owned(),
        });
    }
    let noun = if report.class.is_some() {
        "student"
    } else {
        "submission"
    };
    let overview = Overview {
        style: STYLE,
        own_style: include_str!("overview.css"),
        script: SCRIPT,
        title: text::some_of(titles, MOST_TITLES),
        students: text::count(analysis::students(report).len(), noun),
        report,
        sections: problems.iter().map(|it| section(report, it)).collect(),
        data: script_data(&Value::from(grids)),
        adjusting: Adjusting::of(report),
        similar: SimilarPart::of(report),
    };
    overview.render().trying_to("write HTML")
}

fn grid(
    problem: Option<&ProblemInfo>,
    results: &[&SubmissionResult],
    most_failures: usize,
    way_back: Option<&Path>,
) -> askama::Result<Value> {
    let mut cases = Vec::new();
    for (index, case) in results[0].grade.cases.iter().enumerate() {
        let info = problem.and_then(|problem| problem.cases.get(index));
        cases.push(grid_column(&case.name, info, way_back)?);
    }
    let rows = results
        .iter()
        .map(|result| grid_row(problem, result, most_failures));
    let rows = rows.collect::<askama::Result<Vec<_>>>()?;
    let verdicts = verdicts_in(results).into_iter();
    let words: BTreeMap<_, _> = verdicts.map(|it| (it.to_string(), it.words())).collect();
    Ok(json!({
        "problem": results[0].problem,
        "command": problem.and_then(|problem| problem.command.as_ref()),
        "words": words,
        "cases": cases,
        "rows": rows,
    }))
}

fn verdicts_in(results: &[&SubmissionResult]) -> BTreeSet<Verdict> {
    let mut verdicts = BTreeSet::new();
    for result in results {
        verdicts.insert(result.grade.verdict());
        verdicts.extend(result.grade.cases.iter().map(|case| case.verdict));
    }
    verdicts
}

fn grid_column(
    name: &str,
    info: Option<&CaseInfo>,
    way_back: Option<&Path>,
) -> askama::Result<Value> {
    let input = info.and_then(|info| info.input.as_ref());
    let file = info.and_then(|info| info.file.as_deref());
    // Without the `=`, such a name would pass for a flag.
    let separator = if name.starts_with('-') { '=' } else { ' ' };
    Ok(json!({
        "name": name,
        "flag": format!("--case{separator}{}", text::shell_word(name)),
        "input": input.map(|it| InputPart::of_case(it).render()).transpose()?,
        "file": file,
        "link": way_back.zip(file).map(|(way, file)| way.join(file).display().to_string()),
    }))
}

/// A path as a word of a command, which does not pass for a flag.
fn argument(path: &str) -> String {
    let folder = if path.starts_with('-') { "./" } else { "" };
    text::shell_word(&format!("{folder}{path}"))
}

fn grid_row(
    problem: Option<&ProblemInfo>,
    result: &SubmissionResult,
    most_failures: usize,
) -> askama::Result<Value> {
    let cells: Vec<_> = result.grade.cases.iter().map(|case| case.verdict).collect();
    let details = ResultPart {
        result,
        problem,
        is_standalone: false,
        most_failures,
    };
    Ok(json!({
        "name": result.student.to_string(),
        "ids": adjusting::ids_of(result),
        "score": result.mark(),
        "verdict": result.grade.verdict(),
        "notes": notes(result),
        "cells": cells,
        "path": result.path.as_deref().map(argument),
        "html": details.render()?,
    }))
}

/// What the search looks through, besides the name and the verdict.
fn notes(result: &SubmissionResult) -> String {
    let student = Student {
        results: vec![result],
    };
    let mut notes = vec![student.notes()];
    if let Some(team) = &result.receipt.team {
        notes.push(format!("team {team}"));
    }
    notes.extend(result.way_to_mark());
    notes.extend(student.comments().map(str::to_owned));
    notes.retain(|note| !note.is_empty());
    notes.join("; ")
}

fn section<'a>(report: &'a Report, problem: &ProblemResults<'a>) -> Section<'a> {
    let results = &problem.results;
    let mut hardest = analysis::hardest(results);
    hardest.truncate(MOST_HARDEST);
    let mut legend = Vec::from_iter(verdicts_in(results));
    legend.retain(|it| !matches!(it, Verdict::Accepted | Verdict::Skipped));
    Section {
        name: problem.name,
        counts: analysis::verdict_counts(results.iter().map(|it| it.grade.verdict())),
        bars: bars(results),
        hardest,
        groups: Groups::of(report.problem(problem.name), results),
        legend,
    }
}

fn bars(results: &[&SubmissionResult]) -> Vec<Bar> {
    let counts = analysis::distribution(results);
    let tallest = counts.into_iter().fold(1, usize::max);
    let bars = counts.into_iter().enumerate().map(|(tenth, count)| Bar {
        percent: tenth * 10,
        count,
        height: count * TALLEST_BAR_PIXELS / tallest,
    });
    bars.collect()
}
