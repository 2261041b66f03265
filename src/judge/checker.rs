//! The four protocols of checkers and interactors. Whatever lies outside its protocol is an
//! internal error, and so a JE.

use std::path::{Path, PathBuf};

use super::passes::NEXT_PASS;
use super::verdict::Ruling;
use super::{Judge, Tool, Trial};
use crate::build::{Call, Run};
use crate::compare::decimal;
use crate::error::{Context, Result};
use crate::files::{self, Blob};
use crate::model::Verdict;
use crate::model::results::Credit;
use crate::problem::ScoreUnit;
use crate::problem::settings::Protocol;
use crate::text;

const INPUT: &str = "/dev/fd/3";
const ANSWER: &str = "/dev/fd/4";
const OUTPUT: &str = "/dev/fd/5";

/// The arguments for the descriptors 3, 4 and 5: input, answer and output.
pub fn arguments(protocol: Protocol, trial: &Trial<'_>) -> Vec<String> {
    let files = match protocol {
        Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
        Protocol::Boj | Protocol::Cms => [INPUT, ANSWER, OUTPUT],
        Protocol::Kattis => [INPUT, ANSWER, "./"],
    };
    files
        .into_iter()
        .map(String::from)
        .chain(trial.options.checker_args.iter().cloned())
        .collect()
}

fn brief(message: &str) -> String {
    text::first_lines(message.trim(), 6, 240)
}

/// The checker may print before testlib does, and what follows may quote the submission.
fn testlib_outcome(stderr: &str) -> &str {
    const STARTS: [&str; 7] = [
        "ok ",
        "wrong answer",
        "wrong output format",
        "unexpected eof",
        "FAIL",
        "points ",
        "partially correct (",
    ];
    stderr
        .lines()
        .find(|line| STARTS.iter().any(|start| line.starts_with(start)))
        .unwrap_or_default()
}

fn head(content: &Blob) -> Result<String> {
    content
        .head(8192)
        .map(text::escape_controls)
        .trying_to("read a checker's message")
}

