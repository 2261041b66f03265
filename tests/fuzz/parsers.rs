//! Fuzzes the parser that the variable `PARSER` names. `tests/fuzz/run` builds and starts it.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
static PARSER: std::sync::LazyLock<fn(&[u8])> = std::sync::LazyLock::new(chosen_parser);

#[cfg(fuzzing)]
fn chosen_parser() -> fn(&[u8]) {
    use gradekit::fuzzing;

    match std::env::var("PARSER").as_deref() {
        Ok("maze") => fuzzing::maze,
        Ok("units") => fuzzing::units,
        Ok("lms_names") => fuzzing::lms_names,
        Ok("class_file") => fuzzing::class_file,
        Ok("comparison") => fuzzing::comparison,
        Ok("input_format") => fuzzing::input_format,
        Ok("inference") => fuzzing::inference,
        _ => {
            eprintln!(
                "the parsers are maze, units, lms_names, class_file, input_format, inference and comparison"
            );
            std::process::exit(2)
        }
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|data: &[u8]| PARSER(data));

/// An ordinary build has neither libFuzzer nor `gradekit::fuzzing`.
#[cfg(not(fuzzing))]
fn main() -> std::process::ExitCode {
    eprintln!("this build cannot fuzz; use tests/fuzz/run");
    std::process::ExitCode::FAILURE
}
