//! `data/`: the cases, their groups and how those are scored.
//!
//! `tree.rs` reads the folders and their cases. `legacy.rs` and `modern.rs` each turn that tree
//! into groups of scores, by one version's keys.

mod legacy;
mod modern;
mod options;
mod tree;

use self::tree::{Folder, TreeReader};
use super::generators::Plan;
use super::metadata::Package;
use super::yaml::Yaml;
use crate::error::Result;
use crate::problem::layout::Contents;
use crate::protocol::ScoreUnit;

/// Folders of outputs to try the output validator on, which `verify` does not do.
const UNCHECKED_FOLDERS: [&str; 2] = ["invalid_output", "valid_output"];

/// Adds all that `data/` holds to `contents`, whose `checking` must be set already.
pub fn read(package: &Package<'_>, contents: &mut Contents) -> Result<()> {
    let data = package.root.join("data");
    let plan = Plan::for_missing_cases(package, &mut contents.warnings)?;
    let mut reader = TreeReader::new(package, &plan, contents.checking.compares());
    let tree = reader.folder(&data, "", &Yaml::default())?;
    contents.cases = std::mem::take(&mut reader.cases);
    contents.authoring.faults.append(&mut reader.faults);
    contents.warnings.append(&mut reader.warnings);
    plan.add_to(contents);

    if !package.kind.is_scoring {
        legacy::refuse_lenient_graders(&tree)?;
    }
    if reader.has_legacy_groups {
        add_legacy_groups(package, &tree, contents)?;
    } else if package.kind.is_scoring {
        contents.scoring = Some(modern::scoring(package, &tree, &mut contents.cases)?);
    }
    let authoring = &mut contents.authoring;
    if contents.cases.iter().all(|case| case.sample) {
        authoring.faults.push("data/secret has no cases".into());
    }

    reader.folder(&data.join("invalid_input"), "invalid_input", &tree.settings)?;
    let (to_be_made, ready): (Vec<_>, _) =
        reader.cases.into_iter().partition(|it| it.recipe.is_some());
    authoring.invalid_inputs = ready;
    if !to_be_made.is_empty() {
        authoring
            .unchecked
            .push("the inputs in data/invalid_input that a generator makes".into());
    }
    contents.linked = reader.linked;
    for name in UNCHECKED_FOLDERS {
        if data.join(name).exists() || plan.entries_of(name).next().is_some() {
            authoring.unchecked.push(format!("data/{name}"));
        }
    }
    Ok(())
}

/// Legacy groups decide a solution's verdict, even in a problem that has no scores.
fn add_legacy_groups(package: &Package<'_>, tree: &Folder, contents: &mut Contents) -> Result<()> {
    let root = legacy::group(package, tree)?;
    if package.kind.is_scoring {
        if let Some(fault) = legacy::range_fault(tree, &root)? {
            contents.authoring.faults.push(fault);
        }
        contents.scoring = Some(legacy::scoring(package, tree, root.clone())?);
    }
    contents.authoring.grading = Some(root);
    // These groups take a validator's score only after `validation: score`, a legacy key.
    if !package.is_legacy {
        contents.checking.score_unit = ScoreUnit::Forbidden;
    }
    Ok(())
}
