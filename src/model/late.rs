//! A course's rule for late work, and the deadlines and amounts in it as people write them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, SpanRelativeTo};
use regex_lite::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Amount;
use super::results::Moment;
use super::units::setting;

/// What late work costs. It applies in `class`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LateRule {
    pub due: Option<Deadline>,
    /// The time zone of the LMS's times, and of a deadline without an offset. Default: the offset
    /// of `due`.
    pub zone: Option<Zone>,
    /// Work that is no later than this costs nothing.
    pub grace: Option<Grace>,
    /// Taken for each day begun.
    pub per_day: Option<Amount>,
    /// Taken once, however late the work is.
    pub flat: Option<Amount>,
    /// No more than this is taken.
    pub most: Option<Amount>,
    /// Where the time of a hand-in comes from. Default: lms.
    pub time: Option<TimeSource>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TimeSource {
    /// The LMS's names, sheet or metadata.
    #[default]
    Lms,
    /// The date of the newest file, where the hand-in is not in an archive, which the student could have set.
    Files,
    /// The date of a clone's last commit, which the student could have set.
    Commit,
}

/// A time on a clock, with that clock's offset from UTC where it was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Deadline {
    pub clock: DateTime,
    pub offset: Option<Offset>,
}

impl Deadline {
    pub fn moment(self) -> Moment {
        match self.offset.map(|it| it.to_timestamp(self.clock)) {
            Some(Ok(exact)) => Moment::Exact(exact),
            _ => Moment::Local(self.clock),
        }
    }
}

impl From<Moment> for Deadline {
    fn from(moment: Moment) -> Self {
        match moment {
            Moment::Exact(exact) => Self {
                clock: Offset::UTC.to_datetime(exact),
                offset: Some(Offset::UTC),
            },
            Moment::Local(clock) => Self {
                clock,
                offset: None,
            },
        }
    }
}

/// A date in any order, then perhaps a time, then perhaps an offset. Spreadsheets rewrite a typed
/// date in the way of their country.
static WRITTEN_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<first>\d{1,4})(?<between>[-/.]) ?(?<second>\d\d?)[-/.] ?(?<third>\d{1,4})\.?";
    let time = r"(?<hour>\d\d?):(?<minute>\d\d)(?::(?<seconds>\d\d)(?:\.\d+)?)? ?(?<half>[ap]m)?";
    let offset = r"(?<offset>z|(?<sign>[-+])(?<hours>\d\d):?(?<minutes>\d\d))";
    let pattern = format!("(?i)^{date}(?:(?:t|,? +){time} ?{offset}?)?$");
    Regex::new(&pattern).expect("the pattern is valid")
});

impl FromStr for Deadline {
    type Err = String;

    /// A date alone means the end of that day.
    fn from_str(text: &str) -> Result<Self, String> {
        let fault = |what: &str| format!("`{text}` {what}; write it as in 2026-10-05 23:59");
        let spaced = text.replace(char::is_whitespace, " ");
        let Some(parts) = WRITTEN_TIME.captures(spaced.trim()) else {
            return Err(fault("is not a date"));
        };
        let date = date_of(&parts).map_err(fault)?;
        let time = time_of(&parts).ok_or_else(|| fault("has no such time of day"))?;
        let mut offset = None;
        if parts.name("offset").is_some() {
            offset = Some(offset_of(&parts).ok_or_else(|| fault("has no such offset"))?);
        }
        Ok(Self {
            clock: date.to_datetime(time),
            offset,
        })
    }
}

/// 0 for a part that is not there.
fn number<T: FromStr + Default>(parts: &Captures<'_>, name: &str) -> T {
    let part = parts.name(name).and_then(|it| it.as_str().parse().ok());
    part.unwrap_or_default()
}

