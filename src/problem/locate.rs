//! From what the user typed to the folders of problems.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, DirEntry, include_dir};
use tempfile::TempDir;

use crate::builtin;
use crate::error::{Context, Error, Result, refuse};
use crate::files::archive::{self, Allowance, UnpackError};
use crate::files::{self, Blob, Cache};
use crate::fingerprint::Fingerprint;
use crate::text;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems/2178");
const CONTEST_FILE: &str = "contest.xml";
const PROBLEM_FILES: [&str; 4] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "domjudge-problem.ini",
];

#[derive(Debug, Clone)]
pub struct Location {
    pub name: String,
    pub root: PathBuf,
    /// How to name it on a command line.
    pub argument: String,
    /// Where the search for `gradekit.toml` starts.
    pub home: PathBuf,
    /// `root` is our copy of a zip file or of the bundled problem.
    pub is_copy: bool,
    _temporary: Option<Arc<TempDir>>,
}

impl Location {
    fn folder(root: &Path) -> Self {
        let real = std::fs::canonicalize(root).unwrap_or_default();
        let name = files::file_name(if root.file_name().is_some() {
            root
        } else {
            &real
        });
        Self {
            name,
            root: root.to_owned(),
            argument: text::name_of(root),
            home: real,
            is_copy: false,
            _temporary: None,
        }
    }

    pub fn require_writable(&self) -> Result<()> {
        if self.is_copy {
            refuse!(
                "{} is bundled or zipped, so it cannot be changed; work on a folder of your own",
                self.argument
            );
        }
        Ok(())
    }
}

fn has_problem_file(folder: &Path) -> bool {
    PROBLEM_FILES.iter().any(|name| folder.join(name).is_file())
}

/// Whether `locations` came from a folder of problems.
pub fn is_set(argument: &Path, locations: &[Location]) -> bool {
    locations.len() > 1
        || locations
            .iter()
            .any(|location| location.root.parent() == Some(argument))
}

/// The folders with cases that a folder of problems leaves out, as they have no problem file.
pub fn left_out_of(set: &Path) -> Vec<PathBuf> {
    let has_cases = |folder: &PathBuf| {
        let mut entries = walkdir::WalkDir::new(folder)
            .max_depth(3)
            .into_iter()
            .flatten();
        entries.any(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "in")
        })
    };
    let folders = files::children(set)
        .unwrap_or_default()
        .into_iter()
        .filter(|folder| folder.is_dir());
    folders
        .filter(|folder| !has_problem_file(folder))
        .filter(has_cases)
        .collect()
}

/// A path; else a name under `problems/`; else the bundled problem.
pub fn locate(argument: &Path, cache: &Cache) -> Result<Vec<Location>> {
    let under_problems = Path::new("problems").join(argument);
    let is_bundled = argument == Path::new(builtin::NAME);
    // A program called `2178` is no problem.
    let exists = |path: &&Path| path.is_dir() || (path.exists() && !is_bundled);
    let Some(path) = [argument, &under_problems].into_iter().find(exists) else {
        if is_bundled {
            return Ok(vec![bundled(cache)?]);
        }
        refuse!(
            "there is no problem {}: no such folder here or under problems/",
            argument.display()
        );
    };
    if path.is_dir() {
        return expand(Location::folder(path));
    }
    if archive::is_zip(path) {
        return expand(unzipped(path, cache)?);
    }
    match path
        .parent()
        .filter(|_| PROBLEM_FILES.contains(&files::file_name(path).as_str()))
    {
        Some(folder) => Ok(vec![Location::folder(if folder == Path::new("") {
            Path::new(".")
        } else {
            folder
        })]),
        None => refuse!(
            "{} is a file, but a problem is a folder or a zip; the problem comes first, then the submission",
            path.display()
        ),
    }
}

