//! What every report of a comparison shows: its groups, and its pairs as rows.

use std::collections::BTreeMap;

use crate::model::results::{Author, Report, SimilarPair, Similarity};

const COLUMNS: [&str; 8] = [
    "a",
    "b",
    "score",
    "stands_out_by",
    "group",
    "evidence",
    "a_id",
    "b_id",
];

/// Hand-ins that are linked by pairs that stand out.
pub struct Group<'a> {
    pub number: usize,
    pub members: Vec<&'a Author>,
    /// The most alike first.
    pub pairs: Vec<&'a SimilarPair>,
}

/// In the order of their best pairs.
pub fn groups(similarity: &Similarity) -> Vec<Group<'_>> {
    let mut by_number: BTreeMap<usize, Vec<&SimilarPair>> = BTreeMap::new();
    for pair in &similarity.pairs {
        if let Some(number) = pair.group {
            by_number.entry(number).or_default().push(pair);
        }
    }
    let mut groups = Vec::new();
    for (number, pairs) in by_number {
        let mut members: Vec<usize> = pairs.iter().flat_map(|it| [it.a, it.b]).collect();
        members.sort_unstable();
        members.dedup();
        let members = members.into_iter().map(|it| &similarity.authors[it]);
        groups.push(Group {
            number,
            members: members.collect(),
            pairs,
        });
    }
    groups
}

/// How many of the class's spreads a pair is above the typical one, to one decimal.
pub fn stands_out_by(similarity: &Similarity, pair: &SimilarPair) -> Option<f64> {
    Some((similarity.spread?.distance(pair.score) * 10.0).round() / 10.0)
}

/// The table for a spreadsheet, with its header.
pub fn rows(report: &Report) -> Vec<Vec<String>> {
    let mut rows = vec![COLUMNS.map(String::from).to_vec()];
    for similarity in &report.similarity {
        for pair in &similarity.pairs {
            let (a, b) = (&similarity.authors[pair.a], &similarity.authors[pair.b]);
            let quirks: Vec<_> = pair.quirks.iter().map(ToString::to_string).collect();
            let distance = stands_out_by(similarity, pair);
            rows.push(vec![
                a.label(),
                b.label(),
                pair.score.to_string(),
                distance.map(|it| it.to_string()).unwrap_or_default(),
                pair.group.map(|it| it.to_string()).unwrap_or_default(),
                quirks.join("; "),
                a.student.lms_id.clone().unwrap_or_default(),
                b.student.lms_id.clone().unwrap_or_default(),
            ]);
        }
    }
    rows
}
