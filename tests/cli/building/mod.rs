//! Toolchains, the compilers' sandbox and the compile cache.

mod cache;
mod commands;
mod compilers;
mod mac;
mod toolchains;

use crate::support::*;

/// Prints the macro NUMBER, and on standard error the stamp of its compilation.
const STAMPED: &str = "#include <stdio.h>\n#include \"number.h\"\n\
                       int main() { printf(\"%d\\n\", NUMBER); fputs(STAMP, stderr); }";

/// Writes `tools/gcc`, a compiler that gives each compilation a random stamp.
fn write_stamping_compiler(place: &Place, extra_flags: &str) {
    let random = "$(od -An -N8 -tx8 /dev/urandom | tr -d ' ')";
    let body = format!(r#"exec /usr/bin/gcc -DSTAMP=\"{random}\" {extra_flags} "$@""#);
    place.write_executable("tools/gcc", &body);
}

/// The stamping compiler and `a.c`, whose answer is wrong so that its standard error is kept.
fn stamped_place() -> Place {
    let place = Place::new();
    let settings = "[language.c]\ncompile = ['tools/gcc', '-o', '{binary}', '{sources}']";
    place
        .case("1", "\n", "0\n")
        .write("a.c", STAMPED)
        .write("number.h", "#define NUMBER 1")
        .write("gradekit.toml", settings);
    write_stamping_compiler(&place, "");
    place
}
