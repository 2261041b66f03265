//! Each [`Note`] in words.

use std::fmt;

use crate::model::{Note, Repair};
use crate::text;

/// A note names this many files, and counts the rest.
pub const MOST_FILES_IN_A_NOTE: usize = 3;

/// What settles a guessed encoding.
pub(super) const SET_ENCODING: &str = "if that guess is wrong, set `encoding` in the settings";

fn some_files(files: &[String]) -> String {
    text::one_line(text::some_of(files, MOST_FILES_IN_A_NOTE))
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Late => write!(out, "late"),
            Self::EarlierFilesReplaced { count } => {
                let files = text::count(*count, "earlier file");
                write!(out, "the latest attempt counts; {files} not graded")
            }
            Self::NotOnRoster => write!(out, "not on the roster"),
            Self::MatchedByLogin { member } => {
                write!(
                    out,
                    "taken for {member} on the roster, by a login in its name"
                )
            }
            Self::AmbiguousOnRoster => {
                write!(out, "the roster does not tell which of its rows this is")
            }
            Self::HandedInByTeammate { member } => {
                write!(out, "handed in for the team by {member}")
            }
            Self::PassedOver { graded, files } => {
                let graded = text::one_line(graded);
                write!(out, "graded {graded} and passed over {}", some_files(files))
            }
            Self::NotGraded { files } => write!(out, "not graded: {}", some_files(files)),
            Self::LinksNotFollowed { files } => {
                write!(out, "links are not followed: {}", some_files(files))
            }
            Self::ReadAs { file, source } => {
                let (file, source) = (text::one_line(file), text::one_line(source));
                write!(out, "read {file} as the source {source}")
            }
            Self::GuessedEncoding {
                file,
                line,
                encoding,
            } => {
                let file = text::one_line(file);
                write!(
                    out,
                    "line {line} of {file} is not UTF-8, so the file was read as {encoding}; {SET_ENCODING}"
                )
            }
            Self::BadBytes {
                file,
                line,
                encoding,
            } => {
                let file = text::one_line(file);
                write!(
                    out,
                    "line {line} of {file} has bytes that are not {encoding}; check `encoding`"
                )
            }
            Self::GuessedName { file, encoding } => {
                let file = text::one_line(file);
                write!(
                    out,
                    "the name in {file} was read as {encoding}; {SET_ENCODING}"
                )
            }
            Self::Repaired(repair) => repair.fmt(out),
            Self::Unstable { cases } => {
                let cases = some_files(cases);
                write!(out, "unstable: two runs print different things on {cases}")
            }
            Self::Saved(sentence) => out.write_str(sentence),
            Self::SkippedAfterTimeouts { cases, timeouts } => {
                let cases = text::count(*cases, "case");
                let timeouts = text::count(*timeouts, "timeout");
                write!(out, "{cases} skipped after {timeouts}")
            }
        }
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PlainSpaces => {
                write!(
                    out,
                    "compiled with plain spaces for its no-break or invisible ones"
                )
            }
            Self::IncludeCase => {
                write!(out, "compiled with each #include spelled as its file is")
            }
            Self::WithoutDrafts { files } => {
                write!(
                    out,
                    "compiled without {}, which nothing uses",
                    some_files(files)
                )
            }
            Self::OtherStandard { standard } => write!(out, "compiled as {standard}"),
            Self::OtherLanguage {
                written_in,
                built_as,
            } => {
                write!(
                    out,
                    "does not compile as {written_in}, so it was built as {built_as}"
                )
            }
        }
    }
}
