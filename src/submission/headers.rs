//! The files that a single source brings along.

use std::path::{Path, PathBuf};

use super::tree::TreeFile;
use crate::error::Result;
use crate::files;
use crate::language::{Language, Languages, SourceFile};
use crate::text;

/// Where the files that a source includes are looked for.
pub struct HeaderSearch<'a> {
    pub folders: Vec<&'a Path>,
    pub language: &'a Language,
    pub languages: &'a Languages,
}

impl HeaderSearch<'_> {
    /// `entry`, and then what it includes, directly or not: at most `most` files.
    pub fn with_included(&self, entry: SourceFile, most: usize) -> Result<Vec<SourceFile>> {
        let mut files = vec![entry];
        if self.language.header_extensions().is_empty() {
            return Ok(files);
        }
        let mut next = 0;
        while let Some(user) = files.get(next).cloned() {
            for included in self.language.includes(&user.text) {
                if let Some(found) = self.find(included, &user)
                    && files.len() < most
                    && files
                        .iter()
                        .all(|file| file.path() != Path::new(&found.name))
                {
                    files.push(found.decode()?.into_part());
                }
            }
            next += 1;
        }
        Ok(files)
    }

    fn find(&self, included: &str, user: &SourceFile) -> Option<TreeFile> {
        for name in [
            user.path().with_file_name(included),
            PathBuf::from(included),
        ] {
            // Only code comes along: `#include "1.out"` must find nothing.
            let is_code = self.language.is_header(&name) || self.languages.of(&name).is_some();
            if !is_code || !files::stays_inside(&name) {
                continue;
            }
            let mut places = self.folders.iter().map(|folder| folder.join(&name));
            if let Some(path) = places.find(|place| place.is_file()) {
                return Some(TreeFile {
                    name: text::name_of(&name),
                    path,
                });
            }
        }
        None
    }
}
