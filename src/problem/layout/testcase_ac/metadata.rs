//! `metadata.yaml`, and the limits and languages that follow from it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use crate::error::Result;
use crate::files;
use crate::language::LanguageTable;
use crate::model::{MB, Size, Time};
use crate::problem::layout::package;
use crate::problem::layout::yaml::Yaml;
use crate::problem::settings::Settings;

/// The keys that tell the file from another tool's of the same name.
const OWN_KEYS: [&str; 5] = [
    "externalLink",
    "timeLimitMs",
    "memoryLimitMb",
    "isSpecialJudge",
    "outputOnly",
];
const OTHER_KEYS: [&str; 3] = ["title", "authors", "codes"];

// The site's own limits, where the file has none or says 0.
const USUAL_TIME_MS: f64 = 2000.0;
const USUAL_MEMORY_MB: f64 = 256.0;
const OUTPUT_LIMIT: u64 = 80 * MB;

/// Each of the site's language tags, with our name for it.
const LANGUAGES: [(&str, &str); 14] = [
    ("cpp23", NEWEST_CPP),
    ("cpp20", "cpp20"),
    ("cpp17", "cpp"),
    ("cpp14", "cpp14"),
    ("c11", "c"),
    ("c99", "c99"),
    ("python3", "python"),
    ("pypy3", "pypy"),
    ("java", "java"),
    ("nodejs", "javascript"),
    ("golang", "go"),
    ("kotlin", "kotlin"),
    ("rust2021", "rust"),
    ("csharp", "csharp"),
];
/// What the problem's own `.cpp` files are in, unless `codes` says otherwise.
pub const NEWEST_CPP: &str = "cpp23";

#[derive(Default)]
pub struct Metadata {
    title: Option<String>,
    link: String,
    time: Duration,
    memory: u64,
    pub is_special_judge: bool,
    pub is_output_only: bool,
    /// Our names of the languages, by file.
    pub languages: BTreeMap<String, &'static str>,
}

/// It goes by the text, so that a file with a fault is reported and not passed over.
pub fn has_own_key(file: &Path) -> bool {
    file.is_file()
        && files::read_text(file, MB).is_ok_and(|text| OWN_KEYS.iter().any(|it| text.contains(it)))
}

impl Metadata {
    /// The file may be missing.
    pub fn read(file: &Path) -> Result<Self> {
        let yaml = Yaml::read(file)?;
        yaml.allow_only(&[&OWN_KEYS[..], &OTHER_KEYS].concat())?;
        let milliseconds = limit(&yaml, "timeLimitMs")?.unwrap_or(USUAL_TIME_MS);
        let megabytes = limit(&yaml, "memoryLimitMb")?.unwrap_or(USUAL_MEMORY_MB);
        Ok(Self {
            title: yaml.text("title"),
            link: yaml.text("externalLink").unwrap_or_default(),
            time: Duration::from_millis(milliseconds.ceil() as u64),
            memory: megabytes.ceil() as u64 * MB,
            is_special_judge: is_true(&yaml, "isSpecialJudge")?,
            is_output_only: is_true(&yaml, "outputOnly")?,
            languages: languages(&yaml.table("codes")?)?,
        })
    }

    /// `problem_type` is `None` outside a clone.
    pub fn settings(&self, problem_type: Option<&str>) -> Settings {
        let is_baekjoon = match problem_type {
            Some(name) => name == "boj",
            None => self.link.contains("acmicpc.net"),
        };
        let mut settings = if is_baekjoon {
            baekjoon_settings()
        } else {
            package::base_settings()
        };
        settings.title.clone_from(&self.title);
        settings.limits.time = Some(Time(self.time));
        settings.limits.memory = Some(Size(self.memory));
        settings.limits.output = Some(Size(OUTPUT_LIMIT));
        settings.language.extend([
            // The draft's flag is known to every compiler that has the standard at all.
            (NEWEST_CPP.into(), standard("cpp", "C++23", "-std=gnu++2b")),
            ("cpp14".into(), standard("cpp", "C++14", "-std=gnu++14")),
            ("c99".into(), standard("c", "C99", "-std=gnu99")),
        ]);
        settings
    }
}

/// The built-in allowances are the site's for Baekjoon, except that Go has none.
fn baekjoon_settings() -> Settings {
    let go = LanguageTable {
        time_bonus: Some(Time(Duration::from_secs(2))),
        memory_bonus: Some(Size(512 * MB)),
        ..LanguageTable::default()
    };
    let mut settings = Settings::default();
    settings.language.insert("go".into(), go);
    settings
}

/// The language `model` in one standard. Where the compiler lacks that, or cannot build a source
/// in it, `model` tries the standards that there are.
fn standard(model: &str, title: &str, flag: &str) -> LanguageTable {
    LanguageTable {
        title: Some(title.to_owned()),
        like: Some(model.to_owned()),
        flags: Some(vec![flag.to_owned()]),
        fallback: Some(model.to_owned()),
        // An older compiler would fail a probe, and the fallback would never be tried.
        probe: Some(String::new()),
        ..LanguageTable::default()
    }
}

fn limit(yaml: &Yaml, key: &str) -> Result<Option<f64>> {
    if yaml.number(key)? == Some(0.0) {
        return Ok(None);
    }
    yaml.positive(key)
}

fn is_true(yaml: &Yaml, key: &str) -> Result<bool> {
    match yaml.text(key).as_deref() {
        Some("true") => Ok(true),
        Some("false") | None => Ok(false),
        Some(_) => Err(yaml.fault(key, "true or false")),
    }
}

fn languages(codes: &Yaml) -> Result<BTreeMap<String, &'static str>> {
    let mut languages = BTreeMap::new();
    for file in codes.keys() {
        let key = format!("codes: {}", crate::text::one_line(file));
        let tag = codes.text(file).unwrap_or_default();
        let Some((_, ours)) = LANGUAGES.iter().find(|(theirs, _)| *theirs == tag) else {
            let tags = LANGUAGES.map(|(theirs, _)| theirs).join(", ");
            return Err(codes.fault(&key, &format!("one of {tags}")));
        };
        if !codes.file.with_file_name(file).is_file() {
            return Err(codes.fault(&key, "a file beside it"));
        }
        languages.insert(file.to_owned(), *ours);
    }
    Ok(languages)
}
