//! Which students one comment would serve: those who do the same on the same input.

use super::analysis::grouped;
use crate::model::Verdict;
use crate::model::results::{
    CaseResult, Counterexample, Detail, Exception, Grade, SubmissionResult,
};
use crate::text;

/// A description is about one line.
const INPUT_COLUMNS: usize = 24;
const KIND_COLUMNS: usize = 60;

/// How a student fails.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness<'a> {
    pub place: FailsOn<'a>,
    verdict: Verdict,
    /// The kind of crash or of compile error.
    kind: Option<String>,
    /// The code of a hint that names a line.
    finding: Option<&'a str>,
    /// All that is known of a wrong output. It is empty where a finding explains the output, which
    /// may then be anything.
    output: Vec<&'a str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum FailsOn<'a> {
    Counterexample(&'a str),
    /// The first failing case. Where there are few possible outputs, one says little, so those
    /// with a wrong answer also have to fail the same `others`.
    Case {
        index: usize,
        name: &'a str,
        others: Vec<usize>,
    },
    Compiling,
}

/// The students who fail, grouped by how they do. The largest group comes first.
pub fn alike<'a>(
    results: &[&'a SubmissionResult],
) -> Vec<(Likeness<'a>, Vec<&'a SubmissionResult>)> {
    let failing = results.iter();
    grouped(failing.filter_map(|result| Some((Likeness::of(result)?, *result))))
}

impl<'a> Likeness<'a> {
    fn of(result: &'a SubmissionResult) -> Option<Self> {
        let grade = &result.grade;
        match (grade.verdict(), &result.counterexample) {
            (Verdict::JudgeError, _) => None,
            (_, Some(found)) => Some(Self::on_counterexample(grade, found)),
            (Verdict::CompileError, _) => Some(Self {
                kind: grade.message().map(first_error),
                ..Self::new(FailsOn::Compiling, Verdict::CompileError, grade)
            }),
            (verdict, _) if verdict.is_failure() => Self::on_first_failure(grade),
            _ => None,
        }
    }

    fn new(place: FailsOn<'a>, verdict: Verdict, grade: &'a Grade) -> Self {
        let finding = grade.hints.iter().find(|hint| hint.line.is_some());
        Self {
            place,
            verdict,
            kind: None,
            finding: finding.map(|hint| hint.advice.code()),
            output: Vec::new(),
        }
    }

    fn on_counterexample(grade: &'a Grade, found: &'a Counterexample) -> Self {
        let mut likeness = Self::new(FailsOn::Counterexample(&found.input), found.verdict, grade);
        if found.verdict == Verdict::RuntimeError {
            // A counterexample has no clues, so its exception is known by those of the cases.
            let stderr = found.stderr.as_deref().unwrap_or_default();
            let mut exceptions = grade.cases.iter().filter_map(CaseResult::exception);
            let exception = exceptions.find(|it| stderr.contains(&it.name));
            likeness.kind = crash_kind(exception, found.message.as_deref());
        } else if is_about_output(found.verdict) && likeness.finding.is_none() {
            likeness.output = vec![&found.actual];
        }
        likeness
    }

    fn on_first_failure(grade: &'a Grade) -> Option<Self> {
        let mut failures = grade.failures();
        let (index, case) = failures.next()?;
        let mut others = Vec::new();
        if is_about_output(case.verdict) {
            others.extend(failures.map(|(index, _)| index));
        }
        let place = FailsOn::Case {
            index,
            name: &case.name,
            others,
        };
        let mut likeness = Self::new(place, case.verdict, grade);
        if case.verdict == Verdict::RuntimeError {
            likeness.kind = crash_kind(case.exception(), case.message.as_deref());
        } else if is_about_output(case.verdict) && likeness.finding.is_none() {
            likeness.output.extend(case.message.as_deref());
            if let Some(detail) = &case.detail {
                likeness.output.extend(traces_of_output(detail));
            }
        }
        Some(likeness)
    }

    /// Whether all who fail like this print the same.
    pub fn has_one_output(&self) -> bool {
        !self.output.is_empty()
    }

    /// "runtime error (IndexError) on secret/3".
    pub fn describe(&self) -> String {
        let mut words = self.verdict.words().to_owned();
        // The name of an exception says more than that there was one.
        let finding = self.finding.filter(|code| *code != "exception");
        let details: Vec<&str> = self.kind.as_deref().into_iter().chain(finding).collect();
        if !details.is_empty() {
            words += &format!(" ({})", short(&details.join(", "), KIND_COLUMNS));
        }
        match &self.place {
            FailsOn::Counterexample(input) => {
                format!("{words} on “{}”", short(input, INPUT_COLUMNS))
            }
            FailsOn::Case { name, others, .. } if others.is_empty() => format!("{words} on {name}"),
            FailsOn::Case { name, others, .. } => {
                let others = text::count(others.len(), "other case");
                format!("{words} on {name}, and {others} failed")
            }
            FailsOn::Compiling => words,
        }
    }
}

fn short(words: &str, columns: usize) -> String {
    text::clip(&text::one_line(words.trim()), columns).into_owned()
}

fn is_about_output(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::WrongAnswer | Verdict::Partial)
}

