//! The words for what a search found, or did not.

use std::fmt;

use crate::model::results::{Basis, Counterexample, Unexplained};

impl fmt::Display for Basis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Case => "This input is one of the problem's cases.",
            Self::Generator => "The problem's generator made this input.",
            Self::Validator => "The problem's validator accepts this input.",
            Self::Format => "This input fits the problem's input.format.",
            Self::Inferred => {
                "This input fits a format that was inferred from the problem's inputs. Check \
                 that the task allows it."
            }
            Self::Edited => {
                "This input is a case with values from other cases in it. Check that the task \
                 allows it."
            }
            Self::Beyond => {
                "This input goes beyond what the cases show, so students do not see it. If the \
                 task allows it, save it as a case or write input.format."
            }
        })
    }
}

impl Counterexample {
    /// The basis, where a reader has to know that it is a guess.
    pub fn guessed_basis(&self) -> Option<Basis> {
        self.basis.filter(|basis| basis.is_guessed())
    }
}

impl fmt::Display for Unexplained {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Unsupported => "the problem cannot be searched",
            Self::NoFailingRun => "there is no failing run to start from",
            Self::NotFound => "no input that was tried gives the same verdict",
            Self::OutOfTime => "the time ran out; raise --budget",
            Self::Secret => "the only input found is a secret case, or close to one",
            Self::Beyond => {
                "the only input found goes beyond what the cases show; if the task allows it, \
                 save it as a case or write input.format"
            }
            Self::SearchFailed => "the search failed",
        })
    }
}
