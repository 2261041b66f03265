//! CMS's checkers: a score from 0 to 1 on standard output, and a message on standard error.

use super::score::read_score;
use super::{Argument, Convention, Decision, Fault, Reply, ScoreUnit, Stakes};

/// Asks CMS for a stock message. The word after it says enough by itself.
const TRANSLATE: &str = "translate:";
/// Starts a line that is for staff only.
const ADMIN_MESSAGE: &str = "ADMIN_MESSAGE:";

pub struct Cms;

impl Convention for Cms {
    fn arguments(&self) -> &'static [Argument] {
        &[Argument::Input, Argument::Answer, Argument::Output]
    }

    fn interpret(&self, reply: &Reply, stakes: &Stakes) -> Result<Decision, Fault> {
        if reply.exit_code != 0 {
            return Err(Fault::UnknownExitCode(reply.exit_code));
        }
        let score = read_score(&reply.stdout)?;
        // All that follows the mark is for staff, since what it quotes may run over several lines.
        let (for_student, for_staff) = reply
            .stderr
            .split_once(ADMIN_MESSAGE)
            .unwrap_or((&reply.stderr, ""));
        let decision = stakes
            .in_unit(ScoreUnit::Share)
            .decide(score, &for_student.replace(TRANSLATE, ""))?;
        Ok(decision.with_staff_message(&without_marks(for_staff)))
    }
}

fn without_marks(for_staff: &str) -> String {
    for_staff
        .split(ADMIN_MESSAGE)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::super::testing::{partial, reply, stakes};
    use super::*;
    use crate::model::results::Credit;

    #[test]
    fn the_score_is_a_share_whatever_the_problem_counts_in() {
        let stakes = stakes(ScoreUnit::Points, Some(10.0));
        for (stdout, stderr, expected) in [
            ("1.0\n", "translate:success\n", Decision::accepted()),
            ("0\n", "translate:wrong\n", Decision::wrong("wrong")),
            ("0.5\n", "half\n", partial(Credit::Share(0.5), "half")),
        ] {
            let decided = Cms.interpret(&reply(0, stdout, stderr), &stakes);
            assert_eq!(decided, Ok(expected), "{stdout}");
        }
    }

    #[test]
    fn an_admin_message_is_for_staff_only() {
        for (stderr, for_student, for_staff) in [
            ("no\nADMIN_MESSAGE: it is 7\n", "no", "it is 7"),
            ("no\n ADMIN_MESSAGE:a\nADMIN_MESSAGE: b\n", "no", "a\nb"),
            ("no\nADMIN_MESSAGE: it is\n7\n", "no", "it is\n7"),
            ("ADMIN_MESSAGE: it is 7", "", "it is 7"),
        ] {
            let decision = Cms.interpret(&reply(0, "0", stderr), &Stakes::default());
            let decision = decision.unwrap();
            assert_eq!(decision.message, for_student);
            assert_eq!(decision.staff_message.as_deref(), Some(for_staff));
        }
    }

    #[test]
    fn a_reply_outside_the_protocol_is_a_fault() {
        for (reply, fault) in [
            (reply(1, "1.0", ""), Fault::UnknownExitCode(1)),
            (reply(0, "", "right"), Fault::NotAScore(String::new())),
            (reply(0, "100", ""), Fault::ScoreOutOfRange(100.0)),
        ] {
            assert_eq!(Cms.interpret(&reply, &Stakes::default()), Err(fault));
        }
    }
}
