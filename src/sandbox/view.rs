//! What a program sees of the machine.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The program's own files, as seen from its working folder.
pub const PROGRAM_DIR: &str = "../program";

const SYSTEM: [&str; 8] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
];
/// Of `/etc`, only what loaders and language runtimes need.
const ETC_FILES: [&str; 5] = [
    "ld.so.cache",
    "alternatives",
    "ssl/openssl.cnf",
    "pki/tls/openssl.cnf",
    "crypto-policies",
];
const ETC_PREFIXES: [&str; 3] = ["java", "python", "pypy"];

#[derive(Debug, Clone, Default)]
pub struct View {
    /// Shown read-only as [`PROGRAM_DIR`].
    pub program: Option<PathBuf>,
    /// Shown read-only where they are.
    pub toolchain: Vec<PathBuf>,
    /// Searched before the system's programs.
    pub search_path: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// A command of the user's own: their folder, their environment and no isolation.
    pub users_own: bool,
}

impl View {
    pub(super) fn environment(&self, folder: &Path) -> Vec<(OsString, OsString)> {
        if self.users_own {
            return std::env::vars_os().collect();
        }
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        let path = std::env::join_paths(self.search_path.iter().chain(&system)).unwrap_or_default();
        let locale = if cfg!(target_os = "macos") {
            "en_US.UTF-8"
        } else {
            "C.UTF-8"
        };
        let fixed = [
            ("PATH", path),
            ("LANG", locale.into()),
            ("HOME", folder.into()),
            ("TMPDIR", folder.into()),
        ];
        let mut environment: Vec<_> = fixed
            .into_iter()
            .map(|(name, value)| (OsString::from(name), value))
            .collect();
        environment.retain(|(name, _)| self.env.iter().all(|(own, _)| name != own.as_str()));
        environment.extend(
            self.env
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        environment
    }

    /// The files and folders to show, none of which holds anything `hidden`.
    pub(super) fn visible(&self, hidden: &[PathBuf]) -> Vec<PathBuf> {
        let etc = Path::new("/etc");
        let runtimes = fs::read_dir(etc)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| {
                ETC_PREFIXES.iter().any(|prefix| {
                    entry
                        .file_name()
                        .as_encoded_bytes()
                        .starts_with(prefix.as_bytes())
                })
            });
        let roots = (SYSTEM.map(PathBuf::from).into_iter())
            .chain(ETC_FILES.map(|name| etc.join(name)))
            .chain(runtimes.map(|entry| entry.path()))
            .chain(self.toolchain.iter().cloned());
        let hidden: Vec<_> = hidden
            .iter()
            .filter_map(|path| real_path(path))
            .filter(|path| path.parent().is_some())
            .collect();
        let mut visible = Vec::new();
        roots
            .filter(|root| root.symlink_metadata().is_ok())
            .for_each(|root| carve(root, &hidden, &mut visible));
        visible.sort();
        visible.dedup_by(|inner, outer| inner.starts_with(outer));
        visible
    }
}

/// Also for a folder that is yet to be made.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    fs::canonicalize(&path)
        .ok()
        .or_else(|| Some(real_path(path.parent()?)?.join(path.file_name()?)))
}

/// Neither mounts nor Landlock can take a folder back out, so one that holds something hidden is
/// replaced by its other entries.
fn carve(root: PathBuf, hidden: &[PathBuf], visible: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|path| path.starts_with(&root)) {
        visible.push(root);
    } else if !hidden.contains(&root) {
        fs::read_dir(root)
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|entry| carve(entry.path(), hidden, visible));
    }
}

/// Whether a user who owns nothing can get to `path`.
pub(super) fn is_reachable_by_all(path: &Path) -> bool {
    path.ancestors()
        .filter_map(|folder| fs::metadata(folder).ok())
        .all(|found| !found.is_dir() || found.permissions().mode() & 1 != 0)
}
