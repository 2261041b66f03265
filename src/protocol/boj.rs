//! Baekjoon's special judges: exit code 0 accepts, and any other rejects.

use super::{Argument, Convention, Decision, Fault, Reply, Stakes};

pub struct Boj;

impl Convention for Boj {
    fn arguments(&self) -> &'static [Argument] {
        &[Argument::Input, Argument::Answer, Argument::Output]
    }

    fn interpret(&self, reply: &Reply, _: &Stakes) -> Result<Decision, Fault> {
        if reply.exit_code == 0 {
            return Ok(Decision::accepted());
        }
        let message = format!("{}{}", reply.stdout, reply.stderr);
        Ok(Decision::wrong(&message))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::reply;
    use super::*;

    #[test]
    fn the_exit_code_decides_and_both_streams_explain() {
        for (reply, expected) in [
            (reply(0, "0", "wrong"), Decision::accepted()),
            (reply(1, "", ""), Decision::wrong("")),
            (reply(42, "why\n", ""), Decision::wrong("why")),
            (reply(3, "one\n", "two\n"), Decision::wrong("one\ntwo")),
        ] {
            let decided = Boj.interpret(&reply, &Stakes::default());
            assert_eq!(decided, Ok(expected), "{reply:?}");
        }
    }
}
