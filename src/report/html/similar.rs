//! The pairs that are alike, as a part of the overview or as a page of their own. `similar.js` shows
//! a pair side by side.

use askama::Template;
use serde_json::{Value, json};

use super::{STYLE, script_data};
use crate::error::{Context, Result};
use crate::model::results::{Report, SimilarPair, Similarity};
use crate::report::similar::{groups, stands_out_by};
use crate::report::words::similarity::CAUTION;
use crate::text;

const MOST_MEMBERS: usize = 30;
/// A table has every pair that can be shown side by side, and those among its first rows.
const FIRST_ROWS: usize = 10;

/// It needs `dom.js` before it.
#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "similar.html")]
pub struct SimilarPart<'a> {
    style: &'static str,
    script: &'static str,
    caution: &'static str,
    sections: Vec<Section<'a>>,
    /// The sources and the matching parts, as JSON for the script.
    data: String,
}

struct Section<'a> {
    similarity: &'a Similarity,
    tables: Vec<Table>,
}

struct Table {
    heading: String,
    rows: Vec<Row>,
    left_out: usize,
}

struct Row {
    a: String,
    b: String,
    score: f64,
    stands_out_by: Option<f64>,
    quirks: Vec<String>,
    /// Its position in the script's data, where it has parts to show.
    position: Option<usize>,
}

/// What the script needs.
#[derive(Default)]
struct Data {
    pairs: Vec<Value>,
    authors: Vec<Value>,
}

impl<'a> SimilarPart<'a> {
    /// `None` where nothing was compared.
    pub fn of(report: &'a Report) -> Option<Self> {
        if report.similarity.is_empty() {
            return None;
        }
        let mut data = Data::default();
        let sections = report
            .similarity
            .iter()
            .map(|it| data.section(it))
            .collect();
        Some(Self {
            style: include_str!("similar.css"),
            script: include_str!("similar.js"),
            caution: CAUTION,
            sections,
            data: script_data(&json!({ "pairs": data.pairs, "authors": data.authors })),
        })
    }
}

impl Data {
    fn section<'a>(&mut self, similarity: &'a Similarity) -> Section<'a> {
        let mut tables = Vec::new();
        for group in groups(similarity) {
            let members =
                text::some_of(group.members.iter().map(ToString::to_string), MOST_MEMBERS);
            let heading = format!("Group {}: {members}", group.number);
            tables.push(self.table(heading, similarity, &group.pairs));
        }
        let others = similarity.pairs.iter().filter(|it| it.group.is_none());
        let others: Vec<_> = others.collect();
        if !others.is_empty() {
            let heading = "Pairs that do not stand out".to_owned();
            tables.push(self.table(heading, similarity, &others));
        }
        for author in &similarity.authors {
            let sources = author.sources.iter();
            let sources = sources.map(|it| json!({ "name": it.name, "text": it.text }));
            let sources: Vec<_> = sources.collect();
            self.authors
                .push(json!({ "name": author.to_string(), "sources": sources }));
        }
        Section { similarity, tables }
    }

    /// The authors of `similarity` are still to be added.
    fn table(&mut self, heading: String, similarity: &Similarity, pairs: &[&SimilarPair]) -> Table {
        let mut rows = Vec::new();
        for (rank, pair) in pairs.iter().enumerate() {
            if pair.parts.is_empty() && rank >= FIRST_ROWS {
                continue;
            }
            let quirks: Vec<_> = pair.quirks.iter().map(ToString::to_string).collect();
            let mut position = None;
            if !pair.parts.is_empty() {
                position = Some(self.pairs.len());
                self.pairs.push(json!({
                    "a": self.authors.len() + pair.a,
                    "b": self.authors.len() + pair.b,
                    "score": pair.score,
                    "quirks": quirks,
                    "parts": pair.parts,
                }));
            }
            rows.push(Row {
                a: similarity.authors[pair.a].to_string(),
                b: similarity.authors[pair.b].to_string(),
                score: pair.score,
                stands_out_by: stands_out_by(similarity, pair),
                quirks,
                position,
            });
        }
        Table {
            heading,
            left_out: pairs.len() - rows.len(),
            rows,
        }
    }
}

#[derive(Template)]
#[template(config = "src/report/html/askama.toml", path = "similar_page.html")]
struct SimilarPage<'a> {
    style: &'a str,
    script: &'a str,
    part: SimilarPart<'a>,
}

pub fn page(part: SimilarPart<'_>) -> Result<String> {
    let page = SimilarPage {
        style: STYLE,
        script: include_str!("dom.js"),
        part,
    };
    page.render().trying_to("write HTML")
}
