//! A package's output validator, its input validators, and the files that it adds to submissions.

use std::path::{Path, PathBuf};

use super::metadata::Package;
use super::{children, language_name};
use crate::error::{Result, refuse};
use crate::files::file_name;
use crate::problem::layout::package::unsupported;
use crate::problem::{Authoring, Checking, Included, Source, Validator};
use crate::protocol::{Protocol, ScoreUnit};

/// How often the format lets a multi-pass submission run, unless the package says.
const USUAL_PASSES: usize = 2;
/// An input validator calls an input valid with this exit code alone.
const VALID_CODES: &[i32] = &[42];

/// The output validator, as the checker or the interactor that it is.
pub fn checking(package: &Package<'_>) -> Result<Checking> {
    let mut checking = Checking {
        protocol: Protocol::Kattis,
        score_unit: score_unit(package),
        ..Checking::default()
    };
    let validator = output_validator(package)?.map(Source::at);
    if package.kind.is_interactive {
        checking.interactor = validator;
    } else {
        checking.checker = validator;
    }
    let passes = package.limits.positive("validation_passes")?;
    if package.kind.is_multi_pass {
        checking.passes = Some(passes.map_or(USUAL_PASSES, |passes| passes as usize));
    }
    Ok(checking)
}

fn score_unit(package: &Package<'_>) -> ScoreUnit {
    if !package.kind.is_scoring {
        ScoreUnit::Forbidden
    } else if !package.is_legacy {
        ScoreUnit::Points
    } else if package.kind.has_validator_scores {
        ScoreUnit::RequiredPoints
    } else {
        ScoreUnit::Forbidden
    }
}

/// A legacy package has to ask for its output validator to be used.
fn ignores_output_validator(package: &Package<'_>) -> bool {
    package.is_legacy && !package.kind.needs_validator()
}

/// `None` where the format's default validator judges.
fn output_validator(package: &Package<'_>) -> Result<Option<PathBuf>> {
    if ignores_output_validator(package) {
        return Ok(None);
    }
    let single = package.root.join("output_validator");
    if single.is_dir() {
        // The folder is the program, unless all that it holds is another folder.
        return match children(&single)?.as_slice() {
            [only] if only.is_dir() => Ok(Some(only.clone())),
            _ => Ok(Some(single)),
        };
    }
    let several = package.root.join("output_validators");
    let mut programs = programs_in(&several)?;
    if programs.len() > 1 {
        return Err(unsupported(&several, "more than one output validator"));
    }
    if programs.is_empty() && package.kind.needs_validator() {
        refuse!(
            "{} asks for an output validator, but the package has none",
            package.metadata.file.display()
        );
    }
    Ok(programs.pop())
}

/// A warning if the package has an output validator that it does not ask for.
pub fn unused_output_validator(package: &Package<'_>) -> Result<Option<&'static str>> {
    let is_unused = ignores_output_validator(package)
        && !children(&package.root.join("output_validators"))?.is_empty();
    let warning = "output_validators/ is not used, as problem.yaml lacks `validation: custom`";
    Ok(is_unused.then_some(warning))
}

/// Adds the input validators that we can run, and notes the others as unchecked.
pub fn add_input_validators(package: &Package<'_>, authoring: &mut Authoring) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(&package.root.join(folder))? {
            if has_extension(&path, &["ctd", "viva"]) {
                authoring.unchecked.push(format!(
                    "the input validator {} (Checktestdata and VIVA are not run)",
                    file_name(&path)
                ));
                continue;
            }
            authoring.validators.push(Validator {
                name: file_name(&path.with_extension("")),
                source: Source::at(path),
                reads_raw_input: true,
                valid_codes: VALID_CODES,
            });
        }
    }
    Ok(())
}

/// The folders under `include/`, each named for a language or `default`.
pub fn included(package: &Package<'_>) -> Result<Vec<Included>> {
    let mut included = Vec::new();
    for folder in children(&package.root.join("include"))? {
        let language = match file_name(&folder).as_str() {
            "default" => None,
            code => Some(language_name(code).to_owned()),
        };
        included.push(Included { language, folder });
    }
    Ok(included)
}

/// What lies in `folder`, without the headers and notes that lie among programs.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = children(folder)?;
    paths.retain(|path| !has_extension(path, &["h", "hpp", "md", "txt"]));
    Ok(paths)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| own == *extension)
}
