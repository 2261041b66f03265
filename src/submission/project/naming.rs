//! The name of a hand-in's only source. An LMS or a TA may have renamed it, and a problem's own
//! solutions are named for what they do, but a build asks for one name.

use std::collections::BTreeSet;
use std::path::Path;

use super::LARGEST_INSTRUCTIONS;
use super::root::is_build_file;
use crate::files;
use crate::language::Language;
use crate::model::Note;
use crate::problem::Problem;
use crate::submission::staff::Overlay;
use crate::submission::tree::TreeFile;

/// Gives the student's source the name that the problem sets. Without one, a lone source gets the name
/// that the staff's build plainly asks for, and a note says so.
pub fn rename(own: &mut [TreeFile], overlay: &Overlay, problem: &Problem) -> Option<Note> {
    if let Some(renaming) = &overlay.renaming {
        let file = own.iter_mut().find(|file| file.name == renaming.from)?;
        file.name.clone_from(&renaming.to);
        return None;
    }
    let rules = &problem.submissions;
    let staff: Vec<&str> = overlay.files.iter().map(|it| it.name.as_str()).collect();
    // The student's own build knows the student's own names.
    if own.iter().any(|file| is_build_file(&file.name)) && !staff.iter().any(|it| is_build_file(it))
    {
        return None;
    }
    let mut sources: Vec<&mut TreeFile> = own
        .iter_mut()
        .filter(|file| rules.languages.of(file.name.as_ref()).is_some())
        .collect();
    // Copies of the staff's files came with the starter code.
    if sources.len() > 1 {
        sources.retain(|file| !staff.contains(&file.name.as_str()));
    }
    let [source] = &mut sources[..] else {
        return None;
    };
    let language = rules.languages.of(source.name.as_ref())?;
    if rules
        .drivers
        .for_languages(&[&language.name])
        .name
        .is_some()
    {
        return None;
    }
    let run = rules.commands.run.as_deref().unwrap_or_default();
    let (script, programs) = if makes_a_binary(language) {
        (build_script(overlay, problem), local_programs(run))
    } else {
        (run.join(" "), Vec::new())
    };
    let name = asked_for(&source.name, &staff, &script, &programs)?;
    let file = std::mem::replace(&mut source.name, name.clone());
    Some(Note::ReadAs { file, source: name })
}

pub fn makes_a_binary(language: &Language) -> bool {
    language.run().iter().any(|word| word == "{binary}")
}

/// The staff's commands and build files, without comments.
fn build_script(overlay: &Overlay, problem: &Problem) -> String {
    let commands = &problem.submissions.commands;
    let mut lines: Vec<String> = commands
        .build
        .iter()
        .chain(&commands.run)
        .map(|it| it.join(" "))
        .collect();
    for file in &overlay.files {
        if (is_build_file(&file.name) || file.name.ends_with(".sh"))
            && let Ok(text) = files::read_text(&file.path, LARGEST_INSTRUCTIONS)
        {
            for line in text.lines() {
                lines.push(line.split('#').next().unwrap_or_default().to_owned());
            }
        }
    }
    lines.join("\n")
}

/// Another name for `own`: that of the one such source which `script` reads and the `staff` do not
/// bring. Where it names none, `make` builds the one of the `programs` from its namesake.
fn asked_for(own: &str, staff: &[&str], script: &str, programs: &[&str]) -> Option<String> {
    let own = Path::new(own);
    let extension = own.extension()?.to_str()?;
    let object = own.with_extension("o");
    let mut named = BTreeSet::new();
    let mut names_objects = false;
    for word in words_of(script) {
        let word = word.trim_start_matches("./");
        let path = Path::new(word);
        if !files::stays_inside(path) || word.contains(['*', '%', '$']) {
            continue;
        }
        if own.ends_with(path) || object.ends_with(path) {
            return None;
        }
        // An object file stands for its source.
        let is_object = path.extension().is_some_and(|its| its == "o");
        let source = path.with_extension(extension);
        if (is_object || source == path)
            && !is_made_by(script, &source.to_string_lossy())
            && !staff.iter().any(|name| Path::new(name).ends_with(&source))
        {
            names_objects |= is_object;
            named.insert(source);
        }
    }
    let name = match (named.pop_first(), programs) {
        // Objects may lie in a folder of their own, which tells nothing of the source's.
        (Some(only), _) if named.is_empty() && names_objects => {
            own.with_file_name(only.file_name()?)
        }
        (Some(only), _) if named.is_empty() => only,
        (None, [program]) if !staff.contains(program) => {
            own.with_file_name(format!("{program}.{extension}"))
        }
        _ => return None,
    };
    let is_taken = name == own || staff.iter().any(|it| name == Path::new(it));
    if is_taken {
        return None;
    }
    Some(name.to_str()?.to_owned())
}

/// Whether `script` writes the file `name`, or has a rule for it.
fn is_made_by(script: &str, name: &str) -> bool {
    let ways = [
        format!("> {name}"),
        format!(">{name}"),
        format!("-o {name}"),
        format!("{name}:"),
    ];
    ways.iter().any(|way| script.contains(way))
}

/// What could be paths in a script or a build file.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"._-+/*%$".contains(it))
}

/// The programs that `command` starts from its working folder: `hello` for `./hello`.
pub fn local_programs(command: &[String]) -> Vec<&str> {
    let names: BTreeSet<&str> = command
        .iter()
        .flat_map(|word| words_of(word))
        .filter_map(|word| word.strip_prefix("./"))
        .filter(|name| *name == "a.out" || !name.is_empty() && !name.contains(['.', '/', '*', '$']))
        .collect();
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_source_gets_the_one_name_that_the_build_lacks() {
        for (script, name) in [
            ("hello: greet.c main.c", Some("greet.c")),
            ("hello: greet.o main.o", Some("greet.c")),
            ("cc ./src/greet.c", Some("src/greet.c")),
            ("%.o: %.c\nSOURCES = *.c", Some("hello.c")),
            ("hello: mine.c", None),
            ("hello: mine.o lex.yy.c", None),
            ("hello: one.c two.c", None),
            ("./table > table.c; cc *.c", Some("hello.c")),
            ("hello: ../up.c", Some("hello.c")),
        ] {
            let found = asked_for("mine.c", &["main.c"], script, &["hello"]);
            assert_eq!(found.as_deref(), name, "{script}");
        }
    }
}
