//! A rough look at source text, for the few questions that come before a compiler sees it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::SourceFile;

/// `text` with its comments blanked, and its string literals too unless `keep_strings`.
/// Line numbers stay as they were.
pub fn without_comments(text: &str, line_comment: &str, keep_strings: bool) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let until = |skip: usize, end: &str| {
            rest[skip..]
                .find(end)
                .map_or(rest.len(), |found| skip + found + end.len())
        };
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
    let quote = *text
        .as_bytes()
        .first()
        .filter(|first| b"\"'".contains(first))?;
    let mut escaped = true;
    let end = text
        .bytes()
        .take_while(|byte| *byte != b'\n')
        .position(|byte| {
            let closes = byte == quote && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
    end.map(|end| end + 1)
}

/// The files that `#include` lines name.
pub fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let target = line
            .trim_start()
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix("include")?
            .trim_start();
        target.strip_prefix(['"', '<'])?.split(['"', '>']).next()
    })
}

/// A string literal that looks like a file's name.
pub struct NamedPath {
    pub line: usize,
    pub path: String,
    /// It is opened for reading, under no condition that we can see.
    pub is_always_opened: bool,
}

pub fn paths(file: &SourceFile) -> Vec<NamedPath> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"["']([^"'\n]*\.\w{1,4})["']"#,
            r"\b(freopen|fopen)(_s)?\b.*\x22rt?\x22|\bifstream\b|\.open\(|\bos\.Open\b",
            r"\bif\b|\bONLINE_JUDGE\b|\bLOCAL\b|\bDEBUG\b",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [literal, opens, condition] = &*PATTERNS;
    let code = without_comments(
        &file.text,
        if file.name.to_lowercase().ends_with(".py") {
            "#"
        } else {
            "//"
        },
        true,
    );
    let (mut found, mut depth, mut before) = (Vec::new(), 0_usize, "");
    for (index, line) in code.lines().map(str::trim_start).enumerate() {
        depth = (depth + usize::from(line.starts_with("#if")))
            .saturating_sub(line.starts_with("#endif").into());
        let is_import =
            line.contains("require(") && !line.contains("read") || line.starts_with("#include");
        let is_guarded = depth > 0 || condition.is_match(line) || condition.is_match(before);
        let is_always_opened = !is_guarded && opens.is_match(line);
        found.extend(
            literal
                .captures_iter(line)
                .filter(|_| !is_import)
                .map(|path| NamedPath {
                    line: index + 1,
                    path: path[1].to_owned(),
                    is_always_opened,
                }),
        );
        before = line;
    }
    found
}

/// Java's public top-level type, after which its file must be named.
pub fn public_type(text: &str) -> Option<String> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bpublic\s[^;]*?\b(?:class|interface|enum|record)\s+([^\s<(;]+)")
            .expect("the pattern is valid")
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
    let outline: String = without_comments(text, "//", false)
        .chars()
        .filter_map(top_level)
        .collect();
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
