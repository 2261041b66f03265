//! The folder that `class` and `report` fill. It never overwrites or removes what is not ours.
//!
//! `.gradekit/files` lists each file that we wrote, with its digest. A file that no longer has
//! that digest was edited by someone, and a copy of it is kept.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob};
use crate::model::Warning;
use crate::model::results::{Report, StudentId};
use crate::report::analysis::{Student, students};
use crate::report::feedback_zip::FeedbackZip;
use crate::report::worksheet::Import;
use crate::report::{self, Mark, html};
use crate::text;
use crate::workflow::Events;

const GRADEBOOK: &str = "gradebook.csv";
const OVERVIEW: &str = "index.html";
const RESULTS: &str = "results.json";
const MAIN_FILES: [&str; 3] = [GRADEBOOK, OVERVIEW, RESULTS];
const FEEDBACK: &str = "feedback";
const STATE: &str = ".gradekit";
const LIST: &str = ".gradekit/files";

pub struct OutDir {
    path: PathBuf,
    /// Each file that we wrote, with the digests that it may have: a kill can leave the old or the new.
    ours: HashMap<String, HashSet<String>>,
    /// It holds our results, but no list of our files.
    is_adopted: bool,
    _lock: File,
}

/// A file that is in place.
struct Written {
    name: String,
    digest: String,
    /// Where the edited version that it replaced went.
    kept_copy: Option<PathBuf>,
}

/// Folders of every release have digests of this form, so it cannot change.
fn digest(content: &Blob) -> io::Result<String> {
    Ok(content.digest()?.to_hex()[..24].to_owned())
}

fn marks_in(folder: &Path) -> Option<Vec<Mark>> {
    report::saved_marks(Blob::open(&folder.join(RESULTS)).ok()?.buffered())
}

/// A large class's results go through a temporary file, and are never in memory as text.
fn results_of(report: &Report) -> Result<Blob> {
    Blob::spooled(|out| report::write_json(report, out)).trying_to("write the results")
}

