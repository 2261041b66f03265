//! Kattis (ICPC) packages, legacy and 2025-09, with DOMjudge's additions: `problem.yaml`.

mod data;
mod flags;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::yaml::Yaml;
use super::{Contents, package_settings, unsupported};
use crate::error::{Context, Result, refuse};
use crate::files::{self, children, file_name};
use crate::model::{MB, Size, Time};
use crate::problem::settings::{Layer, Protocol, Settings};
use crate::problem::{Checking, ScoreUnit, Source, Timing, Validator};

const FILE: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const SHARED_KEYS: &str =
    "problem_format_version type name uuid source license rights_owner limits keywords languages";
const LEGACY_KEYS: &str = "author source_url validation validator_flags grading scoring";
const MODERN_KEYS: &str = "version credits embargo_until allow_file_writing constants";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory output code \
                          compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

pub fn is_package(root: &Path) -> bool {
    root.join(FILE).is_file() || root.join(DOMJUDGE_FILE).is_file()
}

struct Package<'a> {
    root: &'a Path,
    meta: Yaml,
    is_legacy: bool,
    /// The words of `type`, and in the legacy format those of `validation` too.
    traits: Vec<String>,
}

pub fn read(root: &Path) -> Result<Contents> {
    let meta = Yaml::read(&root.join(FILE))?;
    let is_legacy = match meta.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft") => false,
        Some(other) => {
            return Err(unsupported(
                &meta.file,
                &format!("the format version `{other}`"),
            ));
        }
    };
    meta.allow_only(&format!(
        "{SHARED_KEYS} {}",
        if is_legacy { LEGACY_KEYS } else { MODERN_KEYS }
    ))?;
    let traits = [meta.words("type")?, meta.words("validation")?].concat();
    let package = Package {
        root,
        meta,
        is_legacy,
        traits,
    };
    package.refuse_unsupported()?;

    let limits = package.meta.table("limits")?;
    limits.allow_only(LIMIT_KEYS)?;
    let layout = if is_legacy {
        "a Kattis package (legacy)"
    } else {
        "a Kattis package (2025-09)"
    };
    let mut contents = Contents {
        layout,
        is_package: true,
        checking: package.judging(&limits)?,
        ..Contents::default()
    };
    let settings = package.settings(&limits)?;
    if settings.limits.time.is_none() {
        let multiplier = match is_legacy {
            true => limits.positive("time_multiplier")?.unwrap_or(5.0),
            false => limits
                .table("time_multipliers")?
                .positive("ac_to_time_limit")?
                .unwrap_or(2.0),
        };
        let resolution =
            Duration::from_secs_f64(limits.positive("time_resolution")?.unwrap_or(1.0));
        contents.timing = Some(Timing {
            multiplier,
            resolution,
        });
    }
    contents.settings = Some(Layer::new("the package", settings));
    contents.largest_source = limits.positive("code")?.map(|kib| kib as u64 * 1024);
    data::read(&package, &mut contents)?;
    package.add_programs(&mut contents)?;
    Ok(contents)
}

/// Our name for one of the format's language codes.
fn language_name(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        other => other,
    }
}

