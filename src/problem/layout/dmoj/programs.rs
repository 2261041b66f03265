//! A problem's generators, its bridged checker or interactor, and its signature grader.

use std::path::Path;

use serde_json::Value;

use super::{Package, is_true};
use crate::error::Result;
use crate::language::Languages;
use crate::model::MB;
use crate::problem::layout::Contents;
use crate::problem::layout::yaml::Yaml;
use crate::problem::unpack::Copies;
use crate::problem::{Checking, Included, Recipe, Source, SourcePath};
use crate::protocol::{Protocol, ScoreUnit};
use crate::{files, text};

/// As for any other source file.
const LARGEST_SOURCE: u64 = 8 * MB;
/// The keys of any program. The extension tells its language, and our own limits apply.
const PROGRAM_KEYS: &[&str] = &[
    "flags",
    "lang",
    "language",
    "time_limit",
    "memory_limit",
    "compiler_time_limit",
];
/// Compiler flags that start with these do not change what a sound program does.
const HARMLESS_FLAGS: [&str; 4] = ["-O", "-W", "-std=", "-lm"];
/// The languages that DMOJ has signature graders in, each of which is also its extension.
const C_LANGUAGES: [&str; 2] = ["c", "cpp"];
/// Makes a C or C++ program write at once, whether it uses `printf` or `cout`.
const UNBUFFER: &str = "
#include <stdio.h>
__attribute__((constructor)) static void gradekit_unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
";

/// The run of the generator that makes a case with these keys.
pub fn recipe(package: &Package<'_>, case: &Yaml, copies: &mut Copies) -> Result<Recipe> {
    let mut args = case.words("generator_args")?;
    let names = if let Some(Value::Object(_)) = case.get("generator") {
        let table = case.table("generator")?;
        check_keys(&table, &["source", "args"])?;
        if args.is_empty() {
            args = table.words("args")?;
        }
        file_names(&table, "source")?
    } else {
        file_names(case, "generator")?
    };
    if case.has("generator_in") {
        return Err(case.unsupported("`generator_in`"));
    }
    Ok(Recipe::new(program(package, &names, "", copies)?, args))
}

/// `args` are those of a bridged checker.
pub fn checker(package: &Package<'_>, args: &Yaml, copies: &mut Copies) -> Result<Checking> {
    check_keys(args, &["files", "type", "feedback"])?;
    Ok(Checking {
        checker: Some(program(package, &file_names(args, "files")?, "", copies)?),
        protocol: protocol(args, Protocol::DmojChecker)?,
        score_unit: ScoreUnit::Points,
        ..Checking::default()
    })
}

/// An interactor alone decides, whatever the checker is.
pub fn add_interactor(
    package: &Package<'_>,
    contents: &mut Contents,
    copies: &mut Copies,
) -> Result<()> {
    if !package.yaml.has("interactive") {
        return Ok(());
    }
    if package.yaml.has("signature_grader") {
        return Err(package
            .yaml
            .unsupported("`interactive` with `signature_grader`"));
    }
    let table = package.yaml.table("interactive")?;
    check_keys(
        &table,
        &[
            "files",
            "type",
            "feedback",
            "unbuffered",
            "preprocessing_time",
        ],
    )?;
    let names = file_names(&table, "files")?;
    // Unless it is told otherwise, DMOJ flushes for the interactor. One that counts on this would
    // leave a right submission waiting.
    let mut addition = "";
    if !table.has("unbuffered") || is_true(&table, "unbuffered") {
        let languages = Languages::built_in();
        let language = languages.of(Path::new(&names[0]));
        if language.is_some_and(|it| C_LANGUAGES.contains(&it.name.as_str())) {
            addition = UNBUFFER;
        } else if !files::read_text(&package.file(&names[0])?, LARGEST_SOURCE)?.contains("flush") {
            return Err(
                table.unsupported("an interactor that never flushes and is not in C or C++")
            );
        }
    }
    contents.checking = Checking {
        interactor: Some(program(package, &names, addition, copies)?),
        protocol: protocol(&table, Protocol::DmojInteractor)?,
        score_unit: ScoreUnit::Points,
        ..Checking::default()
    };
    Ok(())
}

