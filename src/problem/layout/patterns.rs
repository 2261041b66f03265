//! Cases by the two patterns of `[cases]`.

use std::collections::HashSet;
use std::path::Path;

use regex_lite::Regex;

use super::walk::{self, Entry};
use super::{Contents, Layout};
use crate::error::{Context, Error, Result};
use crate::problem::Case;
use crate::problem::settings::{Layer, Layers};

/// Finds `**/`, `**`, `*`, `{name}` and `{}`.
const WILDCARD: &str = r"\*\*/|\*\*|\*|\{name\}|\{\}";

/// The layout of a problem whose settings say where its cases are.
pub struct Patterns;

impl Layout for Patterns {
    fn recognises(&self, _root: &Path, layers: &Layers) -> bool {
        layer_with_patterns(layers).is_some()
    }

    fn is_package(&self) -> bool {
        false
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let Some(layer) = layer_with_patterns(layers) else {
            return Err(Error::internal("no settings have a [cases] table"));
        };
        let table = &layer.settings.cases;
        let input = Pattern::new(table.input.as_deref().unwrap_or_default())?;
        let expected = Pattern::new(table.expected.as_deref().unwrap_or_default())?;
        if input.pieces.len() != expected.pieces.len() || table.input == table.expected {
            return Err(Error::usage(layer.fault(
                &["cases", "expected"],
                "the two patterns do not pair up",
                "they need the same wildcards, and different text",
            )));
        }

        let listing = walk::list(root)?;
        let Pairing { pairs, orphans } = pair_up(&listing.files, &input, &expected);
        if pairs.is_empty() {
            return Err(Error::usage(layer.fault(
                &["cases", "input"],
                "this pattern matches no file",
                "it is matched against paths from the problem's folder",
            )));
        }
        let mut cases = Vec::new();
        for pair in pairs {
            let name = input.case_name(&pair.input.name).to_owned();
            let answer = root.join(pair.answer);
            cases.push(Case::from_pair(name, pair.input.path.clone(), answer)?);
        }
        walk::sort(&mut cases);
        Ok(Contents {
            layout_name: "laid out by the patterns of [cases]",
            cases,
            warnings: walk::orphan_warnings(&orphans),
            linked: listing.linked,
            ..Contents::default()
        })
    }
}

fn layer_with_patterns(layers: &Layers) -> Option<&Layer> {
    let (_, layer) = layers.find(|it| it.cases.input.as_ref())?;
    Some(layer)
}

/// An input, and the name of its expected output, which need not exist.
struct Pair<'a> {
    input: &'a Entry,
    answer: String,
}

/// What the names of some files come to.
struct Pairing<'a> {
    pairs: Vec<Pair<'a>>,
    /// The expected outputs without an input.
    orphans: Vec<&'a Entry>,
}

/// Goes by names alone, and reads no file.
fn pair_up<'a>(files: &'a [Entry], input: &Pattern<'_>, expected: &Pattern<'_>) -> Pairing<'a> {
    let mut pairs = Vec::new();
    let mut others = Vec::new();
    for file in files {
        match input.translate(&file.name, expected) {
            Some(answer) => pairs.push(Pair {
                input: file,
                answer,
            }),
            None => others.push(file),
        }
    }
    let answers: HashSet<String> = pairs.iter().map(|pair| pair.answer.clone()).collect();
    // `*.txt` also matches the answers of `*.answer.txt`.
    pairs.retain(|pair| !answers.contains(&pair.input.name));
    let orphans = others
        .into_iter()
        .filter(|file| expected.regex.is_match(&file.name) && !answers.contains(&file.name))
        .collect();
    Pairing { pairs, orphans }
}