impl Package<'_> {
    fn is(&self, word: &str) -> bool {
        self.traits.iter().any(|own| own == word)
    }

    fn refuse_unsupported(&self) -> Result<()> {
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "default",
            "custom",
            "score",
        ];
        if let Some(other) = self
            .traits
            .iter()
            .find(|word| !known.contains(&word.as_str()))
        {
            return Err(unsupported(
                &self.meta.file,
                &format!("the problem type `{other}`"),
            ));
        }
        let scoring = self
            .meta
            .table("scoring")?
            .over(&self.meta.table("grading")?);
        scoring.allow_only("objective show_test_data_groups")?;
        let features = [
            (
                scoring.text("objective").as_deref() == Some("min"),
                "`objective: min`",
            ),
            (
                self.meta
                    .words("languages")?
                    .iter()
                    .any(|code| code != "all"),
                "`languages` (a restriction of languages)",
            ),
            (
                self.root.join("static_validator").exists(),
                "a static validator",
            ),
            (
                self.substitutes_constants()?,
                "`constants` in its programs or settings",
            ),
        ];
        features
            .iter()
            .find(|feature| feature.0)
            .map_or(Ok(()), |feature| {
                Err(unsupported(&self.meta.file, feature.1))
            })
    }

    /// Constants that only the statement uses do not matter to us.
    fn substitutes_constants(&self) -> Result<bool> {
        let marks: Vec<_> = self
            .meta
            .table("constants")?
            .map
            .keys()
            .map(|name| format!("{{{{{name}"))
            .collect();
        let folders = [
            "input_validators",
            "output_validator",
            "include",
            "submissions",
            "data",
        ]
        .map(|name| self.root.join(name));
        for folder in folders
            .iter()
            .filter(|folder| !marks.is_empty() && folder.is_dir())
        {
            for name in files::files_under(folder).reading(folder)? {
                let is_data = folder.ends_with("data")
                    && name.extension().is_none_or(|extension| extension != "yaml");
                let text = if is_data {
                    String::new()
                } else {
                    files::read_text(&folder.join(name), 64 * MB)?
                };
                if marks.iter().any(|mark| text.contains(mark)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn settings(&self, limits: &Yaml) -> Result<Settings> {
        let mut settings = package_settings();
        settings.title = match self.meta.table("name") {
            Ok(names) => names
                .text("en")
                .or_else(|| names.text(names.map.keys().next()?)),
            Err(_) => self.meta.text("name"),
        };
        let megabytes = |key, usual: f64| {
            Ok::<_, crate::error::Error>(Some(Size(
                (limits.positive(key)?.unwrap_or(usual) * MB as f64) as u64,
            )))
        };
        (settings.limits.memory, settings.limits.output) =
            (megabytes("memory", 2048.0)?, megabytes("output", 8.0)?);
        // The format's tools do not count what is said in a dialogue.
        if self.is("interactive") {
            settings.limits.output = Some(Size(4096 * MB));
        }
        settings.limits.time = limits
            .positive("time_limit")?
            .map(|seconds| Time(Duration::from_secs_f64(seconds)));

        settings.limits.tool_time = Some(Time(Duration::from_secs_f64(
            limits.positive("validation_time")?.unwrap_or(60.0),
        )));

        let time_in = |file: &Path, text: &str| {
            text.parse::<Time>()
                .ok()
                .filter(|time| !time.0.is_zero())
                .ok_or("not a number of seconds")
                .reading(file)
        };
        let ini = self.root.join(DOMJUDGE_FILE);
        for line in if ini.exists() {
            files::read_text(&ini, MB)?
        } else {
            String::new()
        }
        .lines()
        {
            let Some((key, value)) = line.split_once('=') else {
                continue;
            };
            match (key.trim(), value.trim().trim_matches(['\'', '"'])) {
                ("name", name) => settings.title = settings.title.or(Some(name.to_owned())),
                ("timelimit", seconds) => {
                    settings.limits.time = settings.limits.time.or(Some(time_in(&ini, seconds)?))
                }
                (key @ ("special_run" | "special_compare"), name) if !name.is_empty() => {
                    return Err(unsupported(&ini, &format!("`{key}`")));
                }
                _ => {}
            }
        }
        let file = self.root.join(".timelimit");
        if file.exists() && limits.get("time_limit").is_none() {
            settings.limits.time = Some(time_in(&file, &files::read_text(&file, MB)?)?);
        }
        Ok(settings)
    }

    fn output_validator(&self) -> Result<Option<PathBuf>> {
        let (single, several) = (
            self.root.join("output_validator"),
            self.root.join("output_validators"),
        );
        if self.is_legacy && !self.is("custom") {
            return Ok(None);
        }
        if single.is_dir() {
            let inside = children(&single)?;
            return Ok(Some(if inside.len() == 1 && inside[0].is_dir() {
                inside[0].clone()
            } else {
                single
            }));
        }
        let mut programs = children(&several)?;
        programs.retain(|path| !is_companion(path));
        if programs.len() > 1 {
            return Err(unsupported(&several, "more than one output validator"));
        }
        if programs.is_empty()
            && ["custom", "interactive", "multi-pass"]
                .iter()
                .any(|word| self.is(word))
        {
            refuse!(
                "{} asks for an output validator, but the package has none",
                self.meta.file.display()
            );
        }
        Ok(programs.pop())
    }

    fn judging(&self, limits: &Yaml) -> Result<Checking> {
        let program = self.output_validator()?.map(Source::at);
        let (checker, interactor) = if self.is("interactive") {
            (None, program)
        } else {
            (program, None)
        };
        let score_unit = match (self.is("scoring"), self.is_legacy) {
            (true, true) if self.is("score") => ScoreUnit::RequiredPoints,
            (true, false) => ScoreUnit::Points,
            _ => ScoreUnit::Forbidden,
        };
        let passes = limits.positive("validation_passes")?.unwrap_or(2.0) as usize;
        Ok(Checking {
            checker,
            interactor,
            protocol: Protocol::Kattis,
            passes: self.is("multi-pass").then_some(passes),
            score_unit,
            needs_answers: false,
        })
    }

    fn add_programs(&self, contents: &mut Contents) -> Result<()> {
        let listed = [
            children(&self.root.join("input_validators"))?,
            children(&self.root.join("input_format_validators"))?,
        ];
        for path in listed
            .concat()
            .into_iter()
            .filter(|path| !is_companion(path))
        {
            let name = file_name(&path.with_extension(""));
            if path
                .extension()
                .is_some_and(|extension| extension == "ctd" || extension == "viva")
            {
                contents.authoring.unchecked.push(format!(
                    "the input validator {} (Checktestdata and VIVA are not run)",
                    file_name(&path)
                ));
            } else {
                contents.authoring.validators.push(Validator {
                    name,
                    source: Source::at(path),
                    reads_raw_input: true,
                    valid_codes: &[42],
                });
            }
        }
        for folder in children(&self.root.join("include"))? {
            let code = file_name(&folder);
            contents.included.push(crate::problem::Included {
                language: (code != "default").then(|| language_name(&code).to_owned()),
                folder,
            });
        }
        let solutions = submissions::read(self)?;
        contents.authoring.reference = solutions
            .iter()
            .find(|solution| solution.is_right())
            .map(|solution| solution.source.clone());
        if contents.authoring.reference.is_none() {
            contents
                .authoring
                .faults
                .push("submissions/accepted has no solution".into());
        }
        if self.is_legacy
            && !self.is("custom")
            && !children(&self.root.join("output_validators"))?.is_empty()
        {
            let unused =
                "output_validators/ is not used, as problem.yaml lacks `validation: custom`";
            contents.warnings.push(unused.into());
            contents.authoring.faults.push(unused.into());
        }

        contents.authoring.samples_show_output =
            self.is_legacy && contents.checking.checker.is_some();
        contents.authoring.solutions = Some(solutions);
        Ok(())
    }
}

/// A file that lies among programs without being one.
fn is_companion(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["h", "hpp", "md", "txt"]
            .iter()
            .any(|known| extension == *known)
    })
}
