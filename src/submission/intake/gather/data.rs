//! Unpacks the files that are no programs, but that a program or its build may read.
//!
//! Nothing here may cost a student a mark. A file that does not fit, or cannot be unpacked, keeps
//! its `path` of `None` and gets no trouble.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::LARGEST_FILE;
use crate::files;
use crate::files::archive::{self, Allowance, Choice, UnpackError};
use crate::submission::intake::file_kind::could_be_data;
use crate::submission::intake::hand_in::{ArchiveEntry, HandIn, Item};
use crate::submission::is_executable;
use crate::text::Decoder;

/// A data file that there is room for.
struct Chosen<'a> {
    entry: ArchiveEntry,
    /// Its item's `path`, to be filled in.
    path: &'a mut Option<PathBuf>,
}

/// Unpacks at most `room` bytes of the hand-ins' data files under `folder`.
pub fn unpack(hand_ins: &mut [HandIn], folder: &Path, decoder: Decoder, room: u64) {
    let mut by_archive = choose(hand_ins, room);
    let folder_for = |index: usize| folder.join(index.to_string());
    for (index, (archive, chosen)) in by_archive.iter().enumerate() {
        if let Err(UnpackError::Disk(_)) =
            unpack_chosen(archive, chosen, &folder_for(index), decoder)
        {
            // The compilers need what is left of the disk.
            files::remove_tree(folder);
            return;
        }
    }
    for (index, chosen) in by_archive.values_mut().enumerate() {
        for file in chosen {
            *file.path = keep_if_data(folder_for(index).join(&file.entry.path));
        }
    }
}

/// The data files that fit, by the archive that they lie in. Each student has room for what their
/// programs left of one hand-in's allowance, so that nobody can use up the class's.
fn choose(hand_ins: &mut [HandIn], mut class_room: u64) -> BTreeMap<PathBuf, Vec<Chosen<'_>>> {
    let mut by_archive: BTreeMap<PathBuf, Vec<Chosen<'_>>> = BTreeMap::new();
    for hand_in in hand_ins {
        if hand_in.items.iter().all(|item| item.entry.is_none()) {
            continue;
        }
        let taken: u64 = hand_in.items.iter().map(bytes_on_disk).sum();
        let mut own_room = Allowance::HAND_IN.bytes.saturating_sub(taken);
        for item in &mut hand_in.items {
            if let Some(entry) = item.entry.take()
                && could_be_data(&item.name)
                && entry.size <= LARGEST_FILE.min(own_room).min(class_room)
            {
                own_room -= entry.size;
                class_room -= entry.size;
                let chosen = by_archive.entry(entry.archive.clone()).or_default();
                chosen.push(Chosen {
                    entry,
                    path: &mut item.path,
                });
            }
        }
    }
    by_archive
}

fn bytes_on_disk(item: &Item) -> u64 {
    let metadata = item.path.as_ref().and_then(|path| path.metadata().ok());
    metadata.map_or(0, |metadata| metadata.len())
}

fn unpack_chosen(
    archive: &Path,
    chosen: &[Chosen<'_>],
    folder: &Path,
    decoder: Decoder,
) -> Result<(), UnpackError> {
    // With the size, because an archive may hold a small and a huge file of one name.
    let wanted: HashSet<(&Path, u64)> = chosen
        .iter()
        .map(|file| (file.entry.path.as_path(), file.entry.size))
        .collect();
    let mut allowance = Allowance {
        bytes: chosen.iter().map(|file| file.entry.size).sum(),
        // The first round has counted the entries.
        ..Allowance::DOWNLOAD
    };
    archive::unpack(archive, folder, decoder, &mut allowance, |path, size| {
        if wanted.contains(&(path, size)) {
            Choice::Take
        } else {
            Choice::Ignore
        }
    })?;
    Ok(())
}

/// `path`, if a data file was unpacked there. An object file or a script is removed again: it
/// would be taken for the student's program, or for a rival to it.
fn keep_if_data(path: PathBuf) -> Option<PathBuf> {
    if is_executable(&path) {
        let _ = fs::remove_file(&path);
        return None;
    }
    path.is_file().then_some(path)
}
