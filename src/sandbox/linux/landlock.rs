//! Landlock: which files a program may open, and that it cannot reach other processes.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, make_bitflags, path_beneath_rules,
};

use super::namespaces::{self, DEVICES};
use crate::model::Isolation;
use crate::sandbox::wire::Plan;

/// An older kernel enforces the part that it knows.
const VERSION: ABI = ABI::V6;

/// `None` where the kernel has no Landlock.
pub fn rules(plan: &Plan) -> Result<Option<OwnedFd>, RulesetError> {
    let (readable, writable): (Vec<PathBuf>, PathBuf) = if plan.level == Isolation::Full {
        (
            vec![namespaces::root(plan)],
            namespaces::root(plan).join("tmp"),
        )
    } else {
        // A rule on a link would hold for its target, which may be hidden.
        let shown = plan
            .visible
            .iter()
            .chain(&plan.program)
            .map(PathBuf::from)
            .filter(|path| !path.is_symlink());
        (
            shown.chain(["/proc".into()]).collect(),
            plan.folder.clone().into(),
        )
    };
    let streams = DEVICES
        .iter()
        .map(Path::new)
        .chain([Path::new(&plan.spool)]);
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules([writable], AccessFs::from_all(VERSION)))?
        .add_rules(path_beneath_rules(
            streams,
            make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate}),
        ))?;
    Ok(rules.into())
}
