//! JUnit XML, for CI systems.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::markdown::explanation;
use super::student_text;
use crate::error::{Context, Result};
use crate::model::results::Report;
use crate::model::{Time, Verdict};
use crate::text;

fn status(verdict: Verdict, message: Option<&str>, description: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let first_line = message
        .and_then(|message| message.lines().next())
        .map(|line| format!(": {line}"));
    status
        .set_type(verdict.to_string())
        .set_message(text::escape_controls(
            verdict.words().to_owned() + &first_line.unwrap_or_default(),
        ));
    status.set_description(text::escape_controls(description));
    status
}

pub fn render(report: &Report) -> Result<Vec<u8>> {
    let mut junit = quick_junit::Report::new("gradekit");
    for result in &report.results {
        let name = format!(
            "{} {}",
            text::one_line(&result.problem),
            student_text(result)
        );
        let mut suite = TestSuite::new(&name);
        if result.message.is_some() || result.verdict == Verdict::Missing {
            let message = result.message.as_deref();
            suite.add_test_case(TestCase::new(
                "build",
                status(result.verdict, message, message.unwrap_or_default()),
            ));
        }
        for case in &result.cases {
            let mut test = TestCase::new(
                text::one_line(&case.name),
                status(
                    case.verdict,
                    case.message.as_deref(),
                    &explanation(case, None),
                ),
            );
            test.set_classname(&name)
                .set_time(Time::from_ms(case.cpu_ms).0);
            suite.add_test_case(test);
        }
        junit.add_test_suite(suite);
    }
    junit
        .to_string()
        .map(String::into_bytes)
        .trying_to("write JUnit XML")
}
