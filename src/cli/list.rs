//! `gradekit list`.

use std::path::PathBuf;

use serde::Serialize;

use super::Exit;
use super::console::Console;
use super::flags::Common;
use crate::error::Result;
use crate::model::{Size, Time};
use crate::problem::{CaseOptions, FORMAT_FILE, Problem, Source};
use crate::report::terminal::BOLD;
use crate::score::{Group, Member, Total};
use crate::text;
use crate::workflow::{ProblemSet, Purpose};

/// A language's commands are too long for a table.
const LANGUAGE_VALUE_COLUMNS: usize = 30;
/// A case's command may be a whole script.
const OPTION_COLUMNS: usize = 60;

/// Show a problem's cases, groups and settings, and where each setting came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit list problems/2178")]
pub struct Args {
    /// A problem, or a folder of problems
    problem: PathBuf,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let options = self.common.options();
        let set = ProblemSet::load(&self.problem, &options, Purpose::List, console)?;
        let mut page = console.page();
        for problem in &set.problems {
            let mut heading = String::new();
            if let Some(title) = &problem.title {
                heading += &format!(" {title}");
            }
            let cases = text::count(problem.cases.len(), "case");
            heading += &format!(": {cases}, {}", problem.origin.layout);
            page.gap();
            page.prose(&text::one_line(problem.name()), BOLD, &heading);
            if !console.flags.quiet {
                page.table(["case", "kind", "input", "expected"], case_rows(problem));
                page.table(["case", "also"], option_rows(problem));
                let groups = group_rows(&problem.rules.scoring);
                page.table(["group", "points", "scoring", "cases"], groups);
                let settings = [setting_rows(problem), language_rows(problem)].concat();
                page.table(["setting", "value", "from"], settings);
                if !problem.origin.notes.is_empty() {
                    page.gap();
                }
                for note in &problem.origin.notes {
                    page.prose("", BOLD, note);
                }
            }
        }
        console.show(&page)?;
        Ok(Exit::Passed)
    }
}

fn case_rows(problem: &Problem) -> Vec<[String; 4]> {
    let digits = problem.cases.len().to_string().len();
    let mut rows = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let kind = if case.sample { "sample" } else { "secret" };
        let expected = match case.expected.first() {
            Some(file) => Size(file.size).to_string(),
            None if case.options.ignores_output => "not judged".to_owned(),
            None if problem.makes_answer_of(case) => "generated".to_owned(),
            None => "none".to_owned(),
        };
        let input = match &case.recipe {
            Some(recipe) => {
                let command = problem.command_line(&recipe.generator, &recipe.args);
                text::clip(&command, OPTION_COLUMNS).into_owned()
            }
            None => Size(case.input.size).to_string(),
        };
        rows.push([
            format!("{:>digits$} {}", index + 1, case.name),
            kind.to_owned(),
            input,
            expected,
        ]);
    }
    rows
}

/// A row for each thing that a case has besides its input and its output.
fn option_rows(problem: &Problem) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    for case in &problem.cases {
        if case.options.suit_any_input() {
            continue;
        }
        let mut name = case.name.clone();
        for option in options_of(problem, &case.options) {
            let option = text::clip(&option, OPTION_COLUMNS).into_owned();
            rows.push([std::mem::take(&mut name), option]);
        }
    }
    rows
}

fn options_of(problem: &Problem, options: &CaseOptions) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(command) = options.command_line() {
        lines.push(format!("runs {command}"));
    }
    for (verb, files) in [("gets", &options.placed), ("writes", &options.writes)] {
        for (name, file) in files {
            let source = file.path.strip_prefix(problem.root()).unwrap_or(&file.path);
            let state = if file.is_missing() { ", missing" } else { "" };
            lines.push(format!(
                "{verb} {} ({}{state})",
                name.display(),
                source.display()
            ));
        }
    }
    if let Some(exit) = options.exit {
        lines.push(format!("exit {exit}"));
    }
    if let Some(stderr) = &options.stderr {
        lines.push(format!("standard error, {}", Size(stderr.size)));
    }
    if let Some(mode) = options.comparison.and_then(|it| as_written(it.mode)) {
        lines.push(format!("mode {mode}"));
    }
    if let Some(time) = options.time {
        lines.push(format!("time {}", Time(time)));
    }
    lines
}

/// A row for the group, if it has a name, and for each group in it.
fn group_rows(group: &Group) -> Vec<[String; 4]> {
    let mut rows = Vec::new();
    if !group.name.is_empty() {
        let scoring = match group.total {
            Total::Sum | Total::SumIfAccepted => "each",
            Total::Least | Total::Fixed(_) => "all",
            Total::Most => "best",
            Total::Mean => "mean",
        };
        let members = group.members.iter();
        let cases = members
            .filter(|it| matches!(it, Member::Case { .. }))
            .count();
        rows.push([
            group.name.clone(),
            text::points(group.max_score()),
            scoring.to_owned(),
            cases.to_string(),
        ]);
    }
    rows.extend(group.subgroups().flat_map(group_rows));
    rows
}

