//! `index.html`: the whole class. The grid is drawn by `overview.js`, a screenful at a time.

use askama::Template;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Input, Part, STYLE};
use crate::error::{Context, Result};
use crate::model::results::{ProblemInfo, Report, SubmissionResult};
use crate::report::analysis::{self, Difficulty, Likeness, Student};
use crate::report::student_text;
use crate::text;

const MOST_GROUPS: usize = 40;
const MOST_HARDEST: usize = 8;

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview<'a> {
    style: &'a str,
    script: &'a str,
    title: String,
    students: String,
    report: &'a Report,
    sections: Vec<Section<'a>>,
    data: String,
}

struct Section<'a> {
    name: &'a str,
    counts: String,
    /// A label, a count, and the bar's height in percent.
    bars: Vec<(String, usize, usize)>,
    hardest: Vec<Difficulty<'a>>,
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    heading: String,
    input: Option<Input<'a>>,
    /// Each member's row in the grid, and name.
    members: Vec<(usize, String)>,
}

pub fn render(report: &Report) -> Result<String> {
    let problems = analysis::by_problem(report);
    let grids = problems
        .iter()
        .map(|(name, results)| grid(report.problem(name), results))
        .collect::<askama::Result<Vec<_>>>();
    let title = |name: &str| {
        report
            .problem(name)
            .and_then(|problem| Some(format!("{name} {}", problem.title.as_ref()?)))
            .unwrap_or(name.into())
    };
    let overview = Overview {
        style: STYLE,
        script: include_str!("overview.js"),
        title: text::some_of(problems.iter().map(|(name, _)| title(name)), 4),
        students: text::count(
            analysis::students(report).len(),
            if report.class.is_some() {
                "student"
            } else {
                "submission"
            },
        ),
        report,
        sections: problems
            .iter()
            .map(|(name, results)| section(name, results))
            .collect(),
        // Without `<`, nothing in it can end the script element.
        data: Value::from(grids.trying_to("write HTML")?)
            .to_string()
            .replace('<', "\\u003c"),
    };
    overview.render().trying_to("write HTML")
}

fn grid(problem: Option<&ProblemInfo>, results: &[&SubmissionResult]) -> askama::Result<Value> {
    let row = |result: &&SubmissionResult| {
        Ok(json!({
            "name": student_text(result),
            "score": result.score,
            "verdict": result.verdict,
            "notes": Student(vec![result]).notes(),
            "cells": Vec::from_iter(result.cases.iter().map(|case| case.verdict)),
            "html": Part { result, problem, is_standalone: false }.render()?,
        }))
    };
    let inputs = problem
        .iter()
        .flat_map(|problem| &problem.cases)
        .map(|case| {
            case.input
                .as_ref()
                .map(|input| Input::of(input).render())
                .transpose()
        });
    Ok(json!({
        "cases": Vec::from_iter(results[0].cases.iter().map(|case| &case.name)),
        "inputs": inputs.collect::<askama::Result<Vec<_>>>()?,
        "rows": results.par_iter().map(row).collect::<askama::Result<Vec<_>>>()?,
    }))
}

fn section<'a>(name: &'a str, results: &[&'a SubmissionResult]) -> Section<'a> {
    let counts = analysis::distribution(results);
    let tallest = counts.iter().max().map_or(1, |count| *count.max(&1));
    let bars = counts
        .iter()
        .enumerate()
        .map(|(tenth, count)| (format!("{}", tenth * 10), *count, count * 100 / tallest));
    let row_of = |member: &SubmissionResult| {
        results
            .iter()
            .position(|result| std::ptr::eq(*result, member))
            .unwrap_or(0)
    };
    let group = |(likeness, members): (Likeness<'a>, Vec<&'a SubmissionResult>)| Group {
        heading: format!(
            "{}: {}",
            text::count(members.len(), "student"),
            likeness.describe()
        ),
        input: members[0]
            .counterexample
            .as_ref()
            .map(|found| Input::whole(&found.input, &found.picture)),
        members: members
            .iter()
            .map(|member| (row_of(member), student_text(member)))
            .collect(),
    };
    Section {
        name,
        counts: analysis::verdict_counts(results.iter().map(|result| result.verdict)),
        bars: bars.collect(),
        hardest: analysis::hardest(results)
            .into_iter()
            .take(MOST_HARDEST)
            .collect(),
        groups: analysis::alike(results)
            .into_iter()
            .take(MOST_GROUPS)
            .map(group)
            .collect(),
    }
}
