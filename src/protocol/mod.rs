//! How checkers and interactors are called, and what their answers mean.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a checker or interactor is called, and how it answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Boj,
    Cms,
}

/// What a checker's score means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum ScoreUnit {
    /// From 0 to 1.
    #[default]
    Share,
    Percent,
    /// Out of the case's `max_points`.
    Points,
    /// The same, and every accepted output gets one.
    RequiredPoints,
    /// The format allows none here.
    Forbidden,
}
