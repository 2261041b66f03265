//! A comparison of hand-ins, to format 1 and from it.

use super::files::{read_source, read_unassigned, write_source, write_unassigned};
use super::json::{ComparedHandIn, Comparison, SimilarPair};
use crate::model::results as model;
use crate::report::similar::stands_out_by;

/// The pairs of all comparisons, the most alike first. `None` where nothing was compared.
pub fn write_pairs(all: &[model::Similarity]) -> Option<Vec<SimilarPair>> {
    let mut pairs = Vec::new();
    for (comparison, similarity) in all.iter().enumerate() {
        pairs.extend(similarity.pairs.iter().map(|pair| SimilarPair {
            a: similarity.authors[pair.a].label(),
            b: similarity.authors[pair.b].label(),
            score: pair.score,
            problem: similarity.problem.clone(),
            stands_out_by: stands_out_by(similarity, pair),
            group: pair.group,
            evidence: pair.quirks.clone(),
            parts: pair.parts.clone(),
            comparison,
            hand_ins: [pair.a, pair.b],
        }));
    }
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    (!all.is_empty()).then_some(pairs)
}

pub fn write_comparison(similarity: &model::Similarity) -> Comparison {
    let hand_in = |author: &model::Author| ComparedHandIn {
        student: author.student.name.clone(),
        student_id: author.student.lms_id.clone(),
        team: author.team.clone(),
        earlier: author.earlier.clone(),
        sources: author.sources.iter().map(write_source).collect(),
    };
    Comparison {
        problem: similarity.problem.clone(),
        compared: similarity.compared,
        too_short: similarity.too_short,
        spread: similarity.spread,
        threshold: similarity.threshold,
        hand_ins: similarity.authors.iter().map(hand_in).collect(),
        left_out: similarity.left_out.iter().map(write_unassigned).collect(),
    }
}

/// A pair whose hand-ins are not there, as in a file that was edited, is left out.
pub fn read(comparisons: Vec<Comparison>, pairs: Vec<SimilarPair>) -> Vec<model::Similarity> {
    let mut all: Vec<_> = comparisons.into_iter().map(read_comparison).collect();
    for pair in pairs {
        let [a, b] = pair.hand_ins;
        if let Some(similarity) = all.get_mut(pair.comparison)
            && a.max(b) < similarity.authors.len()
        {
            similarity.pairs.push(model::SimilarPair {
                a,
                b,
                score: pair.score,
                group: pair.group,
                quirks: pair.evidence,
                parts: pair.parts,
            });
        }
    }
    all
}

fn read_comparison(comparison: Comparison) -> model::Similarity {
    let author = |hand_in: ComparedHandIn| model::Author {
        student: model::StudentId {
            name: hand_in.student,
            lms_id: hand_in.student_id,
        },
        team: hand_in.team,
        earlier: hand_in.earlier,
        sources: hand_in.sources.into_iter().map(read_source).collect(),
    };
    model::Similarity {
        problem: comparison.problem,
        compared: comparison.compared,
        too_short: comparison.too_short,
        spread: comparison.spread,
        threshold: comparison.threshold,
        authors: comparison.hand_ins.into_iter().map(author).collect(),
        pairs: Vec::new(),
        left_out: comparison
            .left_out
            .into_iter()
            .map(read_unassigned)
            .collect(),
    }
}
