//! Cases by the two patterns of `[cases]`.

use std::collections::HashSet;
use std::path::Path;

use regex_lite::Regex;

use super::{Contents, walk};
use crate::error::{Context, Error, Result};
use crate::problem::Case;
use crate::problem::settings::Layer;

/// Literal text with a wildcard between each two pieces.
struct Pattern<'a> {
    pieces: Vec<&'a str>,
    regex: Regex,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches("./");
        let wildcard = Regex::new(r"\*\*/|\*\*|\*|\{name\}|\{\}").trying_to("read a pattern")?;
        let pieces: Vec<_> = wildcard.split(text).collect();
        let groups = wildcard.find_iter(text).map(|found| match found.as_str() {
            "**/" => "((?:.*/)?)",
            "*" => "([^/]*)",
            _ => "(.*)",
        });
        let parts = pieces
            .iter()
            .zip(groups.chain([""]))
            .map(|(piece, group)| regex_lite::escape(piece) + group);
        let regex =
            Regex::new(&format!("^{}$", parts.collect::<String>())).trying_to("read a pattern")?;
        Ok(Self { pieces, regex })
    }

    /// The name that `other` has where this pattern has `name`.
    fn translate(&self, name: &str, other: &Self) -> Option<String> {
        let captures = self.regex.captures(name)?;
        let filling = captures
            .iter()
            .skip(1)
            .flatten()
            .map(|found| found.as_str())
            .chain([""]);
        Some(
            other
                .pieces
                .iter()
                .zip(filling)
                .flat_map(|(piece, text)| [*piece, text])
                .collect(),
        )
    }
}

pub fn read(root: &Path, layer: &Layer) -> Result<Contents> {
    let table = &layer.settings.cases;
    let fault = |key, title, help| Error::usage(layer.fault(&["cases", key], title, help));
    let input = Pattern::new(table.input.as_deref().unwrap_or_default())?;
    let expected = Pattern::new(table.expected.as_deref().unwrap_or_default())?;
    if input.pieces.len() != expected.pieces.len() || table.input == table.expected {
        return Err(fault(
            "expected",
            "the two patterns do not pair up",
            "they need the same wildcards, and different text",
        ));
    }
    let mut contents = Contents {
        layout: "laid out by the patterns of [cases]",
        ..Contents::default()
    };
    let entries = walk::files(root, &mut contents)?;
    let pairs: Vec<_> = entries
        .iter()
        .filter_map(|entry| Some((entry, input.translate(&entry.name, &expected)?)))
        .collect();
    // `*.txt` also matches the answers of `*.answer.txt`.
    let answers: HashSet<_> = pairs.iter().map(|(_, answer)| answer.as_str()).collect();
    let mut names = HashSet::new();
    for (entry, answer) in pairs
        .iter()
        .filter(|(entry, _)| !answers.contains(entry.name.as_str()))
    {
        let has_fixed_extension = input.pieces.last().is_some_and(|end| end.contains('.'));
        let name = entry
            .name
            .rsplit_once('.')
            .filter(|_| has_fixed_extension)
            .map_or(&*entry.name, |(stem, _)| stem);
        names.insert(&entry.name);
        contents.cases.push(Case::from_pair(
            name.to_owned(),
            entry.path.clone(),
            root.join(answer),
        )?);
    }
    if contents.cases.is_empty() {
        return Err(fault(
            "input",
            "this pattern matches no file",
            "it is matched against paths from the problem's folder",
        ));
    }
    let is_orphan = |entry: &&walk::Entry| {
        expected.regex.is_match(&entry.name)
            && !answers.contains(entry.name.as_str())
            && !names.contains(&entry.name)
    };
    contents.warnings.extend(walk::orphan_warning(
        &entries.iter().filter(is_orphan).collect::<Vec<_>>(),
    ));
    walk::sort(&mut contents.cases);
    Ok(contents)
}
