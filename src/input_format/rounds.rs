//! Which fields a rule is about, among the parts before it.

use super::grammar::{Expression, Field, Part};

impl Part {
    /// The bodies directly inside it.
    pub(super) fn bodies(&self) -> &[Vec<Part>] {
        match self {
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Self::Choice(bodies) => bodies,
            Self::Field(_) | Self::Keyword(_) | Self::LineEnd | Self::Rule(_) => &[],
        }
    }
}

impl Expression {
    /// The fields that it names.
    pub(super) fn names(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) | Self::Count(name, _) => vec![name],
            Self::Binary(left, _, right) => [left.names(), right.names()].concat(),
            Self::Sum(inner) => inner.names(),
        }
    }
}

/// All fields at any depth, in their order.
pub(super) fn all_fields(body: &[Part]) -> Vec<&Field> {
    let mut fields = Vec::new();
    for part in body {
        if let Part::Field(field) = part {
            fields.push(field);
        }
        for inner in part.bodies() {
            fields.extend(all_fields(inner));
        }
    }
    fields
}

/// The fields inside the repeats and choices of `body`, in their order.
pub(super) fn fields_in_rounds(body: &[Part]) -> Vec<&Field> {
    let inner = body.iter().flat_map(Part::bodies);
    inner.flat_map(|inner| all_fields(inner)).collect()
}

/// The last field inside a repeat that has one of `names`. Once it is read, so are all of them.
pub(super) fn last_named<'f>(body: &'f [Part], names: &[&str]) -> Option<&'f Field> {
    let fields = fields_in_rounds(body);
    fields
        .into_iter()
        .rfind(|field| names.contains(&field.name.as_str()))
}

/// The fields of `body` that are in sight once [`last_named`] is read, with that one last.
pub(super) fn in_sight_of_last<'f>(body: &'f [Part], names: &[&str]) -> Option<Vec<&'f Field>> {
    in_sight_of(body, last_named(body, names)?)
}

fn in_sight_of<'f>(body: &'f [Part], target: &Field) -> Option<Vec<&'f Field>> {
    let mut in_sight = Vec::new();
    for part in body {
        if let Part::Field(field) = part {
            in_sight.push(field);
            if std::ptr::eq(field, target) {
                return Some(in_sight);
            }
        }
        if let Some(inner) = part
            .bodies()
            .iter()
            .find_map(|inner| in_sight_of(inner, target))
        {
            in_sight.extend(inner);
            return Some(in_sight);
        }
    }
    None
}
