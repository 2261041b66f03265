//! Cargo's build script. It digests `src/` for `Fingerprint::of_result`, so that no journal or
//! cache outlives the code that filled it, even between releases that share a version number.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn digest(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        // Editors keep locks and drafts in hidden files.
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            digest(&entry.path(), hasher)?;
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    digest(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=GRADEKIT_SOURCE_DIGEST={:016x}",
        hasher.finish()
    );
    Ok(())
}
