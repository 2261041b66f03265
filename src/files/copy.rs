//! Copying a whole folder that a program has filled.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::folders::{make_folders, place};

/// A longer chain of links is a circle.
const MOST_LINKS: usize = 8;

/// Copies what is under `from` into the empty folder `to`. Files keep their dates, by which `make`
/// tells what is built. A link becomes a copy of the file inside `from` that it leads to; any other
/// link is left out, as it could lead to anyone's files.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let name = entry.relative_path();
        if entry.file_type().is_dir() {
            make_folders(to, name)?;
        } else if let Some(plain) = plain_file_at(from, name) {
            let file = File::open(from.join(plain))?;
            place(to, name, &file)?;
            File::open(to.join(name))?.set_modified(file.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// The plain file under `folder` that `name` is or leads to, with no link on the way to it.
fn plain_file_at(folder: &Path, name: &Path) -> Option<PathBuf> {
    let mut name = name.to_owned();
    for _ in 0..MOST_LINKS {
        let kind = folder.join(&name).symlink_metadata().ok()?.file_type();
        if !kind.is_symlink() {
            return kind.is_file().then_some(name);
        }
        let target = fs::read_link(folder.join(&name)).ok()?;
        name.pop();
        for part in target.components() {
            if !folder.join(&name).symlink_metadata().ok()?.is_dir() {
                return None;
            }
            match part {
                Component::Normal(part) => name.push(part),
                Component::CurDir => {}
                Component::ParentDir if name.file_name().is_some() => {
                    name.pop();
                }
                _ => return None,
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::files::files_under;

    #[test]
    fn only_a_link_to_a_file_inside_is_copied() {
        let root = tempfile::tempdir().unwrap();
        let (from, to) = (root.path().join("from"), root.path().join("to"));
        place(root.path(), Path::new("from/lib/a.1"), io::empty()).unwrap();
        place(root.path(), Path::new("answer"), io::empty()).unwrap();
        fs::create_dir(&to).unwrap();
        for (link, target) in [
            ("lib/a", "a.1"),
            ("chain", "lib/../lib/a"),
            ("out", "../answer"),
            ("up", ".."),
            ("through", "up/answer"),
            ("loop", "loop"),
        ] {
            symlink(target, from.join(link)).unwrap();
        }
        symlink(root.path().join("answer"), from.join("absolute")).unwrap();
        copy_tree(&from, &to).unwrap();
        let copied = files_under(&to).unwrap();
        assert_eq!(copied, ["chain", "lib/a", "lib/a.1"].map(PathBuf::from));
    }
}
