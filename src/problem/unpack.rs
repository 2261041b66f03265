//! Copies on disk of what is not in a folder: zip files, the bundled problem, and those files of a
//! package that have to be rearranged.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use include_dir::{Dir, DirEntry, include_dir};

use crate::error::{Context, Error, Result, refuse};
use crate::files::archive::{self, Allowance, Choice, LeftOut, UnpackError};
use crate::files::{self, Blob, Cache, Keeper};
use crate::fingerprint::{Fingerprint, FingerprintBuilder};
use crate::text::{self, Decoder};

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems/2178");

/// A folder that holds a copy.
pub struct Unpacked {
    pub root: PathBuf,
    /// The folder stays at least until this is dropped.
    pub keeper: Option<Arc<dyn Keeper>>,
}

/// Folders outside a problem, for those of its files that cannot be used as they lie.
#[derive(Debug, Clone, Default)]
pub struct Copies {
    no_cache: bool,
    roots: Vec<PathBuf>,
    _keepers: Vec<Arc<dyn Keeper>>,
}

impl Copies {
    pub fn new(no_cache: bool) -> Self {
        Self {
            no_cache,
            ..Self::default()
        }
    }

    /// A folder with all that the zip file at `path` holds.
    pub fn of_zip(&mut self, path: &Path) -> Result<PathBuf> {
        let copy = zip(path, &Cache::open(!self.no_cache))?;
        Ok(self.keep(copy))
    }

    /// A folder with these files, each given by its name and its content.
    pub fn of_files(&mut self, contents: &[(String, Vec<u8>)]) -> Result<PathBuf> {
        let mut key = Fingerprint::of_result("arranged files");
        for (name, content) in contents {
            key = key.path(Path::new(name)).bytes(content);
        }
        let copy = unpack_once(&key.finish(), &Cache::open(!self.no_cache), |folder| {
            for (name, content) in contents {
                files::place(folder, Path::new(name), &content[..])
                    .trying_to("copy a package's file")?;
            }
            Ok(())
        })?;
        Ok(self.keep(copy))
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    fn keep(&mut self, copy: Unpacked) -> PathBuf {
        self.roots.push(copy.root.clone());
        self._keepers.extend(copy.keeper);
        copy.root
    }
}

/// A copy of the problem that is part of the executable.
pub fn bundled(cache: &Cache) -> Result<Unpacked> {
    let key = with_files(Fingerprint::of_result("bundled problem"), &BUNDLED).finish();
    unpack_once(&key, cache, |folder| {
        BUNDLED
            .extract(folder)
            .trying_to("unpack the bundled problem")
    })
}

fn with_files(mut key: FingerprintBuilder, folder: &Dir<'_>) -> FingerprintBuilder {
    for entry in folder.entries() {
        key = match entry {
            DirEntry::Dir(inner) => with_files(key, inner),
            DirEntry::File(file) => key.path(file.path()).bytes(file.contents()),
        };
    }
    key
}

/// A copy of all that a zip file holds.
pub fn zip(zip: &Path, cache: &Cache) -> Result<Unpacked> {
    let digest = Blob::open(zip).reading(zip)?.digest().reading(zip)?;
    let key = Fingerprint::of_result("zipped problem")
        .bytes(digest.as_bytes())
        .finish();
    unpack_once(&key, cache, |folder| unzip(zip, folder))
}

/// Fails if any entry cannot be used, since a problem with a file missing could give wrong marks.
fn unzip(zip: &Path, folder: &Path) -> Result<()> {
    let mut allowance = Allowance::DOWNLOAD;
    let take_all = |_: &Path, _| Choice::Take;
    let left_out = match archive::unpack(zip, folder, Decoder::default(), &mut allowance, take_all)
    {
        Err(cause @ UnpackError::Disk(_)) => {
            return Err(cause).trying_to(&format!("open {}", zip.display()));
        }
        unpacked => unpacked.reading(zip)?.left_out,
    };
    let real_folder = fs::canonicalize(folder).reading(folder)?;
    for entry in left_out {
        if restore_link(&entry, &real_folder).is_none() {
            refuse!(
                "cannot use {} in {}: {}",
                text::one_line(&entry.name),
                zip.display(),
                entry.reason
            );
        }
    }
    Ok(())
}

/// Packages share cases between groups through links. One to a file inside `real_folder` becomes a
/// second name of that file, and any other entry gives `None`.
fn restore_link(entry: &LeftOut, real_folder: &Path) -> Option<()> {
    let link = entry.link.as_ref()?;
    let path = files::make_parents(real_folder, Path::new(&entry.name)).ok()?;
    let target = fs::canonicalize(path.parent()?.join(link)).ok()?;
    if !target.starts_with(real_folder) {
        return None;
    }
    fs::hard_link(target, path).ok()
}

/// A folder that `fill` has filled: in the cache if that can be written, else a temporary one.
fn unpack_once(
    key: &Fingerprint,
    cache: &Cache,
    fill: impl Fn(&Path) -> Result<()>,
) -> Result<Unpacked> {
    if let Some(root) = unpack_to_cache(key, cache, &fill)? {
        return Ok(Unpacked {
            root,
            keeper: cache.pin(key).map(|pin| Arc::new(pin) as _),
        });
    }
    let temporary = tempfile::Builder::new()
        .prefix("gradekit-")
        .tempdir()
        .trying_to("make a temporary folder")?;
    fill(temporary.path())?;
    Ok(Unpacked {
        root: temporary.path().to_owned(),
        keeper: Some(Arc::new(temporary)),
    })
}

/// `None` where the cache is at fault, so that another place is worth a try.
fn unpack_to_cache(
    key: &Fingerprint,
    cache: &Cache,
    fill: impl Fn(&Path) -> Result<()>,
) -> Result<Option<PathBuf>> {
    if let Some(root) = cache.get(key) {
        return Ok(Some(root));
    }
    // The cache keeps errors to itself, so ours is noted on the way.
    let mut filled = Ok(());
    let root = cache.put(key, |folder| {
        filled = fill(folder);
        filled.clone().map_err(io::Error::other)
    });
    match filled {
        Err(bad_archive @ Error::Usage(_)) => Err(bad_archive),
        _ => Ok(root),
    }
}
