//! From a class's download to one hand-in for each student.

mod gather;
mod identity;
pub mod lms;
mod matching;
pub mod roster;
mod share;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::gather::Gatherer;
use self::lms::{Attempt, Claim, Layout};
use self::matching::ProblemNames;
pub use self::share::shares;
use super::NoProgram;
use crate::error::{Result, refuse};
use crate::files::archive::is_zip;
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::text;

/// A file of the download.
#[derive(Debug, Clone)]
pub struct Item {
    /// Its `/`-separated path in the download, or later in the hand-in.
    pub name: String,
    /// `None` for what was not worth unpacking, such as a PDF.
    pub path: Option<PathBuf>,
    /// Why it could not be taken.
    pub trouble: Option<NoProgram>,
}

#[derive(Debug, Clone, Default)]
pub struct HandIn {
    pub student: String,
    pub id: Option<String>,
    pub items: Vec<Item>,
    pub notes: Vec<String>,
    /// Set where it is left open whether this student handed something in.
    pub doubt: Option<String>,
    /// Its files may be from several attempts, so a fitting name does not tell which one counts.
    pub mixes_attempts: bool,
}

pub struct Intake {
    pub layout: Layout,
    /// In natural order of the names.
    pub hand_ins: Vec<HandIn>,
    pub unassigned: Vec<Unassigned>,
}

/// Archives are unpacked under `scratch`. Whatever lies at or under `ignored` is ours, and no hand-in.
pub fn receive(
    download: &Path,
    scratch: &Path,
    problems: &[Problem],
    ignored: &[PathBuf],
) -> Result<Intake> {
    let mut gatherer = Gatherer::new(scratch, problems);
    let names = ProblemNames::new(problems);
    let mut items = gatherer.gather(download, ignored)?;
    // A folder that holds nothing but the LMS's zip stands for that zip.
    if let [only] = &Vec::from_iter(items.iter().filter(|item| !is_clutter(&item.name)))[..]
        && let Some(Ok(inner)) = only
            .path
            .as_ref()
            .filter(|_| is_zip(only.name.as_ref()))
            .map(|zip| gatherer.gather(zip, &[]))
        && inner
            .iter()
            .any(|item| item.name.split('/').any(lms::is_lms_name))
    {
        items.retain(|item| is_clutter(&item.name));
        items.extend(inner);
    }
    let was_wrapped = lms::unwrap(&mut items, download);
    let layout = Layout::recognise(&items, &names, was_wrapped);
    let receipts = lms::Receipts::of(&items);

    let mut unassigned = Vec::new();
    let mut claims: BTreeMap<_, Vec<(Claim, Item)>> = BTreeMap::new();
    for item in items {
        match layout.claim(&item.name, &names, &receipts) {
            Some(claim) => claims.entry(claim.owner()).or_default().push((claim, item)),
            None => unassigned.push(Unassigned {
                path: item.name,
                reason: format!("its name does not fit {}", layout.title()),
            }),
        }
    }
    let mut hand_ins = Vec::new();
    for claims in claims.into_values() {
        let is_stray = layout == Layout::ByHand
            && claims
                .iter()
                .all(|(_, item)| !item.name.contains('/') && is_clutter(&item.name));
        if is_stray {
            unassigned.extend(claims.into_iter().map(|(_, item)| Unassigned {
                path: item.name,
                reason: "it is not a program".into(),
            }));
            continue;
        }
        let mut hand_in = latest(claims);
        hand_in.items = gatherer.open_archives(hand_in.items);
        let troubles = hand_in
            .items
            .iter()
            .filter_map(|item| Some((&item.name, item.trouble.as_ref()?)));
        unassigned.extend(troubles.map(|(name, why)| Unassigned {
            path: format!("{}: {name}", hand_in.student),
            reason: why.to_string(),
        }));
        hand_ins.push(hand_in);
    }
    if hand_ins.is_empty() {
        refuse!(
            "{} holds no hand-ins; it should have one file, folder or zip for each student",
            download.display()
        );
    }
    sort(&mut hand_ins);
    Ok(Intake {
        layout,
        hand_ins,
        unassigned,
    })
}