fn date_of(parts: &Captures<'_>) -> Result<Date, &'static str> {
    const NO_SUCH_DAY: &str = "is no day of the calendar";
    let second = number(parts, "second");
    if parts["first"].len() == 4 {
        let date = Date::new(number(parts, "first"), second, number(parts, "third"));
        return date.map_err(|_| NO_SUCH_DAY);
    }
    if parts["third"].len() != 4 {
        return Err("has no year of four digits");
    }
    let year = number(parts, "third");
    let first = number(parts, "first");
    let day_first = Date::new(year, second, first).ok();
    // No country writes the month first with dots.
    let month_first = match &parts["between"] {
        "." => None,
        _ => Date::new(year, first, second).ok(),
    };
    match (day_first, month_first) {
        (Some(one), Some(other)) if one != other => Err("may have the day or the month first"),
        _ => day_first.or(month_first).ok_or(NO_SUCH_DAY),
    }
}

fn time_of(parts: &Captures<'_>) -> Option<Time> {
    if parts.name("hour").is_none() {
        return Some(Time::constant(23, 59, 59, 0));
    }
    let mut hour: i8 = number(parts, "hour");
    if let Some(half) = parts.name("half") {
        if !(1..=12).contains(&hour) {
            return None;
        }
        hour %= 12;
        if half.as_str().eq_ignore_ascii_case("pm") {
            hour += 12;
        }
    }
    Time::new(hour, number(parts, "minute"), number(parts, "seconds"), 0).ok()
}

fn offset_of(parts: &Captures<'_>) -> Option<Offset> {
    let seconds = number::<i32>(parts, "hours") * 3600 + number::<i32>(parts, "minutes") * 60;
    let is_west = parts.name("sign").is_some_and(|it| it.as_str() == "-");
    Offset::from_seconds(if is_west { -seconds } else { seconds }).ok()
}

impl fmt::Display for Deadline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self
            .offset
            .zip(self.offset.and_then(|it| it.to_timestamp(self.clock).ok()))
        {
            Some((offset, exact)) => exact.display_with_offset(offset).fmt(out),
            None => self.clock.fmt(out),
        }
    }
}

/// A time zone of the IANA database, which gradekit carries so that every machine agrees.
#[derive(Debug, Clone, PartialEq)]
pub struct Zone(pub TimeZone);

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        TimeZone::get(text).map(Self).map_err(|_| {
            format!("`{text}` is not a time zone; write one such as Asia/Seoul, or UTC")
        })
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

/// A while that may be days long. It needs its unit, as a bare 15 could be any.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Grace(pub SignedDuration);

impl FromStr for Grace {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let span = text.trim().parse::<Span>();
        match span.and_then(|it| it.to_duration(SpanRelativeTo::days_are_24_hours())) {
            Ok(duration) if !duration.is_negative() => Ok(Self(duration)),
            _ => Err(format!(
                "`{text}` is not a length of time; write one such as 15m, 2h or 1d"
            )),
        }
    }
}

impl fmt::Display for Grace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:#}", self.0)
    }
}

setting!(Deadline, "2026-10-05T23:59:00+09:00");
setting!(Zone, "Asia/Seoul");
setting!(Grace, "15m");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_read_as_people_and_spreadsheets_write_it() {
        for (text, meaning) in [
            ("2026-10-05T23:59:00+09:00", "2026-10-05T23:59:00+09:00"),
            ("2026-10-05 23:59 -0330", "2026-10-05T23:59:00-03:30"),
            ("2026-10-05T14:59:00Z", "2026-10-05T14:59:00+00:00"),
            ("2026-10-05", "2026-10-05T23:59:59"),
            ("2026. 10. 5. 9:30", "2026-10-05T09:30:00"),
            ("05.10.2026 23:59", "2026-10-05T23:59:00"),
            ("10/25/2026 11:59\u{202f}PM", "2026-10-25T23:59:00"),
            ("25/10/2026 12:05 am", "2026-10-25T00:05:00"),
            ("10/10/2026", "2026-10-10T23:59:59"),
        ] {
            let read = text.parse::<Deadline>().map(|it| it.to_string());
            assert_eq!(read.as_deref(), Ok(meaning), "{text}");
        }
    }

    #[test]
    fn a_deadline_that_is_not_plain_is_refused() {
        for (text, cause) in [
            ("10/5/2026", "the day or the month first"),
            ("10/25/26", "four digits"),
            ("2026-02-30", "no day"),
            ("2026-10-05 25:00", "time of day"),
            ("2026-10-05 13:00 pm", "time of day"),
            ("46300.99", "not a date"),
        ] {
            let fault = text.parse::<Deadline>().unwrap_err();
            assert!(fault.contains(cause), "{text}: {fault}");
        }
    }

    #[test]
    fn a_grace_needs_its_unit_and_is_read_as_it_is_written() {
        assert!("15".parse::<Grace>().is_err() && "-1h".parse::<Grace>().is_err());
        let grace: Grace = "2d 15m".parse().unwrap();
        assert_eq!(grace.0.as_mins(), 2 * 24 * 60 + 15);
        assert_eq!(grace.to_string().parse(), Ok(grace));
    }
}
