//! The problem's own files, laid over a hand-in.
//!
//! Those of `[submission] include` are secret, and marked as the staff's. Those of a package's
//! `include` folder are not, and `package` adds them.

mod own_file;
mod package;
mod whole_tree;

use std::path::{Path, PathBuf};

pub(super) use self::own_file::choose;
pub use self::whole_tree::{Overlay, overlay_for_tree};
use super::texts::Texts;
use super::tree::{LARGEST_FILE, Links, Tree, TreeFile};
use super::{NoProgram, SourceFile, Sources};
use crate::error::{Context, Error, Result};
use crate::files::{self, Blob};
use crate::language::Language;
use crate::problem::Problem;
use crate::text;

/// What the settings add to the submissions in one language.
struct Staff {
    /// The sources and headers in that language.
    code: Vec<SourceFile>,
    /// The files that are no code in any language.
    data: Vec<TreeFile>,
    /// What the student's file is called beside them.
    name: Option<String>,
}

impl Staff {
    /// For a submission in `language`, whose files belong to `by_extension` by their names.
    fn read(problem: &Problem, language: &Language, by_extension: &Language) -> Result<Self> {
        let rules = &problem.submissions;
        let driver = rules
            .drivers
            .for_languages(&[&language.name, &by_extension.name]);
        let mut staff = Self {
            code: Vec::new(),
            data: Vec::new(),
            name: driver.name.map(|it| name_in(by_extension, it, problem)),
        };
        let Some(folder) = driver.folder else {
            return Ok(staff);
        };
        for file in Tree::of_folder(&folder, Links::Follow)?.files {
            let path = Path::new(&file.name);
            let is_unit = is_in(by_extension, path, problem);
            if is_unit || by_extension.is_header(path) {
                staff.code.push(SourceFile {
                    is_unit,
                    is_staffs: true,
                    ..Texts::new(problem).read(&file)?
                });
            } else if !rules.languages.is_code(path) {
                staff.data.push(file);
            }
        }
        Ok(staff)
    }

    /// The position in `code` of the file that starts the program, if one does.
    fn driver(&self, language: &Language) -> Result<Option<usize>> {
        let mut drivers: Vec<_> = (0..self.code.len()).collect();
        drivers.retain(|&index| starts(&self.code[index], language, self.name.as_deref()));
        if drivers.len() > 1 {
            let names = drivers.iter().map(|&index| &self.code[index].name);
            let names = text::some_of(names, super::MOST_PROGRAMS_NAMED);
            drivers.retain(|&index| self.code[index].stem().eq_ignore_ascii_case("main"));
            if drivers.len() != 1 {
                return Err(Error::internal(format!(
                    "more than one of the staff's files could start the program: {names}; call the right one `main`"
                )));
            }
        }
        Ok(drivers.pop())
    }

    /// Whether the student's `file` is a copy of one of the staff's, going by its name.
    fn has_namesake(&self, file: &SourceFile) -> bool {
        self.code
            .iter()
            .any(|it| it.base_name() == file.base_name())
    }
}

fn is_in(language: &Language, path: &Path, problem: &Problem) -> bool {
    let its_own = problem.submissions.languages.of(path);
    its_own.is_some_and(|it| it.name == language.name)
}

/// `name` with an extension of `language`, so that one name serves several languages.
fn name_in(language: &Language, name: String, problem: &Problem) -> String {
    let path = Path::new(&name);
    match language.extensions().first() {
        Some(extension) if !is_in(language, path, problem) && !language.is_header(path) => {
            text::name_of(path.with_extension(extension.trim_start_matches('.')))
        }
        _ => name,
    }
}

/// Whether the staff's `file` starts the program. `name` is that of the student's file.
fn starts(file: &SourceFile, language: &Language, name: Option<&str>) -> bool {
    if !file.is_unit || language.has_main_function() {
        return file.is_unit && language.is_driver(file);
    }
    let imports = |name| language.is_used(&SourceFile::unit(name, ""), file);
    ["main", "__main__", "driver"].contains(&file.stem()) || name.is_some_and(imports)
}

/// The titles of the languages that the staff have a driver in.
fn languages_with_driver(problem: &Problem) -> Result<Vec<&str>> {
    let mut titles = Vec::new();
    for language in problem.submissions.languages.iter() {
        let staff = Staff::read(problem, language, language)?;
        if staff.driver(language)?.is_some() {
            titles.push(language.title());
        }
    }
    Ok(titles)
}

