//! The parsers that we wrote, for the targets under `fuzz/`. No other build has this module.
#![allow(missing_docs)]

use std::io::BufReader;

use crate::builtin::{self, Role};
use crate::compare;
use crate::files::Blob;
use crate::model::{Comparison, Mode, Size, Time};

pub fn maze(data: &[u8]) {
    let solved = builtin::run(Role::Solver, &[], data);
    assert!(solved.is_ok() || builtin::run(Role::Validator, &[], data).is_err());
    assert_eq!(
        solved.is_ok(),
        builtin::run(Role::Visualizer, &[], data).is_ok() && builtin::draw_svg(data).is_some()
    );
    assert!(
        solved
            .err()
            .is_none_or(|message| message.starts_with("line "))
    );
}

pub fn units(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    assert!(
        text.parse::<Time>()
            .ok()
            .is_none_or(|time| time.to_string().parse::<Time>().is_ok())
    );
    assert!(
        text.parse::<Size>()
            .ok()
            .is_none_or(|size| size.to_string().parse::<Size>().is_ok())
    );
}

pub fn lms_names(data: &[u8]) {
    let text = crate::text::decode(data);
    crate::submission::intake::lms::parse_names(&Vec::from_iter(text.lines()));
    crate::submission::code::public_type(&text);
}

pub fn class_file(data: &[u8]) {
    crate::build::class_file::parse(data);
}

pub fn comparison(data: &[u8]) {
    let [choice, split, texts @ ..] = data else {
        return;
    };
    let (expected, actual) = texts.split_at(usize::from(*split).min(texts.len()));
    let mode = [Mode::Lines, Mode::Tokens, Mode::Exact][usize::from(choice % 3)];
    let tolerance = |bit: u8| (choice & bit != 0).then_some(0.01);
    let rules = Comparison {
        mode,
        ignore_case: choice & 4 != 0,
        absolute_tolerance: tolerance(8),
        relative_tolerance: tolerance(16),
        reads_like_c: split % 2 == 1,
    };
    let chunked = |text| BufReader::with_capacity(1 + usize::from(choice >> 5), text);
    let found = compare::compare_streams(&rules, expected, actual)
        .ok()
        .flatten();
    assert_eq!(
        found,
        compare::compare_streams(&rules, chunked(expected), chunked(actual))
            .ok()
            .flatten()
    );
    if let Some(mismatch) = found {
        let (expected, actual) = (Blob::from(expected.to_vec()), Blob::from(actual.to_vec()));
        let difference = compare::difference(&rules, &expected, &actual, mismatch, 3)
            .expect("memory can be read");
        crate::report::diff::plain(&difference);
        compare::symptoms(&rules, &expected, &actual).expect("memory can be read");
    }
}
