//! The arguments of the format's default output validator.

use std::path::Path;

use super::unsupported;
use crate::error::{Result, refuse};
use crate::model::{Comparison, Mode};

pub fn comparison(file: &Path, arguments: &[String]) -> Result<Comparison> {
    let mut rules = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        reads_like_c: true,
        ..Comparison::default()
    };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut tolerance = || match arguments
            .next()
            .and_then(|text| text.parse::<f64>().ok())
            .filter(|it| it.is_finite() && *it >= 0.0)
        {
            Some(tolerance) => Ok(Some(tolerance)),
            None => refuse!(
                "{}: `{flag}` must be followed by a number, 0 or more",
                file.display()
            ),
        };
        match flag.as_str() {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            "float_absolute_tolerance" => rules.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => rules.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                rules.absolute_tolerance = tolerance()?;
                rules.relative_tolerance = rules.absolute_tolerance;
            }
            other => return Err(unsupported(file, &format!("the validator flag `{other}`"))),
        }
    }
    Ok(rules)
}
