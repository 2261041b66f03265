//! Forbidden and required names. They are looked for among tokens, and so never in a comment, a
//! string or a longer name.

use super::OwnSources;
use crate::language::{Language, Token, TokenKind};
use crate::model::results::{Place, RuleBreach};
use crate::problem::RuleTable;

pub fn breach(rule: &RuleTable, sources: &OwnSources) -> Option<RuleBreach> {
    for name in &rule.forbid {
        if let Some(place) = first_use(name, sources) {
            let name = name.clone();
            return Some(RuleBreach::Forbidden { name, place });
        }
    }
    let mut required = rule.require.iter();
    let name = required.find(|name| first_use(name, sources).is_none())?;
    Some(RuleBreach::Required { name: name.clone() })
}

fn code<'t>(language: &Language, text: &'t str) -> Vec<Token<'t>> {
    let is_code = |token: &Token<'_>| !matches!(token.kind, TokenKind::Space | TokenKind::Comment);
    language.tokens(text).filter(is_code).collect()
}

/// `name` may be several tokens, such as `std::sort`, with any white space between them.
fn first_use(name: &str, sources: &OwnSources) -> Option<Place> {
    for (language, file) in sources {
        let wanted = code(language, name);
        if wanted.is_empty() {
            continue;
        }
        let tokens = code(language, &file.text);
        let is_wanted = |run: &&[Token<'_>]| run.iter().zip(&wanted).all(|(a, b)| a.text == b.text);
        if let Some(run) = tokens.windows(wanted.len()).find(is_wanted) {
            return Some(Place {
                file: file.name.clone(),
                line: run[0].line as u32,
            });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{SourceFile, built_in};

    #[test]
    fn a_name_is_found_only_as_whole_tokens_of_code() {
        for (language, name, text, line) in [
            (
                "python",
                "sorted",
                "# sorted\nx = 'sorted'\ny = sorted(x)",
                Some(3),
            ),
            ("python", "sort", "def merge_sort(a):\n  '''sort'''", None),
            ("python", ".sort", "def sort(a): pass\na . sort()", Some(2)),
            (
                "cpp",
                "std::sort",
                "/* std::sort */ std ::\n sort(a, b);",
                Some(1),
            ),
            ("cpp", "sort", "auto s = R\"(sort)\";", None),
            ("c", "#include <string.h>", "\n# include<string.h>", Some(2)),
            (
                "java",
                "Arrays.sort",
                "Arrays.sorted(a); MyArrays.sort(a);",
                None,
            ),
        ] {
            let sources = [(built_in(language), SourceFile::unit("a", text))];
            let found = first_use(name, &sources).map(|place| place.line);
            assert_eq!(found, line, "{name} in {text}");
        }
    }
}
