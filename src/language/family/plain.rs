//! Users' own languages. Nothing is known of them, so they get what suits most, by their keys.

use std::path::Path;

use super::{ALL, Family, c, jvm, python, rust, usage};
use crate::language::tokens::Syntax;
use crate::language::{Language, Phrasing, SourceFile, Staged};

pub struct Plain;

impl Family for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn phrasing(&self, _language: &Language) -> Phrasing {
        Phrasing::Indentation
    }

    fn syntax(&self) -> Syntax {
        Syntax::COMMON
    }

    fn included_by<'t>(&self, line: &'t str) -> Option<&'t str> {
        c::C.included_by(line)
    }

    fn usage(&self, language: &Language, file: &SourceFile, user: &SourceFile) -> Option<String> {
        if language.table.main.is_none() {
            return Some(usage::import(file));
        }
        let as_class = jvm::Jvm.usage(language, file, user)?;
        let as_module = rust::Rust.usage(language, file, user)?;
        Some(format!("{as_class}|{as_module}"))
    }

    fn input_swaps(&self) -> Vec<&'static str> {
        ALL.into_iter().flat_map(Family::input_swaps).collect()
    }

    fn stage(&self, language: &Language, compiler: Option<&Path>, staged: &mut Staged) {
        // Ruby and others declare their encoding as Python does.
        for file in &mut staged.files {
            if !file
                .text
                .lines()
                .take(python::CODING_LINES)
                .any(c::is_directive)
            {
                python::declare_utf8(&mut file.text);
            }
        }
        c::C.stage(language, compiler, staged);
    }
}
