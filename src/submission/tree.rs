//! A hand-in as it is: a tree of files, byte for byte.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Context, Result, refuse};
use crate::files::{self, Blob};
use crate::language;
use crate::model::MB;
use crate::text;

/// No source is larger, nor a data file that is held in memory with it.
pub const LARGEST_FILE: u64 = 8 * MB;
/// A folder with more is somebody's home, and no hand-in.
const MOST_FILES: usize = 20_000;

/// Files under the names that their author gave them. They stay on disk until they are needed, so
/// a class's reports and videos cost nothing.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    pub files: Vec<TreeFile>,
    /// The names of the links that were not followed.
    pub links: Vec<String>,
}

/// What to do with a link to a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Links {
    /// In a problem's own programs, which share files that way.
    Follow,
    /// In a hand-in, where it could lead to an expected output.
    PassOver,
}

#[derive(Debug, Clone)]
pub struct TreeFile {
    /// A relative path, with `/` between its parts.
    pub name: String,
    /// Where its bytes are.
    pub path: PathBuf,
}

impl Tree {
    /// The files under `folder` in the order of their names, without what tools left there.
    pub fn of_folder(folder: &Path, rule: Links) -> Result<Self> {
        let mut files = Vec::new();
        let mut links = Vec::new();
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(is_worth_a_look) {
            let entry = entry.reading(folder)?;
            if rule == Links::PassOver && entry.depth() > 0 && entry.path_is_symlink() {
                links.push(text::name_of(entry.relative_path()));
            } else if entry.path().is_file() {
                files.push(TreeFile {
                    name: text::name_of(entry.relative_path()),
                    path: entry.into_path(),
                });
            }
            if files.len() > MOST_FILES {
                refuse!(
                    "{} has more than {MOST_FILES} files; name the source file or its own folder",
                    folder.display()
                );
            }
        }
        Ok(Self { files, links })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// Every file's name and bytes.
    pub fn open_all(&self) -> Result<Vec<(PathBuf, Blob)>> {
        let open = |file: &TreeFile| {
            let content = Blob::open(&file.path).reading(&file.path)?;
            Ok((PathBuf::from(&file.name), content))
        };
        self.files.iter().map(open).collect()
    }
}

impl TreeFile {
    /// 0 for a file that cannot be read, which says so when it is.
    pub fn size(&self) -> u64 {
        self.path.metadata().map_or(0, |found| found.len())
    }
}

/// Whether an editor, a system or a tool left this file. It is never the program, and can be huge.
/// `name` is a relative path, with a `/` at the end of a folder's.
pub fn is_foreign(name: &str) -> bool {
    name.split('/').any(files::is_litter) || language::is_generated(name)
}

/// For `WalkDir::filter_entry`, to pass over what is foreign.
pub fn is_worth_a_look(entry: &walkdir::DirEntry) -> bool {
    let end = if entry.file_type().is_dir() { "/" } else { "" };
    entry.depth() == 0 || !is_foreign(&(entry.relative_path().to_string_lossy() + end))
}

/// By its first bytes: a program or a script with a `#!` line.
pub fn is_executable(path: &Path) -> bool {
    const ELF: &[u8] = b"\x7fELF";
    const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
    const UNIVERSAL_MACH_O: &[u8] = b"\xca\xfe\xba\xbe\0\0\0";
    let Ok(start) = Blob::open(path).and_then(|blob| blob.head(UNIVERSAL_MACH_O.len() as u64))
    else {
        return false;
    };
    [ELF, MACH_O, UNIVERSAL_MACH_O, b"#!"]
        .iter()
        .any(|magic| start.starts_with(magic))
}