/// Adds the files that `problem` includes with every solution in this language. Each replaces the
/// student's file of its name.
pub(super) fn lay_over(sources: &mut Sources, problem: &Problem) -> Result<(), NoProgram> {
    let rules = &problem.submissions;
    if rules.drivers.is_empty() {
        return Ok(package::lay_over(sources, problem)?);
    }
    // By extension, so that another compiler or runtime for the same files gets the same ones.
    let by_extension = rules.languages.of(sources.entry().path());
    let language = by_extension.unwrap_or(&sources.language).clone();
    let mut staff = Staff::read(problem, &sources.language, &language)?;
    let driver = staff.driver(&language)?;
    if driver.is_none() {
        refuse_other_language(&language, problem)?;
    }

    place(&mut sources.files, &staff);
    let handed_in = text::one_line(&sources.entry().name);
    sources.files.retain(|own| !is_replaced(own, &staff));
    if sources.files.is_empty() {
        return Err(NoProgram::Unclear(format!(
            "the staff's files replace {handed_in}, which leaves nothing to grade; rename it, or set `[submission] name`"
        )));
    }
    if staff.code.is_empty() && staff.data.is_empty() {
        package::lay_over(sources, problem)?;
    }
    add_data(sources, &mut staff)?;
    if let Some(index) = driver {
        sources.files.insert(0, staff.code.remove(index));
    }
    sources.files.append(&mut staff.code);
    leave_out_pasted(&mut sources.files, &language);
    Ok(())
}

/// A function would fail every case for want of a driver, which says nothing of the function.
fn refuse_other_language(language: &Language, problem: &Problem) -> Result<(), NoProgram> {
    let titles = languages_with_driver(problem)?;
    if titles.is_empty() {
        return Ok(());
    }
    Err(NoProgram::Unclear(format!(
        "it is in {}, and the staff have a driver only in {}",
        language.title(),
        titles.join(", ")
    )))
}

/// Says where the student's `files` lie beside the staff's. The first is the one that `name` means.
fn place(files: &mut [SourceFile], staff: &Staff) {
    let (from, to) = match &staff.name {
        Some(name) => (folder_of(&files[0].name), folder_of(name)),
        None => (wrapping_folder(files, staff), ""),
    };
    let from = from.to_owned();
    for file in files.iter_mut() {
        if let Some(rest) = file.name.strip_prefix(&from) {
            file.placed_as = Some(format!("{to}{rest}"));
        }
    }
    if let Some(name) = &staff.name {
        files[0].placed_as = Some(name.clone());
    }
}

/// With its last slash, or empty.
fn folder_of(name: &str) -> &str {
    name.rfind('/').map_or("", |slash| &name[..=slash])
}

/// The folders, such as `week-3/`, that hold all `files` and that the staff's code knows nothing of.
fn wrapping_folder<'f>(files: &'f [SourceFile], staff: &Staff) -> &'f str {
    let name = &files[0].name;
    let mut length = 0;
    for folder in folder_of(name).split_terminator('/') {
        let path = &name[..=length + folder.len()];
        let is_known = staff.code.iter().any(|file| {
            file.path().starts_with(folder)
                || file.text.contains(&format!("{folder}/"))
                || file.text.contains(&format!("from {folder}"))
                || file.text.contains(&format!("import {folder}."))
        });
        if is_known || !files.iter().all(|file| file.name.starts_with(path)) {
            break;
        }
        length = path.len();
    }
    &name[..length]
}

/// A header in another folder would be found before the staff's, so there the base name is enough.
fn is_replaced(own: &SourceFile, staff: &Staff) -> bool {
    if staff.name.as_deref() == Some(own.placed_name()) {
        return false;
    }
    staff.code.iter().any(|theirs| {
        theirs.name == own.placed_name()
            || (!theirs.is_unit && theirs.base_name() == own.base_name())
    })
}

/// Data goes into the working folder byte for byte. The compiler gets what the staff's code names.
fn add_data(sources: &mut Sources, staff: &mut Staff) -> Result<()> {
    for file in &staff.data {
        sources.data.retain(|own| own.placed_as != file.name);
        sources.files.retain(|own| own.placed_name() != file.name);
        let content = Blob::open(&file.path).reading(&file.path)?;
        sources
            .staff_data
            .push((PathBuf::from(&file.name), content));
        if staff.code.iter().any(|it| it.text.contains(&file.name))
            && file.size() <= LARGEST_FILE
            && let Ok(text) = String::from_utf8(files::read(&file.path, LARGEST_FILE)?)
        {
            staff.code.push(SourceFile {
                is_staffs: true,
                ..SourceFile::unit(&file.name, text).into_part()
            });
        }
    }
    Ok(())
}

/// A source that the staff's code pastes in would be compiled twice.
fn leave_out_pasted(files: &mut [SourceFile], language: &Language) {
    for index in 1..files.len() {
        let placed = SourceFile::unit(files[index].placed_name(), "");
        let pastes_it = |user: &SourceFile| {
            (user.is_staffs || files[index].is_staffs) && language.is_included(&placed, user)
        };
        if files.iter().any(pastes_it) {
            files[index].is_unit = false;
        }
    }
}
