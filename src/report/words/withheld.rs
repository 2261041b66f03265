//! What is withheld from a student, in words for the student and for the TA.

use std::fmt;

use crate::model::Secrecy;
use crate::report::withheld::Withheld;

impl fmt::Display for Withheld {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.secrecy, self.failures) {
            (Secrecy::NothingRevealed, _) => {
                out.write_str("All cases of this problem are secret")?;
            }
            (Secrecy::NoSamples, _) => {
                out.write_str("This problem has no samples, so all its cases are secret")?;
            }
            (Secrecy::SecretCases, 1) => out.write_str("This case is secret")?,
            (Secrecy::SecretCases, count) => write!(out, "These {count} cases are secret")?,
        }
        out.write_str(
            ": the input, the expected output and what your program printed are withheld.",
        )
    }
}

/// Why some students see no input, and how staff can change that.
pub(super) fn cause_and_cure(secrecy: Secrecy, may_explain: bool) -> String {
    let (cause, cure) = match secrecy {
        Secrecy::SecretCases => (
            "they fail only secret cases",
            "add a sample that they fail, or set reveal = \"all\"",
        ),
        Secrecy::NoSamples => (
            "it has no samples",
            "move some cases into sample/, or set reveal = \"all\"",
        ),
        Secrecy::NothingRevealed => ("no case is revealed", "set reveal = \"samples\" or \"all\""),
    };
    if may_explain {
        format!("{cause}; try --explain, or {cure} under [report]")
    } else {
        format!("{cause}; {cure} under [report]")
    }
}
