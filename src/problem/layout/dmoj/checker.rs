//! What a case's `checker` stands for.

use serde_json::Value;

use super::is_true;
use crate::error::Result;
use crate::model::{Comparison, Dialect};
use crate::problem::layout::yaml::Yaml;
use crate::text;

/// The decimals that `floats` holds a number to.
const USUAL_PRECISION: f64 = 6.0;

pub enum Checker {
    BuiltIn(Comparison),
    /// A program, which these `args` describe.
    Bridged(Value),
}

impl Checker {
    pub fn read(case: &Yaml) -> Result<Self> {
        let table = match case.get("checker") {
            Some(Value::Object(_)) => case.table("checker")?,
            _ => case.as_table("checker", &Value::Null)?,
        };
        table.allow_only(&["name", "args"])?;
        let name = table.text("name").or(case.text("checker"));
        let args = table.table("args")?;
        let dialect = match name.as_deref().unwrap_or_default() {
            "" | "standard" => Dialect::Standard,
            "identical" => Dialect::Identical,
            "rstripped" if is_true(&args, "filter_new_line") => Dialect::StrippedFiltered,
            "rstripped" => Dialect::Stripped,
            "unordered" => Dialect::SortedTokens,
            "sorted" => match args.text("split_on").as_deref() {
                None | Some("lines") => Dialect::SortedLines,
                Some("whitespace") => Dialect::SortedTokens,
                Some(_) => return Err(args.fault("split_on", "`lines` or `whitespace`")),
            },
            "floats" => return floats(&args, args.text("error_mode").as_deref()),
            "floatsabs" => return floats(&args, Some("absolute")),
            "floatsrel" => return floats(&args, Some("relative")),
            "bridged" => {
                return Ok(Self::Bridged(
                    table.get("args").cloned().unwrap_or_default(),
                ));
            }
            other => {
                let kind = if other.ends_with(".py") {
                    " (a module that runs inside DMOJ)"
                } else {
                    ""
                };
                return Err(
                    case.unsupported(&format!("the checker `{}`{kind}", text::one_line(other)))
                );
            }
        };
        Ok(Self::BuiltIn(Comparison {
            dialect: Some(dialect),
            ..Comparison::default()
        }))
    }
}

fn floats(args: &Yaml, error_mode: Option<&str>) -> Result<Checker> {
    let precision = args.number("precision")?.unwrap_or(USUAL_PRECISION);
    let bound = Some(10_f64.powf(-precision.trunc()));
    let (absolute_tolerance, relative_tolerance) = match error_mode {
        None | Some("default") => (bound, bound),
        Some("absolute") => (bound, None),
        Some("relative") => (None, bound),
        Some(_) => return Err(args.fault("error_mode", "`default`, `absolute` or `relative`")),
    };
    Ok(Checker::BuiltIn(Comparison {
        dialect: Some(Dialect::Floats),
        absolute_tolerance,
        relative_tolerance,
        ..Comparison::default()
    }))
}
