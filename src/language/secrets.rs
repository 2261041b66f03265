//! Keeping the staff's source out of what compilers and runtimes say.
//!
//! A message keeps its places and its complaints. It loses the lines that it quotes from the
//! staff's files, and any stretch of their code inside a complaint.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::SourceFile;
use crate::text::pattern;

/// A staff file is shown in this folder, since a student's file may have its name.
pub const STAFF_FOLDER: &str = "staff/";
/// So many pieces in a row are code. Fewer are a name, which the student needs to know.
const STRETCH: usize = 4;
/// A stretch with no other words is part of a signature, which the student needs too.
const TYPE_WORDS: [&str; 15] = [
    "int", "long", "short", "char", "bool", "float", "double", "void", "const", "unsigned", "std",
    "vector", "string", "String", "size_t",
];
/// Marks a warning that names something of the staff's, and that no student can act on.
const UNUSED: &str = "[-Wunused";
const HIDDEN: &str = "…";

/// A file's name where it is given as a place, and then what follows it.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([^\s"'`(),:]+\.[\w+]+)(", line \d|:\d|\(\d+,|:\(|: In )"#));
/// A quoted line with its number in front, or one that a compiler suggests in its place.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\s>]*\d+ +[|+~-](?: |$)(.*)"));
/// What points into the line above, and then any label.
static POINTER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:\|[\s|^~_+-]*(.*)|[\s^~]*\^[\s^~]*)$"));
/// A word, a number or a symbol.
static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+|\S"));
static LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]+"|\b\d{3,}\b"#));

/// The files of a program, by whose they are.
#[derive(Debug, Clone, Default)]
pub struct Secrets {
    staffs: Vec<StaffFile>,
    /// The student's files, as messages call them.
    own_names: Vec<String>,
    /// The student's code, without white space.
    own_code: String,
}

#[derive(Debug, Clone)]
struct StaffFile {
    /// As messages call it.
    name: String,
    shown_as: String,
    text: String,
}

/// Whose file the last place in a message was in.
#[derive(Clone, Copy, PartialEq)]
enum Whose {
    NoPlaceYet,
    Staffs,
    Others,
}

impl Secrets {
    /// `staged` starts with the `originals`, under the names that messages use.
    pub fn of(originals: &[SourceFile], staged: &[SourceFile]) -> Self {
        let mut secrets = Self::default();
        if !originals.iter().any(|file| file.is_staffs) {
            return secrets;
        }
        for (original, file) in originals.iter().zip(staged) {
            if original.is_staffs {
                secrets.staffs.push(StaffFile {
                    name: file.name.clone(),
                    shown_as: format!("{STAFF_FOLDER}{}", original.name),
                    text: file.text.clone(),
                });
            } else {
                secrets.own_names.push(file.name.clone());
                secrets.own_code += &squeezed(&file.text);
            }
        }
        secrets
    }

    /// `message` without the staff's source.
    pub fn hide(&self, message: &str) -> String {
        if self.staffs.is_empty() {
            return message.to_owned();
        }
        let code = StaffCode::of(self);
        let mut whose = Whose::NoPlaceYet;
        let mut follows_hidden = false;
        let mut kept = Vec::new();
        let mut lines = message.lines().peekable();
        while let Some(line) = lines.next() {
            if follows_hidden && let Some(pointer) = POINTER.captures(line) {
                if let Some(label) = pointer.get(1).filter(|it| !it.is_empty()) {
                    kept.push(format!("    {}", code.hide_in(label.as_str())));
                }
                continue;
            }
            let is_pointed_at = lines.peek().is_some_and(|next| {
                next.contains('^') && !next.contains('|') && POINTER.is_match(next)
            });
            follows_hidden = self.is_quote(line, whose, &code)
                || (whose == Whose::Staffs && is_pointed_at && !PLACE.is_match(line));
            if follows_hidden {
                continue;
            }
            let Some(place) = PLACE.captures(line) else {
                kept.push(code.hide_in(line));
                continue;
            };
            let (start, rest) = line.split_at(place.get(0).map_or(0, |it| it.end()));
            let mut rest = code.hide_in(rest);
            whose = Whose::Others;
            if self.staff_file(&place[1]).is_some() {
                whose = Whose::Staffs;
                if line.contains(UNUSED) {
                    continue;
                }
                rest = code.without_literals(&rest);
            }
            kept.push(self.with_shown_names(&(code.hide_in(start) + &rest)));
        }
        kept.join("\n")
    }

    fn is_quote(&self, line: &str, whose: Whose, code: &StaffCode<'_>) -> bool {
        if whose != Whose::NoPlaceYet
            && let Some(numbered) = NUMBERED.captures(line)
        {
            // A suggestion comes without a place, so only what is plainly the student's stays.
            let quoted = squeezed(numbered[1].trim_matches([' ', '|', '/', '.', '…']));
            return whose == Whose::Staffs || !self.own_code.contains(&quoted);
        }
        let line = squeezed(line);
        code.lines.contains(&line) && (whose == Whose::Staffs || !self.own_code.contains(&line))
    }

