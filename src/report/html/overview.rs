//! `index.html`: the whole class. The grid is drawn by `overview.js`, a screenful at a time.

use askama::Template;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::adjusting::{self, Adjusting};
use super::parts::{InputPart, ResultPart};
use super::{STYLE, script_data};
use crate::error::{Context, Result};
use crate::model::results::{ProblemInfo, Report, SubmissionResult};
use crate::report::analysis::{self, Difficulty, ProblemResults, Student};
use crate::text;
use rayon::ThreadPoolBuilder;

/// These keep the cards above the grid short.
const MOST_GROUPS: usize = 40;
const MOST_HARDEST: usize = 8;
const MOST_TITLES: usize = 4;
const TALLEST_BAR_PIXELS: usize = 100;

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
}

/// One problem's cards.
struct Section<'a> {
    name: &'a str,
    counts: String,
    bars: Vec<Bar>,
    hardest: Vec<Difficulty<'a>>,
    groups: Vec<Group<'a>>,
}

/// The scores from `percent` up to the next bar's.
struct Bar {
    percent: usize,
    count: usize,
    height: usize,
}

/// Students who fail alike.
struct Group<'a> {
    heading: String,
    input: Option<InputPart<'a>>,
    /// Each member's row in the grid, and name.
    members: Vec<(usize, String)>,
}

pub fn render(report: &Report) -> Result<String> {
    let problems = analysis::by_problem(report);
    // Rayon's global pool would panic where no thread can be started.
    let threads = ThreadPoolBuilder::new()
        .build()
        .trying_to("start threads")?;
    let mut grids = Vec::new();
    let mut titles = Vec::new();
    for problem in &problems {
        let info = report.problem(problem.name);
        let grid = threads.install(|| grid(info, &problem.results));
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
        script: include_str!("overview.js"),
        title: text::some_of(titles, MOST_TITLES),
        students: text::count(analysis::students(report).len(), noun),
        report,
        sections: problems.iter().map(section).collect(),
        data: script_data(&Value::from(grids)),
        adjusting: Adjusting::of(report),
    };
    overview.render().trying_to("write HTML")
}

fn grid(problem: Option<&ProblemInfo>, results: &[&SubmissionResult]) -> askama::Result<Value> {
    let names: Vec<_> = results[0].grade.cases.iter().map(|it| &it.name).collect();
    let mut inputs = Vec::new();
    for case in problem.map_or(&[][..], |problem| &problem.cases) {
        inputs.push(match &case.input {
            Some(input) => Some(InputPart::of_case(input).render()?),
            None => None,
        });
    }
    let rows = results.par_iter().map(|result| grid_row(problem, result));
    let rows = rows.collect::<askama::Result<Vec<_>>>()?;
    Ok(json!({
        "problem": results[0].problem,
        "cases": names,
        "inputs": inputs,
        "rows": rows,
    }))
}

fn grid_row(problem: Option<&ProblemInfo>, result: &SubmissionResult) -> askama::Result<Value> {
    let cells: Vec<_> = result.grade.cases.iter().map(|case| case.verdict).collect();
    let details = ResultPart {
        result,
        problem,
        is_standalone: false,
    };
    Ok(json!({
        "name": result.student.to_string(),
        "ids": adjusting::ids_of(result),
        "score": result.mark(),
        "verdict": result.grade.verdict(),
        "notes": notes(result),
        "cells": cells,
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

fn section<'a>(problem: &ProblemResults<'a>) -> Section<'a> {
    let results = &problem.results;
    let mut hardest = analysis::hardest(results);
    hardest.truncate(MOST_HARDEST);
    Section {
        name: problem.name,
        counts: analysis::verdict_counts(results.iter().map(|it| it.grade.verdict())),
        bars: bars(results),
        hardest,
        groups: groups(results),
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

fn groups<'a>(results: &[&'a SubmissionResult]) -> Vec<Group<'a>> {
    let row_and_name = |member: &&SubmissionResult| {
        let row = results.iter().position(|it| std::ptr::eq(*it, *member));
        (row.unwrap_or(0), member.student.to_string())
    };
    let mut groups = Vec::new();
    for (likeness, members) in analysis::alike(results).into_iter().take(MOST_GROUPS) {
        let students = text::count(members.len(), "student");
        groups.push(Group {
            heading: format!("{students}: {}", likeness.describe()),
            input: members[0]
                .counterexample
                .as_ref()
                .map(InputPart::of_counterexample),
            members: members.iter().map(row_and_name).collect(),
        });
    }
    groups
}
