//! `gradekit class`.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Exit;
use super::console::Console;
use super::exports::Exports;
use super::flags::{Common, Search};
use super::session::{Purpose, Session};
use crate::error::{Error, Result, refuse};
use crate::model::Verdict;
use crate::model::results::{Lms, Report, Shard};
use crate::report::terminal::{BOLD, Page};
use crate::report::{self, Format};
use crate::submission::intake;
use crate::submission::intake::lms::Layout;
use crate::submission::intake::roster::Roster;
use crate::text;
use crate::workflow::class::{Class, Graded, Mark, OutDir};
use crate::workflow::stress;

/// Grade a folder or zip of many students' work
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit class problems/2178 download.zip --out graded
  gradekit class problems hand-ins --roster students.csv --explain --out graded
  gradekit class 2178 download.zip --shard 2/8 --out parts/2")]
pub struct Args {
    /// A problem, or a folder of problems
    problem: PathBuf,
    /// The download from Moodle, Canvas or Blackboard, or one file, folder or zip per student
    submissions: PathBuf,
    /// Where the gradebook, the overview and the feedback go; a second run there does only what changed
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The list of students, which shows who handed in nothing
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Grade only part K of N; `gradekit report` merges the parts
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Put a small failing input into each failing student's feedback
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    exports: Exports,
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
    let shard = numbers
        .map(|(index, count)| Shard { index, count })
        .filter(|shard| (1..=shard.count).contains(&shard.index));
    shard.ok_or_else(|| "write K/N with K from 1 to N, such as 2/8".into())
}

impl Args {
    pub fn run(&self, console: &mut Console) -> Result<Exit> {
        self.exports.around(console, |console| self.grade(console))
    }

    fn grade(&self, console: &Console) -> Result<Exit> {
        let own_files = Vec::from_iter([&self.out].into_iter().chain(&self.roster).cloned());
        let private = [&own_files[..], std::slice::from_ref(&self.submissions)].concat();
        let mut session = Session::open(
            &self.problem,
            &self.common,
            Purpose::Grade,
            private,
            console,
        )?;
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        session.engine.sandbox().require_protection()?;
        session.get_ready(&self.common, true, console)?;

        let scratch = session.engine.sandbox().folder()?;
        let ignored = Vec::from_iter(
            own_files.into_iter().chain(
                session
                    .problems
                    .iter()
                    .map(|problem| problem.root().to_owned()),
            ),
        );
        let mut intake = intake::receive(
            &self.submissions,
            scratch.path(),
            &session.problems,
            &ignored,
        )?;
        let mut page = console.page();
        page.prose(
            "read ",
            BOLD,
            &format!(
                "{} as {}: {}",
                self.submissions.display(),
                intake.layout.title(),
                text::count(intake.hand_ins.len(), "hand-in")
            ),
        );
        let lms = [(Layout::Canvas, Lms::Canvas), (Layout::Moodle, Lms::Moodle)]
            .into_iter()
            .find(|known| known.0 == intake.layout)
            .map(|known| known.1);
        let worksheet = roster.and_then(|roster| roster.apply(&mut intake.hand_ins, lms));
        if !self.exports.gradescope.is_empty() && intake.hand_ins.len() > 1 {
            refuse!("--gradescope describes one submission; use it with `gradekit run`");
        }
        let out = OutDir::open(&self.out)?;
        if !console.flags.quiet {
            page.gap();
            console.show(&page)?;
        }
        for problem in session
            .problems
            .iter()
            .filter(|problem| self.explain && !stress::is_supported(problem))
        {
            console.warn(&format!(
                "--explain does nothing for {}: it needs a reference, and a generator or validator",
                problem.name()
            ));
        }

        let judges = session.judges();
        let class = Class {
            judges: &judges,
            problems: &session.problems,
            is_set: session.is_set,
            plan: self.common.plan(),
            language: self.common.language.clone(),
            shard: self.shard,
            explain: self.explain.then(|| self.search.options()),
            uses_earlier_results: !self.common.no_cache,
        };
        let (graded, earlier) = std::thread::scope(|scope| {
            let earlier = scope.spawn(|| out.earlier_marks());
            (
                class.grade(intake, worksheet, &out, console),
                earlier.join().unwrap_or_default(),
            )
        });
        let graded = graded?;
        if graded.report.interrupted {
            out.write_unfinished(&graded.report)?;
            console.warn("what was finished is saved; the same command goes on from there");
            return Err(Error::Interrupted);
        }
        judges
            .iter()
            .filter_map(|judge| judge.warning())
            .for_each(|warning| console.warn(&warning));
        self.present(graded, &earlier, &out, console)
    }

