//! The arguments of the format's default output validator.

use std::path::Path;

use crate::error::{Result, refuse};
use crate::model::{Comparison, Mode};
use crate::problem::layout::package::unsupported;

/// The comparison that does what the default validator does with `arguments`. An error names
/// `file` as the place that they come from.
pub fn comparison(file: &Path, arguments: &[String]) -> Result<Comparison> {
    let mut rules = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        reads_like_c: true,
        ..Comparison::default()
    };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            "float_absolute_tolerance" => {
                rules.absolute_tolerance = Some(tolerance(file, flag, arguments.next())?);
            }
            "float_relative_tolerance" => {
                rules.relative_tolerance = Some(tolerance(file, flag, arguments.next())?);
            }
            "float_tolerance" => {
                let either = tolerance(file, flag, arguments.next())?;
                rules.absolute_tolerance = Some(either);
                rules.relative_tolerance = Some(either);
            }
            other => return Err(unsupported(file, &format!("the validator flag `{other}`"))),
        }
    }
    Ok(rules)
}

fn tolerance(file: &Path, flag: &str, value: Option<&String>) -> Result<f64> {
    match value.and_then(|text| text.parse::<f64>().ok()) {
        Some(tolerance) if tolerance.is_finite() && tolerance >= 0.0 => Ok(tolerance),
        _ => refuse!(
            "{}: `{flag}` must be followed by a number, 0 or more",
            file.display()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &str) -> Result<Comparison> {
        let arguments: Vec<String> = flags.split_whitespace().map(String::from).collect();
        comparison(Path::new("problem.yaml"), &arguments)
    }

    #[test]
    fn white_space_and_letter_case_count_only_when_asked_for() {
        for (flags, mode, ignore_case) in [
            ("", Mode::Tokens, true),
            ("case_sensitive", Mode::Tokens, false),
            ("space_change_sensitive", Mode::Exact, true),
            ("space_change_sensitive case_sensitive", Mode::Exact, false),
        ] {
            let expected = Comparison {
                mode,
                ignore_case,
                reads_like_c: true,
                ..Comparison::default()
            };
            assert_eq!(read(flags).unwrap(), expected, "{flags}");
        }
    }

    #[test]
    fn each_tolerance_is_that_of_the_last_flag_to_set_it() {
        for (flags, absolute, relative) in [
            ("float_absolute_tolerance 0", Some(0.0), None),
            ("float_relative_tolerance 0.5", None, Some(0.5)),
            ("float_tolerance 1e-6", Some(1e-6), Some(1e-6)),
            (
                "float_tolerance 1 float_relative_tolerance 2",
                Some(1.0),
                Some(2.0),
            ),
        ] {
            let rules = read(flags).unwrap();
            assert_eq!(rules.absolute_tolerance, absolute, "{flags}");
            assert_eq!(rules.relative_tolerance, relative, "{flags}");
        }
    }

    #[test]
    fn a_tolerance_must_be_a_number_that_is_not_negative() {
        for value in ["", "-1", "nan", "inf", "case_sensitive"] {
            let error = read(&format!("float_tolerance {value}")).unwrap_err();
            let message = "problem.yaml: `float_tolerance` must be followed by a number, 0 or more";
            assert_eq!(error.to_string(), message, "{value}");
        }
    }

    #[test]
    fn an_unknown_flag_is_refused_by_name() {
        let error = read("case_sensitive any_order").unwrap_err().to_string();
        assert!(error.contains("the validator flag `any_order`"), "{error}");
    }
}
