//! XML elements that know their file, so that a wrong value is named with its place.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node, ParsingOptions};

use crate::error::{Context, Error, Result, refuse};
use crate::files;
use crate::model::MB;
use crate::problem::layout::package;

// Far beyond any real package, these bound what a broken file can cost.
const LARGEST_FILE: u64 = 16 * MB;
const MOST_NODES: u32 = 500_000;
const DEEPEST: usize = 64;

/// A limit up to this cannot overflow when it is multiplied.
const LARGEST_NUMBER: u64 = 1 << 40;

/// The text of a package's XML file.
pub struct XmlFile {
    /// The package's folder.
    root: PathBuf,
    path: PathBuf,
    text: String,
}

impl XmlFile {
    pub fn read(root: &Path, name: &str) -> Result<Self> {
        let path = root.join(name);
        Ok(Self {
            root: root.to_owned(),
            text: files::read_text(&path, LARGEST_FILE)?,
            path,
        })
    }

    pub fn parse(&self) -> Result<Document<'_>> {
        // The parser recurses, so depth is bounded before it sees the text.
        if is_too_deep(&self.text) {
            refuse!(
                "{} is nested more than {DEEPEST} levels deep",
                self.path.display()
            );
        }
        let options = ParsingOptions {
            nodes_limit: MOST_NODES,
            ..ParsingOptions::default()
        };
        Document::parse_with_options(self.text.trim_start(), options).reading(&self.path)
    }
}

fn is_too_deep(xml: &str) -> bool {
    let mut depth = 0_usize;
    for tag in xml.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !closes_itself(tag) {
            depth += 1;
        }
        if depth > DEEPEST {
            return true;
        }
    }
    false
}

/// Whether the text after a `<` is a tag such as `<test/>`. A `/>` within quotes does not count.
fn closes_itself(tag: &str) -> bool {
    let Some((inside, _)) = tag.split_once('>') else {
        return false;
    };
    inside.ends_with('/') && inside.matches('"').count() % 2 == 0
}

/// One element of an [`XmlFile`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    file: &'a XmlFile,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    /// The outermost element of `document`, which is `file` parsed.
    pub fn top(file: &'a XmlFile, document: &'a Document<'a>) -> Self {
        Self {
            file,
            node: document.root_element(),
        }
    }

    /// The elements at a path such as `assets/checker` under this one.
    pub fn all(self, path: &str) -> Vec<Self> {
        let mut nodes = vec![self.node];
        for tag in path.split('/') {
            nodes = nodes
                .iter()
                .flat_map(Node::children)
                .filter(|child| child.has_tag_name(tag))
                .collect();
        }
        nodes
            .into_iter()
            .map(|node| Self { node, ..self })
            .collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    /// The element at `path` whose `attribute` is `value`, or else the first one there.
    pub fn preferred(self, path: &str, attribute: &str, value: &str) -> Option<Self> {
        let all = self.all(path);
        let preferred = all.iter().find(|element| element.has(attribute, value));
        preferred.or(all.first()).copied()
    }

    /// The child with this tag, which must exist.
    pub fn required(self, tag: &str) -> Result<Self> {
        self.first(tag).ok_or_else(|| self.missing(tag))
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    /// Whether `attribute` is `value`.
    pub fn has(self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute) == Some(value)
    }

    /// The text of the child with this tag, which must have some.
    pub fn text(self, tag: &str) -> Result<&'a str> {
        match self.required(tag)?.node.text() {
            Some(text) => Ok(text.trim()),
            None => Err(self.missing(tag)),
        }
    }

    /// The number above 0 in the child with this tag.
    pub fn whole_number(self, tag: &str) -> Result<u64> {
        match self.text(tag)?.parse() {
            Ok(number @ 1..=LARGEST_NUMBER) => Ok(number),
            _ => Err(self.fault(&format!("<{tag}> must be a whole number above 0"))),
        }
    }

    /// The package's folder.
    pub fn root(self) -> &'a Path {
        &self.file.root
    }

    /// The file in the package that this element calls `name`, perhaps with Windows's separators.
    pub fn resolve(self, name: &str) -> Result<PathBuf> {
        let name = name.replace('\\', "/");
        if !files::stays_inside(Path::new(&name)) {
            return Err(self.fault("a path leaves the package"));
        }
        Ok(self.root().join(name))
    }

    /// An error that starts with this element's file, line and column.
    pub fn fault(self, what: &str) -> Error {
        let place = self.node.document().text_pos_at(self.node.range().start);
        Error::usage(format!("{}:{place}: {what}", self.file.path.display()))
    }

    pub fn missing(self, tag: &str) -> Error {
        self.fault(&format!("<{tag}> is missing"))
    }

    pub fn unsupported(self, feature: &str) -> Error {
        package::unsupported(&self.file.path, feature)
    }
}
