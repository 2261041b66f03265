//! Which hand-ins are alike. It is evidence for staff, and bears on no mark.

use super::{SourceText, StudentId, Unassigned};
use crate::model::likeness::{MatchingPart, SharedQuirk, Spread};

/// The comparison of the hand-ins for one problem.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Similarity {
    /// `None` where hand-ins were compared without a problem.
    pub problem: Option<String>,
    /// How many hand-ins had code, those of earlier downloads included.
    pub compared: usize,
    /// How many of them have too little of their own for a likeness to mean anything.
    pub too_short: usize,
    /// `None` where there are too few hand-ins to tell.
    pub spread: Option<Spread>,
    /// A pair stands out from this score on.
    pub threshold: f64,
    /// Those that are in a pair.
    pub authors: Vec<Author>,
    /// The most alike first.
    pub pairs: Vec<SimilarPair>,
    /// Files that were not compared, or only in part.
    pub left_out: Vec<Unassigned>,
}

/// Whose a compared hand-in is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Author {
    /// For a team's work, its first member.
    pub student: StudentId,
    pub team: Option<String>,
    /// The earlier download that it is from.
    pub earlier: Option<String>,
    /// Only where a pair with `parts` shows them.
    pub sources: Vec<SourceText>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SimilarPair {
    /// Positions among the authors.
    pub a: usize,
    pub b: usize,
    /// From 0 to 1.
    pub score: f64,
    /// Pairs that stand out and share a hand-in have one number, from 1. Other pairs have none.
    pub group: Option<usize>,
    /// The most telling first. Like `parts`, they are worked out only for the pairs of the page.
    pub quirks: Vec<SharedQuirk>,
    pub parts: Vec<MatchingPart>,
}
