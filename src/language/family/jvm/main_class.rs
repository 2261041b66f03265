//! Finding `main` among compiled classes, so that a program may use any package and class name.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::class_file::{self, Class};
use crate::language::SourceFile;
use crate::model::MB;
use crate::{files, text};

/// No compiler writes a larger class, and a jar could unpack to any size.
const LARGEST_CLASS: u64 = 16 * MB;
/// A message names this many classes, and counts the rest.
const MOST_NAMED: usize = 6;

/// Why a compiled program has no class to start in.
#[derive(Debug, thiserror::Error)]
pub enum NoMainClass {
    #[error("no class has a `main` method to start in: `public static void main(String[] args)`")]
    None,
    #[error(
        "more than one class could be the program: {}; call the right one `Main`",
        text::some_of(.0, MOST_NAMED)
    )]
    Several(Vec<String>),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

/// The class under `folder` to start in, for a program that starts in the source `entry`.
pub fn main_class(folder: &Path, entry: &SourceFile) -> Result<String, NoMainClass> {
    choose(classes_under(folder)?, entry)
}

fn choose(mut classes: Vec<Class>, entry: &SourceFile) -> Result<String, NoMainClass> {
    classes.retain(|class| class.has_compact_main);
    prefer(&mut classes, |class| class.has_classic_main);
    prefer(&mut classes, |class| {
        class.source_file.as_deref() == Some(entry.base_name())
    });
    prefer(&mut classes, |class| class.simple_name() == entry.stem());
    prefer(&mut classes, |class| class.simple_name() == "Main");
    let mut names: Vec<_> = classes.into_iter().map(|class| class.name).collect();
    match names.len() {
        0 => Err(NoMainClass::None),
        1 => Ok(names.remove(0)),
        _ => Err(NoMainClass::Several(names)),
    }
}

/// Keeps only the preferred classes, if there are any.
fn prefer(classes: &mut Vec<Class>, is_preferred: impl Fn(&Class) -> bool) {
    if classes.iter().any(&is_preferred) {
        classes.retain(is_preferred);
    }
}

fn classes_under(folder: &Path) -> io::Result<Vec<Class>> {
    let mut classes = Vec::new();
    for name in files::files_under(folder)? {
        let path = folder.join(name);
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("class") => add_class(&mut classes, File::open(path)?)?,
            Some("jar") => add_jar(&mut classes, File::open(path)?)?,
            _ => {}
        }
    }
    Ok(classes)
}

fn add_jar(classes: &mut Vec<Class>, jar: File) -> io::Result<()> {
    let mut jar = zip::ZipArchive::new(BufReader::new(jar))?;
    // Kotlin's compiler packs its runtime into the jar.
    let own: Vec<_> = jar
        .file_names_raw()
        .enumerate()
        .filter(|(_, name)| name.ends_with(b".class") && !name.starts_with(b"kotlin/"))
        .map(|(index, _)| index)
        .collect();
    for index in own {
        add_class(classes, jar.by_index(index)?)?;
    }
    Ok(())
}

fn add_class(classes: &mut Vec<Class>, content: impl Read) -> io::Result<()> {
    let mut bytes = Vec::new();
    content.take(LARGEST_CLASS).read_to_end(&mut bytes)?;
    if let Some(class) = class_file::parse(&bytes) {
        classes.push(class);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose_among(classes: &[(&str, &str)]) -> Result<String, NoMainClass> {
        let classes = classes.iter().map(|(name, source_file)| Class {
            name: (*name).into(),
            source_file: Some((*source_file).into()),
            has_classic_main: true,
            has_compact_main: true,
        });
        choose(classes.collect(), &SourceFile::unit("src/Sum.java", ""))
    }

    #[test]
    fn the_entrys_own_class_comes_before_one_called_main() {
        for (classes, chosen) in [
            ([("Main", "Main.java"), ("A", "Sum.java")], "A"),
            ([("Main", "Sum.java"), ("a.Sum", "Sum.java")], "a.Sum"),
            ([("A", "Sum.java"), ("a.Main", "Sum.java")], "a.Main"),
        ] {
            assert_eq!(choose_among(&classes).unwrap(), chosen);
        }
    }

    #[test]
    fn two_equal_classes_are_not_guessed_between() {
        let chosen = choose_among(&[("A", "Sum.java"), ("B", "Sum.java")]);
        assert!(matches!(chosen, Err(NoMainClass::Several(names)) if names == ["A", "B"]));
    }
}
