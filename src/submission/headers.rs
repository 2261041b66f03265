//! The files that a single source brings along.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::texts::Texts;
use super::tree::{Links, TreeFile};
use crate::error::{Context, Result, refuse};
use crate::files;
use crate::language::{Language, Languages, SourceFile};
use crate::problem::MadeHeader;
use crate::text;

/// Where the files that a source includes are looked for.
pub struct HeaderSearch<'a> {
    /// The first is the source's own.
    pub folders: Vec<&'a Path>,
    pub made_header: Option<&'a MadeHeader>,
    /// It may include files above its own folder, as only a problem's own programs may.
    pub may_climb: bool,
    pub language: &'a Language,
    pub languages: &'a Languages,
    pub links: Links,
    /// The included files that were passed over, since a link leads to them.
    pub passed_over: Vec<String>,
}

impl HeaderSearch<'_> {
    /// `files`, and then what they include, directly or not: at most `most` files.
    pub fn with_included(
        &mut self,
        mut files: Vec<SourceFile>,
        texts: &mut Texts<'_>,
        most: usize,
    ) -> Result<Vec<SourceFile>> {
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
                    let file = match self.made_at(&found.path) {
                        Some(made) => SourceFile::unit(found.name, &made.text),
                        None => texts.read(&found)?,
                    };
                    files.push(file.into_part());
                }
            }
            next += 1;
        }
        self.name_from_above(&mut files)?;
        Ok(files)
    }

    /// Renames `files` as seen from the folder that holds them all, so that no name has `..`.
    fn name_from_above(&self, files: &mut Vec<SourceFile>) -> Result<()> {
        let height = |file: &SourceFile| file.name.split('/').filter(|it| *it == "..").count();
        let Some(height) = files.iter().map(height).max().filter(|it| *it > 0) else {
            return Ok(());
        };
        let own = self.folders[0].join(".");
        let real = own.canonicalize().reading(&own)?;
        let top = real.ancestors().nth(height);
        let Some(way_down) = top.and_then(|top| real.strip_prefix(top).ok()) else {
            refuse!("{} includes a file above the root folder", files[0].name);
        };
        for file in files.iter_mut() {
            file.name = text::name_of(without_detours(&way_down.join(&file.name)));
        }
        // `../gen/a.h` and `a.h` have turned out to be one file.
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.name.clone()));
        Ok(())
    }

    fn made_at(&self, path: &Path) -> Option<&MadeHeader> {
        let folder = |path: &Path| path.with_file_name(".").canonicalize().ok();
        self.made_header.filter(|made| {
            made.path.file_name() == path.file_name() && folder(&made.path) == folder(path)
        })
    }

    fn find(&mut self, included: &str, user: &SourceFile) -> Option<TreeFile> {
        for name in [
            user.path().with_file_name(included),
            PathBuf::from(included),
        ] {
            // Only code comes along: `#include "1.out"` must find nothing.
            let is_code = self.language.is_header(&name) || self.languages.of(&name).is_some();
            let name = if self.may_climb {
                without_detours(&name)
            } else {
                name
            };
            let climbs = self.may_climb && name.starts_with("..");
            if !is_code || !(climbs || files::stays_inside(&name)) {
                continue;
            }
            let folders = if climbs {
                &self.folders[..1]
            } else {
                &self.folders[..]
            };
            let exists = |path: PathBuf| path.is_file() || self.made_at(&path).is_some();
            let Some(folder) = folders.iter().find(|it| exists(it.join(&name))) else {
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

/// `a/../b/./c` as `b/c`. Only the start of the result can be `..`.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => _ = direct.pop(),
            other => direct.push(other),
        }
    }
    direct
}
