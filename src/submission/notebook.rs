//! The program in a Jupyter notebook: its code cells, one after the other.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use crate::language::{Language, Languages, TokenKind};

/// Colab leaves the kernel's extension out.
const USUAL_EXTENSION: &str = ".py";
/// Commands for a whole cell that run its code as it stands.
const HARMLESS_CELL_COMMANDS: [&str; 2] = ["%%time", "%%prun"];

#[derive(Deserialize)]
pub struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Text,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    language_info: LanguageInfo,
}

#[derive(Default, Deserialize)]
struct LanguageInfo {
    file_extension: Option<String>,
}

impl Notebook {
    /// Fails with the reason.
    pub fn parse(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|cause| format!("not a readable notebook ({cause})"))
    }

    /// That of its language's sources, with the dot.
    pub fn extension(&self) -> &str {
        let stated = self.metadata.language_info.file_extension.as_deref();
        stated.unwrap_or(USUAL_EXTENSION)
    }

    /// Its code as one source. Fails with the reason where only Jupyter could run it.
    pub fn program(&self, languages: &Languages) -> Result<String, String> {
        let extension = self.extension();
        let language = match languages.of(Path::new(&format!("notebook{extension}"))) {
            Some(language) if !extension.contains('/') => language,
            _ => return Err(format!("no known language has the extension {extension}")),
        };
        let mut program = String::new();
        for cell in &self.cells {
            if cell.cell_type == "code" {
                program += &without_commands(&cell.code(), language)?;
            }
        }
        Ok(program)
    }
}

impl Cell {
    fn code(&self) -> String {
        match &self.source {
            Text::Whole(text) => text.clone(),
            Text::Lines(lines) => lines.concat(),
        }
    }
}

/// A cell's code without Jupyter's own commands, such as `%matplotlib` and `!pip`.
fn without_commands(code: &str, language: &Language) -> Result<String, String> {
    let commands = command_lines(code, language);
    let mut plain = String::new();
    for (index, line) in code.lines().enumerate() {
        if commands.contains(&(index + 1)) {
            plain += &in_place_of(line)?;
        } else {
            plain += line;
        }
        plain.push('\n');
    }
    Ok(plain)
}

/// What the program has where the notebook has this line with a command.
fn in_place_of(line: &str) -> Result<String, String> {
    let (indent, command) = line.split_at(line.len() - line.trim_start().len());
    let (name, argument) = command.split_once(' ').unwrap_or((command, ""));
    if name == "%time" {
        return Ok(format!("{indent}{}", argument.trim_start()));
    }
    let runs_other_code = name.starts_with("%%") || name == "%run";
    if runs_other_code && !HARMLESS_CELL_COMMANDS.contains(&name) {
        return Err(format!("only Jupyter can run its {name}"));
    }
    // An expression that does nothing, since a block may not be left empty.
    Ok(format!("{indent}0"))
}

/// The lines on which a statement starts with `%` or `!`. Inside brackets or a literal, those
/// are the language's own.
fn command_lines(code: &str, language: &Language) -> BTreeSet<usize> {
    let mut commands = BTreeSet::new();
    let mut open_brackets = 0_usize;
    let mut starts_statement = true;
    let mut previous = "";
    for token in language.tokens(code) {
        if token.kind == TokenKind::Space {
            starts_statement |= token.text.contains('\n') && open_brackets == 0 && previous != "\\";
            continue;
        }
        if starts_statement && matches!(token.text, "%" | "!") {
            commands.insert(token.line);
        }
        starts_statement = false;
        if commands.contains(&token.line) {
            continue;
        }
        previous = token.text;
        match token.text {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn program_of(code: &str) -> Result<String, String> {
        let cells = json!({"cells": [
            {"cell_type": "markdown", "source": ["# Title"]},
            {"cell_type": "code", "source": code},
        ]});
        Notebook::parse(&cells.to_string())?.program(&Languages::built_in())
    }

    #[test]
    fn jupyters_commands_do_nothing() {
        for (code, program) in [
            ("%matplotlib inline\nx = 1", "0\nx = 1\n"),
            ("if x:\n  !echo it's (\n!ls", "if x:\n  0\n0\n"),
            ("%%time\nf()", "0\nf()\n"),
            ("%time f()", "f()\n"),
        ] {
            assert_eq!(program_of(code).unwrap(), program);
        }
    }

    #[test]
    fn the_languages_own_signs_stay() {
        for code in ["x = (a\n%b)\n", "x = a \\\n%b\n", "s = '''\n!hi\n%d'''\n"] {
            assert_eq!(program_of(code).unwrap(), code);
        }
    }

    #[test]
    fn a_cell_that_is_not_the_languages_is_not_guessed_at() {
        let reason = program_of("%%writefile a.c\nint main() {}").unwrap_err();
        assert_eq!(reason, "only Jupyter can run its %%writefile");
    }
}
