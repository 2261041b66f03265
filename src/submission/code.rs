//! A rough look at source text, for the few questions that come before a compiler sees it.

use std::sync::LazyLock;

use regex_lite::Regex;

/// `text` with its comments blanked, and its string literals too unless `keep_strings`.
/// Line numbers stay as they were.
pub fn without_comments(text: &str, line_comment: &str, keep_strings: bool) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let until =
            |skip: usize, end: &str| rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len());
        let (length, is_kept) = if rest.starts_with(line_comment) {
            (until(0, "\n"), false)
        } else if line_comment == "//" && rest.starts_with("/*") {
            (until(2, "*/"), false)
        } else if rest.starts_with("\"\"\"") {
            (until(3, "\"\"\""), keep_strings)
        } else if let Some(length) = literal_length(rest) {
            (length, keep_strings)
        } else {
            (first.len_utf8(), true)
        };
        let (piece, after) = rest.split_at(length);
        if is_kept {
            code.push_str(piece);
        } else {
            code.push(' ');
            code.extend(piece.matches('\n'));
        }
        rest = after;
    }
    code
}

/// The length of the quoted text at the start of `text`, if it ends on its line.
fn literal_length(text: &str) -> Option<usize> {
    let quote = *text.as_bytes().first().filter(|first| b"\"'".contains(first))?;
    let mut escaped = true;
    let end = text.bytes().take_while(|byte| *byte != b'\n').position(|byte| {
        let closes = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map(|end| end + 1)
}

/// The files that `#include` lines name.
pub fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let target = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        target.strip_prefix(['"', '<'])?.split(['"', '>']).next()
    })
}

/// Java's public top-level type, after which its file must be named.
pub fn public_type(text: &str) -> Option<String> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bpublic\s[^;]*?\b(?:class|interface|enum|record)\s+([^\s<(;]+)").expect("the pattern is valid")
    });
    let mut depth = 0_usize;
    let top_level = |character| {
        let was_inside = depth > 0;
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        (!was_inside).then_some(if depth > 0 { ';' } else { character })
    };
    let outline: String = without_comments(text, "//", false).chars().filter_map(top_level).collect();
    let name = DECLARATION.captures(&outline)?.get(1)?.as_str();
    (name.len() < 200 && !name.contains(['/', '\0'])).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_type_is_not_one_in_a_comment_a_string_or_another_class() {
        let source = "// public class A\nclass B { public static class C {} String s = \"} public class D\"; char c = '}'; }\n\
                      /* public class E */ public final class 미로<T>{}";
        assert_eq!(public_type(source).as_deref(), Some("미로"));
        assert_eq!(public_type("class Main { public class Inner {} }"), None);
    }
}
