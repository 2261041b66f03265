//! The students' pages in one zip, named so that the LMS hands each to its owner.

mod address;
mod readers;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};

use zip::write::{PreparedZipFile, SimpleFileOptions, ZipFileBuilder};
use zip::{CompressionMethod, ZipWriter};

use self::address::Address;
use self::readers::{Audience, Readers, team_of};
use super::analysis::Student;
use crate::error::{Context, Result};
use crate::model::Note;
use crate::model::results::{Lms, Report};

const CANVAS_FILE: &str = "canvas-feedback.zip";
const MOODLE_FILE: &str = "moodle-feedback.zip";
/// The quickest: a large class has thousands of pages.
const COMPRESSION_LEVEL: i64 = 1;
/// Canvas gives the file the name of the student's own upload, such as `maze.py`.
const CANVAS_FIRST_LINE: &str =
    "<!-- This is your feedback. Rename the file to feedback.html, and open it in a browser. -->\n";

/// Which page goes where. It is empty for a part of a class or of its cases, and for a download
/// whose LMS takes no feedback back.
pub struct FeedbackZip<'a> {
    report: &'a Report,
    lms: Lms,
    /// By the position of the first of their readers among the students.
    entries: HashMap<usize, Entry<'a>>,
    /// A line for each student whose page the LMS would not deliver rightly, with the reason.
    pub left_out: Vec<String>,
}

struct Entry<'a> {
    path: String,
    audience: Audience<'a>,
}

/// A page that is compressed and named.
pub struct Packed(PreparedZipFile);

impl<'a> FeedbackZip<'a> {
    /// Every name that [`FeedbackZip::file_name`] can give.
    pub const FILE_NAMES: [&'static str; 2] = [CANVAS_FILE, MOODLE_FILE];

    pub fn of(report: &'a Report, students: &'a [Student<'a>]) -> Self {
        let mut zip = Self {
            report,
            lms: lms_of(students),
            entries: HashMap::new(),
            left_out: Vec::new(),
        };
        let is_whole_class = report.class.as_ref().is_some_and(|it| it.shard.is_none());
        if is_whole_class && !report.is_partial {
            zip.address(students);
        }
        zip
    }

    fn address(&mut self, students: &'a [Student<'a>]) {
        let has_return_paths = students.iter().any(|it| return_path(it).is_some());
        let mut holders: BTreeMap<Address, Vec<usize>> = BTreeMap::new();
        for (position, student) in students.iter().enumerate() {
            let Some(path) = return_path(student) else {
                if has_return_paths && let Some(reason) = why_unreachable(student) {
                    self.leave_out(student, reason);
                }
                continue;
            };
            match Address::of(self.lms, path) {
                Some(address) => holders.entry(address).or_default().push(position),
                None => self.leave_out(student, &format!("the LMS takes nothing back for {path}")),
            }
        }

        let readers = Readers::of(self.report, students);
        for (address, positions) in holders {
            let holders: Vec<_> = positions.iter().map(|&it| &students[it]).collect();
            match readers.at(&address, &holders) {
                Ok(audience) => {
                    let path = address.path;
                    self.entries.insert(positions[0], Entry { path, audience });
                }
                Err(reason) => {
                    for holder in holders {
                        self.leave_out(holder, reason);
                    }
                }
            }
        }
    }

    fn leave_out(&mut self, student: &Student<'_>, reason: &str) {
        self.left_out.push(format!("{}: {reason}", student.id()));
    }

    /// `None` where there is nothing to upload.
    pub fn file_name(&self) -> Option<&'static str> {
        if self.entries.is_empty() {
            return None;
        }
        Some(match self.lms {
            Lms::Canvas => CANVAS_FILE,
            Lms::Moodle => MOODLE_FILE,
        })
    }

    /// The zip's file for the student at `position`, who has `own_page`. A team's one file comes
    /// with its first member. Many threads may pack at once.
    pub fn pack(&self, position: usize, own_page: &str) -> Result<Option<Packed>> {
        let Some(entry) = self.entries.get(&position) else {
            return Ok(None);
        };
        let team_page = match &entry.audience {
            Audience::Team(team) => Some(team.page(self.report)?),
            Audience::Student => None,
        };
        let page = team_page.as_deref().unwrap_or(own_page);
        let packed = self.compress(&entry.path, page);
        Ok(Some(Packed(packed.trying_to("pack the feedback")?)))
    }

    fn compress(&self, path: &str, page: &str) -> zip::result::ZipResult<PreparedZipFile> {
        // These options have a fixed date, so the same pages give the same bytes.
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(COMPRESSION_LEVEL));
        let mut file = ZipFileBuilder::new(path, options)?;
        if self.lms == Lms::Canvas {
            file.write_all(CANVAS_FIRST_LINE.as_bytes())?;
        }
        file.write_all(page.as_bytes())?;
        file.finish()
    }

    pub fn join(files: impl IntoIterator<Item = Packed>) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for Packed(file) in files {
            zip.add_prepared_file(file).trying_to("pack the feedback")?;
        }
        Ok(zip.finish().trying_to("pack the feedback")?.into_inner())
    }
}

/// Only Moodle and Canvas give return paths, and Moodle's are unmistakable.
fn lms_of(students: &[Student<'_>]) -> Lms {
    let mut paths = students.iter().filter_map(return_path);
    if paths.any(|path| Address::of(Lms::Moodle, path).is_some()) {
        Lms::Moodle
    } else {
        Lms::Canvas
    }
}

fn return_path<'a>(student: &Student<'a>) -> Option<&'a str> {
    let mut results = student.results.iter();
    results.find_map(|result| result.receipt.return_path.as_deref())
}

/// Why a student without a return path misses a page. One who handed in nothing misses none, and
/// the LMS passes a team's page on to its members.
fn why_unreachable(student: &Student<'_>) -> Option<&'static str> {
    let mut notes = student.grades().flat_map(|grade| &grade.notes);
    if notes.any(|note| matches!(note, Note::HandedInByTeammate { .. })) {
        return Some("the hand-in is under a teammate's name");
    }
    let has_work = student.grades().any(|it| it.why_no_program().is_none());
    if has_work && team_of(student).is_none() {
        return Some("the hand-in has no upload that the LMS could answer");
    }
    None
}
