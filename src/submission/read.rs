//! From files on disk to a [`Submission`]. The files themselves are never changed.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::choose::{choose, could_start, is_foreign, is_worth_a_look};
use super::{NoProgram, SourceFile, Sources, Submission, code};
use crate::error::{Context, Error, Result, refuse};
use crate::files::{self, Blob};
use crate::language::Languages;
use crate::model::{MB, Size};
use crate::problem::{Problem, Source, SourcePath};
use crate::text;

const LARGEST_SOURCE: u64 = 8 * MB;
const LARGEST_PROGRAM: u64 = 32 * MB;
const LARGEST_EXECUTABLE: u64 = 1024 * MB;
const MOST_SOURCES: usize = 500;
const MOST_FILES: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    problem: &'a Problem,
    /// A solution gets the problem's included files; a checker or generator may bring scripts.
    is_solution: bool,
}

/// By its first bytes: a program or a script with a `#!` line.
pub fn is_executable(path: &Path) -> bool {
    const MAGIC: [&[u8]; 4] = [
        b"\x7fELF",
        b"#!",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe\0\0\0",
    ];
    Blob::open(path)
        .and_then(|blob| blob.head(8))
        .is_ok_and(|start| MAGIC.iter().any(|magic| start.starts_with(magic)))
}

/// The files under a folder, each with its relative name.
pub fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut listed = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_worth_a_look)
    {
        let entry = entry.reading(folder)?;
        if entry.path().is_file() {
            listed.push((text::name_of(entry.relative_path()), entry.into_path()));
        }
        if listed.len() > MOST_FILES {
            refuse!(
                "{} has more than {MOST_FILES} files; name the source file or its own folder",
                folder.display()
            );
        }
    }
    Ok(listed)
}

pub(super) fn source_file(name: String, path: &Path) -> Result<SourceFile> {
    let text = files::read_text(path, LARGEST_SOURCE)?.replace("\r\n", "\n");
    let text = if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    };
    Ok(SourceFile {
        name,
        text,
        is_unit: true,
    })
}

impl<'a> Reader<'a> {
    pub fn for_solutions(problem: &'a Problem) -> Self {
        Self {
            problem,
            is_solution: true,
        }
    }

    pub fn for_tools(problem: &'a Problem) -> Self {
        Self {
            problem,
            is_solution: false,
        }
    }

    fn languages(&self) -> &Languages {
        &self.problem.submissions.languages
    }

    pub fn read(&self, source: &Source) -> Result<Submission, NoProgram> {
        match source {
            Source::Builtin(role) => Ok(Submission::Builtin(*role)),
            Source::Command(words) => Ok(Submission::Command(words.clone())),
            Source::Path(source) if source.path.is_dir() => self.read_folder(source),
            Source::Path(source) => self.read_file(source),
        }
    }

    fn read_folder(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let listed = list(&source.path)?;
        if !self.is_solution
            && listed
                .iter()
                .any(|(name, _)| name == "build" || name == "run")
        {
            let open = |(name, path): (String, PathBuf)| {
                Ok((name.into(), Blob::open(&path).reading(&path)?))
            };
            return Ok(Submission::Scripted(
                listed.into_iter().map(open).collect::<Result<_>>()?,
            ));
        }
        match self.read_files(&listed, source.language.as_deref(), source.entry.as_deref()) {
            Err(NoProgram::Missing(_)) if !listed.is_empty() => Err(NoProgram::no_source_among(
                listed.iter().map(|(name, _)| name),
            )),
            Ok(Submission::Sources(mut sources)) if !self.is_solution => {
                // A checker may read a table that lies beside its source.
                let data = listed
                    .into_iter()
                    .filter(|(name, _)| !self.languages().is_code(name.as_ref()));
                let data = data
                    .filter(|(_, path)| !is_executable(path))
                    .take(MOST_SOURCES);
                let data = data.filter_map(|(name, path)| source_file(name, &path).ok());
                sources.files.extend(data.map(|file| SourceFile {
                    is_unit: false,
                    ..file
                }));
                Ok(Submission::Sources(sources))
            }
            read => read,
        }
    }

    /// Finds the program among `listed`, each of which is a relative name and a path.
    pub fn read_files(
        &self,
        listed: &[(String, PathBuf)],
        language: Option<&str>,
        entry: Option<&str>,
    ) -> Result<Submission, NoProgram> {
        let code: Vec<_> = listed
            .iter()
            .filter(|(name, _)| !is_foreign(name) && self.languages().is_code(name.as_ref()))
            .collect();
        let size: u64 = code
            .iter()
            .filter_map(|(_, path)| path.metadata().ok())
            .map(|found| found.len())
            .sum();
        if code.len() > MOST_SOURCES || size > LARGEST_PROGRAM {
            return Err(NoProgram::Unclear(format!(
                "there are more than {MOST_SOURCES} source files or {} of them",
                Size(LARGEST_PROGRAM)
            )));
        }
        let files = code
            .into_iter()
            .map(|(name, path)| source_file(name.clone(), path))
            .collect::<Result<_>>()?;
        let mut sources = choose(files, self.languages(), entry)?;
        if let Some(name) = language {
            sources.language = self.languages().named(name)?.clone();
        }
        self.finish(sources)
    }