    /// The staff's file that a message means by `path`, which may have more folders or fewer.
    fn staff_file(&self, path: &str) -> Option<&StaffFile> {
        let is_it = |name: &str| Path::new(name).ends_with(path) || Path::new(path).ends_with(name);
        if self.own_names.iter().any(|name| name == path) {
            return None;
        }
        self.staffs.iter().find(|file| is_it(&file.name))
    }

    fn with_shown_names(&self, line: &str) -> String {
        let shown = |place: &Captures<'_>| match self.staff_file(&place[1]) {
            Some(file) => format!("{}{}", file.shown_as, &place[2]),
            None => place[0].to_owned(),
        };
        PLACE.replace_all(line, shown).into_owned()
    }
}

/// The staff's code in the forms that a message is searched for.
struct StaffCode<'a> {
    secrets: &'a Secrets,
    /// Without white space.
    lines: HashSet<String>,
    stretches: HashSet<Vec<&'a str>>,
}

impl<'a> StaffCode<'a> {
    fn of(secrets: &'a Secrets) -> Self {
        let mut lines = HashSet::new();
        let mut stretches = HashSet::new();
        for file in &secrets.staffs {
            lines.extend(file.text.lines().map(squeezed).filter(|it| !it.is_empty()));
            let pieces: Vec<_> = PIECE.find_iter(&file.text).map(|it| it.as_str()).collect();
            stretches.extend(pieces.windows(STRETCH).map(<[_]>::to_vec));
        }
        Self {
            secrets,
            lines,
            stretches,
        }
    }

    /// `line` with a mark in place of each run of the staff's code.
    fn hide_in(&self, line: &str) -> String {
        let found: Vec<_> = PIECE.find_iter(line).collect();
        let pieces: Vec<_> = found.iter().map(|it| it.as_str()).collect();
        let mut hidden = String::new();
        let mut copied = 0;
        let mut start = 0;
        while start < pieces.len() {
            let is_staffs = |it: &&[&str]| self.stretches.contains(*it);
            let count = pieces[start..]
                .windows(STRETCH)
                .take_while(is_staffs)
                .count();
            if count == 0 {
                start += 1;
                continue;
            }
            let end = start + count + STRETCH - 1;
            if self.is_secret(&pieces[start..end]) {
                hidden += &line[copied..found[start].start()];
                hidden += HIDDEN;
                copied = found[end - 1].end();
            }
            start = end;
        }
        hidden + &line[copied..]
    }

    /// Prose, such as a message that the driver prints, has no brackets and no `=`.
    fn is_secret(&self, run: &[&str]) -> bool {
        let is_code = run.iter().any(|it| ["(", "[", "{", "="].contains(it));
        let words = run
            .iter()
            .filter(|it| it.starts_with(char::is_alphanumeric));
        let is_signature = run.iter().any(|it| TYPE_WORDS.contains(it))
            && words.filter(|it| !TYPE_WORDS.contains(it)).count() <= 1;
        is_code && !is_signature && !self.secrets.own_code.contains(&run.concat())
    }

    /// A complaint about an argument quotes it, however short it is. Its place is left alone.
    fn without_literals(&self, complaint: &str) -> String {
        let Some((place, words)) = complaint.split_once(": ") else {
            return complaint.to_owned();
        };
        let shown = |literal: &Captures<'_>| {
            let is_staffs = self
                .secrets
                .staffs
                .iter()
                .any(|it| it.text.contains(&literal[0]));
            if is_staffs { HIDDEN } else { &literal[0] }.to_owned()
        };
        format!("{place}: {}", LITERAL.replace_all(words, shown))
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_complaint_and_loses_the_staffs_code() {
        let driver = "int add(int, int);\ncheck(add(17, 25) == 42);\nf(\"key\");\nsay(\"the sum is not right\");";
        let files = [
            SourceFile {
                is_staffs: true,
                ..SourceFile::unit("d.c", driver)
            },
            SourceFile::unit("own.c", "return a + b;"),
        ];
        for (message, hidden) in [
            (
                "d.c:2:1: error: no\n    2 | check(add(17, 25) == 42);\n      |  ^~~ too many",
                "staff/d.c:2:1: error: no\n    too many",
            ),
            (
                "File \"d.c\", line 2\n  check(add(17, 25) == 42);\n   ^^^\nError",
                "File \"staff/d.c\", line 2\nError",
            ),
            (
                "Assertion `add(17, 25) == 42' failed",
                "Assertion `…' failed",
            ),
            ("d.c:3:1: cannot use \"key\"", "staff/d.c:3:1: cannot use …"),
            (
                "own.c:1:1: no\nhelp:\n2 + check(&x);",
                "own.c:1:1: no\nhelp:",
            ),
            (
                "own.c:1:1: no\n 1 | return a + b;",
                "own.c:1:1: no\n 1 | return a + b;",
            ),
            ("wants add(int, int)", "wants add(int, int)"),
            ("the sum is not right", "the sum is not right"),
        ] {
            assert_eq!(Secrets::of(&files, &files).hide(message), hidden);
        }
    }
}
