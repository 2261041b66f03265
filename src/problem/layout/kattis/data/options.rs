//! The arguments that the settings of a folder or a case give to the programs.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::Result;
use crate::files::file_name;
use crate::problem::CaseOptions;
use crate::problem::layout::kattis::flags;
use crate::problem::layout::kattis::metadata::Package;
use crate::problem::layout::kattis::yaml::Yaml;

/// The options of the cases that have these settings. If the default validator `compares` their
/// outputs, its arguments also become their comparison.
pub fn case_options(package: &Package<'_>, settings: &Yaml, compares: bool) -> Result<CaseOptions> {
    let mut checker_args = package.metadata.words("validator_flags")?;
    checker_args.extend(settings.words(&arguments_key(settings, "output_validator"))?);
    let mut options = CaseOptions {
        checker_args,
        validator_args: validator_args(settings)?,
        args: settings.words("args")?,
        ..CaseOptions::default()
    };
    if compares {
        // An error should name a file that is there.
        let file = if settings.file.exists() {
            &settings.file
        } else {
            &package.metadata.file
        };
        options.comparison = Some(flags::comparison(file, &options.checker_args)?);
    }
    Ok(options)
}

/// The key has arguments for all input validators, or a map with those of each. The legacy map
/// has the `name` and the `flags` of one.
fn validator_args(settings: &Yaml) -> Result<BTreeMap<String, Vec<String>>> {
    let key = arguments_key(settings, "input_validator");
    let mut args = BTreeMap::new();
    if let Ok(by_name) = settings.table(&key) {
        if by_name.has("name")
            && by_name.keys().all(|key| key == "name" || key == "flags")
            && key.ends_with("_flags")
        {
            let name = by_name.text("name").unwrap_or_default();
            // A validator goes by its name without the extension.
            let name = file_name(&Path::new(&name).with_extension(""));
            args.insert(name, by_name.words("flags")?);
            return Ok(args);
        }
        for name in by_name.keys() {
            args.insert(name.to_owned(), by_name.words(name)?);
        }
    } else {
        args.insert(CaseOptions::EVERY_VALIDATOR.into(), settings.words(&key)?);
    }
    Ok(args)
}

/// The modern key for a program's arguments if that is set, and else the legacy one.
fn arguments_key(settings: &Yaml, program: &str) -> String {
    let modern = format!("{program}_args");
    if settings.has(&modern) {
        modern
    } else {
        format!("{program}_flags")
    }
}
