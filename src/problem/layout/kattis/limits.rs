//! A package's title and limits, from `problem.yaml` and from DOMjudge's files.

use std::path::Path;
use std::time::Duration;

use super::DOMJUDGE_FILE;
use super::metadata::Package;
use super::yaml::Yaml;
use crate::error::{Context, Result};
use crate::files;
use crate::model::{MB, Size, Time};
use crate::problem::Timing;
use crate::problem::layout::package::{base_settings, unsupported};
use crate::problem::settings::Settings;

// What the format gives a package that does not say.
const USUAL_MEMORY_MB: f64 = 2048.0;
const USUAL_OUTPUT_MB: f64 = 8.0;
const USUAL_VALIDATION_SECONDS: f64 = 60.0;
const USUAL_RESOLUTION_SECONDS: f64 = 1.0;
const LEGACY_TIME_MULTIPLIER: f64 = 5.0;
const MODERN_TIME_MULTIPLIER: f64 = 2.0;

/// The format's tools do not count what is said in a dialogue, so this is as good as no limit.
const DIALOGUE_OUTPUT: u64 = 4096 * MB;
/// DOMjudge's files hold a few lines.
const LARGEST_FILE: u64 = MB;
const KIB: u64 = 1024;

/// The package's layer of settings. It has no time limit where that is to be inferred.
///
/// A time limit in `problem.yaml` outranks one in `.timelimit`, and that one DOMjudge's ini file.
pub fn settings(package: &Package<'_>) -> Result<Settings> {
    let limits = &package.limits;
    let mut settings = base_settings();
    settings.title = title(&package.metadata);
    settings.limits.memory = Some(megabytes(limits, "memory", USUAL_MEMORY_MB)?);
    settings.limits.output = Some(megabytes(limits, "output", USUAL_OUTPUT_MB)?);
    if package.kind.is_interactive {
        settings.limits.output = Some(Size(DIALOGUE_OUTPUT));
    }
    let own_time = limits.positive("time_limit")?.map(seconds);
    settings.limits.time = own_time;
    let tool_time = limits.positive("validation_time")?;
    settings.limits.tool_time = Some(seconds(tool_time.unwrap_or(USUAL_VALIDATION_SECONDS)));

    let ini_file = package.root.join(DOMJUDGE_FILE);
    if ini_file.exists() {
        fill_in_from_ini(&mut settings, &ini_file)?;
    }
    let time_file = package.root.join(".timelimit");
    if own_time.is_none() && time_file.exists() {
        let text = files::read_text(&time_file, LARGEST_FILE)?;
        settings.limits.time = Some(parse_time(&text, &time_file)?);
    }
    Ok(settings)
}

/// How to infer the time limit of a package that gives none.
pub fn timing(package: &Package<'_>) -> Result<Timing> {
    let limits = &package.limits;
    let multiplier = if package.is_legacy {
        let given = limits.positive("time_multiplier")?;
        given.unwrap_or(LEGACY_TIME_MULTIPLIER)
    } else {
        let given = limits
            .table("time_multipliers")?
            .positive("ac_to_time_limit")?;
        given.unwrap_or(MODERN_TIME_MULTIPLIER)
    };
    let resolution = limits.positive("time_resolution")?;
    Ok(Timing {
        multiplier,
        resolution: Duration::from_secs_f64(resolution.unwrap_or(USUAL_RESOLUTION_SECONDS)),
    })
}

/// The most bytes that a submission's source may have.
pub fn largest_source(package: &Package<'_>) -> Result<Option<u64>> {
    Ok(package.limits.positive("code")?.map(|kib| kib as u64 * KIB))
}

/// `name` is the title itself, or a title for each language.
fn title(metadata: &Yaml) -> Option<String> {
    let Ok(by_language) = metadata.table("name") else {
        return metadata.text("name");
    };
    let first_language = by_language.keys().next()?;
    by_language
        .text("en")
        .or_else(|| by_language.text(first_language))
}

/// Gives `settings` the title and the time limit of DOMjudge's ini file, where they have none.
fn fill_in_from_ini(settings: &mut Settings, file: &Path) -> Result<()> {
    for line in files::read_text(file, LARGEST_FILE)?.lines() {
        let Some((key, value)) = line.split_once('=') else {
            continue;
        };
        let key = key.trim();
        let value = value.trim().trim_matches(['\'', '"']);
        match key {
            "name" => {
                settings.title.get_or_insert(value.to_owned());
            }
            "timelimit" => {
                settings.limits.time.get_or_insert(parse_time(value, file)?);
            }
            "special_run" | "special_compare" if !value.is_empty() => {
                return Err(unsupported(file, &format!("`{key}`")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn parse_time(text: &str, file: &Path) -> Result<Time> {
    match text.parse::<Time>() {
        Ok(time) if !time.0.is_zero() => Ok(time),
        _ => Err("not a number of seconds").reading(file),
    }
}

fn seconds(seconds: f64) -> Time {
    Time(Duration::from_secs_f64(seconds))
}

fn megabytes(limits: &Yaml, key: &str, usual: f64) -> Result<Size> {
    let megabytes = limits.positive(key)?.unwrap_or(usual);
    Ok(Size((megabytes * MB as f64) as u64))
}