fn expand(location: Location) -> Result<Vec<Location>> {
    if has_problem_file(&location.root) {
        return Ok(vec![location]);
    }
    // A Polygon contest keeps its problems one level further down.
    let holder = location
        .root
        .join(if location.root.join(CONTEST_FILE).is_file() {
            "problems"
        } else {
            ""
        });
    let inner = files::children(&holder)?
        .into_iter()
        .filter(|folder| has_problem_file(folder));
    let place = |root: PathBuf| match location.is_copy {
        true => Location {
            name: files::file_name(&root),
            root,
            ..location.clone()
        },
        false => Location::folder(&root),
    };
    let set: Vec<_> = inner.map(place).collect();
    Ok(if set.is_empty() { vec![location] } else { set })
}

fn bundled(cache: &Cache) -> Result<Location> {
    fn digest(folder: &Dir<'_>, hasher: &mut blake3::Hasher) {
        for entry in folder.entries() {
            hasher.update(entry.path().as_os_str().as_encoded_bytes());
            match entry {
                DirEntry::Dir(inner) => digest(inner, hasher),
                DirEntry::File(file) => _ = hasher.update(file.contents()),
            }
        }
    }
    let mut hasher = blake3::Hasher::new();
    digest(&BUNDLED, &mut hasher);
    let copy = copied(&hasher.finalize(), cache, |folder| {
        BUNDLED
            .extract(folder)
            .trying_to("unpack the bundled problem")
    })?;
    Ok(Location {
        name: builtin::NAME.into(),
        argument: builtin::NAME.into(),
        home: ".".into(),
        ..copy
    })
}

fn unzipped(zip: &Path, cache: &Cache) -> Result<Location> {
    let key = Blob::open(zip)
        .and_then(|blob| blob.digest())
        .reading(zip)?;
    let mut copy = copied(&key, cache, |folder| unzip(zip, folder))?;
    if let [only] = &files::children(&copy.root)?[..]
        && (has_problem_file(only) || only.join(CONTEST_FILE).is_file())
    {
        copy.root = only.clone();
    }
    let name = files::file_name(&zip.with_extension(""));
    Ok(Location {
        name,
        argument: text::name_of(zip),
        home: zip.to_owned(),
        ..copy
    })
}

/// Packages share cases between groups through links, which become second names of the same file.
fn unzip(zip: &Path, folder: &Path) -> Result<()> {
    let left_out = match archive::unpack(zip, folder, &mut Allowance::DOWNLOAD.clone(), |_, _| {
        Ok(true)
    }) {
        Err(cause @ UnpackError::Disk(_)) => {
            return Err(cause).trying_to(&format!("open {}", zip.display()));
        }
        unpacked => unpacked.reading(zip)?,
    };
    let inside = std::fs::canonicalize(folder).reading(folder)?;
    for entry in left_out {
        let link = |target: &PathBuf| -> Option<()> {
            let path = files::make_parents(folder, Path::new(&entry.name)).ok()?;
            let target = std::fs::canonicalize(path.parent()?.join(target))
                .ok()
                .filter(|target| target.starts_with(&inside))?;
            std::fs::hard_link(target, path).ok()
        };
        if entry.link.as_ref().and_then(link).is_none() {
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

/// A folder that `fill` has filled: in the cache if that can be written, else a temporary one.
fn copied(
    key: &blake3::Hash,
    cache: &Cache,
    fill: impl Fn(&Path) -> Result<()>,
) -> Result<Location> {
    let key = &Fingerprint::of_result("problem")
        .bytes(key.as_bytes())
        .finish();
    let mut refusal = None;
    let remember = |cause: Error| io::Error::other(refusal.insert(cause).to_string());
    if let Some(root) = cache
        .get(key)
        .or_else(|| cache.put(key, |folder| fill(folder).map_err(remember)))
    {
        return Ok(Location {
            is_copy: true,
            ..Location::folder(&root)
        });
    }
    if let Some(cause @ Error::Usage(_)) = refusal {
        return Err(cause);
    }
    let temporary = tempfile::Builder::new()
        .prefix("gradekit-")
        .tempdir()
        .trying_to("make a temporary folder")?;
    fill(temporary.path())?;
    let location = Location::folder(temporary.path());
    Ok(Location {
        is_copy: true,
        _temporary: Some(Arc::new(temporary)),
        ..location
    })
}
