//! From all the files that a student ever uploaded to those that count.

use std::path::PathBuf;

use super::file_kind::is_clutter;
use super::hand_in::{HandIn, Item};
use super::lms::{Claim, DownloadLayout};
use crate::model::Note;
use crate::model::results::Receipt;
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
    let mut kept = Vec::new();
    let mut folder = None;
    let mut replaced = 0;
    for (claim, item) in files.claims.iter().zip(&files.items) {
        if layout.is_replaced(claim, &files.claims) {
            replaced += usize::from(claim.file.is_some());
            continue;
        }
        kept.push(claim);
        if folder.is_none() {
            folder = own_folder(claim, item);
        }
        for name in claim.names() {
            items.push(Item {
                name: name.clone(),
                ..item.clone()
            });
        }
    }

    let receipt = receipt(&kept);
    let mut notes = Vec::new();
    if receipt.is_late == Some(true) {
        notes.push(Note::Late);
    }
    if replaced > 0 {
        notes.push(Note::EarlierFilesReplaced { count: replaced });
    }
    let mut doubt = kept.iter().find_map(|claim| claim.doubt.as_deref());
    if items.is_empty() {
        doubt = doubt.or(layout.doubt_without_files());
    }
    let first = &files.claims[0];
    HandIn {
        listed_team: None,
        student: text::one_line(&first.student),
        id: first.id.as_ref().map(text::one_line),
        notes,
        doubt: doubt.map(text::one_line),
        mixes_attempts: mixes_attempts(&kept),
        items,
        receipt,
        handed_in_by: first.handed_in_by.clone(),
        folder,
    }
}

fn is_program(claim: &Claim) -> bool {
    claim.file.as_ref().is_some_and(|file| !is_clutter(file))
}

fn mixes_attempts(kept: &[&Claim]) -> bool {
    let programs: Vec<_> = kept.iter().filter(|claim| is_program(claim)).collect();
    programs.iter().any(|it| it.attempt != programs[0].attempt)
}

/// The time and lateness are those of the last attempt with a program. A report that is sent
/// afterwards does not make the program late.
fn receipt(kept: &[&Claim]) -> Receipt {
    let Some(last) = kept.iter().max_by_key(|it| (is_program(it), it.attempt)) else {
        return Receipt::default();
    };
    let mut attempt = kept.to_vec();
    attempt.retain(|claim| claim.attempt == last.attempt);
    let mut programs = attempt.iter().filter(|claim| is_program(claim));
    let is_late = if programs.any(|claim| claim.is_late == Some(true)) {
        Some(true)
    } else {
        last.is_late
    };
    // The least, so that it does not depend on the order of the files.
    let return_paths = attempt.iter().filter_map(|it| it.return_path.as_ref());
    Receipt {
        time: attempt.iter().find_map(|claim| claim.time),
        is_late,
        return_path: return_paths.min().cloned(),
        lasting_ids: last.lasting_ids.iter().map(text::one_line).collect(),
        ..Receipt::default()
    }
}

