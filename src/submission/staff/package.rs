//! The files of a package's `include` folder, which are no secret.

use crate::error::Result;
use crate::language::{Language, SourceFile};
use crate::problem::{Included, Problem, SubmissionRules};
use crate::submission::Sources;
use crate::submission::texts::Texts;
use crate::submission::tree::{Links, Tree};

/// Adds the files that `problem` includes with every solution in this language. Each replaces the
/// student's file of its name.
pub fn lay_over(sources: &mut Sources, problem: &Problem) -> Result<()> {
    let rules = &problem.submissions;
    // By extension, so that another compiler or runtime for the same files gets the same ones.
    let by_extension = rules.languages.of(sources.entry().path());
    let language = by_extension.unwrap_or(&sources.language).clone();
    let Some(included) = included_for(&language, rules) else {
        return Ok(());
    };
    let mut texts = Texts::new(problem);
    for theirs in Tree::of_folder(&included.folder, Links::Follow)?.files {
        let mut file = texts.read(&theirs)?;
        file.text = rules.constants.fill_in(&file.text);
        let its_language = rules.languages.of(file.path());
        file.is_unit = its_language.is_some_and(|its| its.name == language.name);
        sources.data.retain(|own| own.placed_as != file.name);
        add(&mut sources.files, file, &language);
    }
    texts.add_notes_to(sources);
    Ok(())
}

/// The package's folder for `language`, or else its default one.
pub fn included_for<'r>(language: &Language, rules: &'r SubmissionRules) -> Option<&'r Included> {
    let named = |name: Option<&str>| {
        rules
            .included
            .iter()
            .find(|it| it.language.as_deref() == name)
    };
    named(Some(&language.name)).or(named(None))
}

fn add(files: &mut Vec<SourceFile>, file: SourceFile, language: &Language) {
    let is_entry = (file.is_unit && language.is_driver(&file)) || files[0].name == file.name;
    files.retain(|own| own.name != file.name);
    if is_entry {
        files.insert(0, file);
    } else {
        files.push(file);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    #[test]
    fn a_driver_or_the_entrys_replacement_starts_the_program() {
        for (name, text, order) in [
            ("driver.c", "int main() {}", &["driver.c", "a.c", "b.c"][..]),
            ("lib.c", "int f() {}", &["a.c", "b.c", "lib.c"]),
            ("a.c", "int f() {}", &["a.c", "b.c"]),
        ] {
            let mut files = vec![SourceFile::unit("a.c", ""), SourceFile::unit("b.c", "")];
            add(&mut files, SourceFile::unit(name, text), &built_in("c"));
            assert_eq!(
                files.iter().map(|file| &file.name).collect::<Vec<_>>(),
                order
            );
        }
    }
}
