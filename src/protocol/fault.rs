//! The ways in which a reply can lie outside its protocol.

/// A checker's or interactor's own failure. Its text continues "the checker check.cpp …".
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("exited with code {0}, which its protocol does not have")]
    UnknownExitCode(i32),
    #[error("reported its own failure")]
    OwnFailure,
    #[error("gave `{0}` where a score belongs")]
    NotAScore(String),
    #[error("gave the score {0}, which is out of range")]
    ScoreOutOfRange(f64),
    #[error(
        "gave points ({0}) on a test that is worth none, which gradekit does not support; set the test's `points` to the most that it can earn"
    )]
    PointsOutOfNone(f64),
    #[error("wrote no {file}")]
    MissingScore { file: &'static str },
    #[error("wrote both {first} and {second}")]
    TwoScores {
        first: &'static str,
        second: &'static str,
    },
    #[error("wrote a score, but the problem is not scored by its validator")]
    ForbiddenScore,
    #[error("gave part of the points in a pass-fail group")]
    PartialInPassFail,
    #[error("rejected the output, yet wrote a score")]
    ScoreAfterRejection,
    #[error("rejected the output, yet asked for another pass")]
    PassAfterRejection,
    #[error("asked for another pass, but the problem is not multi-pass")]
    PassInSinglePass,
}