impl OutDir {
    /// Makes the folder if need be, and locks it against other runs.
    pub fn open(path: &Path) -> Result<Self> {
        let list = fs::read_to_string(path.join(LIST)).unwrap_or_default();
        let mut ours: HashMap<String, HashSet<String>> = HashMap::new();
        for (digest, name) in list.lines().filter_map(|line| line.split_once(' ')) {
            let digests = ours.entry(name.to_owned()).or_default();
            digests.insert(digest.to_owned());
        }
        // A folder that was copied without its hidden files is known by its results.
        let is_adopted = ours.is_empty() && marks_in(path).is_some();
        for name in MAIN_FILES {
            if !is_adopted && !ours.contains_key(name) && path.join(name).exists() {
                refuse!(
                    "{} was not written by gradekit; move it away, or choose another --out",
                    path.join(name).display()
                );
            }
        }
        fs::create_dir_all(path.join(STATE)).writing(path)?;
        files::check_writable(&path.join(RESULTS))?;
        let lock = File::create(path.join(STATE).join("lock")).writing(path)?;
        // Some network file systems have no locks; only one that is held stops us.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            refuse!(
                "another gradekit is writing to {}; wait for it, or choose another --out",
                path.display()
            );
        }
        Ok(Self {
            path: path.to_owned(),
            ours,
            is_adopted,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn journal(&self) -> PathBuf {
        self.path.join(STATE).join("journal")
    }

    /// The marks of the last run that finished.
    pub(super) fn earlier_marks(&self) -> Vec<Mark> {
        marks_in(&self.path).unwrap_or_default()
    }

    /// Keeps what an interrupted first run has finished. A finished run's files stay as they are.
    pub(super) fn write_unfinished(&self, report: &Report) -> Result<()> {
        if self.earlier_marks().is_empty() {
            self.put(RESULTS, results_of(report)?)?;
        }
        Ok(())
    }

    /// Makes the folder hold this report: the gradebook, the overview, the feedback and the results.
    pub fn write(&self, report: &Report, events: &dyn Events) -> Result<()> {
        let results = results_of(report)?;
        // Rayon's global pool would panic where no thread can be started.
        let threads = ThreadPoolBuilder::new()
            .build()
            .trying_to("start threads")?;
        if threads.install(|| self.is_current(&results)) {
            return Ok(());
        }
        if report.is_partial {
            self.withdraw_uploads(events)?;
        }
        // The folder could be written when it was opened, so a failure here is not the caller's.
        let written = threads
            .install(|| self.write_all(report, results))
            .map_err(|cause| Error::internal(cause.to_string()))?;
        for copy in written.into_iter().filter_map(|file| file.kept_copy) {
            events.warn(Warning::EditedFileKept { copy });
        }
        Ok(())
    }

    /// Takes away what an earlier run made for the LMS, so that nobody uploads it as this run's.
    fn withdraw_uploads(&self, events: &dyn Events) -> Result<()> {
        for name in [Import::FILE_NAMES, FeedbackZip::FILE_NAMES].concat() {
            let path = self.path.join(name);
            if self.is_untouched(name) {
                fs::remove_file(&path).writing(&path)?;
            } else if path.exists() && (self.is_adopted || self.ours.contains_key(name)) {
                let copy = self.free_name_for_copy(name);
                fs::rename(&path, &copy).writing(&copy)?;
                events.warn(Warning::EditedFileKept { copy });
            }
        }
        Ok(())
    }

    /// Whether the folder already holds exactly these results.
    fn is_current(&self, results: &Blob) -> bool {
        let was_finished = self.ours.len() >= MAIN_FILES.len()
            && self.ours.values().all(|digests| digests.len() == 1);
        was_finished
            && digest(results).is_ok_and(|digest| self.is_listed(RESULTS, &digest))
            && self
                .ours
                .par_iter()
                .all(|(name, _)| self.is_untouched(name))
    }

    fn is_listed(&self, name: &str, digest: &str) -> bool {
        let listed = self.ours.get(name);
        listed.is_some_and(|listed| listed.contains(digest))
    }

    /// Of the file as it is now, if that can be read.
    fn present_digest(&self, name: &str) -> Option<String> {
        digest(&Blob::open(&self.path.join(name)).ok()?).ok()
    }

    fn is_untouched(&self, name: &str) -> bool {
        let present = self.present_digest(name);
        present.is_some_and(|digest| self.is_listed(name, &digest))
    }

    fn write_all(&self, report: &Report, results: Blob) -> Result<Vec<Written>> {
        let mut written = self.write_feedback(report, &students(report))?;
        if let Some(Ok(import)) = Import::of(report) {
            written.push(self.put(import.file_name(), import.render()?)?);
        }
        written.push(self.put(GRADEBOOK, report::CSV.render(report)?)?);
        let overview = html::overview(report, self.way_back().as_deref())?;
        written.push(self.put(OVERVIEW, overview.into_bytes())?);
        written.push(self.put(RESULTS, results)?);
        self.remove_all_but(&written)?;
        Ok(written)
    }

    /// The path from this folder to the one that gradekit runs in. Where it can be, it is relative,
    /// so that the overview's links last when the whole course is moved.
    fn way_back(&self) -> Option<PathBuf> {
        let mut way = PathBuf::new();
        for component in self.path.components() {
            match component {
                Component::Normal(_) => way.push(".."),
                Component::CurDir => {}
                _ => return std::env::current_dir().ok(),
            }
        }
        Some(way)
    }

    /// Each student's page, and the zip that takes the pages back to the LMS.
    fn write_feedback(&self, report: &Report, students: &[Student<'_>]) -> Result<Vec<Written>> {
        fs::create_dir_all(self.path.join(FEEDBACK)).writing(&self.path)?;
        let names = feedback_names(students.iter().map(Student::id));
        let zip = FeedbackZip::of(report, students);
        let (mut written, packed): (Vec<_>, Vec<_>) = students
            .par_iter()
            .enumerate()
            .map(|(position, student)| {
                let page = html::feedback(report, student)?;
                let packed = zip.pack(position, &page)?;
                Ok((self.put(&names[position], page.into_bytes())?, packed))
            })
            .collect::<Result<_>>()?;
        if let Some(name) = zip.file_name() {
            let content = FeedbackZip::join(packed.into_iter().flatten())?;
            written.push(self.put(name, content)?);
        }
        Ok(written)
    }

    /// Removes our files that are no longer wanted, such as the page of a student who left.
    fn remove_all_but(&self, written: &[Written]) -> Result<()> {
        let current: BTreeMap<_, _> = written.iter().map(|it| (&it.name, &it.digest)).collect();
        for name in self.ours.keys() {
            let is_stale = !current.contains_key(name);
            if is_stale && files::stays_inside(name.as_ref()) && self.is_untouched(name) {
                let path = self.path.join(name);
                fs::remove_file(&path).writing(&path)?;
            }
        }
        let lines = current.iter().map(|(name, digest)| list_line(name, digest));
        let list: String = lines.collect();
        files::replace(&self.path.join(LIST), list.as_bytes()).writing(&self.path)
    }

    fn put(&self, name: &str, content: impl Into<Blob>) -> Result<Written> {
        let content = content.into();
        let path = self.path.join(name);
        let mut written = Written {
            name: name.to_owned(),
            digest: digest(&content).writing(&path)?,
            kept_copy: None,
        };
        let present = self.present_digest(name);
        if present.as_ref() == Some(&written.digest) {
            return Ok(written);
        }
        let is_untouched = present.is_some_and(|digest| self.is_listed(name, &digest));
        if path.exists() && !is_untouched {
            let copy = self.free_name_for_copy(name);
            fs::copy(&path, &copy).writing(&copy)?;
            written.kept_copy = Some(copy);
        }
        // Listed first, so that after a kill the new file is not taken for an edited one.
        self.add_to_list(&written).writing(&self.path)?;
        files::replace_from(&path, content.reader()).writing(&path)?;
        Ok(written)
    }

    fn free_name_for_copy(&self, name: &str) -> PathBuf {
        (1..)
            .map(|number| self.path.join(format!("{name}.edited-{number}")))
            .find(|copy| !copy.exists())
            .unwrap_or_default()
    }

    fn add_to_list(&self, file: &Written) -> io::Result<()> {
        let path = self.path.join(LIST);
        let mut list = OpenOptions::new().append(true).create(true).open(path)?;
        list.write_all(list_line(&file.name, &file.digest).as_bytes())
    }
}

fn list_line(name: &str, digest: &str) -> String {
    format!("{digest} {name}\n")
}

/// A path for each student's page. They differ even on a file system that ignores letter case.
fn feedback_names<'a>(students: impl Iterator<Item = &'a StudentId>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for student in students {
        let stem = file_stem(student);
        let mut name = stem.clone();
        let mut number = 1;
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        names.push(format!("{FEEDBACK}/{name}.html"));
    }
    names
}

/// The student's name and id, in a form that every file system takes.
fn file_stem(student: &StudentId) -> String {
    const NAME_COLUMNS: usize = 60;
    const ID_COLUMNS: usize = 30;
    const MOST_CHARACTERS: usize = 80;
    /// File systems allow 255, and a number and the extension are still to come.
    const MOST_BYTES: usize = 200;

    let mut full = text::clip(&student.name, NAME_COLUMNS).into_owned();
    if let Some(id) = &student.lms_id
        && *id != student.name
    {
        full += &format!("_{}", text::clip(id, ID_COLUMNS));
    }
    let is_safe = |character: char| character.is_alphanumeric() || "-_ ".contains(character);
    let safe: String = full
        .chars()
        .map(|character| if is_safe(character) { character } else { '_' })
        .take(MOST_CHARACTERS)
        .collect();
    match safe.trim_matches(['-', ' ']) {
        "" => "_".to_owned(),
        stem => stem[..stem.floor_char_boundary(MOST_BYTES)].to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(students: &[&str]) -> Vec<String> {
        let students: Vec<_> = students.iter().map(|it| StudentId::named(*it)).collect();
        feedback_names(students.iter())
    }

    #[test]
    fn names_that_differ_only_in_case_get_pages_of_their_own() {
        let expected = ["feedback/student-a.html", "feedback/Student-A_2.html"];
        assert_eq!(names(&["student-a", "Student-A"]), expected);
    }

    #[test]
    fn a_name_cannot_lead_out_of_the_folder_or_pass_for_an_option() {
        let expected = ["feedback/___x.html", "feedback/rf.html", "feedback/_.html"];
        assert_eq!(names(&["../x", "-rf", "--"]), expected);
    }
}
