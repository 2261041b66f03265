//! Reading a TOML file of settings, with every fault pointed at.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{Layer, Settings, SettingsFile};
use crate::error::{Result, point_at};
use crate::model::MB;
use crate::{files, text};

/// Settings are written by hand, so a larger file is something else.
const LARGEST_FILE: u64 = MB;
/// Each fault costs one more reading of the file, and nobody reads more of them than this.
const MOST_FAULTS: usize = 30;

/// Serde's words for Rust's types, each with the words of someone who writes settings.
const PLAIN_WORDS: [(&str, &str); 6] = [
    ("expected f64", "expected a number"),
    ("missing field", "missing key"),
    ("usize", "a whole number, 0 or more"),
    ("u64", "a whole number, 0 or more"),
    ("u32", "a whole number, 0 or more"),
    ("a sequence", "a list in [brackets]"),
];

/// Some bytes of a file's text.
type Span = Range<usize>;

/// One thing that is wrong in a file.
struct Fault {
    span: Span,
    title: String,
    help: String,
}

impl Layer {
    /// Fails only if the file cannot be read. [`super::Layers::check`] reports what is wrong in it.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::parse(path, files::read_text(path, LARGEST_FILE)?))
    }

    pub(super) fn parse(path: &Path, text: String) -> Self {
        let (settings, mut faults) = parse_settings(&text);
        faults.sort_by_key(|fault| fault.span.start);
        let faults = faults
            .into_iter()
            .map(|fault| point_at(path, &text, fault.span, &fault.title, &fault.help))
            .collect();
        Self {
            origin: path.display().to_string(),
            settings,
            file: Some(SettingsFile {
                path: path.to_owned(),
                text,
            }),
            faults,
        }
    }

    /// A message that points at the value of a key such as `["group", "0", "points"]`.
    pub fn fault(&self, key: &[&str], title: &str, help: &str) -> String {
        match &self.file {
            Some(file) => point_at(
                &file.path,
                &file.text,
                span_of(key, &file.text),
                title,
                help,
            ),
            None => format!("{title} (from {}); {help}", self.origin),
        }
    }
}

/// The place of the value of `key`, or of the innermost table on the way to it.
fn span_of(key: &[&str], text: &str) -> Span {
    let (table, _) = DeTable::parse_recoverable(text);
    let root = DeValue::Table(table.into_inner());
    let mut value = &root;
    let mut span = 0..0;
    for part in key {
        let by_name = value.get(*part);
        let Some(inner) = by_name.or_else(|| value.get(part.parse::<usize>().ok()?)) else {
            break;
        };
        value = inner.get_ref();
        span = inner.span();
    }
    span
}

/// The settings that are right, and at most one fault for each line that is not.
///
/// Serde stops at its first error. So the key at fault is taken out and the rest is read again.
fn parse_settings(text: &str) -> (Settings, Vec<Fault>) {
    let (mut table, syntax_errors) = DeTable::parse_recoverable(text);
    let mut faults: Vec<Fault> = syntax_errors
        .iter()
        .take(MOST_FAULTS)
        .map(explain)
        .collect();
    faults.dedup_by_key(|fault| line_of(&fault.span, text));

    let mut removed_keys = Vec::new();
    while faults.len() < MOST_FAULTS {
        let error = match Settings::deserialize(Deserializer::from(table.clone())) {
            Ok(settings) => return (settings, faults),
            Err(error) => error,
        };
        let span = error.span().unwrap_or_default();
        let line = line_of(&span, text);
        let is_new_line = faults.iter().all(|it| line_of(&it.span, text) != line);
        // A key that is missing because we took it out is no second fault.
        let is_our_doing = missing_key(&error).is_some_and(|key| removed_keys.contains(&key));
        if is_new_line && !is_our_doing {
            faults.push(explain(&error));
        }
        let Some(key) = remove_entry(table.get_mut(), &span) else {
            break;
        };
        removed_keys.push(text.get(key).unwrap_or_default());
    }
    (Settings::default(), faults)
}

