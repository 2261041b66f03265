//! SHIM: use `Language::{without_comments, named_paths}` and `language::family::jvm::public_type`.
#![allow(dead_code, unused_imports)]

pub use crate::language::NamedPath;
pub use crate::language::family::jvm::public_type;
use crate::language::{Languages, SourceFile};

pub fn without_comments(text: &str, _: &str, _: bool) -> String {
    Languages::built_in()
        .get("c")
        .unwrap()
        .without_comments(text)
}

pub fn paths(file: &SourceFile) -> Vec<NamedPath> {
    let languages = Languages::built_in();
    let language = languages.of(file.path()).or(languages.get("c"));
    language.unwrap().named_paths(&file.text)
}
