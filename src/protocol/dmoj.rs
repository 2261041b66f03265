//! DMOJ's own checkers and interactors: exit code 0 accepts, and 1 rejects.

use super::{Argument, Convention, Decision, Fault, Reply, Stakes};

pub enum Dmoj {
    Checker,
    Interactor,
}

impl Convention for Dmoj {
    fn arguments(&self) -> &'static [Argument] {
        match self {
            Self::Checker => &[Argument::Input, Argument::Output, Argument::Answer],
            Self::Interactor => &[Argument::Input, Argument::Answer],
        }
    }

    fn interpret(&self, reply: &Reply, _: &Stakes) -> Result<Decision, Fault> {
        match (reply.exit_code, self) {
            (0, _) => Ok(Decision::accepted()),
            (1, Self::Checker) => {
                Ok(Decision::wrong(&reply.stdout).with_staff_message(&reply.stderr))
            }
            (1, Self::Interactor) => Ok(Decision::wrong(&reply.stderr)),
            (other, _) => Err(Fault::UnknownExitCode(other)),
        }
    }
}
