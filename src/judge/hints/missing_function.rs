//! A function that the staff's driver calls, and that the student has not written under that name.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Evidence;
use super::lines::line_of;
use crate::language::{Definition, STAFF_FOLDER};
use crate::model::results::{Advice, Hint, NearMiss};
use crate::submission::{SourceFile, Sources};
use crate::text;

/// How compilers and runtimes complain of a name, with `NAME` where it stands.
const COMPLAINTS: [&str; 17] = [
    r"undefined reference to .(?:\w+::)*NAME",
    r#""_?(?:\w+::)*NAME(?:\(.*\))?", referenced from"#,
    r"'NAME' (?:was not declared|does not name a type|is not a member)",
    r"(?:no member named|undeclared identifier|undeclared function) 'NAME'",
    r"symbol: +(?:method|variable|class) NAME",
    r"[Uu]nresolved reference:? '?NAME",
    r"(?:module|type object) '\w+' has no attribute 'NAME'",
    r"'[A-Z]\w*' object has no attribute 'NAME'",
    r"(?:cannot import name|NameError: name|an export named|Named export) 'NAME'",
    r"NAME\)? is not (?:a function|a constructor|defined)",
    r"(?:cannot find (?:function|type|value)|no method named|or associated item named) `NAME`",
    r"unresolved import `(?:\w+::)*NAME`",
    r"`NAME` is private",
    r"undefined: (?:\w+\.)?NAME",
    r"(?:a definition for|The name) `NAME'",
    r"undefined (?:local variable or )?method .NAME' for (?:main|#<|module|class)",
    r"uninitialized constant NAME",
];
/// A program can choose what looks like a name, so it is cut to what fits a line.
const LONGEST_NAME: usize = 80;

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&COMPLAINTS.join("|").replace("NAME", r"(\w+)")).expect("the pattern is valid")
});

fn names_in(message: &str) -> impl Iterator<Item = &str> {
    // What a function returned by mistake lacks every attribute.
    let lines = message.lines().filter(|line| !line.contains("'NoneType'"));
    lines.filter_map(|line| {
        Some(
            COMPLAINT
                .captures(line)?
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str(),
        )
    })
}

impl Evidence<'_> {
    pub(super) fn missing_when_compiled(&self) -> Option<Hint> {
        let sources = self.sources.filter(|it| it.has_driver())?;
        let errors = &self.compiler_errors;
        if ![STAFF_FOLDER, "undefined reference", "referenced from"]
            .iter()
            .any(|it| errors.contains(it))
        {
            return None;
        }
        // A name that the student only uses is missing from their own code, as without a header.
        let is_the_drivers = |name: &&str| {
            let is_used = sources
                .own_files()
                .any(|file| mentions(sources, file, name));
            let is_defined = own_definitions(sources).any(|it| it.name == *name);
            staff_mention(sources, name) && (is_defined || !is_used)
        };
        Some(hint(sources, names_in(errors).find(is_the_drivers)?))
    }

    pub(super) fn missing_when_run(&self) -> Option<Hint> {
        let sources = self.sources.filter(|it| it.has_driver())?;
        for case in &self.failures {
            // With a frame in the student's code, it is that code which uses the name.
            if case.exception().is_some_and(|it| it.place.is_none())
                && let Some(name) = names_in(case.stderr()).last()
            {
                // A driver may take the name from the case's input.
                let is_from_case = !staff_mention(sources, name);
                return Some(Hint {
                    quotes_case: is_from_case.then(|| case.name.clone()),
                    ..hint(sources, name)
                });
            }
        }
        None
    }
}

fn mentions(sources: &Sources, file: &SourceFile, name: &str) -> bool {
    sources
        .language
        .tokens(&file.text)
        .any(|it| it.text == name)
}

fn staff_mention(sources: &Sources, name: &str) -> bool {
    let mut staffs = sources.files.iter().filter(|file| file.is_staffs);
    staffs.any(|file| mentions(sources, file, name))
}

fn own_definitions(sources: &Sources) -> impl Iterator<Item = Definition<'_>> {
    sources
        .own_files()
        .flat_map(|file| sources.language.definitions(&file.text))
}

/// It shows the definition that the driver cannot use, or whose name is nearly right.
fn hint(sources: &Sources, wanted: &str) -> Hint {
    let advice = advice(sources, wanted);
    let defined = match &advice {
        Advice::MissingFunction {
            near_miss: Some(near),
            ..
        } => &near.name,
        _ => wanted,
    };
    let line = sources.own_files().find_map(|file| {
        let definitions = sources.language.definitions(&file.text);
        let definition = definitions.iter().find(|it| it.name == defined)?;
        line_of(file, definition.line, defined)
    });
    Hint {
        line,
        ..advice.into()
    }
}

fn advice(sources: &Sources, wanted: &str) -> Advice {
    let name = text::clip(wanted, LONGEST_NAME).into_owned();
    if own_definitions(sources).any(|it| it.name == wanted) {
        return Advice::UnreachableFunction { name };
    }
    // One that the staff's code calls too has its right name.
    let spare: Vec<_> = own_definitions(sources)
        .filter(|it| !staff_mention(sources, it.name))
        .collect();
    let folded: Vec<_> = spare.iter().map(|it| it.name.to_lowercase()).collect();
    let nearest = text::nearest(wanted, folded.iter().map(String::as_str));
    let position = folded.iter().position(|it| Some(it.as_str()) == nearest);
    let near_miss = position.map(|index| NearMiss {
        name: text::clip(spare[index].name, LONGEST_NAME).into_owned(),
        line: spare[index].line,
    });
    Advice::MissingFunction { name, near_miss }
}