/// `unbuffered` spares a submission from flushing, which matters only in a dialogue.
pub fn unbuffer_submissions(
    package: &Package<'_>,
    contents: &mut Contents,
    copies: &mut Copies,
) -> Result<()> {
    if !is_true(&package.yaml, "unbuffered") || contents.checking.interactor.is_none() {
        return Ok(());
    }
    for language in C_LANGUAGES {
        let file = (format!("gradekit_unbuffer.{language}"), UNBUFFER.into());
        contents.included.push(Included {
            language: Some(language.to_owned()),
            folder: copies.of_files(&[file])?,
        });
    }
    if let Some(layer) = &mut contents.settings {
        let languages = Languages::built_in();
        for name in ["python", "pypy"] {
            let mut env = languages.named(name)?.table.env.clone().unwrap_or_default();
            env.insert("PYTHONUNBUFFERED".into(), "1".into());
            layer.settings.language.entry(name.into()).or_default().env = Some(env);
        }
    }
    Ok(())
}

/// Makes a driver of the entry, in C and in C++. A second file puts the header before the
/// submission, and its `main` out of the way.
pub fn add_signature_grader(
    package: &Package<'_>,
    contents: &mut Contents,
    copies: &mut Copies,
) -> Result<()> {
    const DEFINE: &str = "#define SIGNATURE_GRADER 1\n";
    if !package.yaml.has("signature_grader") {
        return Ok(());
    }
    let table = package.yaml.table("signature_grader")?;
    table.allow_only(&["entry", "header", "allow_main"])?;
    if is_true(&table, "allow_main") {
        return Err(table.unsupported("`allow_main`"));
    }
    let name_under = |key| {
        table
            .text(key)
            .ok_or_else(|| table.fault(key, "the name of a file"))
    };
    let header = name_under("header")?;
    let entry = files::read_text(&package.file(&name_under("entry")?)?, LARGEST_SOURCE)?;
    let mut staff = vec![(
        header.clone(),
        files::read(&package.file(&header)?, LARGEST_SOURCE)?,
    )];
    for extension in C_LANGUAGES {
        let driver = format!("{DEFINE}#line 1\n{entry}");
        let frame = format!(
            "{DEFINE}#include \"{header}\"\n#define main own_main\n#include \"submission.{extension}\"\n"
        );
        staff.push((format!("main.{extension}"), driver.into()));
        staff.push((format!("frame.{extension}"), frame.into()));
    }
    if let Some(layer) = &mut contents.settings {
        let submission = &mut layer.settings.submission;
        submission.include = Some(copies.of_files(&staff)?.to_string_lossy().into_owned());
        submission.name = Some("submission.cpp".into());
    }
    Ok(())
}

fn check_keys(table: &Yaml, own: &[&str]) -> Result<()> {
    if table.has("args_format_string") {
        return Err(table.unsupported("`args_format_string`"));
    }
    for flag in table.words("flags")? {
        if !HARMLESS_FLAGS.iter().any(|start| flag.starts_with(start)) {
            return Err(
                table.unsupported(&format!("the compiler flag `{}`", text::one_line(&flag)))
            );
        }
    }
    table.allow_only(&[own, PROGRAM_KEYS].concat())
}

fn protocol(table: &Yaml, usual: Protocol) -> Result<Protocol> {
    match table.text("type").as_deref() {
        None | Some("default") => Ok(usual),
        Some("testlib") => Ok(Protocol::Testlib),
        Some(other) => Err(table.unsupported(&format!(
            "a checker or interactor of the type `{}`",
            text::one_line(other)
        ))),
    }
}

/// One name or more, of which the first is that of the main source.
fn file_names(table: &Yaml, key: &str) -> Result<Vec<String>> {
    let mut names = match table.get(key) {
        Some(Value::String(name)) => vec![name.clone()],
        _ => table.words(key)?,
    };
    if names.is_empty() {
        return Err(table.fault(key, "the name of a file, or a list of names"));
    }
    names.sort_by_key(|name| is_header(name));
    Ok(names)
}

/// The program in these files, with `addition` at the end of the first.
fn program(
    package: &Package<'_>,
    names: &[String],
    addition: &str,
    copies: &mut Copies,
) -> Result<Source> {
    if let ([name], "") = (names, addition) {
        return Ok(Source::at(package.file(name)?));
    }
    let mut contents = Vec::new();
    for name in names {
        let path = package.file(name)?;
        let text = files::read_text(&path, LARGEST_SOURCE)?;
        contents.push((files::file_name(&path), text.into_bytes()));
    }
    contents[0].1.extend_from_slice(addition.as_bytes());
    let folder = copies.of_files(&contents)?;
    let others = contents[1..].iter().filter(|(name, _)| !is_header(name));
    Ok(Source::Path(SourcePath {
        path: folder.join(&contents[0].0),
        companions: others.map(|(name, _)| folder.join(name)).collect(),
        header_folders: vec![package.root.to_owned()],
        ..SourcePath::default()
    }))
}

fn is_header(name: &str) -> bool {
    name.ends_with(".h") || name.ends_with(".hpp")
}
