//! A YAML map that knows its file, so that a wrong value is named with its place.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::error::{Context, Error, Result};
use crate::model::MB;
use crate::problem::layout::package;
use crate::{files, text};

/// Settings are written by hand, so a larger file is something else.
const LARGEST_FILE: u64 = MB;
/// Up to this, a float holds every whole number exactly.
const LARGEST_NUMBER: f64 = 1e15;
/// What a limit may be in its own unit, so that it neither vanishes nor overflows.
const POSITIVE: RangeInclusive<f64> = 0.001..=1e6;

/// A map of keys and values. A key whose value is null counts as not set.
#[derive(Clone, Default)]
pub struct Yaml {
    pub file: PathBuf,
    map: Map<String, Value>,
}

impl Yaml {
    /// A missing or empty file is an empty map. The parser bounds depth and aliases.
    pub fn read(file: &Path) -> Result<Self> {
        Self::read_with(file, str::to_owned)
    }

    /// [`Self::read`], of what `rewrite` makes of the file's text.
    pub fn read_with(file: &Path, rewrite: impl Fn(&str) -> String) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::empty(file));
        }
        let text = rewrite(&files::read_text(file, LARGEST_FILE)?);
        Self::parse(&text, file)
    }

    pub fn empty(file: &Path) -> Self {
        Self {
            file: file.to_owned(),
            map: Map::new(),
        }
    }

    /// The map that `text` is, which stands in `file`.
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        // As the format's own tools read it.
        let options =
            serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
        let value: Option<Value> =
            serde_saphyr::from_str_with_options(text, options).reading(file)?;
        Self::empty(file).as_table("the file", &value.unwrap_or_default())
    }

    /// `value` as a map in the same file. An error calls it `key`.
    pub fn as_table(&self, key: &str, value: &Value) -> Result<Self> {
        let map = match value {
            Value::Null => Map::new(),
            Value::Object(map) => map.clone(),
            _ => return Err(self.fault(key, "a map of keys and values")),
        };
        Ok(Self {
            file: self.file.clone(),
            map,
        })
    }

    /// These keys, and those of `lower` that are not among them.
    pub fn over(mut self, lower: &Self) -> Self {
        for (key, value) in &lower.map {
            self.map.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    /// An error that completes "`key` must be …" with `wanted`.
    pub fn fault(&self, key: &str, wanted: &str) -> Error {
        Error::usage(format!("{}: `{key}` must be {wanted}", self.file.display()))
    }

    pub fn unsupported(&self, feature: &str) -> Error {
        package::unsupported(&self.file, feature)
    }

    /// Refuses any other key, since one that we do not know might change a verdict.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        let Some(key) = self.keys().find(|key| !known.contains(key)) else {
            return Ok(());
        };
        let suggestion = match text::nearest(key, known.iter().copied()) {
            Some(near) => format!(" (did you mean `{near}`?)"),
            None => String::new(),
        };
        let key = text::one_line(key);
        Err(self.unsupported(&format!("the unknown key `{key}`{suggestion}")))
    }

    /// Every key that is written, set or not.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.map.keys().map(String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The value under `key`, whatever its kind.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    /// The map under `key`, which is empty if the key is not set.
    pub fn table(&self, key: &str) -> Result<Self> {
        self.as_table(key, self.get(key).unwrap_or(&Value::Null))
    }

    /// Any value as text.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(as_text)
    }

    /// A list, or the words of a string.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self.get(key) {
            None => Ok(Vec::new()),
            Some(Value::Array(items)) => Ok(items.iter().map(as_text).collect()),
            Some(Value::Object(_)) => Err(self.fault(key, "a string or a list")),
            Some(other) => Ok(as_text(other).split_whitespace().map(Into::into).collect()),
        }
    }

    /// A finite number, in quotes or not.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(text) = self.text(key) else {
            return Ok(None);
        };
        match text.parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST_NUMBER => Ok(Some(number)),
            _ => Err(self.fault(key, "a number")),
        }
    }

    /// A number that makes sense as a limit or a factor.
    pub fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if !POSITIVE.contains(&number) => {
                let wanted = format!("from {} to {}", POSITIVE.start(), POSITIVE.end());
                Err(self.fault(key, &wanted))
            }
            number => Ok(number),
        }
    }
}

/// A string without its quotes, and any other value as JSON.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
