//! What a run of `class` did to its `--out` folder.

use std::collections::HashMap;
use std::path::Path;

use super::{BOLD, Page};
use crate::model::Verdict;
use crate::model::results::Report;
use crate::report::Mark;
use crate::report::analysis::students;
use crate::report::feedback_zip::FeedbackZip;
use crate::report::worksheet::Import;
use crate::text;

fn mark_text(score: Option<f64>, verdict: Verdict) -> String {
    match score {
        Some(score) => format!("{} ({verdict})", text::points(score)),
        None => format!("no score ({verdict})"),
    }
}

impl Page {
    /// Lists the marks that differ from `earlier`. After a first run none do, and the scores
    /// of a partial run are no marks.
    pub fn moved_marks(&mut self, earlier: &[Mark], report: &Report) {
        if earlier.is_empty() || report.is_partial {
            return;
        }
        let earlier: HashMap<_, _> = earlier
            .iter()
            .map(|mark| ((&mark.problem, &mark.student), mark))
            .collect();
        let mut moved = Vec::new();
        for result in &report.results {
            let old = match earlier.get(&(&result.problem, &result.student)) {
                Some(mark) => mark_text(mark.score, mark.verdict),
                None => "new".to_owned(),
            };
            let new = mark_text(result.mark(), result.grade.verdict());
            if old == new {
                continue;
            }
            let mut whose = result.student.to_string();
            if report.problems.len() > 1 {
                whose += &format!(" on {}", result.problem);
            }
            moved.push(format!("{whose}: {old} → {new}"));
        }
        self.section("Marks that moved since the last run", moved);
    }

    /// Says how many cases were run, and how many the journal or an identical program answered.
    pub fn cases_run(&mut self, cases_run: usize, report: &Report) {
        let cases = report.results.iter().flat_map(|result| &result.grade.cases);
        let judged = cases
            .filter(|case| case.verdict != Verdict::Skipped)
            .count();
        let mut line = text::count(cases_run, "case");
        if judged > cases_run {
            line += &format!("; {} more were known", judged - cases_run);
        }
        self.prose("ran ", BOLD, &line);
    }

    /// Names the files that `report` has in the folder at `path`, and says what to know before
    /// uploading them.
    pub fn out_folder(&mut self, path: &Path, report: &Report) {
        let import = Import::of(report);
        let students = students(report);
        let zip = FeedbackZip::of(report, &students);

        let mut files = "gradebook.csv".to_owned();
        if let Some(Ok(import)) = &import {
            files += &format!(", {}", import.file_name());
            if let Some(assignment) = &import.assignment {
                files += &format!(" (for the assignment \"{assignment}\")");
            }
        }
        if let Some(name) = zip.file_name() {
            files += &format!(", {name}");
        }
        let line = format!(
            "{}: {files}, index.html, feedback/, results.json",
            path.display()
        );
        self.prose("wrote ", BOLD, &line);

        match import {
            Some(Ok(import)) => self.import_remarks(&import),
            Some(Err(refusal)) => self.section("No import file was written", [refusal.to_string()]),
            None => {}
        }
        self.section(
            "Pages to send by hand, from feedback/",
            zip.left_out.iter().cloned(),
        );
    }

    fn import_remarks(&mut self, import: &Import) {
        let remarks = &import.remarks;
        self.section(
            "Marks that the import replaces (--keep-marks keeps them)",
            remarks.replaced.iter().cloned(),
        );
        self.section(
            "Marks in the LMS that differ from ours, and stay",
            remarks.kept.iter().cloned(),
        );
        self.section(
            "Marks to enter in the LMS by hand",
            remarks.not_entered.iter().cloned(),
        );
    }
}
