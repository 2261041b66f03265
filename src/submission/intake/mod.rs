//! From a class's download to one hand-in for each student.
//!
//! [`receive`] takes these steps:
//!
//! 1. `gather` lists the download's files, and `wrapper` steps into the folder that holds the class.
//! 2. `lms` recognises the kind of download, and says whose each file is.
//! 3. `attempts` keeps the files of each student's latest attempt.
//! 4. `gather` opens the students' own archives, and last of all unpacks their data files.
//!
//! A `roster` then adds the students who handed in nothing, and `divide` splits each hand-in
//! among the problems.

mod attempts;
mod commit;
mod divide;
mod file_kind;
mod gather;
mod hand_in;
mod lms;
mod matching;
mod roster;
mod share;
mod wrapper;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::attempts::ClaimedFiles;
pub use self::commit::commit_time;
pub use self::divide::shares;
pub(super) use self::file_kind::{could_be_data, has_extension, is_clutter};
use self::file_kind::{is_container, is_document};
use self::gather::Gatherer;
pub use self::hand_in::{HandIn, Item};
use self::lms::{Download, DownloadLayout, Pattern};
use self::matching::ProblemNames;
pub use self::roster::{Enrolment, Roster, enrol};
pub use self::share::Share;
use crate::error::{Result, refuse};
use crate::files::archive::is_zip;
use crate::files::file_name;
use crate::language::Languages;
use crate::model::Note;
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::text::{Decoder, one_line};

/// A download, divided among its students.
pub struct Intake {
    pub layout: &'static dyn DownloadLayout,
    /// In natural order of the names.
    pub hand_ins: Vec<HandIn>,
    /// The files that are nobody's, or that could not be taken.
    pub unassigned: Vec<Unassigned>,
}

/// Reads a folder or zip of a class's work. Archives are unpacked under `scratch`. Whatever lies
/// at or under `ignored` is ours, and no hand-in. `pattern` is the TA's own, for the files' names.
pub fn receive(
    download: &Path,
    scratch: &Path,
    problems: &[Problem],
    ignored: &[PathBuf],
    pattern: Option<&str>,
) -> Result<Intake> {
    let pattern = pattern.map(Pattern::parse).transpose()?;
    let mut gatherer = Gatherer::new(scratch, problems, decoder_of(problems));
    let mut items = gatherer.gather(download, ignored)?;
    open_lone_lms_zip(&mut items, &mut gatherer);
    let folder = match &pattern {
        Some(pattern) => fit_to_pattern(pattern, &mut items, download)?,
        None => wrapper::step_into_class_folder(&mut items, download),
    };
    let languages = problems.first().map_or_else(Languages::built_in, |first| {
        first.submissions.languages.clone()
    });
    let listing = Download {
        folder: &folder,
        items: &items,
        problems: &ProblemNames::new(problems),
        languages: &languages,
        pattern: pattern.as_ref(),
    };
    let layout = lms::recognise(&listing);

    let mut unassigned = Vec::new();
    for path in layout.lacking(&listing) {
        let reason = "the download lists it, but does not hold it; download it again".into();
        unassigned.push(Unassigned { path, reason });
    }
    let mut hand_ins = Vec::new();
    for files in by_student(layout, &listing, &mut unassigned) {
        if files.items.iter().all(|item| layout.is_stray(&item.name)) {
            unassigned.extend(files.items.into_iter().map(|item| Unassigned {
                path: item.name,
                reason: "it is not a program".into(),
            }));
            continue;
        }
        let mut hand_in = attempts::latest(layout, &files);
        if let Some(encoding) = gatherer.guessed_encoding
            && !hand_in.student.is_ascii()
        {
            hand_in.notes.push(Note::GuessedName {
                file: file_name(download),
                encoding: encoding.to_owned(),
            });
        }
        gatherer.open_archives(&mut hand_in.items);
        unassigned.extend(troubles(&hand_in));
        hand_ins.push(hand_in);
    }
    if hand_ins.is_empty() {
        refuse!(
            "{} holds no hand-ins; it should have one file, folder or zip for each student",
            download.display()
        );
    }
    gatherer.unpack_data(&mut hand_ins);
    hand_in::sort(&mut hand_ins);
    Ok(Intake {
        layout,
        hand_ins,
        unassigned,
    })
}

