//! Expected texts that their mode cannot use.

use std::io;

use super::{Case, CaseFile, JudgingRules};
use crate::compare::{self, Texts};
use crate::error::{Context, Result, refuse_all};
use crate::files::Blob;
use crate::model::Mode;
use crate::text;

const MOST_NAMES: usize = 5;

/// Refuses a pattern that is none, and warns of texts that would let wrong outputs pass.
pub fn check(rules: &JudgingRules, cases: &[Case], warnings: &mut Vec<String>) -> Result<()> {
    let mut faults = Vec::new();
    let mut toothless = Vec::new();
    for case in cases {
        let comparison = rules.comparison_for(&case.options);
        if !comparison.mode.is_loose() || !rules.checking.compares() {
            continue;
        }
        for file in expected_texts(case) {
            // `regen` is yet to write it.
            if file.is_missing() {
                continue;
            }
            let expected = file.read()?.decoded().reading(&file.path)?;
            if comparison.mode == Mode::Regex
                && let Err(cause) = check_pattern(&expected)
            {
                faults.push(format!(
                    "{}: what case {} expects is not a regular expression: {cause}; \
                     write `\\` before a sign that stands for itself",
                    file.path.display(),
                    case.name
                ));
            }
            let texts = Texts::new(comparison, &rules.ignored, &expected, &Blob::default());
            if texts
                .and_then(|it| it.expects_nothing())
                .reading(&file.path)?
            {
                toothless.push(&case.name);
            }
        }
    }
    toothless.dedup();
    if !toothless.is_empty() {
        warnings.push(format!(
            "an expected text holds nothing that its mode looks for, so wrong outputs pass on {}; \
             give such a case a `mode` of its own",
            text::some_of(toothless, MOST_NAMES)
        ));
    }
    refuse_all(faults)
}

fn expected_texts(case: &Case) -> Vec<&CaseFile> {
    let mut files: Vec<&CaseFile> = case.options.writes.values().collect();
    if let Some(stderr) = &case.options.stderr {
        files.push(stderr);
    }
    if let Some(output) = case.expected.first() {
        files.push(output);
    }
    files
}

fn check_pattern(expected: &Blob) -> io::Result<()> {
    compare::check_pattern(&compare::read_pattern(expected)?)
}