impl Judge<'_> {
    pub(super) fn check(
        &self,
        checker: &Tool,
        trial: &Trial<'_>,
        output: &Blob,
        feedback: &mut Vec<(PathBuf, Blob)>,
    ) -> Result<Ruling> {
        let (sandbox, protocol) = (&self.engine.sandbox(), self.problem.rules.checking.protocol);
        let (stdin, attached) = if protocol == Protocol::Kattis {
            (output.clone(), &Blob::default())
        } else {
            (Blob::default(), output)
        };
        let files = [
            sandbox.input_file(&trial.input)?,
            sandbox.input_file(&trial.expected)?,
            sandbox.input_file(attached)?,
        ];
        let call = Call {
            args: &arguments(protocol, trial),
            stdin,
            attached: &files.each_ref(),
            placed: feedback,
        };
        let run = checker
            .program
            .run(&self.engine.builder, checker.limits, call)?;
        self.interpret(checker, run, trial, feedback)
    }

    pub(super) fn interpret(
        &self,
        tool: &Tool,
        mut run: Run<'_>,
        trial: &Trial<'_>,
        feedback: &mut Vec<(PathBuf, Blob)>,
    ) -> Result<Ruling> {
        let code = tool.exit_code(&run.execution)?;
        let stderr = tool.program.stderr(&run.execution);
        let outside = |what: &str| tool.fault(what, &stderr);
        let unknown_code = || {
            outside(&format!(
                "exited with code {code}, which its protocol does not have"
            ))
        };
        let number = |text: &str| {
            let word = text.split_whitespace().next().unwrap_or_default();
            decimal(word.as_bytes()).ok_or_else(|| {
                outside(&format!(
                    "gave `{}` where a score belongs",
                    text::clip(word, 40)
                ))
            })
        };
        let scored = |score: f64, unit, message: &str| {
            scored(score, unit, trial.options.max_points, brief(message))
                .ok_or_else(|| outside(&format!("gave the score {score}, which is out of range")))
        };
        let plain = |is_right: bool, message: &str| {
            Ok(if is_right {
                Ruling::accepted()
            } else {
                Ruling::new(Verdict::WrongAnswer, brief(message))
            })
        };
        let unit = self.problem.rules.checking.score_unit;
        match self.problem.rules.checking.protocol {
            // `_pc(n)` exits with n, which may look like any other answer.
            Protocol::Testlib => {
                let said = testlib_outcome(&stderr);
                match (
                    said.strip_prefix("partially correct ("),
                    said.strip_prefix("points "),
                    code,
                ) {
                    (Some(rest), ..) => scored(
                        number(&rest.replace(')', " "))?,
                        ScoreUnit::Percent,
                        &stderr,
                    ),
                    // No points is a failure even on a test that is worth none, as its group may be worth some.
                    (_, Some(rest), 7) if number(rest)? == 0.0 => plain(false, &stderr),
                    (_, Some(rest), 7) => scored(number(rest)?, unit, &stderr),
                    (.., 0 | 1 | 2 | 4 | 8) => plain(code == 0, &stderr),
                    (.., 3) => Err(outside("reported its own failure")),
                    _ => Err(unknown_code()),
                }
            }
            Protocol::Boj => plain(code == 0, &(head(&run.stdout)? + &stderr)),
            Protocol::Cms if code == 0 => scored(
                number(&head(&run.stdout)?)?,
                ScoreUnit::Share,
                &stderr.replace("translate:", ""),
            ),
            Protocol::Kattis if code == 42 || code == 43 => {
                *feedback = left_behind(&mut run)?;
                let file = |name: &str| {
                    feedback
                        .iter()
                        .find(|file| file.0 == Path::new(name))
                        .map(|file| head(&file.1))
                        .transpose()
                };
                let message = file("teammessage.txt")?.unwrap_or_default();
                let goes_on = file(NEXT_PASS)?.is_some();
                let mut ruling = match (file("score.txt")?, file("score_multiplier.txt")?) {
                    _ if goes_on && code == 43 => {
                        Err(outside("rejected the output, yet asked for another pass"))
                    }
                    _ if goes_on => plain(true, ""),
                    (None, None) if code == 42 && unit == ScoreUnit::RequiredPoints => {
                        Err(outside("wrote no score.txt"))
                    }
                    (None, None) => plain(code == 42, &message),
                    _ if unit == ScoreUnit::Forbidden => Err(outside(
                        "wrote a score, but the problem is not scored by its validator",
                    )),
                    _ if code == 43 => Err(outside("rejected the output, yet wrote a score")),
                    (Some(_), Some(_)) => {
                        Err(outside("wrote both score.txt and score_multiplier.txt"))
                    }
                    (Some(score), None) => scored(number(&score)?, unit, &message),
                    (None, Some(share)) => scored(number(&share)?, ScoreUnit::Share, &message),
                }?;
                if code == 42 && ruling.verdict != Verdict::Accepted && trial.options.is_pass_fail {
                    return Err(outside("gave part of the points in a pass-fail group"));
                }
                if code == 42 && ruling.verdict == Verdict::WrongAnswer {
                    // Accepted with no points is still accepted to the format.
                    (ruling.verdict, ruling.credit) = (Verdict::Partial, Some(Credit::Share(0.0)));
                }
                ruling.detail.staff_message = file("judgemessage.txt")?
                    .map(|message| text::first_lines(message.trim(), 30, 240))
                    .filter(|message| !message.is_empty());
                Ok(ruling)
            }
            Protocol::Cms | Protocol::Kattis => Err(unknown_code()),
        }
    }
}

/// `None` for a score that is out of range.
fn scored(score: f64, unit: ScoreUnit, max_points: Option<f64>, message: String) -> Option<Ruling> {
    let (share, credit) = match (unit, max_points) {
        (ScoreUnit::RequiredPoints, _) => {
            return Some(Ruling {
                credit: Some(Credit::Points(score)),
                ..Ruling::new(Verdict::Accepted, message)
            });
        }
        // A case that is worth nothing, such as a sample, has no score to speak of.
        (ScoreUnit::Points, None | Some(0.0)) => return Some(Ruling::accepted()),
        (ScoreUnit::Points, Some(most)) => (score / most, Credit::Points(score)),
        (ScoreUnit::Percent, _) => (score / 100.0, Credit::Share(score / 100.0)),
        _ => (score, Credit::Share(score)),
    };
    match share {
        0.0 => Some(Ruling::new(Verdict::WrongAnswer, message)),
        _ if (share - 1.0).abs() < 1e-9 => Some(Ruling::accepted()),
        0.0..1.0 => Some(Ruling {
            credit: Some(credit),
            ..Ruling::new(Verdict::Partial, message)
        }),
        _ => None,
    }
}

fn left_behind(run: &mut Run<'_>) -> Result<Vec<(PathBuf, Blob)>> {
    let Some(cell) = run.cell.as_mut().filter(|cell| !cell.is_clean()) else {
        return Ok(Vec::new());
    };
    let folder = cell.working_folder()?;
    let open = |name: PathBuf| Blob::open(&folder.join(&name)).map(|content| (name, content));
    files::files_under(folder)
        .and_then(|names| names.into_iter().map(open).collect())
        .trying_to("read a validator's feedback")
}
