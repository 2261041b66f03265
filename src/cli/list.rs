//! `gradekit list`.

use std::path::PathBuf;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::Exit;
use super::console::Console;
use super::flags::Common;
use super::session::{self, Purpose};
use crate::error::Result;
use crate::model::{Size, Time};
use crate::problem::{Problem, Source};
use crate::report::terminal::{BOLD, DIM, Page, paint};
use crate::score::{Group, Member, Total};
use crate::text;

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
        let mut page = console.page();
        for problem in session::load(&self.problem, &self.common, Purpose::Inspect, console)?.0 {
            page.gap();
            let title = problem
                .title
                .as_ref()
                .map(|title| format!(" {title}"))
                .unwrap_or_default();
            page.prose(
                &text::one_line(problem.name()),
                BOLD,
                &format!(
                    "{title}: {}, {}",
                    text::count(problem.cases.len(), "case"),
                    problem.origin.layout
                ),
            );
            if !console.flags.quiet {
                table(
                    &mut page,
                    ["case", "kind", "input", "expected"],
                    cases(&problem),
                );
                table(
                    &mut page,
                    ["group", "points", "scoring", "cases"],
                    groups(&problem.rules.scoring),
                );
                table(&mut page, ["setting", "value", "from"], settings(&problem));
            }
        }
        console.show(&page).map(|()| Exit::Passed)
    }
}

/// Nothing where there are no rows.
pub fn table<const N: usize>(page: &mut Page, headings: [&str; N], rows: Vec<[String; N]>) {
    if rows.is_empty() {
        return;
    }
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .fold(headings[column].len(), usize::max)
    });
    let line = |cells: [&str; N]| {
        Vec::from_iter(
            cells
                .iter()
                .zip(widths)
                .map(|(cell, width)| text::fit(&text::one_line(cell), width)),
        )
        .join("  ")
    };
    page.gap();
    page.line(paint(DIM, line(headings).trim_end()));
    rows.iter()
        .for_each(|row| page.line(line(row.each_ref().map(String::as_str))));
}

fn cases(problem: &Problem) -> Vec<[String; 4]> {
    let digits = problem.cases.len().max(1).ilog10() as usize + 1;
    let rows = problem.cases.iter().enumerate().map(|(index, case)| {
        let expected = case
            .expected
            .first()
            .map_or("none".into(), |file| Size(file.size).to_string());
        [
            format!("{:>digits$} {}", index + 1, case.name),
            if case.sample { "sample" } else { "secret" }.into(),
            Size(case.input.size).to_string(),
            expected,
        ]
    });
    rows.collect()
}

fn groups(group: &Group) -> Vec<[String; 4]> {
    let cases = group
        .members
        .iter()
        .filter(|member| matches!(member, Member::Case { .. }))
        .count();
    let scoring = match group.total {
        Total::Sum | Total::SumIfAccepted => "each",
        Total::Least | Total::Fixed(_) => "all",
        Total::Most => "best",
        Total::Mean => "mean",
    };
    let own = (!group.name.is_empty()).then(|| {
        [
            group.name.clone(),
            text::points(group.max_score()),
            scoring.into(),
            cases.to_string(),
        ]
    });
    own.into_iter()
        .chain(group.subgroups().flat_map(groups))
        .collect()
}

fn word(value: impl Serialize) -> Option<String> {
    let value = serde_json::to_value(value)
        .ok()
        .filter(|value| !value.is_null())?;
    Some(value.as_str().map_or_else(|| value.to_string(), Into::into))
}

fn settings(problem: &Problem) -> Vec<[String; 3]> {
    let program = |source: Option<&Source>| {
        Some(
            source?
                .path()
                .and_then(|path| path.strip_prefix(problem.root()).ok())
                .map_or(source?.label(), text::name_of),
        )
    };
    let (limits, judging, look) = (
        &problem.rules.limits,
        &problem.rules.checking,
        &problem.presentation,
    );
    let rules = problem.comparison_for(&problem.usual_options());
    let known_time = |time| {
        Some(if problem.rules.timing.is_some() {
            "inferred when first graded".into()
        } else {
            Time(time).to_string()
        })
    };
    let all = [
        ("reference", program(problem.authoring.reference.as_ref())),
        (
            "validator",
            program(
                problem
                    .authoring
                    .validators
                    .first()
                    .map(|validator| &validator.source),
            ),
        ),
        ("visualizer", program(problem.authoring.visualizer.as_ref())),
        (
            "points",
            Some(text::points(problem.rules.scoring.max_score())),
        ),
        ("limits.time", known_time(limits.time)),
        ("limits.wall", known_time(limits.wall())),
        ("limits.memory", word(Size(limits.memory))),
        ("limits.output", word(Size(limits.output))),
        (
            "limits.tool_time",
            word(Time(problem.rules.tool_limits.time)),
        ),
        ("compare.mode", word(rules.mode)),
        ("compare.ignore_case", word(rules.ignore_case)),
        (
            "compare.float_absolute_tolerance",
            word(rules.absolute_tolerance),
        ),
        (
            "compare.float_relative_tolerance",
            word(rules.relative_tolerance),
        ),
        ("compare.checker", program(judging.checker.as_ref())),
        ("compare.interactor", program(judging.interactor.as_ref())),
        (
            "compare.protocol",
            word(judging.protocol).filter(|_| !judging.compares()),
        ),
        ("report.diff", word(look.diff)),
        ("report.context", word(look.context)),
        ("report.show", word(look.show)),
        ("report.reveal", word(problem.reveal)),
        ("io.input", word(&problem.rules.input_file)),
        ("io.output", word(&problem.rules.output_file)),
        (
            "stress.generator",
            program(
                problem
                    .authoring
                    .stress
                    .as_ref()
                    .map(|generator| &generator.source),
            ),
        ),
        (
            "stress.max_size",
            word(
                problem
                    .authoring
                    .stress
                    .as_ref()
                    .map(|generator| generator.size),
            ),
        ),
    ];
    let is_package = problem.origin.is_package;
    let row = |(key, value): (&str, Option<String>)| {
        let origin = problem.origin.layers.origin(key).or_else(|| {
            problem
                .origin
                .layers
                .origin("compare.float_tolerance")
                .filter(|_| key.ends_with("tolerance"))
        });
        let is_from_package = is_package
            && !["limits.", "report.", "points"]
                .iter()
                .any(|start| key.starts_with(start));
        Some([
            key.to_owned(),
            value?,
            origin
                .unwrap_or(if is_from_package {
                    "the package"
                } else {
                    "default"
                })
                .to_owned(),
        ])
    };
    let layers = problem
        .origin
        .layers
        .0
        .iter()
        .filter(|layer| layer.has_file());
    let languages = layers.flat_map(|layer| {
        layer.settings.language.iter().map(move |(name, table)| {
            (layer, name, serde_json::to_value(table).unwrap_or_default())
        })
    });
    let language_rows = languages.flat_map(|(layer, name, table)| {
        let set = table
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| {
                Some([
                    format!("language.{name}.{key}"),
                    text::clip(&word(value)?, 30).into(),
                    layer.origin.clone(),
                ])
            });
        Vec::from_iter(set)
    });
    all.into_iter()
        .filter_map(row)
        .chain(language_rows)
        .collect()
}
