//! The file as BAPCtools parses it: `yes` and `n` are words, and a null key is an empty one.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::error::{Context, Result};
use crate::files;
use crate::model::MB;
use crate::problem::layout::yaml::Yaml;

/// It may hold the text of small cases, and is still written by hand.
const LARGEST_FILE: u64 = 8 * MB;

pub fn read(file: &Path) -> Result<Yaml> {
    let text = files::read_text(file, LARGEST_FILE)?;
    let options = serde_saphyr::options! { strict_booleans: true };
    let node: Option<Node> = serde_saphyr::from_str_with_options(&text, options).reading(file)?;
    Yaml::empty(file).as_table("the file", &node.map_or(Value::Null, |it| it.0))
}

/// A [`Value`] whose maps may have a null key.
struct Node(Value);

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor).map(Node)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string, a number, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Node(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some((key, Node(value))) = map.next_entry::<Option<String>, Node>()? {
            entries.insert(key.unwrap_or_default(), value);
        }
        Ok(entries.into())
    }
}
