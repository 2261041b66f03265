//! Java and Kotlin: finding `main` among compiled classes, and compiling many programs in one JVM.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::class_file::{self, Class};
use super::recipe::{CLASSES, Recipe};
use crate::error::Context;
use crate::files;
use crate::model::MB;
use crate::submission::NoProgram;

pub const BATCH_COMPILER: (&str, &str) = (
    "BatchCompiler.java",
    include_str!("support/BatchCompiler.java"),
);

fn classes(folder: &Path) -> io::Result<Vec<Class>> {
    let mut classes = Vec::new();
    let mut add = |content: &mut dyn Read| {
        let mut bytes = Vec::new();
        content
            .take(16 * MB)
            .read_to_end(&mut bytes)
            .map(|_| classes.extend(class_file::parse(&bytes)))
    };
    for name in files::files_under(folder)? {
        if name
            .extension()
            .is_some_and(|extension| extension == "class")
        {
            add(&mut File::open(folder.join(name))?)?;
        } else if name.extension().is_some_and(|extension| extension == "jar") {
            let mut jar = zip::ZipArchive::new(BufReader::new(File::open(folder.join(name))?))?;
            let is_own = |name: &[u8]| name.ends_with(b".class") && !name.starts_with(b"kotlin/");
            let own: Vec<_> = jar
                .file_names_raw()
                .enumerate()
                .filter(|(_, name)| is_own(name))
                .map(|(index, _)| index)
                .collect();
            own.into_iter()
                .try_for_each(|index| add(&mut jar.by_index(index)?))?;
        }
    }
    Ok(classes)
}

pub fn main_class(folder: &Path, recipe: &Recipe) -> Result<String, NoProgram> {
    let mut classes = classes(folder).trying_to("read the compiled classes")?;
    classes.retain(|class| class.has_compact_main);
    let entry = &recipe.files[0];
    let simple_name = |class: &Class| class.name.rsplit('.').next().unwrap_or_default().to_owned();
    let preferences: [&dyn Fn(&Class) -> bool; 4] = [
        &|class| class.has_classic_main,
        &|class| class.source_file.as_deref() == Some(entry.base_name()),
        &|class| simple_name(class) == entry.stem(),
        &|class| simple_name(class) == "Main",
    ];
    for is_preferred in preferences {
        if classes.iter().any(is_preferred) {
            classes.retain(is_preferred);
        }
    }
    match &classes[..] {
        [] => Err(NoProgram::DoesNotCompile(
            "no class has a `main` method to start in: `public static void main(String[] args)`"
                .into(),
        )),
        [only] => Ok(only.name.clone()),
        several => {
            let names = crate::text::some_of(several.iter().map(|class| &class.name), 6);
            Err(NoProgram::Unclear(format!(
                "more than one class could be the program: {names}; call the right one `Main`"
            )))
        }
    }
}

pub type Compiled = Vec<(PathBuf, Vec<u8>)>;

/// What [`BATCH_COMPILER`] reads: counts and lengths as 32-bit big-endian numbers.
pub fn batch_request(recipes: &[Recipe]) -> Vec<u8> {
    let mut request = (recipes.len() as u32).to_be_bytes().to_vec();
    for recipe in recipes {
        let units: Vec<_> = recipe.files.iter().filter(|file| file.is_unit).collect();
        request.extend((units.len() as u32).to_be_bytes());
        for text in units.iter().flat_map(|file| [file.base_name(), &file.text]) {
            request.extend((text.len() as u32).to_be_bytes());
            request.extend(text.as_bytes());
        }
    }
    request
}

/// The class files of each program in turn: none for one that failed. The list ends early where
/// the batch did.
pub fn batch_answer(mut answer: &[u8]) -> Vec<Compiled> {
    fn number(answer: &mut &[u8]) -> Option<usize> {
        Some(u32::from_be_bytes(answer.split_off(..4)?.try_into().ok()?) as usize)
    }
    fn class(answer: &mut &[u8]) -> Option<(PathBuf, Vec<u8>)> {
        let mut bytes = || number(answer).and_then(|length| answer.split_off(..length));
        let name = format!(
            "{CLASSES}/{}.class",
            str::from_utf8(bytes()?).ok()?.replace('.', "/")
        );
        Some((name.into(), bytes()?.to_vec()))
    }
    std::iter::from_fn(|| {
        (0..number(&mut answer)?)
            .map(|_| class(&mut answer))
            .collect()
    })
    .collect()
}
