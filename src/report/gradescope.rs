//! Gradescope's `results.json`. Students read it, so it is redacted like their feedback.

use serde_json::{Value, json};

use super::analysis::students;
use super::markdown::{counterexample, explanation};
use super::redact::for_student;
use super::score_text;
use crate::error::{Result, refuse};
use crate::model::Verdict;
use crate::model::results::Report;
use crate::text;

/// With no score at all, Gradescope shows an autograder error instead of recording a 0.
fn unscored(output: &str) -> Value {
    json!({ "output": output, "output_format": "text", "tests": [] })
}

/// For a run that failed before it had any results. The cause is for staff, in the log.
pub fn failure() -> Result<Vec<u8>> {
    super::json(&unscored(
        "The grader failed (JE). That is not your fault, and it costs you no marks; please tell the course staff.",
    ))
}

pub fn render(report: &Report) -> Result<Value> {
    let [student] = &students(report)[..] else {
        refuse!("--gradescope describes one submission, and these results hold several")
    };
    let (mut output, mut tests) = (Vec::new(), Vec::new());
    for full in &student.0 {
        let problem = report.problem(&full.problem);
        let result = for_student(full, problem);
        let summary = format!(
            "{} ({}), {} of {} cases passed, {}",
            result.verdict.words(),
            result.verdict,
            result.passed,
            result.total,
            score_text(&result)
        );
        output.push(format!("{}: {summary}", result.problem));
        output.extend(result.message.iter().chain(&result.notes).cloned());
        output.extend(
            result
                .hints
                .iter()
                .map(|hint| format!("Hint: {}", hint.text)),
        );
        output.extend(result.groups.iter().map(|group| {
            format!(
                "{}: {}/{}",
                group.name,
                text::points(group.score),
                text::points(group.max_score)
            )
        }));
        output.extend(result.counterexample.as_ref().map(counterexample));
        // Where groups decide, no case has points of its own.
        let share = result.max_score / result.total as f64;
        let is_even = result.groups.is_empty()
            && result
                .score
                .is_some_and(|score| (score - share * result.passed as f64).abs() < 1e-4);
        for (index, case) in result.cases.iter().enumerate() {
            let input = problem
                .and_then(|problem| problem.cases.get(index)?.input.as_ref())
                .filter(|_| case.message.is_some() && case.verdict.is_failure());
            let passed = case.verdict == Verdict::Accepted;
            let mut test = json!({
                "name": if student.0.len() > 1 { format!("{}/{}", result.problem, case.name) } else { case.name.clone() },
                "number": (tests.len() + 1).to_string(),
                "status": if passed { "passed" } else { "failed" },
                "output": format!("{}\n{}", case.verdict.words(), explanation(case, input)).trim_end(),
                "visibility": "visible",
            });
            if is_even {
                (test["score"], test["max_score"]) =
                    (json!(if passed { share } else { 0.0 }), json!(share));
            }
            tests.push(test);
        }
    }
    let output = text::escape_controls(output.join("\n"));
    Ok(match student.score() {
        Some(score) => {
            json!({ "score": score, "output": output, "output_format": "text", "test_output_format": "text", "tests": tests })
        }
        None => unscored(&output),
    })
}
