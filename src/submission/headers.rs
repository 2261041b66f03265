//! The files that a single source brings along.

use std::path::{Path, PathBuf};

use super::texts::Texts;
use super::tree::{Links, TreeFile};
use crate::error::Result;
use crate::files;
use crate::language::{Language, Languages, SourceFile};
use crate::text;

/// Where the files that a source includes are looked for.
pub struct HeaderSearch<'a> {
    pub folders: Vec<&'a Path>,
    pub language: &'a Language,
    pub languages: &'a Languages,
    pub links: Links,
    /// The included files that were passed over, since a link leads to them.
    pub passed_over: Vec<String>,
}

impl HeaderSearch<'_> {
    /// `entry`, and then what it includes, directly or not: at most `most` files.
    pub fn with_included(
        &mut self,
        entry: SourceFile,
        texts: &mut Texts<'_>,
        most: usize,
    ) -> Result<Vec<SourceFile>> {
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
                    files.push(texts.read(&found)?.into_part());
                }
            }
            next += 1;
        }
        Ok(files)
    }

    fn find(&mut self, included: &str, user: &SourceFile) -> Option<TreeFile> {
        for name in [
            user.path().with_file_name(included),
            PathBuf::from(included),
        ] {
            // Only code comes along: `#include "1.out"` must find nothing.
            let is_code = self.language.is_header(&name) || self.languages.of(&name).is_some();
            if !is_code || !files::stays_inside(&name) {
                continue;
            }
            let Some(folder) = self.folders.iter().find(|it| it.join(&name).is_file()) else {
                continue;
            };
            let found = TreeFile {
                name: text::name_of(&name),
                path: folder.join(&name),
            };
            if self.links == Links::Follow || files::open_left_behind(folder, &name).is_some() {
                return Some(found);
            }
            if !self.passed_over.contains(&found.name) {
                self.passed_over.push(found.name);
            }
        }
        None
    }
}
