//! The hint for a program that opens a file of its author's, which is not there when it is graded.

use std::path::Path;

use super::lines::line_of;
use super::{Evidence, said};
use crate::language::{BESIDE_SOURCE, MissingFile};
use crate::model::results::{Advice, Hint, Place};
use crate::text;

/// A program names its input and its output. One that names more files could pick one by a secret
/// input, and so give that away through this hint.
const USUAL_PATHS: usize = 2;

impl Evidence<'_> {
    pub(super) fn reads_file(&self) -> Option<Hint> {
        let complaint = self.failures.iter().find_map(|case| {
            let complaint = MissingFile::find(&said(case))?;
            Some((case, complaint))
        });
        // Some languages go on in silence, and then print the same whatever the input.
        // Which files a whole tree has at hand is up to its commands, so only a complaint tells.
        let ignores_input =
            self.sources.is_some() && self.nearly_all_fail() && self.distinct_wrong_outputs() <= 1;

        let mut paths = Vec::new();
        for (language, file) in self.files.iter() {
            let named = language.named_paths(&file.text);
            paths.extend(named.into_iter().map(|named| (file, named)));
        }
        let (file, named) = paths.iter().find(|(_, named)| {
            let is_blamed = complaint
                .as_ref()
                .is_some_and(|(_, it)| it.may_be_about(&named.path));
            !self.is_provided(&named.path)
                && (is_blamed || (ignores_input && named.is_always_opened))
        })?;
        let quotes_case = match complaint {
            Some((case, _)) if paths.len() > USUAL_PATHS => Some(case.name.clone()),
            _ => None,
        };
        let advice = Advice::ReadsFile {
            place: Place {
                file: file.name.clone(),
                line: named.line as u32,
            },
            path: text::one_line(&named.path),
            provided: self.io_files.input.map(|it| it.display().to_string()),
        };
        Some(Hint {
            line: line_of(
                file,
                named.line,
                named.path.trim_start_matches(BESIDE_SOURCE),
            ),
            quotes_case,
            ..advice.into()
        })
    }

    fn is_provided(&self, path: &str) -> bool {
        if self
            .sources
            .is_some_and(|sources| sources.has_data_at(path.trim_start_matches(BESIDE_SOURCE)))
        {
            return true;
        }
        let path = Some(Path::new(path.trim_start_matches("./")));
        path == self.io_files.input || path == self.io_files.output
    }
}
