//! What is known of the tools and the files of whole projects.

/// What builds call, besides the languages' own compilers and runtimes.
pub const BUILD_TOOLS: [&str; 26] = [
    "make",
    "cmake",
    "ctest",
    "ninja",
    "meson",
    "cargo",
    "mvn",
    "gradle",
    "ant",
    "npm",
    "cc",
    "c++",
    "clang",
    "clang++",
    "ar",
    "as",
    "ld",
    "nasm",
    "flex",
    "bison",
    "lex",
    "yacc",
    "pkg-config",
    "jar",
    "python",
    "pytest",
];
/// Tools that call others which no file names.
pub const COMPANIONS: [(&str, &[&str]); 6] = [
    ("make", &["cc", "g++"]),
    ("cmake", &["make", "cc", "c++"]),
    ("cargo", &["rustc", "cc"]),
    ("mvn", &["java"]),
    ("gradle", &["java"]),
    ("npm", &["node"]),
];
/// Variables for a tool. Cargo must not wait for a network, and what it keeps for a next build only takes room.
pub const ENVIRONMENTS: [(&str, &[(&str, &str)]); 1] = [(
    "cargo",
    &[
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_INCREMENTAL", "0"),
        ("CARGO_BUILD_JOBS", "2"),
    ],
)];
/// Shims that cannot be asked where they lead, each with a command that can and lies in the same folder.
pub const FOUND_BESIDE: [(&str, &str); 1] = [("cargo", "rustc")];
/// How CMake and Cargo say that a tool which they need is not there.
pub const TOOL_IS_MISSING: [&str; 4] = [
    "_COMPILER could be found",
    "CMAKE_MAKE_PROGRAM is not set",
    "error: linker `",
    "could not execute process `rustc",
];
/// How they and Maven say that a project, which may well build for its author, asks for a newer tool
/// or for a download.
pub const ASKS_FOR_MORE: [&str; 8] = [
    "or higher is required.  You are running version",
    "lock file version",
    "feature `edition",
    "requires rustc",
    "no matching package named",
    "attempting to make an HTTP request",
    "Could not resolve host",
    "Could not transfer artifact",
];
/// It is no part of a plain Java program, but it is of a project.
pub const MODULE_FILE: &str = "module-info.java";
/// A virtual machine that is given such a file needs no classes from us.
pub const SELF_CONTAINED: [&str; 2] = [".java", ".jar"];
