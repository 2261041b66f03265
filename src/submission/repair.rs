//! Second chances for sources that do not compile here, though they did for their author.
//!
//! A repair leaves string and character literals as their author wrote them, and so never changes
//! what a program is meant to print.

use crate::language::{Language, SourceFile, TokenKind};
use crate::model::Repair;

const NO_BREAK_SPACE: char = '\u{a0}';
/// What web pages and input methods leave for a space. The second is a wide one.
const LOOK_ALIKES: [char; 2] = [NO_BREAK_SPACE, '\u{3000}'];
/// A zero-width space and a byte order mark.
const INVISIBLES: [char; 2] = ['\u{200b}', '\u{feff}'];

/// One kind of [`Repair`], before it is known whether it applies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RepairStep {
    PlainSpaces,
    /// Windows and macOS find a header in any letter case.
    IncludeCase,
    /// An IDE passes over a broken draft that nothing leads to.
    WithoutDrafts,
}

impl RepairStep {
    /// From the least change to the greatest.
    pub const IN_ORDER: [Self; 3] = [Self::PlainSpaces, Self::IncludeCase, Self::WithoutDrafts];

    /// Changes `files`, whose first is the entry, and says what it did. `None` if it found nothing
    /// to do.
    pub fn apply(self, files: &mut Vec<SourceFile>, language: &Language) -> Option<Repair> {
        match self {
            Self::PlainSpaces => rewrite(files, |text| with_plain_spaces(text, language))
                .then_some(Repair::PlainSpaces),
            Self::IncludeCase => {
                let names: Vec<_> = files
                    .iter()
                    .map(|file| file.base_name().to_owned())
                    .collect();
                rewrite(files, |text| with_real_includes(text, &names, language))
                    .then_some(Repair::IncludeCase)
            }
            Self::WithoutDrafts => drop_drafts(files, language),
        }
    }

    /// Whether the compiler's errors after this step help the author more than those before it.
    pub fn clarifies_errors(self) -> bool {
        self != Self::WithoutDrafts
    }
}

/// Returns whether any file changed.
fn rewrite(files: &mut [SourceFile], rewritten: impl Fn(&str) -> String) -> bool {
    let mut has_changed = false;
    for file in files {
        let text = rewritten(&file.text);
        has_changed |= text != file.text;
        file.text = text;
    }
    has_changed
}

fn with_plain_spaces(text: &str, language: &Language) -> String {
    let mut plain = String::with_capacity(text.len());
    for token in language.tokens(text) {
        match token.kind {
            TokenKind::Space => plain += &token.text.replace(LOOK_ALIKES, " "),
            TokenKind::Symbol if token.text.starts_with(INVISIBLES) => {}
            _ => plain += token.text,
        }
    }
    // A page that left not one plain space has also replaced those that the literals had.
    if plain != text && !text.contains(' ') {
        plain = plain.replace(NO_BREAK_SPACE, " ");
    }
    plain
}

/// `names` are the base names of the program's files.
fn with_real_includes(text: &str, names: &[String], language: &Language) -> String {
    let lines: Vec<_> = text.lines().collect();
    let mut mended = String::with_capacity(text.len());
    for token in language.tokens(text) {
        // An `#include` inside a raw string is part of that one token, and so is left alone.
        if let Some(path) = token.quoted()
            && let Some(real) = in_real_case(path, names)
            && language.includes(lines[token.line - 1]).contains(&path)
        {
            mended += &token.text.replacen(path, &real, 1);
        } else {
            mended += token.text;
        }
    }
    mended
}

/// `path` with its base name spelled as one of `names` is, where only the letter case differs.
fn in_real_case(path: &str, names: &[String]) -> Option<String> {
    let written = path.rsplit('/').next()?;
    if names.iter().any(|name| name == written) {
        return None;
    }
    let real = names
        .iter()
        .find(|name| name.eq_ignore_ascii_case(written))?;
    Some(format!("{}{real}", path.strip_suffix(written)?))
}

/// Drops the units that nothing leads to from the entry. A driver names functions and not files, so
/// beside the staff's files nothing is taken for a draft.
fn drop_drafts(files: &mut Vec<SourceFile>, language: &Language) -> Option<Repair> {
    if !language.has_main_function() {
        return None;
    }
    let mut kept = files.clone();
    let mut drafts: Vec<_> = kept
        .extract_if(1.., |file| {
            file.is_unit && file.placed_as.is_none() && !file.is_staffs
        })
        .collect();
    let mut next = 0;
    while let Some(user) = kept.get(next).cloned() {
        kept.extend(drafts.extract_if(.., |file| language.is_helper(file, &user)));
        next += 1;
    }
    if drafts.is_empty() {
        return None;
    }
    *files = kept;
    Some(Repair::WithoutDrafts {
        files: drafts.into_iter().map(|file| file.name).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    /// The entry's text after `step`, if that did anything. `Util.h` lies beside it.
    fn repaired(step: RepairStep, language: &str, text: &str) -> Option<String> {
        let mut files = vec![
            SourceFile::unit("main", text),
            SourceFile::unit("Util.h", ""),
        ];
        step.apply(&mut files, &built_in(language))?;
        Some(files.remove(0).text)
    }

    #[test]
    fn spaces_are_made_plain_outside_literals_only() {
        for (language, text, plain) in [
            (
                "c",
                "puts(\u{a0}\"\u{3000}\");",
                Some("puts( \"\u{3000}\");"),
            ),
            (
                "cpp",
                "in\u{200b}t R\"(\n\u{a0})\"",
                Some("int R\"(\n\u{a0})\""),
            ),
            (
                "python",
                "'''\n\u{a0}''' //\u{a0}2",
                Some("'''\n\u{a0}''' // 2"),
            ),
            ("java", "c = '\u{a0}'; //\u{a0}", None),
        ] {
            assert_eq!(
                repaired(RepairStep::PlainSpaces, language, text).as_deref(),
                plain
            );
        }
    }

    #[test]
    fn a_literal_gets_its_spaces_back_only_where_a_page_replaced_every_space() {
        let repaired = |text| repaired(RepairStep::PlainSpaces, "c", text).unwrap();
        assert_eq!(repaired("f(\u{a0}\"\u{a0}\");"), "f( \" \");");
        assert_eq!(repaired("f(\u{a0}\"\u{a0}\" );"), "f( \"\u{a0}\" );");
    }

    #[test]
    fn only_an_include_gets_its_files_letter_case() {
        for (text, mended) in [
            (
                "#include \"a/util.h\"\nputs(\"a/util.h\");",
                Some("#include \"a/Util.h\"\nputs(\"a/util.h\");"),
            ),
            ("R\"(\n#include \"util.h\"\n)\"", None),
            ("#include \"Util.h\"", None),
        ] {
            assert_eq!(
                repaired(RepairStep::IncludeCase, "cpp", text).as_deref(),
                mended
            );
        }
    }

    #[test]
    fn a_draft_is_a_unit_that_nothing_leads_to() {
        let mut files = vec![
            SourceFile::unit("Main.java", "void main() { A.f(); }"),
            SourceFile::unit("A.java", "B b;"),
            SourceFile::unit("B.java", ""),
            SourceFile::unit("Draft.java", "A a;"),
        ];
        let repair = RepairStep::WithoutDrafts.apply(&mut files, &built_in("java"));
        assert_eq!(
            repair,
            Some(Repair::WithoutDrafts {
                files: vec!["Draft.java".into()]
            })
        );
        assert_eq!(files.len(), 3);
    }
}
