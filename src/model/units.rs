//! Times, sizes and points as people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;
const GB: u64 = 1 << 30;

/// A time above a day is a slip, such as milliseconds without their unit.
const MOST_SECONDS: f64 = 24.0 * 3600.0;
/// A larger size is a slip, such as bytes without their unit.
const MOST_BYTES: u64 = 1024 * GB;

/// More points are a slip, and sums of them would lose their decimals.
const MOST_POINTS: f64 = 1e9;

/// Scores are kept to six decimal places, so that thirds add up to a whole mark.
const STEPS_PER_POINT: f64 = 1e6;
/// Two totals that are no further apart than this differ only by rounding.
pub const ROUNDING_ERROR: f64 = 1.0 / STEPS_PER_POINT;

/// A duration that reads and prints with its unit. A bare number counts seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Time(pub Duration);

/// A number of bytes that reads and prints with its unit. A bare number counts MB.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Size(pub u64);

/// A score without the noise of binary fractions, so that sums come out as people expect.
pub fn rounded(score: f64) -> f64 {
    // Adding zero turns -0, which an empty sum is, into 0.
    (score * STEPS_PER_POINT).round() / STEPS_PER_POINT + 0.0
}

/// Points, or a share of the full score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    Points(f64),
    Percent(f64),
}

impl Amount {
    /// In points.
    pub fn of(self, max_score: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => max_score * percent / 100.0,
        }
    }

    pub fn is_negative(self) -> bool {
        self.of(1.0) < 0.0
    }
}

impl FromStr for Amount {
    type Err = String;

    /// Takes a decimal comma too, as many countries' spreadsheets write.
    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().replace(['−', '–'], "-");
        let number = plain.trim_end_matches('%').trim_end();
        if let Some((whole, decimals)) = number.split_once(',')
            && decimals.len() == 3
            && whole.trim_start_matches(['+', '-']) != "0"
        {
            return Err(format!(
                "the comma in `{text}` may set off thousands or decimals; write it with a point or with neither"
            ));
        }
        match number.replace(',', ".").parse::<f64>() {
            Ok(number) if number.abs() <= MOST_POINTS && plain.ends_with('%') => {
                Ok(Self::Percent(number))
            }
            Ok(number) if number.abs() <= MOST_POINTS => Ok(Self::Points(number)),
            _ => Err(format!(
                "`{text}` is not a number of points; write one such as 5, 2.5 or 10%"
            )),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => write!(formatter, "{points}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

/// The number in `text`, times the factor of its unit.
fn quantity(text: &str, factor: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = text.strip_suffix(unit)?.parse().ok()?;
    Some(number * factor(&unit.trim().to_lowercase())?)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = quantity(text, |unit| match unit {
            "ms" | "msec" | "millisecond" | "milliseconds" => Some(0.001),
            "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(1.0),
            "m" | "min" | "minute" | "minutes" => Some(60.0),
            "h" => Some(3600.0),
            _ => None,
        });
        match seconds {
            Some(seconds) if seconds <= MOST_SECONDS => Ok(Self(Duration::from_secs_f64(seconds))),
            Some(_) => Err(format!(
                "`{text}` is more than a day; write a time such as 2s or 500ms"
            )),
            None => Err(format!(
                "`{text}` is not a time; write one such as 2s, 1.5s or 500ms"
            )),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bytes = quantity(text, |unit| match unit {
            "b" | "bytes" => Some(1.0),
            "k" | "kb" | "kib" => Some(KB as f64),
            "" | "m" | "mb" | "mib" => Some(MB as f64),
            "g" | "gb" | "gib" => Some(GB as f64),
            _ => None,
        });
        match bytes {
            Some(bytes) if bytes <= MOST_BYTES as f64 => Ok(Self(bytes as u64)),
            Some(_) => Err(format!(
                "`{text}` is more than 1024GB; a bare number counts MB"
            )),
            None => Err(format!(
                "`{text}` is not a size; write one such as 256MB, 64KB or 1GB"
            )),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = self.0.as_secs_f64() * 1000.0;
        // Each bound is where rounding would reach the next form: 10 ms, and 1 s.
        let text = match milliseconds {
            ..9.95 => format!("{milliseconds:.1} ms"),
            ..999.5 => format!("{milliseconds:.0} ms"),
            _ => format!("{} s", crate::text::points(milliseconds / 1000.0)),
        };
        formatter.pad(&text)
    }
}

impl Time {
    /// From a saved result, which may hold any number.
    pub fn from_ms(milliseconds: f64) -> Self {
        Self(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default())
    }

    /// To the microsecond, as results are saved.
    pub fn ms(self) -> f64 {
        self.0.as_micros() as f64 / 1000.0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scaled = |unit: u64| format!("{:.1}", self.0 as f64 / unit as f64).replace(".0", "");
        let text = match self.0 {
            ..KB => format!("{} B", self.0),
            KB..MB => format!("{} KB", scaled(KB)),
            _ => format!("{} MB", scaled(MB)),
        };
        formatter.pad(&text)
    }
}

/// The text of a string, a bare number or a TOML date.
pub(super) fn text_of(value: serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text,
        // TOML hands a date to serde as a table that holds its text.
        serde_json::Value::Object(table) if table.len() == 1 => {
            table.into_values().map(text_of).collect()
        }
        other => other.to_string(),
    }
}

/// Lets a type that is parsed and displayed be the value of a key.
macro_rules! setting {
    ($name:ident, $example:literal) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = serde_json::Value::deserialize(deserializer)?;
                let text = $crate::model::units::text_of(value);
                text.parse().map_err(serde::de::Error::custom)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": ["string", "number"], "examples": [$example] })
            }
        }
    };
}
pub(super) use setting;

setting!(Time, "1.5s");
setting!(Size, "256MB");
setting!(Amount, "10%");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_read_as_people_write_them() {
        for text in ["1 s", "1000ms", "1", " 1.0 Seconds "] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_secs(1))), "{text}");
        }
        for text in ["192 mb", "192", "192MiB", "0.1875GB"] {
            assert_eq!(text.parse(), Ok(Size(192 * MB)), "{text}");
        }
    }

    #[test]
    fn quantities_are_printed_in_a_fitting_unit() {
        for (milliseconds, text) in [(0.64, "0.6 ms"), (9.96, "10 ms"), (999.6, "1 s")] {
            assert_eq!(Time::from_ms(milliseconds).to_string(), text);
        }
        for (bytes, text) in [(1023, "1023 B"), (1536, "1.5 KB"), (GB, "1024 MB")] {
            assert_eq!(Size(bytes).to_string(), text);
        }
    }

    #[test]
    fn points_are_read_as_spreadsheets_write_them() {
        for (text, points) in [("+5", 5.0), ("−2,5", -2.5), ("0,125", 0.125), ("10 %", 4.0)] {
            assert_eq!(
                text.parse::<Amount>().map(|it| it.of(40.0)),
                Ok(points),
                "{text}"
            );
        }
        for text in ["1,000", "nan", "inf", "8/10", "five"] {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "-1",
            "1,5s",
            "nan",
            "1e400",
            "1..2",
            "99999999999999999999999",
        ] {
            assert!(
                text.parse::<Time>().is_err() && text.parse::<Size>().is_err(),
                "{text}"
            );
        }
    }
}