fn crash_kind(exception: Option<&Exception>, message: Option<&str>) -> Option<String> {
    let name = exception.map(|it| it.name.as_str());
    name.or(message).map(str::to_owned)
}

/// A case keeps no whole output, but these together tell one from another.
fn traces_of_output(detail: &Detail) -> Vec<&str> {
    let mut traces = Vec::from_iter(detail.digests().map(|it| it.actual));
    for difference in detail.differences() {
        traces.extend(difference.actual.lines.iter().map(String::as_str));
    }
    traces.extend(detail.output.as_deref());
    traces.extend(detail.dialogue.as_deref());
    traces
}

/// A compiler's first error without its place, or else all that the compiler said.
fn first_error(errors: &str) -> String {
    let mut lines = errors.lines();
    let error = lines.find_map(|line| line.split_once("error: ").or(line.split_once("Error: ")));
    error.map_or(errors, |(_, words)| words).to_owned()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::results::{Advice, Clue, Hint, Outcome, Place, SourceLine};
    use crate::report::samples::{result, scored};

    fn sizes(results: &[SubmissionResult]) -> Vec<usize> {
        let groups = alike(&results.iter().collect::<Vec<_>>());
        groups.iter().map(|(_, members)| members.len()).collect()
    }

    fn broken_by_one_input(verdict: Verdict, actual: &str) -> SubmissionResult {
        let mut result = result("student-01", scored(0.0), vec![]);
        result.counterexample = Some(Counterexample {
            input: "1 2".into(),
            expected: "3".into(),
            actual: actual.into(),
            verdict,
            message: None,
            stderr: None,
            picture: None,
            unstable: false,
            secret: false,
            basis: None,
        });
        result
    }

    #[test]
    fn one_input_makes_a_group_for_each_behaviour() {
        let mut results = ["4", "4", "2"]
            .map(|it| broken_by_one_input(Verdict::WrongAnswer, it))
            .to_vec();
        results.push(broken_by_one_input(Verdict::RuntimeError, "4"));
        assert_eq!(sizes(&results), [2, 1, 1]);
    }

    #[test]
    fn one_finding_joins_different_outputs() {
        let with_finding = |(code, actual): (&str, &str)| {
            let mut result = broken_by_one_input(Verdict::WrongAnswer, actual);
            let place = Place {
                file: "a.c".into(),
                line: 1,
            };
            let advice = Advice::Worded {
                code: code.into(),
                text: String::new(),
            };
            result.grade.hints.push(Hint {
                line: SourceLine::of("int sum;", place),
                ..advice.into()
            });
            result
        };
        let seen = [
            ("uninitialised", "71"),
            ("uninitialised", "95"),
            ("overflow", "95"),
        ];
        assert_eq!(sizes(&seen.map(with_finding)), [2, 1]);
    }

    #[test]
    fn crashes_on_one_case_are_told_apart_by_their_exceptions() {
        let crash = |name: &str| {
            let mut case = CaseResult::not_run("1", Verdict::RuntimeError, Some("exit 1".into()));
            let exception = Exception {
                name: name.into(),
                place: None,
                ..Exception::default()
            };
            case.detail = Some(Arc::new(Detail {
                clues: vec![Clue::Exception(exception)],
                ..Detail::default()
            }));
            result("student-01", scored(0.0), vec![case])
        };
        let results = ["KeyError", "IndexError", "KeyError"].map(crash);
        assert_eq!(sizes(&results), [2, 1]);
    }

    #[test]
    fn compile_errors_are_alike_whatever_their_place() {
        let rejected = |errors: &str| {
            let errors = errors.to_owned();
            result("student-01", Outcome::DoesNotCompile { errors }, vec![])
        };
        let errors = [
            "a.c:3:1: error: expected ';'",
            "b.c:9:4: error: expected ';'",
            "a.c:3:1: error: 'n' undeclared",
        ];
        assert_eq!(sizes(&errors.map(rejected)), [2, 1]);
    }
}
