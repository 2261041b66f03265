//! When a student handed in, and when they had to, as Moodle's worksheet tells it.
//!
//! Moodle writes a time in the language and the time zone of whoever downloads the sheet. A status
//! is a list such as `Submitted for grading - 2 hours late - Extension granted until: TIME`.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use regex_lite::Regex;

use crate::model::results::{Moment, Receipt};
use crate::report::worksheet::MoodleColumns;
use crate::text::folded;
use crate::text::pattern;

const STATUS_SEPARATOR: &str = " - ";
/// A year outside these is of another calendar.
const YEARS: std::ops::Range<i16> = 2000..2200;
/// In English, German, Spanish, French, Portuguese, Italian and Dutch, as `folded` makes them.
const MONTHS: [&str; 12] = [
    "january januar janner enero janvier janeiro gennaio januari",
    "february februar febrero fevrier fevereiro febbraio februari",
    "march marz marzo mars marco maart",
    "april abril avril aprile",
    "may mai mayo maio maggio mei",
    "june juni junio juin junho giugno",
    "july juli julio juillet julho luglio",
    "august agosto aout augustus",
    "september septiembre setiembre septembre setembro settembre",
    "october oktober octubre octobre outubro ottobre",
    "november noviembre novembre novembro",
    "december dezember diciembre decembre dezembro dicembre",
];
const BEFORE_NOON: [&str; 4] = ["am", "오전", "午前", "上午"];
const AFTER_NOON: [&str; 4] = ["pm", "오후", "午後", "下午"];

/// A time of day ends the text. Any other word after it might tell the half of the day.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<before>오전|오후|午前|午後|上午|下午|AM|PM)? ?",
        r"(?<hour>\d\d?) ?[:h시時] ?(?<minute>\d\d)(?::\d\d)?(?:분|分| Uhr)? ?",
        r"(?<after>[AaPp]\.? ?[Mm]\.?|오전|오후|午前|午後|上午|下午)?$",
    ))
});
static NUMBERED_MONTH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d\d?)[월月]"));

/// The column of deadlines, which a sheet has where somebody has an override.
pub struct Deadlines {
    column: Option<usize>,
    /// The earliest. Whoever has another has one of their own.
    usual: Option<DateTime>,
}

impl Deadlines {
    pub fn of(column: Option<usize>, rows: &[Vec<String>]) -> Self {
        let cells = rows.iter().filter_map(|row| filled(row, column));
        Self {
            column,
            usual: cells.filter_map(date_and_time).min(),
        }
    }

    fn own(&self, cells: &[String]) -> OwnDue {
        if self.column.is_none() {
            return OwnDue::None;
        }
        // An override may take the deadline away, which leaves the cell empty.
        match filled(cells, self.column).and_then(date_and_time) {
            None => OwnDue::Unknown,
            due if due == self.usual => OwnDue::None,
            Some(due) => OwnDue::At(due),
        }
    }
}

/// A deadline for one student alone.
enum OwnDue {
    None,
    At(DateTime),
    Unknown,
}

/// Moodle has a time for each submission and each draft, and `-` for the other students.
pub fn has_submitted(cells: &[String], columns: &MoodleColumns) -> bool {
    filled(cells, columns.submitted).is_some()
        || filled(cells, columns.status).is_some_and(|it| it.starts_with("Submitted"))
}

/// What a row tells about its student's hand-in.
pub fn receipt(cells: &[String], columns: &MoodleColumns, deadlines: &Deadlines) -> Receipt {
    let mut receipt = Receipt::default();
    let submitted = filled(cells, columns.submitted);
    // A remark with a number in it is a date or a span of time. Where there is a submission, the
    // span is its lateness.
    let is_span = |remark: &str| remark.contains(char::is_numeric) && !has_year(remark);
    if submitted.is_some()
        && let Some(status) = filled(cells, columns.status)
        && remarks(status).take_while(|it| !has_year(it)).any(is_span)
    {
        receipt.is_late = Some(true);
    }

    let own_due = match extension(cells, columns) {
        Some(remark) => date_and_time(remark).map_or(OwnDue::Unknown, OwnDue::At),
        None => deadlines.own(cells),
    };
    match own_due {
        OwnDue::None => {}
        OwnDue::At(due) => receipt.own_due = Some(Moment::Local(due)),
        // The time would be held against a deadline that is not this student's.
        OwnDue::Unknown => return receipt,
    }
    receipt.time = submitted.and_then(date_and_time).map(Moment::Local);
    receipt
}

/// The one remark on a status that holds a date. Where the status's column is in doubt, it is
/// looked for in each that could be it.
fn extension<'c>(cells: &'c [String], columns: &MoodleColumns) -> Option<&'c str> {
    let places = match columns.status {
        Some(status) => status..status + 1,
        None => columns.id..columns.mark,
    };
    let statuses = places.filter_map(|column| filled(cells, Some(column)));
    statuses.flat_map(remarks).find(|remark| has_year(remark))
}

fn remarks(status: &str) -> impl Iterator<Item = &str> {
    status.split(STATUS_SEPARATOR).skip(1)
}

fn has_year(text: &str) -> bool {
    numbers(text).any(|number| number.chars().count() == 4)
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_numeric())
        .filter(|number| !number.is_empty())
}

fn filled(cells: &[String], column: Option<usize>) -> Option<&str> {
    let cell = cells.get(column?)?.as_str();
    (!matches!(cell, "" | "-")).then_some(cell)
}

