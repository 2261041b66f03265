//! Format 1 saves notes, hints and reasons as sentences. This reads them back into data, and is the
//! only place where a sentence is taken apart. A reading counts only if it is worded the same
//! again; any other sentence is kept as it is.

use crate::model::results::{Advice, Place, SkipReason};
use crate::model::{Note, Repair};
use crate::report::words::MOST_FILES_IN_A_NOTE;

/// The text in the gaps of a pattern such as `graded {} and passed over {}`.
fn gaps<'a, const N: usize>(sentence: &'a str, pattern: &str) -> Option<[&'a str; N]> {
    let mut literals = pattern.split("{}");
    let mut rest = sentence.strip_prefix(literals.next()?)?;
    let mut found = Vec::new();
    for literal in literals {
        let (gap, after) = match literal {
            "" => (rest, ""),
            _ => rest.split_once(literal)?,
        };
        found.push(gap);
        rest = after;
    }
    found.try_into().ok()
}

/// The last one keeps its "and 4 more".
fn files(list: &str) -> Vec<String> {
    let names = list.splitn(MOST_FILES_IN_A_NOTE, ", ");
    names.map(str::to_owned).collect()
}

pub fn note(sentence: String) -> Note {
    let fixed = [
        Note::Late,
        Note::NotOnRoster,
        Note::AmbiguousOnRoster,
        Note::Repaired(Repair::PlainSpaces),
        Note::Repaired(Repair::IncludeCase),
    ];
    let mut readings = fixed
        .into_iter()
        .chain(note_with_fields(&sentence))
        .chain(note_on_reading(&sentence));
    let known = readings.find(|note| note.to_string() == sentence);
    known.unwrap_or(Note::Saved(sentence))
}

fn note_with_fields(sentence: &str) -> Option<Note> {
    if let Some([count]) = gaps(sentence, "the latest attempt counts; {} earlier") {
        let count = count.parse().ok()?;
        return Some(Note::EarlierFilesReplaced { count });
    }
    if let Some([member]) = gaps(sentence, "taken for {} on the roster") {
        let member = member.to_owned();
        return Some(Note::MatchedByLogin { member });
    }
    if let Some([member]) = gaps(sentence, "handed in for the team by {}") {
        let member = member.to_owned();
        return Some(Note::HandedInByTeammate { member });
    }
    if let Some([graded, list]) = gaps(sentence, "graded {} and passed over {}") {
        return Some(Note::PassedOver {
            graded: graded.to_owned(),
            files: files(list),
        });
    }
    if let Some([list]) = gaps(sentence, "not graded: {}") {
        return Some(Note::NotGraded { files: files(list) });
    }
    if let Some([list]) = gaps(sentence, "compiled without {}, which nothing uses") {
        return Some(Note::Repaired(Repair::WithoutDrafts { files: files(list) }));
    }
    if let Some([standard]) = gaps(sentence, "compiled as {}") {
        let standard = standard.to_owned();
        return Some(Note::Repaired(Repair::OtherStandard { standard }));
    }
    if let Some([list]) = gaps(sentence, "unstable: two runs print different things on {}") {
        return Some(Note::Unstable { cases: files(list) });
    }
    if let Some([written_in, built_as]) =
        gaps(sentence, "does not compile as {}, so it was built as {}")
    {
        return Some(Note::Repaired(Repair::OtherLanguage {
            written_in: written_in.to_owned(),
            built_as: built_as.to_owned(),
        }));
    }
    let [cases, _plural, timeouts] = gaps(sentence, "{} case{} skipped after {} timeout")?;
    Some(Note::SkippedAfterTimeouts {
        cases: cases.parse().ok()?,
        timeouts: timeouts.parse().ok()?,
    })
}

/// The notes on how a hand-in's files were read.
fn note_on_reading(sentence: &str) -> Option<Note> {
    if let Some([list]) = gaps(sentence, "links are not followed: {}") {
        return Some(Note::LinksNotFollowed { files: files(list) });
    }
    if let Some([file, source]) = gaps(sentence, "read {} as the source {}") {
        return Some(Note::ReadAs {
            file: file.to_owned(),
            source: source.to_owned(),
        });
    }
    if let Some([file, encoding]) = gaps(sentence, "the name in {} was read as {};") {
        return Some(Note::GuessedName {
            file: file.to_owned(),
            encoding: encoding.to_owned(),
        });
    }
    if let Some([line, file, encoding]) = gaps(sentence, "line {} of {} has bytes that are not {};")
    {
        return Some(Note::BadBytes {
            file: file.to_owned(),
            line: line.parse().ok()?,
            encoding: encoding.to_owned(),
        });
    }
    let pattern = "line {} of {} is not UTF-8, so the file was read as {};";
    let [line, file, encoding] = gaps(sentence, pattern)?;
    Some(Note::GuessedEncoding {
        file: file.to_owned(),
        line: line.parse().ok()?,
        encoding: encoding.to_owned(),
    })
}

/// Only the class's summary looks into a hint, for the file that a program reads.
pub fn advice(code: String, text: String) -> Advice {
    match reads_file(&text) {
        // Older releases end the advice a sentence earlier.
        Some(advice) if advice.code() == code && advice.to_string().starts_with(&text) => advice,
        _ => Advice::Worded { code, text },
    }
}

fn reads_file(text: &str) -> Option<Advice> {
    let [line, file, path, rest] = gaps(text, "Line {} of {} opens the file \"{}\", which {}")?;
    let provided = gaps(
        rest,
        "is not there when it is graded. Open {} in the working folder",
    );
    Some(Advice::ReadsFile {
        place: Place {
            file: file.to_owned(),
            line: line.parse().ok()?,
        },
        path: path.to_owned(),
        provided: provided.map(|[file]| file.to_owned()),
    })
}

pub fn place(words: &str) -> Option<Place> {
    let [line, file] = gaps(words, "line {} of {}")?;
    Some(Place {
        file: file.to_owned(),
        line: line.parse().ok()?,
    })
}

pub fn skip_reason(message: &str) -> Option<SkipReason> {
    let reasons = [
        SkipReason::GroupLost,
        SkipReason::FailFast,
        SkipReason::MaxTimeouts,
    ];
    reasons.into_iter().find(|reason| reason.words() == message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_on_reading_comes_back_from_its_sentence() {
        let file = || "a b.c".to_owned();
        let encoding = || "EUC-KR".to_owned();
        for saved in [
            Note::LinksNotFollowed {
                files: vec![file()],
            },
            Note::ReadAs {
                file: "a b.c.txt".into(),
                source: file(),
            },
            Note::GuessedName {
                file: file(),
                encoding: encoding(),
            },
            Note::BadBytes {
                file: file(),
                line: 3,
                encoding: encoding(),
            },
            Note::GuessedEncoding {
                file: file(),
                line: 3,
                encoding: encoding(),
            },
        ] {
            assert_eq!(note(saved.to_string()), saved);
        }
    }
}