    fn read_file(&self, source: &SourcePath) -> Result<Submission, NoProgram> {
        let path = &source.path;
        if !path.metadata().reading(path)?.is_file() {
            return Err(Error::usage(format!("{} is not a plain file", path.display())).into());
        }
        let chosen = source
            .language
            .as_deref()
            .map(|name| self.languages().named(name))
            .transpose()?;
        let Some(language) = chosen.or_else(|| self.languages().of(path)) else {
            return Ok(self.read_executable(path)?);
        };
        let mut files = vec![source_file(files::file_name(path), path)?];
        let folders = [path.parent().unwrap_or(path)]
            .into_iter()
            .chain(source.header_folders.iter().map(PathBuf::as_path));
        let mut next = 0;
        // Headers come along, but only headers: `#include "1.out"` must find nothing.
        while let Some(user) = files.get(next).filter(|_| language.has_headers()).cloned() {
            next += 1;
            for included in code::includes(&user.text) {
                let names = [
                    user.path().with_file_name(included),
                    PathBuf::from(included),
                ];
                let names = names.iter().filter(|name| {
                    files::stays_inside(name)
                        && (language.is_header(name) || self.languages().of(name).is_some())
                });
                let mut places = names
                    .flat_map(|name| folders.clone().map(move |folder| (name, folder.join(name))));
                if let Some((name, found)) = places.find(|(_, place)| place.is_file())
                    && files.len() < MOST_SOURCES
                    && files.iter().all(|file| file.path() != name)
                {
                    files.push(SourceFile {
                        is_unit: false,
                        ..source_file(text::name_of(name), &found)?
                    });
                }
            }
        }
        self.finish(Sources {
            language: language.clone(),
            files,
        })
    }

    pub fn read_executable(&self, path: &Path) -> Result<Submission> {
        let content = Blob::open(path).reading(path)?;
        if !is_executable(path) {
            let extensions = self
                .languages()
                .iter()
                .filter_map(|language| language.extensions().first());
            refuse!(
                "{} is not executable here, and is not a source file ({}); name its language with --language",
                path.display(),
                text::some_of(extensions.map(|extension| format!(".{extension}")), 12)
            );
        }
        if content.len() > LARGEST_EXECUTABLE {
            refuse!(
                "{} is larger than {}, the limit for a program",
                path.display(),
                Size(LARGEST_EXECUTABLE)
            );
        }
        Ok(Submission::Executable(content))
    }

    /// Applies a package's rules for solutions.
    fn finish(&self, mut sources: Sources) -> Result<Submission, NoProgram> {
        let extras = &self.problem.submissions;
        let size: u64 = sources
            .files
            .iter()
            .map(|file| file.text.len() as u64)
            .sum();
        if let Some(limit) = extras
            .largest_source
            .filter(|limit| self.is_solution && size > *limit)
        {
            return Err(NoProgram::DoesNotCompile(format!(
                "the source has {}; this problem allows {}",
                Size(size),
                Size(limit)
            )));
        }
        let family = self
            .languages()
            .of(sources.files[0].path())
            .unwrap_or(&sources.language);
        let for_language = |name: Option<&String>| {
            extras
                .included
                .iter()
                .find(|included| included.language.as_ref() == name)
        };
        if let Some(crate::problem::Included { folder, .. }) = for_language(Some(&family.name))
            .or(for_language(None))
            .filter(|_| self.is_solution)
        {
            for (name, path) in list(folder)? {
                let is_unit = self
                    .languages()
                    .of(name.as_ref())
                    .is_some_and(|language| language.name == family.name);
                let file = SourceFile {
                    is_unit,
                    ..source_file(name, &path)?
                };
                let is_driver = is_unit
                    && could_start(&file, family)
                    && (family.table.main.is_some() || file.stem() == "main");
                let replaced = sources.files.iter().position(|own| own.name == file.name);
                let place = if is_driver || replaced == Some(0) {
                    0
                } else {
                    sources.files.len() - usize::from(replaced.is_some())
                };
                sources.files.retain(|own| own.name != file.name);
                sources.files.insert(place, file);
            }
        }
        Ok(Submission::Sources(Box::new(sources)))
    }
}
