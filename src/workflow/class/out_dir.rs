//! The folder that `class` and `report` fill. It never overwrites or removes what is not ours.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;

use crate::error::{Context, Result, refuse};
use crate::files;
use crate::model::results::Report;
use crate::model::{MB, Verdict};
use crate::report::analysis::{Student, students};
use crate::report::{self, Format, html, worksheet};
use crate::text;

const RESULTS: &str = "results.json";
const MAIN_FILES: [(&str, Format); 3] = [
    ("gradebook.csv", Format::Csv),
    ("index.html", Format::Html),
    (RESULTS, Format::Json),
];

pub struct OutDir {
    path: PathBuf,
    /// Each file that we wrote, with the digests that it may have: a kill can leave the old or the new.
    ours: HashMap<String, HashSet<String>>,
    _lock: File,
}

/// As much of an earlier result as tells whether a mark has moved.
#[derive(Deserialize)]
pub struct Mark {
    pub problem: String,
    pub submission: String,
    pub student_id: Option<String>,
    pub verdict: Verdict,
    pub score: Option<f64>,
}

fn digest(content: &[u8]) -> String {
    blake3::hash(content).to_hex()[..24].to_owned()
}

impl OutDir {
    pub fn open(path: &Path) -> Result<Self> {
        let state = path.join(".gradekit");
        let listed = fs::read_to_string(state.join("files")).unwrap_or_default();
        let mut ours: HashMap<_, HashSet<_>> = HashMap::new();
        listed
            .lines()
            .filter_map(|line| line.split_once(' '))
            .for_each(|(digest, name)| {
                _ = ours
                    .entry(name.to_owned())
                    .or_default()
                    .insert(digest.to_owned())
            });
        // A folder that was copied without its hidden files is known by its results.
        let is_adopted = ours.is_empty() && Self::marks_in(path).is_some();
        if let Some((name, _)) = MAIN_FILES
            .iter()
            .find(|(name, _)| !is_adopted && !ours.contains_key(*name) && path.join(name).exists())
        {
            refuse!(
                "{} was not written by gradekit; move it away, or choose another --out",
                path.join(name).display()
            );
        }
        fs::create_dir_all(&state).writing(path)?;
        files::check_writable(&path.join(RESULTS))?;
        let lock = File::create(state.join("lock")).writing(path)?;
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
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join(".gradekit/journal")
    }

    fn marks_in(folder: &Path) -> Option<Vec<Mark>> {
        #[derive(Deserialize)]
        struct Saved {
            #[serde(rename = "format")]
            _format: u32,
            #[serde(default)]
            interrupted: bool,
            results: Vec<Mark>,
        }
        let saved: Saved =
            serde_json::from_slice(&files::read(&folder.join(RESULTS), 4096 * MB).ok()?).ok()?;
        Some(if saved.interrupted {
            Vec::new()
        } else {
            saved.results
        })
    }

    /// The marks of the last run that finished.
    pub fn earlier_marks(&self) -> Vec<Mark> {
        Self::marks_in(&self.path).unwrap_or_default()
    }

    fn is_untouched(&self, name: &str) -> bool {
        fs::read(self.path.join(name)).is_ok_and(|present| {
            self.ours
                .get(name)
                .is_some_and(|digests| digests.contains(&digest(&present)))
        })
    }

    /// Whether the folder already holds exactly these results.
    pub fn is_current(&self, results: &[u8]) -> bool {
        let is_settled = self.ours.len() >= MAIN_FILES.len()
            && self.ours.values().all(|digests| digests.len() == 1);
        is_settled
            && self
                .ours
                .get(RESULTS)
                .is_some_and(|digests| digests.contains(&digest(results)))
            && self
                .ours
                .par_iter()
                .all(|(name, _)| self.is_untouched(name))
    }

    /// Keeps what an interrupted first run has finished. A finished run's files stay as they are.
    pub fn write_unfinished(&self, report: &Report) -> Result<()> {
        if self.earlier_marks().is_empty() {
            self.put(RESULTS, &report::render(Format::Json, report)?)?;
        }
        Ok(())
    }