fn line_of(span: &Span, text: &str) -> usize {
    let before = text.bytes().take(span.start);
    before.filter(|&byte| byte == b'\n').count()
}

fn missing_key(error: &toml::de::Error) -> Option<&str> {
    let quoted = error.message().strip_prefix("missing field ")?;
    Some(quoted.trim_matches('`'))
}

/// Takes out the innermost entry at `span`, and returns the place of its key.
fn remove_entry(table: &mut DeTable<'_>, span: &Span) -> Option<Span> {
    for (_, value) in table.iter_mut() {
        if let Some(key) = remove_entry_inside(value.get_mut(), span) {
            return Some(key);
        }
    }
    let (key, _) = table.iter().find(|(key, value)| {
        covers(&key.span(), span)
            || covers(&value.span(), span)
            || has_item_at(value.get_ref(), span)
    })?;
    let key = key.clone();
    table.remove(&key);
    Some(key.span())
}

/// The same, for a value that is a table or a list of tables.
fn remove_entry_inside(value: &mut DeValue<'_>, span: &Span) -> Option<Span> {
    match value {
        DeValue::Table(table) => remove_entry(table, span),
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                if let DeValue::Table(table) = item.get_mut()
                    && let Some(key) = remove_entry(table, span)
                {
                    return Some(key);
                }
            }
            None
        }
        _ => None,
    }
}

/// The items of a list of `[[tables]]` lie apart, outside the list's own span.
fn has_item_at(value: &DeValue<'_>, span: &Span) -> bool {
    value
        .as_array()
        .is_some_and(|items| items.iter().any(|item| covers(&item.span(), span)))
}

fn covers(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Says a parser's error in the user's words. Serde gives its errors only as text.
fn explain(error: &toml::de::Error) -> Fault {
    let span = error.span().unwrap_or_default();
    let message = error.message();
    // As in "unknown field `tme`, expected one of `time`, `wall`".
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.as_slice() {
        [key, choices @ ..] if message.starts_with("unknown field") => Fault {
            span,
            title: format!("unknown key `{key}`"),
            help: match home_of(key) {
                Some(place) => format!("it belongs {place}"),
                None => suggest(key, choices),
            },
        },
        [value, choices @ ..] if message.starts_with("unknown variant") => Fault {
            span,
            title: format!("unknown value `{value}`"),
            help: suggest(value, choices),
        },
        _ => {
            let (title, help) = message.split_once("; ").unwrap_or((message, ""));
            Fault {
                span,
                title: in_plain_words(title),
                help: help.to_owned(),
            }
        }
    }
}

fn suggest(word: &str, choices: &[&str]) -> String {
    match text::nearest(word, choices.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("expected one of: {}", choices.join(", ")),
    }
}

fn in_plain_words(message: &str) -> String {
    let mut message = message.to_owned();
    for (jargon, plain) in PLAIN_WORDS {
        message = message.replace(jargon, plain);
    }
    message
}

/// Where a key that was written in the wrong table, or as `time_limit`, belongs.
fn home_of(key: &str) -> Option<String> {
    // With nothing set, every key is null and every table an object of its keys.
    let unset = serde_json::to_value(Settings::default()).ok()?;
    let top = unset.as_object()?;
    if top.get(key).is_some_and(serde_json::Value::is_null) {
        return Some("at the top, before the first [table]".into());
    }
    let key = key
        .strip_suffix("_limit")
        .or(key.strip_suffix("-limit"))
        .unwrap_or(key);
    // Whoever writes `time` in the wrong place means the limit, and not `[late] time`.
    if top["limits"].get(key).is_some() {
        return Some(format!("in [limits], as `{key}`"));
    }
    let tables: Vec<String> = top
        .iter()
        .filter(|(_, table)| table.get(key).is_some())
        .map(|(name, _)| format!("[{name}]"))
        .collect();
    if tables.is_empty() {
        return None;
    }
    Some(format!("in {}, as `{key}`", tables.join(" or ")))
}
