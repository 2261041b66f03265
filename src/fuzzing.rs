//! The parsers that we wrote, for `tests/fuzz`. No other build has this module.
//!
//! Each function takes any bytes, and panics only where it has found a bug.

use std::fmt::Display;
use std::io::BufReader;
use std::str::FromStr;

use crate::builtin::{self, Role};
use crate::compare;
use crate::files::Blob;
use crate::input_format::Format;
use crate::model::{Comparison, Mode, Presentation, Size, Time};

/// The built-in programs agree on what is a maze, and every fault names its line.
pub fn maze(data: &[u8]) {
    let is_drawn =
        builtin::run(Role::Visualizer, &[], data).is_ok() && builtin::draw_svg(data).is_some();
    match builtin::run(Role::Solver, &[], data) {
        Ok(_) => assert!(is_drawn),
        Err(message) => {
            assert!(message.starts_with("line "));
            assert!(!is_drawn);
            assert!(builtin::run(Role::Validator, &[], data).is_err());
        }
    }
}

/// A time or size that was read can be read again as it is printed.
pub fn units(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    assert_reads_back::<Time>(&text);
    assert_reads_back::<Size>(&text);
}

fn assert_reads_back<T: FromStr + Display>(text: &str) {
    if let Ok(quantity) = text.parse::<T>() {
        assert!(quantity.to_string().parse::<T>().is_ok());
    }
}

/// Reads each line as a name in a download, and the whole as a Java source.
pub fn lms_names(data: &[u8]) {
    let text = crate::text::decode(data);
    let names: Vec<&str> = text.lines().collect();
    crate::submission::intake::parse_names(&names);
    crate::language::family::jvm::public_type(&text);
}

/// Reads the bytes as a Java class file.
pub fn class_file(data: &[u8]) {
    crate::language::family::jvm::class_file::parse(data);
}

/// A format is parsed as it is printed, and an input is read as it is written. A zero byte stands
/// between the format and the input.
pub fn input_format(data: &[u8]) {
    let mut halves = data.splitn(2, |byte| *byte == 0);
    let text = String::from_utf8_lossy(halves.next().unwrap_or_default());
    let input = halves.next().unwrap_or_default();
    let format = match Format::parse(&text) {
        Ok(format) => format,
        Err(fault) => return assert!(text.get(fault.span).is_some()),
    };
    // Printing spells out how decimals are scaled, which can take a format past the limits.
    match Format::parse(&format.to_string()) {
        Ok(again) => assert_eq!(again, format),
        Err(fault) => assert!(fault.title.contains(" too "), "{fault:?}"),
    }
    let record = format.read(input);
    assert_eq!(format.check(input).err(), record.clone().err());
    if let Ok(record) = record
        && let Ok(again) = format.read(&format.write(&record))
    {
        assert_eq!(format.write(&again), format.write(&record));
    }
}

/// What is inferred from some inputs, with zero bytes between them, can be saved and loaded.
pub fn inference(data: &[u8]) {
    let inputs: Vec<&[u8]> = data.split(|byte| *byte == 0).collect();
    let Some(inferred) = crate::input_format::infer(&inputs) else {
        return;
    };
    for format in [inferred.format, inferred.wider] {
        let text = format.to_string();
        let again = Format::parse(&text).map(|it| it.to_string());
        assert_eq!(again, Ok(text));
    }
}

/// A comparison finds the same however its input is cut into chunks, and what it finds can be
/// shown. The first two bytes choose the rules, and where the expected text ends.
pub fn comparison(data: &[u8]) {
    let &[choice, split, ref texts @ ..] = data else {
        return;
    };
    let (expected, actual) = texts.split_at(usize::from(split).min(texts.len()));
    let rules = rules_from(choice, split);
    let chunk_size = 1 + usize::from(choice >> 5);
    let chunked = |text| BufReader::with_capacity(chunk_size, text);

    let whole = compare::compare_streams(&rules, expected, actual);
    let in_chunks = compare::compare_streams(&rules, chunked(expected), chunked(actual));
    let found = whole.ok().flatten();
    assert_eq!(found, in_chunks.ok().flatten());

    if let Some(mismatch) = found {
        let expected = Blob::from(expected.to_vec());
        let actual = Blob::from(actual.to_vec());
        let context = Presentation::default().context;
        let difference = compare::difference(&rules, &expected, &actual, mismatch, context)
            .expect("memory can be read");
        crate::report::diff::plain(&difference);
        compare::symptoms(&rules, &expected, &actual).expect("memory can be read");
    }
}

fn rules_from(choice: u8, split: u8) -> Comparison {
    const MODES: [Mode; 3] = [Mode::Lines, Mode::Tokens, Mode::Exact];
    const TOLERANCE: f64 = 0.01;
    let is_set = |bit: u8| choice & (1 << bit) != 0;
    Comparison {
        mode: MODES[usize::from(choice) % MODES.len()],
        ignore_case: is_set(2),
        absolute_tolerance: is_set(3).then_some(TOLERANCE),
        relative_tolerance: is_set(4).then_some(TOLERANCE),
        reads_like_c: split % 2 == 1,
        reads_like_classroom: false,
        joins_lines: false,
        dialect: None,
    }
}