/// For the names and the roster of a class: that of its first problem that names an encoding.
pub fn decoder_of(problems: &[Problem]) -> Decoder {
    let mut decoders = problems.iter().map(|problem| problem.decoder);
    decoders.find(|it| !it.guesses()).unwrap_or_default()
}

/// Steps into the class's folder, unless the pattern names that folder too, and returns its name.
/// Refuses a pattern that fits no file, or that fits one in two ways.
fn fit_to_pattern(pattern: &Pattern, items: &mut Vec<Item>, download: &Path) -> Result<String> {
    let is_file = |item: &&Item| !item.name.ends_with('/');
    let fits_any = |items: &[Item]| {
        let mut files = items.iter().filter(is_file);
        files.any(|item| pattern.read(&item.name).is_some())
    };
    let mut inner = items.clone();
    let folder = wrapper::step_into_class_folder(&mut inner, download);
    if fits_any(&inner) {
        *items = inner;
    } else if !fits_any(items)
        && let Some(example) = inner.iter().find(is_file)
    {
        refuse!(
            "--pattern fits no file in {}; it has to describe a whole name, such as {}",
            download.display(),
            one_line(&example.name)
        );
    }
    for item in items.iter() {
        pattern.check_is_clear(&item.name)?;
    }
    Ok(folder)
}

/// A folder that holds nothing but the LMS's zip stands for that zip.
fn open_lone_lms_zip(items: &mut Vec<Item>, gatherer: &mut Gatherer<'_>) {
    let mut programs = items.iter().filter(|item| !is_clutter(&item.name));
    let (Some(only), None) = (programs.next(), programs.next()) else {
        return;
    };
    let has_lms_name = |item: &Item| item.name.split('/').any(lms::is_lms_name);
    if is_zip(only.name.as_ref())
        && let Some(zip) = &only.path
        && let Ok(inner) = gatherer.gather(zip, &[])
        && (inner.iter().any(has_lms_name)
            || wrapper::leads_to_lms_names(inner.iter().map(|it| it.name.as_str()).collect()))
    {
        items.retain(|item| is_clutter(&item.name));
        items.extend(inner);
    }
}

/// Each student's files. Those that are nobody's go to `unassigned`.
fn by_student(
    layout: &dyn DownloadLayout,
    download: &Download<'_>,
    unassigned: &mut Vec<Unassigned>,
) -> Vec<ClaimedFiles> {
    let mut students: BTreeMap<_, ClaimedFiles> = BTreeMap::new();
    for (item, claim) in download.items.iter().zip(layout.claims(download)) {
        match claim {
            Some(claim) => {
                let files = students.entry(claim.owner()).or_default();
                files.claims.push(claim);
                files.items.push(item.clone());
            }
            None if layout.is_no_work(&item.name) => {}
            None => unassigned.push(Unassigned {
                path: item.name.clone(),
                reason: format!("its name does not fit {}", layout.title()),
            }),
        }
    }
    students.into_values().collect()
}

/// The files of a hand-in that could not be taken, each with the reason.
fn troubles(hand_in: &HandIn) -> impl Iterator<Item = Unassigned> {
    hand_in.items.iter().filter_map(|item| {
        let trouble = item.trouble.as_ref()?;
        Some(Unassigned {
            path: format!("{}: {}", hand_in.student, item.name),
            reason: trouble.to_string(),
        })
    })
}

/// Takes bare names through every step that parses them.
#[cfg(fuzzing)]
pub fn parse_names(names: &[&str]) {
    let mut items = names.iter().copied().map(Item::listed).collect();
    let folder = wrapper::step_into_class_folder(&mut items, Path::new("download.zip"));
    // The first name doubles as a pattern.
    let pattern = names.first().and_then(|name| Pattern::parse(name).ok());
    let listing = Download {
        folder: &folder,
        items: &items,
        problems: &ProblemNames::of(["2178", "sum"]),
        languages: &Languages::built_in(),
        pattern: pattern.as_ref(),
    };
    let layout = lms::recognise(&listing);
    for files in by_student(layout, &listing, &mut Vec::new()) {
        attempts::latest(layout, &files);
    }
}
