//! The name of a hand-in's only source. An LMS or a TA may have renamed it, and a problem's own
//! solutions are named for what they do, but a build asks for one name.

use std::collections::BTreeSet;
use std::path::Path;

use crate::problem::Problem;
use crate::submission::staff::Overlay;
use crate::submission::tree::TreeFile;

use super::root::is_build_file;

/// Gives the student's source the name that the problem sets, or else the one that the staff's
/// `instructions` plainly ask for. The latter only where the student has no other source.
pub fn rename(own: &mut [TreeFile], overlay: &Overlay, instructions: &str, problem: &Problem) {
    if let Some(renaming) = &overlay.renaming {
        if let Some(file) = own.iter_mut().find(|file| file.name == renaming.from) {
            file.name.clone_from(&renaming.to);
        }
        return;
    }
    let rules = &problem.submissions;
    let staff: Vec<&str> = overlay.files.iter().map(|it| it.name.as_str()).collect();
    // The student's own build knows the student's own names.
    let has_own_build = own.iter().any(|file| is_build_file(&file.name))
        && !staff.iter().any(|name| is_build_file(name));
    let mut sources: Vec<&mut TreeFile> = own
        .iter_mut()
        .filter(|file| rules.languages.of(file.name.as_ref()).is_some())
        .collect();
    // Copies of the staff's files came with the starter code.
    if sources.len() > 1 {
        sources.retain(|file| !staff.contains(&file.name.as_str()));
    }
    let [source] = &mut sources[..] else {
        return;
    };
    let language = rules.languages.of(source.name.as_ref());
    let driver = rules
        .drivers
        .for_languages(language.map(|it| it.name.as_str()).as_slice());
    if driver.name.is_none()
        && !has_own_build
        && let Some(name) = asked_for(&source.name, &staff, instructions, &rules.commands.run)
    {
        source.name = name;
    }
}

/// The one source like `own` that `instructions` name and the `staff` do not bring. Where they name
/// none, `make` builds the program that is `run` from its namesake.
fn asked_for(
    own: &str,
    staff: &[&str],
    instructions: &str,
    run: &Option<Vec<String>>,
) -> Option<String> {
    let extension = Path::new(own).extension()?.to_str()?;
    let is_same_file = |word: &str, name: &str| Path::new(name).ends_with(word);
    let mut named = BTreeSet::new();
    for word in words_of(instructions) {
        let word = word.trim_start_matches("./");
        let path = Path::new(word);
        if path.extension().is_some_and(|its| its == extension)
            && crate::files::stays_inside(path)
            && !word.contains(['*', '%', '$'])
            && !staff.iter().any(|name| is_same_file(word, name))
        {
            named.insert(word);
        }
    }
    if named.iter().any(|word| is_same_file(word, own)) || named.len() > 1 {
        return None;
    }
    if let Some(only) = named.first() {
        return Some((*only).to_owned());
    }
    let programs = local_programs(run.as_deref()?);
    let [program] = programs[..] else {
        return None;
    };
    let name = Path::new(own).with_file_name(format!("{program}.{extension}"));
    let name = name.to_str()?;
    (!staff.contains(&name)).then(|| name.to_owned())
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
        let run = Some(vec!["./hello".to_owned()]);
        for (instructions, name) in [
            ("hello: greet.c main.c", Some("greet.c")),
            ("cc ./src/greet.c", Some("src/greet.c")),
            ("%.o: %.c\nSOURCES = *.c", Some("hello.c")),
            ("hello: mine.c", None),
            ("hello: one.c two.c", None),
            ("hello: ../up.c", Some("hello.c")),
        ] {
            let found = asked_for("mine.c", &["main.c"], instructions, &run);
            assert_eq!(found.as_deref(), name, "{instructions}");
        }
    }
}