impl HandIn {
    /// One person's file or folder, for matching to several problems.
    pub fn at(path: &Path) -> Result<Self> {
        let listed = if path.is_dir() {
            super::read::list(path)?
        } else {
            vec![(crate::files::file_name(path), path.to_owned())]
        };
        let items = listed
            .into_iter()
            .map(|(name, path)| Item {
                name,
                path: Some(path),
                trouble: None,
            })
            .collect();
        Ok(Self {
            student: text::name_of(path),
            items,
            ..Self::default()
        })
    }
}

fn sort(hand_ins: &mut [HandIn]) {
    hand_ins
        .sort_by(|a, b| text::natural_order(&a.student, &b.student).then_with(|| a.id.cmp(&b.id)));
}

fn extension(name: &str) -> String {
    Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A file that is surely not a program in some form that we cannot read.
fn is_document(name: &str) -> bool {
    const KINDS: [&str; 14] = [
        "pdf", "doc", "docx", "hwp", "hwpx", "ppt", "pptx", "xlsx", "csv", "md", "png", "jpg",
        "jpeg", "mp4",
    ];
    KINDS.contains(&extension(name).as_str()) || name.ends_with('/')
}

/// An archive, a notebook or the like, which may well hold a program.
fn is_container(name: &str) -> bool {
    const KINDS: [&str; 12] = [
        "zip", "7z", "rar", "tar", "gz", "tgz", "xz", "bz2", "egg", "alz", "jar", "ipynb",
    ];
    KINDS.contains(&extension(name).as_str())
}

/// What lies beside the hand-ins in a folder that a TA filled.
fn is_clutter(name: &str) -> bool {
    is_document(name)
        || ["toml", "json", "log"].contains(&extension(name).as_str())
        || name.to_lowercase().starts_with("readme")
}

/// One student's files, without those that a later attempt replaced.
fn latest(claims: Vec<(Claim, Item)>) -> HandIn {
    let is_replaced = |claim: &Claim| {
        claims
            .iter()
            .any(|(other, _)| match (&claim.attempt, &other.attempt) {
                (Attempt::At(own), Attempt::At(later)) => later > own,
                (Attempt::Upload(own), Attempt::Upload(later)) => {
                    // The files of one attempt are all late or all on time.
                    let is_next_attempt =
                        other.is_late && !claim.is_late && !is_clutter(&other.file);
                    later > own
                        && (is_next_attempt
                            || claim.file.split('/').next() == other.file.split('/').next())
                }
                _ => false,
            })
    };
    let first = &claims[0].0;
    let mut hand_in = HandIn {
        student: text::one_line(&first.student),
        id: first.id.as_ref().map(text::one_line),
        ..HandIn::default()
    };
    let (earlier, current): (Vec<_>, Vec<_>) = claims
        .iter()
        .partition(|(claim, _)| claim.attempt != Attempt::Only && is_replaced(claim));
    hand_in.notes.extend(
        current
            .iter()
            .any(|(claim, _)| claim.is_late)
            .then(|| "late".to_owned()),
    );
    let replaced = earlier
        .iter()
        .filter(|(claim, _)| !claim.file.is_empty())
        .count();
    hand_in.notes.extend((replaced > 0).then(|| {
        format!(
            "the latest attempt counts; {} not graded",
            text::count(replaced, "earlier file")
        )
    }));
    for (claim, item) in current
        .into_iter()
        .filter(|(claim, _)| !claim.file.is_empty())
    {
        let names = [&claim.file].into_iter().chain(&claim.other_name);
        hand_in.items.extend(names.map(|name| Item {
            name: name.clone(),
            ..item.clone()
        }));
    }
    hand_in.mixes_attempts = matches!(first.attempt, Attempt::Upload(_)) && hand_in.items.len() > 1;
    if matches!(first.attempt, Attempt::At(_)) && hand_in.items.is_empty() {
        hand_in.doubt =
            Some("the attempt has no file; its receipt may hold the program as text".into());
    }
    hand_in
}
