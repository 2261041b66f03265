//! Gradescope's `results.json`. Students read it, so it is redacted like their feedback.

use serde_json::{Value, json};

use super::analysis::{Student, students};
use super::redact::for_student;
use super::words::out_of;
use super::{Export, plain, pretty_json};
use crate::error::{Result, refuse};
use crate::model::Verdict;
use crate::model::results::{Grade, ProblemInfo, Report, SubmissionResult};
use crate::text;

pub const GRADESCOPE: Export = Export {
    is_for_one_submission: true,
    follows_the_run: true,
    render_failure: Some(render_failure),
    ..Export::new(
        "gradescope",
        "Gradescope's results.json, which shows only what students may see",
        render,
    )
};

const UNFINISHED: &str = "Grading was stopped before its end, perhaps because its time ran out. \
    The cases that were not run have earned nothing yet, so this is not a final mark; please tell \
    the course staff.";

/// A failure of ours must not be recorded as a 0, so this has no score at all.
fn unscored(output: &str) -> Value {
    json!({ "output": output, "output_format": "text", "tests": [] })
}

/// The cause is for staff, in the log.
fn render_failure() -> Result<Vec<u8>> {
    pretty_json(&unscored(
        "The grader failed (JE). That is not your fault, and it costs you no marks; please tell \
         the course staff.",
    ))
}

fn render(report: &Report) -> Result<Vec<u8>> {
    if report.interrupted && report.results.is_empty() {
        return pretty_json(&unscored(UNFINISHED));
    }
    let [student] = &students(report)[..] else {
        refuse!("--gradescope describes one submission, and these results hold several")
    };
    let mut output = Vec::new();
    if report.interrupted {
        output.push(UNFINISHED.to_owned());
    }
    if let Some(notice) = report.partial_notice() {
        output.push(notice.to_owned());
    }
    let mut tests = Vec::new();
    for full in &student.results {
        let problem = report.problem(&full.problem);
        let result = for_student(full, problem);
        output.extend(summary_lines(&result));
        let prefix = match student.results.len() {
            1 => String::new(),
            _ => format!("{}/", result.problem),
        };
        add_tests(&mut tests, &result.grade, problem, &prefix);
    }
    let output = text::escape_controls(output.join("\n"));
    let Some(score) = score_to_record(student) else {
        return pretty_json(&unscored(&output));
    };
    pretty_json(&json!({
        "score": score,
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    }))
}

/// An unfinished run records the points so far, but a 0 only once the program has failed a case.
fn score_to_record(student: &Student<'_>) -> Option<f64> {
    let score = student.score()?;
    if score <= 0.0 && student.verdict() == Verdict::Skipped {
        return None;
    }
    Some(score)
}

fn summary_lines(result: &SubmissionResult) -> Vec<String> {
    let grade = &result.grade;
    let mut lines = vec![format!(
        "{}: {} ({}), {} of {} cases passed, {}",
        result.problem,
        grade.verdict().words(),
        grade.verdict(),
        grade.passed(),
        grade.total(),
        grade.score_text()
    )];
    if let Some(message) = grade.message() {
        lines.push(message.to_owned());
    }
    lines.extend(result.way_to_mark());
    if let Some(comment) = &result.marking.comment {
        lines.push(comment.clone());
    }
    lines.extend(grade.notes.iter().map(ToString::to_string));
    for hint in &grade.hints {
        lines.push(format!("Hint: {}", hint.advice));
        lines.extend(hint.line.as_ref().map(plain::source_line));
    }
    for group in grade.groups() {
        lines.push(format!(
            "{}: {}",
            group.name,
            out_of(group.score, group.max_score)
        ));
    }
    if let Some(counterexample) = &result.counterexample {
        lines.push(plain::counterexample(counterexample));
    }
    lines
}

/// What each case is worth, where they share the points evenly. Where groups or a checker's
/// scores decide, no case has points of its own.
fn even_share(grade: &Grade) -> Option<f64> {
    const ROUNDING: f64 = 1e-4;
    let share = grade.max_score / grade.total() as f64;
    let adds_up = (grade.score()? - share * grade.passed() as f64).abs() < ROUNDING;
    (adds_up && grade.groups().is_empty()).then_some(share)
}

fn add_tests(tests: &mut Vec<Value>, grade: &Grade, problem: Option<&ProblemInfo>, prefix: &str) {
    let share = even_share(grade);
    for (index, case) in grade.cases.iter().enumerate() {
        // Redaction has taken the message from each case whose input may not be shown.
        let input = match problem {
            Some(problem) if case.verdict.is_failure() && case.message.is_some() => {
                problem.input_of(index)
            }
            _ => None,
        };
        let passed = case.verdict == Verdict::Accepted;
        let output = format!(
            "{}\n{}",
            case.verdict.words(),
            plain::explanation(case, input)
        );
        let mut test = json!({
            "name": format!("{prefix}{}", case.name),
            "number": (tests.len() + 1).to_string(),
            "status": if passed { "passed" } else { "failed" },
            "output": output.trim_end(),
            "visibility": "visible",
        });
        if let Some(share) = share {
            test["score"] = json!(if passed { share } else { 0.0 });
            test["max_score"] = json!(share);
        }
        tests.push(test);
    }
}
