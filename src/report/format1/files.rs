//! The two kinds of file that both a class and a comparison list, to format 1 and from it.

use super::json;
use crate::model::results as model;

pub fn write_source(source: &model::SourceText) -> json::SourceText {
    json::SourceText {
        name: source.name.clone(),
        text: source.text.clone(),
    }
}

pub fn read_source(source: json::SourceText) -> model::SourceText {
    model::SourceText {
        name: source.name,
        text: source.text,
    }
}

pub fn write_unassigned(file: &model::Unassigned) -> json::Unassigned {
    json::Unassigned {
        path: file.path.clone(),
        reason: file.reason.clone(),
    }
}

pub fn read_unassigned(file: json::Unassigned) -> model::Unassigned {
    model::Unassigned {
        path: file.path,
        reason: file.reason,
    }
}
