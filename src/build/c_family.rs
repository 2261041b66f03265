//! What C and C++ need beyond their commands: Visual Studio's habits, and a precompiled header.

use super::recipe::Recipe;
use super::toolchain::InstalledTool;
use crate::files::file_name;
use crate::language::Language;
use crate::submission::{SourceFile, code};

const SUPPORT: &str = ".support";
const SECURE_FUNCTIONS: &str = include_str!("support/visual_studio.h");
const SECURE_NAMES: [&str; 8] = [
    "scanf_s", "printf_s", "gets_s", "open_s", "strcpy_s", "strcat_s", "__int64", "_tmain",
];
/// Headers that Visual Studio's project templates make or include, and that a solution needs nothing from.
const TEMPLATE_HEADERS: [&str; 5] = ["stdafx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h"];

pub const EVERYTHING: &str = "bits/stdc++.h";

pub fn takes_gcc_flags(tool: &InstalledTool) -> bool {
    let name = file_name(&tool.path);
    ["gcc", "g++", "clang", "c++"]
        .iter()
        .any(|known| name.contains(known))
        || name == "cc"
}

/// Adds the support files that the sources call for, and returns the flags that go with them.
pub fn accommodate(language: &Language, files: &mut Vec<SourceFile>) -> Vec<String> {
    let mut support = Vec::new();
    let mut flags = Vec::new();
    let header = |name: &str, text: &str| SourceFile {
        name: format!("{SUPPORT}/{name}"),
        text: text.into(),
        is_unit: false,
    };
    for name in TEMPLATE_HEADERS {
        if files
            .iter()
            .any(|file| code::includes(&file.text).any(|included| included == name))
        {
            support.push(header(name, "#include <stdio.h>\n"));
        }
    }
    // A program that defines these for itself, or only under `_MSC_VER`, needs no help.
    let uses = |file: &SourceFile| {
        let defined = file
            .text
            .split("define")
            .skip(1)
            .filter_map(|rest| rest.trim_start().split([' ', '\t', '(']).next());
        let is_portable = file.text.contains("_MSC_VER")
            || defined
                .into_iter()
                .any(|name| SECURE_NAMES.iter().any(|secure| name.ends_with(secure)));
        !is_portable && SECURE_NAMES.iter().any(|name| file.text.contains(name))
    };
    if files.iter().any(uses) {
        support.push(header("visual_studio.h", SECURE_FUNCTIONS));
        flags.extend(["-include".to_owned(), format!("{SUPPORT}/visual_studio.h")]);
    }
    files.extend(support);
    let mut folders: Vec<_> = files
        .iter()
        .filter(|file| language.is_header(file.path()))
        .filter_map(|file| file.name.rsplit_once('/'))
        .collect();
    folders.dedup_by_key(|(folder, _)| *folder);
    flags.extend(
        folders
            .into_iter()
            .flat_map(|(folder, _)| ["-idirafter".to_owned(), format!("./{folder}")]),
    );
    flags
}

/// Whether the precompiled header is exactly what this program starts with. A `#define` or
/// `#pragma` before it could make it mean something else.
pub fn can_use_precompiled(recipe: &Recipe) -> bool {
    let is_stock =
        recipe.language.has_stock_compiler && recipe.compile == recipe.language.compile();
    let starts_with_it = |file: &SourceFile| {
        let code = code::without_comments(&file.text, "//", true);
        code::includes(code.trim_start().lines().next().unwrap_or_default()).next()
            == Some(EVERYTHING)
    };
    let has_own = recipe
        .files
        .iter()
        .any(|file| file.name.ends_with(EVERYTHING));
    recipe.language.name == "cpp"
        && is_stock
        && !has_own
        && recipe
            .files
            .iter()
            .filter(|file| file.is_unit)
            .all(starts_with_it)
}

/// Compiles the header with the flags of `model`. GCC finds the result as `bits/stdc++.h.gch`.
pub fn precompiling(model: &Recipe) -> Recipe {
    let header = SourceFile {
        name: "bits/all.h".into(),
        text: format!("#include <{EVERYTHING}>\n"),
        is_unit: true,
    };
    let mut recipe = Recipe::new(&model.language, &[header], model.compiler.clone(), None);
    let for_header = |word: &String| match word.as_str() {
        "-static" | "-lm" => None,
        "c++" => Some("c++-header".to_owned()),
        "{binary}" => Some(format!("{EVERYTHING}.gch")),
        other => Some(other.to_owned()),
    };
    recipe.compile = model.compile.iter().filter_map(for_header).collect();
    recipe
}
