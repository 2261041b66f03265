//! From all the files that a student ever uploaded to those that count.

use super::hand_in::{HandIn, Item};
use super::lms::{Claim, DownloadLayout};
use crate::model::Note;
use crate::text;

/// One student's files in the download: at least one, and a claim for each item.
#[derive(Default)]
pub struct ClaimedFiles {
    pub claims: Vec<Claim>,
    pub items: Vec<Item>,
}

/// The student's hand-in, without the files that a later attempt replaced.
pub fn latest(layout: &dyn DownloadLayout, files: &ClaimedFiles) -> HandIn {
    let mut items = Vec::new();
    let mut is_late = false;
    let mut replaced = 0;
    for (claim, item) in files.claims.iter().zip(&files.items) {
        if layout.is_replaced(claim, &files.claims) {
            replaced += usize::from(claim.file.is_some());
            continue;
        }
        is_late |= claim.is_late;
        for name in claim.names() {
            items.push(Item {
                name: name.clone(),
                ..item.clone()
            });
        }
    }

    let mut notes = Vec::new();
    if is_late {
        notes.push(Note::Late);
    }
    if replaced > 0 {
        notes.push(Note::EarlierFilesReplaced { count: replaced });
    }
    let doubt = if items.is_empty() {
        layout.doubt_without_files()
    } else {
        None
    };
    let first = &files.claims[0];
    HandIn {
        student: text::one_line(&first.student),
        id: first.id.as_ref().map(text::one_line),
        notes,
        doubt: doubt.map(str::to_owned),
        mixes_attempts: layout.mixes_attempts() && items.len() > 1,
        items,
        ..HandIn::default()
    }
}

#[cfg(test)]
mod tests {
    use super::super::lms::{self, Download};
    use super::super::matching::ProblemNames;
    use super::*;
    use crate::language::Languages;

    /// The hand-in of the one student whose files have these names in the download.
    fn hand_in(names: &[&str]) -> HandIn {
        let items: Vec<Item> = names.iter().copied().map(Item::listed).collect();
        let download = Download {
            folder: "download",
            items: &items,
            problems: &ProblemNames::of(["sum"]),
            languages: &Languages::built_in(),
        };
        let layout = lms::recognise(&download);
        let claims = layout.claims(&download).into_iter().map(Option::unwrap);
        let files = ClaimedFiles {
            claims: claims.collect(),
            items,
        };
        latest(layout, &files)
    }

    #[test]
    fn only_the_latest_attempts_files_count() {
        let table: [(&[&str], &[&str]); 8] = [
            (&["one/a.c", "one/a-1.c"], &["a.c", "a-1.c"]),
            (&["one_11_900_a.c", "one_11_1000_a-1.c"], &["a.c"]),
            (&["one_11_900_a.c", "one_11_901_b.c"], &["a.c", "b.c"]),
            (&["one_11_900_a.c", "one_LATE_11_901_b.c"], &["b.c"]),
            (
                &["one_11_900_a.c", "one_LATE_11_901_report.pdf"],
                &["a.c", "report.pdf"],
            ),
            (&["one_11_900_io-1.h"], &["io.h", "io-1.h"]),
            (
                &[
                    "HW_one_attempt_2026-03-10-09-00-00_new.c",
                    "HW_one_attempt_2026-03-09-23-00-00_old.c",
                ],
                &["new.c"],
            ),
            (
                &[
                    "HW_one_attempt_2026-03-09-23-00-00_old.c",
                    "HW_one_attempt_2026-03-10-09-00-00.txt",
                ],
                &[],
            ),
        ];
        for (uploaded, kept) in table {
            let items = hand_in(uploaded).items;
            let names: Vec<&str> = items.iter().map(|item| item.name.as_str()).collect();
            assert_eq!(names, kept, "{uploaded:?}");
        }
    }

    #[test]
    fn lateness_and_replaced_files_are_noted() {
        let one_replaced = Note::EarlierFilesReplaced { count: 1 };
        let table: [(&[&str], Vec<Note>); 5] = [
            (&["one_11_900_a.c"], vec![]),
            (&["one_LATE_11_900_a.c"], vec![Note::Late]),
            (
                &["one_11_900_a.c", "one_LATE_11_901_a-1.c"],
                vec![Note::Late, one_replaced.clone()],
            ),
            (
                &["one_LATE_11_900_a.c", "one_11_901_a-1.c"],
                vec![one_replaced.clone()],
            ),
            (
                &[
                    "HW_one_attempt_2026-03-09-23-00-00.txt",
                    "HW_one_attempt_2026-03-09-23-00-00_a.c",
                    "HW_one_attempt_2026-03-10-09-00-00_a.c",
                ],
                vec![one_replaced],
            ),
        ];
        for (uploaded, notes) in table {
            assert_eq!(hand_in(uploaded).notes, notes, "{uploaded:?}");
        }
    }

    #[test]
    fn only_several_canvas_uploads_may_mix_attempts() {
        assert!(hand_in(&["one_11_900_a.c", "one_11_901_b.c"]).mixes_attempts);
        assert!(!hand_in(&["one_11_900_a.c"]).mixes_attempts);
        assert!(!hand_in(&["one/a.c", "one/b.c"]).mixes_attempts);
    }

    #[test]
    fn a_receipt_alone_leaves_a_doubt_but_an_empty_folder_does_not() {
        let receipt = hand_in(&["HW_one_attempt_2026-03-10-09-00-00.txt"]);
        assert!(receipt.doubt.is_some());
        assert_eq!(hand_in(&["one/"]).doubt, None);
    }
}