    fn present(
        &self,
        graded: Graded,
        earlier: &[Mark],
        out: &OutDir,
        console: &Console,
    ) -> Result<Exit> {
        let report = &graded.report;
        let written = write(out, report, console).and(self.exports.write(report, console));
        let mut page = console.page();
        if console.flags.quiet {
            page.class_summary(report);
        } else {
            page.section(
                "Marks that moved since the last run",
                moved(earlier, report),
            );
            page.class(report, console.flags.verbose);
            let known = report
                .results
                .iter()
                .flat_map(|result| &result.cases)
                .filter(|case| case.verdict != Verdict::Skipped)
                .count();
            let reused = Some(known.saturating_sub(graded.cases_run))
                .filter(|reused| *reused > 0)
                .map(|reused| format!("; {reused} more were known"));
            page.prose(
                "ran ",
                BOLD,
                &(text::count(graded.cases_run, "case") + &reused.unwrap_or_default()),
            );
            written
                .iter()
                .for_each(|()| describe_folder(out, report, &mut page));
        }
        console.show(&page)?;
        written?;
        graded
            .explain_failure
            .map_or(Ok(Exit::of(report, false)), |cause| {
                Err(Error::internal(format!(
                    "the marks are complete, but --explain stopped: {cause}"
                )))
            })
    }
}

pub fn write(out: &OutDir, report: &Report, console: &Console) -> Result<()> {
    let results = report::render(Format::Json, report)?;
    if !out.is_current(&results) {
        let kept = out
            .write(report, &results)
            .map_err(|cause| Error::internal(cause.to_string()))?;
        kept.iter().for_each(|copy| {
            console.warn(&format!(
                "a file had been edited by hand; that version is now {}",
                copy.display()
            ))
        });
    }
    Ok(())
}

pub fn describe_folder(out: &OutDir, report: &Report, page: &mut Page) {
    let canvas = report
        .class
        .iter()
        .flat_map(|class| &class.worksheet)
        .find(|sheet| sheet.lms == Lms::Canvas);
    let column = canvas.map(|sheet| {
        format!(
            " (for the assignment \"{}\")",
            report::worksheet::canvas_heading(report, sheet)
        )
    });
    let import = report::worksheet::render(report)
        .map(|(name, _)| format!(", {name}{}", column.unwrap_or_default()));
    page.prose(
        "wrote ",
        BOLD,
        &format!(
            "{}: gradebook.csv{}, index.html, feedback/, results.json",
            out.path().display(),
            import.unwrap_or_default()
        ),
    );
}

fn moved(earlier: &[Mark], report: &Report) -> Vec<String> {
    let before = HashMap::<_, _>::from_iter(
        earlier
            .iter()
            .map(|mark| ((&mark.problem, &mark.submission, &mark.student_id), mark)),
    );
    let mark = |score: Option<f64>, verdict| {
        format!(
            "{} ({verdict})",
            score.map_or("no score".into(), text::points)
        )
    };
    let change = |result: &crate::model::results::SubmissionResult| {
        let old = before
            .get(&(&result.problem, &result.submission, &result.student_id))
            .map_or("new".into(), |old| mark(old.score, old.verdict));
        let (new, problem) = (
            mark(result.score, result.verdict),
            (report.problems.len() > 1).then(|| format!(" on {}", result.problem)),
        );
        (old != new && !earlier.is_empty()).then(|| {
            format!(
                "{}{}: {old} → {new}",
                report::student_text(result),
                problem.unwrap_or_default()
            )
        })
    };
    report.results.iter().filter_map(change).collect()
}