/// The folder on the disk in which the file has the name that it has in the hand-in.
fn own_folder(claim: &Claim, item: &Item) -> Option<PathBuf> {
    let file = claim.file.as_ref()?;
    if !item.name.strip_suffix(file)?.ends_with('/') {
        return None;
    }
    let depth = file.split('/').count();
    Some(item.path.as_ref()?.ancestors().nth(depth)?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::super::lms::{self, Download};
    use super::super::matching::ProblemNames;
    use super::*;
    use crate::language::Languages;
    use crate::model::results::Moment;

    /// The hand-in of the one student whose files have these names in the download.
    fn hand_in(names: &[&str]) -> HandIn {
        let items: Vec<Item> = names.iter().copied().map(Item::listed).collect();
        let download = Download {
            folder: "download",
            items: &items,
            problems: &ProblemNames::of(["sum"]),
            languages: &Languages::built_in(),
            pattern: None,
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
        let table: [(&[&str], &[&str]); 14] = [
            (&["one/a.c", "one/a-1.c"], &["a.c", "a-1.c"]),
            (&["one_11_900_a.c", "one_11_1000_a-1.c"], &["a.c", "a-1.c"]),
            (
                &["one_11_900_t-1.c", "one_11_901_t-2.c"],
                &["t-1.c", "t-2.c"],
            ),
            (
                &["one_11_900_t-1-1.c", "one_11_901_t-2-1.c"],
                &["t-1.c", "t-2.c"],
            ),
            (
                &["one_11_900_a-2.c", "one_11_901_Makefile-2"],
                &["a.c", "Makefile"],
            ),
            (
                &["one11_question_5_900_a.c", "one11_question_6_901_a.c"],
                &["upload900/a.c", "upload901/a.c"],
            ),
            (&["s@example.org_10_a.c", "s@example.org_9_a.c"], &["a.c"]),
            (
                &[
                    "11-7 - S - Oct 5, 2026 1159 AM/a.c",
                    "11-7 - S - Oct 5, 2026 1159 AM/b.h",
                    "11-7 - S - Oct 5, 2026 100 PM/a.c",
                ],
                &["b.h", "a.c"],
            ),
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
    fn only_programs_of_different_attempts_mix_them() {
        let first = "11-7 - S - Oct 5, 2026 926 PM/a.c";
        assert!(hand_in(&[first, "11-7 - S - Oct 6, 2026 926 PM/b.c"]).mixes_attempts);
        assert!(!hand_in(&[first, "11-7 - S - Oct 6, 2026 926 PM/b.pdf"]).mixes_attempts);
        assert!(!hand_in(&["one_11_900_a.c", "one_11_901_b.c"]).mixes_attempts);
        assert!(!hand_in(&["one/a.c", "one/b.c"]).mixes_attempts);
    }

    #[test]
    fn the_time_is_that_of_the_last_attempt_with_a_program() {
        let receipt = hand_in(&[
            "11-7 - S - Oct 4, 2026 926 PM/a.c",
            "11-7 - S - Oct 5, 2026 926 PM/b.h",
            "11-7 - S - Oct 9, 2026 926 PM/report.pdf",
        ])
        .receipt;
        let expected = Moment::Local("2026-10-05T21:26".parse().unwrap());
        assert_eq!(receipt.time, Some(expected));
    }

    #[test]
    fn attempts_whose_order_is_not_known_leave_a_doubt() {
        let first = "11-7 - S - 5 okt 2026 2126/a.c";
        assert_eq!(hand_in(&[first]).doubt, None);
        let doubt = hand_in(&[first, "11-7 - S - 6 okt 2026 0900/a.c"]).doubt;
        assert!(doubt.unwrap().contains("5 okt 2026"));
    }

    #[test]
    fn the_receipt_has_what_the_names_tell() {
        let table = [
            (
                "S_7_assignsubmission_file/a.c",
                None,
                Some("S_7_assignsubmission_file"),
                "",
            ),
            (
                "S_7_assignsubmission_file_a.c",
                None,
                Some("S_7_assignsubmission_file_"),
                "",
            ),
            (
                "one_11_900_a-1.c",
                Some(false),
                Some("one_11_900_a-1.c"),
                "11",
            ),
            (
                "lab_1_LATE_11_900_a.c",
                Some(true),
                Some("lab_1_LATE_11_900_a.c"),
                "",
            ),
            (
                "anon_aB3xZ_900_a.c",
                Some(false),
                Some("anon_aB3xZ_900_a.c"),
                "",
            ),
            ("one11_question_5_900_a.c", None, None, "11"),
            ("HW_s1_attempt_2026-03-10-09-00-00_a.c", None, None, "s1"),
            ("one/a.c", None, None, ""),
        ];
        for (name, is_late, return_path, lasting_ids) in table {
            let receipt = hand_in(&[name]).receipt;
            assert_eq!(receipt.is_late, is_late, "{name}");
            assert_eq!(receipt.return_path.as_deref(), return_path, "{name}");
            assert_eq!(receipt.lasting_ids.join(" "), lasting_ids, "{name}");
        }
    }

    #[test]
    fn a_receipt_alone_leaves_a_doubt_but_an_empty_folder_does_not() {
        let receipt = hand_in(&["HW_one_attempt_2026-03-10-09-00-00.txt"]);
        assert!(receipt.doubt.is_some());
        assert_eq!(hand_in(&["one/"]).doubt, None);
    }
}
