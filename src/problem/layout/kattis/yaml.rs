//! A YAML map that knows its file, so that a wrong value is named with its place.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::error::{Context, Error, Result};
use crate::model::MB;
use crate::{files, text};

const LARGEST_FILE: u64 = MB;

#[derive(Clone, Default)]
pub struct Yaml {
    pub file: PathBuf,
    pub map: Map<String, Value>,
}

impl Yaml {
    /// A missing or empty file is an empty map. The parser bounds depth and aliases.
    pub fn read(file: &Path) -> Result<Self> {
        let text = if file.exists() {
            files::read_text(file, LARGEST_FILE)?
        } else {
            String::new()
        };
        let yaml = Self {
            file: file.to_owned(),
            map: Map::new(),
        };
        // As the format's own tools read it.
        let options =
            serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
        yaml.inner(
            "the file",
            &serde_saphyr::from_str_with_options::<Option<Value>>(&text, options)
                .reading(file)?
                .unwrap_or_default(),
        )
    }

    pub fn inner(&self, key: &str, value: &Value) -> Result<Self> {
        match value {
            Value::Null => Ok(Self {
                map: Map::new(),
                ..self.clone()
            }),
            Value::Object(map) => Ok(Self {
                file: self.file.clone(),
                map: map.clone(),
            }),
            _ => Err(self.fault(key, "a map of keys and values")),
        }
    }

    pub fn fault(&self, key: &str, wanted: &str) -> Error {
        Error::usage(format!("{}: `{key}` must be {wanted}", self.file.display()))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn table(&self, key: &str) -> Result<Self> {
        self.inner(key, self.get(key).unwrap_or(&Value::Null))
    }

    /// A key that we do not know might change a verdict.
    pub fn allow_only(&self, known: &str) -> Result<()> {
        let Some(key) = self
            .map
            .keys()
            .find(|key| !known.split_whitespace().any(|known| known == *key))
        else {
            return Ok(());
        };
        let near = text::nearest(key, known.split_whitespace())
            .map(|near| format!(" (did you mean `{near}`?)"));
        Err(super::unsupported(
            &self.file,
            &format!(
                "the unknown key `{}`{}",
                text::one_line(key),
                near.unwrap_or_default()
            ),
        ))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(scalar)
    }

    /// A list, or the words of a string.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self.get(key) {
            None => Ok(Vec::new()),
            Some(Value::Array(items)) => Ok(items.iter().map(scalar).collect()),
            Some(Value::Object(_)) => Err(self.fault(key, "a string or a list")),
            Some(other) => Ok(scalar(other).split_whitespace().map(Into::into).collect()),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: String| {
            text.parse()
                .ok()
                .filter(|number: &f64| number.abs() <= 1e15)
        };
        self.text(key)
            .map(|text| parse(text).ok_or_else(|| self.fault(key, "a number")))
            .transpose()
    }

    pub fn positive(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if !(0.001..=1e6).contains(&number) => {
                Err(self.fault(key, "from 0.001 to 1000000"))
            }
            number => Ok(number),
        }
    }

    /// These keys, and those of `lower` that are not among them.
    pub fn over(mut self, lower: &Self) -> Self {
        for (key, value) in &lower.map {
            self.map.entry(key).or_insert_with(|| value.clone());
        }
        self
    }
}

fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
