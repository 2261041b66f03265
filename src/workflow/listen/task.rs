//! A problem as Competitive Companion describes it, and as our settings do.

use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::{files, text};

const MOST_SAMPLES: usize = 1000;
const TITLE_COLUMNS: usize = 200;
const URL_COLUMNS: usize = 2000;
/// What settings can hold: up to a day in ms, and up to 1024 GB in MB.
const TIME_LIMITS: RangeInclusive<f64> = 1.0..=86_400_000.0;
const MEMORY_LIMITS: RangeInclusive<f64> = 1.0..=1_048_576.0;
/// Some judges count only a program's own data, and we count its libraries too.
const TIGHT_MEMORY_MB: u64 = 8;

/// The fields that matter here. The name of the main class does not, as any is found.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// A limit that the extension could not read from the page is `null` or 0.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// Where a program reads or writes.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// The problems of a contest come one by one, with the same `id`.
#[derive(Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

/// What a person should know before trusting a verdict on the problem.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Remark {
    Interactive,
    NoSamples,
    EmptyAnswer,
    NoTimeLimit,
    NoMemoryLimit,
    TightMemory,
    /// The judge wants files whose names we cannot use, so the standard streams stand in.
    FilesNotUsed,
}

impl Stream {
    fn file(&self) -> Option<&str> {
        let name = self.file_name.as_deref()?;
        let is_usable = files::stays_inside(name.as_ref()) && text::one_line(name) == name;
        (self.kind == "file" && is_usable).then_some(name)
    }

    fn is_understood(&self) -> bool {
        matches!(self.kind.as_str(), "stdin" | "stdout") || self.file().is_some()
    }
}

impl Task {
    /// The error says what is wrong with `json`.
    pub(super) fn parse(json: &[u8]) -> Result<Self, String> {
        let task: Self = serde_json::from_slice(json).map_err(|fault| fault.to_string())?;
        if task.tests.len() > MOST_SAMPLES {
            return Err(format!("it has more than {MOST_SAMPLES} samples"));
        }
        Ok(task)
    }

    /// Its name, on one line of harmless text.
    pub fn title(&self) -> String {
        let words: Vec<_> = self.name.split_whitespace().collect();
        text::clip(&text::one_line(words.join(" ")), TITLE_COLUMNS).into_owned()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The sample of an interactive problem is one possible dialogue, which a right program need
    /// not repeat.
    pub fn samples(&self) -> &[Sample] {
        if self.is_interactive() {
            &[]
        } else {
            &self.tests
        }
    }

    pub fn milliseconds(&self) -> Option<u64> {
        self.time_limit
            .filter(|it| TIME_LIMITS.contains(it))
            .map(|it| it as u64)
    }

    pub fn megabytes(&self) -> Option<u64> {
        self.memory_limit
            .filter(|it| MEMORY_LIMITS.contains(it))
            .map(|it| it as u64)
    }

    fn are_streams_understood(&self) -> bool {
        self.input
            .iter()
            .chain(&self.output)
            .all(Stream::is_understood)
    }

    pub fn input_file(&self) -> Option<&str> {
        self.file_of(self.input.as_ref()?)
    }

    pub fn output_file(&self) -> Option<&str> {
        self.file_of(self.output.as_ref()?)
    }

    fn file_of<'a>(&self, stream: &'a Stream) -> Option<&'a str> {
        if self.are_streams_understood() {
            stream.file()
        } else {
            None
        }
    }

    pub fn remarks(&self) -> Vec<Remark> {
        if self.is_interactive() {
            return vec![Remark::Interactive];
        }
        let has_empty_answer = self.tests.iter().any(|it| it.output.trim().is_empty());
        let is_tight = self.megabytes().is_some_and(|it| it < TIGHT_MEMORY_MB);
        let remarks = [
            (Remark::NoSamples, self.tests.is_empty()),
            (Remark::EmptyAnswer, has_empty_answer),
            (Remark::NoTimeLimit, self.milliseconds().is_none()),
            (Remark::NoMemoryLimit, self.megabytes().is_none()),
            (Remark::TightMemory, is_tight),
            (Remark::FilesNotUsed, !self.are_streams_understood()),
        ];
        let holding = remarks.into_iter().filter(|(_, holds)| *holds);
        holding.map(|(remark, _)| remark).collect()
    }

    /// The lines of the settings by which the problem is known when it comes again. The address
    /// alone is not enough, as some contests have all their problems on one page.
    pub(super) fn identity(&self) -> [String; 2] {
        let url = text::one_line(self.url.as_deref().unwrap_or("Competitive Companion"));
        [
            format!("# From {}", text::clip(&url, URL_COLUMNS)),
            format!("title = {}", toml::Value::from(self.title())),
        ]
    }

    /// The text of its `problem.toml`.
    pub(super) fn settings(&self) -> String {
        let time = self.milliseconds().map(|it| format!("{it}ms"));
        let memory = self.megabytes().map(|it| format!("{it}MB"));
        let limits = [("time", time.as_deref()), ("memory", memory.as_deref())];
        let io = [("input", self.input_file()), ("output", self.output_file())];
        self.identity().join("\n") + "\n" + &table("limits", limits) + &table("io", io)
    }
}

/// Empty where no key has a value.
fn table(name: &str, keys: [(&str, Option<&str>); 2]) -> String {
    let mut lines = String::new();
    for (key, value) in keys {
        if let Some(value) = value {
            lines += &format!("{key} = {}\n", toml::Value::from(value));
        }
    }
    if lines.is_empty() {
        return lines;
    }
    format!("\n[{name}]\n{lines}")
}
