//! DMOJ's problems, which `init.yml` describes.

mod cases;
mod checker;
mod found;
mod programs;

use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use super::{Contents, Layout, package};
use crate::error::{Result, refuse};
use crate::model::{MB, Size};
use crate::problem::settings::{Layer, Layers};
use crate::problem::unpack::Copies;
use crate::{files, text};

const FILE: &str = "init.yml";
/// Keys that tell a problem from other files of its name.
const SIGNS: &str =
    r#"(^|[{,])\s*"?(test_cases|custom_judge|signature_grader)\+*"? *:|^archive:.*\.zip"#;
const USUAL_OUTPUT: u64 = 24 * MB;

/// The keys of the whole problem.
const KEYS: &[&str] = &[
    "archive",
    "test_cases",
    "pretest_test_cases",
    "signature_grader",
    "interactive",
    "unbuffered",
    "output_limit_length",
    "short_circuit",
    "hints",
];
/// The keys of a case, which its batch or the whole problem may set for it.
const CASE_KEYS: &[&str] = &[
    "in",
    "out",
    "points",
    "checker",
    "generator",
    "generator_args",
    "generator_in",
    "binary_data",
    "output_prefix_length",
    "wall_time_factor",
];

pub struct Dmoj;

impl Layout for Dmoj {
    fn settings_files(&self) -> &'static [&'static str] {
        &[FILE]
    }

    fn recognises(&self, root: &Path, _layers: &Layers) -> bool {
        self.marks_problem(root)
    }

    fn marks_problem(&self, folder: &Path) -> bool {
        package::shows(&folder.join(FILE), SIGNS)
    }

    fn is_package(&self) -> bool {
        true
    }

    fn read(&self, root: &Path, layers: &Layers) -> Result<Contents> {
        let yaml = Yaml::read(&root.join(FILE))?;
        if yaml.has("custom_judge") {
            return Err(yaml.unsupported("`custom_judge` (a grader that runs inside DMOJ)"));
        }
        check_keys(&yaml, KEYS)?;
        let mut settings = package::base_settings();
        settings.limits.output = Some(Size(match yaml.number("output_limit_length")? {
            Some(bytes) if bytes >= 1.0 => bytes as u64,
            Some(_) => return Err(yaml.fault("output_limit_length", "1 or more")),
            None => USUAL_OUTPUT,
        }));
        Ok(Contents {
            layout_name: "a DMOJ problem",
            settings: Some(Layer::new(FILE, settings)),
            // DMOJ keeps the limits in its site's database.
            warnings: package::lack_of_limits(&yaml.file, layers)
                .into_iter()
                .collect(),
            ..Contents::default()
        })
    }

    fn add_copies(
        &self,
        root: &Path,
        _layers: &Layers,
        contents: &mut Contents,
        copies: &mut Copies,
    ) -> Result<()> {
        let mut package = Package {
            root,
            yaml: Yaml::read(&root.join(FILE))?,
            archive: None,
        };
        if let Some(name) = package.yaml.text("archive") {
            package.archive = Some(copies.of_zip(&package.file(&name)?)?);
        }
        cases::read(&package, contents, copies)?;
        programs::add_interactor(&package, contents, copies)?;
        programs::add_signature_grader(&package, contents, copies)?;
        programs::unbuffer_submissions(&package, contents, copies)
    }
}

/// Refuses the keys that are neither a case's nor among `own`.
fn check_keys(yaml: &Yaml, own: &[&str]) -> Result<()> {
    if let Some(key) = yaml.keys().find(|key| key.ends_with('+')) {
        return Err(yaml.unsupported(&format!(
            "`{}` (a key that Python computes)",
            text::one_line(key)
        )));
    }
    if yaml.has("symlinks") {
        return Err(yaml.unsupported("`symlinks`"));
    }
    if is_true(yaml, "binary_data") {
        return Err(yaml.unsupported("`binary_data`"));
    }
    yaml.allow_only(&[own, CASE_KEYS].concat())
}

fn is_true(yaml: &Yaml, key: &str) -> bool {
    let text = yaml.text(key).unwrap_or_default().to_lowercase();
    ["true", "yes", "on", "1"].contains(&text.as_str())
}

/// A problem's folder with its settings.
struct Package<'a> {
    root: &'a Path,
    yaml: Yaml,
    /// The folder that its archive was unpacked into.
    archive: Option<PathBuf>,
}

impl Package<'_> {
    /// The file of this name in the problem's folder, or else in its archive.
    fn file(&self, name: &str) -> Result<PathBuf> {
        let settings = self.yaml.file.display();
        let quoted = text::one_line(name);
        if !files::stays_inside(name.as_ref()) {
            refuse!(
                "{settings} names `{quoted}`, which is outside the problem's folder; move it in"
            );
        }
        let folders = std::iter::once(self.root).chain(self.archive.as_deref());
        match folders
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
        {
            Some(path) => Ok(path),
            None => refuse!("{settings} names `{quoted}`, and there is no such file; add it"),
        }
    }
}