/// The time at the end of `text`, if it can be read in only one way.
fn date_and_time(text: &str) -> Option<DateTime> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let clock = CLOCK.captures(&text)?;
    let mut hour: i8 = clock["hour"].parse().ok()?;
    if let Some(half) = clock.name("after").or(clock.name("before")) {
        let half = folded(half.as_str());
        if BEFORE_NOON.contains(&half.as_str()) && hour == 12 {
            hour = 0;
        } else if AFTER_NOON.contains(&half.as_str()) && hour < 12 {
            hour += 12;
        }
    }
    let time = Time::new(hour, clock["minute"].parse().ok()?, 0, 0).ok()?;
    Some(date(&text[..clock.get(0)?.start()])?.to_datetime(time))
}

/// A date whose month is named, or whose year comes first. `05/10/2026` is neither.
fn date(text: &str) -> Option<Date> {
    let rest = NUMBERED_MONTH.replace(text, " ");
    let month = match NUMBERED_MONTH.captures(text) {
        Some(parts) => parts[1].parse().ok(),
        None => named_month(text),
    };
    let numbers: Vec<&str> = numbers(&rest).collect();
    let (year, month, day) = match (month, &numbers[..]) {
        (Some(month), [year, day]) if year.len() == 4 => (year, month, day),
        (Some(month), [day, year]) => (year, month, day),
        (None, [year, month, day]) => (year, month.parse().ok()?, day),
        _ => return None,
    };
    let year = year.parse().ok().filter(|year| YEARS.contains(year))?;
    Date::new(year, month, day.parse().ok()?).ok()
}

fn named_month(text: &str) -> Option<i8> {
    let words: Vec<String> = text.split([' ', ',']).map(folded).collect();
    let is_named = |names: &str| {
        names
            .split(' ')
            .any(|it| words.iter().any(|word| word == it))
    };
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| is_named(names));
    match (months.next(), months.next()) {
        (Some((month, _)), None) => Some(month),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_the_users_language() {
        for (text, expected) in [
            ("Monday, 5 October 2026, 9:26 PM", "2026-10-05T21:26"),
            ("Monday, October 5, 2026, 12:05 AM", "2026-10-05T00:05"),
            (
                "Monday, 5 October 2026, 12:05\u{202f}pm",
                "2026-10-05T12:05",
            ),
            ("Montag, 2. März 2026, 21:26", "2026-03-02T21:26"),
            ("martes, 6 de octubre de 2026, 09:26", "2026-10-06T09:26"),
            (
                "martes, 6 de octubre de 2026, 9:26 p. m.",
                "2026-10-06T21:26",
            ),
            ("lundi 3 août 2026, 21:26", "2026-08-03T21:26"),
            ("lundi 3 août 2026 à 21h26", "2026-08-03T21:26"),
            ("2026년 10월 5일, 월요일, 오후 9:26", "2026-10-05T21:26"),
            ("월요일, 5 10월 2026, 9:26 PM", "2026-10-05T21:26"),
            ("2026年 10月 5日(月曜日) 21:26", "2026-10-05T21:26"),
            ("2026-10-05 21:26:30", "2026-10-05T21:26"),
        ] {
            assert_eq!(date_and_time(text), expected.parse().ok(), "{text}");
        }
    }

    #[test]
    fn a_time_that_would_be_a_guess_is_not_read() {
        for text in [
            "05/10/2026 21:26",
            "5 października 2026, 21:26",
            "5 October 2026, 9:26 μμ",
            "5 October 2569, 21:26",
            "31 February 2026, 21:26",
            "5 October 2026",
        ] {
            assert_eq!(date_and_time(text), None, "{text}");
        }
    }

    /// The receipt for the last of `rows`, each a status and a deadline, handed in on 6 October.
    fn last_receipt(rows: &[[&str; 2]]) -> Receipt {
        let row = |[status, due]: &[&str; 2]| {
            [*status, *due, "6 October 2026, 10:00"]
                .map(str::to_owned)
                .to_vec()
        };
        let rows: Vec<Vec<String>> = rows.iter().map(row).collect();
        let columns = MoodleColumns {
            status: Some(0),
            submitted: Some(2),
            ..MoodleColumns::default()
        };
        receipt(
            rows.last().unwrap(),
            &columns,
            &Deadlines::of(Some(1), &rows),
        )
    }

    #[test]
    fn a_row_tells_lateness_and_a_deadline_of_ones_own() {
        let usual = "5 October 2026, 23:59";
        let later = "9 October 2026, 23:59";
        let at = |time: &str| Some(Moment::Local(time.parse().unwrap()));
        let (time, due) = (at("2026-10-06T10:00"), at("2026-10-09T23:59"));
        for (row, expected) in [
            (["Submitted - Graded", usual], (time, None, None)),
            (
                ["Abgegeben - 10 Stunden später", usual],
                (time, Some(true), None),
            ),
            (["Submitted", later], (time, None, due)),
            (
                ["Submitted - Until: 9 October 2026, 11:59 PM", usual],
                (time, None, due),
            ),
            (
                ["Submitted - Do: 9 października 2026, 23:59", usual],
                (None, None, None),
            ),
            (["Submitted", ""], (None, None, None)),
        ] {
            let found = last_receipt(&[["", usual], row]);
            assert_eq!(
                (found.time, found.is_late, found.own_due),
                expected,
                "{row:?}"
            );
        }
    }
}
