//! Landlock: which files a program may open, and that it cannot reach other processes.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, make_bitflags, path_beneath_rules,
};

use super::namespaces::{self, DEVICES};
use crate::model::Isolation;
use crate::sandbox::protection::PartialIsolation;
use crate::sandbox::unix::wire::CellSetup;

/// An older kernel enforces the part that it knows.
const VERSION: ABI = ABI::V6;
/// The first version that keeps a file from being emptied.
const COVERS_TRUNCATION: i64 = 3;
/// The first version that keeps signals in.
const COVERS_SIGNALS: i64 = 6;

/// The rules for a cell's programs, or `None` where the kernel has no Landlock.
pub fn rules(setup: &CellSetup) -> Result<Option<OwnedFd>, RulesetError> {
    let readable = readable_paths(setup);
    let writable = [writable_folder(setup)];
    let mut streams = DEVICES.map(Path::new).to_vec();
    streams.push(Path::new(&setup.spool));
    let use_as_stream = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});

    // What is handled is refused, unless a rule allows it.
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(VERSION)))?
        .add_rules(path_beneath_rules(streams, use_as_stream))?;
    Ok(rules.into())
}

fn readable_paths(setup: &CellSetup) -> Vec<PathBuf> {
    if setup.level == Isolation::Full {
        return vec![namespaces::new_root(setup)];
    }
    let shown = setup.visible.iter().chain(&setup.program);
    let mut paths: Vec<_> = shown.map(PathBuf::from).collect();
    // A rule on a link would hold for its target, which may be hidden.
    paths.retain(|path| !path.is_symlink());
    paths.push("/proc".into());
    paths
}

fn writable_folder(setup: &CellSetup) -> PathBuf {
    if setup.level == Isolation::Full {
        namespaces::new_folder(setup)
    } else {
        PathBuf::from(&setup.folder)
    }
}

/// What this version of Landlock achieves with seccomp and without namespaces. Version 0 is none.
pub fn achieved_alone(version: i64) -> PartialIsolation {
    let mut gaps = Vec::new();
    if version < 1 {
        gaps.push("your files can be read and changed, and your processes inspected (no Landlock)");
    } else if version < COVERS_TRUNCATION {
        gaps.push("your files can be emptied (Landlock before Linux 6.2)");
    }
    if version < COVERS_SIGNALS {
        gaps.push("other processes of the same user can be signalled (Landlock before Linux 6.12)");
    }
    gaps.push("the list of processes, and whether a path exists, can be seen");
    PartialIsolation {
        shuts_off_files_and_network: version >= COVERS_TRUNCATION,
        gaps: gaps.into_iter().map(String::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_gap_of_a_version_comes_first() {
        for (version, worst) in [
            (0, "can be read"),
            (2, "can be emptied"),
            (5, "can be signalled"),
            (6, "can be seen"),
        ] {
            let gaps = achieved_alone(version).gaps;
            assert!(gaps[0].contains(worst), "{version}: {gaps:?}");
        }
    }

    #[test]
    fn files_are_shut_off_only_once_they_cannot_be_emptied() {
        assert!(!achieved_alone(2).shuts_off_files_and_network);
        assert!(achieved_alone(3).shuts_off_files_and_network);
    }
}
