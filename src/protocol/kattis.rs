//! Kattis's output validators: the exit code decides, and files in a feedback folder hold the
//! messages, the score and the input of a next pass.

use std::path::Path;

use super::score::read_score;
use super::{Argument, Convention, Decision, Fault, Reply, ScoreUnit, Stakes};
use crate::model::Verdict;
use crate::model::results::Credit;

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

const TEAM_MESSAGE: &str = "teammessage.txt";
const JUDGE_MESSAGE: &str = "judgemessage.txt";
const SCORE: &str = "score.txt";
const SCORE_MULTIPLIER: &str = "score_multiplier.txt";
const NEXT_PASS: &str = "nextpass.in";

pub struct Kattis;

impl Convention for Kattis {
    fn arguments(&self) -> &'static [Argument] {
        &[Argument::Input, Argument::Answer, Argument::Folder]
    }

    /// Some validators check the extension, or find one file's name from the other's.
    fn file_name(&self, argument: Argument) -> Option<&'static str> {
        match argument {
            Argument::Input => Some("testcase.in"),
            Argument::Answer => Some("testcase.ans"),
            Argument::Output | Argument::Folder => None,
        }
    }

    fn interpret(&self, reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
        let decision = match reply.exit_code {
            ACCEPTED => acceptance(reply, stakes)?,
            REJECTED => rejection(reply, stakes)?,
            other => return Err(Fault::UnknownExitCode(other)),
        };
        Ok(decision.with_staff_message(reply.file(JUDGE_MESSAGE).unwrap_or_default()))
    }
}

fn acceptance(reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
    // Only the last pass is scored.
    if reply.file(NEXT_PASS).is_some() {
        return Ok(Decision {
            next_input: Some(Path::new(NEXT_PASS)),
            ..Decision::accepted()
        });
    }
    let mut decision = scored(reply, stakes)?;
    if stakes.is_pass_fail && decision.verdict != Verdict::Accepted {
        return Err(Fault::PartialInPassFail);
    }
    // Accepted with no points is still accepted to the format.
    if decision.verdict == Verdict::WrongAnswer {
        decision.verdict = Verdict::Partial;
        decision.credit = Some(Credit::Share(0.0));
    }
    Ok(decision)
}

/// What the score files make of an output that was accepted.
fn scored(reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
    let message = reply.file(TEAM_MESSAGE).unwrap_or_default();
    match (reply.file(SCORE), reply.file(SCORE_MULTIPLIER)) {
        (None, None) if stakes.unit == ScoreUnit::RequiredPoints => {
            Err(Fault::MissingScore { file: SCORE })
        }
        (None, None) => Ok(Decision::accepted()),
        _ if stakes.unit == ScoreUnit::Forbidden => Err(Fault::ForbiddenScore),
        (Some(_), Some(_)) => Err(Fault::TwoScores {
            first: SCORE,
            second: SCORE_MULTIPLIER,
        }),
        (Some(score), None) => stakes.decide(read_score(score)?, message),
        (None, Some(share)) => stakes
            .in_unit(ScoreUnit::Share)
            .decide(read_score(share)?, message),
    }
}

fn rejection(reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
    if reply.file(NEXT_PASS).is_some() {
        return Err(Fault::PassAfterRejection);
    }
    if reply.file(SCORE).is_some() || reply.file(SCORE_MULTIPLIER).is_some() {
        return Err(match stakes.unit {
            ScoreUnit::Forbidden => Fault::ForbiddenScore,
            _ => Fault::ScoreAfterRejection,
        });
    }
    let message = reply.file(TEAM_MESSAGE).unwrap_or_default();
    Ok(Decision::wrong(message))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{partial, stakes};
    use super::ScoreUnit::{Forbidden, Points, RequiredPoints};
    use super::*;

    /// Names and contents.
    type Files<'a> = &'a [(&'a str, &'a str)];

    fn leaving(exit_code: i32, files: Files<'_>) -> Reply {
        let files = files
            .iter()
            .map(|(name, content)| (name.into(), content.to_string()));
        Reply {
            exit_code,
            stderr: "never shown".into(),
            files: files.collect(),
            ..Reply::default()
        }
    }

    fn out_of_ten(unit: ScoreUnit, exit_code: i32, files: Files<'_>) -> Result<Decision, Fault> {
        Kattis.interpret(&leaving(exit_code, files), &stakes(unit, Some(10.0)))
    }

    #[test]
    fn the_exit_code_and_the_score_files_decide() {
        let half = ("score_multiplier.txt", "0.5");
        let why = ("teammessage.txt", "why\n");
        let rows: [(i32, Files<'_>, Decision); 6] = [
            (42, &[why], Decision::accepted()),
            (43, &[why], Decision::wrong("why")),
            (42, &[half, why], partial(Credit::Share(0.5), "why")),
            (42, &[("score.txt", "10")], Decision::accepted()),
            (42, &[("score.txt", "4")], partial(Credit::Points(4.0), "")),
            (42, &[("score.txt", "0")], partial(Credit::Share(0.0), "")),
        ];
        for (code, files, expected) in rows {
            assert_eq!(out_of_ten(Points, code, files), Ok(expected), "{files:?}");
        }
    }

    #[test]
    fn the_judges_message_is_for_staff_only() {
        for code in [42, 43] {
            let decision = out_of_ten(Points, code, &[("judgemessage.txt", "it is 7\n")]).unwrap();
            assert_eq!(decision.message, "");
            assert_eq!(decision.staff_message.as_deref(), Some("it is 7"));
        }
    }

    #[test]
    fn a_pass_that_asks_for_another_needs_no_score() {
        let decision = out_of_ten(RequiredPoints, 42, &[("nextpass.in", "")]).unwrap();
        assert_eq!(decision.verdict, Verdict::Accepted);
        assert_eq!(decision.next_input, Some(Path::new("nextpass.in")));
    }

    #[test]
    fn a_pass_fail_group_takes_no_partial_score() {
        let stakes = Stakes {
            is_pass_fail: true,
            ..stakes(Points, Some(10.0))
        };
        for (score, expected) in [
            ("0", Err(Fault::PartialInPassFail)),
            ("4", Err(Fault::PartialInPassFail)),
            ("10", Ok(Decision::accepted())),
        ] {
            let reply = leaving(42, &[("score.txt", score)]);
            assert_eq!(Kattis.interpret(&reply, &stakes), expected, "{score}");
        }
    }

    #[test]
    fn a_reply_outside_the_protocol_is_a_fault() {
        let score = ("score.txt", "4");
        let half = ("score_multiplier.txt", "0.5");
        let missing = Fault::MissingScore { file: "score.txt" };
        let both = Fault::TwoScores {
            first: "score.txt",
            second: "score_multiplier.txt",
        };
        let rows: [(ScoreUnit, i32, Files<'_>, Fault); 8] = [
            (Points, 0, &[], Fault::UnknownExitCode(0)),
            (RequiredPoints, 42, &[], missing),
            (Points, 42, &[score, half], both),
            (Forbidden, 42, &[score], Fault::ForbiddenScore),
            (Forbidden, 43, &[half], Fault::ForbiddenScore),
            (Points, 43, &[score], Fault::ScoreAfterRejection),
            (
                Points,
                43,
                &[("nextpass.in", "")],
                Fault::PassAfterRejection,
            ),
            (
                Points,
                42,
                &[("score.txt", "11")],
                Fault::ScoreOutOfRange(11.0),
            ),
        ];
        for (unit, code, files, fault) in rows {
            assert_eq!(out_of_ten(unit, code, files), Err(fault), "{files:?}");
        }
    }
}
