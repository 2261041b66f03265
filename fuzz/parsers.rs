//! Fuzzes the parser that the variable PARSER names; docs/development.md has the command.
#![no_main]

use std::sync::LazyLock;

use gradekit::fuzzing;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("maze") => fuzzing::maze,
    Ok("units") => fuzzing::units,
    Ok("lms_names") => fuzzing::lms_names,
    Ok("class_file") => fuzzing::class_file,
    Ok("comparison") => fuzzing::comparison,
    _ => panic!("set PARSER to maze, units, lms_names, class_file or comparison"),
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| PARSER(data));
