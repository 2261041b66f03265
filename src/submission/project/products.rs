//! What an earlier build left in a hand-in. It could be graded in place of the source, and it names
//! paths of the student's machine, so it is taken out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::files::Blob;
use crate::submission::intake::has_extension;
use crate::submission::tree::TreeFile;

/// How programs, objects and libraries start: ELF, Mach-O, a class or a Mac's universal program, an
/// archive of objects, and precompiled headers.
const MAGIC: [&[u8]; 6] = [
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"!<arch>\n",
    b"gpch",
    b"CPCH",
];
/// Products that no first bytes give away, above all those of Windows.
const EXTENSIONS: [&str; 7] = ["o", "exe", "dll", "pdb", "pyc", "gcda", "gcno"];
/// It marks the folder that CMake was run in.
const CMAKE_CACHE: &str = "CMakeCache.txt";
/// What CMake leaves where it was run among the sources.
const OF_CMAKE: [&str; 4] = [
    CMAKE_CACHE,
    "cmake_install.cmake",
    "Makefile",
    "build.ninja",
];
/// Each build file, with the folder beside it that its tool fills.
const OUTPUT_FOLDERS: [(&str, &str); 4] = [
    ("Cargo.toml", "target"),
    ("pom.xml", "target"),
    ("build.gradle", "build"),
    ("build.gradle.kts", "build"),
];
/// Enough for the first rule in a compiler's list of dependencies.
const START_BYTES: u64 = 256;

/// Takes the products out of `files`. A Makefile may count on the folder that one lay in, so that is
/// added to `folders`.
pub fn remove(files: &mut Vec<TreeFile>, folders: &mut BTreeSet<PathBuf>) {
    let generated = generated_paths(files);
    let is_generated = |name: &Path| generated.iter().any(|path| name.starts_with(path));
    files.retain(|file| !is_generated(file.name.as_ref()) && !lies_in_cargos_output(&file.name));
    // A course's `mkdir build` fails where that is there.
    let has_cmake = files.iter().any(|file| file.name == "CMakeLists.txt");
    folders.retain(|folder| !(is_generated(folder) || (has_cmake && folder.starts_with("build"))));
    for product in files.extract_if(.., |file| is_product(file)) {
        if let Some(folder) = Path::new(&product.name).parent()
            && folder.file_name().is_some()
        {
            folders.insert(folder.to_owned());
        }
    }
}

/// The files and folders that are a build system's own.
fn generated_paths(files: &[TreeFile]) -> Vec<PathBuf> {
    let has = |path: PathBuf| files.iter().any(|file| Path::new(&file.name) == path);
    let mut paths = Vec::new();
    for file in files {
        let path = Path::new(&file.name);
        let folder = path.parent().unwrap_or(path);
        for (build_file, output) in OUTPUT_FOLDERS {
            if path.ends_with(build_file) {
                paths.push(folder.join(output));
            }
        }
        if !path.ends_with(CMAKE_CACHE) {
            continue;
        }
        if folder.file_name().is_none() || has(folder.join("CMakeLists.txt")) {
            paths.extend(OF_CMAKE.map(|name| folder.join(name)));
        } else {
            paths.push(folder.to_owned());
        }
    }
    paths
}

/// By its path alone, so that an archive's hundreds of megabytes need not be unpacked.
pub fn lies_in_cargos_output(name: &str) -> bool {
    let name = format!("/{name}/");
    name.contains("/target/debug/") || name.contains("/target/release/")
}

/// Whether a compiler or a linker wrote `start`, the first bytes of a file.
pub fn is_compiled(start: &[u8]) -> bool {
    MAGIC.iter().any(|magic| start.starts_with(magic))
}

fn is_product(file: &TreeFile) -> bool {
    if has_extension(&file.name, &EXTENSIONS) {
        return true;
    }
    let start = Blob::open(&file.path).and_then(|content| content.head(START_BYTES));
    let start = start.unwrap_or_default();
    // The extension is also that of sources in D.
    let lists_dependencies = (has_extension(&file.name, &["d"]) || file.name.ends_with(".depend"))
        && start
            .lines()
            .next()
            .is_some_and(|line| line.contains_str(".o:"));
    is_compiled(&start) || lists_dependencies
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_build_system_made_goes_and_its_sources_stay() {
        for (handed_in, kept) in [
            ("a.c a.o a.exe Makefile", "a.c Makefile"),
            (
                "CMakeLists.txt out/CMakeCache.txt out/Makefile",
                "CMakeLists.txt",
            ),
            (
                "CMakeLists.txt CMakeCache.txt Makefile a.c",
                "CMakeLists.txt a.c",
            ),
            ("pom.xml target/a.jar lib/b.jar", "pom.xml lib/b.jar"),
            (
                "Makefile target/a.c build/b.c",
                "Makefile target/a.c build/b.c",
            ),
        ] {
            let file = |name: &str| TreeFile {
                name: name.to_owned(),
                path: PathBuf::new(),
            };
            let mut files = handed_in.split(' ').map(file).collect();
            remove(&mut files, &mut BTreeSet::new());
            let names: Vec<_> = files.into_iter().map(|file| file.name).collect();
            assert_eq!(names.join(" "), kept);
        }
    }
}