    /// Returns the copies that were kept of files which someone had edited.
    pub fn write(&self, report: &Report, results: &[u8]) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(self.path.join("feedback")).writing(&self.path)?;
        let students = students(report);
        let pages = students.par_iter().zip(feedback_names(&students));
        let mut written = pages
            .map(|(student, name)| self.put(&name, html::feedback(report, student)?.as_bytes()))
            .collect::<Result<Vec<_>>>()?;
        if let Some((name, content)) = worksheet::render(report) {
            written.push(self.put(name, &content?)?);
        }
        for (name, format) in MAIN_FILES {
            written.push(if format == Format::Json {
                self.put(name, results)?
            } else {
                self.put(name, &report::render(format, report)?)?
            });
        }
        let current = BTreeMap::from_iter(
            written
                .iter()
                .map(|file| (file.name.as_str(), &file.digest)),
        );
        for stale in self.ours.keys().filter(|name| {
            !current.contains_key(name.as_str())
                && files::stays_inside(name.as_ref())
                && self.is_untouched(name)
        }) {
            fs::remove_file(self.path.join(stale)).writing(&self.path.join(stale))?;
        }
        let list = String::from_iter(
            current
                .iter()
                .map(|(name, digest)| format!("{digest} {name}\n")),
        );
        files::replace(&self.path.join(".gradekit/files"), list.as_bytes()).writing(&self.path)?;
        Ok(written
            .into_iter()
            .filter_map(|file| file.kept_copy)
            .collect())
    }

    fn put(&self, name: &str, content: &[u8]) -> Result<Written> {
        let (path, digest) = (self.path.join(name), digest(content));
        let mut written = Written {
            name: name.to_owned(),
            digest,
            kept_copy: None,
        };
        if fs::read(&path).is_ok_and(|present| present == content) {
            return Ok(written);
        }
        if path.exists() && !self.is_untouched(name) {
            let copy = (1..)
                .map(|number| self.path.join(format!("{name}.edited-{number}")))
                .find(|copy| !copy.exists())
                .unwrap_or_default();
            fs::copy(&path, &copy).writing(&copy)?;
            written.kept_copy = Some(copy);
        }
        let list = OpenOptions::new()
            .append(true)
            .create(true)
            .open(self.path.join(".gradekit/files"));
        list.and_then(|mut list| list.write_all(format!("{} {name}\n", written.digest).as_bytes()))
            .writing(&self.path)?;
        files::replace(&path, content)
            .writing(&path)
            .map(|()| written)
    }
}

struct Written {
    name: String,
    digest: String,
    kept_copy: Option<PathBuf>,
}

/// Names that differ on any file system, and are safe on all.
fn feedback_names(students: &[Student<'_>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &Student<'_>| {
        let (name, id) = student.0[0].student();
        let full = format!(
            "{}{}",
            text::clip(name, 60),
            id.filter(|id| *id != name)
                .map(|id| format!("_{}", text::clip(id, 30)))
                .unwrap_or_default()
        );
        let safe = String::from_iter(
            full.chars()
                .map(|c| {
                    if c.is_alphanumeric() || "-_ ".contains(c) {
                        c
                    } else {
                        '_'
                    }
                })
                .take(80),
        );
        let safe = Some(safe.trim_matches(['-', ' ']))
            .filter(|safe| !safe.is_empty())
            .unwrap_or("_");
        let safe = &safe[..safe.floor_char_boundary(200)];
        let numbered = (1..).map(|number| {
            if number == 1 {
                safe.to_owned()
            } else {
                format!("{safe}_{number}")
            }
        });
        format!(
            "feedback/{}.html",
            numbered
                .into_iter()
                .find(|name| taken.insert(name.to_lowercase()))
                .unwrap_or_default()
        )
    };
    students.iter().map(name).collect()
}
