//! JUnit XML, for CI systems.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Export, plain};
use crate::error::{Context, Result};
use crate::model::results::{Report, SubmissionResult};
use crate::model::{Time, Verdict};
use crate::text;

pub const JUNIT: Export = Export::new("junit", "JUnit XML, for CI", render);

fn render(report: &Report) -> Result<Vec<u8>> {
    let mut junit = quick_junit::Report::new("gradekit");
    junit.add_test_suites(report.results.iter().map(suite));
    if let Some(notice) = report.partial_notice() {
        let mut suite = TestSuite::new("partial run");
        let skipped = status(Verdict::Skipped, Some(notice), notice);
        suite.add_test_case(TestCase::new("the other cases", skipped));
        junit.add_test_suite(suite);
    }
    Ok(junit.to_string().trying_to("write JUnit XML")?.into_bytes())
}

fn suite(result: &SubmissionResult) -> TestSuite {
    let grade = &result.grade;
    let name = format!("{} {}", text::one_line(&result.problem), result.student);
    let mut suite = TestSuite::new(&name);
    if !result.marking.steps.is_empty() {
        suite.set_system_out(result.way_to_mark().join("\n"));
    }
    // What kept all cases from running needs a test of its own, or they would merely look skipped.
    let message = grade.message();
    if message.is_some() || grade.verdict() == Verdict::Missing {
        let status = status(grade.verdict(), message, message.unwrap_or_default());
        suite.add_test_case(TestCase::new("build", status));
    }
    for case in &grade.cases {
        let status = status(
            case.verdict,
            case.explanation(),
            &plain::explanation(case, None),
        );
        let mut test = TestCase::new(text::one_line(&case.name), status);
        test.set_classname(&name);
        test.set_time(Time::from_ms(case.cpu_ms).0);
        suite.add_test_case(test);
    }
    suite
}

fn status(verdict: Verdict, message: Option<&str>, description: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let headline = match message.and_then(|message| message.lines().next()) {
        Some(first_line) => format!("{}: {first_line}", verdict.words()),
        None => verdict.words().to_owned(),
    };
    status.set_type(verdict.to_string());
    status.set_message(text::escape_controls(headline));
    status.set_description(text::escape_controls(description));
    status
}