fn setting_rows(problem: &Problem) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    if problem.authoring.format.is_some() {
        rows.push(["input", "declared", FORMAT_FILE].map(String::from));
    }
    for (key, value) in settings(problem) {
        if let Some(value) = value {
            rows.push([key.to_owned(), value, origin_of(problem, key).to_owned()]);
        }
    }
    rows
}

/// Each key with the value that is in force, where it has one.
fn settings(problem: &Problem) -> Vec<(&'static str, Option<String>)> {
    let rules = &problem.rules;
    let authoring = &problem.authoring;
    let comparison = problem.rules.comparison_for(&problem.usual_options());
    let program = |source: Option<&Source>| Some(program_name(problem, source?));
    let time = |time| match rules.timing {
        Some(_) => Some("inferred when first graded".to_owned()),
        None => as_written(Time(time)),
    };
    let protocol = if rules.checking.compares() {
        None
    } else {
        as_written(rules.checking.protocol)
    };
    let validator = authoring.validators.first();
    let stress = authoring.stress.first();
    let max_size = stress.filter(|it| it.takes_size()).map(|it| it.size);
    vec![
        ("reference", program(authoring.reference.as_ref())),
        ("validator", program(validator.map(|it| &it.source))),
        ("visualizer", program(authoring.visualizer.as_ref())),
        ("points", Some(text::points(rules.scoring.max_score()))),
        ("limits.time", time(rules.limits.time)),
        ("limits.wall", time(rules.limits.wall())),
        ("limits.memory", as_written(Size(rules.limits.memory))),
        ("limits.output", as_written(Size(rules.limits.output))),
        ("limits.tool_time", as_written(Time(rules.tool_limits.time))),
        ("compare.mode", as_written(comparison.mode)),
        ("compare.ignore_case", as_written(comparison.ignore_case)),
        (
            "compare.float_absolute_tolerance",
            as_written(comparison.absolute_tolerance),
        ),
        (
            "compare.float_relative_tolerance",
            as_written(comparison.relative_tolerance),
        ),
        (
            "compare.ignore",
            as_written(problem.origin.layers.get(|it| it.compare.ignore.as_ref())),
        ),
        (
            "compare.exit",
            as_written(problem.origin.layers.get(|it| it.compare.exit)),
        ),
        ("compare.checker", program(rules.checking.checker.as_ref())),
        (
            "compare.interactor",
            program(rules.checking.interactor.as_ref()),
        ),
        ("compare.protocol", protocol),
        ("report.diff", as_written(problem.presentation.diff)),
        ("report.context", as_written(problem.presentation.context)),
        ("report.show", as_written(problem.presentation.show)),
        ("report.reveal", as_written(problem.reveal)),
        ("io.input", as_written(&rules.input_file)),
        ("io.output", as_written(&rules.output_file)),
        ("stress.generator", program(stress.map(|it| &it.source))),
        ("stress.max_size", as_written(max_size)),
    ]
}

/// The file or flag that a key's value came from.
fn origin_of<'a>(problem: &'a Problem, key: &str) -> &'a str {
    let layers = &problem.origin.layers;
    if let Some(origin) = layers.origin(key) {
        return origin;
    }
    // One key sets both tolerances.
    if key.ends_with("tolerance")
        && let Some(origin) = layers.origin("compare.float_tolerance")
    {
        return origin;
    }
    // A package's limits are a layer, and were found above. It says nothing of reports or points.
    let is_ours = ["limits.", "report.", "points"]
        .iter()
        .any(|it| key.starts_with(it));
    if problem.origin.is_package && !is_ours {
        "the package"
    } else {
        "default"
    }
}

/// Only the language keys that a file of the user's sets: the built-in ones are too many.
fn language_rows(problem: &Problem) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for layer in problem.origin.layers.0.iter().filter(|it| it.has_file()) {
        for (name, table) in &layer.settings.language {
            let Ok(serde_json::Value::Object(keys)) = serde_json::to_value(table) else {
                continue;
            };
            for (key, value) in keys {
                if let Some(value) = as_written(value) {
                    rows.push([
                        format!("language.{name}.{key}"),
                        text::clip(&value, LANGUAGE_VALUE_COLUMNS).into_owned(),
                        layer.origin.clone(),
                    ]);
                }
            }
        }
    }
    rows
}

/// Its path from the problem's folder, where it lies there.
fn program_name(problem: &Problem, source: &Source) -> String {
    match source.path().map(|path| path.strip_prefix(problem.root())) {
        Some(Ok(inner)) => text::name_of(inner),
        _ => source.label(),
    }
}

/// A value as a settings file spells it, without quotes. `None` for one that is not set.
fn as_written(value: impl Serialize) -> Option<String> {
    match serde_json::to_value(value).ok()? {
        serde_json::Value::Null => None,
        serde_json::Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