/// Literal text with a wildcard between each two pieces.
struct Pattern<'a> {
    pieces: Vec<&'a str>,
    /// Matches a whole name, with one group for each wildcard.
    regex: Regex,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let text = text.trim_start_matches("./");
        let wildcard = Regex::new(WILDCARD).trying_to("read a pattern")?;
        let pieces: Vec<&str> = wildcard.split(text).collect();
        let mut wildcards = wildcard.find_iter(text);
        let mut regex = String::new();
        for piece in &pieces {
            regex += &regex_lite::escape(piece);
            if let Some(found) = wildcards.next() {
                regex += match found.as_str() {
                    "**/" => "((?:.*/)?)",
                    "*" => "([^/]*)",
                    _ => "(.*)",
                };
            }
        }
        let regex = Regex::new(&format!("^{regex}$")).trying_to("read a pattern")?;
        Ok(Self { pieces, regex })
    }

    /// The name that `other` has where this pattern has `name`, if it matches that.
    fn translate(&self, name: &str, other: &Pattern<'_>) -> Option<String> {
        let captures = self.regex.captures(name)?;
        let mut translated = String::new();
        for (index, piece) in other.pieces.iter().enumerate() {
            translated += piece;
            // Group 0 is the whole name.
            if let Some(filling) = captures.get(index + 1) {
                translated += filling.as_str();
            }
        }
        Some(translated)
    }

    /// An extension is left out if the pattern fixes it, as it then tells no two cases apart.
    fn case_name<'n>(&self, file_name: &'n str) -> &'n str {
        let fixes_extension = self.pieces.last().is_some_and(|end| end.contains('.'));
        match file_name.rsplit_once('.') {
            Some((stem, _)) if fixes_extension => stem,
            _ => file_name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern<'_> {
        Pattern::new(text).unwrap()
    }

    #[test]
    fn wildcards_stand_for_the_same_text_in_both_patterns() {
        for (input, expected, name, answer) in [
            ("q*.txt", "a*.txt", "q12.txt", Some("a12.txt")),
            ("./q/*", "./a/*", "q/1", Some("a/1")),
            ("*/q*", "*/a*", "big/q1", Some("big/a1")),
            ("**/*.q", "**/*.a", "x/y/1.q", Some("x/y/1.a")),
            ("**/*.q", "**/*.a", "1.q", Some("1.a")),
            ("q/**", "a/**", "q/x/1", Some("a/x/1")),
            ("{name}.q", "{}.a", "x/1.q", Some("x/1.a")),
            ("q(*)", "a(*)", "q(1)", Some("a(1)")),
            ("*.q", "*.a", "x/1.q", None),
            ("*.q", "*.a", "1xq", None),
            ("*.q", "*.a", "1.q.bak", None),
        ] {
            let found = pattern(input).translate(name, &pattern(expected));
            assert_eq!(found.as_deref(), answer, "{input} on {name}");
        }
    }

    #[test]
    fn a_case_is_named_without_an_extension_that_the_pattern_fixes() {
        for (input, file, name) in [
            ("q*.txt", "q1.txt", "q1"),
            ("q/*", "q/1.txt", "q/1.txt"),
            ("input.*", "input.1", "input.1"),
        ] {
            assert_eq!(pattern(input).case_name(file), name, "{input}");
        }
    }

    #[test]
    fn an_answer_that_matches_the_input_pattern_is_no_input() {
        let files = walk::entries_named("1.txt 1.answer.txt");
        let pairing = pair_up(&files, &pattern("*.txt"), &pattern("*.answer.txt"));
        let inputs: Vec<_> = pairing.pairs.iter().map(|it| &it.input.name).collect();
        assert_eq!(inputs, ["1.txt"]);
    }

    #[test]
    fn an_answer_without_an_input_is_an_orphan() {
        let files = walk::entries_named("q1 a1 a2 notes");
        let pairing = pair_up(&files, &pattern("q*"), &pattern("a*"));
        let orphans: Vec<_> = pairing.orphans.iter().map(|it| &it.name).collect();
        assert_eq!(orphans, ["a2"]);
    }
}
