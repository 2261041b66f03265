//! What a [`View`] comes to on a Unix machine: an environment, and a list of paths to show.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::files::readable_entries;
use crate::sandbox::view::View;

/// Where systems keep their programs and libraries.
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
const ETC_FILES: [&str; 7] = [
    "ld.so.cache",
    "alternatives",
    "ssl/openssl.cnf",
    "pki/tls/openssl.cnf",
    "crypto-policies",
    // Not the `settings.xml` beside these, which may hold passwords.
    "maven/m2.conf",
    "maven/logging",
];
/// Runtimes whose folders in `/etc` may have a version in their names.
const ETC_PREFIXES: [&str; 4] = ["java", "python", "pypy", "mono"];
const SYSTEM_SEARCH_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// A UTF-8 locale that the system always has.
const LOCALE: &str = if cfg!(target_os = "macos") {
    "en_US.UTF-8"
} else {
    "C.UTF-8"
};

/// The whole environment of a program that can write to `folder`.
pub fn environment(view: &View, folder: &Path) -> Vec<(OsString, OsString)> {
    if view.users_own {
        return std::env::vars_os().collect();
    }
    let system = SYSTEM_SEARCH_PATH.map(PathBuf::from);
    let path = std::env::join_paths(view.search_path.iter().chain(&system)).unwrap_or_default();
    let defaults = [
        ("PATH", path),
        ("LANG", LOCALE.into()),
        ("HOME", folder.into()),
        ("TMPDIR", folder.into()),
        // The search for leaks needs `ptrace`, and would end a right program with an error.
        ("ASAN_OPTIONS", "detect_leaks=0".into()),
    ];

    let mut environment = Vec::new();
    for (name, value) in defaults {
        let is_replaced = view.env.iter().any(|(own, _)| own == name);
        if !is_replaced {
            environment.push((name.into(), value));
        }
    }
    for (name, value) in &view.env {
        environment.push((name.into(), value.into()));
    }
    environment
}

/// The files and folders to show. None lies inside another, and none holds anything `hidden`.
pub fn visible_paths(view: &View, hidden: &[PathBuf]) -> Vec<PathBuf> {
    // A home folder of `/`, as in some containers, must not hide the whole system.
    let hidden: Vec<_> = hidden
        .iter()
        .filter_map(|path| real_path(path))
        .filter(|path| path.parent().is_some())
        .collect();
    let mut wanted = system_paths();
    wanted.extend_from_slice(&view.toolchain);

    let mut visible = Vec::new();
    for path in wanted {
        if path.symlink_metadata().is_ok() {
            add_without_hidden(path, &hidden, &mut visible);
        }
    }
    visible.sort();
    visible.dedup_by(|inner, outer| inner.starts_with(outer));
    visible
}

/// What every program is shown, where it exists.
fn system_paths() -> Vec<PathBuf> {
    let etc = Path::new("/etc");
    let mut paths = SYSTEM.map(PathBuf::from).to_vec();
    paths.extend(ETC_FILES.map(|name| etc.join(name)));
    for entry in readable_entries(etc) {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if ETC_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            paths.push(entry.path());
        }
    }
    paths
}

/// `path` with no links in it, also for a folder that is yet to be made.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    if let Ok(real) = fs::canonicalize(&path) {
        return Some(real);
    }
    Some(real_path(path.parent()?)?.join(path.file_name()?))
}

/// Neither mounts nor Landlock can take a folder back out, so one that holds something hidden is
/// replaced by its other entries.
fn add_without_hidden(path: PathBuf, hidden: &[PathBuf], visible: &mut Vec<PathBuf>) {
    if hidden.contains(&path) {
        return;
    }
    let holds_hidden = hidden.iter().any(|secret| secret.starts_with(&path));
    if !holds_hidden {
        visible.push(path);
        return;
    }
    for entry in readable_entries(&path) {
        add_without_hidden(entry.path(), hidden, visible);
    }
}

/// Whether a user who owns nothing can get to `path`.
pub fn is_reachable_by_all(path: &Path) -> bool {
    const OTHERS_MAY_ENTER: u32 = 0o001;
    path.ancestors()
        .filter_map(|ancestor| fs::metadata(ancestor).ok())
        .filter(fs::Metadata::is_dir)
        .all(|folder| folder.permissions().mode() & OTHERS_MAY_ENTER != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_holds_something_hidden_is_replaced_by_its_other_entries() {
        let folder = tempfile::tempdir().unwrap();
        let root = fs::canonicalize(folder.path()).unwrap();
        for name in ["bin", "share/answers", "share/doc"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let view = View {
            toolchain: vec![root.clone()],
            ..View::default()
        };
        let mut visible = visible_paths(&view, &[root.join("share/answers")]);
        visible.retain(|path| path.starts_with(&root));
        assert_eq!(visible, [root.join("bin"), root.join("share/doc")]);
    }

    #[test]
    fn a_variable_of_the_view_replaces_the_default() {
        let view = View {
            env: vec![("HOME".into(), "/own".into())],
            ..View::default()
        };
        let mut variables = environment(&view, Path::new("/tmp"));
        variables.retain(|(name, _)| name == "HOME");
        assert_eq!(variables, [("HOME".into(), "/own".into())]);
    }
}
