//! Reading a TOML file of settings, with every fault pointed at.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{Layer, Settings};
use crate::error::{Result, point_at};
use crate::model::MB;
use crate::{files, text};

const LARGEST_FILE: u64 = MB;
const MOST_FAULTS: usize = 30;

impl Layer {
    pub fn read(path: &Path) -> Result<Self> {
        let source = files::read_text(path, LARGEST_FILE)?;
        let (settings, mut faults) = parse(&source);
        faults.sort_by_key(|(span, ..)| span.start);
        let faults = faults
            .into_iter()
            .map(|(span, title, help)| point_at(path, &source, span, &title, &help))
            .collect();
        Ok(Self {
            origin: path.display().to_string(),
            settings,
            file: Some((path.to_owned(), source)),
            faults,
        })
    }

    /// A message that points at the value of a key such as `["group", "0", "points"]`.
    pub fn fault(&self, key: &[&str], title: &str, help: &str) -> String {
        let Some((path, source)) = &self.file else {
            return format!("{title} (from {}); {help}", self.origin);
        };
        let root = DeValue::Table(DeTable::parse_recoverable(source).0.into_inner());
        let (mut value, mut span) = (&root, 0..0);
        for part in key {
            let inner = value
                .get(*part)
                .or_else(|| value.get(part.parse::<usize>().ok()?));
            let Some(inner) = inner else { break };
            (value, span) = (inner.get_ref(), inner.span());
        }
        point_at(path, source, span, title, help)
    }
}

type Fault = (Range<usize>, String, String);

/// Serde stops at its first error. So the key at fault is taken out and the rest is read again.
fn parse(source: &str) -> (Settings, Vec<Fault>) {
    let (mut table, errors) = DeTable::parse_recoverable(source);
    let mut faults: Vec<_> = errors.iter().take(MOST_FAULTS).map(explain).collect();
    let line_of = |span: &Range<usize>| {
        source.as_bytes()[..span.start.min(source.len())]
            .iter()
            .filter(|byte| **byte == b'\n')
            .count()
    };
    faults.dedup_by_key(|fault| line_of(&fault.0));
    let mut removed: Vec<Range<usize>> = Vec::new();
    while faults.len() < MOST_FAULTS {
        let error = match Settings::deserialize(Deserializer::from(table.clone())) {
            Ok(settings) => return (settings, faults),
            Err(error) => error,
        };
        let span = error.span().unwrap_or(0..0);
        // A key that is missing because we took it out is no second fault.
        let is_echo = error
            .message()
            .strip_prefix("missing field ")
            .is_some_and(|key| {
                removed
                    .iter()
                    .any(|gone| source.get(gone.clone()) == Some(key.trim_matches('`')))
            });
        if !is_echo
            && faults
                .iter()
                .all(|fault| line_of(&fault.0) != line_of(&span))
        {
            faults.push(explain(&error));
        }
        match remove(table.get_mut(), &span) {
            Some(key) => removed.push(key),
            None => break,
        }
    }
    (Settings::default(), faults)
}

/// Takes out the innermost entry at `span`, and returns the place of its key.
fn remove(table: &mut DeTable<'_>, span: &Range<usize>) -> Option<Range<usize>> {
    let holds = |outer: Range<usize>| outer.start <= span.start && span.end <= outer.end;
    let inside = |value: &mut Spanned<DeValue<'_>>| match value.get_mut() {
        DeValue::Table(inner) => remove(inner, span),
        DeValue::Array(items) => items.iter_mut().find_map(|item| match item.get_mut() {
            DeValue::Table(inner) => remove(inner, span),
            _ => None,
        }),
        _ => None,
    };
    if let Some(key) = table.iter_mut().find_map(|(_, value)| inside(value)) {
        return Some(key);
    }
    let in_item = |value: &DeValue<'_>| {
        value
            .as_array()
            .is_some_and(|items| items.iter().any(|item| holds(item.span())))
    };
    let (key, _) = table.iter().find(|(key, value)| {
        holds(key.span()) || holds(value.span()) || in_item(value.get_ref())
    })?;
    let key = key.clone();
    table.remove(&key);
    Some(key.span())
}

fn explain(error: &toml::de::Error) -> Fault {
    let (span, message) = (error.span().unwrap_or(0..0), error.message());
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let kinds = [("unknown field", "key"), ("unknown variant", "value")];
    if let (Some((_, kind)), [word, choices @ ..]) = (
        kinds.iter().find(|kind| message.starts_with(kind.0)),
        &quoted[..],
    ) {
        let help = match (
            home_of(word).filter(|_| *kind == "key"),
            text::nearest(word, choices.iter().copied()),
        ) {
            (Some(place), _) => format!("it belongs {place}"),
            (None, Some(near)) => format!("did you mean `{near}`?"),
            (None, None) => format!("expected one of: {}", choices.join(", ")),
        };
        return (span, format!("unknown {kind} `{word}`"), help);
    }
    let (title, help) = message.split_once("; ").unwrap_or((message, ""));
    let plain = title
        .replace("expected f64", "expected a number")
        .replace("missing field", "missing key");
    let plain = ["usize", "u64", "u32"].iter().fold(plain, |title, kind| {
        title.replace(kind, "a whole number, 0 or more")
    });
    (
        span,
        plain.replace("a sequence", "a list in [brackets]"),
        help.to_owned(),
    )
}

/// Where a key that was written in the wrong table, or as `time_limit`, belongs.
fn home_of(key: &str) -> Option<String> {
    let serde_json::Value::Object(top) = serde_json::to_value(Settings::default()).ok()? else {
        return None;
    };
    if top.get(key).is_some_and(serde_json::Value::is_null) {
        return Some("at the top, before the first [table]".into());
    }
    let key = key
        .strip_suffix("_limit")
        .or(key.strip_suffix("-limit"))
        .unwrap_or(key);
    let tables: Vec<_> = top
        .iter()
        .filter(|(_, table)| table.get(key).is_some())
        .map(|(name, _)| format!("[{name}]"))
        .collect();
    (!tables.is_empty()).then(|| format!("in {}, as `{key}`", tables.join(" or ")))
}
