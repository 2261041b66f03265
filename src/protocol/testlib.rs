//! Checkers and interactors written with `testlib.h`: the exit code decides, and a line on standard
//! error explains it and holds any score.

use super::score::read_score;
use super::{Argument, Convention, Decision, Fault, Reply, ScoreUnit, Stakes};

const OK: i32 = 0;
const WRONG_ANSWER: i32 = 1;
const PRESENTATION_ERROR: i32 = 2;
const FAIL: i32 = 3;
/// There is more after the end of a right output.
const DIRT: i32 = 4;
const POINTS: i32 = 7;
const UNEXPECTED_EOF: i32 = 8;

const POINTS_START: &str = "points ";
const PERCENT_START: &str = "partially correct (";
/// How the line starts in which testlib gives its outcome.
const OUTCOME_STARTS: [&str; 7] = [
    "ok ",
    "wrong answer",
    "wrong output format",
    "unexpected eof",
    "FAIL",
    POINTS_START,
    PERCENT_START,
];

pub struct Testlib;

impl Convention for Testlib {
    fn arguments(&self) -> &'static [Argument] {
        &[Argument::Input, Argument::Output, Argument::Answer]
    }

    fn interpret(&self, reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
        let message = &reply.stderr;
        let outcome = outcome_line(message);
        // `_pc(n)` exits with n, which may look like any other answer.
        if let Some(rest) = outcome.strip_prefix(PERCENT_START) {
            let percent = read_score(&rest.replace(')', " "))?;
            return stakes.in_unit(ScoreUnit::Percent).decide(percent, message);
        }
        if reply.exit_code == POINTS
            && let Some(rest) = outcome.strip_prefix(POINTS_START)
        {
            let score = read_score(rest)?;
            // No points is a failure even on a test that is worth none, as its group may be worth some.
            if score == 0.0 {
                return Ok(Decision::wrong(message));
            }
            if stakes.unit == ScoreUnit::Points && stakes.max_points == Some(0.0) {
                return Err(Fault::PointsOutOfNone(score));
            }
            return stakes.decide(score, message);
        }
        match reply.exit_code {
            OK => Ok(Decision::accepted()),
            WRONG_ANSWER | PRESENTATION_ERROR | DIRT | UNEXPECTED_EOF => {
                Ok(Decision::wrong(message))
            }
            FAIL => Err(Fault::OwnFailure),
            other => Err(Fault::UnknownExitCode(other)),
        }
    }
}

/// The checker may print before testlib does, and what follows may quote the submission.
fn outcome_line(stderr: &str) -> &str {
    stderr
        .lines()
        .find(|line| OUTCOME_STARTS.iter().any(|start| line.starts_with(start)))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::testing::{partial, reply, stakes};
    use super::*;
    use crate::model::results::Credit;

    fn out_of(most: f64, exit_code: i32, stderr: &str) -> Result<Decision, Fault> {
        let stakes = stakes(ScoreUnit::Points, Some(most));
        Testlib.interpret(&reply(exit_code, "", stderr), &stakes)
    }

    #[test]
    fn the_exit_code_decides() {
        assert_eq!(out_of(10.0, 0, "ok 3 numbers"), Ok(Decision::accepted()));
        for code in [1, 2, 4, 8] {
            assert_eq!(out_of(10.0, code, "why"), Ok(Decision::wrong("why")));
        }
    }

    #[test]
    fn points_and_percent_give_credit() {
        for (code, stderr, credit) in [
            (7, "points 2.5 why", Credit::Points(2.5)),
            (7, "reading the input\npoints 4", Credit::Points(4.0)),
            (50, "partially correct (50) why", Credit::Share(0.5)),
            (3, "partially correct (3)", Credit::Share(0.03)),
        ] {
            assert_eq!(out_of(10.0, code, stderr), Ok(partial(credit, stderr)));
        }
    }

    #[test]
    fn nothing_earned_is_wrong_even_on_a_case_that_is_worth_nothing() {
        for (code, stderr) in [(7, "points 0"), (0, "partially correct (0)")] {
            assert_eq!(out_of(0.0, code, stderr), Ok(Decision::wrong(stderr)));
        }
    }

    #[test]
    fn a_score_that_is_quoted_from_the_output_earns_nothing() {
        let stderr = "wrong answer it printed:\npartially correct (100)";
        assert_eq!(out_of(10.0, 1, stderr), Ok(Decision::wrong(stderr)));
    }

    #[test]
    fn a_reply_outside_the_protocol_is_a_fault() {
        for (code, stderr, fault) in [
            (3, "FAIL the answer is wrong", Fault::OwnFailure),
            (42, "", Fault::UnknownExitCode(42)),
            (7, "no score", Fault::UnknownExitCode(7)),
            (7, "points many", Fault::NotAScore("many".into())),
            (7, "points 11", Fault::ScoreOutOfRange(11.0)),
        ] {
            assert_eq!(out_of(10.0, code, stderr), Err(fault));
        }
    }
}
