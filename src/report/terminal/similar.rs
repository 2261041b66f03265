//! The pairs of hand-ins that are alike.

use super::{BOLD, DIM, Page, paint};
use crate::model::results::{Report, SimilarPair, Similarity};
use crate::report::similar::{self, Group};
use crate::report::words::similarity::CAUTION;
use crate::text;

/// The exports have them all.
const MOST_GROUPS: usize = 20;
const MOST_PAIRS_OF_A_GROUP: usize = 5;
const MOST_OTHER_PAIRS: usize = 20;
const MOST_MEMBERS: usize = 12;
const MOST_QUIRKS: usize = 3;

impl Page {
    pub fn similarity(&mut self, report: &Report) {
        for similarity in &report.similarity {
            self.gap();
            let label = match &similarity.problem {
                Some(problem) if report.similarity.len() > 1 => {
                    format!("similarity on {}: ", text::one_line(problem))
                }
                _ => "similarity: ".to_owned(),
            };
            self.prose(&label, BOLD, &similarity.headline());
            self.prose("", DIM, &similarity.remarks().join(" "));
            let groups = similar::groups(similarity);
            for group in groups.iter().take(MOST_GROUPS) {
                self.group(similarity, group);
            }
            self.more(groups.len(), MOST_GROUPS, "more group");

            let others = similarity.pairs.iter().filter(|it| it.group.is_none());
            let others: Vec<_> = others.collect();
            if !others.is_empty() {
                self.gap();
                self.line(paint(BOLD, "pairs that do not stand out"));
                self.pairs(similarity, &others, MOST_OTHER_PAIRS);
            }
            let left_out = similarity.left_out.iter();
            let left_out = left_out.map(|it| format!("{}: {}", it.path, it.reason));
            self.section("not compared", left_out);
        }
        if report.similarity.iter().any(|it| !it.pairs.is_empty()) {
            self.gap();
            self.prose("", DIM, CAUTION);
        }
    }

    fn group(&mut self, similarity: &Similarity, group: &Group<'_>) {
        self.gap();
        let members = group.members.iter().map(ToString::to_string);
        let label = format!("group {}: ", group.number);
        self.prose(&label, BOLD, &text::some_of(members, MOST_MEMBERS));
        self.pairs(similarity, &group.pairs, MOST_PAIRS_OF_A_GROUP);
    }

    fn pairs(&mut self, similarity: &Similarity, pairs: &[&SimilarPair], most: usize) {
        for pair in pairs.iter().take(most) {
            let authors = &similarity.authors;
            let mut line = format!("{} and {}", authors[pair.a], authors[pair.b]);
            if let Some(distance) = similar::stands_out_by(similarity, pair) {
                line += &format!(", {distance:.0} spreads above the typical pair");
            }
            for quirk in pair.quirks.iter().take(MOST_QUIRKS) {
                line += &format!("\nboth have {quirk}");
            }
            self.prose(&format!("  {:.2}  ", pair.score), BOLD, &line);
        }
        self.more(pairs.len(), most, "more pair");
    }

    fn more(&mut self, count: usize, shown: usize, noun: &str) {
        if count > shown {
            let rest = text::count(count - shown, noun);
            self.line(paint(DIM, format!("  and {rest}, in the exports")));
        }
    }
}
